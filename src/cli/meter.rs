//! Progress bars on standard error. They show only on a terminal.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::{Meter, Progress};

#[derive(Clone, Default)]
pub struct Bars {
    /// Whether work is going on that can end early, and has not been asked to.
    can_stop: Arc<AtomicBool>,
}

struct Bar {
    bar: ProgressBar,
    bars: Bars,
    allows_stop: bool,
}

impl Bars {
    /// Asks work to end early. False if there is none that can, or it has been asked before.
    pub fn ask_to_stop(&self) -> bool {
        self.can_stop.swap(false, Ordering::Relaxed)
    }
}

impl Progress for Bars {
    fn start(&self, what: &str, steps: Option<u64>) -> Box<dyn Meter> {
        let (bar, layout) = match steps {
            Some(steps) => (ProgressBar::new(steps), "{prefix} {msg} {wide_bar} {percent}% {elapsed}"),
            None => (ProgressBar::new_spinner(), "{spinner} {prefix} {msg} {elapsed}"),
        };
        let style = ProgressStyle::with_template(layout).expect("the layout is valid");
        let bar = bar.with_style(style).with_prefix(what.to_owned()).with_finish(ProgressFinish::AndClear);
        if steps.is_none() && !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Box::new(Bar { bar, bars: self.clone(), allows_stop: false })
    }
}

impl Meter for Bar {
    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
    }

    fn status(&self, text: String) {
        self.bar.set_message(text);
    }

    fn allow_stop(&mut self) {
        self.allows_stop = true;
        self.bars.can_stop.store(true, Ordering::Relaxed);
    }

    fn is_stopped(&self) -> bool {
        self.allows_stop && !self.bars.can_stop.load(Ordering::Relaxed)
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if self.allows_stop {
            self.bars.ask_to_stop();
        }
    }
}
