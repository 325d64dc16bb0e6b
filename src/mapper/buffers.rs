//! Three-state buffers, for pads and for buses within a board.

use itertools::Itertools;

use super::draft::Draft;
use super::find;
use super::pool::Pool;
use crate::base::{Result, invalid};
use crate::electronics::mapped::{Mapped, WiredChip};
use crate::logic::chips::{ChipType, Function, Stock};
use crate::logic::{Literal, PadBit};

/// The types of three-state buffer. Each has its number, how many units with an enable of their own it has, and the
/// lines in a unit.
const TYPES: [(&str, usize, usize); 4] = [("541", 1, 8), ("245", 1, 8), ("244", 2, 4), ("125", 4, 1)];
const WIDEST: usize = 8;

/// Lines that are driven while `enable` is 1.
#[derive(Clone)]
pub struct Driver {
    pub enable: Literal,
    /// Each is a value and the signal that it is put on.
    pub lines: Vec<[Literal; 2]>,
}

/// The fewest chips for some drivers; `None` if the stock has no buffers.
pub fn chips(pool: &Pool, drivers: &[Driver], stock: Stock) -> Option<Vec<WiredChip>> {
    let parts = drivers.iter().flat_map(|driver| {
        driver.lines.chunks(WIDEST).map(|lines| Driver { lines: lines.into(), ..*driver })
    });
    let (wide, narrow): (Vec<Driver>, Vec<Driver>) =
        parts.partition(|driver| driver.lines.len() > WIDEST / 2);
    let types =
        TYPES.into_iter().filter_map(|(number, units, lines)| Some((stock.get(number)?, units, lines)));
    let wide = types.clone().map(|shape| packed(pool, &wide, shape)).min_by_key(Vec::len)?;
    let narrow = types.rev().map(|shape| packed(pool, &narrow, shape)).min_by_key(Vec::len)?;
    Some([wide, narrow].concat())
}

