//! Clockless players. Each unrolls the automaton and looks for a 0 in the position's window.

use itertools::Itertools;

use super::Player;
use super::rules::Kind;
use crate::designs::cellular::circuit::{cell, generation};
use crate::designs::cellular::rule::Rule;
use crate::designs::cellular::world::Edge;
use crate::error::Result;
use crate::logic::{Builder, Circuit, Expr, width_for};

pub fn player(player: &Player) -> Result<Circuit> {
    match player.kind {
        Kind::Takeaway => takeaway(player),
        Kind::Triangle => triangle(player),
    }
}

/// The colours at x = first..=last: constants, or else a port for 1..=cells with zeros around it.
fn colours(builder: &mut Builder, player: &Player, first: i64, last: i64) -> Expr {
    if let Some(line) = &player.line {
        let line = if player.kind == Kind::Takeaway { line.cut() } else { line.clone() };
        return Expr::from_bits(line.window((first, last)).cells());
    }
    let port = builder.input("colours_i", player.cells);
    builder.label("colours_i", (1..=player.cells).map(|at| format!("black{at}")));
    Expr::concat([port, Expr::constant((1 - first) as usize, 0)]).resize((last - first + 1) as usize)
}

fn takeaway(player: &Player) -> Result<Circuit> {
    let (tokens, matches, ahead, behind) =
        (player.cells, player.rows, u64::from(player.larsson.ahead), u64::from(player.larsson.behind));
    let about = format!(
        "A perfect player of Larsson's take-away game ({}), for up to {tokens} tokens and {matches} matches.\n\
         wins_o is 1 if the player to move wins, and the move is then a winning one; else it is 0.\n\
         fault_o: a count is too large, or previous_i, the matches taken last, is 0.",
        String::from(player.larsson)
    );
    let mut builder = Builder::new("takeaway", &about);
    let row = colours(&mut builder, player, 0, tokens as i64);
    let [x, y, previous] = [("tokens_i", tokens), ("matches_i", matches), ("previous_i", matches)]
        .map(|(name, most)| builder.input(name, width_for(most)));
    let fault = builder.wire(
        "fault",
        Expr::any_of(exceeds([(&x, tokens), (&y, matches), (&previous, matches)]).chain([previous.is(0)])),
    );
    builder.comment("Column u is token u. Column 0 is always 0, and stands for all that lie left of it.");
    let bits = width_for((1 << x.width()) + ((ahead as usize + 1) << y.width()) + behind as usize);
    let (heap, number) = (x.resize(bits), |value: u64| Expr::constant(bits, value));
    let slope = builder.wire("slope", y.resize(bits) * number(ahead));
    let floored = |a: &Expr, b: &Expr| (a - b).only_if(&b.less_than(a));
    let back = builder.wire("back", &slope + previous.resize(bits) + number(behind));
    let (first, last) = (
        builder.wire("first", floored(&heap, &back)),
        builder.wire("last", floored(&(&heap + number(ahead)), &slope)),
    );
    let [wins, column, base] = find_win(&mut builder, player, [&row, &y, &first, &last], &fault)?;
    let taken = builder.wire("taken", heap - column - base.resize(bits) * number(ahead));
    builder.output("wins_o", wins.clone());
    builder.output("take_tokens_o", taken.resize(x.width()).only_if(&wins));
    builder.output("take_matches_o", (y - base).only_if(&wins));
    builder.output("fault_o", fault);
    builder.finish()
}

