//! The receiving end of a DVI link, from section 3 of the DVI 1.0 specification. It shares nothing with the shell's encoder.

use itertools::Itertools;

use super::Signal;
use super::receiver::Sample;
use crate::base::Result;
use crate::logic::bits::mask;
use crate::verify::Fault;

const SYMBOL_BITS: usize = 10;
const LANE_NAMES: [&str; 3] = ["blue", "green", "red"];
const CLOCK_LANE: usize = 3;
/// As the specification prints them, with the bit that is sent first on the left. Bit 0 of the index is C0, and bit 1 is C1.
const CONTROL_CODES: [u16; 4] = [0b00_1010_1011, 0b11_0101_0100, 0b00_1010_1010, 0b11_0101_0101];
/// So many control codes in a row show where the symbols start.
const CODES_TO_LOCK: usize = 8;
/// They must come within so many bits, which is the time of several lines.
const BITS_TO_LOCK: usize = 40_000;
/// The specification's encoder never lets the ones of a line outnumber its zeros by more than this, nor the reverse.
const MOST_DISPARITY: u32 = 10;

/// Ten bits of a lane, the first that was sent lowest.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Symbol(u16);

pub struct Decoder {
    has_negatives: bool,
    /// The pins in each bit time that has not been decoded yet. Once it `is_locked`, they start with a symbol.
    pending: Vec<u64>,
    is_locked: bool,
    /// For each lane, its ones less its zeros since the last control code.
    disparities: [i32; 3],
    pub widest_disparity: u32,
    /// The clock lane during the first symbol, which it must repeat.
    clock: Option<Symbol>,
    /// Whether each sync pulse is on. Only control codes change them.
    syncs: [bool; 2],
}

fn require_link(holds: bool, complaint: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Fault::BadLink(complaint()).into()) }
}

impl Symbol {
    fn on(lane: usize, bit_times: &[u64]) -> Self {
        Self(bit_times.iter().rev().fold(0, |symbol, pins| symbol << 1 | (pins >> lane & 1) as u16))
    }

    fn as_printed(self) -> u16 {
        self.0.reverse_bits() >> (u16::BITS as usize - SYMBOL_BITS)
    }

    /// C0 and C1, if it is a control code.
    fn control(self) -> Option<usize> {
        CONTROL_CODES.iter().position(|&code| code == self.as_printed())
    }

    /// The byte that it carries. `None` if an encoder would have chained that byte's bits the other way.
    fn data(self) -> Option<u8> {
        let [is_by_xor, is_inverted] = [8, 9].map(|bit| self.0 >> bit & 1 == 1);
        let chained = if is_inverted { !self.0 } else { self.0 } as u8;
        let byte = chained ^ chained << 1 ^ if is_by_xor { 0 } else { 0xFE };
        let has_few_ones = 2 * byte.count_ones() < 8 + u32::from(byte & 1);
        (is_by_xor == has_few_ones).then_some(byte)
    }

    fn disparity(self) -> i32 {
        2 * self.0.count_ones() as i32 - SYMBOL_BITS as i32
    }

    /// Whether it is one period of a clock that is high for 40 to 60 % of the time.
    fn is_a_clock_period(self) -> bool {
        let turned = self.0 >> 1 | (self.0 & 1) << (SYMBOL_BITS - 1);
        (self.0 ^ turned).count_ones() == 2 && self.disparity().abs() <= 2
    }
}

impl Decoder {
    pub fn new(has_negatives: bool) -> Self {
        Self {
            has_negatives,
            pending: Vec::new(),
            is_locked: false,
            disparities: [0; 3],
            widest_disparity: 0,
            clock: None,
            syncs: [false; 2],
        }
    }

    /// Adds to `samples` the pixels that are complete after some more `bit_times`.
    pub fn receive(&mut self, bit_times: impl Iterator<Item = u64>, samples: &mut Vec<Sample>) -> Result<()> {
        let mut pending = std::mem::take(&mut self.pending);
        pending.extend(bit_times);
        if !self.is_locked {
            let is_blanking = |bits: &[u64]| {
                bits.chunks(SYMBOL_BITS).all(|symbol| Symbol::on(0, symbol).control().is_some())
            };
            let first = pending.windows(CODES_TO_LOCK * SYMBOL_BITS).position(is_blanking);
            require_link(first.is_some() || pending.len() < BITS_TO_LOCK, || {
                "the blue lane sends no run of control codes, so nothing shows where a symbol starts".into()
            })?;
            self.is_locked = first.is_some();
            pending.drain(..first.unwrap_or(0));
        }
        let whole = if self.is_locked { pending.len() - pending.len() % SYMBOL_BITS } else { 0 };
        for bit_times in pending[..whole].chunks(SYMBOL_BITS) {
            samples.push(self.pixel(bit_times)?);
        }
        self.pending = pending.split_off(whole);
        Ok(())
    }

