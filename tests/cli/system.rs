use crate::lab::{Lab, printed};

#[test]
fn bad_input_names_the_cause_and_leaves_earlier_outputs_whole() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe rom -o out");
    lab.write("mine.txt", "notes");
    for (line, words) in [
        ("tictactoe move XXXX.....", "take turns"),
        ("tictactoe move XXXOOO...", "play stops"),
        ("tictactoe move XXXOO....", "is over"),
        ("tictactoe rom --chip 27C02O -o out", "did you mean 27C020"),
        ("tictactoe rom --chip 27C512 -o out", "these fit: 27C020, SST39SF020A, 27C040"),
        ("tictactoe rom --data-order 0,0,1,2,3,4,5,6 -o out", "twice"),
        ("tictactoe rom -o mine.txt/below", "cannot write"),
        ("tictactoe fpga --board icestik", "did you mean icestick"),
        ("tictactoe verify --level gate --style minimal", "go with level gate"),
        ("tictactoe verify --from out --chip 27C040", "another chip"),
        ("tictactoe verify --vcd mine.txt", "not written by ludogate"),
        ("ca run -o mine.txt", "not written by ludogate"),
        ("ca run --rule 256", "256"),
        ("ca run --init '0|12|0'", "neither a string"),
        ("ca run --init '|1|0'", "cannot be empty"),
        ("ca run --steps 1000000", "--last with `ca run`"),
        ("ca run --steps 18446744073709551615 --last", "at most"),
        ("ca build --width 0", "from 1 to 16384"),
        ("ca rom --width 21", "smaller --width"),
        ("ca wiring --style minimal", "only tic-tac-toe"),
        ("takeaway solve 3 3 0", "must be from 1"),
        ("takeaway solve 3 3 1 --larsson 40,0", "0 to 31"),
        ("tetris rom --form cascade", "use --form flat"),
        ("tetris analyze --size 3", "such as 3x4"),
        ("table build", "name the FILE of the table"),
        ("automaton build nowhere.json", "cannot read nowhere.json"),
    ] {
        let error = lab.json(2, line)["error"].to_string();
        assert!(error.contains(words), "{line}: {error}");
    }
    assert!(
        !lab.ends(0, "tictactoe verify --from out").contains("warning") && lab.text("mine.txt") == "notes"
    );
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let lab = Lab::new();
    for line in [
        "tictactoe wiring",
        "tetris build --form cascade",
        "ca wiring --width 3 --style gates",
        "table build examples/seven_segment.csv --form logic",
    ] {
        let [first, second] = ["a", "b"].map(|folder| {
            lab.ends(0, &format!("{line} -o {folder}"));
            lab.text(&format!("{folder}/manifest.json"))
        });
        assert_eq!(first, second);
    }
}

#[test]
fn a_missing_tool_and_a_wrong_override_are_told_apart() {
    let lab = Lab::new();
    for (variable, value, words) in [
        ("PATH", "", "not found on the PATH"),
        ("VERILATOR", "nowhere", "VERILATOR is set to"),
        ("VERILATOR", "false", "failed"),
    ] {
        let mut command = lab.command("ca verify");
        command.env(variable, value);
        assert!(printed(command, 3).contains(words));
    }
    lab.write("old", "#!/bin/sh\necho Verilator 4.038 2020-07-11\n");
    lab.tool("chmod +x old");
    let mut command = lab.command("ca verify");
    command.env("VERILATOR", lab.path("old"));
    assert!(printed(command, 3).contains("is too old"));
    let verilator = lab.json(0, "doctor")["tools"][0].clone();
    assert!(
        verilator["version"].as_str().unwrap().starts_with("Verilator 5")
            && verilator["install"] == "apt install verilator"
    );
}

#[test]
fn lists_and_completions() {
    let lab = Lab::new();
    let chips = lab.json(0, "chips");
    let usual = chips["chips"].as_array().unwrap().iter().find(|chip| chip["name"] == "27C020");
    assert_eq!(usual.unwrap()["bytes"], 262_144);
    assert_eq!(lab.json(0, "boards")["boards"][1]["luts"], 1280);
    lab.write("completions.bash", lab.ends(0, "completions bash"));
    assert!(lab.tool("bash -c '. completions.bash; complete -p ludogate'").contains("_ludogate"));
}

#[test]
fn roms_and_boards_are_verified_with_no_outside_program() {
    let lab = Lab::new();
    let table = "table verify examples/seven_segment.csv";
    for line in [
        "tictactoe verify --level wiring",
        "game verify hexapawn --level rom",
        &format!("{table} --level pcb"),
    ] {
        let mut command = lab.command(line);
        command.env("PATH", "");
        assert!(printed(command, 0).contains("PASSED"), "{line}");
    }
}

#[test]
fn a_command_that_is_kept_waiting_shows_that_on_a_terminal_alone() {
    let lab = Lab::new();
    let program = env!("CARGO_BIN_EXE_ludogate");
    lab.write(
        "slow",
        format!("(sleep 3; cat examples/full_adder.csv) | '{program}' table rom /dev/stdin -o rom"),
    );
    let mut on_a_terminal = lab.other("python3 -c 'import pty; pty.spawn([\"sh\", \"slow\"])'");
    on_a_terminal.env("TERM", "xterm");
    let shown = printed(on_a_terminal, 0);
    assert!(shown.contains("working") && shown.contains("burn it with"), "{shown}");
    assert!(!lab.tool("sh slow").contains("working"));
}

#[test]
#[ignore = "slow"]
fn every_design_with_every_verb_passes_or_says_what_would() {
    let designs = [
        "tictactoe",
        "game nim",
        "ca",
        "life",
        "takeaway",
        "triangle",
        "tetris",
        "automaton examples/five_states.json",
        "table examples/seven_segment.csv",
        "verilog examples/traffic_light.v",
    ];
    let mut refused = Vec::new();
    for (design, verb) in
        itertools::iproduct!(designs, ["build", "rom", "gal", "wiring", "pcb", "fpga", "minimize --effort 5"])
    {
        let lab = Lab::new();
        let (name, file) = design.split_once(' ').unwrap_or((design, ""));
        let made = lab.command(&format!("{name} {verb} {file} -o out")).output().unwrap();
        let complaint = String::from_utf8_lossy(&made.stderr);
        if made.status.success() {
            lab.says(0, &format!("{name} verify --from out"), "PASSED");
        } else {
            // A way out follows the cause, after a semicolon.
            assert!(made.status.code() == Some(2) && complaint.contains("; "), "{name} {verb}: {complaint}");
            println!("{name} {verb}: {complaint}");
            refused.push(format!("{name} {verb}").replace(" --effort 5", ""));
        }
    }
    assert_eq!(refused, ["ca minimize", "tetris minimize", "automaton minimize", "verilog minimize"]);
}
