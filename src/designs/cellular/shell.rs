//! The automaton scrolling on a serial terminal, and a viewer who checks it.

use serde_json::json;

use super::Array;
use super::diagram::drawn;
use super::row::Row;
use crate::error::Result;
use crate::logic::{Circuit, width_for};
use crate::targets::fpga::serial::{Shell, field};
use crate::verify::Exam;
use crate::verify::terminal::{Terminal, expect};

pub fn shell(array: Array, circuit: Circuit) -> Shell {
    Shell {
        body: include_str!("../../../rtl/serial/ca.v.jinja"),
        values: json!({"width": array.width, "rows_per_second": 20, "column_bits": width_for(array.width)}),
        messages: vec![
            ("Greeting", "\nspace: pause, s: step, j: 256 steps, 1: one cell, r: random\n".into()),
            ("Row", format!("{}\n", field(0))),
        ],
        circuits: vec![circuit],
        usage: "watch it scroll; space pauses, s steps, j takes 256 steps, 1 restarts from one cell and r from noise",
    }
}

pub fn converse(array: Array, terminal: &mut Terminal, exam: &mut Exam) -> Result<()> {
    let shows = |screen: &str, row: &Row| {
        expect(screen.lines().last() == Some(&drawn(row)), &format!("the row\n{}\n", drawn(row)), screen)
    };
    let single: Row = (0..array.width).map(|at| at == array.width / 2).collect();
    shows(&terminal.press(exam, "")?, &single)?;
    let mut row = array.after(&single, 1);
    shows(&terminal.listen(exam)?, &row)?;
    let screen = terminal.press(exam, " ")?;
    expect(screen.is_empty(), "a pause", &screen)?;
    // Printing a wide row takes a million clock cycles.
    let script = if array.width <= 256 { "?sjrsssssssjRSssssssj1s" } else { "?rsssj1" };
    for key in script.chars() {
        let screen = terminal.press(exam, &key.to_string())?;
        row = match key.to_ascii_lowercase() {
            's' => array.after(&row, 1),
            'j' => array.after(&row, 256),
            '1' => single.clone(),
            'r' => {
                let noise: Row = screen.trim_end().chars().map(|mark| mark == '#').collect();
                expect(
                    noise.len() == array.width && (array.width < 32 || noise != row && !noise.is_zero()),
                    "a new random row",
                    &screen,
                )?;
                noise
            }
            _ => expect(screen.contains("space: pause"), "a bad key to bring the help", &screen)
                .map(|()| row)?,
        };
        shows(&screen, &row)?;
    }
    terminal.press(exam, " ")?;
    shows(&terminal.listen(exam)?, &array.after(&row, 1))?;
    exam.report.say(format!("Read {} rows over the UART, from one cell and from noise.", script.len() + 3));
    Ok(())
}
