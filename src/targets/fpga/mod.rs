//! `fpga`: bitstreams for open FPGA boards, through Yosys and nextpnr.

mod board;
mod breadboard;
mod describe;
mod flow;
mod paced;
mod project;
mod read_back;
pub mod scene;
pub mod serial;
mod upload;
mod usage;
pub mod video;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use board::{Board, Family};

use super::minimize::{effort_setting, in_luts, module_of};
use super::{Fabric, Folder, Level, Made, Needs, Ports, Target, Unit, verilog};
use crate::base::settings::{Choice, Setting, Settings};
use crate::base::{Report, Result, invalid, require};
use crate::host::Host;
use crate::host::programs::OPENFPGALOADER;
use crate::logic::{Circuit, Graph};
use crate::verify::terminal::BAUD;
use crate::verify::{Dut, QUICK, Task, require_right};
use breadboard::Breadboard;
use project::Project;
use serial::Shell;
use upload::{Memory, upload};
use video::{Line, Pmod, Screen};

/// In steps per second.
const USUAL_RATE: u32 = 4;
const PIN_PAGE: &str = "pins.html";
const DEFAULT_BOARD: &str = "icebreaker";
const BITSTREAM: Level =
    Level { name: "bitstream", about: "The bitstream, unpacked and decompiled (iCE40 only)" };
const GATE: Level = Level { name: "gate", about: "The synthesized netlist, with the vendor's cell models" };

/// How a circuit meets the world.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Io {
    /// The bare circuit on header pins
    Pins,
    /// In a shell that talks to a terminal at 115200 baud
    #[default]
    Serial,
    /// On a VGA monitor, with the board's buttons
    Video,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fpga {
    /// A name or a path.
    pub board: Option<String>,
    pub io: Option<Io>,
    pub pmod: Option<Pmod>,
    pub rate: Option<u32>,
    pub upload: bool,
    pub to: Option<Memory>,
    pub effort: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    name: String,
    #[serde(deserialize_with = "Board::deserialize_checked")]
    board: Board,
    io: Io,
    #[serde(default)]
    pmod: Pmod,
    /// On pins. A folder without one has a clocked circuit's inputs straight from the pins.
    #[serde(default)]
    rate: Option<u32>,
}

/// What stands between a circuit and the pins.
enum Surround {
    Pins(Breadboard),
    Serial(Shell),
    Video(Screen, Pmod),
}

impl Surround {
    fn of(record: &Record, unit: &Unit) -> Result<Self> {
        Ok(match record.io {
            Io::Pins => Self::Pins(Breadboard::new(unit, &record.board, record.rate)?),
            Io::Serial => Self::Serial(Shell::of(unit)?),
            Io::Video => {
                let no_picture = || {
                    invalid!("only ca, tictactoe, game and tetris have a picture; use --io serial or pins")
                };
                Self::Video(unit.screen.clone().ok_or_else(no_picture)?, record.pmod)
            }
        })
    }

    fn project(&self, circuit: &Circuit, board: &Board) -> Result<Project> {
        match self {
            Self::Pins(breadboard) => breadboard.project(circuit, board),
            Self::Serial(shell) => shell.project(circuit, board),
            Self::Video(screen, pmod) => screen.project(circuit, board, *pmod),
        }
    }

    fn task(&self, unit: &Unit, board: &Board) -> Task {
        match self {
            Self::Pins(breadboard) => Task::Meet(paced::spec(&unit.spec, breadboard)),
            Self::Serial(shell) => {
                Task::Converse { session: shell.session.clone(), clock_hz: board.clock_hz }
            }
            Self::Video(screen, pmod) => screen.task(board, *pmod),
        }
    }

    /// Paragraphs on how to use it.
    fn usage(&self, unit: &Unit, record: &Record) -> Vec<String> {
        match self {
            Self::Pins(_) => {
                let pace = unit.step_port.as_ref().zip(record.rate).map(|(port, rate)| {
                    format!("It takes a step when {port} rises, and {rate} in a second while that stays high; --rate changes this.")
                });
                [unit.circuit.about().replace('\n', " ")].into_iter().chain(pace).collect()
            }
            Self::Serial(shell) => {
                vec![format!("Open the board's serial port at {BAUD} baud, and {}.", shell.usage)]
            }
            Self::Video(screen, _) => vec![screen.usage(&record.board)],
        }
    }
}

