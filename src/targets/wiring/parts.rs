//! The parts that a board is built from. Pinouts are those of KiCad's symbol library.

use crate::error::{Result, bad};
use crate::targets::rom::Chip;

/// What a pin does, as far as the electrical checks care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Clock,
    Output,
    Power,
    Ground,
    /// To be left open.
    Open,
    Passive,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Logic {
    pub name: &'static str,
    pub what: &'static str,
    /// The data sheet's maximum at 25 C, 4.5 V and 50 pF.
    pub delay_ns: u32,
    /// Pin names from pin 1 on; outputs are marked `>`. In a package of gates, a digit says which gate.
    pins: &'static str,
}

const QUAD: &str = "1A 1B >1Y 2A 2B >2Y GND >3Y 3A 3B >4Y 4A 4B VCC";
const TRIPLE: &str = "1A 1B 2A 2B 2C >2Y GND >3Y 3A 3B 3C >1Y 1C VCC";
const DUAL: &str = "1A 1B NC 1C 1D >1Y GND >2Y 2A 2B NC 2C 2D VCC";
const HEX: &str = "1A >1Y 2A >2Y 3A >3Y GND >4Y 4A >5Y 5A >6Y 6A VCC";

const fn logic(name: &'static str, what: &'static str, delay_ns: u32, pins: &'static str) -> Logic {
    Logic { name, what, delay_ns, pins }
}

