//! Games that are given by a script, and the levels that a child can beat.

use serde_json::json;

use crate::lab::Lab;

/// A file whose line 7 is the `body` of `moves`, and whose line 9 is `result`.
fn with_moves(body: &str, result: &str) -> String {
    format!(
        "grid = '3x1'\nstates = 4\nstart = [1, 2, 0]\nscript = '''\nfn moves(board, side) {{\nif board[0] == 0 {{ return []; }}\n{body}\n}}\n\
         fn result(board, side) {{ {result} }}\n'''\n"
    )
}

#[test]
fn the_counts_and_values_are_the_known_ones() {
    let lab = Lab::new();
    for (game, positions, value) in [
        ("nim", 232, "win"),
        ("chomp", 138, "win"),
        ("notakto", 450, "win"),
        ("dodgem", 1963, "win"),
        ("dots-and-boxes", 5559, "win"),
        ("kalah", 4001, "win"),
        ("mu-torere", 1180, "draw"),
    ] {
        let solved = lab.json(0, &format!("game solve {game}"));
        assert_eq!([&solved["positions"], &solved["value"]], [&json!(positions), &json!(value)], "{game}");
    }
}

#[test]
fn a_failing_script_is_refused_with_its_line_and_its_board() {
    let lab = Lab::new();
    let good = "[#{ to: 0, board: [0, 2, 1] }]";
    for (body, result, line, cause) in [
        ("board[3]", "0", 7, "out of bounds"),
        ("print(`seen ${side}`); missing", "0", 7, "Variable not found: missing\n  it printed: seen 1"),
        ("loop {}", "0", 7, "endless loop"),
        ("loop { try { loop {} } catch {} }", "0", 7, "endless loop"),
        ("moves(board, side)", "0", 7, "endless recursion"),
        ("loop { board += board; }", "0", 7, "limits on memory"),
        ("let text = `a`; loop { text += text; }", "0", 7, "limits on memory"),
        ("board.pad(1 << 40, 0)", "0", 7, "limits on memory"),
        ("timestamp()", "0", 7, "Function not found"),
        ("rand()", "0", 7, "Function not found"),
        ("sleep(1000)", "0", 7, "no clock"),
        ("[#{ to: 0, board: [0, 4, 0] }]", "0", 5, "square 2 (index 1) holds 4, which is out of its range"),
        ("[#{ to: 0, board: [-1, 0, 0] }]", "0", 5, "out of its range"),
        ("[#{ to: 3, board: board }]", "0", 5, "to is 3"),
        ("[#{ to: 0, board: [0] }]", "0", 5, "a board has 3 numbers"),
        ("[#{ to: 0 }]", "0", 5, "board is missing"),
        ("[#{ to: 0, board: board, agian: true }]", "0", 5, "did you mean again?"),
        ("[#{ to: 0, board: board }, #{ to: 0, board: [0, 0, 0] }]", "0", 5, "the same lamps"),
        ("let list = [];", "0", 5, "its answer is missing"),
        (good, "`won`", 9, "\"won\""),
        (good, "1 / board[0]", 9, "Division by zero"),
    ] {
        lab.write("mine.toml", with_moves(body, result));
        let printed = lab.ends(2, "game solve mine.toml");
        let board = if line == 9 { "0,2,1 with side 2" } else { "1,2,0 with side 1" };
        for words in [&format!("mine.toml: line {line}: "), board, cause] {
            assert!(printed.contains(words), "{body}: {printed}");
        }
    }
    for (old, new, words) in [
        (good, "let x = ;", "line 7: "),
        (good, "import \"secrets\" as s;", "line 7: "),
        (good, "eval(\"1\")", "line 7: "),
        (
            "fn result(board, side)",
            "fn result(board)",
            "line 9: the script must define fn result(board, side)",
        ),
        ("states = 4", "states = 65", "states: "),
        ("states = 4", "states = [4, 4]", "one for each of the 3 squares"),
        ("states = 4", "states = 2", "start: square 2"),
        ("states = 4", "line = 3", "line: a script gives all moves"),
        ("[1, 2, 0]", "[0, 0, 0]", "over before the human can make a first move"),
    ] {
        lab.write("mine.toml", with_moves(good, "`win`").replace(old, new));
        lab.says(2, "game rom mine.toml", words);
    }
    assert!(!lab.path("build").exists());
}

#[test]
fn constants_reach_functions_and_a_file_may_be_saved_in_other_ways() {
    let lab = Lab::new();
    let clean = lab.text("examples/turtles.toml");
    let solved = lab.json(0, "game solve examples/turtles.toml");
    for text in [
        clean.replace('\n', "\r\n"),
        clean
            .replace("\".##.###\"", "[0, 1, 1, 0, 1, 1, 1]")
            .replace("states = 2", "STATES = [2, 2, 2, 2, 2, 2, 2]"),
        clean
            .replace("fn moves", "const ONE = 1;\nfn moves")
            .replace("1 - other", "[1].map(|n| n * ONE)[0] * global::ONE - other"),
    ] {
        lab.write("mine.toml", text);
        assert_eq!(lab.json(0, "game solve mine.toml"), solved);
    }
}

