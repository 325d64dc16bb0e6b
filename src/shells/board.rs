//! FPGA boards, described by TOML files.

use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::{Error, Result, invalid, require};
use crate::host::Host;

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../constraints/", $name, ".toml")))),*] };
}

const BUILT_IN: &[(&str, &str)] =
    built_in!("icebreaker", "icestick", "ulx3s", "ulx3s-12f", "ulx3s-25f", "ulx3s-45f", "tangnano9k");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Ice40,
    Ecp5,
    Gowin,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    pub title: String,
    pub family: Family,
    /// The device, as nextpnr names it.
    pub device: String,
    /// The package, as nextpnr names it; for Gowin, whose device names include the package, the device's family.
    pub package: String,
    pub luts: usize,
    /// The board as openFPGALoader names it.
    pub loader: String,
    pub clock: String,
    pub clock_hz: u64,
    /// The UART pin that is the FPGA's input.
    pub rx: String,
    pub tx: String,
    /// Said whenever header pins are used.
    #[serde(default)]
    pub caution: Option<String>,
    /// The free 3.3 V pins, in the order in which they are handed out: where on the board, which FPGA pin.
    #[serde(default)]
    pub pins: Vec<(String, String)>,
    #[serde(default)]
    pub buttons: Vec<Fitting>,
    /// The buttons for up, down, left and right, if it has those. They may be among the `buttons` too.
    #[serde(default)]
    pub arrows: Vec<Fitting>,
    #[serde(default)]
    pub leds: Vec<Fitting>,
    /// The positive and the negative pin of each lane of its HDMI socket, if it has one: blue, green, red and the clock.
    #[serde(default)]
    pub hdmi: Vec<[String; 2]>,
    /// Whether the clock is on the one pin that is wired straight to an iCE40's PLL.
    #[serde(default, rename = "pll_pad")]
    pub has_pll_pad: bool,
    #[serde(default)]
    pub pmods: Vec<Socket>,
    /// The pins that every design must hold high: what they are called, and which FPGA pin.
    #[serde(default)]
    pub held_high: Vec<(String, String)>,
}

/// A button or an LED on the board.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fitting {
    pub name: String,
    pub pin: String,
    /// Its level while it is pressed or lit.
    active: Active,
    /// Whether its pin is in a bank of 1.8 V.
    #[serde(default, rename = "low_voltage")]
    pub is_low_voltage: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Active {
    Low,
    High,
}

/// A Pmod socket.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Socket {
    pub name: String,
    /// The FPGA's pins for 1 to 4 and 7 to 10.
    pub pins: [String; 8],
}

impl Fitting {
    pub fn is_active_high(&self) -> bool {
        self.active == Active::High
    }
}

impl Family {
    /// The name that Yosys gives the family.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ice40 => "ice40",
            Self::Ecp5 => "ecp5",
            Self::Gowin => "gowin",
        }
    }

    pub fn bitstream(self, design: &str) -> String {
        match self {
            Self::Ice40 => format!("{design}.bin"),
            Self::Ecp5 => format!("{design}.bit"),
            Self::Gowin => format!("{design}.fs"),
        }
    }

    pub fn constraints(self, design: &str) -> String {
        match self {
            Self::Ice40 => format!("{design}.pcf"),
            Self::Ecp5 => format!("{design}.lpf"),
            Self::Gowin => format!("{design}.cst"),
        }
    }
}

impl Board {
    pub fn clock_mhz(&self) -> f64 {
        self.clock_hz as f64 / 1e6
    }

    /// For a board that a manifest holds.
    pub fn deserialize_checked<'de, D: serde::Deserializer<'de>>(
        deserializer: D,
    ) -> std::result::Result<Self, D::Error> {
        Self::deserialize(deserializer)?.checked().map_err(serde::de::Error::custom)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// A built-in board by name, or the user's own by its path.
    pub fn find(host: &dyn Host, name: &str) -> Result<Self> {
        match built_in(name) {
            Ok(text) => Self::parse(text),
            Err(_) if host.has_file(Path::new(name)) || name.contains(['/', '.']) => {
                host.parse(Path::new(name), Self::parse)
            }
            Err(error) => Err(error.hint("or give the path of a board file")),
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let board: Self = settings(text)?
            .try_into()
            .map_err(|cause| invalid!("{}", cause.to_string().split_whitespace().join(" ")))?;
        board.checked()
    }

    /// These words reach command lines and constraint files, so each must be one plain word.
    fn checked(self) -> Result<Self> {
        let pins = [&self.clock, &self.rx, &self.tx].into_iter().chain(self.pins.iter().map(|(_, pin)| pin));
        let fittings = self.buttons.iter().chain(&self.arrows).chain(&self.leds).map(|fitting| &fitting.pin);
        let sockets = self.pmods.iter().flat_map(|socket| &socket.pins);
        let held = self.held_high.iter().map(|(_, pin)| pin);
        for word in itertools::chain!(
            pins.clone(),
            fittings,
            sockets,
            self.hdmi.as_flattened(),
            held,
            [&self.device, &self.package, &self.loader]
        ) {
            let plain = word.starts_with(|c: char| c.is_ascii_alphanumeric())
                && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-/:".contains(c));
            require!(plain, "{word:?} cannot name a pin, device or loader; use letters, digits and _ - / :");
        }
        if let Some(pin) = pins.duplicates().next() {
            return Err(invalid!("FPGA pin {pin} is listed twice; give each pin one use"));
        }
        require!(
            matches!(self.arrows.len(), 0 | 4),
            "arrows must list four buttons: up, down, left and right"
        );
        require!(
            matches!(self.hdmi.len(), 0 | 4),
            "hdmi must list four pairs of pins: blue, green, red and the clock"
        );
        let devices: &[&str] = match self.family {
            Family::Ice40 => &[
                "lp384", "lp1k", "lp4k", "lp8k", "hx1k", "hx4k", "hx8k", "up3k", "up5k", "u1k", "u2k", "u4k",
            ],
            Family::Ecp5 => &[
                "12k", "25k", "45k", "85k", "um-25k", "um-45k", "um-85k", "um5g-25k", "um5g-45k", "um5g-85k",
            ],
            Family::Gowin => &[&self.device],
        };
        if !devices.contains(&&*self.device) {
            return Err(Error::unknown("device", &self.device, devices.iter().copied()));
        }
        require!(
            (1_000_000..=400_000_000).contains(&self.clock_hz),
            "clock_hz must be from 1,000,000 to 400,000,000"
        );
        Ok(self)
    }
}

fn built_in(name: &str) -> Result<&'static str> {
    let found = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, text)| text).ok_or_else(|| Error::unknown("board", name, Board::names()))
}

