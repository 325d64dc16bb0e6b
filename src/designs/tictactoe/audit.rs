//! Judging the dump of a tic-tac-toe ROM.

use std::path::Path;

use super::Cover;
use super::judge::Rom;
use crate::error::Result;
use crate::targets::rom::{Layout, Placement, read};
use crate::tools::Report;
use crate::verify::audit::Audit;

pub fn audit(dump: &Path, cover: Cover, mut placement: Placement) -> Result<Report> {
    let image = read::image(dump, placement.chip.as_deref(), Rom::Classic.address_bits())?;
    placement.chip = Some(image.chip.name.into());
    // A large chip may be from the minimal board, which leaves D7-D4 erased even where a line is stuck.
    let (mut rom, mut layout) = (Rom::Classic, Layout::new(&placement, Rom::Classic.address_bits())?);
    if let Ok(minimal) = Layout::new(&placement, Rom::Minimal.address_bits()) {
        let programmed = image.bytes.iter().filter(|&&byte| byte != 0xFF);
        let (erased_above, all) = programmed.fold((0, 0), |(some, all), &byte| {
            (some + usize::from((minimal.data(byte) >> 4).count_ones() >= 3), all + 1)
        });
        if 4 * erased_above > 3 * all {
            (rom, layout) = (Rom::Minimal, minimal);
        }
    }
    let (record, read) = rom.play(&layout.content(&image.bytes, rom.address_bits()))?;
    let audit =
        Audit { image: &image, layout: &layout, allowed: &|address, byte| rom.allows(cover, address, byte) };
    let mut report = record.report();
    report.set("layout", if rom == Rom::Classic { "classic" } else { "minimal" });
    report
        .append(audit.report(|address| read.contains(&address), |address, byte| rom.explain(address, byte)));
    let lenient = Audit { allowed: &|address, byte| rom.allows(Cover::Reachable, address, byte), ..audit };
    if !report.passed() && record.stalls == 0 && cover == Cover::All && lenient.wrong().next().is_none() {
        report.say("Only boards outside the machine's own play are missing; if that is meant, add --cover reachable.");
    }
    Ok(report)
}
