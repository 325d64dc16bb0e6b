//! A core of ROMs.

use std::collections::HashMap;

use itertools::Itertools;

use crate::base::Result;
use crate::electronics::decoders::{Decoder, Enable, decode};
use crate::electronics::mapped::Naming;
use crate::electronics::panels::{Core, Socket};
use crate::electronics::{Board, Chip, Layout, Net, Placement};
use crate::host::Host;
use crate::logic::{Graph, Labelled, Literal};
use crate::mapper::{self, Job};
use crate::shells::panel::Drive;
use crate::targets::Unit;
use crate::targets::spread::{self, Burnt};
use crate::verify::require_right_to_build;

/// Adds ROMs that map the inputs and the state to the outputs and the next state, with the registers and the buffers of the pads.
pub fn add(
    host: &dyn Host,
    board: &mut Board,
    socket: &Socket,
    unit: &Unit,
    job: &Job,
    asked: Option<&'static Chip>,
    drive: Drive,
) -> Result<Core> {
    let own = &job.logic.graph;
    // The bits that start at 1 are stored inverted, so that one reset can clear them all.
    let is_inverted = |register: usize| own.registers[register].initial;
    let graph = if own.registers.is_empty() {
        Graph::of(&unit.circuit)
    } else {
        own.with_inverted_storage(is_inverted)
    };
    let usual = spread::choose_chip(asked, &graph)?;
    let chip = asked.unwrap_or_else(|| usual.in_flash());
    require_right_to_build(job.spec, &graph)?;
    if let Some(whole) = spread::sparse_table(&graph).filter(|whole| whole.lines.len() > chip.address_bits())
    {
        board.begin("ROM");
        add_spread(board, chip, socket.inputs.clone(), &socket.outputs, spread::burn(whole, chip)?)?;
        return Ok(Core { outputs: socket.outputs.clone(), state: Vec::new() });
    }

    // An output that is a register needs no line. One that the panel has no use for is stored, but left open.
    let outputs = graph.outputs.len() - job.pads.len();
    let is_register = |signal: Literal| graph.registers.iter().any(|register| register.now == signal);
    let places = (0..outputs).filter(|&place| !is_register(graph.outputs[place])).collect_vec();
    let is_pad = |place: usize| job.pads.iter().any(|pad| pad.output == place);
    let mut data = Vec::new();
    for &place in places.iter().filter(|&&place| place < socket.outputs.len()) {
        let is_buffered = drive == Drive::Buffered || is_pad(place);
        data.push(if is_buffered {
            board.copy_of(socket.outputs[place], "ROM")
        } else {
            socket.outputs[place]
        });
    }
    let label = |register: usize| {
        job.logic.registers[register].label() + if is_inverted(register) { " N" } else { "" }
    };
    data.extend((0..graph.registers.len()).map(|register| board.net(&format!("next {}", label(register)))));
    let mut table = graph.clone();
    table.outputs = places.iter().map(|&place| graph.outputs[place]).collect();

    let mut core = Core { outputs: data.clone(), state: Vec::new() };
    let mut address = socket.inputs.clone();
    if !graph.registers.is_empty() || !job.pads.is_empty() {
        // A state bit that is also a plain output shares that output's net, so it needs no net here.
        let is_shown = |now: Literal| (0..outputs).any(|place| graph.outputs[place] == now && !is_pad(place));
        let state = (0..graph.registers.len()).map(|register| {
            if is_shown(graph.registers[register].now) { Net::GND } else { board.net(&label(register)) }
        });
        let outer = Socket {
            inputs: [&socket.inputs[..], &data].concat(),
            outputs: socket.outputs.iter().copied().chain(state).collect(),
            ..*socket
        };
        let logic = Labelled::new(around_roms(&graph, &places, outputs), job.logic.registers.clone());
        let mapping = mapper::map_plainly(host, &Job { logic: &logic, ..*job })?;
        core = mapping.mapped.place(
            board,
            &outer,
            &Naming { title: "Registers and buffers", registers: &logic.registers, wires: HashMap::new() },
        )?;
        address.extend(core.outputs.split_off(outputs));
        core.state.iter_mut().for_each(|bit| bit.is_inverted ^= is_inverted(bit.register));
    }

    board.begin("ROM");
    let columns = table.columns();
    if address.len() <= chip.address_bits() {
        let images = Layout::on(chip, &Placement::default(), address.len())?.images(&columns);
        add_bank(board, chip, &address, &data, None, images)?;
    } else {
        add_spread(
            board,
            chip,
            address.clone(),
            &data,
            spread::burn(spread::dense_table(&columns, address.len())?, chip)?,
        )?;
    }
    Ok(core)
}

/// What is left of a graph if ROMs give its next state and those of its first so many `outputs` that are at these `places`. The
/// ROMs' lines are further inputs, and the state comes after those outputs.
///
/// The enables of the pads and the controls of the registers stay, since a ROM's outputs glitch.
fn around_roms(graph: &Graph, places: &[usize], outputs: usize) -> Graph {
    let mut rest = graph.clone();
    let lines = rest.add_inputs(places.len() + graph.registers.len());
    places.iter().zip(&lines).for_each(|(&place, &line)| rest.outputs[place] = line);
    rest.set_next(0, &lines[places.len()..]);
    rest.outputs.splice(outputs..outputs, graph.registers.iter().map(|register| register.now));
    rest
}

/// Chips side by side.
fn add_bank(
    board: &mut Board,
    chip: &'static Chip,
    address: &[Net],
    data: &[Net],
    select: Option<Net>,
    images: Vec<Vec<u8>>,
) -> Result<()> {
    for (data, image) in data.chunks(chip.data_bits()).zip(images) {
        board.rom(chip, address, data, select, image)?;
    }
    Ok(())
}

/// `lines` are the table's inputs, which are more than the chip has.
fn add_spread(
    board: &mut Board,
    chip: &'static Chip,
    mut lines: Vec<Net>,
    data: &[Net],
    stages: Vec<Burnt>,
) -> Result<()> {
    let count = stages.len();
    if count > 1 {
        board.panel.notes.push(
            "The table is too large for one ROM. The first ROMs each read some of the inputs, and tell the next which case \
             those are in, on fewer lines."
                .into(),
        );
    }
    for (number, stage) in (1..).zip(stages) {
        let outputs = if number < count {
            board.nets(&format!("CASE{number}_"), stage.lines.data_bits)
        } else {
            data.into()
        };
        add_stage(board, chip, stage, &lines, &outputs)?;
        lines.extend(outputs);
    }
    Ok(())
}

/// One table, in as many banks as it takes.
fn add_stage(
    board: &mut Board,
    chip: &'static Chip,
    stage: Burnt,
    lines: &[Net],
    data: &[Net],
) -> Result<()> {
    let address = stage.lines.address.iter().map(|&line| lines[line]).collect_vec();
    let (within, bank_lines) = address.split_at(address.len().min(chip.address_bits()));
    let mut selects = Vec::new();
    for (bank, images) in stage.banks.into_iter().enumerate() {
        let select = (!bank_lines.is_empty()).then(|| board.net(&format!("BANK{bank}_N")));
        selects.extend(select.map(|net| (bank, net)));
        add_bank(board, chip, within, data, select, images)?;
    }
    if !selects.is_empty() {
        decode(board, Decoder::Narrow, bank_lines, Enable::ALWAYS, &selects)?;
        board.panel.notes.push(
            "The ROMs are in banks that share their outputs. A decoder enables one bank at a time.".into(),
        );
    }
    Ok(())
}
