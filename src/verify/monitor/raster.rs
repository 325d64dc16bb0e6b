//! The timing of 640 x 480 at 60 Hz, and the dots of a frame that has it.

use std::ops::Range;

use itertools::Itertools;

use super::receiver::Sample;
use super::{Colour, Hookup, Signal};
use crate::base::Result;
use crate::verify::Fault;

const PIXEL_HZ: f64 = 25_175_000.0;
/// In pixels from the start of the horizontal sync pulse: where it ends, and where the picture and the line do.
const SYNC_END: f64 = 96.0;
const LEFT: f64 = 144.0;
const RIGHT: f64 = 784.0;
const LINE_END: f64 = 800.0;
/// The same in lines, from the start of the vertical one.
const SYNC_LINES: usize = 2;
const TOP: usize = 35;
pub const FRAME_LINES: usize = 525;
pub const PIXELS: [usize; 2] = [640, 480];
const PICTURE_LINES: Range<usize> = TOP..TOP + PIXELS[1];
/// VESA allows the pixel clock to be off by this share.
const RATE_TOLERANCE: f64 = 0.005;
/// How many pixels an edge within a line of an analogue signal may be off.
const EDGE_TOLERANCE: f64 = 2.0;
/// A dot is two lines high.
pub const DOT_ROWS: usize = PIXELS[1] / 2;

pub struct Raster {
    sample_hz: f64,
    /// Whether each sample is a pixel, so that every count must be exact.
    is_digital: bool,
    /// In a line of the picture.
    dots: usize,
}

pub fn require_timing(holds: bool, complaint: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Fault::VideoTiming(complaint()).into()) }
}

impl Raster {
    pub fn new(hookup: &Hookup) -> Self {
        let is_digital = !matches!(hookup.signal, Signal::Vga { .. });
        Self { sample_hz: hookup.sample_hz() as f64, is_digital, dots: hookup.dots }
    }

    fn samples_in(&self, pixels: f64) -> f64 {
        if self.is_digital { pixels } else { pixels * self.sample_hz / PIXEL_HZ }
    }

    pub fn samples_in_a_line(&self) -> usize {
        self.samples_in(LINE_END) as usize
    }

    /// The dots of the frame with this `number`, by row.
    pub fn dots(&self, samples: &[Sample], number: usize) -> Result<Vec<Vec<Colour>>> {
        let lines = self.lines(samples)?;
        let dot_samples = (self.samples_in(RIGHT - LEFT) / self.dots as f64).round() as usize;
        let left = (self.samples_in(LEFT) / dot_samples as f64).round() as usize * dot_samples;
        let picture = left..left + self.dots * dot_samples;
        self.check_blanking(&lines, &picture)?;
        let rows = lines[PICTURE_LINES].chunks(2).enumerate().map(|(row, pair)| {
            let colours = picture.clone().step_by(dot_samples).map(|first| {
                let samples = pair.iter().flat_map(|line| &line[first..first + dot_samples]);
                samples.map(|sample| sample.colour()).all_equal_value().ok().flatten()
            });
            colours.collect::<Option<_>>().ok_or_else(|| {
                let difference = format!("a dot of row {row} is not of one colour");
                Fault::WrongFrame { number, what: "whole dots".into(), difference }.into()
            })
        });
        rows.collect()
    }

    /// The lines of a frame, if their timing is as a monitor needs it.
    fn lines<'a>(&self, samples: &'a [Sample]) -> Result<Vec<&'a [Sample]>> {
        require_timing(
            !self.is_digital || (self.sample_hz / PIXEL_HZ - 1.0).abs() <= RATE_TOLERANCE,
            || format!("the pixel clock is {:.3} MHz, not {:.3}", self.sample_hz / 1e6, PIXEL_HZ / 1e6),
        )?;
        let lines = samples.chunk_by(|before, after| before.hsync || !after.hsync).collect_vec();
        require_timing(lines.len() == FRAME_LINES, || {
            format!("a frame has {} lines, not {FRAME_LINES}", lines.len())
        })?;
        for (number, line) in lines.iter().enumerate() {
            let pulse = line.iter().take_while(|sample| sample.hsync).count();
            self.check_length("a line", line.len(), LINE_END, LINE_END * RATE_TOLERANCE)?;
            self.check_length("the horizontal sync pulse", pulse, SYNC_END, EDGE_TOLERANCE)?;
            require_timing(line.len() == lines[0].len(), || "the lines are not equally long".into())?;
            require_timing(line.iter().all(|sample| sample.vsync == (number < SYNC_LINES)), || {
                format!("the vertical sync pulse is not {SYNC_LINES} whole lines long")
            })?;
        }
        Ok(lines)
    }

    /// Holds so many `samples` against the `pixels` that they should take. Only an analogue signal gets the `tolerance`.
    fn check_length(&self, what: &str, samples: usize, pixels: f64, tolerance: f64) -> Result<()> {
        let (got, right) = (samples as f64, self.samples_in(pixels));
        if self.is_digital {
            return require_timing(got == right, || format!("{what} takes {got} pixels, not {right}"));
        }
        require_timing((got - right).abs() <= self.samples_in(tolerance), || {
            let [got, right] = [got, right].map(|samples| samples * 1e6 / self.sample_hz);
            format!("{what} takes {got:.2} µs, not {right:.2}")
        })
    }

    /// The `picture` is the samples of a line that may be lit.
    fn check_blanking(&self, lines: &[&[Sample]], picture: &Range<usize>) -> Result<()> {
        for (number, line) in lines.iter().enumerate() {
            for (place, sample) in line.iter().enumerate() {
                let is_inside = PICTURE_LINES.contains(&number) && picture.contains(&place);
                require_timing(is_inside || sample.levels == [0; 3], || {
                    format!(
                        "line {number} is not black outside the picture, where a monitor takes its level of black"
                    )
                })?;
                require_timing(!self.is_digital || sample.is_enabled == is_inside, || {
                    format!(
                        "data enable is wrong at pixel {place} of line {number}; it must mark just the 640 x 480"
                    )
                })?;
            }
        }
        Ok(())
    }
}
