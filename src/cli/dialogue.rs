//! Games played in the terminal.

use std::io::{self, BufRead, Read, Write};

use super::meter::Spinner;
use crate::base::text::decode;
use crate::base::{Error, Result};

/// A longer line is no move.
const LONGEST_LINE: u64 = 4096;

/// A game between the person at the keyboard and the machine.
pub trait Match {
    /// Lets the machine act until the person must, and shows what there is to see. Gives the question to ask,
    /// or `None` if the game is over.
    fn advance(&mut self, dialogue: &mut Dialogue) -> Result<Option<&'static str>>;

    /// Makes the move that was typed. The failure says why it will not do.
    fn answer(&mut self, line: &str) -> Result<()>;
}

/// A person at the keyboard, or a script on standard input.
pub struct Dialogue {
    screen: Box<dyn Write>,
    /// The progress spinner, which is dropped before the first line is printed.
    spinner: Option<Spinner>,
}

/// Who makes the first move.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Starter {
    Human,
    Machine,
}

impl Dialogue {
    /// With `aside`, all is said on standard error, which leaves standard output to the JSON.
    pub fn new(aside: bool, spinner: Spinner) -> Self {
        Self {
            screen: if aside { Box::new(io::stderr()) } else { Box::new(io::stdout()) },
            spinner: Some(spinner),
        }
    }

    fn screen(&mut self) -> &mut dyn Write {
        self.spinner = None;
        &mut self.screen
    }

    pub fn say(&mut self, line: impl std::fmt::Display) {
        // A failed write is ignored here, since the next question meets the same error and reports it.
        let _ = writeln!(self.screen(), "{line}");
    }

    /// Plays until the game is over, the person quits or the input ends.
    pub fn play(&mut self, game: &mut impl Match) -> Result<()> {
        while let Some(question) = game.advance(self)? {
            loop {
                let Some(line) = self.ask(question) else { return Ok(()) };
                match game.answer(&line) {
                    Ok(()) => break,
                    Err(complaint @ Error::Input(_)) => self.say(complaint),
                    Err(other) => return Err(other),
                }
            }
        }
        Ok(())
    }

    fn ask(&mut self, question: &str) -> Option<String> {
        write!(self.screen(), "{question} (q quits): ").and_then(|()| self.screen.flush()).ok()?;
        let mut bytes = Vec::new();
        let length = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes).unwrap_or(0);
        let line = decode(&bytes[..]).trim().to_lowercase();
        if length == 0 || line == "q" || line == "quit" {
            self.say("");
            return None;
        }
        Some(line)
    }
}
