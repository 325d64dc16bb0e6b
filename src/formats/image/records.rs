//! Intel HEX and Motorola S-records.

use ihex::{ReaderError, Record};

use super::read::{Doubted, Dump, code_lines};
use crate::base::text::excerpt;
use crate::base::{Error, Result, invalid, require};

/// Where the offsets of Intel HEX records lead.
struct Window {
    base: usize,
    /// Offsets wrap within a segment, but run on from a linear address.
    offset_mask: usize,
    has_ended: bool,
}

/// Whether a line is `mark` and then enough hexadecimal digits for a record.
pub fn starts_with(mark: char, line: &str) -> bool {
    let digits = line.strip_prefix([mark, mark.to_ascii_lowercase()]);
    digits.is_some_and(|digits| digits.len() >= 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

pub fn read_intel_hex(text: &str, dump: &mut Dump) -> Result<Doubted> {
    let mut window = Window { base: 0, offset_mask: usize::MAX, has_ended: false };
    for (number, line) in code_lines(text) {
        intel_record(line, &mut window, dump).map_err(|error| error.on_line(number))?;
    }
    require!(window.has_ended, "it has no end record, so it is cut short; read the chip again");
    Ok(dump.doubted_without_count())
}

fn intel_record(line: &str, window: &mut Window, dump: &mut Dump) -> Result<()> {
    require!(!window.has_ended, "a record follows the end record; is this two files joined?");
    require!(line.is_ascii(), "{} is not an Intel HEX record", excerpt(line));
    let record = Record::from_record_string(line).map_err(|cause| match cause {
        ReaderError::ChecksumMismatch(..) => bad_checksum(),
        _ => invalid!("{} is not an Intel HEX record: {cause}", excerpt(line)),
    })?;
    match record {
        Record::Data { offset, value } => {
            for (offset, byte) in (usize::from(offset)..).zip(value) {
                dump.put(0, window.base + (offset & window.offset_mask), byte)?;
            }
        }
        Record::ExtendedLinearAddress(upper) => {
            *window = Window { base: usize::from(upper) << 16, offset_mask: usize::MAX, ..*window };
        }
        Record::ExtendedSegmentAddress(segment) => {
            *window = Window { base: usize::from(segment) << 4, offset_mask: 0xFFFF, ..*window };
        }
        Record::EndOfFile => window.has_ended = true,
        Record::StartLinearAddress(_) | Record::StartSegmentAddress { .. } => {}
    }
    Ok(())
}

/// What an S-record does.
enum Role {
    Header,
    Data,
    /// It says how many records of data have come before.
    Count(usize),
    End,
}

/// Programs close the file with a count of its records, an end record or both. Only a count shows that none is lost.
pub fn read_s_records(text: &str, dump: &mut Dump) -> Result<Doubted> {
    let (mut records, mut counted) = (0, None);
    let (mut has_ended, mut is_miscounted) = (false, false);
    for (number, line) in code_lines(text) {
        let role = s_record(line, dump).map_err(|error| error.on_line(number))?;
        has_ended = matches!(role, Role::Count(_) | Role::End);
        match role {
            Role::Data => records += 1,
            Role::Count(count) => {
                is_miscounted |= count != records;
                counted = Some(count);
            }
            Role::Header | Role::End => {}
        }
    }
    Ok(if !has_ended || is_miscounted {
        Doubted::All
    } else if counted == Some(records) {
        Doubted::None
    } else {
        dump.doubted_without_count()
    })
}

fn s_record(line: &str, dump: &mut Dump) -> Result<Role> {
    let malformed = || invalid!("{} is not an S-record", excerpt(line));
    let [b'S' | b's', kind, digits @ ..] = line.as_bytes() else { return Err(malformed()) };
    let bytes = hex_bytes(digits).ok_or_else(malformed)?;
    let [count, body @ .., _checksum] = &bytes[..] else { return Err(malformed()) };
    require!(
        usize::from(*count) == body.len() + 1,
        "the record is not as long as it says; the file is damaged"
    );
    if bytes.iter().copied().fold(0, u8::wrapping_add) != 0xFF {
        return Err(bad_checksum());
    }
    let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte));
    match kind {
        b'0' => Ok(Role::Header),
        b'1'..=b'3' => {
            let (address, data) =
                body.split_at_checked(usize::from(kind - b'0') + 1).ok_or_else(malformed)?;
            (number(address)..).zip(data).try_for_each(|(address, &byte)| dump.put(0, address, byte))?;
            Ok(Role::Data)
        }
        b'5' | b'6' => Ok(Role::Count(number(body))),
        b'7'..=b'9' => Ok(Role::End),
        _ => Err(malformed()),
    }
}

/// A byte for each pair of hexadecimal digits.
pub fn hex_bytes(digits: &[u8]) -> Option<Vec<u8>> {
    let value = |digit: &u8| char::from(*digit).to_digit(16);
    digits.chunks(2).map(|pair| Some((value(&pair[0])? << 4 | value(pair.get(1)?)?) as u8)).collect()
}

fn bad_checksum() -> Error {
    invalid!("the checksum is wrong; the file is damaged, so read the chip again")
}
