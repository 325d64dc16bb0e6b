//! Progress bars on standard error. They show only on a terminal.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::{Meter, Progress};

/// A command that ends sooner shows no spinner of its own.
const PATIENCE: Duration = Duration::from_millis(700);

#[derive(Clone, Default)]
pub struct Bars {
    /// Work within other work gets the next line.
    lines: MultiProgress,
    /// Whether work is going on that can end early, and has not been asked to.
    can_stop: Arc<AtomicBool>,
}

struct Bar {
    bar: ProgressBar,
    bars: Bars,
    allows_stop: bool,
}

/// Shows that a command is at work until it is dropped, whether or not that work has a bar of its own.
pub struct Spinner(Option<(Sender<()>, JoinHandle<()>)>);

impl Drop for Spinner {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            // Its line must be cleared before anything else is printed.
            let _ = thread.join();
        }
    }
}

impl Bars {
    pub fn spinner(&self) -> Spinner {
        let (stop, stopped) = mpsc::channel();
        let bars = self.clone();
        let thread = thread::Builder::new().spawn(move || {
            if stopped.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                let _shown = bars.start("working", None);
                let _ = stopped.recv();
            }
        });
        Spinner(thread.ok().map(|thread| (stop, thread)))
    }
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
        let bar = self.lines.add(bar);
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
