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
    /// Those of them that the user edited in this very folder, so that there may be no other copy.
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
    /// Empty if that is not known.
    pub design: String,
    pub verb: String,
    pub files: Checksums,
}

/// The checksum of a user's own file, which is the same however its lines end.
pub fn text_checksum(bytes: &[u8]) -> String {
    sha256(decode(bytes).as_bytes())
}

/// A manifest of format 1 as one of format 2 that means the same.
fn upgraded(mut old: Value) -> Value {
    let reads_a_file = ["table", "game", "verilog"].map(Some).contains(&old["design"].as_str());
    if let Some(options) = old.get_mut("options").and_then(Value::as_object_mut).filter(|_| reads_a_file) {
        options.insert("edition".into(), json!(Edition::First));
    }
    if let Some(earlier) = old.get_mut("earlier") {
        *earlier = json!([{"design": "", "verb": "", "files": earlier}]);
    }
    if let Some(edited) = old.pointer("/target/edited_images").cloned() {
        old["edited"] = edited;
    }
    old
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

    /// Its own files, and then those of earlier commands.
    pub fn parts(&self) -> Vec<Part> {
        let own = Part { design: self.design.clone(), verb: self.verb.clone(), files: self.files.clone() };
        std::iter::once(own).chain(self.earlier.clone()).collect()
    }

    /// Whether the manifest itself is no longer as it was written. Format 1 cannot tell.
    pub fn is_edited(&self) -> bool {
        (self.format == FORMAT || self.checksum.is_some()) && self.checksum != Some(self.own_checksum())
    }
}
