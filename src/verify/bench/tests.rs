//! The chip library, held against the models in `sim/` and against KiCad's symbols.

use std::collections::HashMap;

use itertools::Itertools;

use super::models::{MODELS, name, pins};
use crate::electronics::{CHIPS, Kind, Role};
use crate::formats::kicad::sexpr::{children, parse, word};
use crate::hdl::{self, Clock, Depth, Input};
use crate::logic::chips::{ChipType, Function, LogicChip, TYPES};
use crate::logic::{Edges, Graph, Vectors, bits};

/// Levels by the names that the library gives to pins.
type Levels<'a> = HashMap<&'a str, bool>;

#[test]
fn every_chip_has_a_model_that_agrees_on_its_outputs_and_open_pins() {
    for kind in TYPES.iter().map(LogicChip::hct).map(Kind::Logic).chain(CHIPS.iter().map(Kind::Rom)) {
        let named = (1..).zip(kind.pins()).filter(|(_, (_, role))| *role != Role::Open);
        let listed = named.map(|(number, (_, role))| (number, role == Role::Output)).collect_vec();
        assert_eq!(pins(MODELS, kind).into_iter().sorted().collect_vec(), listed, "{kind}");
    }
}

/// What a row says that an output does, after an edge if the chip has a clock. `None` where it says nothing.
fn promised(row: &ChipType, output: &str, level: &Levels) -> Option<bool> {
    let with = |stem: &str| {
        level.iter().filter(|(pin, _)| pin.starts_with(stem)).sorted().map(|(_, &high)| high).collect_vec()
    };
    let spelt = |stem: &str| bits::pack(with(stem))[0];
    let digits = output.trim_matches(|mark: char| !mark.is_ascii_digit());
    let is_enabled =
        !with("/E").contains(&true) && !with("/OE").contains(&true) && !with("E").contains(&false);
    match row.function {
        Function::Gates(gate) => Some(gate.truth() >> spelt(digits) & 1 == 1),
        Function::Schmitt => Some(spelt(digits) == 0),
        Function::Decoder => Some(!is_enabled || spelt("A").to_string() != digits),
        Function::Parity => Some((spelt("I").count_ones() % 2 == 1) == (output == "ODD")),
        Function::Multiplexer => Some(is_enabled && with(digits)[usize::from(level["S"])]),
        Function::Buffer => is_enabled.then(|| with(&format!("A{digits}"))[0]),
        Function::Register => is_enabled.then(|| with(&format!("D{digits}"))[0]),
        Function::FlipFlops if level.contains_key("/MR") => {
            Some(level["/MR"] && with(&format!("D{digits}"))[0])
        }
        Function::FlipFlops => {
            let [clear_n, set_n, data] =
                [format!("/{digits}RD"), format!("/{digits}SD"), format!("{digits}D")]
                    .map(|pin| level[&*pin]);
            (clear_n || set_n).then_some((!set_n || clear_n && data) != output.starts_with('/'))
        }
        // Its model has no state of its own, and is tried on the panel that it serves.
        Function::Counter => None,
    }
}

