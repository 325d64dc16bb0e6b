//! Judging the dump of a burned chip, and finding the fault on the bench that explains the damage.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::damage::{Damage, swapped};
use super::fault;
use crate::base::text::grouped;
use crate::base::{Conclusion, Error, Outcome, Report, Result};
use crate::electronics::Layout;
use crate::formats::image::Image;
use crate::logic::{Vectors, bits};
use crate::spec::{Answer, Answers, Pattern, Spec, Subject, WrongAnswer};

const ERASED: u8 = 0xFF;
const SAME_OPTIONS: &str =
    "If the image was made with options, such as --chip or --levels, give audit the same";
/// How many wrong bytes are explained.
const BYTES_SHOWN: usize = 5;

/// A dump, taken as one of the chips that hold a specification's outputs.
pub struct Audit<'a> {
    pub spec: &'a Spec,
    /// What may stand at each address, from [`allowed`].
    pub allowed: &'a Answers,
    /// Which byte of the outputs it holds, from the lowest.
    pub index: usize,
    pub image: &'a Image,
    pub layout: &'a Layout,
}

/// What an audit has found of one byte of a chip's words.
#[derive(Clone, Serialize)]
pub struct Findings {
    #[serde(flatten)]
    pub conclusion: Conclusion,
    chip: &'static str,
    #[serde(skip)]
    size: usize,
    /// Where the file ends, if it lacks just the mirrored copies.
    #[serde(skip)]
    cut_at: Option<usize>,
    /// The first address that matters, and that the file may have lost.
    #[serde(skip)]
    unseen_from: Option<usize>,
    /// Whether all that is wrong is erased bytes at addresses that the chip's own answers never lead to.
    #[serde(skip)]
    lacks_only_unreached: bool,
    missing_bytes: usize,
    wrong_bytes: usize,
    weaker_bytes: usize,
    diagnosis: Vec<String>,
    #[serde(skip)]
    wrong_examples: String,
    #[serde(skip)]
    weaker_examples: String,
    /// What following its answers has shown.
    #[serde(flatten)]
    play: Report,
}

impl fmt::Display for Findings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [size, wrong, weaker] = [self.size, self.wrong_bytes, self.weaker_bytes].map(grouped);
        let taken_as_erased = self.missing_bytes.saturating_sub(self.cut_at.map_or(0, |end| self.size - end));
        if let Some(end) = self.cut_at {
            writeln!(
                out,
                "The file ends before {end:#X}, so only the mirrored copies are absent from it. They are not judged, and do not matter if the chip's spare address lines are tied low."
            )?;
        }
        write!(out, "{}", self.play)?;
        if self.lacks_only_unreached {
            writeln!(
                out,
                "Only boards outside the machine's own play are missing; if that is meant, add --cover reachable."
            )?;
        }
        if taken_as_erased > 0 && self.unseen_from.is_none() {
            writeln!(
                out,
                "The file leaves out {} addresses, which are taken as erased (FF).",
                grouped(taken_as_erased)
            )?;
        }
        if self.weaker_bytes > 0 {
            let harm =
                "it keeps the value of the position, so it loses nothing, but it wins less often or later";
            write!(out, "{weaker} bytes hold a weaker move: {harm}. The first:\n{}", self.weaker_examples)?;
        }
        if self.wrong_bytes > 0 {
            write!(out, "FAILED: {wrong} of {size} bytes are wrong. The first:\n{}", self.wrong_examples)?;
        }
        if let Some(address) = self.unseen_from {
            let verdict = if self.conclusion.verdict == Outcome::Undecided { "UNDECIDED: " } else { "" };
            writeln!(
                out,
                "{verdict}The file has no byte for {address:#X}, so it may have lost lines. Read the chip again, as a binary if you can."
            )?;
        }
        match (self.wrong_bytes, self.weaker_bytes, self.cut_at) {
            (0, 0, _) if self.unseen_from.is_some() => Ok(()),
            (0, 0, None) => writeln!(out, "PASSED: all {size} bytes of the {} are right.", self.chip),
            (0, 0, Some(end)) => {
                writeln!(out, "PASSED: the first {} bytes of the {} are right.", grouped(end), self.chip)
            }
            (0, ..) => writeln!(
                out,
                "FAILED: nothing is damaged and no move throws a game away, but this is not the best play."
            ),
            _ if self.diagnosis.is_empty() => writeln!(
                out,
                "No blank chip, unwritten range, stuck line or pair of swapped lines explains this."
            ),
            _ => writeln!(out, "Diagnosis: {}.", self.diagnosis.join("; or ")),
        }?;
        if self.conclusion.verdict == Outcome::Failed {
            writeln!(out, "It was judged as a {}. {SAME_OPTIONS}.", self.chip)?;
        }
        Ok(())
    }
}

/// The dump as the subject of an interaction. It notes every wrong answer, where a checker stops at the first.
struct Rom<'a> {
    audit: &'a Audit<'a>,
    /// The dump, reordered to the design's own addresses and data bits.
    content: Vec<u8>,
    /// The addresses that were reached and are wrong, each with what it should hold.
    missed: BTreeMap<usize, Vec<Answer>>,
    findings: Report,
}

impl Subject for Rom<'_> {
    fn answer(&mut self, inputs: &Vectors) -> Result<Vectors> {
        Ok(Vectors::from_numbers(
            8,
            inputs.words().iter().map(|&address| self.content[address as usize].into()),
        ))
    }

    fn require(&mut self, inputs: &Vectors, allowed: &Answers) -> Result<()> {
        for (address, answers) in inputs.words().iter().map(|&address| address as usize).zip(allowed.iter()) {
            if self.audit.violations(answers, self.content[address]) != 0 {
                self.missed.insert(address, answers.into());
            }
        }
        Ok(())
    }

    fn record(&mut self, finding: Report) {
        self.findings.append(finding);
    }
}

