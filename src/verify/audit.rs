//! Judging the dump of a burned chip, and finding the fault on the bench that explains the damage.

use itertools::Itertools;

use super::fault;
use super::playout::Playout;
use crate::base::text::grouped;
use crate::base::{Report, Result};
use crate::electronics::{Chip, Layout};
use crate::formats::image::Image;
use crate::logic::{Vectors, bits};
use crate::spec::coding::Signal;
use crate::spec::strategy::Cover;
use crate::spec::{Answer, Answers, Behaviour, Pattern, Spec, Strategy, WrongAnswer};

const ERASED: u8 = 0xFF;
const TIE_LOW: &str = "such a chip works if its spare address lines are tied low";
/// How many wrong bytes are explained.
const BYTES_SHOWN: usize = 5;

/// A dump, taken as one of the chips that hold a specification's outputs.
pub struct Audit<'a> {
    pub spec: &'a Spec,
    /// From [`allowed`].
    pub allowed: &'a Answers,
    /// Which byte of the outputs it holds, from the lowest.
    pub index: usize,
    pub image: &'a Image,
    pub layout: &'a Layout,
}

/// What may stand at each address of a clockless specification.
pub fn allowed(spec: &Spec) -> Answers {
    let width = spec.interface.input_bits();
    let addresses = Vectors::from_numbers(width, 0..1 << width);
    let mut answers = spec.relation().map(|relation| relation.allowed(&addresses)).unwrap_or_default();
    if let Behaviour::Reference(reference) = &spec.behaviour {
        for Pattern { value, care } in
            reference.graph.evaluate(&addresses).iter().map(|outputs| reference.pattern(outputs))
        {
            let ones = bits::to_u128(&value);
            answers.push([Answer { ones, zeros: bits::to_u128(&care) & !ones }]);
        }
    }
    answers
}

