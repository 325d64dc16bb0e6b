//! A wire list as a circuit: chip models joined by pin number, worked through the panel. It is written as Verilog and
//! read back as gates, or with its delays run in Verilator for a waveform.
//!
//! What lies between the chips comes from the electrical checks. They have solved each island of resistors,
//! diodes and switches in every state, which gives a table of the levels that its inputs read and the LEDs that
//! are lit.

mod buses;
mod islands;
mod models;
mod probe;
#[cfg(test)]
mod tests;
mod writer;

use std::sync::Arc;

use itertools::Itertools;

use super::Fault;
use crate::base::{Result, require};
use crate::electronics::checks::Analysis;
use crate::electronics::panels::Panel;
use crate::electronics::{Kind, Netlist, Role};
use crate::formats::image::readmemh;
use crate::hdl::{self, Clock, Flaw, Site};
use crate::host::{Host, Model};
use crate::logic::{Interface, Literal, Table, Vectors, bits};
use crate::prover;
pub use probe::{Probe, Reading, RomReading};
use writer::{Mode, Writer};

/// The number of failures that the bench watches for beside wrong lamps. Each has an extra output, which is 1 while
/// all is well.
const MISHAPS: usize = 4;

/// A board on the bench, as read back from its files.
pub struct Bench {
    /// The circuit that it claims to be.
    interface: Interface,
    pub netlist: super::Netlist,
    /// The same board with its delays, for waveforms, but without the `images`.
    timed: Model,
    images: Vec<Vec<u8>>,
    settling_ns: u32,
    /// The same board with an output for each pin of its chips, and the parts and the ROMs' tables that go with that.
    probed: Model,
    parts: Netlist,
    tables: Vec<(String, Arc<Table>)>,
}

/// All that is known of a board.
pub struct Assembly<'a> {
    pub netlist: &'a Netlist,
    pub analysis: &'a Analysis<'a>,
    pub panel: &'a Panel,
    pub images: &'a [Vec<u8>],
}

impl Bench {
    pub fn new(assembly: &Assembly, interface: &Interface) -> Result<Self> {
        let panel = assembly.panel;
        require!(
            panel.controls.len() == interface.clock_and_inputs().len()
                && panel.lamps.len() + panel.outputs.len() == interface.output_bits(),
            "the manifest's panel is not this design's"
        );
        let mut clocks = assembly
            .netlist
            .pins()
            .filter(|(part, pin)| pin.role == Role::Clock && panel.wheel() != Some(&part.reference));
        if let Some((part, _)) = clocks.next().filter(|_| !interface.is_clocked()) {
            return Err(Fault::RegisterOnBoard(part.reference.clone()).into());
        }
        // The board is also read with its oscillator running. That fails unless every register gets the oscillator's
        // edges, and nothing else does.
        let tables = tables(assembly);
        let read_in =
            |mode: Mode| read(&Writer::new(assembly, interface, mode).model()?, assembly.netlist, &tables);
        if panel.run_switch.is_some() {
            read_in(Mode::Running)?;
        }
        let netlist = read_back(read_in(Mode::Stepped)?, assembly, interface)?;
        let timed = Writer::new(assembly, interface, Mode::Timed).model()?;
        Ok(Self {
            interface: interface.clone(),
            netlist,
            timed,
            images: assembly.images.to_vec(),
            settling_ns: assembly.analysis.settling_ns,
            probed: Writer::new(assembly, interface, Mode::Probed).model()?,
            parts: assembly.netlist.clone(),
            tables,
        })
    }

    /// For looking at the pins of a board that has no clock.
    pub fn probe(&self) -> Result<Probe> {
        Ok(Probe::new(read(&self.probed, &self.parts, &self.tables)?.with_unknowns(), self.parts.clone()))
    }

    /// Each vector ripples through, and is held until the board has settled.
    pub fn waveform(&self, host: &dyn Host, inputs: &Vectors, shown: usize) -> Result<Vec<u8>> {
        let width = self.interface.input_bits();
        let hold_ns = (self.settling_ns as usize + 50).next_multiple_of(100);
        let clocked = self.interface.is_clocked();
        let presses: &[u64] = if clocked { &[0, 1] } else { &[0] };
        let first = if clocked { 0 } else { inputs.len().saturating_sub(shown + 1) };
        let phases = itertools::iproduct!(inputs.iter().skip(first), presses);
        let phases = phases.map(|(vector, &press)| {
            let is_idle = inputs.width() > width && bits::bit(vector, width);
            bits::join([(vector, width), (&[0], 1), (&[press & u64::from(!is_idle)], 1)])
        });
        // The chips are brought out of their power-up state first, and the first vector is not shown either.
        let powering_up = bits::join([(inputs.get(first), width), (&[1], 1), (&[0], 1)]);
        let phases = clocked.then_some(powering_up).into_iter().chain(phases);
        let ticks = Vectors::of(width + 2, phases.flat_map(|vector| std::iter::repeat_n(vector, hold_ns)));
        let mut timed = self.timed.clone();
        timed.source.data = self
            .images
            .iter()
            .enumerate()
            .map(|(index, image)| (image_name(index), readmemh(image)))
            .collect();
        host.waveform(&timed, &ticks, (shown * presses.len()).min(ticks.len() / hold_ns - 1).max(1) * hold_ns)
    }
}

