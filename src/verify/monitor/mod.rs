//! A person at a monitor, with some buttons and a keyboard.
//!
//! The monitor knows only the standards: that for 640 x 480 at 60 Hz, and DVI. It finds the lines and frames from the pins.

mod hookup;
mod raster;
mod receiver;
mod tmds;

use std::collections::VecDeque;

use itertools::Itertools;

pub use hookup::{Hookup, Signal, Switch};
pub use raster::{DOT_ROWS, PIXELS};

use super::Fault;
use super::terminal::uart_levels;
use crate::base::{Report, Result};
use crate::logic::{Device, Vectors};
use raster::{FRAME_LINES, Raster, require_timing};
use receiver::{Receiver, Sample};

/// The numbers of the controls that follow a design's own three, where a board has arrow buttons.
pub const UP: usize = 3;
pub const DOWN: usize = 4;
pub const LEFT: usize = 5;
pub const RIGHT: usize = 6;
pub const ARROWS: [usize; 4] = [UP, DOWN, LEFT, RIGHT];

/// The simulation runs on for so many lines at a time.
const LINES_AT_A_TIME: usize = 15;
const BOUNCE_SECONDS: f64 = 0.005;

/// Two bits each of red, green and blue, with red highest.
pub type Colour = u8;

/// Uses a shell as a person would, and judges it by what it shows.
pub trait Viewer: Send + Sync {
    fn watch(&self, monitor: &mut Monitor) -> Result<()>;
}

/// What a frame shows.
#[derive(Clone, PartialEq)]
pub struct Frame {
    /// By row and by dot.
    pub dots: Vec<Vec<Colour>>,
    /// Whether the LEDs say that the design has stopped; `None` if there are none.
    pub is_stopped: Option<bool>,
}

pub struct Monitor<'a> {
    device: &'a mut dyn Device,
    hookup: &'a Hookup,
    receiver: Receiver,
    raster: Raster,
    /// For each sample that is still to come, the level of the serial line.
    typed: VecDeque<bool>,
    /// For each control, whether its button is down in each sample that is still to come.
    held: Vec<VecDeque<bool>>,
    /// Since the last frame ended.
    samples: Vec<Sample>,
    /// How often each control has been worked.
    presses: Vec<usize>,
    pub frames: usize,
    pub cycles: u64,
    /// The latest frame, which `--frame` shows if something is wrong.
    pub last: Option<Frame>,
    pub chosen: Option<Frame>,
    pub findings: Report,
}

impl<'a> Monitor<'a> {
    pub fn new(device: &'a mut dyn Device, hookup: &'a Hookup) -> Self {
        Self {
            device,
            hookup,
            receiver: Receiver::new(hookup.signal),
            raster: Raster::new(hookup),
            typed: VecDeque::new(),
            held: vec![VecDeque::new(); hookup.controls.len()],
            samples: Vec::new(),
            presses: vec![0; hookup.controls.len()],
            frames: 0,
            cycles: 0,
            last: None,
            chosen: None,
            findings: Report::default(),
        }
    }

    pub fn has_arrows(&self) -> bool {
        self.hookup.controls.len() > UP
    }

    /// The next frame. While it is drawn, the control with the number `press` is worked, which acts as the frame after
    /// starts. The first frame after power-up has no start that a monitor can see, and is passed over.
    pub fn frame(&mut self, press: Option<usize>) -> Result<Frame> {
        if self.cycles == 0 {
            self.until_next_frame()?;
        }
        press.into_iter().for_each(|control| self.work(control));
        let samples = self.until_next_frame()?;
        let number = self.frames + 1;
        let dots = self.raster.dots(&samples, number)?;
        let frame = Frame { dots, is_stopped: self.read_leds(samples[samples.len() / 2].leds, number)? };
        self.frames = number;
        self.last = Some(frame.clone());
        Ok(frame)
    }

    /// Fails unless `frame` is as `expected`. `what` says what it should show.
    pub fn expect(&self, frame: &Frame, expected: &Frame, what: &str) -> Result<()> {
        let mut places = itertools::iproduct!(0..DOT_ROWS, 0..self.hookup.dots);
        let difference = match places.find(|&(row, dot)| frame.dots[row][dot] != expected.dots[row][dot]) {
            Some((row, dot)) => {
                let [got, right] = [frame, expected].map(|frame| frame.dots[row][dot]);
                format!("dot {dot} of row {row} has the colour {got:06b}, not {right:06b}")
            }
            None if frame.is_stopped.is_none_or(|stopped| Some(stopped) == expected.is_stopped) => {
                return Ok(());
            }
            None => "the wrong LED is lit".into(),
        };
        Err(Fault::WrongFrame { number: self.frames, what: what.into(), difference }.into())
    }

