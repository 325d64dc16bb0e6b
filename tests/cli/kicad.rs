//! KiCad 9 as the judge of our projects. These run only when asked for, since KiCad 9 is not among Debian 12's own packages.

use std::collections::BTreeSet;

use assert_cmd::assert::Assert;
use serde_json::Value;

use crate::lab::Lab;

fn kicad(lab: &Lab, arguments: &str) -> Assert {
    at_home(lab, &format!("kicad-cli {arguments}"))
}

/// KiCad gets a home and a temporary folder of its own, since two that start at once race to make their folders there.
fn at_home(lab: &Lab, line: &str) -> Assert {
    let home = lab.path("home");
    std::fs::create_dir_all(&home).unwrap();
    let mut command = lab.other(line);
    for variable in ["HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
        command.env(variable, &home);
    }
    command.assert().success()
}

/// The kinds of all that ERC, DRC and schematic parity report, at any severity.
fn complaints(lab: &Lab, design: &str) -> BTreeSet<String> {
    let report = |check: &str, file: &str| -> Value {
        // With no schematic, the parity check says so on standard error and succeeds.
        kicad(lab, &format!("{check} --severity-all --format json -o report.json {design}.{file}"))
            .stderr("");
        serde_json::from_str(&lab.text("report.json")).unwrap()
    };
    let (erc, drc) = (report("sch erc", "kicad_sch"), report("pcb drc --schematic-parity", "kicad_pcb"));
    let of_sheets = erc["sheets"].as_array().unwrap().iter().map(|sheet| &sheet["violations"]);
    let lists = of_sheets.chain(["violations", "unconnected_items", "schematic_parity"].map(|key| &drc[key]));
    lists
        .flat_map(|list| list.as_array().unwrap())
        .map(|complaint| complaint["type"].as_str().unwrap().into())
        .collect()
}

pub fn passes(commands: &[&str]) {
    for command in commands {
        let lab = Lab::new();
        lab.ends(0, &format!("{command} -o ."));
        assert_eq!(complaints(&lab, command.split(' ').next().unwrap()), BTreeSet::new(), "{command}");
    }
}

#[test]
#[ignore = "needs KiCad 9"]
fn tictactoe_passes_with_a_rom_on_each_panel() {
    for (style, panel) in itertools::iproduct!(["classic", "minimal"], ["header", "switches", "hall"]) {
        passes(&[&format!("tictactoe pcb --style {style} --panel {panel}")]);
    }
}

#[test]
#[ignore = "needs KiCad 9"]
fn surface_mount_boards_and_a_game_with_no_rom_pass() {
    passes(&[
        "tictactoe pcb --mount smd",
        "game pcb pong-hau-ki --panel hall --mount smd",
        "verilog pcb examples/td4.v --mount smd",
        "tictactoe pcb --style gates --cover reachable",
    ]);
}

#[test]
#[ignore = "needs KiCad 9"]
fn clocked_designs_and_users_tables_pass() {
    passes(&[
        "tetris pcb",
        "verilog pcb examples/traffic_light.v --style gates",
        "verilog pcb examples/td4.v --clock 10 --panel switches",
        "verilog pcb examples/program_counter.v --panel none",
        "verilog pcb examples/microcode.v --chip 27C800",
        "verilog pcb examples/td4.v --style gal",
        "table pcb examples/seven_segment.csv --style gal",
        "table pcb examples/seven_segment.csv",
        "game pcb hexapawn --levels",
        "game pcb nim --levels",
        "game pcb kalah --cover reachable",
        "tictactoe pcb --chip 28C256 --decoder 154",
    ]);
}

#[test]
#[ignore = "needs KiCad 9"]
fn each_of_its_checks_catches_a_planted_fault() {
    let lab = Lab::new();
    lab.ends(0, "tetris pcb -o .");
    let first_line = |file: &str, start: &str| {
        lab.text(file).lines().find(|line| line.contains(start)).unwrap().to_owned()
    };
    // Ground has vias to spare.
    let on_ground = first_line("tetris.kicad_pcb", " \"GND\")").trim().replace(" \"GND\"", "");
    let board = lab.text("tetris.kicad_pcb");
    let via = board.lines().find(|line| line.contains("(via (at") && !line.contains(&on_ground)).unwrap();
    for (file, old, new, complaint) in [
        ("tetris.kicad_sch", &*first_line("tetris.kicad_sch", "(no_connect (at"), "", "pin_not_connected"),
        ("tetris.kicad_sch", "(label \"STEP_RC\"", "(label \"OTHER\"", "net_conflict"),
        ("tetris.kicad_pcb", via, "", "unconnected_items"),
        ("tetris.kicad_pcb", "(width 0.25) (layer \"F.Cu\")", "(width 0.1) (layer \"F.Cu\")", "track_width"),
        ("tetris.kicad_pcb", "(width 0.25) (layer \"F.Cu\")", "(width 6) (layer \"F.Cu\")", "shorting_items"),
    ] {
        let right = lab.text(file);
        lab.edit(file, old, new);
        let found = complaints(&lab, "tetris");
        assert!(found.contains(complaint), "{new:?} in place of {old:?} gives {found:?}");
        lab.write(file, right);
    }
}

/// Has KiCad plot the board of `verilog` into its zip.
fn plot(lab: &Lab, options: &str) {
    std::fs::remove_dir_all(lab.path("plot")).ok();
    kicad(lab, &format!("pcb export gerbers {options} -o plot/ verilog.kicad_pcb"));
    kicad(lab, "pcb export drill -o plot/ verilog.kicad_pcb");
    let files = std::fs::read_dir(lab.path("plot")).unwrap().flatten();
    let layers = files
        .map(|file| (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap()));
    crate::pcb::rezip(lab, "verilog-gerbers.zip", &layers.collect());
}

#[test]
#[ignore = "needs KiCad 9"]
fn what_it_plots_after_an_edit_passes_unless_the_edit_does_harm() {
    const VERIFY: &str = "verilog verify --from .";
    let lab = Lab::new();
    lab.write("edit.py", include_str!("kicad_edits.py"));
    lab.ends(0, "verilog pcb examples/traffic_light.v --mount smd -o .");
    for options in ["", "--board-plot-params", "--no-protel-ext --subtract-soldermask"] {
        plot(&lab, options);
        lab.says(0, VERIFY, "The copper joins the pins");
    }
    let original = lab.text("verilog.kicad_pcb");
    for (edit, code, words) in [
        ("pour", 0, "PASSED"),
        ("curves", 0, "PASSED"),
        ("nudge_screw", 1, "a screw hole is no longer where the case has it"),
        ("nudge_capacitor", 1, "the placement file puts C1 beside its pads"),
        ("turn_lamp", 1, "are shorted"),
        ("stretch_lamp", 1, "do not lie as its pins do"),
        ("relabel", 1, "the value \"74HCT00\""),
        ("text_on_pad", 1, "the silkscreen prints on"),
        ("nudge_lamp", 1, "the case is cut for D"),
    ] {
        lab.write("verilog.kicad_pcb", &original);
        at_home(&lab, &format!("/usr/bin/python3 edit.py verilog.kicad_pcb {edit}"));
        plot(&lab, "");
        lab.says(code, VERIFY, words);
    }
    std::fs::remove_file(lab.path("case.svg")).unwrap();
    lab.says(0, VERIFY, "These parts have been moved: D");
}