#[test]
fn boards_are_given_as_marks_or_as_counts() {
    let lab = Lab::new();
    assert_eq!(lab.json(0, "game move nim '###/####/#####'")["best"], json!(["#..#########"]));
    let advice = lab.json(0, "game move kalah 0,3,3,0,2,2,2,0");
    assert!(
        advice["best"][0]
            .as_str()
            .unwrap()
            .split(',')
            .map(|count| count.parse::<u32>().unwrap())
            .sum::<u32>()
            == 12
    );
    lab.says(2, "game move kalah 0,3,3", "a board has 8 numbers");
    lab.says(2, "game move nim XXXXXXXXXXXX", "use # for a counter");
    let weak = |board: &str, skill: &str| {
        lab.json(0, &format!("game move tictactoe {board} --skill {skill}"))["best"].clone()
    };
    assert_eq!(weak("XX.OO...X", "easy"), json!(["XX.OOO..X"]));
    assert_eq!(weak("XX..O....", "middle"), json!(["XXO.O...."]));
}

#[test]
fn play_has_extra_turns_undo_and_a_hint() {
    let lab = Lab::new();
    let game = lab.typing(0, "game play kalah", "u\n1\nundo\n2\n");
    assert_eq!([&game["moves"], &game["board"]], [&json!([2]), &json!("2,0,3,1,2,2,2,0")]);
    let screen = lab.command("game play nim").write_stdin("h\n").output().unwrap().stdout;
    let screen = String::from_utf8(screen).unwrap();
    assert!(
        screen.contains("Whoever takes the last counter wins.")
            && screen.contains("You can force a win: play 2."),
        "{screen}"
    );
    let [solved, simulated] = ["", "--simulate"]
        .map(|how| lab.typing(0, &format!("game play chomp --skill easy --first machine {how}"), "1\n"));
    assert_eq!(solved, simulated);
}

#[test]
fn every_kind_of_square_passes_on_each_panel_and_a_crossed_wire_fails() {
    let lab = Lab::new();
    assert_eq!(lab.json(0, "game rom nim -o nim")["chip"], "27C64");
    lab.says(0, "game audit nim nim/game.bin", "PASSED");
    let heap = "grid = '3x1'\nstates = [21, 1, 3]\nstart = [20, 0, 0]\nscript = '''
        fn moves(board, side) { [0, 1].filter(|to| board[0] > to).map(|to| #{ to: to, board: [board[0] - to - 1, 0, side] }) }
        fn result(board, side) { `loss` }'''";
    lab.write("heap.toml", heap);
    for options in [
        "notakto --panel hall --levels --level wiring",
        "nim --panel header --level wiring",
        "heap.toml --level wiring --style gates --levels",
        "dots-and-boxes --cover reachable --level pcb",
    ] {
        assert_eq!(lab.json(0, &format!("game verify {options}"))["proved"], true, "{options}");
    }
    lab.says(2, "game wiring heap.toml --panel hall", "cannot count");
    for (file, part, pins) in
        [("heap.toml", "thumbwheel", ["2", "4"]), ("examples/turtles.toml", "centre-off switch", ["X", "O"])]
    {
        lab.ends(0, &format!("game pcb {file} --levels -o ."));
        assert_eq!(lab.json(0, "game verify --from .")["proved"], true);
        lab.swap_wires(part, pins);
        lab.says(1, "game verify --from . --level wiring", "On the board");
        lab.tool("rm wiring.csv");
    }
}

#[test]
fn a_game_with_extra_turns_has_verilog_and_a_smaller_strategy() {
    let lab = Lab::new();
    lab.ends(0, "game build kalah --cover reachable -o .");
    assert_eq!(lab.json(0, "game verify --from .")["result_machine_first"], "win");
    lab.tool("verilator --lint-only -Wall -Wno-DECLFILENAME --top-module game game.v");
    lab.ends(0, "game minimize notakto --levels --cover reachable --effort 1 -o small");
    lab.says(0, "game verify --from small", "Each level keeps its promise");
}

#[test]
fn tictactoe_has_levels_that_can_be_beaten() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe rom --levels -o .");
    let verdict = lab.json(0, "tictactoe verify --from .");
    let [perfect, middle, easy] =
        [0, 1, 2].map(|level| verdict["levels"][level]["by_random"][0].as_f64().unwrap());
    assert!(verdict["proved"] == true && perfect == 0.0 && 0.0 < middle && middle < easy, "{verdict}");
}

#[test]
fn the_shells_follow_a_script_and_have_a_control_for_the_level() {
    let lab = Lab::new();
    let sowing = lab
        .text("examples/turtles.toml")
        .replace("states = 2", "states = 11")
        .replace("\".##.###\"", "[1, 0, 10]");
    let sowing = sowing
        .replace("7x1", "3x1")
        .replace("1 - other[turned]", "other[turned] / 2")
        .replace("from: taken,", "again: taken == 2, from: taken,");
    lab.write("sowing.toml", sowing);
    for options in ["--io serial", "--io video"] {
        lab.ends(0, &format!("game fpga sowing.toml --levels --board icestick {options} -o ."));
        lab.ends(0, "game verify --from . --level rtl");
        lab.edit("game.v", "board_q <= after_machine;", "board_q <= after_human;");
        lab.ends(1, "game verify --from . --level rtl");
        lab.tool("rm game.v");
    }
}

#[test]
fn the_rules_in_words_stay_text() {
    let lab = Lab::new();
    lab.write("mine.toml", lab.text("examples/turtles.toml").replace("Take one", "<script>Take one"));
    lab.ends(0, "game charts mine.toml -o charts");
    lab.ends(0, "game wiring mine.toml -o board");
    for page in ["charts/charts.html", "board/guide.html"] {
        assert!(lab.text(page).contains("&lt;script&gt;Take one counter."));
    }
}
