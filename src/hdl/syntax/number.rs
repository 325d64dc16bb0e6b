//! Numbers and strings as bits.

use num_bigint::BigUint;

use super::tree::{Number, Sizing};
use super::{Line, Result, refuse};

/// The width of a number that does not state one.
const UNSIZED: usize = 32;
const WIDEST: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Zero,
    One,
    X,
    Z,
}

impl Level {
    fn of(bit: bool) -> Self {
        if bit { Self::One } else { Self::Zero }
    }

    /// What a digit such as `x` or `?` stands for in each of its bits.
    fn of_letter(digit: char) -> Option<Self> {
        match digit.to_ascii_lowercase() {
            'x' => Some(Self::X),
            'z' | '?' => Some(Self::Z),
            _ => None,
        }
    }

    /// The bits of some digits, the lowest first; `None` if one is no digit of that `radix`.
    pub fn of_digits(digits: &str, radix: u32) -> Option<Vec<Self>> {
        let digits = digits.replace('_', "");
        if radix == 10 {
            if let [Some(level)] = digits.chars().map(Self::of_letter).collect::<Vec<_>>()[..] {
                return Some(vec![level]);
            }
            let value = BigUint::parse_bytes(digits.as_bytes(), radix)?;
            return Some((0..value.bits()).map(|place| Self::of(value.bit(place))).collect());
        }
        let mut bits = Vec::new();
        for digit in digits.chars().rev() {
            for place in 0..radix.ilog2() {
                bits.push(
                    Self::of_letter(digit)
                        .or_else(|| Some(Self::of(digit.to_digit(radix)? >> place & 1 == 1)))?,
                );
            }
        }
        Some(bits)
    }

    /// Cuts or pads bits to a `width`. An x or a z at the top goes on upwards.
    pub fn fitted(mut bits: Vec<Self>, width: usize) -> Vec<Self> {
        let padding = bits.last().copied().filter(|&top| top != Self::One).unwrap_or(Self::Zero);
        bits.resize(width, padding);
        bits
    }
}

impl Number {
    pub fn decimal(digits: &str) -> Self {
        let bits = Level::of_digits(digits, 10).unwrap_or_default();
        let width = UNSIZED.max(bits.len() + 1);
        let looks_binary = digits.len() > 1 && digits.chars().all(|digit| "01".contains(digit));
        Self { bits: Level::fitted(bits, width), is_signed: true, sizing: Sizing::Unsized, looks_binary }
    }

    /// `based` starts at the apostrophe.
    pub fn based(line: Line, size: Option<&str>, based: &str) -> Result<Self> {
        let rest = based[1..].trim_start_matches(['s', 'S']);
        let (radix, name) = match rest.as_bytes()[0].to_ascii_lowercase() {
            b'b' => (2, "binary"),
            b'o' => (8, "octal"),
            b'd' => (10, "decimal"),
            _ => (16, "hexadecimal"),
        };
        let Some(bits) = Level::of_digits(rest[1..].trim_start(), radix) else {
            refuse!(line, "{}{based} has a digit that is not {name}", size.unwrap_or(""));
        };
        let width = size.map_or(Ok(UNSIZED.max(bits.len())), |size| size.replace('_', "").parse());
        let Ok(width @ 1..=WIDEST) = width else { refuse!(line, "a number must have 1 to {WIDEST} bits") };
        Ok(Self {
            bits: Level::fitted(bits, width),
            is_signed: rest.len() + 1 < based.len(),
            sizing: if size.is_some() { Sizing::Sized } else { Sizing::Unsized },
            looks_binary: false,
        })
    }

    /// `'0`, `'1`, `'x` or `'z`.
    pub fn fill(text: &str) -> Self {
        Self { sizing: Sizing::Fill, ..Self::of_bits(Level::of_digits(&text[1..], 2).unwrap_or_default()) }
    }

    /// A string in its quotes. The last character is lowest.
    pub fn text(quoted: &str) -> Self {
        let mut bytes = Vec::new();
        let mut rest = quoted[1..quoted.len() - 1].bytes().peekable();
        while let Some(byte) = rest.next() {
            bytes.push(match (byte == b'\\').then(|| rest.next()).flatten() {
                None => byte,
                Some(b'n') => b'\n',
                Some(b't') => b'\t',
                Some(first @ b'0'..=b'7') => {
                    let more =
                        std::iter::from_fn(|| rest.next_if(|digit| (b'0'..=b'7').contains(digit))).take(2);
                    more.fold(first - b'0', |code, digit| code << 3 | (digit - b'0'))
                }
                Some(other) => other,
            });
        }
        bytes.resize(bytes.len().max(1), 0);
        Self::of_bits(
            bytes
                .iter()
                .rev()
                .flat_map(|byte| (0..8).map(move |place| Level::of(byte >> place & 1 == 1)))
                .collect(),
        )
    }

    pub fn of_bits(bits: Vec<Level>) -> Self {
        Self { bits, is_signed: false, sizing: Sizing::Sized, looks_binary: false }
    }
}
