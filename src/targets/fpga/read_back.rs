//! An FPGA folder's Verilog, netlist or bitstream as a device under test.

use itertools::Itertools;

use super::flow::netlist_file;
use super::{BITSTREAM, GATE, PIN_PAGE, Record};
use crate::base::{Report, Result};
use crate::formats::verilog;
use crate::hdl::{Clock, Depth};
use crate::host::source::Source;
use crate::host::{Host, Model};
use crate::logic::{Graph, Interface};
use crate::shells::Io;
use crate::shells::project::{HELD_HIGH, Pin, Project, Pull, read_pcf};
use crate::targets::{Folder, Level, Unit};
use crate::verify::bitstream::{Ice40, decompile, with_cell_models};
use crate::verify::vendor_cells::{self, Clocks, Modelled, has_instance};
use crate::verify::{Dut, Fault, Form, Task};

pub fn device(host: &dyn Host, record: &Record, folder: &Folder, unit: &Unit, level: Level) -> Result<Dut> {
    let board = &record.connection.board;
    let shell = unit.shell.fit(&unit.circuit, &unit.spec, &record.connection)?;
    let project = shell.project(&unit.circuit)?;
    let Project { top, interface, whole_interface, .. } = &project;
    let bitstream = board.family.bitstream(&unit.name);
    let netlist = netlist_file(&unit.name);
    let family = board.family.name();
    // Our own reader of Verilog knows one clock and no vendor's cell.
    let is_only_simulated = project.pll_hz.is_some() || project.has_memory;
    let clocks = Clocks { board_hz: board.clock_hz, simulated_hz: project.pll_hz.unwrap_or(board.clock_hz) };
    let own_models = if is_only_simulated { vendor_cells::models(clocks)? } else { String::new() };
    let mut source = match level {
        BITSTREAM => {
            let path = folder.path.join(&bitstream);
            let constraints = board.family.constraints(&unit.name);
            let placed = read_pcf(&folder.text(&constraints)?);
            check_fixed_pins(&placed, &project, record)?;
            if folder.has_changed(&constraints) {
                check_pin_page(&placed, &project, folder, constraints)?;
            }
            let pins = placed.iter().map(|pin| (pin.signal.clone(), pin.place.pin.clone())).collect_vec();
            let pull_ups = placed.iter().filter(|pin| pin.place.pull == Pull::Up).count();
            let pll_pad = board.has_pll_pad.then_some(board.clock.as_str());
            let fpga = Ice40 { board: &board.title, device: &board.device, package: &board.package, pll_pad };
            let mut chip =
                decompile(host, folder.bytes(&bitstream)?, &fpga, &pins, pull_ups, top, whole_interface)?;
            if has_instance(&chip, "SB_RAM40_4K") {
                chip = with_cell_models(host, &chip, top, family, &own_models)?;
            }
            Source::new(&path, chip)
        }
        GATE => {
            let path = folder.path.join(&netlist);
            Source::new(&path, with_cell_models(host, &folder.text(&netlist)?, top, family, &own_models)?)
        }
        _ => folder.verilog(host, &format!("{}.v", unit.name))?,
    };
    let modelled = Modelled::within(&source.text);
    source.text += &own_models;
    let mut judged = top.clone();
    if !board.held_high.is_empty() {
        if !is_only_simulated {
            check_held_high(&source, &project)?;
        }
        judged += "_judged";
        source.text += &without_held_pins(&judged, &project, is_only_simulated);
    }
    let task = shell.task(&unit.spec);
    let mut model = Model::new(source, &judged, interface);
    model.optimised |= !matches!(task, Task::Meet(_));
    let form = if is_only_simulated { Form::SimulatedShell } else { Form::Verilog };
    let mut dut = Dut::new(form(Box::new(model)), task);
    dut.findings = modelled.as_ref().map(Report::of).unwrap_or_default();
    if record.is_verilog_only {
        dut.findings.say("Only the Verilog was checked: not whether it fits, nor any bitstream.");
        let is_beside_a_bitstream =
            !folder.path.as_os_str().is_empty() && host.has_file(&folder.path.join(&bitstream));
        dut.doubt = is_beside_a_bitstream.then(|| {
            format!(
                "The Verilog is right, but ludogate did not make {bitstream}, and has not read it. For a bitstream that it checks, run fpga without --verilog-only into a new folder."
            )
        });
    }
    if record.connection.io != Io::Pins {
        dut.core = Some((Graph::of(&unit.circuit), unit.spec.clone()));
    }
    if level == GATE && folder.has_changed(&bitstream) && !folder.has_changed(&netlist) {
        dut.lesser_fault = Some(Fault::Unvouched { bitstream, netlist }.into());
    }
    Ok(dut)
}