    fn pixel(&mut self, bit_times: &[u64]) -> Result<Sample> {
        self.check_wires(bit_times)?;
        let leds = (bit_times[0] >> (Signal::LANES << usize::from(self.has_negatives))) as u8;
        let symbols = [0, 1, 2].map(|lane| Symbol::on(lane, bit_times));
        let levels = match symbols.map(Symbol::control) {
            [None, None, None] => Some(self.levels(symbols)?),
            [Some(syncs), Some(0), Some(0)] => {
                self.disparities = [0; 3];
                self.syncs = [syncs & 1 == 0, syncs & 2 == 0];
                None
            }
            _ => {
                let sent = symbols.iter().map(|symbol| format!("{:010b}", symbol.as_printed())).join(", ");
                return Err(Fault::BadLink(format!(
                    "blue, green and red send {sent} at once, which is neither a pixel nor the control codes of blanking"
                ))
                .into());
            }
        };
        let [hsync, vsync] = self.syncs;
        Ok(Sample { levels: levels.unwrap_or_default(), hsync, vsync, is_enabled: levels.is_some(), leds })
    }

    fn check_wires(&mut self, bit_times: &[u64]) -> Result<()> {
        let are_opposite =
            |pins: &u64| (pins ^ pins >> Signal::LANES) & mask(Signal::LANES) == mask(Signal::LANES);
        require_link(!self.has_negatives || bit_times.iter().all(are_opposite), || {
            "the two wires of a pair are not opposite".into()
        })?;
        let clock = Symbol::on(CLOCK_LANE, bit_times);
        require_link(clock.is_a_clock_period() && clock == *self.clock.get_or_insert(clock), || {
            format!("the clock lane sends {:010b} in one pixel, and not a steady clock", clock.as_printed())
        })
    }

    /// Red, green and blue.
    fn levels(&mut self, symbols: [Symbol; 3]) -> Result<[u8; 3]> {
        let mut levels = [0; 3];
        for (lane, symbol) in symbols.into_iter().enumerate() {
            let name = LANE_NAMES[lane];
            levels[2 - lane] = symbol.data().ok_or_else(|| {
                Fault::BadLink(format!(
                    "the {name} lane sends {:010b}, which is no symbol of DVI",
                    symbol.as_printed()
                ))
            })?;
            self.disparities[lane] += symbol.disparity();
            let disparity = self.disparities[lane].unsigned_abs();
            require_link(disparity <= MOST_DISPARITY, || {
                format!(
                    "the {name} lane strays {disparity} bits from DC balance, and the limit is {MOST_DISPARITY}"
                )
            })?;
            self.widest_disparity = self.widest_disparity.max(disparity);
        }
        Ok(levels)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Symbols with their first bit lowest, as encoders list them.
    const BLANK: u16 = 0b11_0101_0100;
    const BLACK: [u16; 2] = [0x100, 0x3FF];
    const CLOCK: u16 = 0b00_0001_1111;

    /// Blanking and then some pixels, after three stray bits.
    fn decode(pixels: &[[u16; 4]]) -> Result<Vec<Sample>> {
        let symbols = [[BLANK, BLANK, BLANK, CLOCK]; CODES_TO_LOCK].iter().chain(pixels);
        let pins =
            |lanes: &[u16; 4], bit: usize| (0..4).map(|lane| u64::from(lanes[lane] >> bit & 1) << lane).sum();
        let bit_times = symbols.flat_map(|lanes| (0..SYMBOL_BITS).map(move |bit| pins(lanes, bit)));
        let mut samples = Vec::new();
        Decoder::new(false).receive([0, 0, 0].into_iter().chain(bit_times), &mut samples)?;
        Ok(samples.split_off(CODES_TO_LOCK))
    }

    #[test]
    fn every_byte_has_two_symbols_and_no_control_code_is_among_them() {
        let valid = (0..1 << SYMBOL_BITS).map(Symbol).filter(|symbol| symbol.data().is_some()).collect_vec();
        assert!(valid.iter().all(|symbol| symbol.control().is_none()));
        assert_eq!(valid.iter().map(|symbol| symbol.data()).counts().into_values().collect_vec(), [2; 256]);
        assert_eq!(
            [0x100, 0x3FF, 0x200, 0x0FF, 0x133, 0x1F0].map(|bits| Symbol(bits).data().unwrap()),
            [0, 0, 255, 255, 0x55, 0x10]
        );
    }

    #[test]
    fn colours_and_syncs_are_found_on_their_lanes() {
        let samples =
            decode(&[[0b00_1010_1011, BLANK, BLANK, CLOCK], [BLACK[0], 0x133, 0x200, CLOCK]]).unwrap();
        assert_eq!((samples[0].hsync, samples[0].vsync, samples[0].is_enabled), (false, true, false));
        assert_eq!((samples[1].levels, samples[1].is_enabled), ([255, 0x55, 0], true));
    }

    #[test]
    fn planted_faults_are_named() {
        let black = |symbol: u16| [symbol, symbol, symbol, CLOCK];
        assert!(decode(&BLACK.map(black)).is_ok());
        for (pixels, words) in [
            ([black(BLACK[0]); 2], "DC balance"),
            ([black(0b01_0101_0101); 2], "no symbol"),
            ([[BLANK, BLACK[0], BLANK, CLOCK]; 2], "neither a pixel nor"),
            ([[BLANK, BLANK, 0b00_1010_1011, CLOCK]; 2], "neither a pixel nor"),
            ([[BLANK, BLANK, BLANK, CLOCK << 1]; 2], "steady clock"),
        ] {
            assert!(decode(&pixels).unwrap_err().to_string().contains(words), "{words}");
        }
    }
}
