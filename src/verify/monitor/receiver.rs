//! From the levels on a shell's pins to samples of its picture.

use super::raster::require_timing;
use super::tmds::Decoder;
use super::{Colour, Signal};
use crate::base::Result;
use crate::logic::{Response, bits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    /// Red, green and blue, from 0 to 255.
    pub levels: [u8; 3],
    /// Whether each sync pulse is on.
    pub hsync: bool,
    pub vsync: bool,
    /// Whether a digital signal says that this is a pixel of the picture.
    pub is_enabled: bool,
    /// The levels of the LEDs' pins, the first lowest.
    pub leds: u8,
}

pub enum Receiver {
    Vga {
        colour_bits: usize,
    },
    Parallel {
        /// The pins in the last half cycle, for finding the next edge of the pixel clock.
        previous: Option<u64>,
    },
    Tmds(Decoder),
}

impl Sample {
    /// `None` if a level is none of the four that two bits give.
    pub fn colour(self) -> Option<Colour> {
        const STEP: u8 = u8::MAX / 3;
        self.levels
            .iter()
            .try_fold(0, |colour, level| level.is_multiple_of(STEP).then_some(colour << 2 | (level / STEP)))
    }

    /// From the pins of the three colours and the two syncs.
    fn of_wires(pins: u64, colour_bits: usize) -> Self {
        let brightest = bits::mask(colour_bits);
        let level =
            |channel: usize| (pins >> (channel * colour_bits) & brightest) * u64::from(u8::MAX) / brightest;
        let [hsync, vsync] = [0, 1].map(|sync| pins >> (3 * colour_bits + sync) & 1 == 0);
        Self { levels: [0, 1, 2].map(|channel| level(channel) as u8), hsync, vsync, ..Self::default() }
    }
}

impl Receiver {
    pub fn new(signal: Signal) -> Self {
        match signal {
            Signal::Vga { colour_bits } => Self::Vga { colour_bits },
            Signal::Parallel => Self::Parallel { previous: None },
            Signal::Tmds { has_negatives } => Self::Tmds(Decoder::new(has_negatives)),
        }
    }

    /// Adds to `samples` those that some more clock cycles bring.
    pub fn receive(&mut self, response: &Response, samples: &mut Vec<Sample>) -> Result<()> {
        let after_edges = response.outputs.words();
        let before_edges = response.before_edge.as_ref().expect("a shell has a clock").words();
        let half_cycles = itertools::interleave(before_edges, after_edges).copied();
        match self {
            Self::Vga { colour_bits } => samples.extend(after_edges.iter().map(|&pins| Sample {
                leds: (pins >> (3 * *colour_bits + 2)) as u8,
                ..Sample::of_wires(pins, *colour_bits)
            })),
            Self::Parallel { previous } => {
                let count_before = samples.len();
                for pins in half_cycles {
                    if let Some(before) = previous.replace(pins) {
                        samples.extend(clocked_in(before, pins)?);
                    }
                }
                // Two missing samples are allowed, since the clock's pad needs a cycle to start.
                require_timing(samples.len() - count_before + 2 >= after_edges.len(), || {
                    "the pixel clock does not rise once for each pixel".into()
                })?;
            }
            Self::Tmds(decoder) => decoder.receive(half_cycles, samples)?,
        }
        Ok(())
    }

    pub fn findings(&self) -> Option<String> {
        match self {
            Self::Vga { .. } => None,
            Self::Parallel { .. } => {
                Some("Each pixel is steady as the DVI transmitter's clock rises.".into())
            }
            Self::Tmds(decoder) => Some(format!(
                "The frames were decoded from the serial lanes. Every symbol and control code is valid, and no lane strays more than {} bits from DC balance.",
                decoder.widest_disparity
            )),
        }
    }
}

/// What a DVI transmitter takes in as the pins go from `before` to `after`, if its clock rises then.
fn clocked_in(before: u64, after: u64) -> Result<Option<Sample>> {
    const ENABLE: usize = 3 * Signal::PARALLEL_COLOUR_BITS + 2;
    const CLOCK: usize = ENABLE + 1;
    if (!before & after) >> CLOCK & 1 == 0 {
        return Ok(None);
    }
    require_timing((before ^ after) & bits::mask(CLOCK) == 0, || {
        "a signal changes just as the pixel clock rises".into()
    })?;
    Ok(Some(Sample {
        is_enabled: after >> ENABLE & 1 == 1,
        leds: (after >> (CLOCK + 1)) as u8,
        ..Sample::of_wires(after, Signal::PARALLEL_COLOUR_BITS)
    }))
}
