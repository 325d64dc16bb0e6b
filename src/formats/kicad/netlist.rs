//! KiCad's netlist, version E.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::sexpr::{Sexp, children, parse, word};
use crate::electronics::{Netlist, Part};

/// Every name in it is a plain identifier, so none needs escaping.
pub fn write(design: &str, netlist: &Netlist) -> String {
    let mut text = format!(
        "(export (version \"E\")\n  (design (source \"{design}\") (tool \"ludogate\"))\n  (components"
    );
    for (number, Part { reference, kind, pins }) in (1..).zip(&netlist.parts) {
        let footprint = kind.footprint(pins.len());
        text += &format!(
            "\n    (comp (ref \"{reference}\") (value \"{}\") (footprint \"{footprint}\")",
            kind.value()
        );
        text += &format!("\n      (tstamps \"00000000-0000-4000-8000-{number:012x}\"))");
    }
    text += ")\n  (nets";
    for (code, (net, pins)) in (1..).zip(netlist.connections()) {
        text += &format!("\n    (net (code \"{code}\") (name \"{}\")", netlist.name(net));
        for (part, pin) in pins {
            text += &format!("\n      (node (ref \"{}\") (pin \"{}\"))", part.reference, pin.number);
        }
        text += ")";
    }
    text + "))\n"
}

/// What a netlist says of each part, and of the net on each pin.
pub fn statements(text: &str) -> BTreeSet<String> {
    let Some(export) = parse(text) else { return BTreeSet::new() };
    let field = |list: &Sexp, name: &str| children(list, name).map(|field| word(field, 1)).join(" ");
    let parts = children(&export, "components").flat_map(|all| children(all, "comp"));
    let parts = parts.map(|part| {
        format!("{} is a {} in {}", field(part, "ref"), field(part, "value"), field(part, "footprint"))
    });
    let nets = children(&export, "nets").flat_map(|all| children(all, "net")).flat_map(|net| {
        let name = field(net, "name");
        children(net, "node")
            .map(move |node| format!("{} pin {} is on {name}", field(node, "ref"), field(node, "pin")))
    });
    parts.chain(nets).collect()
}
