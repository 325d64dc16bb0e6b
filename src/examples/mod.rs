//! The design and the target that docs/architecture.md shows.

mod dump;
mod parity;

use crate::designs::Design;
use crate::host::InMemory;
use crate::targets::wiring::Wiring;
use crate::targets::{Needs, Target};
use crate::verbs::{make, verify};
use dump::Dump;

const PARITY: parity::Options = parity::Options { bits: Some(5) };

fn passes(target: &impl Target, design: &dyn Design) -> bool {
    let (verification, _) = verify::fresh(&InMemory::default(), target, design, Default::default()).unwrap();
    verification.report().passed()
}

#[test]
fn the_manual_shows_these_very_files() {
    let manual = include_str!("../../docs/architecture.md");
    for file in [include_str!("parity.rs"), include_str!("dump.rs")] {
        assert!(manual.contains(&format!("```rust\n{file}```")));
    }
}

#[test]
fn each_works_with_what_was_there_before() {
    assert!(passes(&Wiring::default(), &PARITY));
    assert!(passes(&Dump {}, &crate::designs::game::tictactoe::Options::default()));
}

#[test]
fn a_wrong_line_is_caught() {
    let host = InMemory::default();
    let mut folder = make(&host, &Dump {}, &mut PARITY.unit(&host, Needs::ROMS).unwrap()).unwrap().0.folder;
    assert!(folder.text("parity.txt").unwrap().starts_with("0\n1\n1\n0\n"));
    folder.files.get_mut("parity.txt").unwrap()[6] = b'1';
    let report = verify::stored(&host, &Dump {}, &folder, &PARITY, Default::default()).unwrap().report();
    assert!(!report.passed() && report.to_string().contains("data_i=3"), "{report}");
}
