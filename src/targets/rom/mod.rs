//! ROM images: a circuit's whole truth table, laid out on real chips.

mod chips;
pub mod read;
mod write;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use chips::{CHIPS, Chip};
pub use write::{FORMATS, readmemh};

use crate::error::{Result, require};
use crate::logic::bit;
use crate::tools::folder::Files;
use crate::tools::{Report, grouped, sha256};

/// The chip, and how the board is routed to it.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
pub struct Placement {
    /// The ROM; `ludogate chips` lists them [default: the smallest that fits]
    #[arg(long, value_name = "PART")]
    pub chip: Option<String>,
    /// The chip's address line for each of the design's, lowest first: 1,0,2,... swaps A0 and A1
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub address_order: Vec<usize>,
    /// The chip's data line for each of the design's eight, lowest first
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub data_order: Vec<usize>,
}

impl Placement {
    /// With the lines in their own order.
    pub fn on(chip: Option<&str>) -> Self {
        Self { chip: chip.map(String::from), ..Self::default() }
    }
}

/// A placement that has been checked. Address lines that the design does not use change nothing, so a
/// larger chip holds mirrored copies.
pub struct Layout {
    pub chip: &'static Chip,
    /// For the low ten of the chip's address bits and for the rest, the design's address bits.
    addresses: [Vec<usize>; 2],
    to_chip: [u8; 256],
    from_chip: [u8; 256],
}

impl Layout {
    pub fn new(placement: &Placement, address_bits: usize) -> Result<Self> {
        let chip = Chip::choose(placement.chip.as_deref(), address_bits)?;
        let address = order("--address-order", &placement.address_order, address_bits, chip.address_bits)?;
        let data = order("--data-order", &placement.data_order, 8, 8)?;
        let gather = |lines: &[usize], from: usize| {
            lines.iter().rev().fold(0, |value, line| value << 1 | from >> line & 1)
        };
        let from_chip: [u8; 256] = std::array::from_fn(|byte| gather(&data, byte) as u8);
        let mut to_chip = [0; 256];
        (0..=255).for_each(|byte| to_chip[usize::from(from_chip[usize::from(byte)])] = byte);
        let addresses = [0, 10].map(|shift| (0..1024).map(|part| gather(&address, part << shift)).collect());
        Ok(Self { chip, addresses, to_chip, from_chip })
    }

    /// The design's address that one of the chip's stands for.
    pub fn address(&self, on_chip: usize) -> usize {
        self.addresses[0][on_chip & 1023] | self.addresses[1][on_chip >> 10]
    }

    /// The design's byte that one of the chip's stands for.
    pub fn data(&self, on_chip: u8) -> u8 {
        self.from_chip[usize::from(on_chip)]
    }

    /// An image by the design's own addresses and data bits. Of mirrored copies, the first counts.
    pub fn content(&self, image: &[u8], address_bits: usize) -> Vec<u8> {
        let mut content = vec![0; 1 << address_bits];
        image.iter().enumerate().rev().for_each(|(at, &byte)| content[self.address(at)] = self.data(byte));
        content
    }

    /// One image for every eight columns of a truth table. Spare data bits stay erased.
    pub fn images(&self, columns: &[Vec<u64>]) -> Vec<Vec<u8>> {
        let image = |columns: &[Vec<u64>]| {
            let byte = |address: usize| {
                columns.iter().rev().fold(0xFF, |byte: u8, c| byte << 1 | u8::from(bit(c, address)))
            };
            (0..self.chip.size())
                .map(|on_chip| self.to_chip[usize::from(byte(self.address(on_chip)))])
                .collect()
        };
        columns.par_chunks(8).map(image).collect()
    }
}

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

/// The file names, less their endings, of a design's `count` images.
pub fn stems(design: &str, count: usize) -> Vec<String> {
    (0..count).map(|at| if count == 1 { design.into() } else { format!("{design}-{at}") }).collect()
}

/// Each image in every format.
pub fn files(design: &str, images: &[Vec<u8>]) -> Files {
    let stems = stems(design, images.len());
    let jobs = stems.iter().zip(images).cartesian_product(FORMATS).collect_vec();
    jobs.into_par_iter()
        .map(|((stem, image), (ending, write))| (format!("{stem}.{ending}"), write(image)))
        .collect()
}

/// The checksums of each image and the command that burns it.
pub fn describe(design: &str, chip: &Chip, images: &[Vec<u8>]) -> Report {
    let mut report = Report::default();
    let mut facts = Vec::new();
    for (stem, image) in stems(design, images.len()).iter().zip(images) {
        let file = format!("{stem}.bin");
        let sum = format!("{:08X}", image.iter().map(|&byte| u32::from(byte)).sum::<u32>());
        let (crc, sha, burn) =
            (format!("{:08X}", crc32fast::hash(image)), sha256(image), chip.burn_command(&file));
        let programmed = image.iter().filter(|&&byte| byte != 0xFF).count();
        report.say(format!(
            "{file}: {} bytes for a {}, {} of them programmed",
            grouped(image.len()),
            chip.name,
            grouped(programmed)
        ));
        report.say(format!(
            "  checksum {sum} (sum of bytes), CRC-32 {crc}\n  SHA-256 {sha}\n  burn it with: {burn}"
        ));
        facts.push(json!({"file": file, "bytes": image.len(), "programmed": programmed, "sum": sum, "crc32": crc, "sha256": sha, "burn": burn}));
    }
    if let [_, other] = chip.minipro {
        report.say(format!("After -p, name the maker's part printed on your chip; another is {other}."));
    }
    report.set("chip", chip.name).set("images", facts);
    report
}