pub const LOGIC: &[Logic] = &[
    logic("74HCT00", "four 2-input NAND gates", 19, QUAD),
    logic("74HCT02", "four 2-input NOR gates", 19, ">1Y 1A 1B >2Y 2A 2B GND 3A 3B >3Y 4A 4B >4Y VCC"),
    logic("74HCT04", "six inverters", 19, HEX),
    logic("74HCT08", "four 2-input AND gates", 24, QUAD),
    logic("74HCT10", "three 3-input NAND gates", 30, TRIPLE),
    logic("74HCT11", "three 3-input AND gates", 30, TRIPLE),
    logic("74HCT14", "six Schmitt-trigger inverters", 38, HEX),
    logic("74HCT20", "two 4-input NAND gates", 28, DUAL),
    logic("74HCT21", "two 4-input AND gates", 30, DUAL),
    logic("74HCT27", "three 3-input NOR gates", 30, TRIPLE),
    logic("74HCT32", "four 2-input OR gates", 24, QUAD),
    logic("74HCT86", "four 2-input XOR gates", 32, QUAD),
    logic(
        "74HCT154",
        "4-to-16 decoder",
        35,
        ">/Y0 >/Y1 >/Y2 >/Y3 >/Y4 >/Y5 >/Y6 >/Y7 >/Y8 >/Y9 >/Y10 GND >/Y11 >/Y12 >/Y13 >/Y14 >/Y15 /E0 /E1 A3 A2 A1 A0 VCC",
    ),
    logic("74HCT280", "9-bit parity", 45, "I6 I7 NC I8 >EVEN >ODD GND I0 I1 I2 I3 I4 I5 VCC"),
    logic(
        "74HCT541",
        "8-bit buffer",
        30,
        "/OE1 A0 A1 A2 A3 A4 A5 A6 A7 GND >Y7 >Y6 >Y5 >Y4 >Y3 >Y2 >Y1 >Y0 /OE2 VCC",
    ),
    logic(
        "74HCT574",
        "8-bit register",
        33,
        "/OE D0 D1 D2 D3 D4 D5 D6 D7 GND CP >Q7 >Q6 >Q5 >Q4 >Q3 >Q2 >Q1 >Q0 VCC",
    ),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Logic(&'static Logic),
    Rom(&'static Chip),
    /// In ohms.
    Resistor(u32),
    /// In nanofarads.
    Capacitor(u32),
    Led,
    Diode,
    /// A changeover switch.
    Switch,
    /// One pole, twelve positions.
    Rotary,
    Button,
    /// Its pins are driven from outside.
    InputHeader,
    OutputHeader,
    PowerHeader,
}

/// Name, the letter of its references, pin names, and what to buy.
const SIMPLE: [(Kind, &str, &str, &str, &str); 8] = [
    (Kind::Led, "LED", "D", "K A", "5 mm, about 2 V, bright at 2 mA"),
    (Kind::Diode, "1N4148", "D", "K A", "signal diode"),
    (Kind::Switch, "switch", "SW", "0 COM 1", "SPDT toggle, wired to a header"),
    (
        Kind::Rotary,
        "rotary switch",
        "SW",
        "1 2 3 4 5 6 7 8 9 10 11 12 COM",
        "1 pole, 12 positions, break before make, wired to a header",
    ),
    (Kind::Button, "button", "SW", "1 2", "6 mm push button, normally open"),
    (Kind::InputHeader, "input header", "J", "", "2.54 mm pins"),
    (Kind::OutputHeader, "output header", "J", "", "2.54 mm pins"),
    (Kind::PowerHeader, "power header", "J", "VCC GND", "2.54 mm pins, for a regulated 5 V supply"),
];

impl Kind {
    /// The reverse of [`name`](Self::name), in any letter case.
    pub fn named(name: &str) -> Result<Self> {
        let lower = name.to_lowercase();
        let value = |prefix: &str, unit: &str, thousand: &str| {
            let text = lower.strip_prefix(prefix)?;
            let large =
                text.strip_suffix(thousand).and_then(|number| number.parse::<u32>().ok()?.checked_mul(1000));
            large
                .or_else(|| text.strip_suffix(unit)?.parse().ok())
                .filter(|value| (1..=10_000_000).contains(value))
        };
        (LOGIC.iter().find(|part| part.name.eq_ignore_ascii_case(name)).map(Self::Logic))
            .or_else(|| SIMPLE.iter().find(|row| row.1.eq_ignore_ascii_case(name)).map(|row| row.0))
            .or_else(|| value("resistor ", "", "k").map(Self::Resistor))
            .or_else(|| value("capacitor ", "nf", "uf").map(Self::Capacitor))
            .or_else(|| Chip::named(name).ok().map(Self::Rom))
            .ok_or_else(|| bad!("there is no model of the part {name:?}; `ludogate chips` lists the chips"))
    }

    fn simple(self) -> (&'static str, &'static str, &'static str, &'static str) {
        SIMPLE
            .iter()
            .find(|row| row.0 == self)
            .map_or(("", "U", "1 2", ""), |row| (row.1, row.2, row.3, row.4))
    }

    pub fn name(self) -> String {
        match self {
            Self::Logic(logic) => logic.name.into(),
            Self::Rom(chip) => chip.name.into(),
            Self::Resistor(ohms) if ohms % 1000 == 0 => format!("resistor {}k", ohms / 1000),
            Self::Resistor(ohms) => format!("resistor {ohms}"),
            Self::Capacitor(nano) if nano % 1000 == 0 => format!("capacitor {}uF", nano / 1000),
            Self::Capacitor(nano) => format!("capacitor {nano}nF"),
            _ => self.simple().0.into(),
        }
    }

    pub fn what(self) -> &'static str {
        match self {
            Self::Logic(logic) => logic.what,
            Self::Rom(_) => "ROM, programmed with its image",
            Self::Resistor(_) => "0.25 W, 5 %",
            Self::Capacitor(_) => "ceramic, 16 V or more",
            _ => self.simple().3,
        }
    }

    pub fn letter(self) -> &'static str {
        match self {
            Self::Resistor(_) => "R",
            Self::Capacitor(_) => "C",
            _ => self.simple().1,
        }
    }

    pub fn is_chip(self) -> bool {
        matches!(self, Self::Logic(_) | Self::Rom(_))
    }

    /// Names and roles from pin 1 on. Signal headers have no fixed pins.
    pub fn pins(self) -> Vec<(&'static str, Role)> {
        let names = match self {
            Self::Logic(logic) => logic.pins,
            Self::Rom(chip) => chip.pins,
            _ => self.simple().2,
        };
        let role = |name: &str| match name {
            "VCC" => Role::Power,
            "GND" => Role::Ground,
            _ if !self.is_chip() => Role::Passive,
            "VPP" => Role::Power,
            "NC" => Role::Open,
            "CP" => Role::Clock,
            _ if name.starts_with('>') || matches!(self, Self::Rom(_)) && name.starts_with('D') => {
                Role::Output
            }
            _ => Role::Input,
        };
        names.split_whitespace().map(|name| (name.trim_start_matches('>'), role(name))).collect()
    }

    pub fn delay_ns(self) -> u32 {
        match self {
            Self::Logic(logic) => logic.delay_ns,
            Self::Rom(chip) => chip.access_ns,
            _ => 0,
        }
    }

    /// The current, in mA, at which an output's levels are still guaranteed. Whatever feeds a header is
    /// taken to be a standard output.
    pub fn rating_ma(self, sinking: bool) -> f64 {
        match self {
            Self::Rom(_) if sinking => 2.1,
            Self::Rom(_) => 0.4,
            Self::Logic(Logic { name: "74HCT541" | "74HCT574", .. }) => 6.0,
            _ => 4.0,
        }
    }

    /// In KiCad's standard library.
    pub fn footprint(self, pins: usize) -> String {
        match self {
            Self::Logic(_) | Self::Rom(_) => {
                format!("Package_DIP:DIP-{pins}_W{}mm_Socket", if pins < 24 { "7.62" } else { "15.24" })
            }
            Self::Resistor(_) => "Resistor_THT:R_Axial_DIN0207_L6.3mm_D2.5mm_P10.16mm_Horizontal".into(),
            Self::Capacitor(_) => "Capacitor_THT:C_Disc_D5.0mm_W2.5mm_P5.00mm".into(),
            Self::Led => "LED_THT:LED_D5.0mm".into(),
            Self::Diode => "Diode_THT:D_DO-35_SOD27_P7.62mm_Horizontal".into(),
            Self::Button => "Button_Switch_THT:SW_PUSH_6mm".into(),
            _ => format!("Connector_PinHeader_2.54mm:PinHeader_1x{pins:02}_P2.54mm_Vertical"),
        }
    }
}
