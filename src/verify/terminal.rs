//! A person at a serial terminal, talking to a simulated UART.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{Checker, Coverage, Fault};
use crate::base::{Report, Result, Rng};
use crate::logic::{Device, Interface, Port, Response, Vectors, bits};
use crate::spec::Spec;

pub const BAUD: u64 = 115_200;
/// A start bit, eight data bits and a stop bit.
const FRAME_BITS: usize = 10;
/// A shell that prints this much without a pause has run away.
const LONGEST_REPLY: usize = 40_000;
/// A shell has fallen silent once this many frames and this many cycles have passed with nothing printed.
const SILENT_FRAMES: usize = 3;
const SILENT_CYCLES: usize = 600;

/// The ports of every serial shell.
pub fn interface() -> Interface {
    let clock = Some(Interface::CLOCK.into());
    Interface { clock, inputs: vec![Port::new("rx_i", 1)], outputs: vec![Port::new("tx_o", 1)] }
}

/// The level of a serial line in each clock cycle while some `keys` are sent.
pub fn uart_levels(keys: &str, clock_hz: u64) -> impl Iterator<Item = bool> {
    let frames = keys.bytes().map(|key| 1 << (FRAME_BITS - 1) | u64::from(key) << 1);
    let cycles = itertools::iproduct!(frames, 0..FRAME_BITS as u64 * clock_hz / BAUD);
    cycles.map(move |(frame, cycle)| frame >> (cycle * BAUD / clock_hz) & 1 == 1)
}

/// Uses a shell as a person would, and judges it by what it prints.
pub trait Session: Send + Sync {
    fn run(&self, terminal: &mut Terminal) -> Result<Coverage>;
}

/// It keeps to exactly 115200 baud, whatever the shell's divider makes of the board's clock.
pub struct Terminal<'a> {
    device: &'a mut dyn Device,
    clock_hz: u64,
    /// The line from the shell, from the start of what has not been decoded yet.
    line: Vec<bool>,
    screen: String,
    /// The line to the shell, for each cycle since power-up.
    sent: FixedBitSet,
    /// Seeded, so that every run types the same.
    pub rng: Rng,
    pub findings: Report,
    /// How many vectors the circuit inside was given, if the session counts those and not clock cycles.
    pub vectors: Option<u64>,
}

impl<'a> Terminal<'a> {
    pub fn new(device: &'a mut dyn Device, clock_hz: u64) -> Self {
        Self {
            device,
            clock_hz,
            line: Vec::new(),
            screen: String::new(),
            sent: FixedBitSet::new(),
            rng: Rng::with_seed(110),
            findings: Report::default(),
            vectors: None,
        }
    }

    /// All that the shell has been given. It has no reset, so a waveform must replay it all.
    pub fn history(&self) -> Vectors {
        Vectors::from_numbers(1, (0..self.sent.len()).map(|cycle| self.sent[cycle].into()))
    }

    /// The clock cycles in a number of half bits.
    fn cycles(&self, half_bits: usize) -> usize {
        (half_bits as u64 * self.clock_hz / (2 * BAUD)) as usize
    }

    /// Types keys without waiting, then gives all that is printed until the shell falls silent.
    pub fn press(&mut self, keys: &str) -> Result<String> {
        self.press_until(keys, |_| false)
    }

    /// The same, but it waits no longer once the screen `is_done`.
    fn press_until(&mut self, keys: &str, is_done: impl Fn(&str) -> bool) -> Result<String> {
        self.drive(uart_levels(keys, self.clock_hz).map(u64::from).collect())?;
        loop {
            let before = self.screen.len();
            self.wait(self.cycles(2 * FRAME_BITS * SILENT_FRAMES).max(SILENT_CYCLES))?;
            if self.screen.len() > LONGEST_REPLY {
                return Err(Fault::EndlessPrinting { keys: keys.into() }.into());
            }
            if (self.screen.len() == before || is_done(&self.screen)) && self.line.is_empty() {
                return Ok(std::mem::take(&mut self.screen));
            }
        }
    }

    /// Lets clock cycles pass. What is printed meanwhile comes with the next [`press`](Self::press).
    pub fn wait(&mut self, cycles: usize) -> Result<()> {
        self.drive(vec![1; cycles])
    }

    /// Waits up to a second for the shell to speak unasked.
    pub fn listen(&mut self) -> Result<String> {
        for _millisecond in 0..1000 {
            if self.screen.is_empty() {
                self.wait(self.clock_hz as usize / 1000)?;
            }
        }
        self.press("")
    }

