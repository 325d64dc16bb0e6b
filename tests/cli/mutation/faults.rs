//! One random fault in a file of each kind.

use fastrand::Rng;

use crate::lab::Lab;

const SLIPS: [(&str, &str); 16] = [
    (" & ", " | "),
    (" | ", " & "),
    (" | ", " ^ "),
    ("~", ""),
    ("!", ""),
    (" & ", " & ~"),
    ("posedge", "negedge"),
    ("[0]", "[1]"),
    ("[3]", "[2]"),
    ("'d0", "'d1"),
    ("'d0", "'bx"),
    (" <= ", " <= ~"),
    (" = ", " = ~"),
    ("assign ", "// "),
    ("(left_i", "(right_i"),
    ("else if (", "else if (1 || "),
];

/// Makes one of `slips` at a random place outside the comments.
fn slip(text: &str, slips: &[(&str, &str)], rng: &mut Rng) -> Vec<u8> {
    let places =
        slips.iter().flat_map(|&(old, new)| text.match_indices(old).map(move |(place, _)| (place, old, new)));
    let places: Vec<_> =
        places.filter(|&(place, ..)| !text[..place].rsplit('\n').next().unwrap().contains("//")).collect();
    let (place, old, new) = places[rng.usize(..places.len())];
    [&text[..place], new, &text[place + old.len()..]].concat().into()
}

pub fn in_verilog(_: &Lab, right: &[u8], rng: &mut Rng) -> Vec<u8> {
    slip(str::from_utf8(right).unwrap(), &SLIPS, rng)
}

/// One bit of a LUT, another net on a cell's input, or another kind of flip-flop.
pub fn in_netlist(_: &Lab, right: &[u8], rng: &mut Rng) -> Vec<u8> {
    let text = str::from_utf8(right).unwrap();
    let starts =
        |marker: &str| text.match_indices(marker).map(|(place, _)| place + marker.len()).collect::<Vec<_>>();
    let argument = |start: usize| &text[start..start + text[start..].find(')').unwrap()];
    let (start, new) = match rng.u8(..8) {
        0 => return slip(text, &[("SB_DFF", "SB_DFFN")], rng),
        1..4 => {
            let start = rng.choice(starts("LUT_INIT(16'h")).unwrap();
            (start, format!("{:04x}", u16::from_str_radix(argument(start), 16).unwrap() ^ 1 << rng.u8(..16)))
        }
        _ => {
            let inputs = [".I0(", ".I1(", ".I2(", ".I3(", ".D(", ".E(", ".R("].map(starts).concat();
            (rng.choice(&inputs).copied().unwrap(), argument(rng.choice(&inputs).copied().unwrap()).into())
        }
    };
    [&text[..start], &new, &text[start + argument(start).len()..]].concat().into()
}

/// Half of the time a bit that is set, else any bit of a row that has one. Most other bits are far from the design.
pub fn in_bitstream(lab: &Lab, right: &[u8], rng: &mut Rng) -> Vec<u8> {
    lab.write("fault.bin", right);
    lab.tool("iceunpack fault.bin fault.asc");
    let text = lab.text("fault.asc");
    // A tile that is not used has only its input enables or its column buffers set.
    let tiles = text.split_inclusive("\n.").scan(0, |end, tile| {
        *end += tile.len();
        Some((*end - tile.len(), tile))
    });
    let mut candidates = Vec::new();
    let any_bit = rng.bool();
    for (start, tile) in tiles.filter(|(_, tile)| tile.contains("_tile ")) {
        let body = tile.find('\n').unwrap();
        if tile[body..].matches('1').count() > 8
            || tile.starts_with("io") && tile[body..].matches('1').count() > 2
        {
            let bits = tile
                .match_indices(['0', '1'])
                .filter(|&(place, digit)| place > body && (any_bit || digit == "1"));
            candidates.extend(bits.map(|(place, _)| start + place));
        }
    }
    let mut bytes = text.into_bytes();
    bytes[rng.choice(candidates).unwrap()] ^= 1;
    lab.write("fault.asc", bytes);
    lab.tool("icepack fault.asc fault.bin");
    lab.bytes("fault.bin")
}

pub fn in_image(_: &Lab, right: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut image = right.to_vec();
    image[rng.usize(..right.len())] ^= 1 << rng.u8(..8);
    image
}

/// A pin on another net or on none, or a part left out.
pub fn in_wiring(_: &Lab, right: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut rows: Vec<Vec<&str>> =
        str::from_utf8(right).unwrap().lines().map(|line| line.split(',').collect()).collect();
    let wired: Vec<usize> = (1..rows.len()).filter(|&row| !rows[row][0].is_empty()).collect();
    let row = rng.choice(&wired).copied().unwrap();
    let [net, reference] = [rows[row][0], rows[row][1]];
    match rng.u8(..8) {
        0 => rows.retain(|other| other[1] != reference),
        1 => rows[row][0] = "",
        _ => {
            rows[row][0] = rng
                .choice(
                    wired
                        .iter()
                        .map(|&other| rows[other][0])
                        .filter(|&other| other != net)
                        .collect::<Vec<_>>(),
                )
                .unwrap()
        }
    }
    rows.iter().map(|row| row.join(",") + "\n").collect::<String>().into()
}

/// A gate's input on the net of another gate's input.
pub fn in_gates(_: &Lab, right: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut rows: Vec<Vec<&str>> =
        str::from_utf8(right).unwrap().lines().map(|line| line.split(',').collect()).collect();
    let is_input = |row: &[&str]| row[4].len() == 2 && row[1].starts_with('U') && !row[4].ends_with('Y');
    let inputs: Vec<usize> =
        (1..rows.len()).filter(|&row| is_input(&rows[row]) && !rows[row][0].is_empty()).collect();
    let [row, other] = [(); 2].map(|()| inputs[rng.usize(..inputs.len())]);
    rows[row][0] = rows[other][0];
    rows.iter().map(|row| row.join(",") + "\n").collect::<String>().into()
}
