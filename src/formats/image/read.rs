//! Reading an image in any format, recognised by its content.

use itertools::Itertools;

use super::words::{self, Words};
use super::{records, rows};
use crate::base::text::{decode, grouped, lines};
use crate::base::{Result, require};
use crate::electronics::Chip;

/// The size of the largest chip.
pub(super) const LARGEST: usize = 1 << 22;
/// What follows one of these on a line is not read. The last is DOS's end-of-file mark.
pub(super) const COMMENT_MARKS: [char; 4] = ['#', ';', '/', '\x1a'];
/// A format shows within so many first lines.
const PREAMBLE: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Format {
    #[default]
    Binary,
    /// Text in no form that is known. It is taken for a binary, but only if it fills a chip.
    UnknownText,
    IntelHex,
    SRecord,
    Logisim,
    Addressed,
    Readmemh,
}

/// Which of a file's gaps may be lines that it has lost. The others are erased bytes, left out on purpose.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Doubted {
    #[default]
    None,
    /// Those below the last address that it gives.
    Inner,
    All,
}

/// What a file says, before it is known which chip it is for.
#[derive(Debug, Default)]
pub struct Dump {
    format: Format,
    /// For each byte of a word, the lowest first, its value at each address.
    lanes: Vec<Vec<Option<u8>>>,
    doubted_gaps: Doubted,
    pub warnings: Vec<String>,
}

/// The whole contents of a chip, or of one byte of its words.
pub struct Image {
    pub chip: &'static Chip,
    pub bytes: Vec<u8>,
    /// How many addresses the file left out.
    pub missing: usize,
    /// The file says nothing of the addresses from this one on.
    pub end: usize,
    /// The addresses that the file leaves out, if it may have lost lines. A whole file leaves out erased bytes on purpose.
    pub unseen: Vec<usize>,
}

impl Image {
    /// False if the byte at an address may have been lost from the file.
    pub fn is_seen(&self, address: usize) -> bool {
        self.unseen.binary_search(&address).is_err()
    }
}

impl Dump {
    /// A file of wide words may have `word_bytes` in each.
    pub fn parse(file: &[u8], word_bytes: usize) -> Result<Self> {
        let text = decode(file);
        let mut dump =
            Self { format: recognise(&text, file.len()), lanes: vec![Vec::new()], ..Self::default() };
        match dump.format {
            Format::Binary | Format::UnknownText => {
                require!(
                    file.len() <= LARGEST,
                    "{} bytes are more than the largest chip's {LARGEST}",
                    file.len()
                );
                dump.lanes[0] = file.iter().copied().map(Some).collect();
            }
            Format::IntelHex => dump.doubted_gaps = records::read_intel_hex(&text, &mut dump)?,
            Format::SRecord => dump.doubted_gaps = records::read_s_records(&text, &mut dump)?,
            Format::Logisim => Words::logisim(&text, word_bytes)?.store(word_bytes, &mut dump)?,
            Format::Addressed | Format::Readmemh => {
                let words = match dump.format {
                    Format::Addressed => Words::addressed_lines(&text, &mut dump.warnings)?,
                    _ => Words::readmemh(&words::without_block_comments(&text))?,
                };
                words.without_cut_word(&text, &mut dump.warnings).store(word_bytes, &mut dump)?;
                dump.doubted_gaps = Doubted::All;
            }
        }
        Ok(dump)
    }

    /// One more than the highest address that it gives.
    pub fn length(&self) -> usize {
        self.lanes[0].len()
    }

    /// Whether it is in the format that a program expects of a file with this ending.
    pub fn suits(&self, ending: &str) -> bool {
        matches!(
            (self.format, ending),
            (Format::IntelHex, "hex")
                | (Format::SRecord, "srec")
                | (Format::Logisim, "logisim")
                | (Format::Readmemh, "mem")
        )
    }

