//! `audit` of a ROM's dump.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::chosen_index;
use crate::base::{Outcome, Report, Result};
use crate::designs::Design;
use crate::electronics::{Chip, Layout, Placement};
use crate::formats::image::{Dump, Image};
use crate::host::Host;
use crate::logic::{Interface, Port, Vectors};
use crate::spec::{Answer, Answers, Behaviour, Relation, Spec};
use crate::targets::pinout::Pinout;
use crate::targets::wiring::Style;
use crate::targets::{Needs, Unit, rom};
use crate::verify::audit::{Audit, Findings, allowed};

/// One way in which a design lies in ROMs.
struct Contents {
    /// The style of board that has these ROMs.
    name: &'static str,
    spec: Spec,
    layout: Layout,
    allowed: Answers,
}

/// The judgement on a dump.
#[derive(Serialize)]
pub struct DumpAudit {
    #[serde(flatten)]
    facts: Report,
    /// Where the design's signals lie, unless its table is spread.
    #[serde(flatten)]
    pinout: Option<Pinout>,
    /// The number of the chip that it was taken for, among `chips`.
    index: usize,
    #[serde(skip)]
    chips: usize,
    /// The style of board whose ROM it was taken for; `None` if it was held against the very image that `rom` writes.
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<&'static str>,
    #[serde(skip)]
    has_whole_words: bool,
    /// One for each byte of a word, from the lowest, if a word has several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    results: Vec<Findings>,
    /// Of the first byte that is wrong, or else of the lowest.
    #[serde(flatten)]
    pub shown: Findings,
}

impl fmt::Display for DumpAudit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { index, chips, .. } = self;
        self.pinout.iter().try_for_each(|pinout| pinout.fmt(out))?;
        if self.has_whole_words {
            writeln!(out, "The dump has whole words, for all {chips} chips.")?;
        } else if *chips > 1 {
            let against = if self.layout.is_none() { ", against the very image that rom writes" } else { "" };
            writeln!(out, "Judged as chip {index} of 0 to {}{against}; --index chooses another.", chips - 1)?;
        }
        match worst_lane(&self.results) {
            Some(_) if self.shown.conclusion.verdict == Outcome::Undecided => {}
            Some(lane) => writeln!(
                out,
                "Byte {lane} of the words, from the lowest, is wrong. The addresses are those of words:"
            )?,
            None if !self.results.is_empty() => writeln!(
                out,
                "Each byte of the words is judged by itself, and all are right. For the lowest:"
            )?,
            None => {}
        }
        self.shown.fmt(out)
    }
}

/// Judges a dump as chip number `index`, or else as the chip that it is most like.
pub fn audit(
    host: &dyn Host,
    design: &dyn Design,
    path: &Path,
    index: Option<usize>,
    placement: &Placement,
) -> Result<DumpAudit> {
    let unit = design.unit(host, Needs::ROMS)?;
    let placement = rom::with_chip_file(host, placement)?;
    let interface = &unit.spec.interface;
    if unit.advice.may_spread {
        let rom::Images { record, chip, images } = likeliest_images(host, &unit, &placement, path)?;
        if !record.tables.is_empty() || interface.output_bits() > 8 {
            return audit_one_of(host, &unit, chip, &images, path, index);
        }
    }
    let chip = Chip::choose(placement.asked_chip()?, interface.input_bits())
        .map_err(|error| error.hint(unit.if_too_large()))?;
    let chips = chip.count_for(interface.output_bits());
    let index = chosen_index(index, path, design.name(), chips)?;
    let word_bytes = if index.is_some() { chip.lanes() } else { interface.output_bits().div_ceil(8) };
    let lanes = read_dump(host, path, &unit, &placement, word_bytes, interface.input_bits())?;
    let placement = placement.with_chip(lanes[0].chip);

    let mut contents = vec![Contents::new("classic", unit.spec.clone(), &placement)?];
    if design.has_minimal_rom() {
        contents.extend(
            Contents::new("minimal", design.unit(host, Style::Minimal.needs())?.spec, &placement).ok(),
        );
    }
    let pinout = Pinout::of_roms(&unit, &contents[0].layout);
    pinout.remarks().into_iter().for_each(|remark| host.remark(remark));
    let has_whole_words = lanes.len() > chip.lanes();
    let indices = index.or(has_whole_words.then_some(0)).map_or(0..chips, |index| index..index + 1);
    let (contents, index) = likeliest(&contents, indices, &lanes);
    let audit = judge(&unit, &contents.audits(index, &lanes), index, chips)?;
    Ok(DumpAudit { pinout: Some(pinout), layout: Some(contents.name), has_whole_words, ..audit })
}

/// The images that `rom` writes. If no chip is named and the dump fills a board's flash chip, they are the board's, which
/// may spread the table over more chips.
fn likeliest_images(host: &dyn Host, unit: &Unit, placement: &Placement, path: &Path) -> Result<rom::Images> {
    let of_rom = rom::images(host, unit, placement)?;
    let flash = of_rom.chip.in_flash();
    let may_be_flash = placement.asked_chip()?.is_none() && flash.size() < of_rom.chip.size();
    if may_be_flash && Dump::parse(&host.read(path)?, 1).is_ok_and(|dump| dump.length() == flash.size()) {
        return rom::images(host, unit, &placement.clone().with_chip(flash));
    }
    Ok(of_rom)
}

