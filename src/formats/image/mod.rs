//! ROM images in the formats that programmers and simulators use.

mod read;
mod records;
mod rows;
mod words;
mod write;

use itertools::Itertools;
use rayon::prelude::*;

pub use read::{Dump, Image};
pub use write::{FORMATS, readmemh};

use super::Files;
use crate::electronics::Chip;

/// The file names, less their endings, of a design's `count` images.
pub fn stems(design: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| if count == 1 { design.into() } else { format!("{design}-{index}") }).collect()
}

/// The pieces in which an image is burned through an adapter, each with its file's name. Most chips need none.
pub fn pieces<'a>(stem: &'a str, chip: &Chip, image: &'a [u8]) -> impl Iterator<Item = (String, &'a [u8])> {
    let pieces = chip.adapter_piece_bytes().into_iter().flat_map(|bytes| image.chunks(bytes));
    pieces.enumerate().map(move |(index, piece)| (format!("{stem}.piece{index}.bin"), piece))
}

/// The files of each image in every format, with any pieces for an adapter. `chips` has the chip of each image.
pub fn files(design: &str, chips: &[&Chip], images: &[Vec<u8>]) -> Files {
    let stems = stems(design, images.len());
    let jobs = stems.iter().zip(images).cartesian_product(FORMATS).collect_vec();
    let mut files: Files = jobs
        .into_par_iter()
        .map(|((stem, image), (ending, write))| (format!("{stem}.{ending}"), write(image)))
        .collect();
    let pieces =
        itertools::izip!(&stems, chips, images).flat_map(|(stem, chip, image)| pieces(stem, chip, image));
    files.extend(pieces.map(|(name, piece)| (name, piece.into())));
    files
}
