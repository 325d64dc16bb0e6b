//! The automaton scrolling on a serial terminal, and a viewer who checks it.

use std::sync::Arc;

use serde_json::json;

use super::Array;
use crate::base::Result;
use crate::logic::bits::width_for;
use crate::shells::serial::{Console, field};
use crate::solvers::cellular::Row;
use crate::verify::Coverage;
use crate::verify::terminal::{Session, Terminal, expect};

/// The steps that the key `j` takes.
const JUMP: u64 = 256;

pub fn shell(array: Array) -> Console {
    Console {
        body: include_str!("../../../rtl/serial/ca.v.jinja"),
        values: json!({"width": array.width, "rows_per_second": 20, "column_bits": width_for(array.width)}),
        messages: vec![
            ("Greeting", "\nspace: pause, s: step, j: 256 steps, 1: one cell, r: random\n".into()),
            ("Row", format!("{}\n", field(0))),
        ],
        helpers: Vec::new(),
        usage: "watch it scroll; space pauses, s steps, j takes 256 steps, 1 restarts from one cell and r from noise",
        session: Arc::new(Viewer(array)),
    }
}

struct Viewer(Array);

fn expect_row(screen: &str, row: &Row) -> Result<()> {
    expect(screen.lines().last() == Some(&row.drawn()), &format!("the row\n{}\n", row.drawn()), screen)
}

/// The random row on a screen, which must differ from the one `before` unless it is short enough to recur.
fn noise(screen: &str, before: &Row) -> Result<Row> {
    let row: Row = screen.trim_end().chars().map(|mark| mark == '#').collect();
    let is_new = row.len() < 32 || row != *before && !row.is_zero();
    expect(row.len() == before.len() && is_new, "a new random row", screen).map(|()| row)
}

impl Session for Viewer {
    fn run(&self, terminal: &mut Terminal) -> Result<Coverage> {
        let array = self.0;
        let single: Row = (0..array.width).map(|cell| cell == array.width / 2).collect();
        expect_row(&terminal.press("")?, &single)?;
        let mut row = array.after(&single, 1);
        expect_row(&terminal.listen()?, &row)?;
        let screen = terminal.press(" ")?;
        expect(screen.is_empty(), "a pause", &screen)?;
        // Printing a wide row takes a million clock cycles.
        let script = if array.width <= 256 { "?sjrsssssssjRSssssssj1s" } else { "?rsssj1" };
        for key in script.chars() {
            let screen = terminal.press(&key.to_string())?;
            match key.to_ascii_lowercase() {
                's' => row = array.after(&row, 1),
                'j' => row = array.after(&row, JUMP),
                '1' => row = single.clone(),
                'r' => row = noise(&screen, &row)?,
                _ => expect(screen.contains("space: pause"), "a bad key to bring the help", &screen)?,
            }
            expect_row(&screen, &row)?;
        }
        terminal.press(" ")?;
        expect_row(&terminal.listen()?, &array.after(&row, 1))?;
        terminal
            .findings
            .say(format!("Read {} rows over the UART, from one cell and from noise.", script.len() + 3));
        Ok(Coverage::Sampled)
    }
}
