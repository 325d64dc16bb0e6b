//! Growth is explosive, so everything that grows has a limit that the user can raise.

use serde::{Deserialize, Serialize};

use super::State;
use crate::base::text::grouped;
use crate::base::{Progress, Result, Silent, require};

/// Those that are `None` have their defaults.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Limits {
    /// The most states, up to 65,535 [default: 20,000]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub max_states: Option<usize>,
    /// The most image sets [default: 3,000,000]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub max_image_sets: Option<usize>,
    /// The most elements that are counted [default: 5,000,000]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub max_elements: Option<usize>,
    /// The most rows in a circuit's tables [default: 500,000]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub max_rows: Option<usize>,
    /// The most memory for image sets, tiles, groups or elements, in MiB [default: 2,048]
    #[cfg_attr(feature = "cli", arg(long, value_name = "MIB"))]
    pub max_memory: Option<usize>,
}

/// Sets and elements are numbered in 32 bits, with room for those that one more step adds.
const MOST_NUMBERED: usize = 1 << 30;

/// The limits that a search checks as it grows, and where it shows its progress.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    /// With every default filled in.
    pub limits: Limits,
    pub progress: &'a dyn Progress,
}

/// The default limits, in silence.
impl Default for Budget<'_> {
    fn default() -> Self {
        Limits::default().budget(&Silent)
    }
}

fn check(count: usize, limit: Option<usize>, what: &str, option: &str) -> Result<()> {
    let limit = limit.expect("a budget has every limit");
    require!(count <= limit, "there are over {} {what}; raise the limit with {option}", grouped(limit));
    Ok(())
}

impl Limits {
    pub fn budget(self, progress: &dyn Progress) -> Budget<'_> {
        let limits = Self {
            max_states: self.max_states.or(Some(20_000)),
            max_image_sets: self.max_image_sets.or(Some(3_000_000)),
            max_elements: self.max_elements.or(Some(5_000_000)),
            max_rows: self.max_rows.or(Some(500_000)),
            max_memory: self.max_memory.or(Some(2048)),
        };
        Budget { limits, progress }
    }
}

impl Budget<'_> {
    pub fn states(&self, count: usize) -> Result<()> {
        require!(
            count <= State::MAX.into(),
            "there are over 65,535 states, the most that can be numbered; choose a smaller automaton"
        );
        check(count, self.limits.max_states, "states", "--max-states")
    }

    pub fn image_sets(&self, count: usize) -> Result<()> {
        check(count, self.limits.max_image_sets.min(Some(MOST_NUMBERED)), "image sets", "--max-image-sets")
    }

    pub fn elements(&self, count: usize) -> Result<()> {
        check(count, self.limits.max_elements.min(Some(2 * MOST_NUMBERED)), "elements", "--max-elements")
    }

    pub fn rows(&self, count: usize) -> Result<()> {
        check(count, self.limits.max_rows, "rows in the circuit's tables", "--max-rows")
    }

    pub fn memory(&self, bytes: usize) -> Result<()> {
        check(bytes >> 20, self.limits.max_memory, "MiB in use", "--max-memory")
    }
}
