//! Users' files, read as people really save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result, require};

/// No file that we read has a reason to be larger.
const LARGEST: u64 = 512 << 20;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(Error::reading(path))?;
    let size = file.metadata().map_err(Error::reading(path))?.len();
    let mut bytes = Vec::new();
    if size <= LARGEST {
        file.take(LARGEST + 1).read_to_end(&mut bytes).map_err(Error::reading(path))?;
    }
    require!(size.max(bytes.len() as u64) <= LARGEST, "{} is over the limit of 512 MiB", path.display());
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path)?))
}

/// Reads a text file and parses it, naming the file in any complaint.
pub fn parse_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    parse(&read_text(path)?).map_err(|error| error.at(path.display()))
}

/// Text with `\n` line ends and no byte-order mark, from UTF-8, marked UTF-16 or Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => match std::str::from_utf8(rest) {
            Ok(text) => text.into(),
            Err(_) => rest.iter().map(|&byte| char::from(byte)).collect(),
        },
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// The lines that hold anything once `comment` and what follows it is gone, trimmed and numbered from 1.
pub fn lines(text: &str, comment: char) -> impl Iterator<Item = (usize, &str)> {
    let bare = text.lines().map(move |line| line.split(comment).next().unwrap_or(line).trim());
    (1..).zip(bare).filter(|(_, line)| !line.is_empty())
}

/// Names the line in a complaint.
pub fn on_line(number: usize) -> impl Fn(Error) -> Error {
    move |error| error.at(format_args!("line {number}"))
}

/// The start of some text, quoted, for a message.
pub fn excerpt(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

/// Any text as one line of printable ASCII, which is safe inside a comment.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_ascii_graphic() && c != '\\' && c != '`' || c == ' ' { c } else { '?' })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_end_reads_alike() {
        for saved in [
            &b"\xEF\xBB\xBF\xC3\xA9\r\nb"[..],
            b"\xE9\rb",
            b"\xFF\xFE\xE9\0\n\0b\0",
            b"\xFE\xFF\0\xE9\0\n\0b",
        ] {
            assert_eq!(decode(saved), "é\nb");
        }
    }
}
