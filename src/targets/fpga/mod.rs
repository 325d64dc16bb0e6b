//! `fpga`: bitstreams for open FPGA boards, through Yosys and nextpnr.

mod flow;
mod read_back;
mod summary;
mod upload;
mod usage;

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::minimize::{EFFORT_HELP, in_luts, module_of};
use super::{Fabric, Folder, Level, Made, Needs, Ports, Target, Unit, verilog};
use crate::base::{Remark, Report, Result, require};
use crate::host::Host;
use crate::host::programs::OPENFPGALOADER;
use crate::logic::Graph;
use crate::shells::project::Project;
use crate::shells::video::{Line, Link, Pmod};
use crate::shells::{Board, Connection, Family, Fitted, Io};
use crate::verify::{Dut, QUICK, require_right};
use summary::Summary;
use upload::{Memory, upload};

/// The default of `--rate`, in steps per second.
const USUAL_RATE: u32 = 4;
const PIN_PAGE: &str = "pins.html";
const DEFAULT_BOARD: &str = "icebreaker";
const BITSTREAM: Level =
    Level { name: "bitstream", about: "The bitstream, unpacked and decompiled (iCE40 only)" };
const GATE: Level = Level { name: "gate", about: "The synthesized netlist, with the vendor's cell models" };

#[derive(Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Fpga {
    /// A name from `ludogate boards`, or the path of a board file [default: icebreaker]
    #[cfg_attr(feature = "cli", arg(long))]
    pub board: Option<String>,
    /// How the circuit meets the world [default: serial]
    #[cfg_attr(feature = "cli", arg(long))]
    pub io: Option<Io>,
    /// What makes the monitor's signal with --io video [default: tiny]
    #[cfg_attr(feature = "cli", arg(long))]
    pub pmod: Option<Pmod>,
    /// A clocked design's steps in a second with --io pins [default: 4]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub rate: Option<u32>,
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help = EFFORT_HELP))]
    pub effort: Option<u32>,
    /// Write only the Verilog and its constraints, which needs none of the FPGA's tools
    #[cfg_attr(feature = "cli", arg(long, conflicts_with_all = ["upload", "effort"]))]
    pub verilog_only: bool,
    /// Send the bitstream to the board with openFPGALoader
    #[cfg_attr(feature = "cli", arg(long))]
    pub upload: bool,
    /// Where --upload puts it [default: flash on an iCE40, else ram]
    #[cfg_attr(feature = "cli", arg(long, value_name = "MEMORY"))]
    pub to: Option<Memory>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// The stem of the board's file.
    name: String,
    #[serde(flatten)]
    connection: Connection,
    /// Whether the folder has no netlist and no bitstream.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_verilog_only: bool,
}

impl Fpga {
    /// The ways to write a unit's circuit, whose gates are its `own`, within a shell.
    fn projects(&self, host: &dyn Host, unit: &Unit, own: &Graph, shell: &Fitted) -> Result<Vec<Project>> {
        let mut projects = vec![shell.project(&unit.circuit)?];
        if let Some(graph) = in_luts(host, unit, own, self.effort)? {
            projects.push(shell.project(&module_of(unit, &graph)?)?);
        }
        // LUTs that a search has made few lie in long chains, which Yosys can shorten if it may look through them.
        if projects[0].interface.is_clocked() && unit.circuit.has_kept_luts() {
            projects.push(shell.project(&module_of(unit, &own.to_gates())?)?);
        }
        Ok(projects)
    }

    fn record(&self, host: &dyn Host) -> Result<Record> {
        let board = self.board.as_deref().unwrap_or(DEFAULT_BOARD);
        let name = Path::new(board).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let io = self.io.unwrap_or_default();
        require!(
            self.pmod.is_none() || io == Io::Video,
            "--pmod goes with --io video; add that, or leave it out"
        );
        require!(
            self.rate.is_none() || io == Io::Pins,
            "--rate goes with --io pins; add that, or leave it out"
        );
        require!(self.to.is_none() || self.upload, "--to goes with --upload; add that, or leave it out");
        let rate = (io == Io::Pins).then_some(self.rate.unwrap_or(USUAL_RATE));
        let connection =
            Connection { board: Board::find(host, board)?, io, pmod: self.pmod.unwrap_or_default(), rate };
        if io.has_picture() {
            Link::of(&connection)?;
        }
        Ok(Record { name, connection, is_verilog_only: self.verilog_only })
    }
}

