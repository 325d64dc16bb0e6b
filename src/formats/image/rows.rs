//! Lines that start with an address, as a serial port, `xxd` or `hexdump -C` prints them.

use itertools::Itertools;

use super::read::{COMMENT_MARKS, code_lines};
use super::records::hex_bytes;
use super::words::{parse_address, parse_word};
use crate::base::text::excerpt;
use crate::base::{Result, invalid, require};

/// A margin is looked for behind so many of a row's first double blanks.
const MOST_GAPS: usize = 4;

/// A line with an address.
#[derive(Default)]
pub struct Row<'a> {
    pub line: usize,
    pub address: usize,
    /// Its digits, as the blanks divide them.
    pub groups: Vec<&'a str>,
    /// Whether a `*` follows, for more such rows up to the next address.
    pub is_repeated: bool,
    /// Whether its bytes follow as text.
    has_margin: bool,
}

/// What the addresses of a dump count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// Each group is a word.
    Groups,
    /// A group may have several bytes, as `xxd` prints them.
    Bytes,
}

/// The address at the start of a line such as `010: fe b0`, and the rest.
pub fn addressed(line: &str) -> Option<(usize, &str)> {
    address_before(":", without_timestamp(line)).or_else(|| hexdump_row(line))
}

pub fn is_addressed(line: &str) -> bool {
    addressed(line).is_some_and(|(_, rest)| rest.split_whitespace().next().and_then(parse_word).is_some())
}

/// Arduino's serial monitor can start each line as in `12:01:02.345 -> `.
fn without_timestamp(line: &str) -> &str {
    let is_time = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c == ':' || c == '.');
    line.split_once(" -> ").filter(|(time, _)| is_time(time)).map_or(line, |(_, rest)| rest)
}

/// The address and the rest of a line from `hexdump -C`, which has no colon, but a bar before its margin.
fn hexdump_row(line: &str) -> Option<(usize, &str)> {
    address_before("  ", line).filter(|(_, rest)| rest.contains("  |"))
}

fn address_before<'a>(separator: &str, line: &'a str) -> Option<(usize, &'a str)> {
    let (address, rest) = line.split_once(separator)?;
    Some((parse_address(address)?, rest))
}

