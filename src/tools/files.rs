//! Reading users' files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::base::text::decode;
use crate::base::{Error, Result, require};

/// No file that we read has a reason to be larger.
const LARGEST: u64 = 512 << 20;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(Error::reading(path))?;
    let size = file.metadata().map_err(Error::reading(path))?.len();
    let mut bytes = Vec::new();
    if size <= LARGEST {
        bytes.reserve_exact(size as usize);
        file.take(LARGEST + 1).read_to_end(&mut bytes).map_err(Error::reading(path))?;
    }
    require!(size.max(bytes.len() as u64) <= LARGEST, "{} is over the limit of 512 MiB", path.display());
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(read_bytes(path)?))
}

/// Reads a text file and parses it, naming the file in any complaint.
pub fn parse_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    parse(&read_text(path)?).map_err(|error| error.at(path.display()))
}
