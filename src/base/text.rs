//! Words for messages, and the lines of users' text.

use std::borrow::Cow;

use sha2::{Digest, Sha256};
use thousands::Separable;

use super::{Result, require};

/// A count with commas between its thousands.
pub fn grouped(count: impl TryInto<u64>) -> String {
    count.try_into().unwrap_or(u64::MAX).separate_with_commas()
}

/// A count with the noun that fits it: `1 ply`, `2 plies`.
pub fn counted(count: u64, [one, several]: [&str; 2]) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { several })
}

/// The known name that `name` may be a slip for.
pub fn nearest<'a>(name: &str, known: &'a [String]) -> Option<&'a str> {
    const MOST_SLIPS: usize = 2;
    let name = name.to_lowercase();
    let distances =
        known.iter().map(|other| (strsim::damerau_levenshtein(&name, &other.to_lowercase()), other));
    let (distance, nearest) = distances.min_by_key(|&(distance, _)| distance)?;
    (distance <= MOST_SLIPS).then_some(nearest)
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

/// Any text as it was typed, but for what would move a terminal's cursor or turn its writing round.
pub fn readable(text: &str) -> String {
    let is_hidden =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_hidden, "?")
}

/// The lines that hold anything once `comment` and what follows it is gone, trimmed and numbered from 1.
pub fn lines(text: &str, comment: char) -> impl Iterator<Item = (usize, &str)> {
    let bare = text.lines().map(move |line| line.split(comment).next().unwrap_or(line).trim());
    (1..).zip(bare).filter(|(_, line)| !line.is_empty())
}

/// Text with `\n` line ends and no byte-order mark. It is UTF-8, unless such a mark says otherwise.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// The text of a file that the user has named, as [`decode`] gives it. A file that is plainly no text is refused.
pub fn users_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    const LOOKED_AT: usize = 1024;
    let text = decode(bytes);
    require!(
        text.bytes().take(LOOKED_AT).all(|byte| byte != 0),
        "this is not a text file; save a spreadsheet as CSV, and anything else as plain text in UTF-8"
    );
    Ok(text)
}

/// The SHA-256 of some bytes, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marked_encodings_and_every_line_end_read_alike() {
        let marked: [&[u8]; 3] =
            [b"\xEF\xBB\xBF\xC3\xA9\r\nb", b"\xFF\xFE\xE9\0\r\0b\0", b"\xFE\xFF\0\xE9\0\n\0b"];
        for saved in marked {
            assert_eq!(decode(saved), "é\nb");
        }
        assert_eq!(decode(b"caf\xE9,1"), "caf\u{FFFD},1", "a stray byte spoils only its own letter");
    }
}