/// A file's keys over those of the board that it extends, in the letter case that the tools want.
fn settings(text: &str) -> Result<toml::Table> {
    let parsed: toml::Table = text.parse().map_err(|cause: toml::de::Error| {
        let before = cause.span().and_then(|span| text.get(..span.start)).unwrap_or("");
        invalid!("line {}: {}", before.matches('\n').count() + 1, cause.message())
    })?;
    let mut own: toml::Table = parsed.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect();
    let format = own.remove("format").map_or(Some(1), |format| format.as_integer());
    require!(format == Some(1), "only format 1 of board files is known; upgrade ludogate");
    let mut all = match own.remove("extends") {
        Some(parent) => settings(built_in(parent.as_str().unwrap_or(""))?)?,
        None => toml::Table::new(),
    };
    // A file that moves what every board has is for another board, which would not have these parts on the same pins.
    let moves = |key: &&str| {
        own.get(*key).zip(all.get(*key)).is_some_and(|(own, inherited)| {
            let [mut own, mut inherited] = [own.clone(), inherited.clone()];
            [&mut own, &mut inherited].into_iter().for_each(|value| recase(value, str::to_uppercase));
            own != inherited
        })
    };
    if ["package", "clock", "rx", "tx"].iter().any(moves) {
        all.retain(|key, _| {
            !["buttons", "arrows", "leds", "pmods", "hdmi", "pll_pad", "held_high"].contains(&key)
        });
    }
    all.extend(own);
    let family = all.get("family").and_then(toml::Value::as_str).unwrap_or("").to_lowercase();
    for (key, value) in &mut all {
        match key.as_str() {
            "family" | "loader" => recase(value, str::to_lowercase),
            "device" if family != "gowin" => recase(value, str::to_lowercase),
            "package" if family == "ice40" => recase(value, str::to_lowercase),
            "device" | "package" | "clock" | "rx" | "tx" => recase(value, str::to_uppercase),
            "buttons" | "arrows" | "leds" | "pmods" => {
                let entries =
                    value.as_array_mut().into_iter().flatten().filter_map(toml::Value::as_table_mut);
                for (key, value) in entries.flatten() {
                    match key.as_str() {
                        "active" => recase(value, str::to_lowercase),
                        "pin" => recase(value, str::to_uppercase),
                        "pins" => value
                            .as_array_mut()
                            .into_iter()
                            .flatten()
                            .for_each(|pin| recase(pin, str::to_uppercase)),
                        _ => {}
                    }
                }
            }
            "hdmi" => {
                let pairs = value.as_array_mut().into_iter().flatten().filter_map(toml::Value::as_array_mut);
                pairs.flatten().for_each(|pin| recase(pin, str::to_uppercase));
            }
            "pins" | "held_high" => {
                let pairs = value.as_array_mut().into_iter().flatten();
                pairs.filter_map(|pair| pair.get_mut(1)).for_each(|pin| recase(pin, str::to_uppercase));
            }
            _ => {}
        }
    }
    Ok(all)
}

/// Also turns a pin written as a number into text.
fn recase(value: &mut toml::Value, case: fn(&str) -> String) {
    match value {
        toml::Value::String(text) => *text = case(text),
        toml::Value::Integer(number) => *value = number.to_string().into(),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_overrides_the_board_it_extends() {
        let board =
            Board::parse("EXTENDS = 'iCEstick'\ndevice = 'HX8K'\nrx = 5\npins = [['left', 'a1']]").unwrap();
        assert_eq!((&*board.device, &*board.rx, &*board.tx), ("hx8k", "5", "8"));
        assert_eq!(board.pins, [("left".into(), "A1".into())]);
    }

    #[test]
    fn only_the_same_board_inherits_its_fittings() {
        let held = |line: &str| Board::parse(&format!("extends = 'ulx3s'\n{line}")).unwrap().held_high.len();
        assert_eq!([held("clock = 'g2'"), held("clock = 'P3'")], [2, 0]);
        let board =
            Board::parse("extends = 'icestick'\nbuttons = [{ name = 'mine', pin = 44, active = 'LOW' }]")
                .unwrap();
        assert!(board.buttons[0].pin == "44" && !board.buttons[0].is_active_high() && board.leds.len() == 2);
    }

    #[test]
    fn mistakes_are_named() {
        for (line, complaint) in [
            ("rx = '8'", "listed twice"),
            ("device = 'run'", "unknown device"),
            ("tx = '8; x'", "cannot name a pin"),
            ("colour = 1", "unknown field"),
            ("format = 2", "upgrade"),
            ("hdmi = [[1, 2]]", "four pairs"),
            ("rx = ", "line 2"),
        ] {
            let error = Board::parse(&format!("extends = 'icestick'\n{line}")).unwrap_err().to_string();
            assert!(error.contains(complaint), "{error}");
        }
    }
}