/// The rows of a text, from the first line that has an address to the last.
pub fn read<'a>(text: &'a str, warnings: &mut Vec<String>) -> Result<(Vec<Row<'a>>, Counting)> {
    let lines = code_lines(text).collect_vec();
    let (first, last) =
        lines.iter().positions(|(_, line)| is_addressed(line)).minmax().into_option().unwrap_or_default();
    let mut rows: Vec<Row> = Vec::new();
    let mut after = Vec::new();
    for (index, &(number, line)) in lines.iter().enumerate().skip(first) {
        match (addressed(line), rows.last_mut()) {
            (_, Some(row)) if line == "*" && after.is_empty() => {
                require!(
                    !row.is_repeated,
                    "line {number}: a * follows a *, so the row between them is lost; save the dump again"
                );
                row.is_repeated = true;
            }
            (Some((address, rest)), _) if index <= last => {
                rows.push(Row::parse(number, address, rest).map_err(|error| error.on_line(number))?);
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
    let counting = Counting::of(&rows);
    refuse_decimal_addresses(&rows, counting)?;
    if is_hexdump {
        refuse_broken_folds(&rows)?;
    }
    refuse_short_rows(&rows, counting)?;
    Ok((rows, counting))
}

impl<'a> Row<'a> {
    /// `rest` is what follows the address: words, and perhaps their bytes as text.
    fn parse(line: usize, address: usize, rest: &'a str) -> Result<Self> {
        let words = rest.split_whitespace().collect_vec();
        let digits = words.first().map_or(0, |first| first.len()).max(2);
        let are_like_first =
            words.iter().take_while(|word| word.len() <= digits && parse_word(word).is_some());
        let (groups, margin) = words.split_at(are_like_first.count());
        // A margin such as `AB cafe` can pass for words, but it starts after two blanks.
        let (groups, margin) = rest
            .match_indices("  ")
            .take(MOST_GAPS)
            .map(|(at, _)| words.split_at(rest[..at].split_whitespace().count()))
            .take_while(|(before, _)| before.len() < groups.len())
            .find(|(before, after)| margin_of(before) == comparable(&after.concat()))
            .unwrap_or((groups, margin));
        require!(
            margin_of(groups).starts_with(&comparable(&margin.concat())),
            "{} is not a byte in hexadecimal, nor the text of the bytes before it",
            excerpt(&margin.concat().replace('|', ""))
        );
        Ok(Self { line, address, groups: groups.into(), has_margin: !margin.is_empty(), is_repeated: false })
    }

    /// How many addresses it fills.
    fn length(&self, counting: Counting) -> usize {
        match counting {
            Counting::Groups => self.groups.len(),
            Counting::Bytes => self.groups.concat().len() / 2,
        }
    }
}

impl Counting {
    /// Any row may have been lost, so any two neighbours decide.
    fn of(rows: &[Row]) -> Self {
        let fits = |counting: Self| joins(rows, counting, Some) > 0;
        // No reader of wide words folds its rows or prints a margin.
        let is_folded = rows.iter().dropping_back(1).any(|row| row.is_repeated);
        let has_margin = rows.iter().any(|row| row.has_margin);
        if is_folded || !fits(Self::Groups) && (fits(Self::Bytes) || has_margin) {
            Self::Bytes
        } else {
            Self::Groups
        }
    }
}

/// How many rows end just where the next starts, if each address stands for what `meaning` gives.
fn joins(rows: &[Row], counting: Counting, meaning: fn(usize) -> Option<usize>) -> usize {
    let step = |row: &Row, next: &Row| meaning(next.address)?.checked_sub(meaning(row.address)?);
    rows.iter().tuple_windows().filter(|(row, next)| step(row, next) == Some(row.length(counting))).count()
}

/// Where the addresses are decimal, the data may be so too.
fn refuse_decimal_addresses(rows: &[Row], counting: Counting) -> Result<()> {
    let as_decimal = |address: usize| format!("{address:x}").parse().ok();
    require!(
        joins(rows, counting, as_decimal) <= joins(rows, counting, Some),
        "its addresses are decimal; print the addresses and the data in hexadecimal"
    );
    Ok(())
}

/// `hexdump` ends a fold only at a row that differs.
fn refuse_broken_folds(rows: &[Row]) -> Result<()> {
    for (row, next) in rows.iter().tuple_windows() {
        require!(
            !row.is_repeated || row.groups != next.groups,
            "line {}: the row is the same as those that * stands for, so one before it is lost; save the dump again",
            next.line
        );
    }
    Ok(())
}

/// A row that has lost a byte would give those after it the wrong addresses.
fn refuse_short_rows(rows: &[Row], counting: Counting) -> Result<()> {
    let full = rows.iter().map(|row| row.length(counting)).max().unwrap_or(0);
    for (row, next) in rows.iter().tuple_windows() {
        require!(
            row.length(counting) == full
                || row.is_repeated
                || next.address.checked_sub(row.address) != Some(full),
            "line {}: the row is shorter than the others, so part of it is lost; read the chip again",
            row.line
        );
    }
    Ok(())
}

/// The margin that belongs to some groups. A line is read only as far as a comment's mark.
fn margin_of(groups: &[&str]) -> String {
    let bytes = hex_bytes(groups.concat().as_bytes()).unwrap_or_default();
    let shown =
        bytes.into_iter().map(|byte| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '.' });
    comparable(&shown.take_while(|c| !COMMENT_MARKS.contains(c)).collect::<String>())
}

/// A margin in lower case, without its blanks and bars.
fn comparable(margin: &str) -> String {
    margin.replace([' ', '|'], "").to_lowercase()
}

/// Whether a line has a run of words in hexadecimal, as no greeting or prompt has.
fn looks_like_data(line: &str) -> bool {
    const RUN: usize = 4;
    let are_words =
        line.split_whitespace().map(|word| word.len() > 1 && parse_word(word).is_some()).collect_vec();
    are_words.windows(RUN).any(|run| !run.contains(&false))
}
