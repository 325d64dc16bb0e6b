//! Clockless players. Each unrolls the automaton and looks for a 0 in the position's window.

use super::Player;
use crate::base::Result;
use crate::designs::cellular::circuit::{cell, generation};
use crate::logic::bits::width_for;
use crate::logic::{Builder, Circuit, Expr};
use crate::solvers::cellular::{Edge, Rule, Span};
use crate::solvers::larsson::Kind;

/// Where a winning move is looked for: in row `y` - 1 of the automaton that starts from `row`, between the
/// columns `first` and `last`.
struct Query {
    row: Expr,
    y: Expr,
    first: Expr,
    last: Expr,
}

/// What the search has found. The column and the row of the base mean nothing unless it `wins`.
struct Found {
    wins: Expr,
    column: Expr,
    base: Expr,
}

pub fn player(player: &Player) -> Result<Circuit> {
    match player.variant.kind {
        Kind::Takeaway => takeaway(player),
        Kind::Triangle => triangle(player),
    }
}

/// The colours of a span: constants, or else a port for x = 1 and up with zeros around it.
fn colours(builder: &mut Builder, player: &Player, span: Span) -> Expr {
    if let Some(line) = &player.line {
        let line = if player.variant.kind == Kind::Takeaway { line.cut() } else { line.clone() };
        return Expr::from_bits(line.window(span).cells());
    }
    let port = builder.input("colours_i", player.most_x);
    builder.label("colours_i", (1..=player.most_x).map(|x| format!("black{x}")));
    Expr::concat([port, Expr::constant((1 - span.first) as usize, 0)]).resize(span.width())
}

fn takeaway(player: &Player) -> Result<Circuit> {
    let Player { variant, most_x: tokens, most_y: matches, .. } = *player;
    let about = format!(
        "A perfect player of Larsson's take-away game ({}), for up to {tokens} tokens and {matches} matches.\n\
         wins_o is 1 if the player to move wins, and the move is then a winning one; else it is 0.\n\
         fault_o: a count is too large, or previous_i, the matches taken last, is 0.",
        String::from(variant.larsson)
    );
    let mut builder = Builder::new("takeaway", &about);
    let row = colours(&mut builder, player, Span::new(0, tokens as i64));
    let x = builder.input("tokens_i", width_for(tokens));
    let y = builder.input("matches_i", width_for(matches));
    let previous = builder.input("previous_i", width_for(matches));
    let fault = exceeds(&x, tokens) | exceeds(&y, matches) | exceeds(&previous, matches) | previous.is(0);
    let fault = builder.name("fault", fault);

    builder.comment("Column u is token u. Column 0 is always 0, and stands for all that lie left of it.");
    let bits = width_for(
        (1 << x.width()) + ((variant.ahead() as usize + 1) << y.width()) + variant.behind() as usize,
    );
    let heap = x.resize(bits);
    let ahead = heap.like(variant.ahead() as u64);
    let slope = builder.name("slope", y.resize(bits) * &ahead);
    let back = builder.name("back", &slope + previous.resize(bits) + heap.like(variant.behind() as u64));
    let first = builder.name("first", floored_difference(&heap, &back));
    let last = builder.name("last", floored_difference(&(&heap + &ahead), &slope));
    let Found { wins, column, base } =
        find_win(&mut builder, player, &Query { row, y: y.clone(), first, last }, &fault)?;
    let taken = builder.name("taken", heap - column - base.resize(bits) * ahead);

    builder.output("wins_o", wins.clone());
    builder.output("take_tokens_o", taken.resize(x.width()).only_if(&wins));
    builder.output("take_matches_o", (y - base).only_if(&wins));
    builder.output("fault_o", fault);
    builder.finish()
}

