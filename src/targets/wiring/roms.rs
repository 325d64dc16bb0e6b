//! A core of ROMs.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use crate::base::Result;
use crate::electronics::decoders::{Decoder, Enable, decode};
use crate::electronics::panels::Socket;
use crate::electronics::{Board, Chip, Layout, Net, Placement, registers};
use crate::logic::Graph;
use crate::shells::panel::Drive;
use crate::targets::spread::{self, Burnt};

/// Adds ROMs that map the inputs and the state to the outputs and the next state. Gives the net that carries each output.
pub fn add(
    board: &mut Board,
    graph: &Graph,
    socket: &Socket,
    chip: &'static Chip,
    drive: Drive,
) -> Result<Vec<Net>> {
    if let Some(whole) = spread::sparse_table(graph).filter(|whole| whole.lines.len() > chip.address_bits()) {
        board.begin("ROM");
        add_spread(board, chip, socket.inputs.clone(), &socket.outputs, spread::burn(whole, chip)?)?;
        return Ok(socket.outputs.clone());
    }
    let mut columns = graph.columns();
    let next_columns = columns.split_off(graph.outputs.len());
    let mut state = board.nets("Q", graph.registers.len());
    let next = board.nets("NEXT", graph.registers.len());
    let mut is_shown = FixedBitSet::with_capacity(state.len());
    let mut sources = Vec::new();
    let mut data = Vec::new();
    let mut stored = Vec::new();
    for (index, column) in columns.into_iter().enumerate() {
        // An output that the panel has no use for is stored, but left open.
        let Some(&output) = socket.outputs.get(index) else {
            stored.push(column);
            continue;
        };
        let register = graph.registers.iter().position(|register| register.now == graph.outputs[index]);
        if let Some(register) = register.filter(|&register| !is_shown.put(register)) {
            state[register] = output;
            sources.push(output);
        } else {
            let net = if drive == Drive::Buffered { board.copy_of(output, "ROM") } else { output };
            sources.push(net);
            data.push(net);
            stored.push(column);
        }
    }
    data.extend(&next);
    stored.extend(next_columns);
    let address = socket.inputs.iter().chain(&state).copied().collect_vec();
    board.begin("ROM");
    if address.len() <= chip.address_bits() {
        let images = Layout::on(chip, &Placement::default(), address.len())?.images(&stored);
        add_bank(board, chip, &address, &data, None, images)?;
    } else {
        let stages = spread::burn(spread::dense_table(&stored, address.len())?, chip)?;
        add_spread(board, chip, address, &data, stages)?;
    }
    registers::add(board, graph, socket, &next, &state)?;
    Ok(sources)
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