impl Target for Fpga {
    const VERB: &str = "fpga";
    const ABOUT: &str = "Make a bitstream with Yosys and nextpnr";
    const LEVELS: &[Level] = &[BITSTREAM, GATE, verilog::RTL];
    const VERIFY_TAKES: &[&str] = &["board", "io", "pmod", "rate"];
    const TAKES_PADS: bool = true;

    type Record = Record;
    type Summary = Summary;

    fn needs(&self, host: &dyn Host) -> Result<Needs> {
        Ok(Self::needed(&self.record(host)?))
    }

    fn make(&self, host: &dyn Host, unit: &Unit) -> Result<Made<Self>> {
        let record = self.record(host)?;
        let Connection { board, io, .. } = &record.connection;
        if self.upload {
            Memory::choose(self.to, board)?;
            host.find(OPENFPGALOADER)?;
        }
        require!(
            self.rate.is_none() || unit.shell.step_port().is_some(),
            "only a clocked design takes steps at a --rate; leave it out"
        );
        let shell = unit.shell.fit(&unit.circuit, &unit.spec, &record.connection)?;
        let own = Graph::of(&unit.circuit);
        require_right(&unit.spec, &own, QUICK)?;
        let (project, mut files, fit) = if self.verilog_only {
            let project = shell.project(&unit.circuit)?;
            let files = flow::sources(&unit.name, &project, board);
            (project, files, None)
        } else {
            let (project, files, fit) =
                flow::run(host, &unit.name, self.projects(host, unit, &own, &shell)?, board)?;
            (project, files, Some(fit))
        };
        let summary = Summary::new(
            project,
            fit,
            unit.advice.throughput,
            &record.connection,
            shell.usage(&unit.circuit),
        );
        if *io != Io::Serial {
            files.insert(PIN_PAGE.into(), summary.pin_page(&unit.name)?.into());
        }
        let (place, remarks) = (
            format!("fpga-{}-{io}", record.name),
            summary.cautions.iter().cloned().map(Remark::Warning).collect(),
        );
        Ok(Made { remarks, ..Made::new(files, record, summary, place) })
    }

    fn deliver(&self, host: &dyn Host, design: &str, folder: &Path) -> Result<Report> {
        if !self.upload {
            return Ok(Report::default());
        }
        let board = self.record(host)?.connection.board;
        Ok(Report::of(&upload(host, design, folder, &board, Memory::choose(self.to, &board)?)?))
    }

    fn agrees(&self, host: &dyn Host, record: &Record) -> Result<bool> {
        let board = self.board.as_deref().map(|board| Board::find(host, board)).transpose()?;
        Ok(board.is_none_or(|board| board.title == record.connection.board.title)
            && self.io.is_none_or(|io| io == record.connection.io)
            && self.pmod.is_none_or(|pmod| pmod == record.connection.pmod)
            && self.rate.is_none_or(|rate| Some(rate) == record.connection.rate))
    }

    fn needed(record: &Record) -> Needs {
        let ports = match record.connection.io {
            Io::Pins => Ports::Pins { free: record.connection.board.pins.len() },
            Io::Serial => Ports::Terminal,
            Io::Video | Io::Hdmi => Ports::Video { dots: Line::of(&record.connection).visible() },
        };
        Needs { fabric: Fabric::Gates, ports }
    }

    /// Only iCE40 bitstreams can be decompiled.
    fn levels(record: &Record) -> &'static [Level] {
        match record.connection.board.family {
            _ if record.is_verilog_only => &[verilog::RTL],
            Family::Ice40 => Self::LEVELS,
            Family::Ecp5 | Family::Gowin => &[GATE, verilog::RTL],
        }
    }

    fn only_for(&self, level: Level) -> Option<Self> {
        (level == verilog::RTL).then(|| Self { verilog_only: true, ..self.clone() })
    }

    fn levels_to_come(&self, host: &dyn Host) -> Result<&'static [Level]> {
        Ok(Self::levels(&self.record(host)?))
    }

    fn read_back(
        host: &dyn Host,
        record: &Record,
        folder: &Folder,
        unit: &Unit,
        level: Level,
    ) -> Result<Dut> {
        read_back::device(host, record, folder, unit, level)
    }

    fn judges(level: Level, design: &str, file: &str) -> bool {
        match level {
            BITSTREAM => file == Family::Ice40.bitstream(design) || file == Family::Ice40.constraints(design),
            GATE => file == flow::netlist_file(design),
            _ => verilog::Verilog::judges(level, design, file),
        }
    }
}
