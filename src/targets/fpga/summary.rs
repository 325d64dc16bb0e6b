//! What the user is told of a bitstream.

use std::fmt;

use serde::Serialize;
use serde_json::json;
use serde_with::skip_serializing_none;

use super::flow::Fit;
use crate::base::Result;
use crate::formats::render;
use crate::shells::project::{Pin, Project};
use crate::shells::{Connection, Io};
use crate::targets::Throughput;

const VOLTAGE: &str =
    "the FPGA's pins are 3.3 V and not 5 V tolerant; put a level shifter between them and 74HCT logic";

#[derive(Serialize)]
pub struct Summary {
    board: String,
    io: Io,
    #[serde(flatten)]
    fit: Option<Fit>,
    #[serde(flatten)]
    speed: Option<Speed>,
    pins: Vec<Pin>,
    #[serde(skip)]
    top: String,
    #[serde(skip)]
    is_clocked: bool,
    #[serde(skip)]
    board_luts: usize,
    #[serde(skip)]
    clock_mhz: f64,
    #[serde(skip)]
    has_pll: bool,
    /// Paragraphs on how to use it.
    #[serde(skip)]
    usage: Vec<String>,
    #[serde(skip)]
    pub cautions: Vec<String>,
}

/// The throughput of an array of equal cells.
#[skip_serializing_none]
#[derive(Serialize)]
struct Speed {
    cells: usize,
    cell_updates_per_second: u64,
    cells_per_board: Option<usize>,
    /// The most cells that the design offers.
    #[serde(skip)]
    widest: Option<usize>,
}

impl Summary {
    pub fn new(
        project: Project,
        fit: Option<Fit>,
        throughput: Option<Throughput>,
        connection: &Connection,
        usage: Vec<String>,
    ) -> Self {
        let Connection { board, io, .. } = connection;
        let uses_headers = project.pins.iter().any(|pin| !pin.place.is_fixed);
        Self {
            board: board.title.clone(),
            io: *io,
            fit,
            speed: throughput
                .filter(|_| !io.has_picture())
                .zip(fit)
                .map(|(throughput, fit)| Speed::new(throughput, fit, connection)),
            clock_mhz: project.logic_mhz(),
            has_pll: project.pll_hz.is_some(),
            is_clocked: project.interface.is_clocked(),
            pins: project.pins,
            top: project.top,
            board_luts: board.luts,

            usage,
            cautions: [VOLTAGE.into()]
                .into_iter()
                .chain(board.caution.clone().filter(|_| uses_headers))
                .collect(),
        }
    }

    /// The page that says what to wire where.
    pub fn pin_page(&self, design: &str) -> Result<String> {
        let Self { board, usage, cautions, pins, .. } = self;
        let values =
            json!({"design": design, "board": board, "usage": usage, "cautions": cautions, "pins": pins});
        render("pins.html", include_str!("pins.html"), &values)
    }
}

impl Speed {
    fn new(Throughput { cells, updates, widest }: Throughput, fit: Fit, connection: &Connection) -> Self {
        /// The share of an FPGA's cells that can be filled, since placement needs slack.
        const USABLE_PERCENT: usize = 95;
        // About half of the shell's flip-flops share no LUT, and take room of their own.
        let shell = fit.luts.saturating_sub(cells) + fit.flip_flops.saturating_sub(cells) / 2;
        let room = (connection.board.luts * USABLE_PERCENT / 100).saturating_sub(shell);
        let rate = updates as f64 * fit.top_mhz.unwrap_or(0.0) * 1e6;
        let cells_per_board = (widest.is_some() && connection.io == Io::Serial).then_some(room);
        Self { cells, cell_updates_per_second: rate.round() as u64, cells_per_board, widest }
    }
}

impl Summary {
    fn write_fit(
        &self,
        out: &mut fmt::Formatter,
        Fit { luts, flip_flops, top_mhz, delay_ns }: Fit,
    ) -> fmt::Result {
        let Self { top, board, board_luts, clock_mhz, .. } = self;
        writeln!(out, "{top} on the {board}: {luts} of {board_luts} LUTs, {flip_flops} flip-flops.")?;
        if let Some(mhz) = top_mhz {
            if self.has_pll {
                writeln!(out, "It runs at up to {mhz} MHz; its clock from the PLL is {clock_mhz:.2} MHz.")?;
            } else {
                writeln!(out, "It runs at up to {mhz} MHz; the board's clock is {clock_mhz} MHz.")?;
            }
        }
        if !self.is_clocked {
            writeln!(out, "It is clockless: synthesis left no flip-flop, latch, RAM or loop.")?;
        }
        if let Some(ns) = delay_ns {
            writeln!(out, "The longest delay is {ns} ns.")?;
        }
        if let Some(Speed { cells, cell_updates_per_second: rate, cells_per_board, widest }) = self.speed {
            writeln!(
                out,
                "{cells} cells: {:.3e} cell updates per second at the top frequency.",
                rate as f64
            )?;
            if let Some((room, widest)) = cells_per_board.zip(widest) {
                let limit =
                    if room > widest { format!(", though --width stops at {widest}") } else { String::new() };
                writeln!(out, "The board has room for about {room} cells{limit}.")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.fit {
            Some(fit) => self.write_fit(out, fit)?,
            None => writeln!(
                out,
                "{} for the {}. Nothing shows yet that it fits or is fast enough; flow.sh makes the bitstream.",
                self.top, self.board
            )?,
        }
        self.usage.iter().try_for_each(|paragraph| writeln!(out, "{paragraph}"))?;
        self.pins.iter().try_for_each(|Pin { signal, label, place }| {
            writeln!(out, "  {signal:18} {label:14} FPGA pin {:4} {}", place.pin, place.header)
        })
    }
}
