//! `verify`: reads files back, simulates them, and has the design's judge look on.

use std::path::Path;
use std::rc::Rc;

use itertools::Itertools;

use super::{Job, Stored, make, word};
use crate::designs::Design;
use crate::error::{Error, Result, require};
use crate::logic::{Interface, Vectors};
use crate::targets::fpga::{Board, Family, Io, gates_file, serial};
use crate::targets::rom::{Chip, Layout, Placement, stems};
use crate::targets::wiring::{self, Kind, Panel, Schematic};
use crate::tools::cache::Scratch;
use crate::tools::folder;
use crate::tools::text::{parse_file, read_bytes, read_text};
use crate::tools::{Report, progress, warn};
use crate::verify::rom::{Roms, compare_formats, read_back};
use crate::verify::terminal::Terminal;
use crate::verify::verilator::Model;
use crate::verify::wiring::Bench;
use crate::verify::{Judge, Recorder, Subject, THOROUGH, examine, fpga};

/// Which of the files is simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Level {
    /// The Verilog
    Rtl,
    /// The synthesized netlist, with the vendor's cell models
    Gate,
    /// The iCE40 bitstream, unpacked and decompiled
    Bitstream,
    /// wiring.csv and its ROM images, with models of the chips
    Wiring,
    /// The ROM images, byte by byte (needs no simulator)
    Rom,
}

impl Job {
    /// The levels at which its files can be checked, the one nearest the hardware first.
    fn levels(&self) -> &'static [Level] {
        match self {
            Self::Build => &[Level::Rtl],
            Self::Rom(_) => &[Level::Rom],
            Self::Wiring { .. } => &[Level::Wiring],
            Self::Fpga { board, .. } if board.family == Family::Ice40 => {
                &[Level::Bitstream, Level::Gate, Level::Rtl]
            }
            Self::Fpga { .. } => &[Level::Gate, Level::Rtl],
        }
    }

    fn level(&self, asked: Option<Level>) -> Result<Level> {
        let (levels, level) = (self.levels(), asked.unwrap_or(self.levels()[0]));
        let why = if level == Level::Bitstream { " (only iCE40 bitstreams can be decompiled)" } else { "" };
        let choices = levels.iter().copied().map(word).join(" or ");
        require!(
            levels.contains(&level),
            "these files cannot be checked at level {}{why}; use --level {choices}",
            word(level)
        );
        Ok(level)
    }
}

/// Makes the files in a private folder and checks them. They are kept in `keep`, if that is given.
pub fn check_fresh(
    design: &dyn Design,
    job: Job,
    level: Level,
    vcd: Option<&Path>,
    keep: Option<&Path>,
) -> Result<Report> {
    job.level(Some(level))?;
    vcd.map(folder::check_file).transpose()?;
    let (mut output, scratch) = (make(design, job)?, Scratch::new()?);
    folder::write(scratch.path(), output.manifest.clone(), &output.files)?;
    output.report = check_folder(design, &Stored::read(scratch.path())?, Some(level), vcd)?;
    keep.map(|folder| output.save(Some(folder))).transpose()?;
    Ok(output.report)
}

pub fn check_folder(
    design: &dyn Design,
    stored: &Stored,
    level: Option<Level>,
    vcd: Option<&Path>,
) -> Result<Report> {
    stored.expect(design.name())?;
    let (folder, level) = (stored.folder, stored.job.level(level)?);
    vcd.map(folder::check_file).transpose()?;
    for name in stored.manifest.changed(folder) {
        warn(format_args!("{name} is not as ludogate wrote it"));
    }
    let result = match &stored.job {
        Job::Build => check_rtl(design, &folder.join(format!("{}.v", design.name())), vcd),
        Job::Rom(placement) => check_images(design, folder, placement, vcd),
        Job::Wiring { panel, .. } => check_board(design, folder, panel, vcd),
        Job::Fpga { board, io, .. } => check_project(design, folder, board, *io, level, vcd),
    };
    let mut report = result.or_else(Report::failed)?;
    report.set("level", word(level));
    Ok(report)
}

pub fn check_rtl(design: &dyn Design, path: &Path, vcd: Option<&Path>) -> Result<Report> {
    vcd.map(folder::check_file).transpose()?;

    let Subject { circuit, judge } = design.machine()?;
    let model = Model::read(path, circuit.name(), circuit.interface())?;
    let mut report = simulate(&model, &judge, vcd, |inputs, shown| model.waveform(inputs, shown))?;
    report.set("level", word(Level::Rtl));
    Ok(report)
}

