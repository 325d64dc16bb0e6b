//! Reading and writing parts of variables. A read outside a variable gives x, and a write there does nothing.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::Runner;
use super::scope::Entity;
use super::store::Slot;
use crate::hdl::draft::Nature;
use crate::hdl::syntax::tree::{Expr, Selector, Term};
use crate::hdl::syntax::{Line, Result, refuse};
use crate::hdl::types::{Bounds, Form, Size, Type};
use crate::hdl::value::{self, Bit, Word};
use crate::logic::{Literal, Table, bits};

const WIDEST_INDEX: usize = 100;
/// A constant array with so many address lines becomes a table, which is quicker to evaluate and reads better.
const FEWEST_TABLE_LINES: usize = 4;

/// A part of a variable.
pub struct Place {
    pub variable: usize,
    pub shape: Rc<Type>,
    line: Line,
    steps: Vec<Step>,
}

/// One selection: `span` of `count` elements, each of `stride` bits, from the position `offset + scale * index` up.
struct Step {
    index: Word,
    is_signed: bool,
    offset: i128,
    scale: i128,
    count: usize,
    span: usize,
    stride: usize,
}

impl Step {
    fn fixed(position: i128, count: usize, span: usize, stride: usize) -> Self {
        Self { index: Word::new(), is_signed: false, offset: position, scale: 1, count, span, stride }
    }

    /// What a 1 in one bit of the index adds to the position.
    fn weight(&self, place: usize) -> i128 {
        let sign = if self.is_signed && place + 1 == self.index.len() { -1 } else { 1 };
        (sign * self.scale) << place
    }

    /// The position, given the value of each bit of the index.
    fn position(&self, is_set: impl Fn(Literal) -> bool) -> i128 {
        self.offset
            + self
                .index
                .iter()
                .positions(|bit| is_set(bit.value))
                .map(|place| self.weight(place))
                .sum::<i128>()
    }

    /// Whether the lowest `free` bits of the index can bring any of the span from `position` into the array.
    fn can_reach(&self, position: i128, free: usize) -> bool {
        let weights = (0..free).map(|place| self.weight(place));
        let (down, up) =
            weights.fold((0, 0), |(down, up), weight| (down + weight.min(0), up + weight.max(0)));
        position + down < self.count as i128 && position + up + self.span as i128 > 0
    }

    /// The first bit of each element that is selected from a position, unless it lies outside.
    fn elements(&self, first_bit: usize, position: i128) -> impl Iterator<Item = Option<usize>> {
        (position..position + self.span as i128).map(move |element| {
            usize::try_from(element)
                .ok()
                .filter(|&element| element < self.count)
                .map(|element| first_bit + element * self.stride)
        })
    }
}

impl<'a> Runner<'a> {
    /// The type of what an expression refers to.
    pub fn shape(&mut self, expr: &'a Expr<'a>) -> Result<Rc<Type>> {
        Ok(self.locate(expr, false)?.shape)
    }

    pub fn place(&mut self, expr: &'a Expr<'a>) -> Result<Place> {
        self.locate(expr, true)
    }

    pub fn whole(&self, variable: usize, line: Line) -> Place {
        Place { variable, shape: self.draft.variables[variable].shape.clone(), line, steps: Vec::new() }
    }

    /// Unless the place `is_used`, its indices are not worked out.
    fn locate(&mut self, expr: &'a Expr<'a>, is_used: bool) -> Result<Place> {
        let line = expr.line;
        match (self.entity(expr)?, &*expr.term) {
            (Some(Entity::Variable(variable)), _) => Ok(self.whole(variable, line)),
            (None, Term::Select(whole, selector)) => {
                let mut place = self.locate(whole, is_used)?;
                if place.steps.last().is_some_and(|step| step.span > 1) {
                    refuse!(line, "nothing can be selected from a range; select it from the variable");
                }
                let (step, shape) = self.step(&place.shape, selector, is_used)?;
                place.steps.push(step);
                Ok(Place { shape, ..place })
            }
            (None, Term::Member(whole, name)) => {
                let mut place = self.locate(whole, is_used)?;
                let fields = if let Form::Struct(fields) = &place.shape.form { &fields[..] } else { &[] };
                let Some(index) = fields.iter().position(|(field, _)| field == name) else {
                    refuse!(line, "there is no field named {name}; check its spelling");
                };
                let below: usize = fields[index + 1..].iter().map(|(_, field)| field.width).sum();
                // A field is selected as element 1 of an array whose elements are as wide as all the lower fields
                // together.
                place.steps.push(Step::fixed(1, 2, 1, below));
                Ok(Place { shape: fields[index].1.clone(), ..place })
            }
            _ => refuse!(line, "the name of a signal is needed here"),
        }
    }

