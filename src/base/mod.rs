//! What every layer needs: failures, reports, progress, options and a few words. Nothing here does I/O.

mod edition;
pub mod error;
mod failure;
mod progress;
mod report;
pub mod settings;
pub mod text;

pub use edition::Edition;
pub use failure::{Failure, Fault, Result, Shortage, within};
pub(crate) use failure::{invalid, require};
pub use progress::{Meter, Progress, ask_to_stop, show_progress};
pub use report::{Outcome, Remark, Report};