fn triangle(player: &Player) -> Result<Circuit> {
    let Player { variant, most_x, most_y, .. } = *player;
    let about = format!(
        "A perfect player of Larsson's triangle game ({}), for x from 0 to {most_x} and y and h up to {most_y}.\n\
         wins_o is 1 if the player to move wins, and the triangle is then a winning one; else it is 0.\n\
         x_o is in two's complement. fault_o: an input is too large.",
        String::from(variant.larsson)
    );
    let mut builder = Builder::new("triangle", &about);
    // The columns before and after x = 0 are all that any sensor depends on.
    let rule = Rule::Larsson(variant.larsson);
    let before = most_y + most_y * rule.left();
    let after = most_x + most_y * rule.right();
    let row = colours(&mut builder, player, Span::new(-(before as i64), after as i64));
    let x = builder.input("x_i", width_for(most_x));
    let y = builder.input("y_i", width_for(most_y));
    let h = builder.input("h_i", width_for(most_y));
    let fault = builder.name("fault", exceeds(&x, most_x) | exceeds(&y, most_y) | exceeds(&h, most_y));

    builder.comment(format!("Column {before} is x = 0. The sensor runs from first to last."));
    let x = x.resize(width_for(before + after) + 1);
    let first = builder.name("first", &x + x.like((before - rule.left()) as u64) - h.resize(x.width()));
    let last = builder.name("last", &x + x.like((before + rule.right()) as u64));
    let Found { wins, column, base } =
        find_win(&mut builder, player, &Query { row, y: y.clone(), first, last }, &fault)?;
    let place = builder.name("place", column - x.like(before as u64));

    let farthest = (most_x + rule.right()).max(most_y + rule.left() - 1);
    builder.output("wins_o", wins.clone());
    builder.output("x_o", place.resize(width_for(farthest) + 1).only_if(&wins));
    builder.output("y_o", base.only_if(&wins));
    builder.output("h_o", (&y - base - y.like(1)).only_if(&wins));
    builder.output("fault_o", fault);
    builder.finish()
}

fn exceeds(bus: &Expr, most: usize) -> Expr {
    if most + 1 < 1 << bus.width() { bus.like(most as u64).less_than(bus) } else { Expr::constant(1, 0) }
}

/// `a` - `b`, or 0 if that would be negative.
fn floored_difference(a: &Expr, b: &Expr) -> Expr {
    if b.number() == Some(0) { a.clone() } else { (a - b).only_if(&b.less_than(a)) }
}

fn find_win(builder: &mut Builder, player: &Player, query: &Query, fault: &Expr) -> Result<Found> {
    let Query { row, y, first, last } = query;
    let search = search(player, row.width(), first.width())?;
    let [found, column, base] =
        builder.instance("search", &search, &[row, y, first, last], ["found", "column", "base"]);
    Ok(Found { wins: builder.name("wins", found & !fault), column, base })
}

/// The module that answers a [`Query`] on a row of so many `columns`, which are numbered in `bits` bits.
fn search(player: &Player, columns: usize, bits: usize) -> Result<Circuit> {
    let name = player.variant.kind.name();
    let rule = Rule::Larsson(player.variant.larsson);
    let cell = cell(&format!("{name}_cell"), rule)?;
    let about = "Finds the leftmost 0 of row y - 1 between two columns, and the earliest row from which that column\n\
                 has been 0 without a break.";
    let mut builder = Builder::new(&format!("{name}_search"), about);
    let mut rows = vec![builder.input("row_i", columns)];
    let y = builder.input("y_i", width_for(player.most_y));
    let first = builder.input("first_i", bits);
    let last = builder.input("last_i", bits);

    builder.comment("The automaton, unrolled.");
    for number in 1..player.most_y {
        rows.push(generation(
            &mut builder,
            &cell,
            rule,
            Edge::Zero,
            &rows[number - 1],
            &format!("row{number}"),
        ));
    }
    let ones = !rows[0].like(0);
    let above = builder.case(
        "above",
        &y,
        (1..).map(|number| y.like(number)).zip(rows.clone()).collect(),
        ones.clone(),
    );
    let window =
        builder.wire("window", ones.shifted_left(&first) & !ones.shifted_left(&(&last + last.like(1))));
    let zeros = builder.wire("zeros", window & !above);
    let chosen = builder.wire("chosen", &zeros & !(&zeros - zeros.like(1)));
    builder.output("found_o", zeros.any());

    builder.comment("Each mask has the columns whose numbers have that bit.");
    let digits = (0..bits)
        .rev()
        .map(|place| (&chosen & Expr::from_bits((0..columns).map(|column| column >> place & 1 == 1))).any());
    builder.output("column_o", Expr::concat(digits));

    builder.comment("The run of zeros starts after the last row before y in which the column is 1.");
    let latest_first = rows.iter().enumerate().rev().map(|(number, row)| {
        (y.like(number as u64).less_than(&y) & (row & &chosen).any(), y.like(number as u64 + 1))
    });
    let base = builder.first_of("base", latest_first.collect(), y.like(0));
    builder.output("base_o", base);
    builder.finish()
}
