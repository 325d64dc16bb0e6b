//! The folders of `src/` import one way, and only the outer ones touch the world.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may use only those before it.
const LAYERS: [&str; 18] = [
    "base",
    "logic",
    "prover",
    "hdl",
    "spec",
    "solvers",
    "minimize",
    "electronics",
    "formats",
    "host",
    "tools",
    "verify",
    "shells",
    "targets",
    "designs",
    "verbs",
    "api",
    "cli",
];

/// Words that may stand only in the layers from the one named on.
const OUTER_WORDS: [(&str, &str); 9] = [
    ("std::fs", "tools"),
    ("std::process", "tools"),
    ("std::env", "tools"),
    ("clap", "cli"),
    ("print!", "cli"),
    ("println!", "cli"),
    ("stdout()", "cli"),
    ("stderr()", "cli"),
    ("stdin()", "cli"),
];

fn rank(layer: &str) -> Option<usize> {
    LAYERS.iter().position(|&known| known == layer)
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => {
            path.extension().filter(|&ending| ending == "rs").map(|_| path.to_owned()).into_iter().collect()
        }
    }
}

/// What a file of one layer uses that it should not. Its tests may use anything.
fn offences(layer: &str, text: &str) -> Vec<String> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let imports =
        code.split("crate::").skip(1).map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next().unwrap());
    // Anything but a layer comes through the crate's root, which lies above them all.
    let upward = imports.filter(|&used| rank(used).unwrap_or(rank("api").unwrap()) > rank(layer).unwrap());
    let outer = OUTER_WORDS
        .iter()
        .filter(|(word, from)| code.contains(word) && rank(layer) < rank(from))
        .map(|&(word, _)| word);
    let reports = (["solvers", "designs"].contains(&layer) && code.contains("Report")).then_some("Report");
    upward.chain(outer).chain(reports).map(String::from).collect()
}

#[test]
fn imports_run_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in sources(&root).into_iter().filter(|path| !path.ends_with("tests.rs")) {
        let first = path.strip_prefix(&root).unwrap().iter().next().unwrap();
        let layer = first.to_str().unwrap().trim_end_matches(".rs");
        if !["lib", "main", "fuzz"].contains(&layer) {
            assert_eq!(
                offences(layer, &fs::read_to_string(&path).unwrap()),
                [""; 0],
                "in {}",
                path.display()
            );
        }
    }
}

#[test]
fn an_import_against_the_flow_is_seen() {
    assert_eq!(offences("targets", "use crate::designs::Design;\nuse crate::logic::Graph;"), ["designs"]);
    assert_eq!(offences("logic", "use crate::{Error, Result};"), [""]);
    assert_eq!(
        offences("solvers", "fn f(report: &Report) { println!(); std::fs::read(p); }"),
        ["std::fs", "println!", "Report"]
    );
}
