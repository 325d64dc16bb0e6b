//! `build`, `rom`, `wiring` and `fpga`.

use itertools::Itertools;

use super::{Job, Output, source_file, word};
use crate::designs::Design;
use crate::error::{Error, Result};
use crate::logic::{Netlist, Port};
use crate::targets::fpga::{self, Board, Io, Project};
use crate::targets::rom::{self, Layout, Placement};
use crate::targets::verilog;
use crate::targets::wiring::{self, Kind, Panel, Style};
use crate::tools::folder::{Files, Manifest};
use crate::tools::{Report, grouped, warn};
use crate::verify::rom::Roms;
use crate::verify::{Exam, THOROUGH, rehearse};

/// About how many vectors a testbench has.
const TESTBENCH: usize = 256;
/// More chips than this are more than anyone would solder.
const SOLDERABLE: usize = 30;

pub fn make(design: &dyn Design, mut job: Job) -> Result<Output> {
    let mut report = Report::default();
    let (mut files, place) = match &mut job {
        Job::Build => (build(design, &mut report)?, "verilog".into()),
        Job::Rom(placement) => (
            burn(design, placement, &mut report)?,
            format!("rom-{}", placement.chip.as_deref().unwrap_or_default()),
        ),
        Job::Wiring { style, chip, panel } => {
            let files = wire(design, *style, chip, panel, &mut report)?;
            (files, ["wiring".into(), word(*style)].into_iter().chain(chip.clone()).join("-"))
        }
        Job::Fpga { name, board, io } => {
            (synthesize(design, board, *io, &mut report)?, format!("fpga-{name}-{}", word(*io)))
        }
    };
    files.extend(design.source().map(|text| (source_file(design.name()), text.into())));
    report.set("options", design.options());
    let target = serde_json::to_value(&job).expect("a job is plain data");
    Ok(Output {
        manifest: Manifest::new(design.name(), job.verb(), design.options(), target),
        files,
        report,
        place,
    })
}

/// Adds the design's own way out to a complaint that it needs more than there is.
fn too_large(design: &dyn Design) -> impl Fn(Error) -> Error {
    |error| if error.to_string().starts_with("this ") { error.hint(design.smaller()) } else { error }
}

fn build(design: &dyn Design, report: &mut Report) -> Result<Files> {
    let (name, subject) = (design.name(), design.machine()?);
    let (inputs, outputs) = rehearse(&subject, TESTBENCH)?;
    let top = subject.circuit.name();
    report
        .say(format!("The module {top}, and a testbench of {} vectors.", grouped(inputs.len())))
        .set("top", top);
    let testbench = verilog::testbench(&subject.circuit, &inputs, &outputs);
    Ok([
        (format!("{name}.v"), verilog::emit(&subject.circuit).into()),
        (format!("{name}_tb.v"), testbench.into()),
    ]
    .into())
}

fn burn(design: &dyn Design, placement: &mut Placement, report: &mut Report) -> Result<Files> {
    let subject = design.rom()?;
    let interface = subject.circuit.interface();
    let layout = Layout::new(placement, interface.input_bits()).map_err(too_large(design))?;
    placement.chip = Some(layout.chip.name.into());
    let images = layout.images(&Netlist::new(&subject.circuit).columns());
    (subject.judge)(&mut Exam::new(&mut Roms::new(interface, &layout, &images)?, interface, THOROUGH))?;
    let lines = |bus: char, ports: &[Port]| {
        let spans = ports.iter().scan(0, |low, port| Some((std::mem::replace(low, *low + port.width), port)));
        spans.map(|(low, port)| format!("{bus}{low}-{bus}{} {}", low + port.width - 1, port.name)).join(", ")
    };
    report.say(format!("Layout: {}; {}.", lines('A', &interface.inputs), lines('D', &interface.outputs)));
    report.append(rom::describe(design.name(), layout.chip, &images));
    Ok(rom::files(design.name(), &images))
}

fn wire(
    design: &dyn Design,
    style: Style,
    chip: &mut Option<String>,
    panel: &mut Panel,
    report: &mut Report,
) -> Result<Files> {
    *chip = chip.as_deref().map(rom::Chip::named).transpose()?.map(|chip| chip.name.into());
    let plan = design.wiring(style, chip.as_deref()).map_err(too_large(design))?;
    let settling_ns = wiring::check(&plan.schematic)?;
    panel.clone_from(&plan.panel);
    let chips = plan.schematic.chips().count();
    let kinds = plan.schematic.chips().map(|chip| chip.kind.name()).sorted().dedup_with_count();
    report.say(format!(
        "{chips} chips: {}.",
        kinds.map(|(count, name)| format!("{count} x {name}")).join(", ")
    ));
    report.say(format!("The electrical checks pass; it settles within {settling_ns} ns."));
    report.set("chips", chips).set("settling_ns", settling_ns).set("style", style);
    if chips > SOLDERABLE {
        warn(format_args!("{chips} chips are more than anyone would solder; a ROM or an FPGA does the same"));
    }
    if let Some(Kind::Rom(chip)) =
        panel.roms.first().and_then(|rom| plan.schematic.part(rom)).map(|rom| rom.kind)
    {
        report.append(rom::describe(design.name(), chip, &plan.images));
    }
    wiring::documents(design.name(), &plan, settling_ns)
}

fn synthesize(design: &dyn Design, board: &Board, io: Io, report: &mut Report) -> Result<Files> {
    rehearse(&design.machine()?, TESTBENCH)?;
    let (mut project, usage) = match io {
        Io::Pins => {
            let circuit = design.on_pins(board.pins.len())?.circuit;
            (Project::pins(&circuit, board).map_err(too_large(design))?, circuit.about().replace('\n', " "))
        }
        Io::Serial => {
            let (shell, _) = design.shell()?;
            (
                shell.project(board)?,
                format!("Open the board's serial port at {} baud, and {}.", fpga::serial::BAUD, shell.usage),
            )
        }
    };
    let (files, fit) = fpga::run(design.name(), &mut project, board).map_err(too_large(design))?;
    report.say(format!(
        "{} on the {}: {} of {} LUTs, {} flip-flops.",
        project.top, board.title, fit.luts, board.luts, fit.flip_flops
    ));
    report.set("board", &board.title).set("io", io).set("luts", fit.luts).set("flip_flops", fit.flip_flops);
    if let Some(mhz) = fit.top_mhz {
        report.say(format!(
            "It runs at up to {mhz} MHz; the board's clock is {} MHz.",
            board.clock_hz as f64 / 1e6
        ));
        report.set("top_mhz", mhz);
    }
    if !project.interface.clocked {
        report.say("It is clockless: synthesis left no flip-flop, latch, RAM or loop.");
    }
    if let Some(ns) = fit.delay_ns {
        report.say(format!("The longest delay is {ns} ns.")).set("delay_ns", ns);
    }
    report.append(design.figures(&fit, board, io)).say(usage).set("pins", &project.pins);
    for pin in &project.pins {
        report.say(format!("  {:18} {:14} FPGA pin {:4} {}", pin.signal, pin.label, pin.pin, pin.header));
    }
    warn("the FPGA's pins are 3.3 V and not 5 V tolerant; put a level shifter between them and 74HCT logic");
    board.caution.iter().filter(|_| io == Io::Pins).for_each(warn);
    Ok(files)
}