impl Audit<'_> {
    /// The fewest bits that must change for a byte to be allowed. Both are as the design numbers them.
    fn violations(&self, answers: &[Answer], byte: u8) -> u8 {
        let shift = 8 * self.index;
        let violations =
            answers.iter().map(|answer| (answer.violations(u128::from(byte) << shift) >> shift) as u8);
        violations.min_by_key(|bits| bits.count_ones()).unwrap_or(0)
    }

    /// Whether a byte may stand at an address, both as they are on the chip.
    fn accepts(&self, address: usize, byte: u8) -> bool {
        self.violations(self.allowed.get(self.layout.address(address)), self.layout.data(byte)) == 0
    }

    /// How many bits are not as they would be if the dump were this chip, whose spare data lines stay erased.
    pub fn unlikeness(&self) -> u64 {
        let spare = !bits::mask(self.spec.interface.output_bits() - 8 * self.index) as u8;
        let bytes = self
            .image
            .bytes
            .iter()
            .take(self.layout.first_copy_end().max(self.image.end))
            .enumerate()
            .map(|(address, &byte)| (self.layout.address(address), self.layout.data(byte)));
        bytes
            .map(|(address, byte)| {
                u64::from((self.violations(self.allowed.get(address), byte) | spare & !byte).count_ones())
            })
            .sum()
    }

    pub fn report(&self) -> Result<Report> {
        let Image { chip, bytes, missing, end } = self.image;
        let mut report = Report::default();
        let mut wrong =
            (0..bytes.len()).filter(|&address| !self.accepts(address, bytes[address])).collect_vec();
        let mut judged = format!("all {} bytes of the {}", grouped(bytes.len()), chip.name);
        let in_file = self.layout.first_copy_end().max(*end);
        if wrong.extract_if(.., |address| *address >= in_file).count() > 0 {
            report.say(format!(
                "The file ends at {in_file:#X}, so only the mirrored copies are absent: {TIE_LOW}."
            ));
            judged = format!("the {} bytes that the file holds", grouped(in_file));
        }
        let mut weaker = Vec::new();
        if let Some(strategy) = self.spec.strategy().filter(|_| self.spec.interface.output_bits() <= 8) {
            self.play(strategy, &mut wrong, &mut report)?;
            weaker = wrong.extract_if(.., |address| self.is_weaker(strategy, *address)).collect();
        }
        let causes = if wrong.is_empty() { Vec::new() } else { self.causes(&wrong) };
        report
            .conclude(crate::base::Outcome::passed_if(wrong.is_empty() && weaker.is_empty()))
            .set("chip", &chip.name)
            .set("missing_bytes", missing);
        report.set("wrong_bytes", wrong.len()).set("weaker_bytes", weaker.len()).set("diagnosis", &causes);
        if *missing > 0 {
            report.say(format!(
                "The file leaves out {} addresses, which are taken as erased (FF).",
                grouped(*missing)
            ));
        }
        if !weaker.is_empty() {
            report.say(format!(
                "{} bytes hold a weaker move: it keeps the value of the position, so it loses nothing, but it wins less often or later. The first:",
                grouped(weaker.len())
            ));
            self.explain(&weaker, &mut report);
        }
        if wrong.is_empty() && weaker.is_empty() {
            report.say(format!("PASSED: {judged} are right."));
        } else if wrong.is_empty() {
            report.say(
                "FAILED: nothing is damaged and no move throws a game away, but this is not the best play.",
            );
        } else {
            report.say(format!(
                "FAILED: {} of {} bytes are wrong. The first:",
                grouped(wrong.len()),
                grouped(bytes.len())
            ));
            self.explain(&wrong, &mut report);
            report.say(match &causes[..] {
                [] => "No blank chip, unwritten range, stuck line or pair of swapped lines explains this."
                    .into(),
                _ => format!("Diagnosis: {}.", causes.join("; or ")),
            });
        }
        Ok(report)
    }

    /// Plays every game against the chip, and adds to `wrong` the bytes that those games need but do not find.
    fn play(&self, strategy: &Strategy, wrong: &mut Vec<usize>, report: &mut Report) -> Result<()> {
        let content = self.layout.content(&self.image.bytes);
        let read = |addresses: &Vectors| {
            Vectors::from_numbers(
                8,
                addresses.words().iter().map(|&address| content[address as usize].into()),
            )
        };
        let playout = Playout::new(strategy, |addresses| Ok(read(addresses)))?;
        let record = playout.record();
        report.append(record.report());
        let only_erased = wrong.iter().all(|&address| self.image.bytes[address] == ERASED);
        if strategy.cover == Cover::All && !wrong.is_empty() && only_erased && !record.stalls() {
            report.say("Only boards outside the machine's own play are missing; if that is meant, add --cover reachable.");
        }
        let half_made = playout.half_made().into_iter().map(|[between, _]| between);
        let reached = strategy.inputs(playout.positions().chain(half_made), false);
        let promised = strategy.promised(&reached);
        let unanswered = reached
            .words()
            .iter()
            .zip(promised.iter())
            .filter(|&(&address, answers)| self.violations(answers, content[address as usize]) != 0);
        let unanswered: rustc_hash::FxHashSet<usize> =
            unanswered.map(|(&address, _)| address as usize).collect();
        wrong.extend(
            (0..self.image.bytes.len()).filter(|&address| unanswered.contains(&self.layout.address(address))),
        );
        wrong.sort_unstable();
        wrong.dedup();
        Ok(())
    }

    /// Whether a byte that is not allowed is right but for its move, and that move keeps the position's value.
    fn is_weaker(&self, strategy: &Strategy, on_chip: usize) -> bool {
        let coding = strategy.coding;
        let byte =
            u128::from(self.layout.data(self.image.bytes[on_chip])) & bits::wide_mask(coding.output_bits());
        let question = coding.question(&[self.layout.address(on_chip) as u64]);
        let weaker = strategy.asked(question).and_then(|position| {
            let signal @ Signal::Move(chosen) = coding.read(byte, strategy.switch(position))? else {
                return None;
            };
            let best @ Signal::Move(_) = *strategy.signals(position, 0).first()? else { return None };
            let flags_are_right =
                strategy.right(question)?.first() == Some(&(byte ^ coding.show(signal) ^ coding.show(best)));
            let next = strategy.game.play(position, chosen)?;
            Some(flags_are_right && strategy.worth(next).outcome == strategy.worth(position).outcome)
        });
        weaker == Some(true)
    }

    fn explain(&self, addresses: &[usize], report: &mut Report) {
        let interface = &self.spec.interface;
        let width = interface.output_bits();
        let shift = 8 * self.index;
        for &on_chip in addresses.iter().take(BYTES_SHOWN) {
            let input = Vectors::from_numbers(interface.input_bits(), [self.layout.address(on_chip) as u64]);
            let promised = self.spec.strategy().map(|strategy| strategy.promised(&input));
            let answers = promised
                .as_ref()
                .map_or(self.allowed.get(input.words()[0] as usize), |promised| promised.get(0));
            let byte = self.image.bytes[on_chip];
            // The other chips are taken to be right.
            let output = answers[0].ones & !(0xFF << shift) | u128::from(self.layout.data(byte)) << shift;
            let wrong = WrongAnswer {
                input: input.words().to_vec(),
                output: bits::slice(&bits::from_u128(output), 0, width),
                unknown: vec![0; 2],
                allowed: answers.iter().map(|&answer| Pattern::of(answer, width)).collect(),
                state: None,
                before_edge: false,
            };
            report.say(format!(
                "  {on_chip:#07X} holds {byte:02X}. {}",
                fault::explain(self.spec, &wrong).replace('\n', "\n  ")
            ));
        }
    }

    /// Each single fault that, once undone, would leave a right chip.
    fn causes(&self, wrong: &[usize]) -> Vec<String> {
        let Image { chip, bytes, .. } = self.image;
        if bytes.iter().all(|&byte| byte == ERASED) {
            return vec!["the chip is blank (every byte is FF)".into()];
        }
        if bytes.iter().all(|&byte| byte == 0) {
            return vec!["every byte is 00, so the chip had no supply or was not read at all".into()];
        }
        // The wrong bytes go first, since they refute most guesses at once.
        let addresses = wrong.iter().copied().chain(0..self.layout.first_copy_end().max(self.image.end));
        let guesses = Damage::all(chip.address_bits())
            .filter(|damage| addresses.clone().all(|address| self.fits(*damage, address)));
        let causes =
            guesses.map(|damage| damage.describe(chip, 8 * (self.index % chip.lanes()))).collect_vec();
        if causes.is_empty() { self.unwritten_range(wrong).into_iter().collect() } else { causes }
    }

    /// The diagnosis, if the `wrong` addresses and all between them hold one byte, as a blank chip or a short file leaves it.
    fn unwritten_range(&self, wrong: &[usize]) -> Option<String> {
        let &[first, .., last] = wrong else { return None };
        let blank = self.image.bytes[first..=last]
            .iter()
            .all_equal_value()
            .ok()
            .filter(|byte| [0, ERASED].contains(byte))?;
        let range =
            format!("the range from {first:#X} to {last:#X} is unwritten (every byte is {blank:02X})");
        let has_first_copy = first >= self.layout.first_copy_end();
        Some(if has_first_copy {
            format!("{range}, so only the mirrored copies are absent: {TIE_LOW}")
        } else {
            range
        })
    }

    /// Whether the byte at an address is as a right chip with this damage would give it.
    fn fits(&self, damage: Damage, address: usize) -> bool {
        let bytes = &self.image.bytes;
        let byte = bytes[address];
        match damage {
            Damage::StuckData { line, high } => {
                (byte >> line & 1 == 1) == high
                    && (self.accepts(address, byte) || self.accepts(address, byte ^ 1 << line))
            }
            Damage::StuckAddress { line, high } => {
                let read = address & !(1 << line) | usize::from(high) << line;
                byte == bytes[read] && self.accepts(read, byte)
            }
            Damage::SwappedData(lines) => self.accepts(address, swapped(byte.into(), lines) as u8),
            Damage::SwappedAddresses(lines) => self.accepts(swapped(address, lines), byte),
            Damage::Inverted => self.accepts(address, !byte),
            Damage::Reversed => self.accepts(address, byte.reverse_bits()),
        }
    }
}