/// The board's own parts are where it has them. A bare circuit may take its clock from a header.
fn check_fixed_pins(pins: &[Pin], project: &Project, record: &Record) -> Result<()> {
    let has_free_clock = record.connection.io == Io::Pins && project.interface.is_clocked();
    for Pin { signal, place, .. } in
        project.pins.iter().skip(has_free_clock.into()).filter(|pin| pin.place.is_fixed)
    {
        if let Some(pin) = pins
            .iter()
            .filter(|own| own.signal == *signal)
            .map(|own| &own.place.pin)
            .find(|pin| **pin != place.pin)
        {
            let complaint = format!(
                "{signal} is on pin {pin}, but the {} has it on pin {}",
                record.connection.board.title, place.pin
            );
            return Err(Fault::BadPins(complaint).into());
        }
    }
    Ok(())
}

/// Fails unless edited constraints still have the pull-ups that the switches need, and the pins that the page shows.
fn check_pin_page(placed: &[Pin], project: &Project, folder: &Folder, file: String) -> Result<()> {
    let page = folder.has(PIN_PAGE).then(|| folder.text(PIN_PAGE)).transpose()?;
    let differences = placed.iter().filter_map(|Pin { signal, place, .. }| {
        let needed = project.pins.iter().find(|pin| pin.signal == *signal)?.place.pull;
        let is_shown = |page: &str| {
            page.lines().any(|row| {
                row.contains(&format!("<td>{signal}<td>")) && row.contains(&format!("<td>{}<td>", place.pin))
            })
        };
        if needed != place.pull {
            Some((
                format!("{signal} has {} pull-up", if place.pull == Pull::Up { "a" } else { "no" }),
                "Undo that, and run flow.sh again",
            ))
        } else {
            let way_out = "Undo that, or remove the page, or give your pins in a board file";
            page.as_ref()
                .filter(|page| !is_shown(page))
                .map(|_| (format!("{signal} is on pin {}", place.pin), way_out))
        }
    });
    match differences.min() {
        Some((what, way_out)) => {
            Err(Fault::Contradiction { file, other: PIN_PAGE.into(), what, way_out: way_out.into() }.into())
        }
        None => Ok(()),
    }
}

/// Verilog that cannot be read at all is left for the judge to tell of.
fn check_held_high(source: &Source, project: &Project) -> Result<()> {
    let clock = Clock::Expected(project.interface.clock.as_deref());
    let Ok(module) = source.module(Some(&project.top), clock, Depth::Outline) else { return Ok(()) };
    let held = project.interface.output_bits()..project.whole_interface.output_bits();
    let graph = module.ordered_as(&project.whole_interface).map(|module| module.graph);
    if graph.is_some_and(|graph| graph.outputs[held].iter().all(|output| output.value() == Some(true))) {
        Ok(())
    } else {
        Err(Fault::BadPins(format!("{HELD_HIGH} is not held high")).into())
    }
}

/// The module `name`, which is the top module less the pins that are held high. If it `watches` those, it stops the
/// simulation when one is low.
fn without_held_pins(name: &str, project: &Project, watches: bool) -> String {
    let ports = project.interface.ports();
    let connections = ports.iter().map(|port| format!(".{0}({0})", port.name)).join(", ");
    let header = verilog::header(name, &project.interface);
    let highest = project.whole_interface.output_bits() - project.interface.output_bits() - 1;
    let watch = format!(
        "  always @(posedge {}) if (!(&ludogate_held)) begin $display(\"%%Error: {HELD_HIGH} is not held high\"); $stop; end\n",
        Interface::CLOCK
    );
    format!(
        "\n{header}  wire [{highest}:0] ludogate_held;\n  {} ludogate_top ({connections}, .{HELD_HIGH}(ludogate_held));\n{}endmodule\n",
        project.top,
        if watches { &watch } else { "" }
    )
}
