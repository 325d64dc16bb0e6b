//! Decoders of any width, from 74HCT154s or 74HCT138s.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Board, Net, bus};
use crate::base::Result;

/// The chip that decodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Decoder {
    /// One 74HCT154, which is hard to buy in a DIP
    #[default]
    #[serde(rename = "154")]
    #[cfg_attr(feature = "cli", value(name = "154"))]
    Wide,
    /// Two 74HCT138s
    #[serde(rename = "138")]
    #[cfg_attr(feature = "cli", value(name = "138"))]
    Narrow,
}

/// The nets that switch a decoder on.
#[derive(Clone, Copy)]
pub struct Enable {
    /// Both must be low.
    pub low: [Net; 2],
    /// The complement of `low[1]`, for a chip whose enable is active high.
    pub high: Net,
}

impl Enable {
    pub const ALWAYS: Self = Self { low: [Net::GND; 2], high: Net::VCC };

    pub fn while_low(net: Net) -> Self {
        Self { low: [net, Net::GND], ..Self::ALWAYS }
    }
}

/// Adds the chips that pull each of the `outputs` low while `code`, lowest bit first, is its number.
pub fn decode(
    board: &mut Board,
    decoder: Decoder,
    code: &[Net],
    enable: Enable,
    outputs: &[(usize, Net)],
) -> Result<()> {
    const WIDEST: usize = 4;
    let pins = |first: usize, count: usize| {
        let own = outputs.iter().filter(|(number, _)| (first..first + count).contains(number));
        own.map(|&(number, net)| (format!("/Y{}", number - first), net)).collect_vec()
    };
    let [first_low, second_low] = enable.low;
    if code.len() > WIDEST {
        let (within, group) = code.split_at(WIDEST);
        let groups = outputs.iter().into_group_map_by(|(number, _)| number >> WIDEST);
        let selects = groups
            .keys()
            .sorted()
            .map(|&number| (number, board.net(&format!("GROUP{number}_N"))))
            .collect_vec();
        decode(board, decoder, group, enable, &selects)?;
        for (number, select) in selects {
            let own =
                groups[&number].iter().map(|(number, net)| (number % (1 << WIDEST), *net)).collect_vec();
            decode(board, decoder, within, Enable::while_low(select), &own)?;
        }
    } else if code.len() < WIDEST {
        add_138(board, code, [first_low, second_low, Net::VCC], pins(0, 8))?;
    } else if decoder == Decoder::Wide {
        board.chip("154", bus("A", code).chain(bus("/E", &enable.low)).chain(pins(0, 16)))?;
    } else {
        // The highest bit takes one of each chip's three enables.
        add_138(board, &code[..3], [code[3], first_low, enable.high], pins(0, 8))?;
        add_138(board, &code[..3], [first_low, second_low, code[3]], pins(8, 8))?;
    }
    Ok(())
}

fn add_138(board: &mut Board, code: &[Net], enables: [Net; 3], outputs: Vec<(String, Net)>) -> Result<()> {
    if !outputs.is_empty() {
        let enables = ["/E1", "/E2", "E3"].map(String::from).into_iter().zip(enables);
        board.chip("138", bus("A", code).chain(enables).chain(outputs))?;
    }
    Ok(())
}