/// What may stand at each address of a clockless specification.
pub fn allowed(spec: &Spec) -> Answers {
    let width = spec.interface.input_bits();
    let addresses = Vectors::from_numbers(width, 0..1 << width);
    if let Some(relation) = spec.at_every_input() {
        return relation.allowed(&addresses);
    }
    let mut answers = Answers::default();
    if let Some(reference) = spec.reference() {
        for Pattern { value, care } in
            reference.graph.evaluate(&addresses).iter().map(|outputs| reference.pattern(outputs))
        {
            let ones = bits::to_u128(&value);
            answers.push([Answer { ones, zeros: bits::to_u128(&care) & !ones }]);
        }
    } else {
        addresses.iter().for_each(|_| answers.push([Answer::ANY]));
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

    pub fn judge(&self) -> Result<Findings> {
        let Image { chip, bytes, missing, end, unseen } = self.image;
        let mut wrong =
            (0..bytes.len()).filter(|&address| !self.accepts(address, bytes[address])).collect_vec();
        let in_file = self.layout.first_copy_end().max(*end);
        let lacks_copies = wrong.extract_if(.., |address| *address >= in_file).count() > 0;
        let matters = |address: usize| {
            address < in_file && !(self.accepts(address, 0) && self.accepts(address, ERASED))
        };
        let unseen_from = unseen.iter().copied().find(|&address| matters(address));
        wrong.retain(|&address| self.image.is_seen(address));
        let only_erased = !wrong.is_empty() && wrong.iter().all(|&address| bytes[address] == ERASED);

        let mut rom = Rom {
            audit: self,
            content: self.layout.content(bytes),
            missed: BTreeMap::new(),
            findings: Report::default(),
        };
        let mut weaker = Vec::new();
        // Play cannot be followed through bytes that the file has lost.
        let interaction = self
            .spec
            .interaction()
            .filter(|_| self.spec.interface.output_bits() <= 8 && unseen_from.is_none());
        if let Some(interaction) = interaction {
            match interaction.explore(&mut rom, false) {
                // A lost game that comes from wrong bytes is no error here, since those bytes are reported below.
                Err(Error::Fault(_)) if !rom.missed.is_empty() => {}
                explored => drop(explored?),
            }
            // A mirrored copy of a wrong byte may itself be right.
            wrong.extend((0..bytes.len()).filter(|&on_chip| {
                let wanted = rom.missed.get(&self.layout.address(on_chip));
                wanted.is_some_and(|answers| self.violations(answers, self.layout.data(bytes[on_chip])) != 0)
            }));
            wrong = wrong.into_iter().sorted_unstable().dedup().collect();
            let used = bits::wide_mask(self.spec.interface.output_bits());
            let is_weaker = |&mut on_chip: &mut usize| {
                interaction.is_weaker(
                    self.layout.address(on_chip) as u64,
                    u128::from(self.layout.data(bytes[on_chip])) & used,
                )
            };
            weaker = wrong.extract_if(.., is_weaker).collect();
        }
        let examples = |addresses: &[usize]| {
            addresses.iter().take(BYTES_SHOWN).map(|&address| self.explain(address, &rom.missed)).collect()
        };
        let outcome = match Outcome::passed_if(wrong.is_empty() && weaker.is_empty()) {
            Outcome::Passed if unseen_from.is_some() => Outcome::Undecided,
            outcome => outcome,
        };
        Ok(Findings {
            conclusion: outcome.into(),
            unseen_from,
            chip: &chip.name,
            size: bytes.len(),
            cut_at: (lacks_copies && unseen_from.is_none()).then_some(in_file),
            lacks_only_unreached: interaction.is_some() && only_erased && rom.missed.is_empty(),
            missing_bytes: *missing,
            wrong_bytes: wrong.len(),
            weaker_bytes: weaker.len(),
            diagnosis: if wrong.is_empty() { Vec::new() } else { self.causes(&wrong) },
            wrong_examples: examples(&wrong),
            weaker_examples: examples(&weaker),
            play: rom.findings,
        })
    }

    /// What is wrong with the byte at an address of the chip.
    fn explain(&self, on_chip: usize, missed: &BTreeMap<usize, Vec<Answer>>) -> String {
        let width = self.spec.interface.output_bits();
        let shift = 8 * self.index;
        let address = self.layout.address(on_chip);
        let answers = missed.get(&address).map_or(self.allowed.get(address), Vec::as_slice);
        let byte = self.image.bytes[on_chip];
        // The other chips are taken to be right.
        let output = answers[0].ones & !(0xFF << shift) | u128::from(self.layout.data(byte)) << shift;
        let wrong = WrongAnswer {
            input: vec![address as u64],
            output: bits::slice(&bits::from_u128(output), 0, width),
            unknown: vec![0; 2],
            allowed: answers.iter().map(|&answer| Pattern::of(answer, width)).collect(),
            state: None,
            before_edge: false,
        };
        format!(
            "  {on_chip:#07X} holds {byte:02X}. {}\n",
            fault::explain(self.spec, &wrong).replace('\n', "\n  ")
        )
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
        let addresses = addresses.filter(|&address| self.image.is_seen(address));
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
            format!(
                "{range}, so only the mirrored copies are absent: such a chip works if its spare address lines are tied low"
            )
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