    /// An image of `chip` for each byte of a word. If no chip is given, it is the smallest that holds the file and
    /// the design.
    pub fn on_chip(mut self, asked: Option<&'static Chip>, address_bits: usize) -> Result<Vec<Image>> {
        let least = Chip::choose(asked, address_bits)?;
        let length = self.length();
        let chip =
            Chip::holding(length).filter(|_| asked.is_none() && length > least.size()).unwrap_or(least);
        if let [bytes] = &self.lanes[..] {
            self.lanes = chip.split_lanes(bytes);
        }
        let end = self.lanes[0].len();
        require!(
            self.format != Format::UnknownText || length == chip.size(),
            "it is text, but in no form of a dump that is known; save it as a binary, as Intel HEX or with hexdump -C"
        );
        require!(
            length == chip.size() && end == chip.words()
                || end <= chip.words() && !matches!(self.format, Format::Binary | Format::UnknownText),
            "it holds {length} bytes, but a {} holds {}; read the whole chip, or name the right one with --chip",
            chip.name,
            chip.size()
        );
        // Logisim leaves out zeros; in the other formats, what is not said is erased.
        let filler = (self.format == Format::Logisim).then_some(0);
        let doubt_ends = match self.doubted_gaps {
            Doubted::None => 0,
            Doubted::Inner => end,
            Doubted::All => chip.words(),
        };
        let images = self.lanes.into_iter().map(|lane| {
            let all =
                lane.into_iter().pad_using(chip.words(), |_| None).map(|byte| byte.or(filler)).collect_vec();
            let missing = all.iter().filter(|byte| byte.is_none()).count();
            let unseen = all[..doubt_ends].iter().positions(Option::is_none).collect();
            Image {
                chip,
                bytes: all.into_iter().map(|byte| byte.unwrap_or(0xFF)).collect(),
                missing,
                end,
                unseen,
            }
        });
        Ok(images.collect())
    }

    /// For records that have an end but no count. A program that leaves out erased rows lists few of them, if any. So
    /// where at least as many erased bytes are listed as are left out, the gaps are likelier to be lost lines.
    pub(super) fn doubted_without_count(&self) -> Doubted {
        const ERASED_ROW: [Option<u8>; 16] = [Some(0xFF); 16];
        let bytes = &self.lanes[0];
        let erased_rows = bytes.chunks(ERASED_ROW.len()).filter(|&row| row == ERASED_ROW).count();
        let left_out = bytes.iter().filter(|byte| byte.is_none()).count();
        if erased_rows * ERASED_ROW.len() >= left_out { Doubted::Inner } else { Doubted::None }
    }

    /// Notes that the file should have given each address below `length`.
    pub(super) fn reach(&mut self, length: usize) {
        self.lanes.iter_mut().for_each(|lane| lane.resize(lane.len().max(length), None));
    }

    pub(super) fn put(&mut self, lane: usize, address: usize, byte: u8) -> Result<()> {
        require!(
            address < LARGEST,
            "address {address:#X} lies beyond the largest chip's {} bytes",
            grouped(LARGEST)
        );
        self.lanes.resize(self.lanes.len().max(lane + 1), Vec::new());
        let bytes = &mut self.lanes[lane];
        bytes.resize(bytes.len().max(address + 1), None);
        let earlier = bytes[address].replace(byte).unwrap_or(byte);
        require!(
            earlier == byte,
            "address {address:#X} is given as {byte:02X} here, but as {earlier:02X} before"
        );
        Ok(())
    }
}

/// The lines that are not comments, less any comment at their end.
pub(super) fn code_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bare = lines(text, '#')
        .map(|(number, line)| (number, line.split(COMMENT_MARKS).next().unwrap_or(line).trim()));
    bare.filter(|(_, line)| !line.is_empty())
}

fn has_control_bytes(text: &str) -> bool {
    text.contains(|c: char| c.is_control() && !c.is_whitespace() && c != '\x1a')
}

