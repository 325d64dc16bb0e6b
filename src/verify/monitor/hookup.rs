//! How a video shell is joined to the monitor, and to the person at it.

use crate::logic::Port;

/// A shell's inputs are the serial line and then the buttons. Its outputs are the signal and then the LEDs.
#[derive(Clone)]
pub struct Hookup {
    pub signal: Signal,
    /// The clock that is simulated: the board's, or the fastest that its PLL makes.
    pub clock_hz: u64,
    /// How many dots a line of the picture has.
    pub dots: usize,
    pub controls: Vec<Switch>,
    /// For each LED, its level while it is lit. The first is lit while the design runs, and the second once it has stopped.
    pub leds: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    /// Red, green and blue for a converter, and the two syncs.
    Vga { colour_bits: usize },
    /// The same with four bits to a colour, and then data enable and the pixel clock, for a DVI transmitter.
    Parallel,
    /// The lanes of DVI: blue, green, red and the clock. The negative wires follow, if the Verilog drives those too.
    Tmds { has_negatives: bool },
}

/// The two ways to work a control.
#[derive(Clone)]
pub struct Switch {
    /// What a terminal sends for it.
    pub keys: String,
    /// The level of its button while that is pressed, if it has one.
    pub button: Option<bool>,
}

impl Signal {
    pub const PARALLEL_COLOUR_BITS: usize = 4;
    pub const LANES: usize = 4;

    /// A monitor takes one sample of an analogue signal in each clock cycle, and one of a digital signal for each pixel.
    pub fn cycles_in_a_sample(self) -> usize {
        if matches!(self, Self::Tmds { .. }) { 5 } else { 1 }
    }

    pub fn ports(self) -> Vec<Port> {
        let wires = |colour_bits: usize, others: &[&str]| {
            let colours = ["red_o", "green_o", "blue_o"].map(|name| Port::new(name, colour_bits));
            let single = ["hsync_no", "vsync_no"].iter().chain(others).map(|name| Port::new(name, 1));
            colours.into_iter().chain(single).collect()
        };
        match self {
            Self::Vga { colour_bits } => wires(colour_bits, &[]),
            Self::Parallel => wires(Self::PARALLEL_COLOUR_BITS, &["de_o", "pixel_clk_o"]),
            Self::Tmds { has_negatives } => {
                let names = std::iter::once("tmds_p_o").chain(has_negatives.then_some("tmds_n_o"));
                names.map(|name| Port::new(name, Self::LANES)).collect()
            }
        }
    }
}

impl Hookup {
    pub fn outputs(&self) -> Vec<Port> {
        let leds = Some(Port::new("led_o", self.leds.len())).filter(|port| port.width > 0);
        self.signal.ports().into_iter().chain(leds).collect()
    }

    pub fn inputs(&self) -> Vec<Port> {
        let buttons = Some(Port::new("button_i", self.button_count())).filter(|port| port.width > 0);
        std::iter::once(Port::new("rx_i", 1)).chain(buttons).collect()
    }

    pub fn button_count(&self) -> usize {
        self.controls.iter().filter(|switch| switch.button.is_some()).count()
    }

    pub fn sample_hz(&self) -> u64 {
        self.clock_hz / self.signal.cycles_in_a_sample() as u64
    }
}
