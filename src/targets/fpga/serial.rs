//! Shells that put a circuit on a serial terminal. The clock belongs to the shell.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Board, Project};
use crate::error::{Result, require};
use crate::logic::{Builder, Circuit, Interface, Port, Table, width_for};
use crate::targets::verilog;
use crate::tools::render;

pub const BAUD: u64 = 115_200;

/// The part of a shell that belongs to a design.
pub struct Shell {
    /// The Verilog that goes inside the top module, as a template; `rtl/serial/top.v.jinja` says what it
    /// must drive.
    pub body: &'static str,
    /// The template's values, as `design`.
    pub values: Value,
    /// What the shell can print, each under a name that becomes a parameter. See [`field`].
    pub messages: Vec<(&'static str, String)>,
    /// The modules that the body uses.
    pub circuits: Vec<Circuit>,
    /// How to use it, for the report.
    pub usage: &'static str,
}

/// Stands in a message for a character that the body supplies.
pub fn field(number: usize) -> char {
    char::from(128 + number as u8)
}

/// The most fields that a shell can have.
pub const FIELDS: usize = 128;

/// Clock cycles in one bit on the line.
pub fn divisor(board: &Board) -> u64 {
    (board.clock_hz + BAUD / 2) / BAUD
}

pub fn interface() -> Interface {
    Interface { clocked: true, inputs: vec![Port::new("rx_i", 1)], outputs: vec![Port::new("tx_o", 1)] }
}

impl Shell {
    /// The shell for any circuit: a line of inputs in hexadecimal is answered by a line of outputs.
    pub fn generic(circuit: &Circuit) -> Result<Self> {
        let Interface { clocked, inputs, outputs } = circuit.interface();
        let digits = |port: &Port| port.width.div_ceil(4);
        let total: usize = outputs.iter().map(digits).sum();
        require!(
            total < FIELDS,
            "the serial shell prints at most {} digits, and this has {total}",
            FIELDS - 1
        );
        let (mut answer, mut places, mut first) = (String::from("\n"), Vec::new(), 0);
        for port in outputs {
            answer += &format!(
                "{}={} ",
                port.name,
                (first..first + digits(port)).rev().map(field).collect::<String>()
            );
            places.push(json!({"name": port.name, "width": port.width, "low": 4 * first, "padding": 4 * digits(port) - port.width}));
            first += digits(port);
        }
        let names = inputs.iter().map(|port| &port.name).join(" ");
        Ok(Self {
            body: include_str!("../../../rtl/serial/generic.v.jinja"),
            values: json!({"top": circuit.name(), "clocked": clocked, "inputs": inputs, "outputs": places, "digits": total}),
            messages: vec![
                ("Greeting", format!("\nType in hex, then Enter: {names}\n> ")),
                ("Answer", answer + "\n> "),
                ("Echo", field(FIELDS - 1).into()),
            ],
            circuits: vec![circuit.clone()],
            usage: "type the inputs in hexadecimal with spaces between, then Enter",
        })
    }

    pub fn top(&self) -> String {
        format!("{}_serial", self.circuits[0].name())
    }

    pub fn project(&self, board: &Board) -> Result<Project> {
        let cycles = divisor(board);
        let rate = board.clock_hz / cycles;
        require!(
            rate.abs_diff(BAUD) * 50 <= BAUD,
            "a {} Hz clock gives {rate} baud, over 2 % from {BAUD}; use --io pins",
            board.clock_hz
        );
        let top = self.top();
        let (mut script, mut starts) = (Vec::new(), Vec::new());
        for (name, text) in &self.messages {
            starts.push((name, script.len()));
            script.extend(text.replace('\n', "\r\n").chars().map(|c| c as u8).chain([0]));
        }
        let width = width_for(script.len());
        let mut values = json!({"top": top, "cycles": cycles, "clock_hz": board.clock_hz, "width": width, "messages": starts, "design": self.values});
        values["body"] = render("body.v", self.body, &values)?.into();
        let mut verilog = render("top.v", include_str!("../../../rtl/serial/top.v.jinja"), &values)?;
        verilog += include_str!("../../../rtl/serial/console.v");
        verilog.extend(self.circuits.iter().chain([&script_rom(&script, width)?]).map(verilog::emit));
        let places = vec![
            ("USB serial, to the FPGA".into(), board.rx.clone()),
            ("USB serial, from the FPGA".into(), board.tx.clone()),
        ];
        Ok(Project::new(&top, interface(), verilog, board, places))
    }
}

fn script_rom(script: &[u8], width: usize) -> Result<Circuit> {
    let mut builder = Builder::new(
        "ludogate_script",
        "The shell's messages. 0 ends one; from 128 up, the shell supplies the character.",
    );
    let at = builder.input("at_i", width);
    let note = |_, symbol: u128| {
        if symbol < 128 {
            format!("{:?}", char::from(symbol as u8))
        } else {
            format!("field {}", symbol - 128)
        }
    };
    let table = Table::new(8, 0, (0..).zip(script.iter().map(|&symbol| symbol.into()))).annotate(note);
    let symbol = builder.lookup("symbol", at, table);
    builder.output("symbol_o", symbol);
    builder.finish()
}
