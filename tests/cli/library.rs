#[expect(dead_code, reason = "its main is not called")]
#[path = "../../examples/mu_torere.rs"]
mod mu_torere;
#[expect(dead_code, reason = "its main is not called")]
#[path = "../../examples/nim.rs"]
mod nim;
#[expect(dead_code, reason = "its main is not called")]
#[path = "../../examples/seven_segment.rs"]
mod seven_segment;

use ludogate::{Builder, Design, Error, Io, Product, Style};

use crate::lab::Lab;

#[test]
fn the_examples_pass() {
    let lab = Lab::new();
    assert!(
        nim::run(&lab.path("nim"))
            .unwrap()
            .iter()
            .all(|report| report.passed() && report.json().contains("\"vectors\":512"))
    );
    let [solved, verified] = mu_torere::run(&lab.path("mu")).unwrap();
    assert!(
        ["\"positions\":1180,", "\"value\":\"draw\""].iter().all(|fact| solved.json().contains(fact))
            && verified.passed()
    );
    assert!(seven_segment::run(&lab.path("decoder")).unwrap().passed());
}

#[test]
fn a_closure_gets_every_output_and_another_closure_rejects_them() {
    let lab = Lab::new();
    let [gray, plain] = [1, 9]
        .map(|shift| Design::from_fn("gray", 4, 4, |n| (n < 12).then_some((n ^ n >> shift).into())).unwrap());
    gray.wiring(Style::Gates, None, lab.path("board")).unwrap();
    gray.fpga("icestick", Io::Pins, lab.path("fpga")).unwrap();
    for folder in ["board", "fpga"].map(|name| lab.path(name)) {
        assert!(gray.verify(&folder).unwrap().passed() && !plain.verify(&folder).unwrap().passed());
    }
    assert!(matches!(Design::from_fn("big", 4, 2, |n| Some(n.into())), Err(Error::Input(_))));
    assert!(matches!(Design::built_in(["ca", "--rule", "300"]), Err(Error::Input(_))));
}

#[test]
fn a_wrong_circuit_is_never_written() {
    let lab = Lab::new();
    let mut builder = Builder::new("adder", "");
    let (a, b) = (builder.input("a_i", 3), builder.input("b_i", 3));
    builder.output("sum_o", a | b);
    let adder =
        Design::from_circuit(builder.finish().unwrap(), |given, got| got[0] == (given[0] + given[1]) % 8);
    for result in [
        adder.build(lab.path("out")),
        adder.rom(None, lab.path("out")),
        adder.wiring(Style::Classic, None, lab.path("out")),
        adder.fpga("icestick", Io::Pins, lab.path("out")),
    ] {
        assert!(matches!(result, Err(Error::Fault(_))) && !lab.path("out").exists());
    }
}

#[test]
fn every_operator_means_what_it_says() {
    let mut builder = Builder::new("mix", "");
    let a = builder.input("a_i", 3);
    let b = builder.input("b_i", 3);
    builder.output("sum_o", &a * &b + (&a - b.clone()));
    builder.output("bits_o", (!&a & &b) | (a ^ !b));
    assert!(format!("{builder:?}").contains("mix"));
    let design = Design::from_circuit(builder.finish().unwrap(), |given, got| {
        let (a, b) = (given[0], given[1]);
        got == [(a * b + 8 + a - b) % 8, (!a & b | a ^ !b) % 8]
    });
    let lab = Lab::new();
    design.rom(None, lab.path("rom")).unwrap();
    assert!(design.verify(lab.path("rom")).unwrap().passed(), "{design:?}");
    let words = ["ca", "--rule=30", "--width", "5", "--edge", "ZERO"];
    assert_eq!(Design::built_in(words).unwrap().circuit().unwrap().name(), "ca");
}

#[test]
fn files_are_made_and_checked_in_memory() {
    let squares = Design::from_fn("squares", 4, 8, |n| Some((n * n).into())).unwrap();
    for product in
        [Product::Rom(None), Product::Wiring(Style::Classic, None), Product::Pcb(Style::Classic, None)]
    {
        let mut files = squares.files(product).unwrap();
        assert!(squares.verify_files(files.clone()).unwrap().passed(), "{product:?}");
        files.get_mut("squares.bin").unwrap()[3] ^= 1;
        assert!(!squares.verify_files(files).unwrap().passed(), "{product:?}");
    }
    assert!(matches!(squares.verify_files(squares.files(Product::Verilog).unwrap()), Err(Error::Tool(_))));
}
