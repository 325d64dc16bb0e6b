//! The verbs of every design.

use std::path::PathBuf;

use crate::designs::{Design, Options, Purpose};
use crate::error::{Result, bad, require};
use crate::targets::fpga::{self, Io};
use crate::targets::rom::Placement;
use crate::targets::wiring::Style;
use crate::tools::Report;
use crate::tools::program::OPENFPGALOADER;
use crate::verbs::{self, Job, Level, Stored, word};

const BOARD: &str = "icebreaker";

#[derive(clap::Args)]
pub struct Common<O: Options> {
    #[command(flatten)]
    options: O,
    /// The folder to write [default: one of its own under build/]
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    output: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
pub enum Shared<O: Options> {
    /// Write Verilog and a self-checking testbench
    Build(Common<O>),
    /// Simulate in Verilator against the solver
    Verify {
        #[command(flatten)]
        checks: Checks,
        #[command(flatten)]
        options: O,
    },
    /// Write ROM images in five formats
    Rom {
        #[command(flatten)]
        placement: Placement,
        #[command(flatten)]
        common: Common<O>,
    },
    /// Write a wire list, a parts list, a KiCad netlist and a building guide
    Wiring {
        /// What the board is made of
        #[arg(long, default_value = "classic", ignore_case = true)]
        style: Style,
        /// The ROM; `ludogate chips` lists them [default: the smallest that fits]
        #[arg(long, value_name = "PART")]
        chip: Option<String>,
        #[command(flatten)]
        common: Common<O>,
    },
    /// Make a bitstream with Yosys and nextpnr
    Fpga {
        /// A name from `ludogate boards`, or the path of a board file
        #[arg(long, default_value = BOARD)]
        board: String,
        /// How the circuit meets the world
        #[arg(long, default_value = "serial", ignore_case = true)]
        io: Io,
        /// Send the bitstream to the board with openFPGALoader
        #[arg(long)]
        upload: bool,
        #[command(flatten)]
        common: Common<O>,
    },
}

#[derive(clap::Args)]
pub struct Checks {
    /// What is simulated [default: rtl; with --from, what is nearest the hardware]
    #[arg(long, ignore_case = true)]
    level: Option<Level>,
    /// The FPGA board [default: icebreaker]
    #[arg(long)]
    board: Option<String>,
    /// The FPGA's ports [default: serial]
    #[arg(long, ignore_case = true)]
    io: Option<Io>,
    /// The wiring style [default: classic]
    #[arg(long, ignore_case = true)]
    style: Option<Style>,
    /// The ROM [default: the smallest that fits]
    #[arg(long, value_name = "PART")]
    chip: Option<String>,
    /// Check an output folder, by its manifest's options, in place of fresh files
    #[arg(long, value_name = "DIR", conflicts_with_all = ["rtl", "output"])]
    from: Option<PathBuf>,
    /// Check your own Verilog in place of ours
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "io", "style", "chip", "output"])]
    rtl: Option<PathBuf>,
    /// Write a waveform that ends with the first wrong answer, or with the last right one
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    vcd: Option<PathBuf>,
    /// Keep the fresh files in this folder
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    output: Option<PathBuf>,
}

impl<O: Options> Shared<O> {
    pub fn design(self, purpose: Purpose) -> Result<Box<dyn Design>> {
        let Self::Build(common) = self else { return Err(bad!("give only the design's own options")) };
        common.options.open(purpose)
    }

    pub fn run(self) -> Result<Report> {
        let (common, job, upload) = match self {
            Self::Verify { checks, options } => return checks.run(options),
            Self::Build(common) => (common, Job::Build, false),
            Self::Rom { placement, common } => (common, Job::Rom(placement), false),
            Self::Wiring { style, chip, common } => (common, Job::wiring(style, chip), false),
            Self::Fpga { board, io, upload, common } => (common, Job::fpga(&board, io)?, upload),
        };
        let loader = upload.then(|| OPENFPGALOADER.find()).transpose()?;
        let mut output = verbs::make(&*common.options.open(job.purpose())?, job.clone())?;
        let folder = output.save(common.output.as_deref())?;
        output.report.say(format!(
            "Check these very files with: ludogate {} verify --from {}",
            O::NAME,
            quoted(&folder)
        ));
        if let (Some(loader), Job::Fpga { board, .. }) = (loader, job) {
            fpga::upload(&loader, O::NAME, &board, &folder)?;
            output.report.say(format!("Sent to the {}.", board.title)).set("uploaded", true);
        }
        Ok(output.report)
    }
}

/// A path as it must be typed in a shell.
fn quoted(path: &std::path::Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).unwrap_or_default().into()
}

impl Checks {
    fn run<O: Options>(self, options: O) -> Result<Report> {
        let vcd = self.vcd.as_deref();
        if let Some(folder) = &self.from {
            let stored = Stored::read(folder)?;
            require!(
                self.agrees(&stored.job)?,
                "{} was made for another board, io, style or chip; leave those out, since --from reads the manifest",
                folder.display()
            );
            return verbs::check_folder(&*stored.design(options)?, &stored, self.level, vcd);
        }
        if let Some(path) = &self.rtl {
            require!(
                self.level.is_none_or(|level| level == Level::Rtl),
                "--rtl checks Verilog as it is written; leave out --level"
            );
            return verbs::check_rtl(&*options.open(Purpose::Verilog)?, path, vcd);
        }
        let level = self
            .level
            .or(self.style.map(|_| Level::Wiring))
            .or(self.chip.as_ref().map(|_| Level::Rom))
            .unwrap_or(Level::Rtl);
        let job = match level {
            Level::Rtl if self.board.is_none() && self.io.is_none() => Job::Build,
            Level::Rtl | Level::Gate | Level::Bitstream => {
                Job::fpga(self.board.as_deref().unwrap_or(BOARD), self.io.unwrap_or_default())?
            }
            Level::Wiring => Job::wiring(self.style.unwrap_or_default(), self.chip.clone()),
            Level::Rom => Job::Rom(Placement::on(self.chip.as_deref())),
        };
        require!(
            self.agrees(&job)?,
            "--board and --io are for FPGAs, and --style and --chip for ROMs; not all that were given go with level {}",
            word(level)
        );
        verbs::check_fresh(&*options.open(job.purpose())?, job, level, vcd, self.output.as_deref())
    }

    /// Whether all that was said of the target is true of a job.
    fn agrees(&self, job: &Job) -> Result<bool> {
        let (board, io, style, chip) = match job {
            Job::Build => (None, None, None, None),
            Job::Rom(placement) => (None, None, None, placement.chip.as_deref()),
            Job::Wiring { style, chip, .. } => (None, None, Some(*style), chip.as_deref()),
            Job::Fpga { board, io, .. } => (Some(board.title.clone()), Some(*io), None, None),
        };
        let named = |chip: Option<&str>| chip.map(crate::targets::rom::Chip::named).transpose();
        Ok(self
            .board
            .as_deref()
            .map(fpga::Board::find)
            .transpose()?
            .is_none_or(|given| Some(given.title) == board)
            && (self.io.is_none() || self.io == io)
            && (self.style.is_none() || self.style == style)
            && (self.chip.is_none() || named(self.chip.as_deref())? == named(chip)?))
    }
}
