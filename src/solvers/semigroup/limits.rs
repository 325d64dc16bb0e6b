//! Growth is explosive, so everything that grows has a limit that the user can raise.

use serde::{Deserialize, Serialize};

use super::State;
use crate::base::settings::{Setting, Settings};
use crate::base::text::grouped;
use crate::base::{Progress, Result, Silent, require};

/// Those that are `None` have their defaults.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Limits {
    pub max_states: Option<usize>,
    pub max_image_sets: Option<usize>,
    pub max_elements: Option<usize>,
    pub max_rows: Option<usize>,
    pub max_memory: Option<usize>,
}

impl Settings for Limits {
    fn settings() -> Vec<Setting> {
        vec![
            Setting::of::<usize>("max-states", "N", "The most states, up to 65,535 [default: 20,000]"),
            Setting::of::<usize>("max-image-sets", "N", "The most image sets [default: 3,000,000]"),
            Setting::of::<usize>(
                "max-elements",
                "N",
                "The most elements that are counted [default: 5,000,000]",
            ),
            Setting::of::<usize>("max-rows", "N", "The most rows in a circuit's tables [default: 500,000]"),
            Setting::of::<usize>(
                "max-memory",
                "MIB",
                "The most memory for image sets, tiles, groups or elements, in MiB [default: 2,048]",
            ),
        ]
    }
}

/// Sets and elements are numbered in 32 bits, with room for those that one more step adds.
const MOST_NUMBERED: usize = 1 << 30;

/// The limits that a search checks as it grows, and where it shows its progress.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub limits: Limits,
    pub progress: &'a dyn Progress,
}

/// The default limits, in silence.
impl Default for Budget<'_> {
    fn default() -> Self {
        Self { limits: Limits::default(), progress: &Silent }
    }
}

fn check(count: usize, limit: usize, what: &str, option: &str) -> Result<()> {
    require!(count <= limit, "there are over {} {what}; raise the limit with {option}", grouped(limit));
    Ok(())
}

impl Limits {
    pub fn budget(self, progress: &dyn Progress) -> Budget<'_> {
        Budget { limits: self, progress }
    }
}

impl Budget<'_> {
    pub fn states(&self, count: usize) -> Result<()> {
        require!(
            count <= State::MAX.into(),
            "there are over 65,535 states, the most that can be numbered; choose a smaller automaton"
        );
        check(count, self.limits.max_states.unwrap_or(20_000), "states", "--max-states")
    }

    pub fn image_sets(&self, count: usize) -> Result<()> {
        let limit = self.limits.max_image_sets.unwrap_or(3_000_000);
        check(count, limit.min(MOST_NUMBERED), "image sets", "--max-image-sets")
    }

    pub fn elements(&self, count: usize) -> Result<()> {
        let limit = self.limits.max_elements.unwrap_or(5_000_000);
        check(count, limit.min(2 * MOST_NUMBERED), "elements", "--max-elements")
    }

    pub fn rows(&self, count: usize) -> Result<()> {
        check(count, self.limits.max_rows.unwrap_or(500_000), "rows in the circuit's tables", "--max-rows")
    }

    pub fn memory(&self, bytes: usize) -> Result<()> {
        check(bytes >> 20, self.limits.max_memory.unwrap_or(2048), "MiB in use", "--max-memory")
    }
}
