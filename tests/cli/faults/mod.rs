//! The files in `tests/faults/`, which are written as users write them, each with its right result.

mod hardware;
mod language;
mod tables;
mod verdicts;
mod verilog;

use crate::lab::Lab;

/// A lab with all those files.
fn faults_lab() -> Lab {
    let lab = Lab::new();
    for kind in ["tables", "verdicts", "verilog"] {
        lab.copy_in(&format!("tests/faults/{kind}"), "");
    }
    lab
}

/// The first words of the one image that `rom` makes, cut to so many bits.
#[track_caller]
fn burned(lab: &Lab, design: &str, arguments: &str, count: usize, bits: u32) -> Vec<u8> {
    lab.ends(0, &format!("{design} rom {arguments} -o rom"));
    lab.says(0, &format!("{design} verify --from rom"), "PASSED");
    let image = lab.bytes(&format!("rom/{design}.bin"));
    image[..count].iter().map(|byte| byte & u8::MAX >> (8 - bits)).collect()
}
