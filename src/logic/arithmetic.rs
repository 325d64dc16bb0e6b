//! Operations on whole buses of a graph. A bus lists its lowest bit first.

use itertools::Itertools;

use super::{Graph, Literal};

impl Literal {
    /// The bus that holds the number `value`.
    pub fn number(value: u128, width: usize) -> Vec<Self> {
        (0..width).map(|place| Self::constant(value.unbounded_shr(place as u32) & 1 == 1)).collect()
    }

    pub fn complement(bus: &[Self]) -> Vec<Self> {
        bus.iter().map(|&literal| !literal).collect()
    }
}

impl Graph {
    /// A balanced tree, so that windows which slide along a row share gates.
    pub fn all(&mut self, bus: &[Literal]) -> Literal {
        bus.iter().copied().tree_reduce(|a, b| self.and(a, b)).unwrap_or(Literal::TRUE)
    }

    pub fn any(&mut self, bus: &[Literal]) -> Literal {
        bus.iter().fold(Literal::FALSE, |any, &literal| self.or(any, literal))
    }

    pub fn parity(&mut self, bus: &[Literal]) -> Literal {
        bus.iter().fold(Literal::FALSE, |sum, &literal| self.xor(sum, literal))
    }

    /// `gate` applied to each pair of bits.
    pub fn bitwise(
        &mut self,
        gate: fn(&mut Self, Literal, Literal) -> Literal,
        a: &[Literal],
        b: &[Literal],
    ) -> Vec<Literal> {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    /// `yes` where `condition` holds, else `no`.
    pub fn select(&mut self, condition: Literal, yes: &[Literal], no: &[Literal]) -> Vec<Literal> {
        yes.iter().zip(no).map(|(&yes, &no)| self.mux(condition, yes, no)).collect()
    }

    /// The highest bits are compared first, so that comparisons with nearby constants share gates.
    pub fn equal(&mut self, a: &[Literal], b: &[Literal]) -> Literal {
        let mut differences = self.bitwise(Self::xor, a, b);
        differences.reverse();
        !self.any(&differences)
    }

    /// Whether `bus` holds the number `value`.
    pub fn holds(&mut self, bus: &[Literal], value: u64) -> Literal {
        self.equal(bus, &Literal::number(value.into(), bus.len()))
    }

    pub fn less(&mut self, a: &[Literal], b: &[Literal]) -> Literal {
        let (_, no_borrow) = self.add_with_carry(a, &Literal::complement(b), Literal::TRUE);
        !no_borrow
    }

    pub fn add(&mut self, a: &[Literal], b: &[Literal]) -> Vec<Literal> {
        self.add_with_carry(a, b, Literal::FALSE).0
    }

    pub fn subtract(&mut self, a: &[Literal], b: &[Literal]) -> Vec<Literal> {
        self.add_with_carry(a, &Literal::complement(b), Literal::TRUE).0
    }

    /// The sum, and the carry out of its highest bit.
    pub fn add_with_carry(
        &mut self,
        a: &[Literal],
        b: &[Literal],
        mut carry: Literal,
    ) -> (Vec<Literal>, Literal) {
        let mut sum = Vec::new();
        for (&a, &b) in a.iter().zip(b) {
            let differ = self.xor(a, b);
            sum.push(self.xor(differ, carry));
            carry = self.mux(differ, carry, a);
        }
        (sum, carry)
    }

    pub fn multiply(&mut self, a: &[Literal], b: &[Literal]) -> Vec<Literal> {
        let mut product = Literal::number(0, a.len());
        for (place, &digit) in b.iter().enumerate().filter(|&(_, &digit)| digit != Literal::FALSE) {
            let row = shifted(a, place).into_iter().map(|bit| self.and(bit, digit)).collect_vec();
            product = self.add(&product, &row);
        }
        product
    }

    /// The quotient and the remainder, by long division. They mean nothing if the divisor is 0.
    pub fn divide(&mut self, dividend: &[Literal], divisor: &[Literal]) -> (Vec<Literal>, Vec<Literal>) {
        let significant =
            |bus: &[Literal]| bus.iter().rposition(|&bit| bit != Literal::FALSE).map_or(0, |top| top + 1);
        // The remainder is less than the divisor, so it needs one bit more only while the next digit comes in.
        let divisor = [&divisor[..significant(divisor)], &[Literal::FALSE]].concat();
        let mut remainder = Literal::number(0, divisor.len() - 1);
        let mut quotient = Literal::number(0, dividend.len());
        for place in (0..significant(dividend)).rev() {
            remainder.insert(0, dividend[place]);
            let (less, fits) = self.add_with_carry(&remainder, &Literal::complement(&divisor), Literal::TRUE);
            remainder = self.select(fits, &less[..divisor.len() - 1], &remainder);
            quotient[place] = fits;
        }
        remainder.resize(dividend.len(), Literal::FALSE);
        (quotient, remainder)
    }

    pub fn shift_left(&mut self, bus: &[Literal], distance: &[Literal]) -> Vec<Literal> {
        let mut value = bus.to_vec();
        for (place, &digit) in distance.iter().enumerate() {
            let moved = shifted(&value, 2usize.saturating_pow(place as u32));
            value = self.select(digit, &moved, &value);
        }
        value
    }

    /// The `entry` of the number that `bus` spells.
    pub fn pick(&mut self, bus: &[Literal], entry: &dyn Fn(u64) -> Literal) -> Literal {
        let Some((&highest, rest)) = bus.split_last() else { return entry(0) };
        let low = self.pick(rest, entry);
        let high = self.pick(rest, &|number| entry(number | 1 << rest.len()));
        self.mux(highest, high, low)
    }

    /// The function whose value is bit `k` of `truth` when `inputs`, at most six, spell `k`.
    pub fn function(&mut self, inputs: &[Literal], truth: u64) -> Literal {
        self.pick(inputs, &|number| Literal::constant(truth >> number & 1 == 1))
    }
}

/// `bus` moved up by `distance` places, with zeros entering from below.
fn shifted(bus: &[Literal], distance: usize) -> Vec<Literal> {
    (0..bus.len()).map(|place| place.checked_sub(distance).map_or(Literal::FALSE, |from| bus[from])).collect()
}
