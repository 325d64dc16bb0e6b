//! Files as people really save them, each with its right reading.

use serde_json::{Value, json};

use crate::lab::Lab;

fn lab() -> Lab {
    let lab = Lab::new();
    lab.copy_in("tests/files", "");
    lab
}

/// The report of `table rom`, and the first bytes of its one image.
fn burn(lab: &Lab, arguments: &str, count: usize) -> (Value, Vec<u8>) {
    let report = lab.json(0, &format!("table rom {arguments} -o out"));
    (report, lab.bytes("out/table.bin")[..count].to_vec())
}

#[test]
fn tables_give_these_bytes_and_these_warnings() {
    let lab = lab();
    let (off, on) = (0xFE, 0xFF);
    for (arguments, bytes, warning) in [
        ("digital-primes.csv --unlisted any", &[on; 8][..], "never 0"),
        ("digital-primes.csv --unlisted 0", &[off, off, off, on, on, on, off, on], ""),
        ("digital-primes-2.csv --unlisted 0", &[0xFC, 0xFD, 0xFE, 0xFF], "the 1 wins"),
        ("row-typed-twice.csv --unlisted any", &[off, off, on, on], ""),
        ("row-typed-twice.csv --unlisted off", &[off, off, off, on], ""),
        ("row-typed-twice.csv --unlisted 1", &[off, off, on, on], ""),
        ("ascending-pins.csv", &[0xFC, 0xFD, 0xFC, 0xFC], ""),
        ("verilog-literals.csv --unlisted 0", &[0xFA, 0xF3, 0xF0, 0xF0], ""),
        ("logisim-table.txt", &[off, off, off, off, on, on, off, off], ""),
        ("opo-phase.pla", &[0xFE, 0xFE, 0xFE, 0xFD], ""),
        ("title.pla", &[off, on, off, off], ""),
        ("short-ob.pla", &[0xFC, 0xFE, 0xFC, 0xFC], ".ob names only 1 of 2"),
    ] {
        let (report, image) = burn(&lab, arguments, bytes.len());
        assert_eq!(image, bytes, "{arguments}");
        let warnings = report["warnings"].as_array().cloned().unwrap_or_default();
        assert_eq!(warnings.is_empty(), warning.is_empty(), "{arguments}: {warnings:?}");
        assert!(
            warning.is_empty() || warnings.iter().any(|said| said.as_str().unwrap().contains(warning)),
            "{warnings:?}"
        );
    }
    for (file, words) in [
        ("digital-primes.csv", "--unlisted 0"),
        ("row-typed-twice.csv", "1 of 4 addresses are unlisted, the first being 0x2 (a=1 b=0)"),
        ("dash-is-off.csv", "never 0, so a ROM holds them at 1: \"HLT\", \"MI\", \"RO\""),
        ("hash-signal.csv", "column 5 (\"#OE\") holds bits"),
        ("binary-without-zeros.csv", "might be two or ten"),
        ("cut-short.pla", ".p says 3 terms, but there are 1"),
    ] {
        lab.says(2, &format!("table rom {file}"), words);
    }
    lab.says(2, "table rom digital-primes-2.csv", "--unlisted 0");
    lab.says(2, "table rom row-typed-twice.csv --unlisted error", "the first being 0x2");
    lab.says(2, "table rom first-row-typo.csv", "line 2");
}

#[test]
fn unlisted_microcode_need_not_halt_the_cpu() {
    let lab = lab();
    let words = |arguments: &str| {
        let unlisted = lab.json(0, &format!("table rom {arguments} -o out"))["unlisted"].clone();
        lab.ends(0, "table verify --from out");
        (unlisted, lab.bytes("out/table-1.bin"), lab.bytes("out/table-0.bin"))
    };
    let halts = |high: &[u8]| high[..512].iter().filter(|&&byte| byte >= 0x80).count();
    let (unlisted, high, _) = words("microcode-unlisted-rows-halt.csv --unlisted any");
    assert_eq!((unlisted, halts(&high)), (json!(366), 370));
    let (_, high, low) = words("microcode-unlisted-rows-halt.csv --unlisted off");
    assert_eq!((halts(&high), high[7], low[7]), (4, 0b0111_1111, 0b1010_0111));
    assert_eq!(words("microcode-default-row.csv"), (json!(0), high, low));
}