fn triangle(player: &Player) -> Result<Circuit> {
    let (cells, rows, (left, right)) = (player.cells, player.rows, Rule::Larsson(player.larsson).reach());
    let about = format!(
        "A perfect player of Larsson's triangle game ({}), for x from 0 to {cells} and y and h up to {rows}.\n\
         wins_o is 1 if the player to move wins, and the triangle is then a winning one; else it is 0.\n\
         x_o is in two's complement. fault_o: an input is too large.",
        String::from(player.larsson)
    );
    let mut builder = Builder::new("triangle", &about);
    // All that any sensor depends on.
    let (before, after) = (rows + rows * left, cells + rows * right);
    let row = colours(&mut builder, player, -(before as i64), after as i64);
    let [x, y, h] = [("x_i", cells), ("y_i", rows), ("h_i", rows)]
        .map(|(name, most)| builder.input(name, width_for(most)));
    let fault = builder.wire("fault", Expr::any_of(exceeds([(&x, cells), (&y, rows), (&h, rows)])));
    builder.comment(format!("Column {before} is x = 0. The sensor runs from first to last."));
    let bits = width_for(before + after) + 1;
    let number = |value: usize| Expr::constant(bits, value as u64);
    let first = builder.wire("first", x.resize(bits) + number(before - left) - h.resize(bits));
    let last = builder.wire("last", x.resize(bits) + number(before + right));
    let [wins, column, base] = find_win(&mut builder, player, [&row, &y, &first, &last], &fault)?;
    let place = builder.wire("place", column - number(before));
    builder.output("wins_o", wins.clone());
    builder.output("x_o", place.resize(width_for((cells + right).max(rows + left - 1)) + 1).only_if(&wins));
    builder.output("y_o", base.only_if(&wins));
    builder.output("h_o", (&y - base - y.like(1)).only_if(&wins));
    builder.output("fault_o", fault);
    builder.finish()
}

/// Whether each bus is above its limit, for those that can be.
fn exceeds(limits: [(&Expr, usize); 3]) -> impl Iterator<Item = Expr> {
    limits
        .into_iter()
        .filter(|(bus, most)| most + 1 < 1 << bus.width())
        .map(|(bus, most)| bus.like(most as u64).less_than(bus))
}

/// Adds the search. Gives whether there is a winning move, its column, and the row of its base.
fn find_win(builder: &mut Builder, player: &Player, inputs: [&Expr; 4], fault: &Expr) -> Result<[Expr; 3]> {
    let [row, _, first, _] = inputs;
    let search = search(player, row.width(), first.width())?;
    let [found, column, base] = builder.instance("search", &search, &inputs, ["found", "column", "base"]);
    Ok([builder.wire("wins", found & !fault), column, base])
}

fn search(player: &Player, columns: usize, bits: usize) -> Result<Circuit> {
    let (name, rule) = (player.kind.name(), Rule::Larsson(player.larsson));
    let about = "Finds the leftmost 0 of row y - 1 between two columns, and the earliest row from which that column\n\
                 has been 0 without a break.";
    let (mut builder, cell) =
        (Builder::new(&format!("{name}_search"), about), cell(&format!("{name}_cell"), rule)?);
    let mut rows = vec![builder.input("row_i", columns)];
    let (y, first, last) = (
        builder.input("y_i", width_for(player.rows)),
        builder.input("first_i", bits),
        builder.input("last_i", bits),
    );
    builder.comment("The automaton, unrolled.");
    for at in 1..player.rows {
        rows.push(generation(&mut builder, &cell, rule, Edge::Zero, &rows[at - 1], &format!("row{at}")));
    }
    let ones = !rows[0].like(0);
    let above =
        builder.wire("above", (1..).zip(&rows).fold(ones, |other, (at, row)| y.is(at).select(row, &other)));
    let from = |column: &Expr| !(column.one_hot(columns) - above.like(1));
    let window = builder.wire("window", from(&first) & !from(&(&last + last.like(1))));
    let zeros = builder.wire("zeros", window & !&above);
    let chosen = builder.wire("chosen", &zeros & !(&zeros - zeros.like(1)));
    builder.output("found_o", zeros.any());
    let digit = |place: usize| (&chosen & Expr::from_bits((0..columns).map(|at| at >> place & 1 == 1))).any();
    builder.output("column_o", Expr::concat((0..bits).rev().map(digit)));
    builder.comment("The run of zeros starts after the last row before y in which the column is 1.");
    let alive = |(at, row): (u64, &Expr)| (at + 1, y.like(at).less_than(&y) & (row & &chosen).any());
    let alive = (0..).zip(&rows).map(alive).collect_vec();
    builder.output(
        "base_o",
        alive.iter().fold(y.like(0), |earlier, (base, alive)| alive.select(&y.like(*base), &earlier)),
    );
    builder.finish()
}
