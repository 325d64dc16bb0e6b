//! The verbs that every design has, written once for all designs and all targets.

mod account;
pub mod audit;
mod make;

pub mod stored;
pub mod verify;

use std::path::Path;

pub use make::{Output, write};

use crate::base::settings::{Given, Setting};
use crate::base::{Report, Result};
use crate::designs::Design;
use crate::electronics::Placement;
use crate::host::Host;
use crate::targets::fpga::Fpga;
use crate::targets::minimize::Minimize;
use crate::targets::pcb::Pcb;
use crate::targets::verilog::Verilog;
use crate::targets::wiring::Wiring;
use crate::targets::{Folder, Level, Target};

/// Where options leave it open which target is meant, the first counts.
pub const TARGETS: &[Kind] = &[
    kind::<Verilog>(),
    kind::<Placement>(),
    kind::<Wiring>(),
    kind::<Pcb>(),
    kind::<Fpga>(),
    kind::<Minimize>(),
];

/// A [`Target`] with its type put away, so that all can stand in one list.
pub struct Kind {
    pub verb: &'static str,
    pub about: &'static str,
    pub levels: &'static [Level],
    pub settings: fn() -> Vec<Setting>,
    pub verify_takes: &'static [&'static str],
    pub takes_clock: bool,
    pub write: fn(&dyn Host, &Given, &dyn Design, Option<&Path>, &mut Report) -> Result<()>,
    check_fresh: fn(&dyn Host, &Given, &dyn Design, &verify::Request, &mut Report) -> Result<()>,
    check_stored: fn(&dyn Host, &Folder, &dyn Design, &verify::Request, &mut Report) -> Result<()>,
}

const fn kind<T: Target>() -> Kind {
    Kind {
        verb: T::VERB,
        about: T::ABOUT,
        levels: T::LEVELS,
        settings: T::settings,
        verify_takes: T::VERIFY_TAKES,
        takes_clock: T::TAKES_CLOCK,
        write: make::write_and_deliver::<T>,
        check_fresh: verify::check_fresh::<T>,
        check_stored: verify::check_stored::<T>,
    }
}

impl Kind {
    /// The settings that `verify` takes too.
    pub fn verify_settings(&self) -> Vec<Setting> {
        (self.settings)().into_iter().filter(|setting| self.verify_takes.contains(&setting.name)).collect()
    }

    /// Whether it has all of the options that were given to `verify`.
    fn takes(&self, given: &Given) -> bool {
        let settings = self.verify_settings();
        given.values.keys().all(|key| settings.iter().any(|setting| setting.key() == *key))
    }
}
