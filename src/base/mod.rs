//! What every layer needs: errors, reports, progress and a few words. Nothing here does I/O.

mod edition;
mod error;
mod progress;
mod random;
mod report;
pub mod text;

pub use edition::Edition;
pub use error::{Error, Refusal, Result, Shortage, within};
pub(crate) use error::{invalid, require};
pub use progress::{Meter, Progress, Silent};
pub use random::Rng;
pub use report::{Conclusion, Outcome, Remark, Report};
