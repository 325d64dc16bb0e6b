//! How a truth table lies on real chips.

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Chip;
use crate::base::{Result, require};

/// The chip, and how the board is routed to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Placement {
    /// The ROM, as printed on it, or a chip file; `ludogate chips` lists them [default: the smallest EPROM that fits]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PART"))]
    pub chip: Option<String>,
    /// The chip's address line for each of the design's, lowest first: 1,0,2,... swaps A0 and A1
    #[cfg_attr(feature = "cli", arg(long, value_name = "LIST", value_delimiter = ','))]
    pub address_order: Vec<usize>,
    /// The chip's data line for each of the design's eight, lowest first
    #[cfg_attr(feature = "cli", arg(long, value_name = "LIST", value_delimiter = ','))]
    pub data_order: Vec<usize>,
    /// What the chip file said, if the chip came from one.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chip_file: Option<Chip>,
}

impl Placement {
    /// With the lines in their own order.
    pub fn on(chip: Option<&str>) -> Self {
        Self { chip: chip.map(String::from), ..Self::default() }
    }

    /// The chip that it names, if any.
    pub fn asked_chip(&self) -> Result<Option<&'static Chip>> {
        match &self.chip_file {
            Some(chip) => chip.check().map(|()| Some(chip.clone().kept())),
            None => self.chip.as_deref().map(Chip::named).transpose(),
        }
    }

    /// The same routing to `chip`.
    pub fn with_chip(&self, chip: &Chip) -> Self {
        Self {
            chip: Some(chip.name.clone()),
            chip_file: (!chip.is_built_in()).then(|| chip.clone()),
            ..self.clone()
        }
    }
}

/// Addresses are translated by two tables: one for this many low bits, and one for the rest.
const LOW_BITS: usize = 11;

/// A placement that has been checked. Address lines that the design does not use change nothing, so a
/// larger chip holds mirrored copies.
pub struct Layout {
    pub chip: &'static Chip,
    /// The chip's line for each of the design's.
    pub address_lines: Vec<usize>,
    pub data_lines: Vec<usize>,
    /// For the low bits of the chip's address and for the high ones, the design's address bits.
    addresses: [Vec<usize>; 2],
    to_chip: [u8; 256],
    from_chip: [u8; 256],
}

impl Layout {
    pub fn new(placement: &Placement, address_bits: usize) -> Result<Self> {
        Self::on(Chip::choose(placement.asked_chip()?, address_bits)?, placement, address_bits)
    }

    /// With the routing of `placement`, on a `chip` that has enough address lines.
    pub fn on(chip: &'static Chip, placement: &Placement, address_bits: usize) -> Result<Self> {
        let address_lines =
            order("--address-order", &placement.address_order, address_bits, chip.address_bits())?;
        let data_lines = order("--data-order", &placement.data_order, 8, 8)?;
        let from_chip: [u8; 256] = std::array::from_fn(|byte| gather(&data_lines, byte) as u8);
        let mut to_chip = [0; 256];
        for (on_chip, own) in (0..=u8::MAX).zip(from_chip) {
            to_chip[usize::from(own)] = on_chip;
        }
        let addresses = [0, LOW_BITS]
            .map(|shift| (0..1 << LOW_BITS).map(|part| gather(&address_lines, part << shift)).collect());
        Ok(Self { chip, address_lines, data_lines, addresses, to_chip, from_chip })
    }

    /// The design's address that one of the chip's stands for.
    pub fn address(&self, on_chip: usize) -> usize {
        self.addresses[0][on_chip % (1 << LOW_BITS)] | self.addresses[1][on_chip >> LOW_BITS]
    }

    /// The addresses from this one on hold only mirrored copies.
    pub fn first_copy_end(&self) -> usize {
        self.address_lines.iter().map(|line| 1 << line).sum::<usize>() + 1
    }

    /// The design's byte that one of the chip's stands for.
    pub fn data(&self, on_chip: u8) -> u8 {
        self.from_chip[usize::from(on_chip)]
    }

    /// One lane of an image by the design's own addresses and data bits. Of mirrored copies, the first counts.
    pub fn content(&self, image: &[u8]) -> Vec<u8> {
        let mut content = vec![0; 1 << self.address_lines.len()];
        for (on_chip, &byte) in image.iter().enumerate().rev() {
            content[self.address(on_chip)] = self.data(byte);
        }
        content
    }

    /// The images that hold the columns of a truth table, the first lowest. Spare data bits stay erased.
    pub fn images(&self, columns: &[Vec<u64>]) -> Vec<Vec<u8>> {
        let [words, lanes] = [self.chip.words(), self.chip.lanes()];
        let images = columns.par_chunks(8 * lanes).map(|columns| {
            let mut image = vec![0xFF; words * lanes];
            for (lane, content) in columns.chunks(8).map(bytes).enumerate() {
                for (on_chip, word) in image.chunks_exact_mut(lanes).enumerate() {
                    word[lane] = self.to_chip[usize::from(content[self.address(on_chip)])];
                }
            }
            image
        });
        images.collect()
    }
}

/// The rows of up to eight columns, with ones in place of the missing columns.
fn bytes(columns: &[Vec<u64>]) -> Vec<u8> {
    let mut rows = vec![0xFF; 64 * columns[0].len()];
    for (line, column) in columns.iter().enumerate() {
        for (rows, word) in rows.chunks_exact_mut(64).zip(column) {
            for (place, row) in rows.iter_mut().enumerate() {
                *row ^= (!(word >> place) as u8 & 1) << line;
            }
        }
    }
    rows
}

/// The bits of `value` on the given `lines`, side by side.
fn gather(lines: &[usize], value: usize) -> usize {
    lines.iter().rev().fold(0, |gathered, line| gathered << 1 | value >> line & 1)
}

/// The first `needed` of the lines `given` with `option`, of which the chip has `available`.
fn order(option: &str, given: &[usize], needed: usize, available: usize) -> Result<Vec<usize>> {
    if given.is_empty() {
        return Ok((0..needed).collect());
    }
    let count = given.len();
    require!(
        (needed..=available).contains(&count),
        "{option} lists {count} lines; list {needed}, one for each of the design's"
    );
    require!(
        given.iter().all(|&line| line < available),
        "{option} names a line above {}, the chip's highest",
        available - 1
    );
    require!(given.iter().all_unique(), "{option} names a line twice; each may be used once");
    Ok(given[..needed].to_vec())
}
