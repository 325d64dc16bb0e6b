//! The folders of `src/` import one way, only the outer ones touch the world, and only `designs/` knows of games.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may use only those before it.
const LAYERS: &str = "base logic prover hdl spec solvers minimize electronics formats host verify mapper fitter shells targets \
                      designs verbs api web tools cli";

/// Words that may stand only in the layers from the one named on.
const OUTER_WORDS: [(&str, &str); 2] = [
    ("std::fs std::process std::env Instant SystemTime thread_local", "tools"),
    ("print! println! stdout() stderr() stdin()", "cli"),
];

/// The layers that serve every design alike.
const GENERIC: [&str; 8] = ["spec", "minimize", "verify", "mapper", "fitter", "shells", "targets", "verbs"];

fn rank(layer: &str) -> Option<usize> {
    LAYERS.split_whitespace().position(|known| known == layer)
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
    let forbidden = OUTER_WORDS.iter().filter(|(_, from)| rank(layer) < rank(from));
    let outer = forbidden.flat_map(|(words, _)| words.split(' ')).filter(|word| code.contains(word));
    let games =
        ["game::", "strategy"].into_iter().filter(|word| GENERIC.contains(&layer) && code.contains(word));
    upward.chain(outer).chain(games).map(String::from).collect()
}

#[test]
fn imports_run_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in sources(&root).into_iter().filter(|path| !path.ends_with("tests.rs")) {
        let first = path.strip_prefix(&root).unwrap().iter().next().unwrap();
        let layer = first.to_str().unwrap().trim_end_matches(".rs");
        if !["lib", "main", "fuzz", "examples"].contains(&layer) {
            let found = offences(layer, &fs::read_to_string(&path).unwrap());
            assert_eq!(found, [""; 0], "in {}", path.display());
        }
    }
}

#[test]
fn an_import_against_the_flow_is_seen() {
    assert_eq!(offences("targets", "use crate::designs::Design;\nuse crate::logic::Graph;"), ["designs"]);
    assert_eq!(offences("logic", "use crate::{Error, Result};"), [""]);
    assert_eq!(offences("verbs", "fn f() { println!(); std::fs::read(p); }"), ["std::fs", "println!"]);
    assert_eq!(offences("verify", "use crate::solvers::game::Rules;"), ["game::"]);
}