/// The first output on which a row and its model disagree.
fn disagreement(row: &'static ChipType) -> Option<String> {
    let model = name(Kind::Logic(LogicChip::hct(row)));
    let named = || (1..).zip(row.pins.split(' ')).filter(|(_, pin): &(usize, _)| *pin != "NC");
    let outputs = named().filter_map(|(_, pin)| pin.strip_prefix('>')).collect_vec();
    let inputs = named()
        .map(|(_, pin)| pin)
        .filter(|pin| !pin.starts_with('>') && !pin.ends_with("CP") && !["VCC", "GND"].contains(pin))
        .collect_vec();
    let mut connections = named().map(|(number, pin)| match inputs.iter().position(|&input| input == pin) {
        Some(place) => format!(".p{number}(given[{place}])"),
        None if pin.ends_with("CP") => format!(".p{number}(clock)"),
        None if !pin.starts_with('>') => format!(".p{number}(1'b{})", u8::from(pin == "VCC")),
        None => {
            format!(".p{number}(got[{}])", outputs.iter().position(|&output| output == &pin[1..]).unwrap())
        }
    });
    let ports =
        format!("input clock, input [{}:0] given, output [{}:0] got", inputs.len() - 1, outputs.len() - 1);
    let text = format!(
        "{MODELS}module t({ports}); {model} chip(.tick(1'b0), {}); endmodule",
        connections.join(", ")
    );
    let input = Input { files: &[("t.v", &text)], tables: &[], depth: Depth::Full };
    let graph: Graph = hdl::read(input, Some("t"), Clock::Expected(Some("clock")))
        .unwrap()
        .gates()
        .sampled(Edges::InEveryVector);
    let vectors = Vectors::from_numbers(inputs.len(), 0..1 << inputs.len());
    let answers = crate::logic::Simulator::new(&graph, true).run(&vectors).outputs;
    vectors.iter().zip(answers.iter()).find_map(|(given, got)| {
        let levels: Levels =
            inputs.iter().enumerate().map(|(place, &pin)| (pin, bits::bit(given, place))).collect();
        let mut wrong = outputs
            .iter()
            .enumerate()
            .filter(|&(place, output)| promised(row, output, &levels) == Some(!bits::bit(got, place)));
        wrong.next().map(|(_, output)| format!("{output} with {levels:?}"))
    })
}

#[test]
fn every_row_has_the_function_and_the_delay_of_its_model() {
    for row in TYPES {
        assert_eq!(disagreement(row), None, "74{}", row.number);
        let model = MODELS
            .split(&format!("module chip_74hct{} ", row.number))
            .nth(1)
            .unwrap()
            .split("endmodule")
            .next()
            .unwrap();
        let delays =
            model.split("#(").skip(1).map(|rest| rest.split(')').next().unwrap().parse::<u32>().unwrap());
        // Makers' figures differ by a nanosecond, and the settling time must hold for the slowest.
        assert!(
            [0, 1].contains(&(i64::from(row.delay_ns) - i64::from(delays.max().unwrap()))),
            "74{}",
            row.number
        );
    }
}

#[test]
fn two_swapped_pins_in_a_row_are_caught() {
    for (number, [a, b]) in [
        ("00", ["1B", "2A"]),
        ("138", ["A0", "A1"]),
        ("157", ["3A", "3B"]),
        ("273", ["D2", "D3"]),
        ("74", ["/1RD", "/1SD"]),
    ] {
        let row = TYPES.iter().find(|row| row.number == number).unwrap();
        let pins = row.pins.replace(a, "?").replace(b, a).replace('?', b).leak();
        assert!(disagreement(Box::leak(Box::new(ChipType { pins, ..*row }))).is_some(), "74{number}");
    }
}

#[test]
#[ignore = "needs KiCad's symbols; .ci/run runs it"]
fn kicad_has_the_same_inputs_outputs_and_supply_pins() {
    let library =
        parse(&std::fs::read_to_string("/usr/share/kicad/symbols/74xx.kicad_sym").unwrap()).unwrap();
    let find = |name: &str| children(&library, "symbol").find(|symbol| word(symbol, 1) == name).unwrap();
    for row in TYPES {
        let symbol = find(&format!("74LS{}", row.number));
        let symbol = children(symbol, "extends").next().map_or(symbol, |parent| find(word(parent, 1)));
        let theirs = children(symbol, "symbol").flat_map(|unit| children(unit, "pin")).filter_map(|pin| {
            let [name, number] =
                ["name", "number"].map(|field| word(children(pin, field).next().unwrap(), 1));
            let role = match word(pin, 1) {
                "no_connect" => return None,
                "power_in" => name,
                "input" => "input",
                _ => "output",
            };
            Some((number.parse::<usize>().unwrap(), role))
        });
        let ours =
            (1..).zip(row.pins.split(' ')).filter(|(_, pin)| *pin != "NC").map(|(number, pin)| match pin {
                "VCC" | "GND" => (number, pin),
                _ => (number, if pin.starts_with('>') { "output" } else { "input" }),
            });
        assert_eq!(theirs.sorted().dedup().collect_vec(), ours.collect_vec(), "74{}", row.number);
    }
}
