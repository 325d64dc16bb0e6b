//! No text makes a reader panic or hang: good files are cut, spliced and peppered with awkward words.

use std::collections::HashSet;

use crate::electronics::checks::check;
use crate::formats::fabrication::{excellon, gerber};
use crate::formats::image::Dump;
use crate::formats::jedec::Jedec;
use crate::formats::rules::Given;
use crate::formats::{aiger, blif, generators, rle, rules, table, wire_list};
use crate::shells::Board;
use crate::solvers::game::rules::{Position, Side};
use crate::solvers::game::script::Runner;
use crate::solvers::semigroup::Budget;

const WORDS: [&str; 30] = [
    "",
    "\n",
    " ",
    ",",
    ";",
    "\t",
    "\"",
    "|",
    "-",
    "x",
    "0",
    "1",
    "9",
    "00",
    "255",
    "65535",
    "65536",
    "4294967296",
    "18446744073709551615",
    "99999999999999999999999999999999999999999",
    "é",
    "İ",
    "\0",
    "[",
    "]",
    "$",
    "*",
    ":",
    "..",
    "#",
];

fn torment(samples: &[&str], accepts: impl Fn(&str) -> bool) {
    assert!(samples.iter().all(|sample| accepts(sample)));
    let (mut rng, mut verdicts) = (crate::base::Rng::with_seed(1), HashSet::new());
    for sample in samples.iter().cycle().take(4000) {
        let mut text: Vec<char> = sample.chars().collect();
        for _ in 0..rng.usize(1..5) {
            let at = rng.usize(..=text.len());
            let end = text.len().min(at + rng.usize(..4));
            let copy: String = text.iter().skip(rng.usize(..=text.len())).take(rng.usize(..20)).collect();
            text.splice(at..end, if rng.bool() { WORDS[rng.usize(..WORDS.len())] } else { &copy }.chars());
        }
        verdicts.insert(accepts(&text.into_iter().collect::<String>()));
    }
    assert_eq!(verdicts.len(), 2, "some variants should be read and some refused");
}

#[test]
fn truth_tables() {
    let samples = [
        ".i 3\n.o 2\n.ilb a b c\n.ob y z\n.type fdr\n01- 1-\n1-1 0~\n.e\n",
        "Title\na,op[1:0],,y[3:0]\n0,0b1x,,0xF\n1,2,,x\n",
        "a[1..0],,|,y\n0,-,|,1\n",
        "op[2:0],,A|/B|C\n2-4,,A|B\n3'b11x,,C\nx,,\n",
        "p q[1..0] | r\n~~~\n0 -1 | 0\n",
        "0110\n1000\n",
    ];
    torment(&samples, |text| {
        let read = |inputs| {
            table::read(
                text,
                table::Choices { inputs, unlisted: Some(table::Unlisted::Any), ..Default::default() },
                &mut Vec::new(),
            )
            .is_ok()
        };
        read(None) | read(Some(2))
    });
}

#[test]
fn circuits() {
    let blif = ".model m\n.inputs a b \\\n c\n.outputs y z\n.names a b t\n1- 1\n-0 1\n.names t c y\n11 0\n.names z\n1\n.end\n";
    torment(&[blif], |text| blif::read(text, &mut Vec::new()).is_ok_and(|circuit| circuit.table().is_ok()));
    torment(&["aag 4 2 0 2 2\n2\n4\n9\n6\n8 6 2\n6 2 5\ni0 a\no1 y\nc\nwords\n"], |text| {
        aiger::read_text(text).is_ok()
    });
    torment(&["aig 4 2 0 1 2\n9\n\x01\x03\x02\x04i0 a\no0 y\nc\n"], |text| {
        aiger::read_binary(text.as_bytes()).is_ok()
    });
}

#[test]
fn rules_of_games() {
    torment(&rules::BUILT_IN.map(|(_, text)| text), |text| {
        match rules::read(text, Default::default(), &mut Vec::new()).map(|file| file.rules) {
            Ok(Given::Keys(game)) => game.symmetries().len() < 8,
            Ok(Given::Script { script, start, .. }) => {
                let position = Position { board: start, to_move: Side::Human };
                Runner::new(&script).and_then(|runner| runner.ruling(position)).is_ok()
            }
            Err(_) => false,
        }
    });
}

#[test]
fn patterns() {
    torment(&["#C Larsson 2,1\nx = 12, y = 3, rule = W110\n2ob3o2$10bo!\n"], |text| {
        rle::line::read(text, &mut Vec::new()).is_ok()
    });
    torment(&["#CXRLE Pos=-2,-1\n#r 23/3\nx = 3, y = 3, rule = B36/S23:T8,6\nbo$2bo$3o!\n"], |text| {
        rle::life::read(text).is_ok_and(|pattern| {
            let grid = pattern.rule().and(pattern.grid());
            matches!(grid, Ok(Some((size, _))) if pattern.on(size).is_ok())
        })
    });
}

#[test]
fn rom_images() {
    let samples = [
        ":020000040001F9\n:0100000005FA\n:00000001FF\n",
        "S20501000005F4\nS5030001FB\n",
        "v2.0 raw\n4*0 5 a0\n",
        "@10 0A 0B\n",
        "v3.0 hex bytes addressed little-endian\n0: 0102 0304\n",
        "00: 41 42  AB\n02: 43\n",
    ];
    torment(&samples, |text| Dump::parse(text.as_bytes(), 2).is_ok());
}

#[test]
fn fuse_files() {
    let sample = "\x02A header*QP20*QF12*F0*NOTE PINS a:2 y:19*\nL0000 1011*\nL8 01\n10*G0*\x030000";
    torment(&[sample, &sample.replace("G0", "C0013")], |text| Jedec::read(text.as_bytes()).is_ok());
}

#[test]
fn automata() {
    torment(
        &[
            "[[1,2,0],\n[0,0,2]]",
            "g := [Transformation([2,3,1]), Transformation([1,1])];",
            "t := (1,2)(3,4); Monoid(t^-1 * PermList([3,2..1]));",
        ],
        |text| generators::read(text, &Budget::default(), &mut Vec::new()).is_ok(),
    );
}

#[test]
fn board_files() {
    torment(
        &[include_str!("../constraints/icestick.toml"), include_str!("../constraints/ulx3s-12f.toml")],
        |text| Board::parse(text).is_ok(),
    );
}

#[test]
fn wire_lists() {
    let sample = "net,ref,part,pin,pin_name\nVCC,J2,power header,1,VCC\nGND,J2,power header,2,GND\nA,J1,input header,1,A\nA,R1,resistor 1k,1,1\nB,R1,resistor 1k,2,2\nB,D1,LED,2,A\nGND,D1,LED,1,K\n";
    torment(&[sample], |text| wire_list::read(text, None).is_ok_and(|netlist| check(&netlist).is_ok()));
}

#[test]
fn gerber_and_drill_files() {
    let layer = "%FSLAX46Y46*%\n%MOMM*%\n%ADD10C,0.25*%\n%ADD11R,1X2*%\nD10*\nX0Y0D02*\nX1000Y-2000D01*\nD11*\nX5D03*\nG36*\nX0Y0D02*\nX9D01*\nY9D01*\nG37*\nM02*\n";
    torment(&[layer], |text| gerber::read(text).is_ok());
    torment(&["M48\nMETRIC\nT1C0.4\n%\nG90\nT1\nX1.0Y-2.5\nM30\n"], |text| {
        excellon::read("a.drl", text).is_ok()
    });
}
