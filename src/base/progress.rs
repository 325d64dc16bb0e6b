//! Telling of long work, to whoever the caller provides.

/// Where long work is shown.
pub trait Progress: Send + Sync {
    /// Opens a meter for the work called `what`, which takes so many `steps` if that is known.
    fn start(&self, what: &str, steps: Option<u64>) -> Box<dyn Meter>;
}

/// The display of one piece of work. It vanishes when dropped.
pub trait Meter: Sync {
    fn advance(&self, _steps: u64) {}

    fn status(&self, _text: String) {}

    /// Declares that the work can end early and still give a result, so that Ctrl-C need not end the program.
    fn allow_stop(&mut self) {}

    /// Whether the user has asked such work to end.
    fn is_stopped(&self) -> bool {
        false
    }
}

/// Shows nothing.
pub struct Silent;

impl Progress for Silent {
    fn start(&self, _what: &str, _steps: Option<u64>) -> Box<dyn Meter> {
        Box::new(Self)
    }
}

impl Meter for Silent {}
