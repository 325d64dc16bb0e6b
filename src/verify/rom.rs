//! ROM images as devices.

use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use super::Device;
use crate::error::{Error, Result};
use crate::logic::{Interface, Port, Vectors, mask};
use crate::targets::rom::{Chip, FORMATS, Layout, read};

/// Chips side by side, answering for a clockless circuit: its inputs are the address, the first lowest.
pub struct Roms<'a> {
    interface: &'a Interface,
    /// By the design's own addresses and data bits.
    contents: Vec<Vec<u8>>,
}

impl<'a> Roms<'a> {
    /// Fails if the mirrored copies in a chip differ.
    pub fn new(interface: &'a Interface, layout: &Layout, images: &[Vec<u8>]) -> Result<Self> {
        let unscramble = |image: &Vec<u8>| {
            let content = layout.content(image, interface.input_bits());
            match (0..image.len()).find(|&at| content[layout.address(at)] != layout.data(image[at])) {
                Some(at) => Err(Error::Fault(format!("The byte at {at:#X} differs from its mirrored copy."))),
                None => Ok(content),
            }
        };
        Ok(Self { interface, contents: images.par_iter().map(unscramble).collect::<Result<_>>()? })
    }
}

impl Device for Roms<'_> {
    fn run(&mut self, inputs: &Vectors) -> Result<Vectors> {
        let mut outputs = Vectors::zeros(&self.interface.outputs, inputs.len());
        // Each piece of a port that lies within one chip and one word: its lines and their places.
        let places = Port::places(&self.interface.outputs).into_iter().enumerate().collect_vec();
        let pieces = places.chunk_by(|_, &(line, place)| line % 8 != 0 && place % 64 != 0).collect_vec();
        let stride = outputs.words().len() / inputs.len().max(1);
        for (input, output) in inputs.iter().zip(outputs.words_mut().chunks_mut(stride.max(1))) {
            let address = Vectors::number(&self.interface.inputs, input) as usize;
            for piece in &pieces {
                let (line, place) = piece[0];
                let bits = u64::from(self.contents[line / 8][address] >> (line % 8)) & mask(piece.len());
                output[place / 64] |= bits << (place % 64);
            }
        }
        Ok(outputs)
    }
}

/// An image in an output folder, from the file that is burned.
pub fn read_back(folder: &Path, stem: &str, chip: &Chip) -> Result<Vec<u8>> {
    read_format(folder, stem, FORMATS[0].0, chip)
}

/// Fails unless every other format of an image says the same.
pub fn compare_formats(folder: &Path, stem: &str, chip: &Chip, image: &[u8]) -> Result<()> {
    for (ending, _) in &FORMATS[1..] {
        if let Some(at) = read_format(folder, stem, ending, chip)?.iter().zip(image).position(|(a, b)| a != b)
        {
            return Err(Error::Fault(format!("{stem}.bin and {stem}.{ending} differ at address {at:#X}.")));
        }
    }
    Ok(())
}

fn read_format(folder: &Path, stem: &str, ending: &str, chip: &Chip) -> Result<Vec<u8>> {
    read::image(&folder.join(format!("{stem}.{ending}")), Some(chip.name), 0).map(|image| image.bytes)
}
