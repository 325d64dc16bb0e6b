//! The five file formats of an image. Each lists every byte, so that no reader has gaps to fill.

use ihex::Record;

type Writer = fn(&[u8]) -> Vec<u8>;

/// File endings and their writers.
pub const FORMATS: [(&str, Writer); 5] = [
    ("bin", <[u8]>::to_vec),
    ("hex", intel_hex),
    ("srec", s_records),
    ("mem", readmemh),
    ("logisim", logisim),
];

const ROW: usize = 16;

fn digits(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789ABCDEF"[usize::from(digit)])
}

fn intel_hex(image: &[u8]) -> Vec<u8> {
    let mut records = Vec::new();
    for (bank, bytes) in (0..).zip(image.chunks(1 << 16)) {
        records.push(Record::ExtendedLinearAddress(bank));
        let rows = bytes.chunks(ROW).enumerate();
        records.extend(
            rows.map(|(row, bytes)| Record::Data { offset: (row * ROW) as u16, value: bytes.into() }),
        );
    }
    records.push(Record::EndOfFile);
    ihex::create_object_file_representation(&records).expect("the records are short and end once").into()
}

fn s_records(image: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    let mut record = |kind: u8, address_bytes: usize, address: usize, data: &[u8]| {
        let count = [(address_bytes + data.len() + 1) as u8];
        let address = (address as u32).to_be_bytes();
        let bytes = count.iter().chain(&address[4 - address_bytes..]).chain(data).copied();
        let checksum = !bytes.clone().fold(0, u8::wrapping_add);
        text.extend([b'S', kind].into_iter().chain(bytes.chain([checksum]).flat_map(digits)).chain([b'\n']));
    };
    let (data, end, address_bytes) = if image.len() <= 1 << 16 { (b'1', b'9', 2) } else { (b'2', b'8', 3) };
    record(b'0', 2, 0, b"ludogate");
    image
        .chunks(2 * ROW)
        .enumerate()
        .for_each(|(row, bytes)| record(data, address_bytes, row * 2 * ROW, bytes));
    let count = image.len().div_ceil(2 * ROW);
    let (kind, count_bytes) = if count <= 0xFFFF { (b'5', 2) } else { (b'6', 3) };
    record(kind, count_bytes, count, &[]);
    record(end, address_bytes, 0, &[]);
    text
}

/// For Verilog's `$readmemh`.
pub fn readmemh(image: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(3 * image.len());
    for (at, &byte) in image.iter().enumerate() {
        text.extend(digits(byte));
        text.push(if at % ROW == ROW - 1 { b'\n' } else { b' ' });
    }
    text
}

fn logisim(image: &[u8]) -> Vec<u8> {
    // srecord needs the empty line, which Logisim ignores.
    let mut text = b"v2.0 raw\n\n".to_vec();
    for (at, run) in image.chunk_by(|a, b| a == b).enumerate() {
        if run.len() > 1 {
            text.extend(format!("{}*", run.len()).bytes());
        }
        text.extend(digits(run[0]).map(|digit| digit.to_ascii_lowercase()));
        text.push(if at % ROW == ROW - 1 { b'\n' } else { b' ' });
    }
    text.pop();
    text.push(b'\n');
    text
}