    fn step(&mut self, whole: &Type, selector: &'a Selector<'a>, is_used: bool) -> Result<(Step, Rc<Type>)> {
        let (bounds, element, is_packed) = match &whole.form {
            Form::Array { bounds, element, is_packed } => (*bounds, element.clone(), *is_packed),
            _ => (
                Bounds { left: whole.width as i128 - 1, right: 0 },
                Rc::new(Type::scalar(whole.is_two_state)),
                true,
            ),
        };
        let scale = bounds.direction();
        let mut step = Step { scale, ..Step::fixed(bounds.position(0), bounds.count(), 1, element.width) };
        let index = match selector {
            Selector::Index(index) => Some(index),
            Selector::Range(left, right) => {
                let [high, low] =
                    [self.constant(left)?, self.constant(right)?].map(|index| bounds.position(index));
                if high < low || high - low > u32::MAX.into() {
                    refuse!(
                        left.line,
                        "this range runs the other way than its declaration, [{}:{}]",
                        bounds.left,
                        bounds.right
                    );
                }
                (step.offset, step.span) = (low, (high - low + 1) as usize);
                None
            }
            Selector::Part { start, width, rises } => {
                step.span = self.count(width)?.max(1);
                step.offset -= if *rises == (scale > 0) { 0 } else { step.span as i128 - 1 };
                Some(start)
            }
        };
        if let Some(index) = index.filter(|_| is_used) {
            (step.index, step.is_signed) = self.evaluate_alone(index)?;
            if step.index.len() > WIDEST_INDEX {
                refuse!(index.line, "an index may have up to {WIDEST_INDEX} bits; use fewer");
            }
        }
        let part = Bounds { left: step.span as i128 - 1, right: 0 };
        let is_one = matches!(selector, Selector::Index(_));
        Ok((
            step,
            if is_one { element } else { Rc::new(Type::array(Type::clone(&element), part, is_packed)) },
        ))
    }

    pub fn read(&mut self, expr: &'a Expr<'a>) -> Result<Word> {
        let place = self.place(expr)?;
        self.check_width(&place)?;
        Ok(self.read_place(&place))
    }

    fn check_width(&self, place: &Place) -> Result<()> {
        if place.shape.width > 2 * self.draft.initial.len() {
            refuse!(place.line, "this range is far wider than what it selects from; check its bounds");
        }
        Ok(())
    }

    pub fn read_place(&mut self, place: &Place) -> Word {
        if self.calls.is_empty() {
            self.listened.insert(place.variable);
        }
        self.read_steps(place, self.draft.variables[place.variable].first_bit, &place.steps)
    }

    fn read_steps(&mut self, place: &Place, first_bit: usize, steps: &[Step]) -> Word {
        let Some(step) = steps.first() else {
            return (first_bit..first_bit + place.shape.width)
                .map(|bit| self.read_bit(place.variable, bit, place.line))
                .collect();
        };
        let word = match self.read_as_table(place, first_bit, steps) {
            Some(word) => word,
            None => self.read_tree(place, first_bit, steps, step.offset, step.index.len()),
        };
        let graph = &mut self.draft.graph;
        let unknown = value::any_unknown(graph, &step.index);
        word.into_iter().map(|bit| value::mux(graph, unknown, Bit::X, bit)).collect()
    }

    /// A tree of multiplexers on the lowest `free` bits of the first step's index. The others have given `position`.
    fn read_tree(
        &mut self,
        place: &Place,
        first_bit: usize,
        steps: &[Step],
        mut position: i128,
        mut free: usize,
    ) -> Word {
        let step = &steps[0];
        while let Some(is_set) = free.checked_sub(1).and_then(|top| step.index[top].value.value()) {
            free -= 1;
            position += if is_set { step.weight(free) } else { 0 };
        }
        if free == 0 || !step.can_reach(position, free) {
            return self.read_at(place, first_bit, steps, position);
        }
        let [low, high] = [0, step.weight(free - 1)]
            .map(|more| self.read_tree(place, first_bit, steps, position + more, free - 1));
        value::select(&mut self.draft.graph, step.index[free - 1].value, &high, &low)
    }

    fn read_at(&mut self, place: &Place, first_bit: usize, steps: &[Step], position: i128) -> Word {
        let width = place.shape.width / steps[0].span;
        let mut word = Word::with_capacity(place.shape.width);
        for element in steps[0].elements(first_bit, position) {
            match element {
                None => word.extend(std::iter::repeat_n(
                    if place.shape.is_two_state { Bit::ZERO } else { Bit::X },
                    width,
                )),
                Some(first) if steps.len() > 1 => word.extend(self.read_steps(place, first, &steps[1..])),
                Some(first) => word
                    .extend((first..first + width).map(|bit| self.read_bit(place.variable, bit, place.line))),
            }
        }
        word
    }

