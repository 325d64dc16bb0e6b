use derive_more::Display;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::{Result, invalid, require};
use crate::host::Host;
use crate::logic::{Graph, Vectors};
use crate::targets::{Folder, Level, Made, Needs, Target, Unit};
use crate::verify::{Dut, Form, require_right_to_build};

#[derive(Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Dump {}

#[derive(Serialize, Deserialize)]
pub struct Record {}

#[derive(Serialize, Display)]
#[display("A list of {lines} answers.")]
pub struct Summary {
    lines: usize,
}

impl Target for Dump {
    const VERB: &str = "dump";
    const ABOUT: &str = "Write the answer to each input on a line, in hexadecimal";
    const LEVELS: &[Level] = &[Level { name: "dump", about: "The list of answers" }];
    const NEEDS: Needs = Needs::ROMS;

    type Record = Record;
    type Summary = Summary;

    fn make(&self, _host: &dyn Host, unit: &Unit) -> Result<Made<Self>> {
        let (inputs, outputs) = (unit.spec.interface.input_bits(), unit.spec.interface.output_bits());
        require!(inputs <= 20 && outputs <= 64, "a list takes 20 inputs and 64 outputs; use a ROM");
        let graph = Graph::of(&unit.circuit);
        require_right_to_build(&unit.spec, &graph)?;

        let answers = graph.evaluate(&Vectors::from_numbers(inputs, 0..1 << inputs));
        let text = answers.iter().map(|answer| format!("{:x}\n", answer[0])).join("");
        let files = [(format!("{}.txt", unit.name), text.into())];
        Ok(Made::new(files.into(), Record {}, Summary { lines: answers.len() }, "dump"))
    }

    fn read_back(_: &dyn Host, _: &Record, folder: &Folder, unit: &Unit, _: Level) -> Result<Dut> {
        let (inputs, outputs) = (unit.spec.interface.input_bits(), unit.spec.interface.output_bits());
        let answers = folder.parse(&format!("{}.txt", unit.name), |text| {
            let answers: Vec<u64> = text.lines().map(|line| answer(line, outputs)).try_collect()?;
            require!(answers.len() == 1 << inputs, "it lacks a line for each input; write it again");
            Ok(answers)
        })?;
        let device = move |asked: &Vectors| {
            Ok(Vectors::from_numbers(outputs, asked.iter().map(|input| answers[input[0] as usize])).into())
        };
        Ok(Dut::new(Form::Device(Box::new(device)), unit.task()))
    }

    fn judges(_level: Level, design: &str, file: &str) -> bool {
        file == format!("{design}.txt")
    }
}

fn answer(line: &str, bits: usize) -> Result<u64> {
    let number = u64::from_str_radix(line, 16).ok().filter(|&number| u128::from(number) >> bits == 0);
    number.ok_or_else(|| invalid!("{line:?} is no hexadecimal number of {bits} bits; correct it"))
}
