//! `manifest.json`: what an output folder holds, and how it was made.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Files;
use crate::base::text::{decode, sha256};
use crate::base::{Edition, Result, invalid, require};

pub const MANIFEST: &str = "manifest.json";
const FORMAT: u64 = 2;

/// SHA-256 by file name.
pub type Checksums = BTreeMap<String, String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u64,
    generator: String,
    pub design: String,
    pub verb: String,
    /// The design's options.
    pub options: Value,
    /// The verb's own options, and what is needed to read its files back.
    pub target: Value,
    pub files: Checksums,
    /// Those of the files that the user has edited, and that were only carried over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edited: Vec<String>,
    /// Those of the `edited` files that the user changed in this folder, and of which there may be no other copy.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub users: Vec<String>,
    /// The user's own files that it was made from, by their paths from the folder. The checksums are of their text.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub origins: Checksums,
    /// What other commands wrote into this folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Part>,
    /// The SHA-256 of all the rest, which shows an edit to the manifest itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
}

/// The files that one command wrote.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// The design that they were made from; empty if that is not known.
    pub design: String,
    pub verb: String,
    pub files: Checksums,
}

/// The checksum of a user's own file. That of text is the same however its lines end.
pub fn text_checksum(bytes: &[u8]) -> String {
    if super::aiger::is_binary(bytes) { sha256(bytes) } else { sha256(decode(bytes).as_bytes()) }
}

/// A manifest of format 1 as one of format 2 that means the same. Format 1 left out what was then the default or the only
/// way, so that is spelt out here, and no later default can change it.
fn upgraded(mut old: Value) -> Value {
    if let Some(kind) = old.pointer("/target/kind").cloned() {
        old["verb"] = kind;
    }
    let limits = json!({"max_states": 20_000, "max_image_sets": 3_000_000, "max_elements": 5_000_000, "max_rows": 500_000, "max_memory": 2048});
    let options = match old["design"].as_str() {
        Some("table" | "game" | "verilog") => json!({"edition": Edition::First}),
        Some("tetris" | "automaton") => limits,
        _ => json!({}),
    };
    let panel = json!({"wheel_restart": 0, "has_pull_downs": false, "has_power_on_reset": false, "blocks": {}, "notes": [], "signals": {}});
    let target = match old["verb"].as_str() {
        Some("wiring" | "pcb") => {
            json!({"sensing": "header", "decoder": "154", "is_chip_asked": !old["target"]["chip"].is_null(), "panel": panel})
        }
        Some("fpga") => json!({"pmod": "tiny"}),
        _ => json!({}),
    };
    let edited = old.pointer("/target/edited_images").cloned().unwrap_or(json!([]));
    fill_in(&mut old, json!({"options": options, "target": target, "edited": edited}));
    if let Some(earlier) = old.get_mut("earlier") {
        *earlier = json!([{"design": "", "verb": "", "files": earlier}]);
    }
    old
}

/// Gives `value` whatever of the `defaults` it lacks, at any depth.
fn fill_in(value: &mut Value, defaults: Value) {
    match (value, defaults) {
        (Value::Object(fields), Value::Object(defaults)) => {
            for (key, default) in defaults {
                fill_in(fields.entry(key).or_insert(Value::Null), default);
            }
        }
        (missing @ Value::Null, default) => *missing = default,
        _ => {}
    }
}

impl Manifest {
    pub fn new(design: &str, verb: &str, options: Value, target: Value) -> Self {
        Self {
            format: FORMAT,
            generator: concat!("ludogate ", env!("CARGO_PKG_VERSION")).into(),
            design: design.into(),
            verb: verb.into(),
            options,
            target,
            files: Checksums::new(),
            edited: Vec::new(),
            users: Vec::new(),
            origins: Checksums::new(),
            earlier: Vec::new(),
            checksum: None,
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let foreign = |cause| invalid!("not a manifest of ludogate's ({cause}); use another folder");
        let value: Value = serde_json::from_str(text).map_err(foreign)?;
        let format = value["format"].as_u64().unwrap_or(FORMAT);
        require!(
            format <= FORMAT,
            "format {format} is from a later ludogate; upgrade, or use another folder"
        );
        let manifest: Self =
            serde_json::from_value(if format < FORMAT { upgraded(value) } else { value }).map_err(foreign)?;
        for name in manifest.parts().iter().flat_map(|part| part.files.keys()) {
            let plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            require!(plain && !name.is_empty(), "{name:?} is not a file within the folder");
        }
        Ok(manifest)
    }

    fn own_checksum(&self) -> String {
        let mut rest = json!(Self { checksum: None, ..self.clone() });
        rest.sort_all_objects();
        sha256(rest.to_string().as_bytes())
    }

    pub fn to_text(&self) -> String {
        let sealed = Self { checksum: Some(self.own_checksum()), ..self.clone() };
        serde_json::to_string_pretty(&sealed).expect("a manifest can be written") + "\n"
    }

    /// Notes the checksums of the files that it goes with.
    pub fn list(&mut self, files: &Files) {
        self.files = files.par_iter().map(|(name, bytes)| (name.clone(), sha256(bytes))).collect();
    }

    /// The files of the latest command, and then the files that earlier commands left in the folder.
    pub fn parts(&self) -> Vec<Part> {
        let own = Part { design: self.design.clone(), verb: self.verb.clone(), files: self.files.clone() };
        std::iter::once(own).chain(self.earlier.clone()).collect()
    }

    /// Whether the manifest itself is no longer as it was written. Format 1 cannot tell.
    pub fn is_edited(&self) -> bool {
        (self.format == FORMAT || self.checksum.is_some()) && self.checksum != Some(self.own_checksum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_gets_the_defaults_of_its_day_and_keeps_its_choices() {
        let old = json!({
            "format": 1, "generator": "ludogate 0.1.0", "design": "table", "verb": "wiring",
            "options": {"inputs": null, "form": "rom"},
            "target": {"style": "classic", "chip": null, "decoder": "138", "panel": {"notes": ["Mine."]}, "edited_images": ["a.bin"]},
            "files": {"a.bin": "0"}, "earlier": {"a.v": "1"},
        });
        let Manifest { options, target, edited, earlier, .. } = Manifest::parse(&old.to_string()).unwrap();
        assert_eq!(options, json!({"inputs": null, "form": "rom", "edition": "first"}));
        assert_eq!(
            json!([target["sensing"], target["decoder"], target["is_chip_asked"]]),
            json!(["header", "138", false])
        );
        assert_eq!(
            json!([target["panel"]["notes"], target["panel"]["has_power_on_reset"]]),
            json!([["Mine."], false])
        );
        assert!(edited == ["a.bin"] && earlier[0].files["a.v"] == "1");
    }
}
