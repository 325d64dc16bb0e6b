//! A clockless Nim player for three heaps of up to seven, judged by searching the game tree.

use std::path::Path;

use ludogate::{Builder, Circuit, Design, Expr, Report, Result};

fn player() -> Result<Circuit> {
    let mut builder = Builder::new("nim", "The heaps after a winning move; unchanged if there is none.");
    let heaps = ["a", "b", "c"].map(|name| (name, builder.input(&format!("{name}_i"), 3)));
    let sum = builder.wire("sum", &heaps[0].1 ^ &heaps[1].1 ^ &heaps[2].1);
    let mut moved = Expr::constant(1, 0);
    for (name, heap) in heaps {
        let wanted = builder.wire(&format!("{name}_wanted"), &heap ^ &sum);
        let takes = builder.wire(&format!("{name}_takes"), wanted.less_than(&heap) & !&moved);
        builder.output(&format!("{name}_o"), takes.select(&wanted, &heap));
        moved = moved | takes;
    }
    builder.finish()
}

fn moves(heaps: [u64; 3]) -> impl Iterator<Item = [u64; 3]> {
    let leave =
        move |at: usize, left: u64| [0, 1, 2].map(|other| if other == at { left } else { heaps[other] });
    (0..3).flat_map(move |at| (0..heaps[at]).map(move |left| leave(at, left)))
}

/// Whether the player to move loses.
fn lost(heaps: [u64; 3]) -> bool {
    !moves(heaps).any(lost)
}

/// Writes the Verilog and ROM images under `folder`, and verifies both.
pub fn run(folder: &Path) -> Result<[Report; 2]> {
    let nim = Design::from_circuit(player()?, |before, after| {
        let mut winning = moves([before[0], before[1], before[2]]).filter(|&next| lost(next)).peekable();
        if winning.peek().is_none() { after == before } else { winning.any(|next| next == after) }
    });
    nim.build(folder.join("verilog"))?;
    nim.rom(None, folder.join("rom"))?;
    Ok([nim.verify(folder.join("verilog"))?, nim.verify(folder.join("rom"))?])
}

fn main() -> Result<()> {
    run(Path::new("build/nim")).map(|[verilog, rom]| print!("Verilog: {verilog}ROM: {rom}"))
}