    fn drive(&mut self, levels: Vec<u64>) -> Result<()> {
        let first = self.sent.len();
        self.sent.grow(first + levels.len());
        self.sent.extend(levels.iter().positions(|&level| level == 1).map(|cycle| first + cycle));
        let heard = self.device.run(&Vectors::from_numbers(1, levels))?.outputs;
        self.line.extend(heard.words().iter().map(|&level| level == 1));
        self.decode()
    }

    /// Moves each whole frame from the line to the screen.
    fn decode(&mut self) -> Result<()> {
        let middle_of_stop_bit = self.cycles(2 * FRAME_BITS - 1);
        let mut start = 0;
        loop {
            start += self.line[start..].iter().take_while(|&&high| high).count();
            if start + middle_of_stop_bit >= self.line.len() {
                self.line.drain(..start);
                return Ok(());
            }
            let frame: [bool; FRAME_BITS] =
                std::array::from_fn(|bit| self.line[start + self.cycles(2 * bit + 1)]);
            let [false, data @ .., true] = frame else {
                return Err(Fault::BadFrame { baud: BAUD, screen: self.screen.clone() }.into());
            };
            self.screen.extend(Some(char::from(bits::pack(data)[0] as u8)).filter(|&c| c != '\r'));
            start += middle_of_stop_bit;
        }
    }
}

/// Fails, showing the screen, unless it is as `expected` says it should be.
pub fn expect(holds: bool, expected: &str, screen: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Fault::WrongScreen { expected: expected.into(), screen: screen.into() }.into())
    }
}

/// Checks a circuit against its specification through the generic shell.
pub struct GenericSession(pub Spec);

impl Session for GenericSession {
    fn run(&self, terminal: &mut Terminal) -> Result<Coverage> {
        /// Each vector takes tens of thousands of cycles.
        const BUDGET: usize = 2048;
        let greeting = terminal.press("")?;
        expect(greeting.ends_with("> "), "a prompt", &greeting)?;
        let screen = terminal.press("f?")?;
        expect(screen.ends_with(&greeting), "a bad key to drop the line and bring the help back", &screen)?;
        let mut shell = |inputs: &Vectors| ask(terminal, &self.0.interface, inputs);
        let mut checker = Checker::new(&self.0, &mut shell, BUDGET);
        let coverage = checker.run();
        let Checker { vectors, findings, .. } = checker;
        terminal.vectors = Some(vectors);
        terminal.findings.append(findings);
        coverage
    }
}

/// Types each vector on a line of its own, and reads the answers.
fn ask(terminal: &mut Terminal, interface: &Interface, inputs: &Vectors) -> Result<Response> {
    let mut outputs = Vectors::new(interface.output_bits());
    for input in inputs.iter() {
        let line = Port::split(&interface.inputs, input)
            .map(|(port, value)| bits::hex(&value, port.width))
            .join(" ");
        let screen = terminal.press_until(&format!("{line}\r"), |screen| screen.ends_with("\n> "))?;
        let answer = screen.strip_prefix(&line).and_then(|rest| parse_answer(&interface.outputs, rest));
        expect(answer.is_some(), "the line echoed and each output in hexadecimal", &screen)?;
        outputs.push(&answer.unwrap_or_default());
    }
    Ok(outputs.into())
}

/// The vector in text such as `sum_o=1f carry_o=0`.
fn parse_answer(ports: &[Port], text: &str) -> Option<Vec<u64>> {
    let mut words = text.split_whitespace();
    let mut fields = Vec::new();
    for port in ports {
        let digits = words.next()?.strip_prefix(&port.name)?.strip_prefix('=')?;
        let digits: Vec<u32> = digits.chars().rev().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
        let value = bits::join(digits.iter().map(|&digit| ([digit.into()], 4)));
        let fits = digits.len() == port.width.div_ceil(4)
            && (port.width..4 * digits.len()).all(|place| !bits::bit(&value, place));
        fields.push(fits.then_some((value, port.width))?);
    }
    Some(bits::join(fields))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_that_never_stops_printing_is_caught() {
        // At ten cycles to a bit, a line that changes with every bit sends U for ever.
        let mut levels = (0..).map(|cycle: u64| cycle / 10 % 2);
        let mut shell =
            |inputs: &Vectors| Ok(Vectors::from_numbers(1, levels.by_ref().take(inputs.len())).into());
        let fault = Terminal::new(&mut shell, 10 * BAUD).press("").unwrap_err();
        assert!(fault.to_string().contains("never stops printing"), "{fault}");
    }
}