fn packed(
    pool: &Pool,
    drivers: &[Driver],
    (chip_type, units, width): (&'static ChipType, usize, usize),
) -> Vec<WiredChip> {
    let parts = drivers
        .iter()
        .flat_map(|driver| driver.lines.chunks(width).map(|lines| (driver.enable, lines)))
        .collect_vec();
    let chips = parts.chunks(units).map(|parts| {
        (1..).zip(parts).fold(WiredChip::new(chip_type), |chip, (unit, &(enable, lines)): (usize, _)| {
            let (values, signals): (Vec<Literal>, Vec<Literal>) =
                lines.iter().map(|&[value, signal]| (value, signal)).unzip();
            match chip_type.number {
                "541" => {
                    let [first, second] = pool.factors(enable);
                    chip.reading("/OE1", !first)
                        .reading("/OE2", !second)
                        .reading_bus("A", &values)
                        .driving_bus("Y", &signals)
                }
                "245" => {
                    let values = values.into_iter().pad_using(width, |_| Literal::FALSE).collect_vec();
                    chip.reading("DIR", Literal::TRUE)
                        .reading("/OE", !enable)
                        .reading_bus("A", &values)
                        .driving_bus("B", &signals)
                }
                "244" => chip
                    .reading(&format!("/{unit}OE"), !enable)
                    .reading_bus(&format!("{unit}A"), &values)
                    .driving_bus(&format!("{unit}Y"), &signals),
                _ => chip
                    .reading(&format!("/{unit}OE"), !enable)
                    .reading(&format!("{unit}A"), values[0])
                    .driving(&format!("{unit}Y"), signals[0]),
            }
        })
    });
    chips.collect()
}

/// A new draft with the chips that drive its `pads`, whose enables are its last outputs. The first way has one driver for each pad.
/// Where a pad's value is a choice, a second has one for each leg.
///
/// If the stock has no buffers, any are taken, since the chips before them may yet [absorb] them.
pub fn with_pads(mut draft: Draft, pads: &[PadBit], stock: Stock) -> Vec<Draft> {
    if pads.is_empty() {
        return vec![draft];
    }
    let mut pool = Pool::new(draft.mapped.glue.clone());
    let glue = &mut draft.mapped.glue;
    let enables = glue.outputs.split_off(glue.outputs.len() - pads.len());
    let mut whole: Vec<Driver> = Vec::new();
    for (pad, enable) in pads.iter().zip(enables) {
        let pin = glue.inputs()[pad.input];
        let line = [std::mem::replace(&mut glue.outputs[pad.output], pin), pin];
        match whole.iter_mut().find(|driver| driver.enable == enable) {
            Some(driver) => driver.lines.push(line),
            None => whole.extend((enable != Literal::FALSE).then(|| Driver { enable, lines: vec![line] })),
        }
    }
    let apart = whole
        .iter()
        .flat_map(|driver| find::drivers_of_legs(&mut pool, driver).unwrap_or(vec![driver.clone()]))
        .collect_vec();

    let ways = [whole, apart].into_iter().dedup_by(|a, b| a.len() == b.len()).map(|mut drivers| {
        for Driver { enable, lines } in &mut drivers {
            lines.iter_mut().for_each(|[value, _]| *value = pool.simplified(*value, *enable));
        }
        let mut added = if stock.has("245") { transceivers(&mut pool, &mut drivers) } else { Vec::new() };
        added.extend(
            [stock, Stock::ALL]
                .into_iter()
                .find_map(|stock| chips(&pool, &drivers, stock))
                .unwrap_or_default(),
        );
        let mut mapped = Mapped { glue: pool.graph().clone(), chips: added };
        mapped.glue.outputs = draft.mapped.glue.outputs.clone();
        Draft { mapped, ..draft.clone() }.transformed(|glue| glue)
    });
    ways.collect()
}

/// Takes out each eight lines that two drivers pass in opposite directions, and gives a 245 for them.
fn transceivers(pool: &mut Pool, drivers: &mut Vec<Driver>) -> Vec<WiredChip> {
    let mut chips = Vec::new();
    for [back, forth] in (0..drivers.len()).array_combinations() {
        let both_ways = drivers[forth]
            .lines
            .iter()
            .copied()
            .filter(|&[a, b]| drivers[back].lines.contains(&[b, a]))
            .collect_vec();
        for lines in both_ways.chunks_exact(WIDEST) {
            let (mut a, mut b): (Vec<Literal>, Vec<Literal>) = lines.iter().map(|&[a, b]| (a, b)).unzip();
            let enables = [forth, back].map(|index| drivers[index].enable);
            let (is_on, divisors) = (pool.any(&enables), pool.divisors(&enables));
            let mut direction = pool.separator(enables[0], enables[1], &divisors);
            if pool.weight(!direction) < pool.weight(direction) {
                (a, b, direction) = (b, a, !direction);
            }
            let chip = WiredChip::new(ChipType::numbered("245"))
                .reading("DIR", direction)
                .reading("/OE", pool.separator(!is_on, is_on, &divisors));
            chips.push(
                chip.reading_bus("A", &a).reading_bus("B", &b).driving_bus("A", &a).driving_bus("B", &b),
            );
            drivers[forth].lines.retain(|line| !lines.contains(line));
            drivers[back].lines.retain(|&[b, a]| !lines.contains(&[a, b]));
        }
    }
    drivers.retain(|driver| !driver.lines.is_empty());
    chips
}

/// Takes out each buffer whose work the chips before it can do with three-state outputs of their own. Fails if one is left that is not in stock.
pub fn absorb(mapped: &mut Mapped, stock: Stock) -> Result<()> {
    let apart = mapped.chips.iter().flat_map(one_for_each_enable).collect();
    let ways = [mapped.clone(), Mapped { chips: apart, glue: mapped.glue.clone() }].map(|mut way| {
        for index in (0..way.chips.len()).rev() {
            if let Some(changed) = without_buffer(&way, index, stock) {
                changed.into_iter().for_each(|(place, chip)| way.chips[place] = chip);
                way.chips.remove(index);
            }
        }
        way
    });
    let is_in_stock = |way: &Mapped| way.chips.iter().all(|chip| stock.holds(chip.chip_type));
    let fewest = ways.into_iter().filter(is_in_stock).min_by_key(|way| way.chips.len());
    *mapped = fewest.ok_or_else(|| {
        invalid!("a three-state port needs a buffer here; add 541, 245, 244 or 125 to --only")
    })?;
    Ok(())
}

/// A package of several buffers as one package for each enable that those have. Any other chip stays as it is.
fn one_for_each_enable(chip: &WiredChip) -> Vec<WiredChip> {
    if !chip.chip_type.has_pin("/1OE") {
        return vec![chip.clone()];
    }
    let enable_of = |pin: &str| chip.input(&format!("/{}OE", &pin.trim_start_matches('/')[..1]));
    let enables = chip.outputs.iter().map(|(pin, _)| enable_of(pin)).unique();
    let parts = enables.map(|enable| {
        let mut part = chip.clone();
        part.inputs.retain(|(pin, _)| enable_of(pin) == enable);
        part.outputs.retain(|(pin, _)| enable_of(pin) == enable);
        part
    });
    parts.collect()
}

/// The chips that must change if the buffer at `index` goes, each with its place; `None` if it must stay.
fn without_buffer(mapped: &Mapped, index: usize, stock: Stock) -> Option<Vec<(usize, WiredChip)>> {
    let buffer = Some(&mapped.chips[index])
        .filter(|chip| chip.chip_type.function == Function::Buffer && !chip.chip_type.has_pin("DIR"))?;
    let disables = buffer.inputs.iter().filter(|(pin, signal)| {
        pin.contains("OE") && (*signal != Literal::FALSE || !buffer.chip_type.has_pin("/OE2"))
    });
    let disable = disables.map(|&(_, signal)| signal).all_equal_value().ok()?;
    let lines = buffer
        .outputs
        .iter()
        .map(|(pin, signal)| (buffer.input(&pin.replace('Y', "A")), *signal))
        .collect_vec();

    let others = Mapped {
        glue: mapped.glue.clone(),
        chips: [&mapped.chips[..index], &mapped.chips[index + 1..]].concat(),
    };
    let is_read = mapped.glue.cone(&others.sinks());
    let sources = lines.iter().map(|(value, _)| {
        mapped.chips.iter().position(|chip| chip.outputs.iter().any(|(_, signal)| signal == value))
    });
    let changed = sources.unique().map(|place| {
        let mut chip = mapped.chips[place?].clone();
        if chip.chip_type.number == "157" && chip.input("/E") == Literal::FALSE {
            chip.chip_type = stock.get("257")?;
            chip.inputs.retain(|(pin, _)| pin != "/E");
        }
        let pin = ["/OE", "/OE1"]
            .into_iter()
            .find(|pin| chip.chip_type.has_pin(pin) && chip.chip_type.function != Function::Buffer)?;
        for (_, signal) in &mut chip.outputs {
            let (_, bus) = lines
                .iter()
                .filter(|(value, _)| value == signal && !is_read[value.node()])
                .exactly_one()
                .ok()?;
            *signal = *bus;
        }
        Some((place?, chip.reading(pin, disable)))
    });
    changed.collect()
}
