//! Judging the dump of a burned chip, and finding the fault on the bench that explains the damage.

use itertools::Itertools;

use crate::targets::rom::Layout;
use crate::targets::rom::read::Image;
use crate::tools::{Report, grouped};

/// Whether a byte may stand at an address, both as the design numbers them.
pub type Allowed<'a> = &'a dyn Fn(usize, u8) -> bool;

pub struct Audit<'a> {
    pub image: &'a Image,
    pub layout: &'a Layout,
    pub allowed: Allowed<'a>,
}

impl Audit<'_> {
    fn accepts(&self, on_chip: usize, byte: u8) -> bool {
        (self.allowed)(self.layout.address(on_chip), self.layout.data(byte))
    }

    /// The chip's addresses whose bytes are wrong.
    pub fn wrong(&self) -> impl Iterator<Item = usize> {
        self.image.bytes.iter().enumerate().filter(|&(at, &byte)| !self.accepts(at, byte)).map(|(at, _)| at)
    }

    /// The verdict. At the design's addresses that are `needed`, an erased byte is wrong even if it is
    /// allowed. `explain` says what is wrong with a byte at one of the design's addresses.
    pub fn report(&self, needed: impl Fn(usize) -> bool, explain: impl Fn(usize, u8) -> String) -> Report {
        let Image { chip, bytes, missing } = self.image;
        let erased = (0..bytes.len()).filter(|&at| bytes[at] == 0xFF && needed(self.layout.address(at)));
        let wrong = self.wrong().merge(erased).dedup().collect_vec();
        let causes = if wrong.is_empty() { Vec::new() } else { self.causes(&wrong) };
        let mut report = Report::default();
        report.set("passed", wrong.is_empty()).set("chip", chip.name).set("wrong_bytes", wrong.len());
        report.set("missing_bytes", missing).set("diagnosis", &causes);
        if *missing > 0 {
            report.say(format!(
                "The file leaves out {} addresses, which are taken as erased (FF).",
                grouped(*missing)
            ));
        }
        if wrong.is_empty() {
            report.say(format!("PASSED: all {} bytes of the {} are right.", grouped(bytes.len()), chip.name));
            return report;
        }
        report.say(format!(
            "FAILED: {} of {} bytes are wrong. The first:",
            grouped(wrong.len()),
            grouped(bytes.len())
        ));
        for &at in wrong.iter().take(5) {
            report.say(format!(
                "  {at:#07X} holds {:02X}: {}",
                bytes[at],
                explain(self.layout.address(at), self.layout.data(bytes[at]))
            ));
        }
        match causes.is_empty() {
            true => report.say("No blank chip, stuck line or pair of swapped lines explains this."),
            false => report.say(format!("Diagnosis: {}.", causes.join("; or "))),
        };
        report
    }

    /// Each single fault that, once undone, would leave a right chip.
    fn causes(&self, wrong: &[usize]) -> Vec<String> {
        let Image { chip, bytes, .. } = self.image;
        if bytes.iter().all(|&byte| byte == 0xFF) {
            return vec!["the chip is blank (every byte is FF)".into()];
        }
        if bytes.iter().all(|&byte| byte == 0) {
            return vec!["every byte is 00, so the chip had no supply or was not read at all".into()];
        }
        // The wrong bytes go first, since they refute most guesses at once.
        let everywhere =
            |holds: &dyn Fn(usize) -> bool| wrong.iter().copied().chain(0..bytes.len()).all(holds);
        let swap =
            |value: usize, a: usize, b: usize| value ^ (((value >> a ^ value >> b) & 1) * (1 << a | 1 << b));
        let pin = |bus: char, line: usize| chip.pin(&format!("{bus}{line}"));
        let mut causes = Vec::new();
        for (level, word) in [(0, "low"), (1, "high")] {
            for line in 0..8 {
                let undone =
                    |at: usize| self.accepts(at, bytes[at]) || self.accepts(at, bytes[at] ^ 1 << line);
                if everywhere(&|at| usize::from(bytes[at] >> line & 1) == level && undone(at)) {
                    causes.push(format!("data line {} is stuck {word}", pin('D', line)));
                }
            }
            for line in 0..chip.address_bits {
                let read = |at: usize| at & !(1 << line) | level << line;
                if everywhere(&|at| bytes[at] == bytes[read(at)] && self.accepts(read(at), bytes[at])) {
                    causes.push(format!("address line {} is stuck {word}", pin('A', line)));
                }
            }
        }
        for [a, b] in (0..8).array_combinations() {
            if everywhere(&|at| self.accepts(at, swap(bytes[at].into(), a, b) as u8)) {
                causes.push(format!("data lines {} and {} are swapped", pin('D', a), pin('D', b)));
            }
        }
        for [a, b] in (0..chip.address_bits).array_combinations() {
            if everywhere(&|at| self.accepts(swap(at, a, b), bytes[at])) {
                causes.push(format!("address lines {} and {} are swapped", pin('A', a), pin('A', b)));
            }
        }
        causes
    }
}
