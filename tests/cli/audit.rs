use serde_json::{Value, json};

use crate::lab::Lab;

fn swapped(value: usize, a: usize, b: usize) -> usize {
    value & !(1 << a | 1 << b) | (value >> a & 1) << b | (value >> b & 1) << a
}

/// The audit of an image after `damage`, which gives each address's byte.
fn damaged(lab: &Lab, command: &str, image: &[u8], damage: impl Fn(&[u8], usize) -> u8) -> Value {
    lab.write("dump", (0..image.len()).map(|at| damage(image, at)).collect::<Vec<u8>>());
    lab.json(1, &format!("{command} dump"))
}

#[test]
fn faults_on_the_bench_are_named() {
    let lab = Lab::new();
    let rows = (0..1024u32).map(|n| format!("{n},,{}\n", n * n * n / 7 % 65536));
    lab.write("cubes.csv", format!("n[9:0],,cube[15:0]\n{}", rows.collect::<String>()));
    for (make, image, audit) in [
        ("tictactoe rom", "tictactoe.bin", "tictactoe audit"),
        ("tictactoe rom --cover reachable", "tictactoe.bin", "tictactoe audit --cover reachable"),
        ("tictactoe wiring --style minimal", "tictactoe.bin", "tictactoe audit"),
        ("table rom cubes.csv", "table-1.bin", "table audit cubes.csv --index 1"),
    ] {
        lab.ends(0, &format!("{make} -o ."));
        lab.says(0, &format!("{audit} {image}"), "PASSED");
        let image = lab.bytes(image);
        let names = |words: [&str; 2], damage: fn(&[u8], usize) -> u8| {
            let diagnosis = damaged(&lab, audit, &image, damage)["diagnosis"].clone();
            assert!(
                words.iter().all(|word| diagnosis[0].to_string().contains(word)) && diagnosis[1].is_null(),
                "{make} {words:?}: {diagnosis}"
            );
        };
        names(["blank", "FF"], |_, _| 0xFF);
        names(["D2 (pin", "stuck low"], |image, at| image[at] & !4);
        names(["D1 (pin", "stuck high"], |image, at| image[at] | 2);
        names(["A7 (pin", "stuck low"], |image, at| image[at & !128]);
        names(["A3 (pin", "stuck high"], |image, at| image[at | 8]);
        names(["lines D0", "and D3"], |image, at| swapped(image[at].into(), 0, 3) as u8);
        names(["lines A1", "and A9"], |image, at| image[swapped(at, 1, 9)]);
    }
    lab.write("second", lab.bytes("table-1.hex"));
    assert_eq!(lab.json(0, "table audit cubes.csv second")["index"], 1);
}

#[test]
fn a_good_chip_that_fails_for_want_of_its_options_says_so() {
    let lab = Lab::new();
    lab.ends(0, "game rom nim --levels -o .");
    lab.says(0, "game audit nim game.bin --levels", "PASSED");
    lab.says(1, "game audit nim game.bin", "such as --chip or --levels, give audit the same");
}

#[test]
fn a_corner_in_the_trap_is_shown_to_lose_and_another_edge_passes() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe rom -o .");
    let (mut image, trap) = (lab.bytes("tictactoe.bin"), 0x101 | 0x10 << 9);
    let report =
        damaged(&lab, "tictactoe audit", &image, |image, at| if at == trap { 0x63 } else { image[at] });
    assert_eq!(report["shortest_loss"]["moves"].as_array().unwrap()[..5], [1, 5, 9, 3, 7]);
    assert!(
        report["wrong_bytes"] == 1
            && report["diagnosis"] == json!([])
            && report["wins_human_first"] != "866/945"
    );
    image[trap] = 0x66;
    lab.write("dump", image);
    lab.says(0, "tictactoe audit dump", "866/945");
}

#[test]
fn dumps_are_read_as_other_tools_write_them() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe rom -o .");
    for format in ["-intel", "-intel -address-length=3", "-motorola -address-length=4"] {
        lab.tool(&format!("srec_cat tictactoe.bin -binary -unfill 0xFF -o dump.bin {format}"));
        assert_eq!(lab.json(0, "tictactoe audit dump.bin")["missing_bytes"], (1 << 18) - 8533);
    }
    lab.write("short", [0x40; 200]);
    lab.says(2, "tictactoe audit short", "200 bytes, but a 27C020 holds 262144");
    lab.ends(0, "tictactoe rom --cover reachable -o .");
    lab.says(1, "tictactoe audit tictactoe.bin", "add --cover reachable");
}

#[test]
fn the_chips_of_a_board_with_several_pass_without_being_named() {
    let lab = Lab::new();
    lab.says(0, "game wiring dots-and-boxes -o .", "2 x SST39SF040");
    for dump in ["game-0.bin", "game-1.hex"] {
        lab.says(0, &format!("game audit dots-and-boxes {dump}"), "bytes of the SST39SF040 are right");
    }
    let flipped = |image: &[u8], at| image[at] ^ u8::from(at == 5);
    assert_eq!(
        damaged(&lab, "game audit dots-and-boxes", &lab.bytes("game-0.bin"), flipped)["wrong_bytes"],
        1
    );
}

#[test]
fn the_mirrored_copies_of_a_wrong_byte_are_not_blamed() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe rom --chip 27C040 --cover reachable -o .");
    let erased = |image: &[u8], at| if at == 1 { 0xFF } else { image[at] };
    let report = damaged(&lab, "tictactoe audit --cover reachable", &lab.bytes("tictactoe.bin"), erased);
    assert_eq!(report["wrong_bytes"], 1);
}