/// A single fault on the bench or in the programmer.
#[derive(Clone, Copy)]
enum Damage {
    StuckData { line: usize, high: bool },
    StuckAddress { line: usize, high: bool },
    SwappedData([usize; 2]),
    SwappedAddresses([usize; 2]),
    Inverted,
    Reversed,
}

impl Damage {
    fn all(address_bits: usize) -> impl Iterator<Item = Self> {
        let stuck = [false, true].into_iter().flat_map(move |high| {
            let data = (0..8).map(move |line| Self::StuckData { line, high });
            data.chain((0..address_bits).map(move |line| Self::StuckAddress { line, high }))
        });
        let swaps = (0..8).array_combinations().map(Self::SwappedData);
        let swaps = swaps.chain((0..address_bits).array_combinations().map(Self::SwappedAddresses));
        stuck.chain(swaps).chain([Self::Inverted, Self::Reversed])
    }

    /// `lowest_data_line` is the chip's line for bit 0 of the byte.
    fn describe(self, chip: &Chip, lowest_data_line: usize) -> String {
        let pin = |bus: char, line: usize| {
            chip.pin(&format!("{bus}{}", if bus == 'D' { lowest_data_line + line } else { line }))
        };
        let level = |high: bool| if high { "high" } else { "low" };
        match self {
            Self::StuckData { line, high } => {
                format!("data line {} is stuck {}", pin('D', line), level(high))
            }
            Self::StuckAddress { line, high } => {
                format!("address line {} is stuck {}", pin('A', line), level(high))
            }
            Self::SwappedData([a, b]) => {
                format!("data lines {} and {} are swapped", pin('D', a), pin('D', b))
            }
            Self::SwappedAddresses([a, b]) => {
                format!("address lines {} and {} are swapped", pin('A', a), pin('A', b))
            }
            Self::Inverted => "every data bit is inverted".into(),
            Self::Reversed => "the data bits are reversed, with D7 in place of D0".into(),
        }
    }
}

fn swapped(value: usize, [a, b]: [usize; 2]) -> usize {
    let differ = (value >> a ^ value >> b) & 1;
    value ^ (differ << a | differ << b)
}
