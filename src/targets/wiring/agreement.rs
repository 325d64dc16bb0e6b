//! Whether the files that follow from a wire list still say what it says.

use std::collections::BTreeSet;

use super::WIRE_LIST;
use crate::base::{Error, Result};
use crate::electronics::Netlist;
use crate::formats::{kicad, parts_list};
use crate::targets::Folder;
use crate::verify::Fault;

pub const PARTS_LIST: &str = "bom.csv";
pub const DRAWINGS: [&str; 2] = ["schematic.svg", "guide.html"];

/// Reads a file as a set of statements, such as "U3 is a 74HCT541", which no reordering changes.
type Reader = fn(&str) -> BTreeSet<String>;

pub fn netlist_file(design: &str) -> String {
    format!("{design}.net")
}

/// The first contradiction in a folder whose wire list is `netlist`. `verb` is the one that wrote it.
pub fn contradiction(netlist: &Netlist, folder: &Folder, design: &str, verb: &str) -> Result<Option<Error>> {
    let place = folder.path.to_string_lossy();
    let place = shlex::try_quote(&place).unwrap_or_default();
    let refresh = format!("ludogate {design} {verb} --from {place} -o {place}");
    let fault = |file: &str, what: String| {
        let first =
            if folder.has_changed(file) { format!("Move {file} away, and write") } else { "Write".into() };
        let way_out = format!("{first} the files that follow from {WIRE_LIST} again with: {refresh}");
        Some(Fault::Contradiction { file: file.into(), other: WIRE_LIST.into(), what, way_out }.into())
    };
    let net_file = netlist_file(design);
    let lists: [(&str, Vec<u8>, Reader); 2] = [
        (PARTS_LIST, parts_list::write(netlist), parts_list::statements),
        (&net_file, kicad::netlist::write(design, netlist).into(), kicad::netlist::statements),
    ];
    for (file, fresh, read) in lists {
        if (folder.has_changed(WIRE_LIST) || folder.has_changed(file)) && folder.has(file) {
            let (kept, fresh) = (read(&folder.text(file)?), read(&String::from_utf8_lossy(&fresh)));
            let wrong = kept.difference(&fresh).next().map(|statement| format!("it says that {statement}"));
            if let Some(what) = wrong.or_else(|| {
                fresh.difference(&kept).next().map(|statement| format!("it does not say that {statement}"))
            }) {
                return Ok(fault(file, what));
            }
        }
    }
    // The drawings show the circuit that the untouched netlist has.
    let is_vouched = !folder.has_changed(WIRE_LIST) || !folder.has_changed(&net_file);
    let stale = DRAWINGS.into_iter().find(|file| !is_vouched && folder.has(file));
    Ok(stale.and_then(|file| fault(file, "it was drawn before the edit".into())))
}
