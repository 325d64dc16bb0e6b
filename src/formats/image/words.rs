//! Images that are words in hexadecimal: Logisim's, those for `$readmemh`, and what a serial port, `xxd` or `hexdump -C` prints.

use itertools::Itertools;

use super::read::{Dump, LARGEST, code_lines};
use super::records::hex_bytes;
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

/// A line with an address.
#[derive(Default)]
struct Row<'a> {
    line: usize,
    address: usize,
    groups: Vec<&'a str>,
    /// Whether its bytes follow as text.
    has_margin: bool,
    /// Whether a `*` follows, for more such rows up to the next address.
    is_repeated: bool,
}

#[derive(Default)]
pub struct Words {
    runs: Vec<Run>,
    /// The address of the next word.
    next: usize,
    /// How many addresses the file says that it has; 0 if it does not say.
    length: usize,
}

fn parse_word(text: &str) -> Option<u128> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text).replace('_', "");
    u128::from_str_radix(&digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

fn parse_address(text: &str) -> Option<usize> {
    u32::try_from(parse_word(text.trim())?).ok().map(|address| address as usize)
}

/// The address at the start of a line such as `010: fe b0`, and the rest.
fn addressed(line: &str) -> Option<(usize, &str)> {
    address_before(":", line).or_else(|| hexdump_row(line))
}

/// The address and the rest of a line from `hexdump -C`, which has no colon, but a bar before its margin.
fn hexdump_row(line: &str) -> Option<(usize, &str)> {
    address_before("  ", line).filter(|(_, rest)| rest.contains("  |"))
}

fn address_before<'a>(separator: &str, line: &'a str) -> Option<(usize, &'a str)> {
    let (address, rest) = line.split_once(separator)?;
    Some((parse_address(address)?, rest))
}

pub fn is_addressed(line: &str) -> bool {
    addressed(line).is_some_and(|(_, rest)| rest.split_whitespace().next().and_then(parse_word).is_some())
}

pub fn is_readmemh(line: &str) -> bool {
    line.split_whitespace().all(|word| parse_word(word.strip_prefix('@').unwrap_or(word)).is_some())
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
        let rows = rows(&code_lines(text).collect_vec(), warnings)?;
        let is_stream = is_byte_stream(&rows);
        let length = rows.last().filter(|last| last.groups.is_empty()).map_or(0, |last| last.address);
        let mut words = Self { length, ..Self::default() };
        for (index, row) in rows.iter().enumerate() {
            let first_run = words.runs.len();
            words.next = row.address;
            for group in &row.groups {
                if is_stream { words.add_bytes(row.line, group)? } else { words.add(row.line, 1, group)? }
            }
            if let Some(next) = rows.get(index + 1).filter(|_| row.is_repeated) {
                words.repeat(first_run, next.address).map_err(|error| error.on_line(next.line))?;
            }
        }
        Ok(words)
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

/// The rows among some `lines`, from the first that has an address to the last.
fn rows<'a>(lines: &[(usize, &'a str)], warnings: &mut Vec<String>) -> Result<Vec<Row<'a>>> {
    let (first, last) =
        lines.iter().positions(|(_, line)| is_addressed(line)).minmax().into_option().unwrap_or_default();
    let mut rows: Vec<Row> = Vec::new();
    let mut after = Vec::new();
    for (index, &(number, line)) in lines.iter().enumerate().skip(first) {
        match (addressed(line), rows.last_mut()) {
            (_, Some(row)) if line == "*" && after.is_empty() => row.is_repeated = true,
            (Some((address, rest)), _) if index <= last => {
                let groups = groups(rest);
                check_margin(rest, &groups).map_err(|error| error.on_line(number))?;
                let has_margin = rest.split_whitespace().count() > groups.len();
                rows.push(Row { line: number, address, groups, has_margin, is_repeated: false });
            }
            _ if index <= last => {
                return Err(invalid!("line {number}: {} is not like 010: fe b0", excerpt(line)));
            }
            _ => after.push((number, line)),
        }
    }
    // `hexdump -C` ends with the length. After a serial capture, such a line could as well be a checksum.
    let is_hexdump = lines.get(last).is_some_and(|(_, line)| hexdump_row(line).is_some());
    if let Some(&(number, line)) = after.first().filter(|_| is_hexdump)
        && let Some(address) = parse_address(line)
    {
        rows.push(Row { line: number, address, ..Row::default() });
        after.remove(0);
    }
    if let Some((number, line)) = after.iter().find(|(_, line)| looks_like_data(line)) {
        return Err(invalid!("line {number}: {} looks like data, but is not like 010: fe b0", excerpt(line)));
    }
    for (number, line) in lines[..first].iter().take(1).chain(after.first()) {
        warnings.push(format!("line {number}, {}, has no address, and is skipped", excerpt(line)));
    }
    Ok(rows)
}

/// Whether the addresses count bytes, which `xxd` groups in twos, and not whole groups. Any row may have been lost.
fn is_byte_stream(rows: &[Row]) -> bool {
    let any_row_takes = |addresses: fn(&Row) -> usize| {
        rows.iter().tuple_windows().any(|(row, next)| next.address == row.address + addresses(row))
    };
    let counts_groups = any_row_takes(|row| row.groups.len());
    let counts_bytes = any_row_takes(|row| row.groups.concat().len() / 2);
    // No reader of wide words folds its rows.
    let is_folded = rows.iter().dropping_back(1).any(|row| row.is_repeated);
    is_folded || !counts_groups && (counts_bytes || rows.iter().any(|row| row.has_margin))
}

/// Whether a line has a run of words in hexadecimal, as no greeting or prompt has.
fn looks_like_data(line: &str) -> bool {
    const RUN: usize = 4;
    let are_words =
        line.split_whitespace().map(|word| word.len() > 1 && parse_word(word).is_some()).collect_vec();
    are_words.windows(RUN).any(|run| !run.contains(&false))
}

/// The words at the start of a line, as far as they are like the first.
fn groups(line: &str) -> Vec<&str> {
    let length = line.split_whitespace().next().map_or(0, str::len);
    let mut groups = line
        .split_whitespace()
        .take_while(|word| word.len() <= length.max(2) && parse_word(word).is_some())
        .collect_vec();
    // A margin such as AB can pass for a word.
    if let [before @ .., last] = &groups[..]
        && hex_bytes(before.concat().as_bytes())
            .is_some_and(|bytes| bytes.eq_ignore_ascii_case(last.as_bytes()))
        && line.contains(&format!("  {last}"))
    {
        groups.pop();
    }
    groups
}

/// All that may follow the `groups` of a line is their bytes as text.
fn check_margin(line: &str, groups: &[&str]) -> Result<()> {
    let margin = line.split_whitespace().skip(groups.len()).join("").replace('|', "");
    let bytes = hex_bytes(groups.concat().as_bytes())
        .unwrap_or_default()
        .into_iter()
        .filter(|byte| !b" |".contains(byte));
    let as_text: String =
        bytes.map(|byte| if byte.is_ascii_graphic() { char::from(byte) } else { '.' }).collect();
    require!(
        as_text.to_lowercase().starts_with(&margin.to_lowercase()),
        "{} is not a byte in hexadecimal, nor the text of the bytes before it",
        excerpt(&margin)
    );
    Ok(())
}
