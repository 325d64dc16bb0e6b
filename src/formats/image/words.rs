//! Images that are words in hexadecimal: Logisim's, those for `$readmemh`, and what a serial port, `xxd` or `hexdump -C` prints.

use itertools::Itertools;

use super::read::{Dump, LARGEST, code_lines};
use super::records::hex_bytes;
use super::rows::{self, Counting, addressed};
use crate::base::text::{excerpt, lines};
use crate::base::{Result, invalid, require};

/// A word, `count` times over from `address` on.
#[derive(Clone, Copy)]
struct Run {
    line: usize,
    address: usize,
    count: usize,
    word: u128,
    digits: usize,
}

#[derive(Default)]
pub struct Words {
    runs: Vec<Run>,
    /// The address of the next word.
    next: usize,
    /// How many addresses the file says that it has; 0 if it does not say.
    length: usize,
}

pub fn parse_word(text: &str) -> Option<u128> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text).replace('_', "");
    u128::from_str_radix(&digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

pub fn parse_address(text: &str) -> Option<usize> {
    u32::try_from(parse_word(text.trim())?).ok().map(|address| address as usize)
}

pub fn is_readmemh(line: &str) -> bool {
    line.split_whitespace().all(|word| parse_word(word.strip_prefix('@').unwrap_or(word)).is_some())
}

/// Whether each line of several words starts with its longest, and those rise.
fn has_address_column(text: &str) -> bool {
    let rows = code_lines(text).map(|(_, line)| line.split_whitespace().collect_vec());
    let rows = rows.filter(|words| words.len() > 1).collect_vec();
    let address = |words: &Vec<&str>| {
        parse_address(words[0]).filter(|_| words[1..].iter().all(|word| word.len() < words[0].len()))
    };
    let addresses: Option<Vec<usize>> = rows.iter().map(address).collect();
    addresses.is_some_and(|addresses| addresses.first() == Some(&0) && addresses.is_sorted_by(|a, b| a < b))
}

pub fn is_logisim(line: &str) -> bool {
    let line = line.split_whitespace().join(" ").to_lowercase();
    line.starts_with("v2.0 raw") || line.starts_with("v3.0 hex")
}

/// The text less its `/* */` comments, with its line breaks kept.
pub fn without_block_comments(text: &str) -> String {
    let mut pieces = text.split("/*");
    let first = pieces.next().unwrap_or("").to_owned();
    pieces.fold(first, |kept, piece| {
        let (comment, code) = piece.split_once("*/").unwrap_or((piece, ""));
        kept + " " + &"\n".repeat(comment.matches('\n').count()) + code
    })
}

impl Words {
    pub fn readmemh(text: &str) -> Result<Self> {
        require!(
            !has_address_column(text),
            "its lines start with addresses that have no colon, as od and plain hexdump print them; \
             run xxd or hexdump -C, or print a colon after each address"
        );
        let mut words = Self::default();
        for (number, line) in code_lines(text) {
            for word in line.split_whitespace() {
                match word.strip_prefix('@').and_then(parse_address) {
                    Some(address) => words.next = address,
                    None if word == "*" => {
                        return Err(invalid!(
                            "line {number}: a * stands for rows as plain hexdump folds them; run hexdump -C"
                        ));
                    }
                    None => words.add(number, 1, word)?,
                }
            }
        }
        Ok(words)
    }

    /// Any of the forms that Logisim and Logisim-evolution save. Where one gives only a stream of bytes, each word
    /// takes `word_bytes` of them.
    pub fn logisim(text: &str, word_bytes: usize) -> Result<Self> {
        const TAGS: [&str; 10] = [
            "v2.0",
            "raw",
            "v3.0",
            "hex",
            "bytes",
            "words",
            "plain",
            "addressed",
            "big-endian",
            "little-endian",
        ];
        let mut lines = lines(text, '#');
        let (number, header) = lines.next().unwrap_or_default();
        let header = header.to_lowercase();
        if let Some(tag) = header.split_whitespace().find(|tag| !TAGS.contains(tag)) {
            return Err(invalid!(
                "line {number}: {} is no part of a Logisim header; save it as v2.0 raw",
                excerpt(tag)
            ));
        }
        let is_stream = header.contains("v3.0") && !header.contains("words");
        let mut words = Self::default();
        for (number, mut line) in lines {
            if let Some((address, rest)) = addressed(line) {
                words.next = address;
                // What follows two spaces is Logisim's own note on the line.
                line = rest.trim_start().split("  ").next().unwrap_or("");
            }
            for word in line.split_whitespace() {
                match word.split_once('*').and_then(|(count, word)| Some((count.parse().ok()?, word))) {
                    _ if is_stream => words.add_bytes(number, word)?,
                    Some((count, word)) => words.add(number, count, word)?,
                    None => words.add(number, 1, word)?,
                }
            }
        }
        Ok(if is_stream { words.regrouped(word_bytes, header.contains("little")) } else { words })
    }

    /// Lines of an address and words. Other lines may come before and after those.
    pub fn addressed_lines(text: &str, warnings: &mut Vec<String>) -> Result<Self> {
        let (rows, counting) = rows::read(text, warnings)?;
        let length = rows.last().filter(|last| last.groups.is_empty()).map_or(0, |last| last.address);
        let mut words = Self { length, ..Self::default() };
        for (index, row) in rows.iter().enumerate() {
            let first_run = words.runs.len();
            words.next = row.address;
            for group in &row.groups {
                match counting {
                    Counting::Bytes => words.add_bytes(row.line, group)?,
                    Counting::Groups => words.add(row.line, 1, group)?,
                }
            }
            if let Some(next) = rows.get(index + 1).filter(|_| row.is_repeated) {
                words.repeat(first_run, next.address).map_err(|error| error.on_line(next.line))?;
            }
        }
        Ok(words)
    }

    /// The same without a last word that the end of the `text` has cut short, which shows if all others have one length.
    pub fn without_cut_word(mut self, text: &str, warnings: &mut Vec<String>) -> Self {
        if let [whole @ .., last] = &self.runs[..]
            && whole.iter().map(|run| run.digits).all_equal_value().is_ok_and(|digits| last.digits < digits)
            && last.line == text.lines().count()
            && !text.ends_with(char::is_whitespace)
        {
            warnings.push(format!("line {}: the file ends within a word, which is skipped", last.line));
            self.runs.pop();
        }
        self
    }

    /// Adds the last bytes, from `first_run` on, again and again up to the address `end`.
    fn repeat(&mut self, first_run: usize, end: usize) -> Result<()> {
        let row = self.runs[first_run..].to_vec();
        let fits = |count: usize| {
            count <= LARGEST.saturating_sub(self.runs.len()) && count.is_multiple_of(row.len())
        };
        require!(
            end.checked_sub(self.next).is_some_and(fits),
            "the rows that * stands for cannot end at {end:#X}; save the dump again"
        );
        let copies = (self.next..end).zip(row.iter().cycle());
        self.runs.extend(copies.map(|(address, run)| Run { address, ..*run }));
        Ok(())
    }

    fn add(&mut self, line: usize, count: usize, text: &str) -> Result<()> {
        let word = parse_word(text)
            .ok_or_else(|| invalid!("line {line}: {} is not a word in hexadecimal", excerpt(text)))?;
        let digits = text.rsplit(['x', 'X']).next().map_or(0, str::len);
        self.runs.push(Run { line, address: self.next, count, word, digits });
        self.next = self.next.saturating_add(count);
        Ok(())
    }

    fn add_bytes(&mut self, line: usize, text: &str) -> Result<()> {
        let bytes = hex_bytes(text.as_bytes());
        for byte in bytes
            .ok_or_else(|| invalid!("line {line}: {} is not whole bytes in hexadecimal", excerpt(text)))?
        {
            self.runs.push(Run { line, address: self.next, count: 1, word: byte.into(), digits: 2 });
            self.next += 1;
        }
        Ok(())
    }

    /// Single bytes as words of `word_bytes` each.
    fn regrouped(self, word_bytes: usize, lowest_first: bool) -> Self {
        let groups = self.runs.chunk_by(|a, b| a.address / word_bytes == b.address / word_bytes);
        let runs = groups.map(|bytes| {
            let placed = bytes.iter().map(|byte| {
                let place = byte.address % word_bytes;
                byte.word << (8 * if lowest_first { place } else { word_bytes - 1 - place })
            });
            let word = placed.fold(0, |word, byte| word | byte);
            Run { address: bytes[0].address / word_bytes, word, digits: 2 * word_bytes, ..bytes[0] }
        });
        Self { runs: runs.collect(), ..Self::default() }
    }

    /// Puts each byte of a word into its own lane. The design's words have `word_bytes`.
    pub fn store(&self, word_bytes: usize, dump: &mut Dump) -> Result<()> {
        let widest = self.runs.iter().map(|run| run.digits.div_ceil(2)).max().unwrap_or(1);
        let lanes = if widest > 1 { word_bytes } else { 1 };
        for Run { line, address, count, word, .. } in &self.runs {
            let bytes = word.to_le_bytes();
            require!(
                bytes[lanes..].iter().all(|&byte| byte == 0),
                "line {line}: the word {word:X} is wider than the {} bits of the design's chips; words are in hexadecimal",
                8 * lanes
            );
            for (address, lane) in itertools::iproduct!(*address..address.saturating_add(*count), 0..lanes) {
                dump.put(lane, address, bytes[lane]).map_err(|error| error.on_line(*line))?;
            }
        }
        dump.reach(self.length.min(LARGEST));
        Ok(())
    }
}
