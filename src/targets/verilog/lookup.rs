//! Tables as `case` statements, shaped so that Verilator builds them quickly with its default flags.
//!
//! Verilator evaluates a block for every value of its inputs if there are not too many, which takes minutes
//! for one `case` on 18 bits. So a wide table is a `case` on the address's high half, of `case`s on its low half.

use super::expression::show;
use super::range;
use crate::logic::{Expr, Table, hex, mask, pack};
use crate::tools::text::printable;

/// Up to this many address bits, one `case` is quick.
const FLAT: usize = 10;
/// Beyond this many rows nobody reads a line for each, and they are packed into pages instead.
const READABLE: usize = 1 << 14;

pub fn emit(name: &str, address: &Expr, table: &Table) -> String {
    let declaration = format!("  reg {}{name};\n", range(table.width()));
    if address.width() <= FLAT {
        let arms = arms(name, address.width(), 0, table.rows(), table, "      ");
        format!("{declaration}  always @* begin\n    case ({})\n{arms}    endcase\n  end\n", show(address))
    } else if table.rows().len() > READABLE && address.width() <= 20 {
        paged(name, address, table)
    } else {
        declaration + &nested(name, address, table)
    }
}

fn value(table: &Table, value: u128) -> String {
    format!("{}'h{}", table.width(), hex(&[value as u64, (value >> 64) as u64], table.width()))
}

/// One line for each row, keyed by `width` bits of its address from bit `low` up, and the default.
fn arms(name: &str, width: usize, low: usize, rows: &[(u64, u128)], table: &Table, indent: &str) -> String {
    let arm = |&(address, data): &(u64, u128)| {
        let note = table.note(address).map(|note| format!("  // {}", printable(note))).unwrap_or_default();
        format!(
            "{indent}{width}'h{}: {name} = {};{note}\n",
            hex(&[address >> low & mask(width)], width),
            value(table, data)
        )
    };
    rows.iter()
        .map(arm)
        .chain([format!("{indent}default: {name} = {};\n", value(table, table.rest()))])
        .collect()
}

fn nested(name: &str, address: &Expr, table: &Table) -> String {
    let (low, high) = (address.width() / 2, address.width().div_ceil(2));
    let mut text = format!("  always @* begin\n    case ({})\n", show(&address.slice(low, high)));
    for rows in table.rows().chunk_by(|a, b| a.0 >> low == b.0 >> low) {
        text += &format!(
            "      {high}'h{}:\n        case ({})\n",
            hex(&[rows[0].0 >> low], high),
            show(&address.slice(0, low))
        );
        text += &arms(name, low, 0, rows, table, "          ");
        text += "        endcase\n";
    }
    text + &format!("      default: {name} = {};\n    endcase\n  end\n", value(table, table.rest()))
}

fn paged(name: &str, address: &Expr, table: &Table) -> String {
    let width = table.width();
    let low = (4096 / width).ilog2() as usize;
    let (high, bits) = (address.width() - low, width << low);
    let mut text = format!("  // Each page holds {} values, the first lowest.\n", 1 << low);
    text += &format!("  reg {}{name}_pages [0:{}];\n  initial begin\n", range(bits), mask(high));
    for page in 0..1u64 << high {
        let values = (0..1 << low).map(|at| table.get(page << low | at));
        let words = pack(values.flat_map(|value| (0..width).map(move |bit| value >> bit & 1 == 1)));
        text += &format!("    {name}_pages[{page}] = {bits}'h{};\n", hex(&words, bits));
    }
    text += &format!(
        "  end\n  wire {}{name}_page = {name}_pages[{}];\n",
        range(bits),
        show(&address.slice(low, high))
    );
    text + &format!(
        "  wire {}{name} = {name}_page[{} * {width} +: {width}];\n",
        range(width),
        show(&address.slice(0, low))
    )
}