#[test]
fn names_keep_their_polarity_and_are_given_their_pins() {
    let lab = lab();
    lab.ends(0, "table build polarity.csv -o verilog");
    let report = lab.json(0, "table wiring polarity.csv --chip 27C64 -o board");
    for name in ["OE_n", "WE_n", "CS_n", "RD_n", "OE"] {
        assert!(lab.text("verilog/table.v").contains(&format!("wire {name} =")), "{name}");
        assert!(lab.text("board/wiring.csv").contains(&format!("\n{},", name.to_uppercase())), "{name}");
    }
    assert!(
        report["pins"]
            .as_array()
            .unwrap()
            .contains(&json!({"name": "/OE", "chip": "U1", "line": "D4", "pin": 16}))
    );
    let placed = "table rom polarity.csv --address-order 12 --data-order 7,6,5,4,3,2,1,0";
    lab.says(0, placed, "a    table.bin, A12 (pin 2)\n  OE   table.bin, D7 (pin 19)");
    lab.says(0, placed, "/OE  table.bin, D3 (pin 15)");
}

#[test]
fn dumps_are_read_and_only_what_they_hold_is_judged() {
    let lab = lab();
    for (table, dump, old, new) in [
        ("examples/seven_segment.csv", "logisim-v3.txt", "b0", "b1"),
        ("examples/seven_segment.csv", "logisim-v2-16.txt", "b0", "b1"),
        ("examples/seven_segment.csv", "serial-dump.txt", "0f0:  fe", "0f0:  fc"),
        ("wide.csv", "logisim-16-bit.txt", "1408", "1508"),
        ("four-bytes.csv --unlisted any", "one-digit.mem", "5", "6"),
    ] {
        let said = lab.ends(0, &format!("table audit {table} {dump}"));
        assert_eq!(
            said.contains("only the mirrored copies are absent"),
            !table.starts_with("four-bytes"),
            "{said}"
        );
        lab.edit(dump, old, new);
        assert_eq!(lab.json(1, &format!("table audit {table} {dump}"))["wrong_bytes"], 1, "{dump}");
    }
}

#[test]
fn inverted_reversed_and_unwritten_data_are_diagnosed() {
    let lab = lab();
    let (_, image) = burn(&lab, "examples/seven_segment.csv", 8192);
    let diagnosis = |damage: &dyn Fn(usize, u8) -> u8| {
        lab.write(
            "dump",
            image.iter().enumerate().map(|(address, &byte)| damage(address, byte)).collect::<Vec<u8>>(),
        );
        lab.json(1, "table audit examples/seven_segment.csv dump")["diagnosis"].to_string()
    };
    assert!(diagnosis(&|_, byte| !byte).contains("inverted"));
    assert!(diagnosis(&|_, byte| byte.reverse_bits()).contains("reversed"));
    assert!(
        diagnosis(&|address, byte| if address < 0x40 { 0xFF } else { byte })
            .contains("from 0x0 to 0x39 is unwritten")
    );
    assert!(
        diagnosis(&|address, byte| if address < 16 { byte } else { 0xFF })
            .contains("only the mirrored copies")
    );
}

#[test]
fn generators_and_patterns_lose_nothing() {
    let lab = lab();
    let files =
        [("mixed-permutation", 24), ("listlist", 24), ("product", 2), ("pasted-echo", 24), ("monoid", 5)];
    for (file, elements) in files.into_iter().chain([("backslash", 24), ("range", 8), ("permutations", 24)]) {
        assert_eq!(
            lab.json(0, &format!("automaton analyze {file}.g --elements"))["elements"],
            elements,
            "{file}"
        );
    }
    lab.says(2, "ca run --pattern three-state.rle", "third state");
    lab.says(0, "ca run --pattern tall-header.rle", "the last row, which is the one that runs, is empty");
}

#[test]
fn a_workbook_is_refused_as_no_text_by_every_reader() {
    let lab = Lab::new();
    lab.tool("python3 -m zipfile -c book.xlsx examples");
    for command in [
        "table rom",
        "tetris compute",
        "game solve",
        "verilog build",
        "automaton analyze",
        "life run --pattern",
        "ca run --pattern",
        "ca fpga --board",
        "ca rom --chip",
    ] {
        lab.says(2, &format!("{command} book.xlsx"), "book.xlsx: this is not a text file");
    }
}
