//! A person at a VGA monitor, with three buttons and a keyboard.
//!
//! The monitor knows only the standard for 640 x 480 at 60 Hz. It finds the lines and frames from the sync pins.

use std::collections::VecDeque;

use itertools::Itertools;

use super::Fault;
use super::terminal::uart_levels;
use crate::base::{Report, Result};
use crate::logic::{Device, Port, Vectors, bits};

const PIXEL_HZ: f64 = 25_175_000.0;
/// In pixels from the start of the horizontal sync pulse: where it ends, and where the picture and the line do.
const SYNC_END: f64 = 96.0;
const LEFT: f64 = 144.0;
const RIGHT: f64 = 784.0;
const LINE_END: f64 = 800.0;
/// The same in lines, from the start of the vertical one.
const SYNC_LINES: usize = 2;
const TOP: usize = 35;
const FRAME_LINES: usize = 525;
pub const PIXELS: [usize; 2] = [640, 480];
/// VESA allows the pixel clock to be off by this share.
const RATE_TOLERANCE: f64 = 0.005;
/// How many pixels an edge within a line may be off.
const EDGE_TOLERANCE: f64 = 2.0;
/// A dot is two lines high.
pub const DOT_ROWS: usize = PIXELS[1] / 2;
/// The simulation runs on for so many lines at a time.
const LINES_AT_A_TIME: usize = 15;
const BOUNCE_SECONDS: f64 = 0.005;

/// Two bits each of red, green and blue, with red highest.
pub type Colour = u8;

/// Uses a shell as a person would, and judges it by what it shows.
pub trait Viewer: Send + Sync {
    fn watch(&self, monitor: &mut Monitor) -> Result<()>;
}

/// How a video shell is joined to the world. Its inputs are the serial line and then the buttons. Its outputs are red,
/// green, blue, the two syncs and then the LEDs.
#[derive(Clone)]
pub struct Hookup {
    pub clock_hz: u64,
    /// How many dots a line of the picture has.
    pub dots: usize,
    pub colour_bits: usize,
    /// For each button, its level while it is pressed.
    pub buttons: Vec<bool>,
    /// For each LED, its level while it is lit. The first is lit while the design runs, and the second once it has stopped.
    pub leds: Vec<bool>,
    pub keys: [char; 3],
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
    /// The levels that are still to come on the serial line, and for each button whether it is down.
    coming: Vec<VecDeque<bool>>,
    /// The outputs in each cycle since the last frame ended.
    heard: Vec<u64>,
    /// How often each control has been worked.
    presses: [usize; 3],
    pub frames: usize,
    pub cycles: u64,
    /// The latest frame, which `--frame` shows if something is wrong.
    pub last: Option<Frame>,
    pub chosen: Option<Frame>,
    pub findings: Report,
}

impl Hookup {
    pub fn outputs(&self) -> Vec<Port> {
        let colours = ["red_o", "green_o", "blue_o"].map(|name| Port::new(name, self.colour_bits));
        let rest = [Port::new("hsync_no", 1), Port::new("vsync_no", 1), Port::new("led_o", self.leds.len())];
        colours.into_iter().chain(rest).filter(|port| port.width > 0).collect()
    }

    pub fn inputs(&self) -> Vec<Port> {
        [Port::new("rx_i", 1), Port::new("button_i", self.buttons.len())]
            .into_iter()
            .filter(|port| port.width > 0)
            .collect()
    }

    fn cycles_in(&self, pixels: f64) -> f64 {
        pixels * self.clock_hz as f64 / PIXEL_HZ
    }

    /// The three colours as they are on the pins.
    fn colour_pins(&self, outputs: u64) -> u64 {
        outputs & bits::mask(3 * self.colour_bits)
    }

    /// `None` if the lower pins of a colour do not repeat its top two.
    fn colour(&self, outputs: u64) -> Option<Colour> {
        (0..3).try_fold(0, |colour, channel| {
            let level = outputs >> (channel * self.colour_bits) & bits::mask(self.colour_bits);
            let step = bits::mask(self.colour_bits) / 3;
            level.is_multiple_of(step).then_some(colour << 2 | (level / step) as u8)
        })
    }