fn mishaps(netlist: &Netlist) -> [String; MISHAPS] {
    [
        "the output header disagrees with the LEDs".into(),
        format!("not just one is enabled of the chips that drive {}", buses::describe(netlist)),
        "the wheel does not spin evenly with the human first and stand still with the machine first".into(),
        "the sounder does not sound just when the machine has won".into(),
    ]
}

/// A pin that reads as data a net which clocks a register.
fn clock_as_data(netlist: &Netlist) -> String {
    let clocks = netlist
        .pins()
        .filter(|(_, pin)| pin.role == Role::Clock)
        .filter_map(|(_, pin)| pin.net)
        .filter(|net| !net.is_rail())
        .collect_vec();
    let mut readers = netlist.pins().filter(|(part, pin)| {
        part.kind.is_chip() && pin.role == Role::Input && pin.net.is_some_and(|net| clocks.contains(&net))
    });
    readers.next().map_or("a pin".into(), |(part, pin)| part.spot(pin).to_string())
}

fn image_name(index: usize) -> String {
    format!("{index}.mem")
}

/// The contents of each ROM, by the name that its model knows.
fn tables(assembly: &Assembly) -> Vec<(String, Arc<Table>)> {
    let roms = assembly.panel.roms.iter().zip(assembly.images).enumerate();
    let tables = roms.filter_map(|(index, (reference, image))| {
        let Kind::Rom(chip) = assembly.netlist.part(reference)?.kind else { return None };
        let words = image
            .chunks(chip.lanes())
            .map(|bytes| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u128::from(byte)));
        let erased = bits::wide_mask(chip.data_bits());
        Some((image_name(index), Arc::new(Table::new(chip.data_bits(), erased, (0..).zip(words)))))
    });
    tables.collect()
}

fn read(
    Model { source, top, interface, .. }: &Model,
    netlist: &Netlist,
    tables: &[(String, Arc<Table>)],
) -> Result<hdl::Module> {
    let input = hdl::Input { depth: hdl::Depth::Full, files: &[(&source.origin, &source.text)], tables };
    let module = hdl::read(input, Some(top), Clock::Expected(interface.clock.as_deref()))?;
    let chip_of = |site: &Site| site.signal.split('.').next().unwrap_or_default().to_owned();
    match module.flaws.first() {
        Some(Flaw::OtherClock { site, .. } | Flaw::FallingEdge { site, .. }) => {
            Err(Fault::Unclocked(chip_of(site)).into())
        }
        Some(Flaw::ClockAsData(_)) => Err(Fault::ClockAsData(clock_as_data(netlist)).into()),
        Some(_) => Err(Fault::Flaws(module.flaws).into()),
        None => Ok(module),
    }
}

/// The board as gates, in the state in which its power-on reset leaves it.
fn read_back(module: hdl::Module, assembly: &Assembly, interface: &Interface) -> Result<super::Netlist> {
    let (mut graph, mut storage) = (module.with_unknowns(), module.storage);
    let powering_up = interface.input_bits();
    // No model has its set and its reset active together, so the registers that record which came first are taken as
    // 0.
    let controls = graph.opened(&graph.controls()).with_inputs(|opened| {
        let inputs = opened.add_inputs(graph.inputs().len());
        let state = storage
            .iter()
            .map(|storage| if storage.is_between_edges { Literal::FALSE } else { opened.add_inputs(1)[0] });
        inputs.into_iter().chain(state).collect()
    });
    let forced = controls.sinks_with(powering_up, true);
    for (register, storage, (clears, sets)) in
        itertools::izip!(&mut graph.registers, &mut storage, forced.into_iter().tuples())
    {
        register.initial = sets == Some(true);
        storage.is_unset &= clears != Some(true) && sets != Some(true);
        storage.site.line = "no power-on reset reaches it".into();
    }
    let mut graph = graph.with_inputs(|graph| [graph.add_inputs(powering_up), vec![Literal::FALSE]].concat());
    let (width, pads) = (interface.output_bits(), interface.pads());
    let (values, unknowns) = graph.outputs.split_at(width + pads.len() + MISHAPS);
    let (enables, all_well) = values[width..].split_at(pads.len());
    let enables = enables.to_vec();
    graph.outputs = [&values[..width], &unknowns[..width], &Literal::complement(all_well)].concat();
    if let Some(port) = prover::looping_pad(&graph, interface, &enables) {
        return Err(Fault::HoldsItself(port.name.clone()).into());
    }
    Ok(super::Netlist {
        graph: graph.closed_at(&pads, &enables),
        storage,
        mishaps: mishaps(assembly.netlist).into(),
    })
}
