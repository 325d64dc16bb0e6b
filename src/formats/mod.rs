//! Readers and writers of files. They take and give text or bytes, and open nothing themselves.

pub mod aiger;
pub mod archive;
pub mod blif;
pub mod circuit;
pub mod fabrication;
pub mod galasm;
pub mod generators;
pub mod image;
pub mod jedec;
pub mod jlcpcb;
pub mod kicad;
pub mod manifest;
pub mod parts_list;
pub mod picture;
pub mod rle;
pub mod rules;
pub mod skeleton_graph;
pub mod svg;
pub mod table;
pub mod verilog;
pub mod wire_list;

use crate::base::{Result, invalid};

/// File names and their contents.
pub type Files = std::collections::BTreeMap<String, Vec<u8>>;

/// Fills in a template. If `name` ends in `.html`, every value is escaped.
pub fn render(name: &str, template: &str, values: &impl serde::Serialize) -> Result<String> {
    let mut engine = minijinja::Environment::new();
    engine.set_undefined_behavior(minijinja::UndefinedBehavior::Strict);
    let text = engine.render_named_str(name, template, minijinja::value::Serde(values));
    text.map(|text| text + "\n").map_err(|cause| invalid!("cannot fill in {name}: {cause}"))
}

/// Rows as a CSV file.
pub fn csv<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in std::iter::once(header.map(String::from)).chain(rows) {
        writer.write_record(row).expect("rows of one length can be written to memory");
    }
    writer.into_inner().expect("memory can be flushed")
}

/// The cells of some named columns, in capitals, for each row below the one that names them all. Any of the usual
/// separators will do, and other columns may have been added.
pub fn csv_columns<const N: usize>(text: &str, names: [&str; N]) -> Option<Vec<[String; N]>> {
    b",;\t".iter().find_map(|&delimiter| {
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
        let mut rows = reader.from_reader(text.as_bytes()).into_records().flatten();
        let places = |row: csv::StringRecord| {
            let places = names.iter().map(|name| row.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
            places.collect::<Option<Vec<usize>>>()
        };
        let places = rows.find_map(places)?;
        let rows = rows.filter(|row| !row.as_slice().is_empty());
        Some(
            rows.map(|row| std::array::from_fn(|index| row.get(places[index]).unwrap_or("").to_uppercase()))
                .collect(),
        )
    })
}
