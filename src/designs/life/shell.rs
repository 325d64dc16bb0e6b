//! The field on a serial terminal, and a viewer who checks it.

use std::sync::Arc;

use serde_json::json;

use super::Setting;
use crate::base::Result;
use crate::logic::bits::width_for;
use crate::shells::serial::{Console, field};
use crate::solvers::life::{Field, Size, Universe};
use crate::verify::Coverage;
use crate::verify::terminal::{Session, Terminal, expect};

/// The generations that the key `j` takes.
const JUMP: u64 = 256;
/// ANSI codes: one clears the screen, and one goes to its second line.
const CLEAR: &str = "\x1b[2J\x1b[H";
const BELOW_THE_HELP: &str = "\x1b[2H";
const HELP: &str = "space: pause, s: step, j: 256 steps, 1: restart, r: noise";

pub fn console(Setting { universe, start, .. }: &Setting) -> Console {
    let Size { width, height } = universe.size;
    Console {
        body: include_str!("../../../rtl/serial/life.v.jinja"),
        values: json!({
            "width": width,
            "height": height,
            "column_bits": width_for(width - 1),
            "count_bits": width_for(universe.size.cells().max(JUMP as usize) - 1),
            "has_pattern": start.is_some(),
        }),
        messages: vec![
            ("Greeting", format!("{CLEAR}{HELP}")),
            ("Top", BELOW_THE_HELP.into()),
            ("Row", format!("{}\n", field(0))),
        ],
        helpers: Vec::new(),
        usage: "watch it run; space pauses, s steps, j takes 256 steps, 1 starts again and r starts from noise",
        session: Arc::new(Viewer { universe: *universe, start: start.clone() }),
    }
}

struct Viewer {
    universe: Universe,
    start: Option<Field>,
}

impl Viewer {
    /// The field on a `screen`, which must be the one that is `expected`, or noise if none is.
    fn read(&self, screen: &str, expected: Option<Field>) -> Result<Field> {
        let size = self.universe.size;
        let drawn = screen.rsplit(BELOW_THE_HELP).next().unwrap_or_default();
        let marks = drawn.as_bytes();
        let shown = Field::of(size, |column, row| marks.get(row * (size.width + 1) + column) == Some(&b'#'));
        expect(
            screen.contains(BELOW_THE_HELP) && shown.to_string() == drawn,
            &format!("a field of {size}"),
            screen,
        )?;
        match expected {
            Some(field) => expect(shown == field, &format!("the field\n{field}"), screen)?,
            None => expect(shown.may_be_noise(), "noise", screen)?,
        }
        Ok(shown)
    }
}

/// Types some keys, and waits for the answer. Filling a large field with noise takes a while.
fn ask(terminal: &mut Terminal, keys: &str) -> Result<String> {
    let screen = terminal.press(keys)?;
    if screen.is_empty() { terminal.listen() } else { Ok(screen) }
}

impl Session for Viewer {
    fn run(&self, terminal: &mut Terminal) -> Result<Coverage> {
        const SCRIPT: &str = "?jsrSj1s";
        let after = |field: &Field, generations: u64| Some(self.universe.after(field, generations));
        let mut field = self.read(&ask(terminal, "")?, self.start.clone())?;
        field = self.read(&terminal.listen()?, after(&field, 1))?;
        let screen = terminal.press(" ")?;
        expect(screen.is_empty(), "a pause", &screen)?;
        for key in SCRIPT.chars() {
            let screen = ask(terminal, &key.to_string())?;
            let expected = match key.to_ascii_lowercase() {
                's' => after(&field, 1),
                'j' => after(&field, JUMP),
                '1' => self.start.clone(),
                'r' => None,
                _ => expect(screen.contains(HELP), "a bad key to bring the help", &screen)
                    .map(|()| Some(field))?,
            };
            field = self.read(&screen, expected)?;
        }
        self.read(&ask(terminal, " ")?, after(&field, 1))?;
        terminal
            .findings
            .say(format!("Read {} fields over the UART; each follows the rule.", SCRIPT.len() + 3));
        Ok(Coverage::Sampled)
    }
}
