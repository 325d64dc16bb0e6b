//! What a GAL's fuses make of it, by the logic diagrams of Lattice's data sheets.

use itertools::Itertools;

use super::{Architecture, CLOCK_PIN, OUTPUT_ENABLE_PIN};
use crate::base::text::grouped;
use crate::base::{Error, Result, invalid};

const FUSES_OF_16V8: usize = 2194;
const FUSES_OF_22V10: usize = 5892;
/// Some programmers leave out a 22V10's signature.
const FUSES_OF_UNSIGNED_22V10: usize = 5828;

/// What a column of the array carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The level on a pin, whoever drives it.
    Pin(usize),
    /// The Q of the flip-flop behind a pin. It is 0 at power-up.
    FlipFlop(usize),
}

/// A product term, which is true while each of its sources is at the level beside it.
pub type Product = Vec<(Source, bool)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Macrocell {
    pub pin: usize,
    /// `None` if it never drives its pin.
    pub enable: Option<Product>,
    /// Without those that can never be true.
    pub products: Vec<Product>,
    pub inverts_sum: bool,
    /// Whether a flip-flop takes that sum at the rising edge of pin 1.
    pub is_registered: bool,
    /// Whether there is an inverter between the flip-flop and the pin.
    pub inverts_q: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Circuitry {
    pub architecture: Architecture,
    pub macrocells: Vec<Macrocell>,
    /// While it is true, every flip-flop is 0.
    pub reset: Option<Product>,
    /// The pins whose settings the data sheets do not describe. Assemblers leave the unused pins of the complex mode so.
    pub undefined: Vec<usize>,
}

impl Source {
    pub fn pin(self) -> usize {
        let (Self::Pin(pin) | Self::FlipFlop(pin)) = self;
        pin
    }
}

impl Circuitry {
    /// The architecture that has so many fuses.
    pub fn architecture_with(fuses: usize) -> Result<Architecture> {
        match fuses {
            FUSES_OF_16V8 => Ok(Architecture::V8),
            FUSES_OF_22V10 | FUSES_OF_UNSIGNED_22V10 => Ok(Architecture::V10),
            _ => Err(invalid!(
                "its fuse count is {}, but a 16V8 has {} fuses and a 22V10 has {}; make or read it again for one of those, with no power-down mode",
                grouped(fuses),
                grouped(FUSES_OF_16V8),
                grouped(FUSES_OF_22V10)
            )),
        }
    }

    pub fn of(fuses: &[bool]) -> Result<Self> {
        let architecture = Self::architecture_with(fuses.len())?;
        if let Ok(&level) = fuses.iter().all_equal_value() {
            return Err(Error::fault(format!(
                "Every fuse is {}, as in a chip that is blank, locked or not in its socket.",
                u8::from(level)
            )));
        }
        match architecture {
            Architecture::V8 => Self::of_16v8(fuses),
            Architecture::V10 => Ok(Self::of_22v10(fuses)),
        }
    }

    fn of_16v8(fuses: &[bool]) -> Result<Self> {
        let [xor, ac1, row_enables] = [2048, 2120, 2128].map(|first| &fuses[first..]);
        let [syn, ac0] = [fuses[2192], fuses[2193]];
        if !syn && !ac0 {
            return Err(Error::fault("The fuses SYN and AC0 are both 0, which is no mode of a 16V8."));
        }
        let is_registered = |pin: usize| !syn && !ac1[19 - pin];
        // The pairs of columns take turns: a plain input, and then a feedback.
        let feedback = |number: usize| match (syn, ac0, number) {
            (false, ..) if is_registered(19 - number) => (Source::FlipFlop(19 - number), false),
            (true, _, 0) => (Source::Pin(1), true),
            (true, _, 7) => (Source::Pin(11), true),
            // In the simple mode, each macrocell passes on the pin of its outer neighbour.
            (_, false, ..4) => (Source::Pin(20 - number), true),
            (_, false, _) => (Source::Pin(18 - number), true),
            _ => (Source::Pin(19 - number), true),
        };
        let columns =
            (0..8).flat_map(|number| [(Source::Pin(2 + number), true), feedback(number)]).collect_vec();
        let row = |number: usize| product(&fuses[32 * number..], &columns).filter(|_| row_enables[number]);

        let macrocells = (0..8).map(|number| {
            let pin = 19 - number;
            let mut rows = 8 * number..8 * number + 8;
            let enable = match (ac0, ac1[number]) {
                (false, is_input) => (!is_input).then(Product::new),
                (true, false) if is_registered(pin) => Some(vec![(Source::Pin(OUTPUT_ENABLE_PIN), false)]),
                (true, false) => None,
                (true, true) => rows.next().and_then(row),
            };
            Macrocell {
                pin,
                enable,
                products: rows.filter_map(row).collect(),
                inverts_sum: xor[number] == is_registered(pin),
                is_registered: is_registered(pin),
                inverts_q: is_registered(pin),
            }
        });
        let undefined = (12..=19).filter(|pin| syn && ac0 && !ac1[19 - pin]).collect();
        Ok(Self { architecture: Architecture::V8, macrocells: macrocells.collect(), reset: None, undefined })
    }

    fn of_22v10(fuses: &[bool]) -> Self {
        /// The enable row of each macrocell from pin 23 down, and then the row of the synchronous preset.
        const FIRST_ROWS: [usize; 11] = [1, 10, 21, 34, 49, 66, 83, 98, 111, 122, 131];
        let [s0, s1] = [5808, 5809].map(|first| move |pin: usize| fuses[first + 2 * (23 - pin)]);
        let feedback = |number: usize| match 23 - number {
            pin @ 14.. if !s1(pin) => (Source::FlipFlop(pin), false),
            pin => (Source::Pin(pin), true),
        };
        let columns =
            (0..11).flat_map(|number| [(Source::Pin(1 + number), true), feedback(number)]).collect_vec();
        let row = |number: usize| product(&fuses[44 * number..], &columns);

        let macrocells =
            FIRST_ROWS.into_iter().tuple_windows().zip((14..=23).rev()).map(|((first, end), pin)| {
                let preset = row(FIRST_ROWS[10]).filter(|_| !s1(pin));
                Macrocell {
                    pin,
                    enable: row(first),
                    products: (first + 1..end).filter_map(row).chain(preset).collect(),
                    inverts_sum: s1(pin) && !s0(pin),
                    is_registered: !s1(pin),
                    inverts_q: !s1(pin) && !s0(pin),
                }
            });
        Self {
            architecture: Architecture::V10,
            macrocells: macrocells.collect(),
            reset: row(0),
            undefined: Vec::new(),
        }
    }

    pub fn macrocell(&self, pin: usize) -> Option<&Macrocell> {
        self.macrocells.iter().find(|macrocell| macrocell.pin == pin)
    }

    pub fn can_drive(&self, pin: usize) -> bool {
        self.macrocell(pin).is_some_and(|macrocell| macrocell.enable.is_some())
    }

    /// Whether a pin is driven; `None` if it is at some times and not at others. `tied` gives the level of a pin that never changes.
    pub fn drives(&self, pin: usize, tied: impl Fn(usize) -> Option<bool>) -> Option<bool> {
        let Some(enable) = self.macrocell(pin).and_then(|macrocell| macrocell.enable.as_ref()) else {
            return Some(false);
        };
        let mut factors = enable.iter().map(|&(source, level)| match source {
            Source::Pin(pin) => tied(pin).map(|tied| tied == level),
            Source::FlipFlop(_) => None,
        });
        if factors.clone().contains(&Some(false)) {
            Some(false)
        } else {
            factors.all(|factor| factor.is_some()).then_some(true)
        }
    }

    /// The macrocells that can drive their pins, and the flip-flops that those depend on.
    pub fn used(&self) -> Vec<&Macrocell> {
        let mut used = self.macrocells.iter().filter(|macrocell| macrocell.enable.is_some()).collect_vec();
        let mut next = 0;
        while let Some(&macrocell) = used.get(next) {
            let reset = self.reset.iter().filter(|_| macrocell.is_registered);
            for &(source, _) in itertools::chain!(&macrocell.enable, &macrocell.products, reset).flatten() {
                let flip_flop =
                    self.macrocell(source.pin()).filter(|_| matches!(source, Source::FlipFlop(_)));
                used.extend(flip_flop.filter(|flip_flop| !used.contains(flip_flop)));
            }
            next += 1;
        }
        used
    }

    pub fn has_registers(&self) -> bool {
        self.used().iter().any(|macrocell| macrocell.is_registered)
    }

    /// Whether the level on a pin matters to it, other than as its clock.
    pub fn reads(&self, pin: usize) -> bool {
        let products =
            self.used().into_iter().flat_map(|macrocell| macrocell.enable.iter().chain(&macrocell.products));
        self.resets_by(pin) || products.flatten().any(|&(source, _)| source == Source::Pin(pin))
    }

    /// Whether a pin has a say in clearing its registers at once.
    pub fn resets_by(&self, pin: usize) -> bool {
        self.reset.iter().flatten().any(|&(source, _)| source == Source::Pin(pin)) && self.has_registers()
    }

    /// Whether a pin, or the flip-flop behind it, is read at the clock's edge.
    pub fn samples(&self, pin: usize) -> bool {
        let registers = self.used().into_iter().filter(|macrocell| macrocell.is_registered);
        registers.flat_map(|register| &register.products).flatten().any(|(source, _)| source.pin() == pin)
    }

    /// Whether a change at one pin, or in the flip-flop behind that, reaches an `output` at once. The clock's reaches a register.
    pub fn feeds(&self, pin: usize, output: usize) -> bool {
        let Some(macrocell) = self.macrocell(output) else { return false };
        let sum = macrocell.products.iter().filter(|_| !macrocell.is_registered);
        let is_own_flip_flop = macrocell.is_registered && pin == output;
        let is_read = macrocell.enable.iter().chain(sum).flatten().any(|(source, _)| source.pin() == pin);
        is_read && !is_own_flip_flop || macrocell.is_registered && pin == CLOCK_PIN
    }
}

/// The product of a row whose first fuse is the first of `fuses`; `None` if it can never be true. Each of the `columns` is a source, with
/// the level that it has while the first line of its pair is high.
fn product(fuses: &[bool], columns: &[(Source, bool)]) -> Option<Product> {
    let mut factors = Product::new();
    for (&(source, level), pair) in columns.iter().zip(fuses.chunks(2)) {
        match pair {
            [false, false] => return None,
            [false, true] => factors.push((source, level)),
            [true, false] => factors.push((source, !level)),
            _ => {}
        }
    }
    Some(factors)
}
