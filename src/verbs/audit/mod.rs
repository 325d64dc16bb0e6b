//! `audit`: judging what was read back from a burned chip.

mod fuses;
mod rom;

use std::path::Path;

use crate::base::{Report, Result, require};
use crate::designs::Design;
use crate::electronics::Placement;
use crate::fitter::PinChoice;
use crate::formats::jedec;
use crate::host::Host;
use crate::targets::gal::Gal;

/// The options that the chip's contents were made with.
#[derive(Default)]
pub struct Options {
    /// Which of several chips it is.
    pub index: Option<usize>,
    /// Its `chip` may name a GAL too.
    pub placement: Placement,
    pub pin: Vec<PinChoice>,
    pub effort: Option<u32>,
}

/// Judges a GAL's JEDEC file or a ROM's dump, whichever the file is.
pub fn audit(host: &dyn Host, design: &dyn Design, dump: &Path, options: Options) -> Result<Report> {
    let Options { index, placement, pin, effort } = options;
    let is_named_jedec = dump.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jed"));
    if is_named_jedec || host.has_file(dump) && jedec::is_jedec(&host.read(dump)?) {
        require!(
            placement.address_order.is_empty() && placement.data_order.is_empty(),
            "a GAL has no address or data lines to put in order; name its pins with --pin"
        );
        let audit = fuses::audit(host, design, dump, index, &Gal { chip: placement.chip, pin, effort })?;
        return Ok(Report::of(&audit).ending(audit.judgement.verdict.outcome()));
    }
    require!(
        pin.is_empty() && effort.is_none(),
        "--pin and --effort are for a GAL's .jed file; leave them out for a ROM"
    );
    let audit = rom::audit(host, design, dump, index, &placement)?;
    Ok(Report::of(&audit).ending(audit.shown.conclusion.verdict))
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
