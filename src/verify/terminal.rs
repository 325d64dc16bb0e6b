//! A person at a serial terminal, talking to a simulated UART.

use std::rc::Rc;

use itertools::Itertools;

use super::{Exam, Judge};
use crate::error::{Error, Result};
use crate::logic::{Interface, Port, Vectors, hex};
use crate::targets::fpga::serial::BAUD;

/// Judges a shell by what it prints.
pub type Conversation = Rc<dyn Fn(&mut Terminal, &mut Exam) -> Result<()>>;

/// A shell that prints this much without a pause has run away.
const LONGEST_REPLY: usize = 40_000;

/// It keeps to exactly 115200 baud, whatever the shell's divider makes of the board's clock.
pub struct Terminal {
    clock_hz: u64,
    /// The line from the shell, from the start of what has not been decoded yet.
    line: Vec<bool>,
    screen: String,
}

impl Terminal {
    pub fn new(clock_hz: u64) -> Self {
        Self { clock_hz, line: Vec::new(), screen: String::new() }
    }

    /// The clock cycles in a number of half bits.
    fn cycles(&self, half_bits: usize) -> usize {
        (half_bits as u64 * self.clock_hz / (2 * BAUD)) as usize
    }

    /// Types keys without waiting, then gives all that is printed until the shell falls silent.
    pub fn press(&mut self, exam: &mut Exam, keys: &str) -> Result<String> {
        for key in keys.bytes() {
            // A start bit, eight data bits and a stop bit.
            let frame = 1 << 9 | u64::from(key) << 1;
            let levels = (0..self.cycles(20) as u64)
                .map(|cycle| frame >> (cycle * BAUD / self.clock_hz) & 1)
                .collect_vec();
            self.drive(exam, levels)?;
        }
        loop {
            let before = self.screen.len();
            self.drive(exam, vec![1; self.cycles(60).max(600)])?;
            if self.screen.len() > LONGEST_REPLY {
                return Err(Error::Fault(format!("After the keys {keys:?} the shell never stops printing.")));
            }
            if self.screen.len() == before && self.line.is_empty() {
                return Ok(std::mem::take(&mut self.screen));
            }
        }
    }

    /// Lets clock cycles pass. What is printed meanwhile comes with the next [`press`](Self::press).
    pub fn wait(&mut self, exam: &mut Exam, cycles: usize) -> Result<()> {
        self.drive(exam, vec![1; cycles])
    }

    /// Waits up to a second for the shell to speak unasked.
    pub fn listen(&mut self, exam: &mut Exam) -> Result<String> {
        for _ in 0..1000 {
            if self.screen.is_empty() {
                self.wait(exam, self.clock_hz as usize / 1000)?;
            }
        }
        self.press(exam, "")
    }

    fn drive(&mut self, exam: &mut Exam, levels: Vec<u64>) -> Result<()> {
        let heard = exam.ask(&Vectors::from_numbers(&exam.interface.inputs, levels))?;
        self.line.extend(heard.words().iter().map(|&level| level == 1));
        let mut start = 0;
        loop {
            start += self.line[start..].iter().take_while(|&&high| high).count();
            if start + self.cycles(19) >= self.line.len() {
                self.line.drain(..start);
                return Ok(());
            }
            let frame = (0..10)
                .rev()
                .fold(0, |frame, bit| frame << 1 | u16::from(self.line[start + self.cycles(2 * bit + 1)]));
            if frame & 0x201 != 0x200 {
                return Err(Error::Fault(format!(
                    "The shell's output is not {BAUD} baud, 8N1, after {:?}.",
                    self.screen
                )));
            }
            self.screen.extend(Some(char::from((frame >> 1) as u8)).filter(|&c| c != '\r'));
            start += self.cycles(19);
        }
    }
}

/// Fails, showing the screen, unless it is as `expected` says it should be.
pub fn expect(holds: bool, expected: &str, screen: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::Fault(format!("Expected {expected}, but the terminal shows:\n{screen}")))
    }
}

/// Has a circuit's own judge question it through the generic shell.
pub fn generic(interface: Interface, judge: Judge) -> Conversation {
    /// Each vector takes tens of thousands of cycles.
    const VECTORS: usize = 64;
    Rc::new(move |terminal, exam| {
        let greeting = terminal.press(exam, "")?;
        expect(greeting.ends_with("> "), "a prompt", &greeting)?;
        let screen = terminal.press(exam, "f?")?;
        expect(screen.ends_with(&greeting), "a bad key to drop the line and bring the help back", &screen)?;
        exam.through(&interface, VECTORS, &judge, |exam, inputs| {
            let mut outputs = Vectors::new(&interface.outputs);
            for input in inputs.iter() {
                let line = Port::split(&interface.inputs, input)
                    .map(|(port, words)| hex(words, port.width))
                    .join(" ");
                let screen = terminal.press(exam, &format!("{line}\r"))?;
                let answer =
                    screen.strip_prefix(&line).and_then(|rest| parse_answer(&interface.outputs, rest));
                expect(answer.is_some(), "the line echoed and each output in hexadecimal", &screen)?;
                outputs.push(&answer.unwrap_or_default());
            }
            Ok(outputs)
        })
    })
}

fn parse_answer(ports: &[Port], text: &str) -> Option<Vec<u64>> {
    let (mut words, mut vector) = (text.split_whitespace(), Vec::new());
    for port in ports {
        let digits = words
            .next()?
            .strip_prefix(&port.name)?
            .strip_prefix('=')
            .filter(|digits| digits.len() == port.width.div_ceil(4))?;
        for chunk in digits.as_bytes().rchunks(16) {
            vector.push(u64::from_str_radix(std::str::from_utf8(chunk).ok()?, 16).ok()?);
        }
    }
    Some(vector)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_that_never_stops_printing_is_caught() {
        let interface = crate::targets::fpga::serial::interface();
        // At ten cycles to a bit, a line that changes with every bit sends U for ever.
        let mut levels = (0..).map(|cycle: u64| cycle / 10 % 2);
        let mut shell = |inputs: &Vectors| {
            Ok(Vectors::from_numbers(&interface.outputs, levels.by_ref().take(inputs.len())))
        };
        let fault =
            Terminal::new(10 * BAUD).press(&mut Exam::new(&mut shell, &interface, 1), "").unwrap_err();
        assert!(fault.to_string().contains("never stops printing"), "{fault}");
    }
}