    /// What has been checked of the signal, beside the frames' timing and content.
    pub fn signal_findings(&self) -> Option<String> {
        self.receiver.findings()
    }

    /// Whether the LEDs say that the design has stopped.
    fn read_leds(&self, levels: u8, number: usize) -> Result<Option<bool>> {
        let is_lit = self.hookup.leds.iter().enumerate().map(|(led, &lit)| (levels >> led & 1 == 1) == lit);
        let says_stopped = is_lit.zip([false, true]).map(|(is_lit, means_stopped)| is_lit == means_stopped);
        says_stopped.dedup().at_most_one().map_err(|_| {
            let difference = "the two LEDs are alike".into();
            Fault::WrongFrame { number, what: "whether it has stopped".into(), difference }.into()
        })
    }

    /// Presses the button if there is one and it is up, with a bounce each way and at times for several frames. Otherwise,
    /// and from the second time on for every third, it types the key.
    fn work(&mut self, control: usize) {
        let (switch, sample_hz) = (&self.hookup.controls[control], self.hookup.sample_hz());
        self.presses[control] += 1;
        let prefers_key = self.presses[control] % 3 == 2;
        let frame = self.raster.samples_in_a_line() * FRAME_LINES;
        let held = &mut self.held[control];
        if switch.button.is_none() || held.len() >= frame / 4 || prefers_key {
            return self.typed.extend(uart_levels(&switch.keys, sample_hz));
        }
        let presses: usize = self.presses.iter().sum();
        let bounce = (BOUNCE_SECONDS * sample_hz as f64) as usize;
        let mut rng = crate::base::Rng::with_seed(presses as u64);
        let frames_down = if presses % 4 == 1 { 2 } else { 1 };
        held.clear();
        for (level, frames) in [(true, frames_down), (false, 1)] {
            let chatter = std::iter::repeat_with(|| rng.bool())
                .flat_map(|level| std::iter::repeat_n(level, bounce / 32));
            held.extend(chatter.take(bounce).chain(std::iter::repeat_n(level, frames * frame - bounce)));
        }
    }

    /// The samples up to the start of the next vertical sync pulse.
    fn until_next_frame(&mut self) -> Result<Vec<Sample>> {
        let line = self.raster.samples_in_a_line();
        let mut searched = 0;
        loop {
            let starts = |pair: &[Sample]| !pair[0].vsync && pair[1].vsync;
            if let Some(place) = self.samples[searched..].windows(2).position(starts) {
                return Ok(self.samples.drain(..=searched + place).collect());
            }
            searched = self.samples.len().saturating_sub(1);
            require_timing(searched < 2 * FRAME_LINES * line, || {
                "no vertical sync pulse starts within the time of two frames".into()
            })?;
            let inputs = self.inputs(LINES_AT_A_TIME * line);
            self.cycles += inputs.len() as u64;
            self.receiver.receive(&self.device.run(&inputs)?, &mut self.samples)?;
        }
    }

    /// The serial line and the buttons, in each clock cycle of the next so many samples.
    fn inputs(&mut self, samples: usize) -> Vectors {
        let hookup = self.hookup;
        let vectors = (0..samples).flat_map(|_| {
            let serial = self.typed.pop_front().unwrap_or(true);
            let buttons = self.held.iter_mut().zip(&hookup.controls);
            let levels = buttons
                .filter_map(|(held, switch)| Some(held.pop_front().unwrap_or(false) == switch.button?));
            let vector = levels.rev().chain([serial]).fold(0, |vector, level| vector << 1 | u64::from(level));
            std::iter::repeat_n(vector, hookup.signal.cycles_in_a_sample())
        });
        Vectors::from_numbers(1 + hookup.button_count(), vectors)
    }
}

impl Frame {
    /// Its red, green and blue bytes at the monitor's own size, row by row.
    pub fn pixels(&self) -> Vec<u8> {
        let [width, height] = PIXELS;
        let colours = itertools::iproduct!(0..height, 0..width)
            .map(|(y, x)| self.dots[y / 2][x * self.dots[0].len() / width]);
        colours.flat_map(|colour| [4, 2, 0].map(|shift| (colour >> shift & 3) * (u8::MAX / 3))).collect()
    }
}
