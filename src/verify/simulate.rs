//! Putting a device through its task.

use std::sync::Arc;

use derive_more::Display;
use serde::Serialize;

use super::monitor::{Frame, Hookup, Monitor, Viewer};
use super::terminal::{Session, Terminal};
use super::{Checker, Coverage};
use crate::base::{Report, Result};
use crate::logic::{Device, Vectors};
use crate::spec::Spec;

/// How many of the last vectors a waveform shows: a game's worth, or for a shell a line of text.
pub const VECTORS_SHOWN: usize = 32;
const CYCLES_SHOWN: usize = 100_000;

#[derive(Clone)]
pub enum Task {
    /// To meet a specification.
    Meet(Spec),
    /// To behave on a serial terminal.
    Converse { session: Arc<dyn Session>, clock_hz: u64 },
    /// To draw on a monitor.
    Show { viewer: Arc<dyn Viewer>, hookup: Hookup },
}

/// What simulation has shown.
pub struct Simulated {
    /// The first wrong answer is a fault.
    pub coverage: Result<Coverage>,
    pub vectors: u64,
    pub findings: Report,
    /// The vectors for a waveform.
    pub trail: Vectors,
    /// How many of the last of those it shows.
    pub shown: usize,
    pub frame: Option<Frame>,
}

/// `budget` is about how many vectors a specification may be tried on.
pub fn simulate(device: &mut dyn Device, task: &Task, budget: usize) -> Simulated {
    match task {
        Task::Meet(spec) => {
            let mut checker = Checker::new(spec, device, budget);
            let coverage = checker.run();
            let Checker { vectors, findings, trail, .. } = checker;
            Simulated { coverage, vectors, findings, trail, shown: VECTORS_SHOWN, frame: None }
        }
        Task::Converse { session, clock_hz } => {
            let mut terminal = Terminal::new(device, *clock_hz);
            let coverage = session.run(&mut terminal);
            let trail = terminal.history();
            let vectors = terminal.vectors.unwrap_or(trail.len() as u64);
            Simulated {
                coverage,
                vectors,
                findings: terminal.findings,
                trail,
                shown: CYCLES_SHOWN,
                frame: None,
            }
        }
        Task::Show { viewer, hookup } => {
            let mut monitor = Monitor::new(device, hookup);
            let watched = viewer.watch(&mut monitor);
            let of_the_signal = monitor.signal_findings();
            let Monitor { mut findings, frames, cycles, chosen, last, .. } = monitor;
            if watched.is_ok() {
                findings.append(Report::of(&Frames { frames }));
                if let Some(finding) = of_the_signal {
                    findings.say(finding);
                }
            }
            let frame = chosen.filter(|_| watched.is_ok()).or(last);
            let coverage = watched.map(|()| Coverage::Sampled);
            Simulated { coverage, vectors: cycles, findings, trail: Vectors::new(1), shown: 0, frame }
        }
    }
}

#[derive(Serialize, Display)]
#[display("All {frames} frames have the timing of 640 x 480 at 60 Hz.")]
struct Frames {
    frames: usize,
}
