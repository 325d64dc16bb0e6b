//! The chips' models in `sim/`.

use itertools::Itertools;

use crate::electronics::rom_chips::HIGH_TO_READ;
use crate::electronics::{Chip, Kind};

pub const MODELS: &str = concat!(include_str!("../../../sim/logic.v"), include_str!("../../../sim/roms.v"));

/// The name of a chip's model, which serves for every family.
pub fn name(kind: Kind) -> String {
    match kind {
        Kind::Logic(chip) => format!("chip_74hct{}", chip.chip_type.number),
        Kind::Rom(chip) if !chip.is_built_in() => "chip_from_file".into(),
        other => format!("chip_{}", other.to_string().to_lowercase()),
    }
}

/// The pins of a chip's model among the `models`, each with whether it is an output.
pub fn pins(models: &str, kind: Kind) -> Vec<(usize, bool)> {
    let declaration =
        models.split(&format!("module {} ", name(kind))).nth(1).and_then(|rest| rest.split(");").next());
    let (inputs, outputs) = declaration.and_then(|ports| ports.split_once("output")).unwrap_or_default();
    let mut pins = Vec::new();
    for (list, is_output) in [(inputs, false), (outputs, true)] {
        let numbers = list.split([' ', ',', '\n']).filter_map(|word| word.strip_prefix('p')?.parse().ok());
        pins.extend(numbers.map(|number| (number, is_output)));
    }
    pins
}

/// The model of a ROM that a chip file describes. Unlike the others, it cannot show that file's pinout to be wrong.
pub fn from_file(chip: &Chip) -> String {
    let bus = |letter: char, width: usize| {
        (0..width).rev().map(|line| format!("p{}", chip.pin_number(&format!("{letter}{line}")))).join(", ")
    };
    let [address, data] = [bus('A', chip.address_bits()), bus('D', chip.data_bits())];
    let controls = (1..)
        .zip(chip.pin_names())
        .filter(|(_, name): &(usize, _)| !name.starts_with(['A', 'D', 'N']))
        .collect_vec();
    let inputs = controls.iter().map(|(number, _)| format!("p{number}")).join(", ");
    let mut levels = controls.iter().map(|(number, name)| {
        format!("{}p{number}", if name.starts_with('V') || HIGH_TO_READ.contains(name) { "" } else { "~" })
    });
    format!(
        "module chip_from_file #(parameter IMAGE = \"\") (input tick, {inputs}, {address}, output {data});\n  \
         rom_array #({}, {}, IMAGE, {}) array (tick, {}, {{{address}}}, {{{data}}});\nendmodule\n",
        chip.address_bits(),
        chip.access_ns,
        chip.data_bits(),
        levels.join(" & ")
    )
}
