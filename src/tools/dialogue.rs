//! Games played in the terminal.

use std::io::{BufRead, Read, Write};

/// A person at the keyboard, or a script on standard input.
pub struct Dialogue {
    screen: Box<dyn Write>,
}

impl Dialogue {
    /// With `aside`, all is said on standard error, which leaves standard output to the JSON.
    pub fn new(aside: bool) -> Self {
        Self { screen: if aside { Box::new(std::io::stderr()) } else { Box::new(std::io::stdout()) } }
    }

    pub fn say(&mut self, line: impl std::fmt::Display) {
        // A closed screen shows at the next question.
        let _ = writeln!(self.screen, "{line}");
    }

    /// Asks until `read` accepts a line. `None` if the person quits or the input ends.
    pub fn ask<T>(&mut self, prompt: &str, mut read: impl FnMut(&str) -> crate::Result<T>) -> Option<T> {
        loop {
            write!(self.screen, "{prompt} (q quits): ").and_then(|()| self.screen.flush()).ok()?;
            let mut bytes = Vec::new();
            let length = std::io::stdin().lock().take(4096).read_until(b'\n', &mut bytes).unwrap_or(0);
            let line = super::text::decode(&bytes).trim().to_lowercase();
            if length == 0 || line == "q" || line == "quit" {
                self.say("");
                return None;
            }
            match read(&line) {
                Ok(answer) => return Some(answer),
                Err(complaint) => self.say(complaint),
            }
        }
    }
}