    /// A read of a constant array as a lookup, if that is worth it.
    fn read_as_table(&mut self, place: &Place, first_bit: usize, steps: &[Step]) -> Option<Word> {
        let step = &steps[0];
        let moving = step.index.iter().filter(|bit| bit.value.value().is_none());
        let lines = moving.map(|bit| Literal::of(bit.value.node())).unique().collect_vec();
        let is_constant =
            self.draft.variables[place.variable].nature == Nature::Constant && place.shape.width > 1;
        if !is_constant || !(FEWEST_TABLE_LINES..=bits::width_for(step.count) + 1).contains(&lines.len()) {
            return None;
        }
        let chunks = place.shape.width.div_ceil(u128::BITS as usize);
        let mut columns: Vec<[Vec<(u64, u128)>; 2]> = vec![[Vec::new(), Vec::new()]; chunks];
        for address in 0..1u64 << lines.len() {
            let position = step.position(|literal| {
                let line = lines.iter().position(|line| line.node() == literal.node());
                line.is_some_and(|line| address >> line & 1 == 1) != literal.is_inverted()
            });
            let word = self.read_at(place, first_bit, steps, position);
            for (chunk, [values, unknowns]) in word.chunks(u128::BITS as usize).zip(&mut columns) {
                let packed = |rail: fn(&Bit) -> Literal| {
                    chunk.iter().rev().try_fold(0, |sum, bit| Some(sum << 1 | u128::from(rail(bit).value()?)))
                };
                packed(|bit| bit.floating).filter(|&floating| floating == 0)?;
                values.push((address, packed(|bit| bit.value)?));
                unknowns.push((address, packed(|bit| bit.unknown)?));
            }
        }
        let mut word = Word::new();
        for rails in columns {
            let width = (place.shape.width - word.len()).min(u128::BITS as usize);
            let [values, unknowns] = rails.map(|rows| match Table::new(width, 0, rows) {
                table if table.rows().is_empty() => Literal::number(0, width),
                table => self.draft.graph.look_up(&lines, &Arc::new(table)),
            });
            word.extend(unknowns.into_iter().zip(values).map(|(unknown, value)| Bit::unless(unknown, value)));
        }
        Some(word)
    }

    /// The places that an assignment's target names, the lowest first, and the type that they make together.
    pub fn targets(&mut self, target: &'a Expr<'a>) -> Result<(Vec<Place>, Rc<Type>)> {
        let Term::Concat(parts) = &*target.term else {
            let place = self.place(target)?;
            self.check_width(&place)?;
            let shape = place.shape.clone();
            return Ok((vec![place], shape));
        };
        let mut places = Vec::new();
        for part in parts.iter().rev() {
            places.extend(self.targets(part)?.0);
        }
        let width = places.iter().map(|place| place.shape.width).sum();
        Ok((places, Rc::new(Type::of(Size::unsigned(width), false))))
    }

    pub fn write(&mut self, places: &[Place], mut word: &[Bit], is_blocking: bool) {
        for place in places {
            let mut own = word.split_off(..place.shape.width).unwrap_or_default().to_vec();
            if place.shape.is_two_state {
                own = own
                    .into_iter()
                    .map(|bit| Bit::known(value::is_one(&mut self.draft.graph, bit)))
                    .collect();
            }
            let first = Slot { bit: self.draft.variables[place.variable].first_bit, is_blocking };
            self.write_steps(first, &place.steps, &own, Literal::TRUE);
        }
    }

    fn write_steps(&mut self, first: Slot, steps: &[Step], word: &[Bit], condition: Literal) {
        let Some(step) = steps.first() else {
            for (bit, &value) in (first.bit..).zip(word) {
                self.store.write(&mut self.draft.graph, Slot { bit, ..first }, value, condition);
            }
            return;
        };
        let is_known = !value::any_unknown(&mut self.draft.graph, &step.index);
        let mut pending = vec![(step.offset, step.index.len(), self.draft.graph.and(condition, is_known))];
        while let Some((position, free, hits)) = pending.pop() {
            if hits == Literal::FALSE || !step.can_reach(position, free) {
                continue;
            }
            if let Some(top) = free.checked_sub(1) {
                let [low, high] = [true, false]
                    .map(|is_low| self.draft.graph.and(hits, step.index[top].value.inverted_if(is_low)));
                pending.extend([(position, top, low), (position + step.weight(top), top, high)]);
                continue;
            }
            for (element, part) in
                step.elements(first.bit, position).zip(word.chunks((word.len() / step.span).max(1)))
            {
                element
                    .into_iter()
                    .for_each(|bit| self.write_steps(Slot { bit, ..first }, &steps[1..], part, hits));
            }
        }
    }
}
