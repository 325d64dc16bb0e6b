//! The clockless tic-tac-toe machine, after Hugo Holden's static computer.
//!
//! It is the game of that name, with Holden's ROM and turn logic, and with gates from long searches.

mod circuit;
pub mod derive;
mod image;
mod referee;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::game::{Machine, Rulebook, cover_setting};
use super::{Design, Form};
use crate::base::settings::{Setting, Settings, to_json};
use crate::base::{Result, Silent, invalid};
use crate::host::Host;
use crate::solvers::game::Solution;
use crate::spec::coding::{Coding, Face, Switch, Wheel};
use crate::spec::strategy::{Cover, Policy};
use crate::targets::{Needs, Ports, Unit};

const SQUARES: usize = 9;
const CODING: Coding = Coding {
    cells: SQUARES,
    shows_from: false,
    to_port: "move_o",
    face: Face::Lamps(Wheel::Switch { positions: SQUARES }),
    switch: Switch::Starter,
    pieces_can_overlap: true,
};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Options {
    form: Option<Form>,
    #[serde(default)]
    cover: Cover,
}

pub fn rulebook() -> Result<Rulebook> {
    Rulebook::built_in("tictactoe")
}

pub fn solution() -> Result<Solution> {
    rulebook()?.solution(Policy::ChanceOrBlock, &Silent)
}

fn machine(form: Form, cover: Cover) -> Result<Machine> {
    Ok(Machine { solution: solution()?, form, cover, coding: CODING })
}

impl Settings for Options {
    fn settings() -> Vec<Setting> {
        vec![Form::setting(), cover_setting()]
    }
}

impl Design for Options {
    fn name(&self) -> &str {
        "tictactoe"
    }

    fn unit(&self, host: &dyn Host, needs: Needs) -> Result<Unit> {
        let form = Form::choose(self.form, needs, host);
        let machine = machine(form.on(needs.fabric), self.cover)?;
        Ok(Unit { options: to_json(&Self { form: Some(form), ..*self }), ..unit(&machine, needs.ports)? })
    }
}

fn unit(machine: &Machine, ports: Ports) -> Result<Unit> {
    let Machine { form, cover, .. } = *machine;
    let (face, circuit) = match ports {
        Ports::Address | Ports::Panel { turn_logic: true } => (Face::Byte, circuit::rom(machine)?),
        Ports::Panel { turn_logic: false } => (Face::Code, circuit::coded(machine)?),
        Ports::Pins { free } if machine.exceeds(free) => (Face::Code, circuit::coded(machine)?),
        Ports::Core if form == Form::Logic => {
            (Face::Move { opens: false }, circuit::strategy(&derive::best_luts(cover)?)?)
        }
        Ports::Core => return Err(invalid!("minimize starts from the logic form; leave out --form")),
        Ports::Free | Ports::Pins { .. } | Ports::Terminal | Ports::Video { .. } => {
            (CODING.face, circuit::whole(machine)?)
        }
    };
    let unit = Unit {
        best_chips: (face == Face::Code && form == Form::Logic)
            .then(|| derive::best_chips(cover))
            .transpose()?,
        smaller: if form == Form::Rom {
            "--form logic is the smallest"
        } else {
            "--cover reachable is the smallest"
        },
        ..Unit::new("tictactoe", circuit, machine.strategy(face).into_spec())
    };
    machine.with_shells(unit, ports)
}
