//! What a person at the programmer and at the bench needs to know of some GALs.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::{Landing, drawing, jedec_files};
use crate::base::text::{counted, readable};
use crate::electronics::gal::{DELAY_NS, Gal, GalChip, Mode, PinNames, SETUP_NS, Signal};
use crate::fitter::Fit;
use crate::verify::Judgement;

/// How one chip gets its file.
#[derive(Serialize)]
pub struct Programming {
    file: String,
    chip: &'static str,
    /// The commands that write the file, and that read the chip back.
    burn: String,
    read: String,
}

#[derive(Serialize)]
struct Fitted {
    #[serde(flatten)]
    programming: Programming,
    /// `None` for a chip that has only one.
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<Mode>,
    macrocells: usize,
    terms: usize,
    #[serde(skip)]
    drawing: String,
}

#[derive(Serialize)]
pub struct Summary {
    gals: usize,
    fitted: Vec<Fitted>,
    pins: Vec<Landing>,
    /// The longest way to an output or a register, in the slowest grade that is made.
    delay_ns: u32,
    /// The fastest clock in that grade; `None` without registers.
    #[serde(skip_serializing_if = "Option::is_none")]
    top_mhz: Option<u32>,
    may_glitch: Vec<String>,
    /// What the drawings leave to be said.
    #[serde(skip)]
    advice: Vec<&'static str>,
    #[serde(flatten)]
    judgement: Judgement,
}

impl Programming {
    /// For each of a design's `chips`.
    pub fn of_all(design: &str, chips: &[&'static GalChip]) -> Vec<Self> {
        let each = jedec_files(design, chips.len()).zip(chips).map(|(file, chip)| Self {
            chip: chip.name,
            burn: chip.minipro_command(true, &file),
            read: chip.minipro_command(false, "dump.jed"),
            file,
        });
        each.collect()
    }
}

impl fmt::Display for Programming {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Burn {} with: {}", self.file, self.burn)
    }
}

impl Summary {
    pub fn new(design: &str, fit: &Fit, names: &PinNames, pins: Vec<Landing>, judgement: Judgement) -> Self {
        let chips = fit.gals.iter().map(|gal| gal.chip).collect_vec();
        let fitted =
            Programming::of_all(design, &chips).into_iter().zip(&fit.gals).map(|(programming, gal)| Fitted {
                programming,
                mode: Some(gal.program.mode).filter(|&mode| mode != Mode::Versatile),
                macrocells: gal.program.equations.len(),
                terms: gal.program.equations.values().map(|equation| equation.terms.len()).sum(),
                drawing: drawing::text(gal, names),
            });
        Self {
            gals: fit.gals.len(),
            fitted: fitted.collect(),
            pins,
            delay_ns: fit.passes as u32 * DELAY_NS,
            // The clock-to-output delay is taken to equal one pass through the array.
            top_mhz: fit.passes_to_registers.map(|passes| 1000 / (passes as u32 * DELAY_NS + SETUP_NS)),
            may_glitch: fit
                .may_glitch
                .iter()
                .map(|&place| names.name(&Signal::Output(place)).into())
                .collect(),
            advice: advice(fit, names),
            judgement,
        }
    }
}

fn advice(Fit { gals, repeats_low_starts, .. }: &Fit, names: &PinNames) -> Vec<&'static str> {
    let signals = || gals.iter().flat_map(|gal| gal.signals.values());
    let has_unused_input = |gal: &Gal| {
        let mode = gal.program.mode;
        mode.columns().iter().any(|pin| !mode.outputs().contains(pin) && !gal.signals.contains_key(pin))
    };
    let lines = [
        (!signals().all_unique(), "Join all pins that have the same name."),
        (
            signals().any(|signal| matches!(signal, Signal::Inner(_))),
            "A name in brackets is a register or an inner node, which is joined only to the pins of that name.",
        ),
        (
            *repeats_low_starts,
            "A 16V8's registers come up high, so each output that starts at 0 takes a second macrocell. One that starts at 1, or waits for a reset, does not.",
        ),
        (gals.iter().any(has_unused_input), "Tie the unused inputs to GND."),
        (names.ports().any(|(port, _)| !signals().contains(port)), "An input that is on no pin is not read."),
    ];
    lines.into_iter().filter(|&(applies, _)| applies).map(|(_, line)| line).collect()
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let kinds = self.fitted.iter().map(|own| own.programming.chip).sorted().dedup_with_count();
        let kinds = kinds.map(|(count, chip)| format!("{count} x {chip}")).join(", ");
        writeln!(out, "{}: {kinds}.", counted(self.gals as u64, ["GAL", "GALs"]))?;
        for Fitted { programming, mode, macrocells, terms, drawing } in &self.fitted {
            let mode = mode.map(|mode| format!(", in the {mode} mode")).unwrap_or_default();
            let [macrocells, terms] =
                [(macrocells, ["macrocell", "macrocells"]), (terms, ["product term", "product terms"])]
                    .map(|(&count, words)| counted(count as u64, words));
            writeln!(
                out,
                "\n{} uses {macrocells} and {terms}{mode}.\n{drawing}\n{programming}",
                programming.file
            )?;
        }
        writeln!(out, "\nIf your chip is marked otherwise, as the GAL16V8D is, give its marking to --chip.")?;
        self.advice.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        let clock =
            self.top_mhz.map(|mhz| format!(", and its clock may run at {mhz} MHz")).unwrap_or_default();
        writeln!(
            out,
            "With chips of the grade -{DELAY_NS}, its sums settle within {} ns{clock}.",
            self.delay_ns
        )?;
        match &self.may_glitch[..] {
            [] => writeln!(out, "No output can glitch when just one input or register bit changes.")?,
            names => writeln!(
                out,
                "These may glitch even when just one input or register bit changes: {}.",
                readable(&names.join(", "))
            )?,
        }
        self.judgement.fmt(out)
    }
}