impl Settings for Fpga {
    fn settings() -> Vec<Setting> {
        vec![
            Setting::of::<String>(
                "board",
                "BOARD",
                "A name from `ludogate boards`, or the path of a board file [default: icebreaker]",
            ),
            Setting::choice::<Io>("io", "IO", "How the circuit meets the world [default: serial]"),
            Setting::choice::<Pmod>(
                "pmod",
                "PMOD",
                "What makes the VGA signal of --io video [default: tiny]",
            ),
            Setting::of::<u32>(
                "rate",
                "N",
                "A clocked design's steps in a second with --io pins [default: 4]",
            ),
            effort_setting(),
            Setting::flag("upload", "Send the bitstream to the board with openFPGALoader"),
            Setting::choice::<Memory>(
                "to",
                "MEMORY",
                "Where --upload puts it [default: flash on an iCE40, else ram]",
            ),
        ]
    }
}

impl Fpga {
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
        Ok(Record { name, board: Board::find(host, board)?, io, pmod: self.pmod.unwrap_or_default(), rate })
    }
}

impl Target for Fpga {
    const VERB: &str = "fpga";
    const ABOUT: &str = "Make a bitstream with Yosys and nextpnr";
    const LEVELS: &[Level] = &[BITSTREAM, GATE, verilog::RTL];
    const VERIFY_TAKES: &[&str] = &["board", "io", "pmod", "rate"];

    type Record = Record;

    fn needs(&self, host: &dyn Host) -> Result<Needs> {
        Ok(Self::needed(&self.record(host)?))
    }

    fn make(&self, host: &dyn Host, unit: &Unit, report: &mut Report) -> Result<Made<Record>> {
        let record = self.record(host)?;
        let Record { board, io, .. } = &record;
        if self.upload {
            Memory::choose(self.to, board)?;
            host.find(OPENFPGALOADER)?;
        }
        require!(
            self.rate.is_none() || unit.step_port.is_some(),
            "only a clocked design takes steps at a --rate; leave it out"
        );
        let surround = Surround::of(&record, unit)?;
        let mut projects = vec![surround.project(&unit.circuit, board)?];
        let own = Graph::of(&unit.circuit);
        require_right(&unit.spec, &own, QUICK)?;
        if let Some(graph) = in_luts(host, unit, &own, self.effort)? {
            projects.push(surround.project(&module_of(unit, &graph)?, board)?);
        }
        // LUTs that a search has made few lie in long chains, which Yosys can shorten if it may look through them.
        if projects[0].interface.is_clocked() && unit.circuit.has_kept_luts() {
            projects.push(surround.project(&module_of(unit, &own.to_gates())?, board)?);
        }
        let (project, mut files, fit) = flow::run(host, &unit.name, projects, board, report)?;
        describe::fit(&project, &fit, &record, report);
        if let Some(throughput) = unit.throughput.filter(|_| *io != Io::Video) {
            describe::throughput(throughput, &fit, &record, report);
        }
        let page = describe::pins(&unit.name, &project, &surround.usage(unit, &record), &record, report)?;
        files.extend((*io != Io::Serial).then(|| (PIN_PAGE.into(), page.into())));
        let place = format!("fpga-{}-{}", record.name, io.word());
        Ok(Made::new(files, record, place))
    }

    fn deliver(&self, host: &dyn Host, unit: &Unit, folder: &Path, report: &mut Report) -> Result<()> {
        if !self.upload {
            return Ok(());
        }
        let board = self.record(host)?.board;
        upload(host, &unit.name, folder, &board, Memory::choose(self.to, &board)?, report)
    }

    fn agrees(&self, host: &dyn Host, record: &Record) -> Result<bool> {
        let board = self.board.as_deref().map(|board| Board::find(host, board)).transpose()?;
        Ok(board.is_none_or(|board| board.title == record.board.title)
            && self.io.is_none_or(|io| io == record.io)
            && self.pmod.is_none_or(|pmod| pmod == record.pmod)
            && self.rate.is_none_or(|rate| Some(rate) == record.rate))
    }

    fn needed(record: &Record) -> Needs {
        let ports = match record.io {
            Io::Pins => Ports::Pins { free: record.board.pins.len() },
            Io::Serial => Ports::Terminal,
            Io::Video => Ports::Video { dots: Line::at(record.board.clock_hz).visible() },
        };
        Needs { fabric: Fabric::Gates, ports }
    }

    fn levels(&self, host: &dyn Host) -> Result<&'static [Level]> {
        Ok(Self::recorded_levels(&self.record(host)?))
    }

    /// Only iCE40 bitstreams can be decompiled.
    fn recorded_levels(record: &Record) -> &'static [Level] {
        if record.board.family == Family::Ice40 { Self::LEVELS } else { &Self::LEVELS[1..] }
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
