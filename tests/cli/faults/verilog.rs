use super::{burned, faults_lab};

/// The arguments, the bits of the address and of the data, and the right word at each address.
type Case = (&'static str, u32, u32, fn(u8) -> u8);

#[test]
fn each_clockless_module_burns_what_the_language_gives() {
    let lab = faults_lab();
    let cases: [Case; 16] = [
        ("unique-case.v", 2, 3, |op| [0, 1, 2, 4][usize::from(op)]),
        ("full-case.v", 8, 8, |i| [1, 2, 4, 0][usize::from(i % 4)]),
        ("negative-bound.v", 3, 8, |i| [0, 1, 4, 9, 16, 9, 4, 1][usize::from(i)]),
        ("x-in-condition.v", 8, 8, |i| if i % 8 == 3 { 0x11 } else { 0x22 }),
        ("case-equality.v", 2, 1, |_| 0),
        ("port-name.v", 3, 1, |i| i >> (2 - i % 2) & 1),
        ("divide.v", 6, 3, |i| (i / 8).checked_div(i % 8).unwrap_or(7)),
        ("bit-out-of-range.v", 8, 8, |i| 1u8.checked_shl((i % 16).into()).unwrap_or(0)),
        ("power.v", 8, 8, |i| i.wrapping_mul(i)),
        ("table-in-initial.v", 8, 8, |i| match i % 16 {
            5 => 99,
            k if k % 3 == 0 => k,
            _ => 0,
        }),
        ("fill-then-read.v", 3, 8, |i| *[0xA9, 0x01, 0x60].get(usize::from(i)).unwrap_or(&0xEA)),
        ("with-testbench.v --top odd", 3, 1, |i| i.count_ones() as u8 % 2),
        ("two-files-top.v two-files-part.v", 3, 1, |i| (i == 7).into()),
        ("escaped-module.v", 2, 1, |i| (i == 0).into()),
        ("spare-outputs.v", 2, 2, |page| [1, 3, 3, 2][usize::from(page)]),
        ("mixed-assignments.v", 3, 2, |call| 8 - call.leading_zeros() as u8),
    ];
    for (arguments, address_bits, data_bits, word) in cases {
        let right: Vec<u8> = (0..=u8::MAX).take(1 << address_bits).map(word).collect();
        assert_eq!(burned(&lab, "verilog", arguments, right.len(), data_bits), right, "{arguments}");
    }
    assert_eq!(lab.json(0, "verilog rom divide.v")["dont_cares"], 24);
}

#[test]
fn no_word_of_synthesis_takes_the_defaults_away() {
    let lab = faults_lab();
    let text = lab.text("unique-case.v");
    for case in ["priority case (op)", "unique0 case (op)", "(* full_case, parallel_case *) case (op)"] {
        lab.write("m.v", text.replace("unique case (op)", case));
        assert_eq!(burned(&lab, "verilog", "m.v", 4, 3), [0, 1, 2, 4], "{case}");
    }
}

#[test]
fn users_names_never_reach_cpp() {
    let lab = faults_lab();
    lab.write(
        "m.v",
        "module errno(input EOF, name, X, output NULL); assign NULL = EOF ^ name & X; endmodule",
    );
    for file in ["m.v", "escaped-module.v"] {
        lab.says(0, &format!("verilog verify {file} --level rtl"), "PASSED");
    }
}

#[test]
fn a_refusal_names_the_bit_or_the_character_and_its_line() {
    let lab = faults_lab();
    lab.says(2, "verilog rom one-bit-undriven.v", "seg[7] (line 1) has no driver");
    lab.says(2, "verilog rom pasted-character.v", "line 2: the character ’ (U+2019)");
}

#[test]
fn an_image_starts_rightly_from_a_cleared_register() {
    let lab = faults_lab();
    let image = burned(&lab, "verilog", "initial-value.v", 16, 6);
    let words = std::iter::successors(Some(image[1]), |word| Some(image[usize::from(word >> 3 << 1 | 1)]));
    assert_eq!(words.take(5).map(|word| word % 8).collect::<Vec<_>>(), [1, 2, 4, 1, 2]);
    for file in ["initial-value.v", "no-start.v"] {
        lab.says(0, &format!("verilog rom {file}"), "the register must be cleared at power-up");
    }
}

#[test]
fn each_clocked_module_passes_as_verilog_and_as_a_board() {
    let lab = faults_lab();
    for file in ["async-reset", "set-and-clear", "two-resets", "initial-value", "no-start", "no-reset-slow"] {
        for options in ["--level rtl", "--level wiring", "--style gates"] {
            assert_eq!(lab.json(0, &format!("verilog verify {file}.v {options}"))["proved"], true);
        }
    }
}

#[test]
fn set_comes_before_clear_as_in_icarus() {
    let lab = faults_lab();
    lab.ends(0, "verilog build set-and-clear.v -o out");
    lab.write(
        "bench.v",
        "module bench; reg clk = 0, raise = 0, drop = 0; wire q; flag it(.clk(clk), .raise(raise), .drop(drop), .d(1'b0), .q(q));
         initial begin #1 drop = 1; #1 $write(q); raise = 1; #1 $write(q); drop = 0; #1 raise = 0; #1 $write(q);
         clk = 1; #1 $write(q); end endmodule",
    );
    for file in ["set-and-clear.v", "out/verilog.v"] {
        lab.tool(&format!("iverilog -o bench {file} bench.v"));
        assert_eq!(lab.tool("vvp bench"), "0110", "{file}");
    }
}
