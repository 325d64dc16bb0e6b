//! Counts the LUTs of each built-in game on an iCEBreaker. `scripts/bench` runs it.

mod program;

use program::{Result, ludogate};

/// Each with its `--cover`. A larger game answers only the positions of the machine's own play.
const GAMES: [(&str, &str); 14] = [
    ("chomp", "all"),
    ("connect4", "reachable"),
    ("dodgem", "all"),
    ("dots-and-boxes", "reachable"),
    ("hex", "all"),
    ("hexapawn", "all"),
    ("kalah", "reachable"),
    ("misere", "all"),
    ("mu-torere", "all"),
    ("nim", "all"),
    ("notakto", "all"),
    ("pong-hau-ki", "all"),
    ("tapatan", "all"),
    ("tictactoe", "all"),
];

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    println!("| Game | Cover | LUT4s on an iCEBreaker, with the shell |\n|---|---|--:|");
    for (game, cover) in GAMES {
        let report =
            ludogate(folder.path(), &["game", "fpga", game, "--board", "icebreaker", "--cover", cover])?;
        println!("| `{game}` | {cover} | {} |", report["luts"]);
    }
    Ok(())
}
