//! What can be wrong with Verilog, whatever its answers are.

use std::fmt;

/// A signal, with the line on which it gets its value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub signal: String,
    /// Such as `line 4`, or `line 4 of rom.vh` in an included file.
    pub line: String,
}

impl fmt::Display for Site {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} ({})", self.signal, self.line)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Flaw {
    #[error(
        "{0} is a latch: some path gives it no value, so it keeps its old one. Give it a value on every path"
    )]
    Latch(Site),
    #[error("{0} depends on itself through a loop of logic, so it can hold state or oscillate")]
    Loop(Site),
    #[error("{0} has more than one driver; assign it in one place")]
    TwoDrivers(Site),
    #[error("{0} has no driver; assign it, or check its spelling")]
    Undriven(Site),
    #[error("{0} is a register, but the circuit should be clockless")]
    Register(Site),
    #[error("{site} changes on the falling edge of {clock}, which is the wrong edge; use posedge")]
    FallingEdge { site: Site, clock: String },
    #[error("{site} is clocked by {other}, not by {clock}; there may be only one clock, so use an enable")]
    OtherClock { site: Site, other: String, clock: String },
    #[error("the clock {0} is also read as data; use it only in posedge")]
    ClockAsData(Site),
    #[error("two drivers meet on {site}, with the one on {other}{when}; let only one be on at a time")]
    Contention { site: Site, other: String, when: String },
    #[error(
        "it could not be shown that the drivers of {0} never meet; enable them from one decoder or one case"
    )]
    UnprovedBus(Site),
    #[error(
        "{0} is read in an always block whose sensitivity list leaves it out, so a simulator keeps an old value where a chip does not; use always @*, or posedge for a register"
    )]
    Insensitive(Site),
    #[error(
        "{0} is read before its always block gives it a value, so a simulator uses an old value where a chip does not; set it first"
    )]
    ReadTooEarly(Site),
    #[error(
        "{0} is read inside a function or a task, which does not run again when it changes, so a simulator keeps an old value where a chip does not; pass it as an argument"
    )]
    ReadInside(Site),
    #[error(
        "{0} is set with = at the clock edge at which another block reads it, so either may come first; write <="
    )]
    Race(Site),
    #[error(
        "{0} is given a value that is no constant when its asynchronous reset comes; give it a constant, or load it at a clock edge"
    )]
    AsynchronousLoad(Site),
    #[error(
        "{0} is compared with an x, a z or a ?, which no signal ever equals; for a pattern such as 1?, use casez"
    )]
    ComparedWithUnknown(Site),
    #[error(
        "{0} is a decimal too large for what it is compared with, so it never matches; write binary as 2'b10"
    )]
    DecimalLabel(Site),
    #[error(
        "{0} was never declared, which makes it one bit wide, but it is given more; declare it, or check its spelling"
    )]
    Undeclared(Site),
    #[error(
        "{0} gives simulators and synthesizers different circuits; leave it out, or put only what has no effect behind it"
    )]
    TwoReadings(Site),
}
