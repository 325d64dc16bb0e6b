//! The strategy as LUTs, and the whole machine as chips. The results of long searches are kept in `nets/`.

use super::{counter, machine};
use crate::base::Progress;
use crate::base::Result;
use crate::designs::Form;
use crate::designs::game::spec::Cover;
use crate::designs::game::spec::coding::Encoding;
use crate::electronics::mapped::Mapped;
use crate::logic::Graph;
use crate::mapper::flattened;
use crate::minimize::{Request, minimize, minimize_beside, stored};
use crate::verify::require_right_to_build;

/// The strategy in LUTs. Its inputs are the ROM's address lines and its outputs the nine squares.
pub fn best_luts(cover: Cover) -> Result<Graph> {
    stored::read(match cover {
        Cover::All => include_str!("nets/all.net"),
        Cover::Reachable => include_str!("nets/reachable.net"),
    })
}

/// The 74HCT gates that work beside the chips of the [`counter`].
fn best_glue(cover: Cover) -> Result<Graph> {
    stored::read(match cover {
        Cover::All => include_str!("nets/all-chips.net"),
        Cover::Reachable => include_str!("nets/reachable-chips.net"),
    })
}

/// The machine less its decoder.
pub fn best_chips(cover: Cover) -> Result<Mapped> {
    Ok(counter::beside(&best_glue(cover)?, cover))
}

/// Searches on from one of those files, and gives the text that may take its place.
pub fn derive(cover: Cover, request: Request, progress: &dyn Progress) -> Result<String> {
    let machine = machine(Form::Logic, cover)?;
    if !request.cost.is_chips() {
        let (spec, kept) = (machine.strategy(Encoding::Move { opens: false }).into_spec(), best_luts(cover)?);
        let luts = minimize(&spec, &kept, request, progress).map_or(kept, |found| found.graph);
        require_right_to_build(&spec, &luts)?;
        return Ok(stored::write(&luts));
    }
    let (spec, kept) = (machine.strategy(Encoding::Code).into_spec(), best_glue(cover)?);
    let whole = |glue: &Graph| flattened(&counter::beside(glue, cover), counter::MACHINE_INPUTS);
    let glue = minimize_beside(&spec, &whole(&kept)?, &counter::helpers(cover)?, &kept, request, progress)
        .unwrap_or(kept);
    require_right_to_build(&spec, &whole(&glue)?)?;
    Ok(stored::write(&glue))
}