    /// Whether the horizontal and the vertical sync pulse are on.
    fn syncs(&self, outputs: u64) -> [bool; 2] {
        [0, 1].map(|place| outputs >> (3 * self.colour_bits + place) & 1 == 0)
    }
}

fn require_timing(holds: bool, complaint: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Fault::VideoTiming(complaint()).into()) }
}

impl<'a> Monitor<'a> {
    pub fn new(device: &'a mut dyn Device, hookup: &'a Hookup) -> Self {
        let coming = vec![VecDeque::new(); 1 + hookup.buttons.len()];
        let findings = Report::default();
        Self {
            device,
            hookup,
            coming,
            heard: Vec::new(),
            presses: [0; 3],
            frames: 0,
            cycles: 0,
            last: None,
            chosen: None,
            findings,
        }
    }

    /// The next frame. While it is drawn, the control with the number `press` is worked, which shows in the frame after.
    /// The first frame after power-up has no start that a monitor can see, and is passed over.
    pub fn frame(&mut self, press: Option<usize>) -> Result<Frame> {
        if self.cycles == 0 {
            self.until_next_frame()?;
        }
        press.into_iter().for_each(|control| self.work(control));
        let outputs = self.until_next_frame()?;
        let frame = self.decode(&outputs)?;
        self.frames += 1;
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

    /// Presses the button if there is one and it is up, with a bounce each way and at times for several frames. Otherwise,
    /// and from the second time on for every third, it types the key.
    fn work(&mut self, control: usize) {
        let hookup = self.hookup;
        self.presses[control] += 1;
        let prefers_key = self.presses[control] % 3 == 2;
        let presses: usize = self.presses.iter().sum();
        let frame = hookup.cycles_in(LINE_END * FRAME_LINES as f64) as usize;
        let bounce = (BOUNCE_SECONDS * hookup.clock_hz as f64) as usize;
        match self.coming.get_mut(1 + control).filter(|levels| levels.len() < frame / 4 && !prefers_key) {
            Some(levels) => {
                let mut rng = fastrand::Rng::with_seed(presses as u64);
                let frames_down = if presses % 4 == 1 { 2 } else { 1 };
                levels.clear();
                for (level, frames) in [(true, frames_down), (false, 1)] {
                    let chatter = std::iter::repeat_with(|| rng.bool())
                        .flat_map(|level| std::iter::repeat_n(level, bounce / 32));
                    levels.extend(
                        chatter.take(bounce).chain(std::iter::repeat_n(level, frames * frame - bounce)),
                    );
                }
            }
            None => self.coming[0].extend(uart_levels(&hookup.keys[control].to_string(), hookup.clock_hz)),
        }
    }

    /// The outputs up to the start of the next vertical sync pulse.
    fn until_next_frame(&mut self) -> Result<Vec<u64>> {
        let hookup = self.hookup;
        let line = hookup.cycles_in(LINE_END) as usize;
        let mut searched = 0;
        loop {
            let starts = |pair: &[u64]| !hookup.syncs(pair[0])[1] && hookup.syncs(pair[1])[1];
            if let Some(place) = self.heard[searched..].windows(2).position(starts) {
                return Ok(self.heard.drain(..=searched + place).collect());
            }
            searched = self.heard.len().saturating_sub(1);
            require_timing(searched < 2 * FRAME_LINES * line, || {
                "no vertical sync pulse starts within the time of two frames".into()
            })?;
            let inputs = (0..LINES_AT_A_TIME * line).map(|_| {
                let serial = self.coming[0].pop_front().unwrap_or(true);
                let buttons = self.coming[1..].iter_mut().zip(&hookup.buttons);
                let levels = buttons.map(|(coming, &pressed)| coming.pop_front().unwrap_or(false) == pressed);
                levels.rev().chain([serial]).fold(0, |vector, level| vector << 1 | u64::from(level))
            });
            let inputs = Vectors::from_numbers(1 + hookup.buttons.len(), inputs.collect_vec());
            self.cycles += inputs.len() as u64;
            self.heard.extend(self.device.run(&inputs)?.outputs.words());
        }
    }

    /// The lines of a frame, if their timing is as a monitor needs it.
    fn lines<'b>(&self, outputs: &'b [u64]) -> Result<Vec<&'b [u64]>> {
        let hookup = self.hookup;
        let microseconds = |cycles: f64| cycles * 1e6 / hookup.clock_hz as f64;
        let lines = outputs
            .chunk_by(|&before, &after| hookup.syncs(before)[0] || !hookup.syncs(after)[0])
            .collect_vec();
        require_timing(lines.len() == FRAME_LINES, || {
            format!("a frame has {} lines, not {FRAME_LINES}", lines.len())
        })?;
        for (number, line) in lines.iter().enumerate() {
            let pulse = line.iter().take_while(|&&outputs| hookup.syncs(outputs)[0]).count();
            for (what, cycles, pixels, tolerance) in [
                ("a line", line.len(), LINE_END, LINE_END * RATE_TOLERANCE),
                ("the horizontal sync pulse", pulse, SYNC_END, EDGE_TOLERANCE),
            ] {
                let right = hookup.cycles_in(pixels);
                require_timing((cycles as f64 - right).abs() <= hookup.cycles_in(tolerance), || {
                    format!(
                        "{what} takes {:.2} µs, not {:.2}",
                        microseconds(cycles as f64),
                        microseconds(right)
                    )
                })?;
            }
            require_timing(line.len() == lines[0].len(), || "the lines are not equally long".into())?;
            require_timing(
                line.iter().all(|&outputs| hookup.syncs(outputs)[1] == (number < SYNC_LINES)),
                || format!("the vertical sync pulse is not {SYNC_LINES} whole lines long"),
            )?;
        }
        Ok(lines)
    }

    fn decode(&self, outputs: &[u64]) -> Result<Frame> {
        let hookup = self.hookup;
        let lines = self.lines(outputs)?;
        let dot_cycles = (hookup.cycles_in(RIGHT - LEFT) / hookup.dots as f64).round() as usize;
        let left = (hookup.cycles_in(LEFT) / dot_cycles as f64).round() as usize * dot_cycles;
        let picture = left..left + hookup.dots * dot_cycles;
        let rows = TOP..TOP + PIXELS[1];
        for (number, line) in lines.iter().enumerate() {
            let mut lit = line.iter().positions(|&outputs| hookup.colour_pins(outputs) != 0);
            require_timing(lit.all(|cycle| rows.contains(&number) && picture.contains(&cycle)), || {
                format!(
                    "line {number} is not black outside the picture, where a monitor takes its level of black"
                )
            })?;
        }
        let wrong = |difference: String| Fault::WrongFrame {
            number: self.frames + 1,
            what: "whole dots".into(),
            difference,
        };
        let mut dots = Vec::new();
        for (row, pair) in lines[rows].chunks(2).enumerate() {
            let colours = picture.clone().step_by(dot_cycles).map(|first| {
                let cycles = pair.iter().flat_map(|line| &line[first..first + dot_cycles]);
                cycles.map(|&outputs| hookup.colour(outputs)).all_equal_value().ok().flatten()
            });
            dots.push(
                colours
                    .collect::<Option<_>>()
                    .ok_or_else(|| wrong(format!("a dot of row {row} is not of one colour")))?,
            );
        }
        let levels = outputs[outputs.len() / 2] >> (3 * hookup.colour_bits + 2);
        let says =
            hookup.leds.iter().enumerate().map(|(led, &lit)| ((levels >> led & 1 == 1) == lit) == (led == 1));
        let is_stopped = match says.dedup().at_most_one() {
            Ok(is_stopped) => is_stopped,
            Err(_) => return Err(wrong("the two LEDs are alike".into()).into()),
        };
        Ok(Frame { dots, is_stopped })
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