/// `waveform` is given vectors to replay, and how many of the last of them to show.
fn simulate(
    model: &Model,
    judge: &Judge,
    vcd: Option<&Path>,
    waveform: impl Fn(&Vectors, usize) -> Result<Vec<u8>>,
) -> Result<Report> {
    let mut simulator = model.start()?;
    let _working = progress("simulating", None);
    let Some(vcd) = vcd else { return examine(&mut simulator, &model.interface, THOROUGH, judge) };
    // A shell has no reset, so all that it was ever given must be replayed.
    let shell = model.interface == serial::interface();
    let mut recorder = Recorder::new(&mut simulator, !shell);
    let mut report = examine(&mut recorder, &model.interface, THOROUGH, judge)?;
    if !recorder.batches.is_empty() {
        let inputs =
            Vectors::of(&model.interface.inputs, recorder.batches.iter().flat_map(|batch| batch.0.iter()));
        folder::write_file(vcd, &waveform(&inputs, if shell { 100_000 } else { 32 })?)?;
        report
            .say(format!("Wrote {}; it ends with the last vector checked.", vcd.display()))
            .set("vcd", vcd.to_string_lossy());
    }
    Ok(report)
}

fn check_images(
    design: &dyn Design,
    folder: &Path,
    placement: &Placement,
    vcd: Option<&Path>,
) -> Result<Report> {
    require!(vcd.is_none(), "an image has no waveform; use --level wiring with --vcd");
    let Subject { circuit, judge } = design.rom()?;
    let interface = circuit.interface();
    let layout = Layout::new(placement, interface.input_bits())?;
    with_images(design, folder, &vec![layout.chip; interface.output_bits().div_ceil(8)], |images| {
        examine(&mut Roms::new(interface, &layout, images)?, interface, THOROUGH, &judge)
    })
}

/// Checks the images that are burned, and then that their other formats say the same.
fn with_images(
    design: &dyn Design,
    folder: &Path,
    chips: &[&Chip],
    check: impl FnOnce(&[Vec<u8>]) -> Result<Report>,
) -> Result<Report> {
    let stems = stems(design.name(), chips.len());
    let images: Vec<_> =
        stems.iter().zip(chips).map(|(stem, chip)| read_back(folder, stem, chip)).try_collect()?;
    let report = check(&images)?;
    if report.passed() {
        itertools::izip!(&stems, chips, &images)
            .try_for_each(|(stem, chip, image)| compare_formats(folder, stem, chip, image))?;
    }
    Ok(report)
}

fn check_board(design: &dyn Design, folder: &Path, panel: &Panel, vcd: Option<&Path>) -> Result<Report> {
    let Subject { circuit, judge } = design.machine()?;
    let schematic = parse_file(&folder.join("wiring.csv"), Schematic::from_csv)?;
    let settling_ns = wiring::check(&schematic)?;
    let chip = |reference: &String| match schematic.part(reference).map(|part| part.kind) {
        Some(Kind::Rom(chip)) => Ok(chip),
        _ => Err(Error::Fault(format!("The ROM {reference} is missing from wiring.csv."))),
    };
    with_images(design, folder, &panel.roms.iter().map(chip).collect::<Result<Vec<_>>>()?, |images| {
        let bench = Bench { schematic: &schematic, panel, images, interface: circuit.interface() };
        let mut report = Report::default();
        report.say(format!(
            "The electrical checks pass. By data-sheet delays it settles within {settling_ns} ns."
        ));
        let waveform = |inputs: &Vectors, shown: usize| bench.waveform(inputs, shown, settling_ns);
        report.set("settling_ns", settling_ns).append(simulate(
            &bench.model(false)?,
            &bench.judge(judge),
            vcd,
            waveform,
        )?);
        Ok(report)
    })
}

fn check_project(
    design: &dyn Design,
    folder: &Path,
    board: &Board,
    io: Io,
    level: Level,
    vcd: Option<&Path>,
) -> Result<Report> {
    let (top, interface, judge): (String, Interface, Judge) = match io {
        Io::Pins => {
            let Subject { circuit, judge } = design.on_pins(board.pins.len())?;
            (circuit.name().into(), circuit.interface().clone(), judge)
        }
        Io::Serial => {
            let ((shell, conversation), clock_hz) = (design.shell()?, board.clock_hz);
            (
                shell.top(),
                serial::interface(),
                Rc::new(move |exam| conversation(&mut Terminal::new(clock_hz), exam)),
            )
        }
    };
    let (name, family) = (design.name(), board.family);
    let (path, verilog);
    match level {
        Level::Gate => {
            path = folder.join(gates_file(name));
            verilog = fpga::with_cell_models(&read_text(&path)?, &top, family)?;
        }
        Level::Bitstream => {
            path = folder.join(family.bitstream(name));
            let pcf = read_text(&folder.join(family.constraints(name)))?;
            verilog = fpga::decompile(&read_bytes(&path)?, &pcf, board, &top, &interface)?;
        }
        _ => {
            path = folder.join(format!("{name}.v"));
            verilog = read_text(&path)?;
        }
    }
    let model = Model::new(&path, verilog, &top, &interface);
    simulate(&model, &judge, vcd, |inputs, shown| model.waveform(inputs, shown))
}
