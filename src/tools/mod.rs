//! The outside world: other programs, the cache, users' files and the terminal.

pub mod cache;
mod dialogue;
pub mod folder;
pub mod program;
mod report;
pub mod text;

pub use dialogue::Dialogue;
pub use report::{Report, grouped, note, progress, warn};

use sha2::{Digest, Sha256};

use crate::error::{Result, bad};

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Fills in a template. If `name` ends in `.html`, every value is escaped.
pub fn render(name: &str, template: &str, values: &serde_json::Value) -> Result<String> {
    let mut engine = minijinja::Environment::new();
    engine.set_undefined_behavior(minijinja::UndefinedBehavior::Strict);
    let text = engine.render_named_str(name, template, minijinja::value::Serde(values));
    text.map(|text| text + "\n").map_err(|cause| bad!("cannot fill in {name}: {cause}"))
}

/// Rows as a CSV file.
pub fn csv<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in std::iter::once(header.map(String::from)).chain(rows) {
        writer.write_record(row).expect("rows of one length can be written to memory");
    }
    writer.into_inner().expect("memory can be flushed")
}

/// The complaint about a name that is not among those known, with the nearest of them.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> crate::Error {
    let known: Vec<&str> = known.into_iter().collect();
    let distance = |other: &&&str| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    let nearest = known.iter().min_by_key(distance).filter(|nearest| distance(nearest) <= 2);
    let guess = nearest.map(|nearest| format!(" (did you mean {nearest}?)")).unwrap_or_default();
    bad!("unknown {kind} {name:?}{guess}; choose from {}", known.join(", "))
}