fn recognise(text: &str, size: usize) -> Format {
    let code = words::without_block_comments(text);
    let top = code_lines(&code).take(PREAMBLE).map(|(_, line)| line).collect_vec();
    // A chip may well be filled with one digit, but a file of words has breaks between them.
    let has_breaks = text.contains(char::is_whitespace);
    let has_addresses = top.iter().any(|line| rows::is_addressed(line));
    let fills_chip = Chip::holding(size).is_some_and(|chip| chip.size() == size);
    match top.first() {
        // A serial capture may start with noise.
        _ if has_control_bytes(text) && (fills_chip || !has_addresses) => Format::Binary,
        Some(first) if words::is_logisim(first) => Format::Logisim,
        _ if top.iter().any(|line| records::starts_with(':', line)) => Format::IntelHex,
        _ if top.iter().any(|line| records::starts_with('S', line)) => Format::SRecord,
        _ if has_addresses => Format::Addressed,
        Some(first) if words::is_readmemh(first) && has_breaks && !fills_chip => Format::Readmemh,
        _ if text.contains('\n') && !text.contains(char::REPLACEMENT_CHARACTER) => Format::UnknownText,
        _ => Format::Binary,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(text: &str) -> Vec<(usize, u8)> {
        let read = |text: &str| -> Vec<_> {
            Dump::parse(text.as_bytes(), 1).unwrap().lanes[0]
                .iter()
                .enumerate()
                .filter_map(|(at, byte)| Some((at, (*byte)?)))
                .collect()
        };
        assert_eq!(
            read(text),
            read(&format!("\u{feff}\r\n{} \r\n", text.to_lowercase().replace('\n', " \r\n\r\n")))
        );
        read(text)
    }

    #[test]
    fn records_land_where_the_formats_say() {
        assert_eq!(listed(":020000040001F9\n:0100000005FA\n:00000001FF"), [(0x10000, 5)]);
        assert_eq!(
            listed(":0100000001FE\n:020000021000EC\n:0100000005FA\n:00000001FF"),
            [(0, 1), (0x10000, 5)]
        );
        assert_eq!(
            listed("; a note\n:0400000500000000F7\n:0400000300000000F9\n:0100000001FE\n:00000001FF"),
            [(0, 1)]
        );
        assert_eq!(listed("S20501000005F4\nS5030001FB\nS804000000FB"), [(0x10000, 5)]);
        assert_eq!(listed("S104000205F4\nS3060000000307EF"), [(2, 5), (3, 7)]);
        assert_eq!(
            listed("v2.0 raw\n4*0 5 a0\n1").iter().map(|pair| pair.1).collect_vec(),
            [0, 0, 0, 0, 5, 0xA0, 1]
        );
        assert_eq!(listed("// a note\n@10 0A 0B"), [(16, 10), (17, 11)]);
        assert!(Dump::parse(b":0100000001FE", 1).is_err_and(|cause| cause.to_string().contains("cut short")));
    }

    #[test]
    fn words_are_read_as_each_program_prints_them() {
        for text in [
            "v3.0 hex words plain\n41 42\n3 ff",
            "v3.0 hex words addressed\n0: 41 42  AB\n2: 03 ff",
            "v3.0 hex bytes plain big-endian\n414203\nff",
            "v3.0 hex bytes addressed little-endian\n0: 414203ff",
            "Reading\n000:  41   42\n002:  03   ff\nDone",
            "00000000: 4142  AB\n00000002: 03ff  ..",
            "00000000  41 42 03 ff   |AB..|\n00000004",
            "000:  41 42 03 ff  |AB..|\n0185",
            "\u{fffd}\0\u{3}\n000: 41 42\n002: 03 ff",
            "12:01:02.345 -> 000: 41 42\n12:01:02.401 -> 002: 03 ff",
            "/* two\nlines */ 41 4_2\n3\nff",
        ] {
            assert_eq!(listed(text), [(0, 0x41), (1, 0x42), (2, 3), (3, 0xFF)], "{text}");
        }
        for text in [
            "v2.0 raw\n4004 8",
            "v3.0 hex bytes plain\n40040008",
            "v3.0 hex bytes plain little-endian\n04400800",
            "4004\n0008\n",
        ] {
            assert_eq!(
                Dump::parse(text.as_bytes(), 2).unwrap().lanes,
                [[Some(4), Some(8)], [Some(0x40), Some(0)]],
                "{text}"
            );
        }
    }

    #[test]
    fn folded_rows_are_unfolded() {
        for text in [
            "00000000  3a 3b  |:;|\n*\n00000006  00 01  |..|\n*\n0000000a",
            "00000000: 3a3b  :;\n*\n00000006: 0001  ..\n00000008: 0001  ..",
        ] {
            let bytes = [0x3A, 0x3B, 0x3A, 0x3B, 0x3A, 0x3B, 0, 1, 0, 1];
            assert_eq!(listed(text), bytes.into_iter().enumerate().collect_vec(), "{text}");
        }
        // A file that is cut off after a * does not say how far the copies go.
        assert_eq!(listed("00000000  3a 3b  |:;|\n*"), [(0, 0x3A), (1, 0x3B)]);
    }

    #[test]
    fn whichever_rows_are_lost_the_others_keep_their_addresses() {
        let kept = |mask: usize| (0..6).filter(move |row| mask >> row & 1 == 1);
        for mask in 1..1 << 6 {
            let xxd = kept(mask).map(|row| format!("{:08x}: 0{row}41 4243  .ABC", 4 * row)).join("\n");
            let bytes = kept(mask).flat_map(|row| (4 * row..).zip([row as u8, 0x41, 0x42, 0x43]));
            assert_eq!(listed(&xxd), bytes.collect_vec(), "{xxd}");
        }
        // Wide words have no margin to tell them by, so two neighbours must be left.
        for mask in (1..1 << 6).filter(|mask| mask & mask >> 1 != 0) {
            let wide = kept(mask).map(|row| format!("{:x}: 0{row}41 4243", 2 * row)).join("\n");
            let high = &Dump::parse(wide.as_bytes(), 2).unwrap().lanes[1];
            assert!(kept(mask).all(|row| high[2 * row] == Some(row as u8)), "{wide}");
        }
    }

    #[test]
    fn a_margin_is_never_taken_for_data() {
        const TEXT: &[u8] = b"00aAfe  |#;/:*\0\xff";
        let mut rng = crate::base::Rng::with_seed(1);
        for _ in 0..3000 {
            let image = (0..rng.usize(9..24)).map(|_| TEXT[rng.usize(..TEXT.len())]).collect_vec();
            let group_bytes = 1 << rng.usize(..3);
            let rows = image.chunks(8).enumerate().map(|(row, bytes)| {
                let groups = bytes.chunks(group_bytes).map(hex::encode).join(" ");
                let shown = |&byte: &u8| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '.' };
                format!("{:08x}: {groups:23}  {}\n", 8 * row, bytes.iter().map(shown).join(""))
            });
            let xxd: String = rows.collect();
            assert_eq!(listed(&xxd), image.into_iter().enumerate().collect_vec(), "{xxd}");
        }
    }

    #[test]
    fn a_word_that_the_end_of_the_file_cuts_short_is_skipped() {
        for (text, bytes) in
            [("0: 41 42\n2: 1", 2), ("41\n42\n1", 2), ("0: 41 42\n2: 1\n", 3), ("0: 41 2\n2: 1", 3)]
        {
            assert_eq!(Dump::parse(text.as_bytes(), 1).unwrap().length(), bytes, "{text}");
        }
    }

    #[test]
    fn damage_is_named_with_its_line() {
        for (text, complaint) in [
            (":0100000001FE\n:0100000001FF", "line 2: the checksum"),
            (":0100000001FE\n:0100000005FA", "line 2: address 0x0 is given as 05"),
            (":00000001FF\n:0100000005FA", "line 2: a record follows"),
            ("S104000205F5", "line 1: the checksum"),
            ("v2.0 raw\n99999999999*0", "line 2: address 0x400000 lies beyond"),
            ("v2.0 raw\n100", "line 2: the word 100 is wider than the 8 bits"),
            ("v3.0 hex words fancy\n1", "line 1: \"fancy\""),
            ("00: 01 02\n02: 03 O4\n", "line 2: \"O4\" is not a byte"),
            ("00: 01 02\noops\n02: 03 04\n", "line 2: \"oops\""),
            ("00: 01 02 03 04\n> 04: 05 06 07 08\nDone", "line 2: \"> 04: 05 06 07 08\" looks like data"),
            ("00: 01 02\n*\n05: 03 04\n", "line 3: the rows that * stands for"),
            ("00: 01 02\n*\nfffffff0: 03 04\n", "line 3: the rows that * stands for"),
            ("00  01 02  |..|\n*\n06  01 02  |..|\n08\n", "line 3: the row is the same"),
            ("0100\n*\n0302\n", "line 2: a * stands for"),
            ("00: 01 02\n*\n*\n08: 03 04\n", "line 3: a * follows a *"),
            ("0000000 0100\n*\n0000010 0302\n", "its lines start with addresses"),
            ("000000 01 02\n000002 03 04\n000004\n", "its lines start with addresses"),
            ("08: 01\n09: 02\n10: 03\n", "its addresses are decimal"),
            ("00000008: 0102 0304  ....\n00000012: 0506 0708  ....\n", "its addresses are decimal"),
            ("00: 01 02 03\n03: 04 06\n06: 07 08 09\n", "line 2: the row is shorter"),
            ("00 01\nxx\n", "line 2: \"xx\" is not a word"),
        ] {
            let error = Dump::parse(text.as_bytes(), 1).unwrap_err().to_string();
            assert!(error.starts_with(complaint), "{error}");
        }
    }

    #[test]
    fn every_format_reads_back() {
        let mut rng = crate::base::Rng::with_seed(1);
        let image = (0..1 << 17).map(|_| rng.u8(250..)).collect_vec();
        for (ending, write) in super::super::FORMATS {
            assert!(
                Dump::parse(&write(&image), 1)
                    .unwrap()
                    .lanes
                    .remove(0)
                    .into_iter()
                    .eq(image.iter().copied().map(Some)),
                "{ending}"
            );
        }
    }
}
