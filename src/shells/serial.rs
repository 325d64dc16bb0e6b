//! Shells that put a circuit on a serial terminal. The clock belongs to the shell.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};

use super::Board;
use super::project::{Place, Project};
use crate::base::{Result, Shortage, require};
use crate::formats::{render, verilog};
use crate::logic::bits::width_for;
use crate::logic::{Builder, Circuit, Port, Table};
use crate::spec::Spec;
use crate::verify::terminal::{self, BAUD, GenericSession, Session};

/// Symbols from this one up are no characters, but fields.
const FIRST_FIELD: u8 = 128;
const FIELDS: usize = 128;
/// How far a UART's rate may be off.
const TOLERANCE_PERCENT: u64 = 2;

pub const RECEIVER: &str = include_str!("../../rtl/serial/receiver.v");

/// The part of a shell that belongs to a design.
#[derive(Clone)]
pub struct Console {
    /// The Verilog that goes inside the top module, as a template; `rtl/serial/top.v.jinja` says what it
    /// must drive.
    pub body: &'static str,
    /// The template's values, as `design`.
    pub values: Value,
    /// What the shell can print, each under a name that becomes a parameter. See [`field`].
    pub messages: Vec<(&'static str, String)>,
    /// The modules that the body uses beside the unit's circuit.
    pub helpers: Vec<Circuit>,
    /// How to use it, for the report.
    pub usage: &'static str,
    /// How it is checked.
    pub session: Arc<dyn Session>,
}

/// Stands in a message for a character that the body supplies.
pub fn field(number: usize) -> char {
    char::from(FIRST_FIELD + number as u8)
}

/// The cycles of a clock in one bit on the serial port.
pub fn bit_cycles(clock_hz: u64) -> Result<u64> {
    let cycles = (clock_hz + BAUD / 2) / BAUD;
    let rate = clock_hz / cycles;
    require!(
        rate.abs_diff(BAUD) * 100 <= BAUD * TOLERANCE_PERCENT,
        "a {clock_hz} Hz clock gives {rate} baud, over {TOLERANCE_PERCENT} % from {BAUD}; use --io pins"
    );
    Ok(cycles)
}

pub fn serial_input(board: &Board) -> Place {
    Place::fixed("USB serial, to the FPGA", &board.rx)
}

fn digits(port: &Port) -> usize {
    port.width.div_ceil(4)
}

impl Console {
    /// The shell for any circuit: a line of inputs in hexadecimal is answered by a line of outputs.
    /// A clocked module `top` may have a further input `enable`, and then meets `spec` at the edges at which that is high.
    pub fn generic(top: &str, spec: Spec, enable: Option<&str>) -> Result<Self> {
        const ECHO: usize = FIELDS - 1;
        let interface = &spec.interface;
        let needed: usize = interface.outputs.iter().map(digits).sum();
        if needed > ECHO {
            return Err(Shortage::Limit {
                needed,
                resource: "digits on the serial shell's line",
                limit: ECHO,
            }
            .into());
        }
        let mut answer = String::from("\n");
        let mut places = Vec::new();
        let mut first = 0;
        for port in &interface.outputs {
            let fields: String = (first..first + digits(port)).rev().map(field).collect();
            answer += &format!("{}={fields} ", port.name);
            places.push(json!({"name": port.name, "width": port.width, "low": 4 * first, "padding": 4 * digits(port) - port.width}));
            first += digits(port);
        }
        let names = interface.inputs.iter().map(|port| &port.name).join(" ");
        Ok(Self {
            body: include_str!("../../rtl/serial/generic.v.jinja"),
            values: json!({"top": top, "clock": interface.clock, "enable": enable, "inputs": interface.inputs, "outputs": places, "digits": needed}),
            messages: vec![
                ("Greeting", format!("\nType in hex, then Enter: {names}\n> ")),
                ("Answer", answer + "\n> "),
                ("Echo", field(ECHO).into()),
            ],
            helpers: Vec::new(),
            usage: "type the inputs in hexadecimal with spaces between, then Enter",
            session: Arc::new(GenericSession(spec)),
        })
    }

    /// The shell around `circuit`, on a board's serial port.
    pub fn project(&self, circuit: &Circuit, board: &Board) -> Result<Project> {
        let places = vec![serial_input(board), Place::fixed("USB serial, from the FPGA", &board.tx)];
        let mut project =
            Project::new(&format!("{}_serial", circuit.name()), terminal::interface(), board, places)?;
        let mut script = Vec::new();
        let mut starts = Vec::new();
        for (name, text) in &self.messages {
            starts.push((name, script.len()));
            script.extend(text.replace('\n', "\r\n").chars().map(|symbol| symbol as u8).chain([0]));
        }
        let width = width_for(script.len());
        let mut values = json!({
            "header": project.header(),
            "held": board.held_high.len(),
            "cycles": bit_cycles(board.clock_hz)?,
            "clock_hz": board.clock_hz,
            "width": width,
            "messages": starts,
            "design": self.values,
        });
        values["body"] = render("body.v", self.body, &values)?.into();
        project.verilog = [
            &render("top.v", include_str!("../../rtl/serial/top.v.jinja"), &values)?,
            include_str!("../../rtl/serial/console.v"),
            RECEIVER,
            &verilog::file([circuit].into_iter().chain(&self.helpers).chain([&script_rom(&script, width)?]))?,
        ]
        .concat();
        Ok(project)
    }
}

fn script_rom(script: &[u8], width: usize) -> Result<Circuit> {
    let about = "The shell's messages. 0 ends one; from 128 up, the shell supplies the character.";
    let mut builder = Builder::new("ludogate_script", about);
    let address = builder.input("at_i", width);
    let table = Table::new(8, 0, (0..).zip(script.iter().map(|&symbol| symbol.into())));
    let table = table.annotate(|_, symbol| match (symbol as u8).checked_sub(FIRST_FIELD) {
        Some(number) => format!("field {number}"),
        None => format!("{:?}", char::from(symbol as u8)),
    });
    let symbol = builder.lookup("symbol", address, table);
    builder.output("symbol_o", symbol);
    builder.finish()
}
