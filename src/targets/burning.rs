//! What a person at the programmer needs to know of a design's images.

use std::fmt;

use serde::Serialize;

use crate::base::text::{grouped, sha256};
use crate::electronics::Chip;
use crate::formats::image;

#[derive(Serialize)]
pub struct Burning {
    pub chip: &'static str,
    pub images: Vec<Burn>,
    pub cautions: Vec<String>,
    /// Another name under which minipro knows such a chip.
    #[serde(skip)]
    other_marking: Option<&'static String>,
}

#[derive(Serialize)]
pub struct Burn {
    file: String,
    bytes: usize,
    programmed: usize,
    sum: String,
    crc32: String,
    sha256: String,
    /// The command.
    burn: String,
}

impl Burning {
    pub fn new(design: &str, chip: &'static Chip, images: &[Vec<u8>]) -> Self {
        let files = image::stems(design, images.len()).into_iter().map(|stem| format!("{stem}.bin"));
        let burns = files.zip(images).map(|(file, image)| Burn {
            bytes: image.len(),
            programmed: image.iter().filter(|&&byte| byte != 0xFF).count(),
            sum: format!("{:08X}", image.iter().map(|&byte| u32::from(byte)).sum::<u32>()),
            crc32: format!("{:08X}", crc32fast::hash(image)),
            sha256: sha256(image),
            burn: chip.burn_command(&file),
            file,
        });
        Self {
            chip: &chip.name,
            images: burns.collect(),
            cautions: chip.cautions(),
            other_marking: chip.minipro.get(1),
        }
    }
}

impl fmt::Display for Burning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for Burn { file, bytes, programmed, sum, crc32, sha256, burn } in &self.images {
            writeln!(
                out,
                "{file}: {} bytes for a {}, {} of them programmed",
                grouped(*bytes),
                self.chip,
                grouped(*programmed)
            )?;
            writeln!(
                out,
                "  checksum {sum} (sum of bytes), CRC-32 {crc32}\n  SHA-256 {sha256}\n  burn it with: {burn}"
            )?;
        }
        self.cautions.iter().try_for_each(|caution| writeln!(out, "{caution}"))?;
        match self.other_marking {
            Some(other) => writeln!(
                out,
                "If your chip is marked otherwise, as the {other} is, give its marking to --chip."
            ),
            None => Ok(()),
        }
    }
}
