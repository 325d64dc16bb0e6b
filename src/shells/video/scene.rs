//! What a video shell draws: square tiles, and under them a banner of a few words.

use itertools::Itertools;
use serde::Serialize;

use crate::verify::monitor::{Colour, DOT_ROWS, Frame};

const WHITE: Colour = 0b11_11_11;
const BANNER_COLUMNS: usize = 64;
const LETTER_ROWS: usize = 5;
/// The dots on each side of one of a letter's points.
const POINT_DOTS: usize = 3;
/// The rows at the bottom of the screen that a banner takes, with its margins.
const BANNER_ROOM: usize = 30;

/// The letters that the banners need, each as rows of five points.
const LETTERS: [(char, [u8; LETTER_ROWS]); 20] = [
    ('A', [0b01110, 0b10001, 0b11111, 0b10001, 0b10001]),
    ('C', [0b01111, 0b10000, 0b10000, 0b10000, 0b01111]),
    ('D', [0b11110, 0b10001, 0b10001, 0b10001, 0b11110]),
    ('E', [0b11111, 0b10000, 0b11110, 0b10000, 0b11111]),
    ('F', [0b11111, 0b10000, 0b11110, 0b10000, 0b10000]),
    ('G', [0b01111, 0b10000, 0b10011, 0b10001, 0b01110]),
    ('I', [0b01110, 0b00100, 0b00100, 0b00100, 0b01110]),
    ('L', [0b10000, 0b10000, 0b10000, 0b10000, 0b11111]),
    ('M', [0b10001, 0b11011, 0b10101, 0b10001, 0b10001]),
    ('N', [0b10001, 0b11001, 0b10101, 0b10011, 0b10001]),
    ('O', [0b01110, 0b10001, 0b10001, 0b10001, 0b01110]),
    ('P', [0b11110, 0b10001, 0b11110, 0b10000, 0b10000]),
    ('R', [0b11110, 0b10001, 0b11110, 0b10010, 0b10001]),
    ('S', [0b01111, 0b10000, 0b01110, 0b00001, 0b11110]),
    ('T', [0b11111, 0b00100, 0b00100, 0b00100, 0b00100]),
    ('U', [0b10001, 0b10001, 0b10001, 0b10001, 0b01110]),
    ('V', [0b10001, 0b10001, 0b10001, 0b01010, 0b00100]),
    ('W', [0b10001, 0b10001, 0b10101, 0b11011, 0b10001]),
    ('Y', [0b10001, 0b01010, 0b00100, 0b00100, 0b00100]),
    (' ', [0; LETTER_ROWS]),
];

#[derive(Clone)]
pub struct Scene {
    /// The number of dots in a line of the picture.
    pub dots: usize,
    pub grid: Grid,
    /// Each has up to ten letters.
    pub banners: Vec<&'static str>,
}

/// Tiles in rows and columns. All lengths are in dots.
#[derive(Clone, Copy, Serialize)]
pub struct Grid {
    pub left: usize,
    pub top: usize,
    pub size: usize,
    pub columns: usize,
    pub rows: usize,
}

/// A dot of a tile.
#[derive(Clone, Copy)]
pub struct Spot {
    pub column: usize,
    pub row: usize,
    /// From the tile's left and from its top.
    pub within: [usize; 2],
}

impl Grid {
    /// In the middle of a picture that is so many `dots` wide and `height` high.
    pub fn centred([columns, rows]: [usize; 2], size: usize, [dots, height]: [usize; 2]) -> Self {
        Self { left: (dots - columns * size) / 2, top: (height - rows * size) / 2, size, columns, rows }
    }

    /// The largest tiles of an even size, up to `largest`, that leave room for a banner.
    pub fn above_banner([columns, rows]: [usize; 2], largest: usize, dots: usize) -> Self {
        let height = DOT_ROWS - BANNER_ROOM;
        let size = largest.min(dots / columns).min(height / rows) / 2 * 2;
        Self::centred([columns, rows], size, [dots, height])
    }

    pub fn of_banner(dots: usize) -> Self {
        let grid = Self::centred([BANNER_COLUMNS, LETTER_ROWS], POINT_DOTS, [dots, BANNER_ROOM]);
        Self { top: grid.top + DOT_ROWS - BANNER_ROOM, ..grid }
    }

    fn spot(&self, dot: usize, line: usize) -> Option<Spot> {
        let [x, y] = [dot.checked_sub(self.left)?, line.checked_sub(self.top)?];
        let spot = Spot { column: x / self.size, row: y / self.size, within: [x % self.size, y % self.size] };
        (spot.column < self.columns && spot.row < self.rows).then_some(spot)
    }
}

/// The rows of points of some words, as ones and zeros.
pub fn banner_rows(words: &str) -> Vec<String> {
    let letters =
        words.chars().filter_map(|letter| LETTERS.iter().find(|(known, _)| *known == letter)).collect_vec();
    let rows =
        (0..LETTER_ROWS).map(|row| letters.iter().map(|(_, rows)| format!("{:05b}", rows[row])).join("0"));
    rows.map(|row| format!("{row:0^BANNER_COLUMNS$}")).collect()
}

impl Scene {
    /// The frame with the banner of this number, if the scene has banners, and with each dot of the tiles as `paint` gives it.
    pub fn frame(&self, banner: usize, is_stopped: bool, paint: impl Fn(Spot) -> Colour) -> Frame {
        let text = self.banners.get(banner).map(|words| banner_rows(words));
        let banner_grid = Grid::of_banner(self.dots);
        let is_text = |dot, line| {
            let point = text.as_ref().zip(banner_grid.spot(dot, line));
            point.is_some_and(|(text, spot)| text[spot.row].as_bytes()[spot.column] == b'1')
        };
        let colour = |dot, line| {
            self.grid.spot(dot, line).map_or_else(|| WHITE * u8::from(is_text(dot, line)), &paint)
        };
        let dots = (0..DOT_ROWS).map(|line| (0..self.dots).map(|dot| colour(dot, line)).collect());
        Frame { dots: dots.collect(), is_stopped: Some(is_stopped) }
    }
}

/// A colour as the digits of a Verilog number.
pub fn digits(colour: Colour) -> String {
    format!("{:02b}_{:02b}_{:02b}", colour >> 4, colour >> 2 & 3, colour & 3)
}