/// Judges a dump as one of several `images` that make up an answer only together. Another right answer in one of them
/// would not fit the others, so each byte must be our own.
fn audit_one_of(
    host: &dyn Host,
    unit: &Unit,
    chip: &'static Chip,
    images: &[Vec<u8>],
    path: &Path,
    index: Option<usize>,
) -> Result<DumpAudit> {
    let index = chosen_index(index, path, &unit.name, images.len())?;
    let placement = Placement::default().with_chip(chip);
    let lanes = read_dump(host, path, unit, &placement, chip.lanes(), 0)?;
    let differences = |index: &usize| {
        let pairs = chip
            .split_lanes(&images[*index])
            .into_iter()
            .zip(&lanes)
            .flat_map(|(ours, lane)| ours.into_iter().zip(&lane.bytes));
        pairs.filter(|&(ours, read)| ours != *read).count()
    };
    let index = index.or_else(|| (0..images.len()).min_by_key(differences)).unwrap_or(0);
    let interface = Interface::clockless(
        vec![Port::new("address", chip.address_bits())],
        vec![Port::new("data", chip.data_bits())],
    );
    let words = Words(chip.split_lanes(&images[index]));
    let contents =
        Contents::new("spread", Spec::new(interface, Behaviour::Relation(Arc::new(words))), &placement)?;
    judge(unit, &contents.audits(0, &lanes), index, images.len())
}

/// The one word that may stand at each address, as a byte in each lane.
struct Words(Vec<Vec<u8>>);

impl Relation for Words {
    fn allowed(&self, addresses: &Vectors) -> Answers {
        let mut answers = Answers::default();
        for &address in addresses.words() {
            let word =
                self.0.iter().rev().fold(0, |word, lane| word << 8 | u128::from(lane[address as usize]));
            answers.push([Answer::exactly(word, 8 * self.0.len())]);
        }
        answers
    }
}

/// An image for each byte of the dump's words, which may have `word_bytes`.
fn read_dump(
    host: &dyn Host,
    path: &Path,
    unit: &Unit,
    placement: &Placement,
    word_bytes: usize,
    address_bits: usize,
) -> Result<Vec<Image>> {
    let dump = Dump::parse(&host.read(path)?, word_bytes).map_err(|error| error.at(path.display()))?;
    for warning in &dump.warnings {
        host.warn(format!("{}: {warning}", path.display()));
    }
    dump.on_chip(placement.asked_chip()?, address_bits).map_err(|error| {
        if error.is_too_large() { error.hint(unit.if_too_large()) } else { error.at(path.display()) }
    })
}

/// Of the chips with these `indices` in any of the `contents`, the one that a dump is most like.
fn likeliest<'a>(contents: &'a [Contents], indices: Range<usize>, lanes: &[Image]) -> (&'a Contents, usize) {
    let mut candidates = itertools::iproduct!(contents, indices).collect_vec();
    if candidates.len() > 1 {
        candidates.sort_by_cached_key(|&(contents, index)| {
            contents.audits(index, lanes).iter().map(Audit::unlikeness).sum::<u64>()
        });
    }
    candidates[0]
}

/// The first byte of the words that has failed, or else the first that is undecided.
fn worst_lane(results: &[Findings]) -> Option<usize> {
    let first = |verdict: Outcome| results.iter().position(|result| result.conclusion.verdict == verdict);
    first(Outcome::Failed).or_else(|| first(Outcome::Undecided))
}

/// Judges each byte of a word, as chip number `index` of so many `chips`.
fn judge(unit: &Unit, audits: &[Audit], index: usize, chips: usize) -> Result<DumpAudit> {
    let mut results: Vec<Findings> = audits.iter().map(Audit::judge).try_collect()?;
    let shown = results[worst_lane(&results).unwrap_or(0)].clone();
    if results.len() == 1 {
        results.clear();
    }
    Ok(DumpAudit {
        facts: unit.origin.facts.clone(),
        pinout: None,
        index,
        chips,
        layout: None,
        has_whole_words: false,
        results,
        shown,
    })
}

impl Contents {
    fn new(name: &'static str, spec: Spec, placement: &Placement) -> Result<Self> {
        let layout = Layout::new(placement, spec.interface.input_bits())?;
        Ok(Self { name, allowed: allowed(&spec), spec, layout })
    }

    /// One for each of the `lanes` that holds any output, if the first lane is the lowest of chip number `chip`.
    fn audits<'a>(&'a self, chip: usize, lanes: &'a [Image]) -> Vec<Audit<'a>> {
        let indices = chip * self.layout.chip.lanes()..self.spec.interface.output_bits().div_ceil(8);
        let Self { spec, allowed, layout, .. } = self;
        indices.zip(lanes).map(|(index, image)| Audit { spec, allowed, index, image, layout }).collect()
    }
}