#[test]
fn a_capture_that_has_lost_lines_is_undecided_though_they_should_be_erased() {
    let lab = Lab::new();
    lab.write("t.csv", "a[5:0],,y[7:0]\n0-15,,7\n16-63,,255\n");
    lab.ends(0, "table rom t.csv -o .");
    let image = lab.bytes("table.bin");
    let line = |row: usize| format!("{:03x}:{}\n", 16 * row, format!(" {:02x}", image[16 * row]).repeat(16));
    for (rows, code, words) in [
        (&[0, 1, 2, 3][..], 0, "PASSED: the first 64 bytes"),
        (&[0, 1, 2], 4, "UNDECIDED: The file has no byte for 0x30"),
        (&[0, 2, 3], 4, "UNDECIDED: The file has no byte for 0x10"),
    ] {
        lab.write("capture", rows.iter().map(|&row| line(row)).collect::<String>());
        lab.says(code, "table audit t.csv capture", words);
    }
}

#[test]
fn a_good_chip_does_not_fail_for_what_its_dump_has_lost() {
    let lab = Lab::new();
    lab.ends(0, "game rom nim -o .");
    let image = lab.bytes("game.bin");
    let row = |(row, bytes): (usize, &[u8])| {
        let bytes: Vec<String> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{:08x}  {}  ||\n", 16 * row, bytes.join(" "))
    };
    let rows: Vec<String> =
        image.chunks(16).enumerate().map(row).chain([format!("{:08x}\n", image.len())]).collect();
    let played = image.iter().position(|&byte| byte != 0xFF).unwrap() / 16;
    let without = |lost: usize| [&rows[..lost], &rows[lost + 1..]].concat().concat();
    lab.write("dump", rows.concat());
    lab.says(0, "game audit nim dump", "PASSED: all");
    for lost in [played, rows.len() - 2] {
        lab.write("dump", without(lost));
        lab.says(4, "game audit nim dump", "may have lost lines");
    }
    lab.write("dump", without(rows.len() - 2).replace(&rows[played], &row((played, &[0xFF; 16]))));
    lab.says(1, "game audit nim dump", "FAILED");
    lab.write("dump", "unsigned char game_bin[] = {\n  0xff, 0xff\n};\n");
    lab.says(2, "game audit nim dump", "it is text, but in no form");
}

#[test]
fn s_records_that_have_lost_lines_are_undecided() {
    let lab = Lab::new();
    lab.write("t.csv", "a[6:0],,y[7:0]\n0-31,,7\n32-95,,255\n96-127,,9\n");
    lab.ends(0, "table rom t.csv -o .");
    // Our own file has a count and an end, and that of SRecord only a count.
    lab.tool("srec_cat table.bin -binary -o counted.srec");
    for file in ["table.srec", "counted.srec"] {
        let text = lab.text(file);
        let lines: Vec<&str> = text.lines().collect();
        lab.says(0, &format!("table audit t.csv {file}"), "PASSED: all");
        for (kept, lost) in [
            ([&lines[..1], &lines[2..]], "0x0"),
            ([&lines[..2], &lines[3..]], "0x20"),
            ([&lines[..4], &[]], "0x60"),
        ] {
            lab.write("dump", kept.concat().join("\n"));
            lab.says(4, "table audit t.csv dump", &format!("UNDECIDED: The file has no byte for {lost},"));
        }
        lab.write("dump", lines[..5].join("\n"));
        let said = lab.ends(0, "table audit t.csv dump");
        assert!(said.contains("PASSED: the first 128 bytes") && !said.contains("taken as erased"), "{said}");
    }
}

#[test]
fn a_gap_is_doubted_in_uncounted_records_that_list_erased_rows() {
    let lab = Lab::new();
    lab.write("t.csv", "a[6:0],,y[7:0]\n0-31,,7\n32-95,,255\n96-111,,9\n112-127,,255\n");
    lab.ends(0, "table rom t.csv -o .");
    let mut bad = lab.bytes("table.bin");
    bad[0x33] = 0;
    lab.write("bad.bin", bad);
    for format in ["-intel", "-motorola -disable=data-count -execution-start-address=0"] {
        let convert = |image: &str, filter: &str| {
            lab.tool(&format!("srec_cat {image} -binary {filter} -o dump {format} -output-block-size=16"));
        };
        for (image, lost) in [("table.bin", 0x00), ("table.bin", 0x60), ("bad.bin", 0x30)] {
            convert(image, &format!("-exclude {lost} {}", lost + 16));
            lab.says(4, "table audit t.csv dump", &format!("no byte for {lost:#X},"));
        }
        // Programs leave out every erased byte, the long runs of them, or only the last run.
        for filter in ["-unfill 0xFF", "-unfill 0xFF 16", "-crop 0 112"] {
            convert("table.bin", filter);
            lab.says(0, "table audit t.csv dump", "PASSED");
            convert("bad.bin", filter);
            lab.says(1, "table audit t.csv dump", "FAILED");
        }
    }
    // A count that is right shows that the gap is meant.
    lab.tool("srec_cat table.bin -binary -exclude 48 64 -o dump -output-block-size=16");
    lab.says(0, "table audit t.csv dump", "PASSED: all");
}

#[test]
fn a_wrong_high_byte_fails_though_the_low_byte_is_undecided() {
    let lab = Lab::new();
    lab.write("t.csv", "a[1:0],,y[15:0]\n0,,0x1234\n1,,0x5678\n2-3,,0xffff\n");
    lab.write("short.mem", "1234\n5678\n");
    let said = lab.ends(4, "table audit t.csv short.mem");
    assert!(!said.contains("is wrong") && !said.contains("only the mirrored"), "{said}");
    lab.edit("short.mem", "5678", "5778");
    lab.says(1, "table audit t.csv short.mem", "Byte 1 of the words, from the lowest, is wrong");
}
