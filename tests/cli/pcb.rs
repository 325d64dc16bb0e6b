//! Printed boards, with faults planted in the very files that a maker gets.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use crate::lab::Lab;

const ZIP: &str = "table-gerbers.zip";
/// The files have the board's corner so far from their origin, to the right and down.
const CORNER: f64 = 25.4;
const VERIFY: &str = "table verify --from .";

/// The files of a zip, by their endings.
pub type Layers = BTreeMap<String, String>;
/// In millimetres from the top left corner.
pub type Place = [f64; 2];

pub fn unzip(lab: &Lab, name: &str) -> Layers {
    let mut archive = zip::ZipArchive::new(Cursor::new(lab.bytes(name))).unwrap();
    let files = (0..archive.len()).map(|index| {
        let (mut file, mut text) = (archive.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        (String::from_utf8_lossy(file.name_raw()).trim_start_matches(char::is_alphabetic).into(), text)
    });
    files.collect()
}

pub fn rezip(lab: &Lab, name: &str, layers: &Layers) {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (ending, text) in layers {
        archive.start_file(format!("board{ending}"), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    lab.write(name, archive.finish().unwrap().into_inner());
}

fn table_board() -> (Lab, Layers) {
    let lab = Lab::new();
    lab.ends(0, "table pcb examples/seven_segment.csv --style gates --effort 0 -o .");
    let layers = unzip(&lab, ZIP);
    (lab, layers)
}

/// What `verify` says once `old` has become `new` in one file.
#[track_caller]
fn with_edit(lab: &Lab, layers: &Layers, code: i32, ending: &str, [old, new]: [&str; 2]) -> String {
    assert!(layers[ending].contains(old), "{ending} has no {old}");
    let mut edited = layers.clone();
    edited.insert(ending.into(), layers[ending].replacen(old, new, 1));
    rezip(lab, ZIP, &edited);
    lab.ends(code, VERIFY)
}

fn gerber([x, y]: Place) -> String {
    format!("X{}Y{}", ((x + CORNER) * 1e6).round(), (-(y + CORNER) * 1e6).round())
}

fn line(from: Place, to: Place) -> String {
    format!("{}D02*\n{}D01*\n", gerber(from), gerber(to))
}

fn region(corners: &[Place]) -> String {
    let sides = corners.iter().cycle().skip(1).take(corners.len()).map(|&corner| gerber(corner) + "D01*\n");
    format!("G36*\n{}D02*\n{}G37*\n", gerber(corners[0]), sides.collect::<String>())
}

/// The holes that a tool of a drill file makes, each with its line.
pub fn holes(file: &str, tool: usize) -> Vec<(Place, &str)> {
    let lines =
        file.split(&format!("\nT{tool}\n")).nth(1).unwrap().lines().take_while(|line| line.starts_with('X'));
    let place = |line: &str| {
        <[&str; 2]>::from(line[1..].split_once("Y-").unwrap())
            .map(|number| number.parse::<f64>().unwrap() - CORNER)
    };
    lines.map(|line| (place(line), line)).collect()
}

/// The same board with only the tracks of its ground, which has them all the same.
fn without_pours(layers: &Layers) -> Layers {
    let cut =
        |text: &String| text.split_once("G36*").map_or(text.clone(), |(before, _)| format!("{before}M02*\n"));
    layers.iter().map(|(ending, text)| (ending.clone(), cut(text))).collect()
}

/// The level tracks of a layer that are over 10 mm long, each from left to right and with its text.
fn long_tracks(layer: &str) -> Vec<(Place, Place, String)> {
    let place = |line: &str, code: &str| {
        let (x, y) = line.strip_prefix('X')?.strip_suffix(code)?.split_once('Y')?;
        Some([x.parse::<f64>().ok()? / 1e6 - CORNER, -y.parse::<f64>().ok()? / 1e6 - CORNER])
    };
    let signals = layer.split("\nD10*").nth(1).unwrap().split("\nD11*").next().unwrap();
    let lines: Vec<&str> = signals.lines().collect();
    let tracks = lines.windows(2).filter_map(|pair| Some((place(pair[0], "D02*")?, place(pair[1], "D01*")?)));
    let long = tracks.filter(|(a, b)| a[1] == b[1] && (a[0] - b[0]).abs() > 10.0);
    long.map(|(a, b)| if a[0] < b[0] { (a, b, line(a, b)) } else { (b, a, line(a, b)) }).collect()
}

#[track_caller]
fn assert_located(said: &str, words: &str, at: Place) {
    let told =
        said.lines().find(|line| line.contains(words)).unwrap_or_else(|| panic!("no {words:?} in:\n{said}"));
    let (x, y) = told.split(['(', ')']).nth(1).unwrap().split_once(", ").unwrap();
    let miss = (x.parse::<f64>().unwrap() - at[0]).hypot(y.parse::<f64>().unwrap() - at[1]);
    assert!(miss < 1.0, "the fault is at {at:?}, but: {told}");
}

#[test]
fn holdens_machine_passes_from_its_gerbers() {
    let lab = Lab::new();
    lab.ends(0, "tictactoe pcb --panel hall -o .");
    let verdict = lab.json(0, "tictactoe verify --from .");
    assert_eq!(verdict["level"], "pcb");
    assert_eq!(verdict["exhaustive"], true);
    let mut image = lab.bytes("tictactoe.bin");
    image[1] ^= 1;
    lab.write("tictactoe.bin", image);
    lab.says(1, "tictactoe verify --from .", "On the board X........");
}

#[test]
fn the_classic_board_fits_the_cheapest_tier_and_is_always_the_same() {
    let lab = Lab::new();
    let made = lab.json(0, "tictactoe pcb --panel header -o first");
    for side in ["width_mm", "height_mm"] {
        assert!(made[side].as_f64().unwrap() <= 100.0, "{made}");
    }
    lab.command("tictactoe pcb --panel header -o second").env("RAYON_NUM_THREADS", "1").assert().success();
    assert_eq!(lab.text("first/manifest.json"), lab.text("second/manifest.json"));
    let layers = unzip(&lab, "first/tictactoe-gerbers.zip");
    assert_eq!(holes(&layers["-PTH.drl"], 1).len(), made["vias"]);
    for (ending, text) in &layers {
        lab.write(&format!("board{ending}"), text);
    }
    assert_eq!(
        lab.tool("gerbv -x png -o all.png board.gtl board.gbl board.gts board.gto board.gbo board.gm1 board-PTH.drl"),
        ""
    );
    lab.tool("rsvg-convert first/board.svg -o board.png");
    lab.tool("rsvg-convert first/board-back.svg -o back.png");
    lab.tool("rsvg-convert first/schematic.svg -o schematic.png");
}

#[test]
fn a_cut_track_and_a_bridge_are_found_where_they_are() {
    let (lab, layers) = table_board();
    lab.ends(0, VERIFY);
    let tracks = long_tracks(&layers[".gtl"]);
    for (from, to, text) in &tracks[..4] {
        let [x, y] = [from[0] + 4.0, from[1]];
        let cut = line(*from, [x - 0.3, y]) + &line([x + 0.3, y], *to);
        assert_located(&with_edit(&lab, &layers, 1, ".gtl", [text, &cut]), "is broken", [x, y]);
    }
    let layers = without_pours(&layers);
    let neighbours = itertools::iproduct!(&tracks, &tracks).filter_map(|(upper, lower)| {
        let (left, right) = (upper.0[0].max(lower.0[0]), upper.1[0].min(lower.1[0]));
        ((lower.0[1] - upper.0[1] - 1.27).abs() < 0.01 && right - left > 5.0)
            .then(|| ([left + 2.5, upper.0[1]], &upper.2))
    });
    let neighbours: Vec<_> = neighbours.take(3).collect();
    assert!(!neighbours.is_empty());
    for ([x, y], text) in neighbours {
        let bridge = text.clone() + &line([x, y], [x, y + 1.27]);
        assert_located(&with_edit(&lab, &layers, 1, ".gtl", [text, &bridge]), "are shorted", [x, y + 0.6]);
        let whisker = text.clone() + &line([x, y], [x, y + 0.9]);
        assert_located(
            &with_edit(&lab, &layers, 1, ".gtl", [text, &whisker]),
            "two conductors is 0.12 mm",
            [x, y + 1.1],
        );
        let blot = text.clone() + &region(&[[x, y], [x + 0.4, y], [x + 0.4, y + 1.27], [x, y + 1.27]]);
        assert_located(&with_edit(&lab, &layers, 1, ".gtl", [text, &blot]), "are shorted", [x, y + 0.6]);
    }
}

#[test]
fn a_dropped_via_and_other_faults_of_the_drill_and_the_mask_are_found() {
    let (lab, layers) = table_board();
    let drilled = |tool: usize| holes(&layers["-PTH.drl"], tool);
    let vias = drilled(1);
    let ends_a_signal = |&(at, _): &(Place, &str)| {
        long_tracks(&layers[".gtl"]).iter().any(|(from, ..)| gerber(*from) == gerber(at))
    };
    let vias = vias.into_iter().filter(ends_a_signal).take(4).collect::<Vec<_>>();
    assert!(!vias.is_empty());
    for (at, via) in vias {
        assert_located(&with_edit(&lab, &layers, 1, "-PTH.drl", [via, ""]), "is broken", at);
    }
    let (at, pin) = drilled(2)[0];
    let flash = gerber(at) + "D03*";
    assert_located(&with_edit(&lab, &layers, 1, "-PTH.drl", [pin, ""]), "no plated hole for", at);
    assert_located(&with_edit(&lab, &layers, 1, ".gbs", [&flash, ""]), "solder mask covers", at);
    assert_located(&with_edit(&lab, &layers, 1, ".gbl", [&flash, ""]), "ring of copper", at);
    let text = format!("{}M02", line([at[0] - 2.0, at[1]], [at[0] + 2.0, at[1]]));
    assert_located(
        &with_edit(&lab, &layers, 1, ".gbo", ["M02", &format!("%ADD99C,0.15*%D99*{text}")]),
        "silkscreen prints on",
        at,
    );
    let surface_pad = layers[".gtp"].lines().find(|line| line.ends_with("D03*")).unwrap();
    let (from, to, _) = long_tracks(&layers[".gtl"])[0];
    let bare = format!("%ADD99C,1.000000*%D99*{}M02", line(from, to));
    let screw = format!("X{:.3}Y-{:.3}\nM30", from[0] + CORNER, from[1] + CORNER);
    let slot = line(from, [from[0], 0.0]) + &line([from[0], 0.0], from) + "M02";
    for (code, ending, edit, words) in [
        (1, "-PTH.drl", ["T1C0.400", "T1C0.200"], "the diameter of a hole is 0.2 mm"),
        (1, "-PTH.drl", ["T3C1.000", "T3C0.800"], "the diameter of a pin's hole"),
        (1, "-PTH.drl", [pin, &format!("{pin}\n{pin}")], "between two holes"),
        (1, "-PTH.drl", ["FileFunction,Plated", "FileFunction,NonPlated"], "no plated hole"),
        (1, "-NPTH.drl", ["C3.200", "C0.500"], "0 of the board's 4 screw holes"),
        (1, "-NPTH.drl", ["M30", &screw], "an unplated hole"),
        (1, "-NPTH.drl", ["C3.200", "C3.600"], "is not drilled as it is drawn"),
        (1, ".gtl", ["C,0.250000", "C,0.120000"], "the width of a track is 0.12 mm"),
        (1, ".gtl", ["M02", "X-5000000Y0D03*M02"], "outside the board"),
        (1, ".gm1", ["M02", &slot], "the board's edge"),
        (1, ".gm1", [&(gerber([0.0, 0.0]) + "D01*"), ""], "not closed"),
        (2, ".gtl", ["M02", "%LMX*%X0Y0D03*M02"], "cannot be checked"),
        (1, ".gtl", [surface_pad, ""], "there is no pad for J"),
        (1, ".gts", [surface_pad, ""], "solder mask covers J"),
        (1, ".gtp", [surface_pad, ""], "the stencil puts no solder"),
        (1, "-PTH.drl", ["T2C", "; #@! TA.AperFunction,NonPlated,NPTH\nT2C"], "no plated hole"),
        (1, ".gts", ["C,1.700000", "C,0.850000"], "solder mask covers"),
        (1, ".gts", ["M02", &bare], "leaves copper bare"),
        (2, ".gtl", ["Copper,L1,Top", "Legend,Top"], "describes itself otherwise"),
        (2, ".gtl", ["%LPD", "%TF.FilePolarity,Negative*%%LPD"], "describes itself otherwise"),
        (2, ".gm1", ["M02", "X9000000Y-9000000D03*M02"], "more than lines"),
        (2, ".gbl", ["M02*", ""], "cut short"),
    ] {
        let said = with_edit(&lab, &layers, code, ending, edit);
        assert!(said.contains(words), "{edit:?}: {said}");
    }
    for (code, ending, like, words) in [
        (1, ".txt", "-NPTH.drl", "between two holes"),
        (1, "-F_Cu.gbr", ".gtl", "but holds 2"),
        (2, "-In1_Cu.gbr", ".gbl", "a maker may use"),
    ] {
        let mut more = layers.clone();
        more.insert(ending.into(), layers[like].replace("L2,Bot", "L2,Inr"));
        rezip(&lab, ZIP, &more);
        lab.says(code, VERIFY, words);
    }
    for (ending, words) in [
        (".gbl", "one back copper layer"),
        (".gto", "has nothing to show where"),
        ("-NPTH.drl", "0 of the board's 4 screw holes"),
    ] {
        let mut fewer = layers.clone();
        fewer.remove(ending);
        rezip(&lab, ZIP, &fewer);
        lab.says(1, VERIFY, words);
    }
    lab.write(ZIP, "PK");
    lab.says(2, VERIFY, "no whole zip");
}

#[test]
fn a_pour_is_checked_for_shorts_islands_and_necks_and_the_loops_for_their_length() {
    let (lab, layers) = table_board();
    assert!([".gtl", ".gbl"].iter().all(|&side| layers[side].contains("G36*")));
    let square = |[x, y]: Place, half: f64| {
        region(&[[x - half, y - half], [x + half, y - half], [x + half, y + half], [x - half, y + half]])
    };
    let with_more =
        |code: i32, commands: String| with_edit(&lab, &layers, code, ".gtl", ["M02", &(commands + "M02")]);
    // In the margin, the pour joins nothing that has no track.
    with_more(0, format!("%LPC*%{}", square([12.0, 0.0], 0.9)));
    assert_located(&with_more(1, square([3.8, 6.6], 0.15)), "an island of poured copper", [3.8, 6.6]);

    let (from, ..) = long_tracks(&layers[".gtl"])[0];
    let [x, y] = [from[0] + 4.0, from[1]];
    assert_located(&with_more(1, format!("%LPC*%{}", square([x, y], 0.2))), "is broken", [x, y]);
    assert!(
        with_more(1, format!("%LPC*%{}", square([x, y + 0.2], 0.2)))
            .contains("only through copper that is narrower")
    );
    let across = [[x, y - 4.0], [x + 0.3, y - 4.0], [x + 0.3, y + 4.0], [x, y + 4.0]];
    assert!(with_more(1, region(&across)).contains("are shorted"));

    // Only the first chip's capacitor is still large enough to count, and that is far from the others.
    let mut rows = lab.rows("wiring.csv");
    rows.iter_mut()
        .filter(|row| row[2] == "capacitor 100nF" && row[1] != "C1")
        .for_each(|row| row[2] = "capacitor 1nF".into());
    lab.write_rows("wiring.csv", &rows);
    rezip(&lab, ZIP, &layers);
    lab.says(1, VERIFY, "through its nearest capacitor is");
}

#[test]
fn a_chip_that_would_not_go_into_its_holes_is_caught() {
    let (lab, _) = table_board();
    let mut manifest: serde_json::Value = serde_json::from_str(&lab.text("manifest.json")).unwrap();
    manifest["target"]["sites"]["U1"].as_array_mut().unwrap().reverse();
    lab.write("manifest.json", manifest.to_string());
    lab.says(1, VERIFY, "the holes of U1 do not lie as its pins do");
}

#[test]
fn an_edited_wire_list_is_laid_out_as_it_is() {
    let lab = Lab::new();
    lab.ends(0, "ca wiring --rule 30 --width 4 -o .");
    let mut rows = lab.rows("wiring.csv");
    rows.iter_mut().filter(|row| row[0] == "CLK").for_each(|row| row[0] = "<my/clock> {1}".into());
    rows.extend(
        [["VCC", "1"], ["GND", "2"]]
            .map(|[net, pin]| [net, "R99", "resistor 47k", pin, pin].map(String::from).into()),
    );
    lab.write_rows("wiring.csv", &rows);
    lab.says(0, "ca pcb --from . -o edited", "verify tells whether");
    assert!(lab.text("edited/schematic.svg").contains(">R99<"));
    assert!(lab.text("edited/ca.kicad_pcb").contains("/MY_CLOCK_1"));
    lab.says(0, "ca verify --from edited", "PASSED");
    lab.says(2, "ca pcb --from . --style gates -o other", "other options");
    lab.swap_wires("74HCT175", ["D0", "D1"]);
    lab.ends(0, "ca pcb --from . -o edited");
    lab.ends(1, "ca verify --from edited");
    lab.swap_wires("74HCT175", ["VCC", "GND"]);
    lab.says(1, "ca pcb --from . -o other", "must go to");
    assert!(!lab.path("other").exists());
}

#[test]
fn a_board_with_too_many_chips_is_refused() {
    let lab = Lab::new();
    lab.says(2, "ca pcb --width 150 --style gates -o board", "chips on a printed board");
    assert!(!lab.path("board").exists());
}

#[test]
fn a_drawing_that_was_changed_after_the_plot_is_caught() {
    let (lab, layers) = table_board();
    rezip(&lab, ZIP, &layers);
    let right = lab.text("table.kicad_pcb");
    let [track, via] =
        ["(segment", "(via (at"].map(|start| right.lines().find(|line| line.contains(start)).unwrap());
    for (old, new, words) in [
        (track, "", "only one of them has the track"),
        (via, "", "is drilled, but not drawn"),
        (via, &via.replace("(drill 0.4)", "(drill 0.5)"), "is not drilled as it is drawn"),
        (via, &format!("{via} {}", via.replace("(via (at ", "(via (at 1")), "is not drilled as it is drawn"),
        ("(drill 3.2)", "(drill 3.22)", "the unplated hole at"),
        ("(drill 3.2)", "(drill 3200)", "cannot be read as a board"),
        (via, &via.replace("(size 0.8)", "(size 3)"), "not plotted in the size that is drawn"),
        (track, &track.replace("(width 0.", "(width 1."), "not plotted in the size that is drawn"),
        ("(size 1.7 1.7)", "(size 4 4)", "not plotted in the size that is drawn"),
        ("(gr_line (start 25.4 25.4)", "(gr_line (start 20 25.4)", "outlines differ in size"),
    ] {
        lab.write("table.kicad_pcb", right.replacen(old, new, 1));
        lab.says(1, VERIFY, words);
    }
}
