//! `audit`: judging the dump of a burned chip, for any design that has a ROM.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use crate::base::{Report, Result, require};
use crate::designs::Design;
use crate::electronics::{Chip, Layout, Placement};
use crate::formats::image::{Dump, Image};
use crate::host::Host;
use crate::logic::{Interface, Port, Vectors};
use crate::spec::coding::Face;
use crate::spec::{Answer, Answers, Behaviour, Relation, Spec};
use crate::targets::pinout::describe_rom_pins;
use crate::targets::wiring::Style;
use crate::targets::{Unit, rom};
use crate::verify::audit::{Audit, allowed};

/// One way in which a design lies in ROMs.
struct Contents {
    /// The style of board that has these ROMs.
    name: &'static str,
    spec: Spec,
    layout: Layout,
    allowed: Answers,
}

/// Judges a dump as chip number `index`, or else as the chip that it is most like.
pub fn audit(
    host: &dyn Host,
    design: &dyn Design,
    path: &Path,
    index: Option<usize>,
    placement: &Placement,
    report: &mut Report,
) -> Result<()> {
    let unit = design.unit(host, rom::NEEDS)?;
    unit.introduce(report);
    let placement = rom::with_chip_file(host, placement)?;
    let interface = &unit.spec.interface;
    if unit.spec.strategy().is_some_and(|strategy| strategy.coding.face == Face::Code) {
        let rom::Images { record, chip, images } = rom::images(host, &unit, &placement)?;
        if !record.tables.is_empty() || interface.output_bits() > 8 {
            return audit_one_of(host, &unit, chip, &images, path, index, report);
        }
    }
    let chip = Chip::choose(placement.asked_chip()?, interface.input_bits())
        .map_err(|error| error.hint(unit.smaller))?;
    let chips = chip.count_for(interface.output_bits());
    let index = chosen_index(index, path, design.name(), chips)?;
    let word_bytes = if index.is_some() { chip.lanes() } else { interface.output_bits().div_ceil(8) };
    let lanes = read_dump(host, path, &unit, &placement, word_bytes, interface.input_bits(), report)?;
    let placement = placement.with_chip(lanes[0].chip);
    let mut contents = vec![Contents::new("classic", unit.spec.clone(), &placement)?];
    if unit.spec.strategy().is_some_and(|strategy| strategy.coding.face == Face::Byte) {
        contents.extend(
            Contents::new("minimal", design.unit(host, Style::Minimal.needs())?.spec, &placement).ok(),
        );
    }
    describe_rom_pins(&unit, &contents[0].layout, report);
    let has_whole_words = lanes.len() > chip.lanes();
    let indices = index.or(has_whole_words.then_some(0)).map_or(0..chips, |index| index..index + 1);
    let (contents, index) = likeliest(&contents, indices, &lanes);
    if has_whole_words {
        report.say(format!("The dump has whole words, for all {chips} chips."));
    } else if chips > 1 {
        report.say(format!("Judged as chip {index} of 0 to {}; --index chooses another.", chips - 1));
    }
    report.set("index", index).set("layout", contents.name);
    judge(&contents.audits(index, &lanes), report)
}

/// Judges a dump as one of a game's `images` that make up an answer only together. Another best move in one of them
/// would not fit the others, so each byte must be our own.
fn audit_one_of(
    host: &dyn Host,
    unit: &Unit,
    chip: &'static Chip,
    images: &[Vec<u8>],
    path: &Path,
    index: Option<usize>,
    report: &mut Report,
) -> Result<()> {
    let index = chosen_index(index, path, &unit.name, images.len())?;
    let placement = Placement::default().with_chip(chip);
    let lanes = read_dump(host, path, unit, &placement, chip.lanes(), 0, report)?;
    let differences = |index: &usize| {
        let pairs = chip
            .split_lanes(&images[*index])
            .into_iter()
            .zip(&lanes)
            .flat_map(|(ours, lane)| ours.into_iter().zip(&lane.bytes));
        pairs.filter(|&(ours, read)| ours != *read).count()
    };
    let index = index.or_else(|| (0..images.len()).min_by_key(differences)).unwrap_or(0);
    report.say(format!(
        "Judged as chip {index} of 0 to {}, against the very image that rom writes; --index chooses another.",
        images.len() - 1
    ));
    report.set("index", index);
    let interface = Interface::clockless(
        vec![Port::new("address", chip.address_bits())],
        vec![Port::new("data", chip.data_bits())],
    );
    let words = Words(chip.split_lanes(&images[index]));
    let contents =
        Contents::new("spread", Spec::new(interface, Behaviour::Relation(Arc::new(words))), &placement)?;
    judge(&contents.audits(0, &lanes), report)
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
    report: &mut Report,
) -> Result<Vec<Image>> {
    let dump = Dump::parse(&host.read(path)?, word_bytes).map_err(|error| error.at(path.display()))?;
    for warning in &dump.warnings {
        report.warn(format!("{}: {warning}", path.display()));
    }
    dump.on_chip(placement.asked_chip()?, address_bits).map_err(|error| {
        if error.is_too_large() { error.hint(unit.smaller) } else { error.at(path.display()) }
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

/// Reports on the first byte of a word that fails, or else on the lowest.
fn judge(audits: &[Audit], report: &mut Report) -> Result<()> {
    let mut results: Vec<Report> = audits.iter().map(Audit::report).try_collect()?;
    let failing = results.iter().position(|result| !result.passed());
    if results.len() > 1 {
        report.set("results", results.iter().map(Report::facts).collect_vec());
        report.say(failing.map_or("Every byte of a word is right. The lowest:".into(), |lane| {
            format!("Byte {lane} of the words, from the lowest, is wrong:")
        }));
    }
    report.append(results.swap_remove(failing.unwrap_or(0)));
    Ok(())
}

/// The number of the chip, of so many `chips`, that was `asked` for or else that a file's name gives.
fn chosen_index(asked: Option<usize>, path: &Path, design: &str, chips: usize) -> Result<Option<usize>> {
    require!(
        asked.is_none_or(|index| index < chips),
        "--index must be below {chips}, the number of chips that the design needs"
    );
    Ok(asked.or_else(|| index_in_name(path, design).filter(|&index| index < chips)))
}

/// The number in a file name such as `table-1.bin`.
fn index_in_name(path: &Path, design: &str) -> Option<usize> {
    path.file_stem()?.to_str()?.strip_prefix(design)?.strip_prefix('-')?.parse().ok()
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
