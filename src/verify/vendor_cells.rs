//! Our own models of the vendors' cells that Yosys does not simulate: PLLs, serialisers and block RAM.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use crate::base::Result;
use crate::formats::render;

/// The cells that `sim/fpga_clocks.v` and `sim/fpga_rams.v.jinja` model.
const CLOCK_CELLS: [&str; 9] = [
    "SB_PLL40_PAD",
    "SB_PLL40_CORE",
    "SB_IO",
    "EHXPLLL",
    "ODDRX1F",
    "rPLL",
    "CLKDIV",
    "OSER10",
    "ELVDS_OBUF",
];
const RAM_CELLS: [&str; 7] = ["DP16KD", "SP", "SPX9", "SDPB", "SDPX9B", "DPB", "DPX9B"];

/// The frequencies that a PLL's model holds its dividers against.
#[derive(Clone, Copy)]
pub struct Clocks {
    pub board_hz: u64,
    /// The PLL's fastest output, for which the simulator's clock stands.
    pub simulated_hz: u64,
}

/// The cells of some Verilog that are simulated by our models.
#[derive(Serialize)]
pub struct Modelled {
    modelled_cells: Vec<&'static str>,
}

pub fn has_instance(verilog: &str, cell: &str) -> bool {
    verilog.lines().any(|line| line.split_whitespace().next() == Some(cell))
}

/// The models of all such cells, as Verilog.
pub fn models(Clocks { board_hz, simulated_hz }: Clocks) -> Result<String> {
    let frequencies =
        format!("\n`define LUDOGATE_BOARD_HZ {board_hz}.0\n`define LUDOGATE_SIMULATED_HZ {simulated_hz}.0\n");
    let rams = render("rams.v", include_str!("../../sim/fpga_rams.v.jinja"), &json!({}))?;
    Ok([&frequencies, include_str!("../../sim/fpga_clocks.v"), &rams].concat())
}

impl Modelled {
    /// `None` if it has no such cell.
    pub fn within(verilog: &str) -> Option<Self> {
        let cells =
            CLOCK_CELLS.into_iter().chain(RAM_CELLS).filter(|cell| has_instance(verilog, cell)).collect_vec();
        (!cells.is_empty()).then_some(Self { modelled_cells: cells })
    }
}

impl fmt::Display for Modelled {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "These cells ran as ludogate's own models, not the vendor's: {}.",
            self.modelled_cells.join(", ")
        )?;
        if self.modelled_cells.iter().any(|cell| cell.contains("PLL")) {
            write!(
                out,
                " The PLL's dividers and ranges were checked, but not its locking, jitter or phase."
            )?;
        }
        Ok(())
    }
}
