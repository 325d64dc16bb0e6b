//! Whether the files that follow from a wire list still say what it says.

use std::collections::BTreeSet;

use super::{Record, WIRE_LIST};
use crate::base::{Error, Result};
use crate::electronics::catalogue::Mount;
use crate::electronics::{Netlist, purchases};
use crate::formats::{jlcpcb, kicad, parts_list};
use crate::targets::Folder;
use crate::verify::Fault;

const PARTS_LIST: &str = "bom.csv";
/// Of a board that its maker assembles: the parts that the maker fits, and those that are left.
const MAKERS_LIST: &str = "jlc-bom.csv";
const BUILDERS_LIST: &str = "bom-by-hand.csv";
const DRAWINGS: [&str; 2] = ["schematic.svg", "guide.html"];

/// A file that follows from the wire list.
pub struct List {
    pub file: String,
    pub bytes: Vec<u8>,
    /// Reads such a file as a set of statements, such as "U3 is a 74HCT541", which no reordering changes.
    read: fn(&str) -> BTreeSet<String>,
}

fn netlist_file(design: &str) -> String {
    format!("{design}.net")
}

pub fn is_list(design: &str, file: &str) -> bool {
    [PARTS_LIST, MAKERS_LIST, BUILDERS_LIST, &netlist_file(design)].contains(&file)
}

pub fn lists(design: &str, netlist: &Netlist, record: &Record) -> Vec<List> {
    let purchases = purchases::list(netlist, &record.panel, record.printed);
    let mut lists = vec![
        List { file: PARTS_LIST.into(), bytes: parts_list::write(&purchases), read: parts_list::statements },
        List {
            file: netlist_file(design),
            bytes: kicad::netlist::write(design, netlist).into(),
            read: kicad::netlist::statements,
        },
    ];
    if record.mount() == Mount::Smd {
        let by_hand = purchases.iter().filter(|purchase| !purchase.is_assembled());
        lists.push(List {
            file: BUILDERS_LIST.into(),
            bytes: parts_list::write(by_hand),
            read: parts_list::statements,
        });
        lists.push(List {
            file: MAKERS_LIST.into(),
            bytes: jlcpcb::parts(&purchases),
            read: jlcpcb::statements,
        });
    }
    lists
}

/// The first contradiction in a folder whose wire list is `netlist`. `verb` is the one that wrote it.
pub fn contradiction(
    netlist: &Netlist,
    record: &Record,
    folder: &Folder,
    design: &str,
    verb: &str,
) -> Result<Option<Error>> {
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
    for List { ref file, bytes, read } in lists(design, netlist, record) {
        if (folder.has_changed(WIRE_LIST) || folder.has_changed(file)) && folder.has(file) {
            let text = folder.text(file)?;
            // The parts list of an earlier release describes its parts in other words.
            let is_earlier =
                file == PARTS_LIST && !record.panel.has_protected_supply && !parts_list::has_numbers(&text);
            let read = if is_earlier { parts_list::parts } else { read };
            let (kept, fresh) = (read(&text), read(&String::from_utf8_lossy(&bytes)));
            let what = match (kept.difference(&fresh).next(), fresh.difference(&kept).next()) {
                (Some(wrong), Some(right)) => format!("it says that {wrong}, and not that {right}"),
                (Some(wrong), None) => format!("it says that {wrong}"),
                (None, Some(right)) => format!("it does not say that {right}"),
                (None, None) => continue,
            };
            return Ok(fault(file, what));
        }
    }
    // The drawings are current if the wire list is unedited, or if the unedited KiCad netlist still agrees with it.
    let is_vouched = !folder.has_changed(WIRE_LIST) || !folder.has_changed(&net_file);
    let stale = DRAWINGS.into_iter().find(|file| !is_vouched && folder.has(file));
    Ok(stale.and_then(|file| fault(file, "it was drawn before the edit".into())))
}
