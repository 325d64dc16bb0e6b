//! The ROM form: the machine's answers as tables of boards.

use itertools::Itertools;

use super::circuit::{Codes, VERDICTS, mask_of};
use super::half_made::HalfMade;
use super::spec::Cover;
use super::{Machine, Sensing};
use crate::base::Result;
use crate::logic::bits::{mask, wide_mask, width_for};
use crate::logic::{Builder, Circuit, Expr, Table};
use crate::minimize::spread::{Rom, Spread, Stage};
use crate::solvers::game::Game;
use crate::solvers::game::rules::{Board, Cell, Move, Outcome, Position, Side};
use crate::solvers::game::squares::Squares;

/// A table with more address lines does not fit in one EPROM.
pub const WIDEST_WHOLE: usize = 20;
/// A table that has no more rows stays one `case`, however wide it is.
const MOST_LISTED: usize = 1 << 14;

/// The order of the sensors on a table's address lines, from the lowest.
pub struct Order {
    squares: Squares,
    /// For each address line, the index of its sensor line.
    places: Vec<usize>,
}

impl Order {
    /// As on the ports, unless the machine is too wide for one ROM.
    fn of(machine: &Machine, positions: &[Position]) -> Self {
        let squares = machine.coding.squares;
        if machine.address_bits() <= WIDEST_WHOLE {
            Self { squares, places: (0..squares.line_count()).collect() }
        } else {
            Self::by_cell(&machine.solution.game, positions)
        }
    }

    /// Cell by cell, along the rows or down the columns: whichever leaves fewer cases for the first half of the board.
    pub fn by_cell(game: &Game, positions: &[Position]) -> Self {
        let (squares, lines) = (game.squares, game.squares.lines());
        let [by_rows, by_columns] = [true, false].map(|is_by_rows| {
            let places = (0..lines.len()).sorted_by_key(|&place| {
                let (column, row) = game.points[lines[place].cell.index()];
                if is_by_rows { (row, column) } else { (column, row) }
            });
            Self { squares, places: places.collect() }
        });
        let cases = |order: &Self| {
            let halves =
                positions.iter().map(|position| order.address(position.board) & mask(lines.len() / 2));
            halves.sorted_unstable().dedup().count()
        };
        if cases(&by_columns) < cases(&by_rows) { by_columns } else { by_rows }
    }

    pub fn address(&self, board: Board) -> u64 {
        let levels = self.squares.sensed(board);
        self.places.iter().rev().fold(0, |address, place| address << 1 | levels >> place & 1)
    }

    /// The same with a `setting` on the lines above the sensors.
    fn address_with(&self, setting: u64, board: Board) -> u64 {
        setting << self.places.len() | self.address(board)
    }

    fn board(&self, address: u64) -> Board {
        self.squares.board_on(
            self.places.iter().enumerate().map(|(line, place)| (address >> line & 1) << place).sum(),
        )
    }

    /// The address lines, the lowest first.
    pub fn lines(&self, module: &Sensing) -> Vec<Expr> {
        let lines = module.lines();
        self.places.iter().map(|&place| lines[place].clone()).collect()
    }
}

/// The whole machine as one table. The switch is on the address line above the sensors, and any level above that.
pub fn rom(machine: &Machine, half_made: &[HalfMade]) -> Result<Circuit> {
    let game = &machine.solution.game;
    let codes = Codes::of(machine);
    let answered = machine.answered()?;
    let order = Order::of(machine, &answered);
    let strategy = machine.strategy(machine.coding.encoding);
    let mut rows = Vec::new();
    for (level, one) in machine.by_level() {
        let own = (machine.coding.has_levels && machine.cover == Cover::Reachable)
            .then(|| one.answered())
            .transpose()?;
        rows.extend(own.as_ref().unwrap_or(&answered).iter().map(|&position| {
            let data = match (game.outcome(position), reply(&one, position)) {
                (Some(Outcome::Win), _) => codes.won,
                (Some(Outcome::Draw), _) => codes.draw,
                (Some(Outcome::Loss), _) => codes.lost,
                (None, None) => codes.waiting,
                (None, Some(_)) if one.solution.is_opening(position) => 0,
                (None, Some(chosen)) => packed(chosen, codes.bits),
            };
            (
                order.address_with(level << 1 | u64::from(strategy.switch(position)), position.board),
                data.into(),
            )
        }));
    }
    rows.extend(half_made.iter().map(|&HalfMade { level, board, rest }| {
        (
            order.address_with(level << 1 | 1, board),
            rest.map_or(codes.waiting, |rest| packed(rest, codes.bits)).into(),
        )
    }));
    let width = codes.bits + codes.lift_bits;
    let table = Table::new(width, wide_mask(width), rows);
    let mut module = Sensing::of(machine, "rom", &format!("The answer for every board.\n{}", codes.legend()));
    let (switch, level) = (module.add_switch(machine), module.add_level(machine));
    let address = Expr::concat(itertools::chain!(level, [switch], order.lines(&module).into_iter().rev()));
    let data = module.builder.lookup("data", address, table);
    module.builder.output("code_o", data.slice(0, codes.bits));
    if codes.lift_bits > 0 {
        module.builder.output("lift_o", data.slice(codes.bits, codes.lift_bits));
    }
    module.builder.finish()
}

fn reply(machine: &Machine, position: Position) -> Option<Move> {
    machine.solution.reply(position).and_then(|next| machine.solution.game.move_to(position, next))
}

/// The number of the cell that is taken, in `to_bits`, below that of the cell that is left.
fn packed(Move { from, to }: Move, to_bits: usize) -> u64 {
    (from.map_or(0, Cell::number) << to_bits | to.number()) as u64
}

/// The bits of a move as [`packed`] gives it, with as few as there can be for the cell that is taken.
fn move_bits(machine: &Machine) -> usize {
    width_for(machine.coding.cells()) << usize::from(machine.coding.shows_from)
}

fn describe_move(machine: &Machine, data: u64) -> String {
    let bits = width_for(machine.coding.cells());
    match [data >> bits, data & mask(bits)] {
        [_, 0] => "the move is made".into(),
        [0, to] => format!("play {to}"),
        [from, to] => format!("play {from} to {to}"),
    }
}

/// The masks of the cell that is left and of the cell that is taken, for such a move in the lowest bits of `data`.
fn unpacked(builder: &mut Builder, machine: &Machine, data: &Expr) -> [Expr; 2] {
    let cells = machine.coding.cells();
    let bits = width_for(cells);
    let from = if machine.coding.shows_from {
        mask_of(builder, "from", &data.slice(bits, bits), cells)
    } else {
        Expr::constant(cells, 0)
    };
    [from, mask_of(builder, "to", &data.slice(0, bits), cells)]
}

/// The masks of the cell that is left and of the cell that is taken.
pub fn best_move(module: &mut Sensing, machine: &Machine, positions: &[Position]) -> [Expr; 2] {
    let bits = width_for(machine.coding.cells());
    let rows = positions
        .iter()
        .filter_map(|&position| Some((0, position.board, packed(reply(machine, position)?, bits))));
    let listing = Listing { name: "move", width: move_bits(machine), level: None, rows: rows.collect() };
    let data = listing.add_to(module, machine, positions, |data| describe_move(machine, data));
    unpacked(&mut module.builder, machine, &data)
}

/// Whether a board is one of the `half_made`, and the rest of its move.
pub fn half_made(machine: &Machine, half_made: &[HalfMade]) -> Result<Circuit> {
    let about =
        "The boards that stand while a move is being made for the machine, and what is left of that move.";
    let mut module = Sensing::of(machine, "half_made", about);
    let (bits, width) = (width_for(machine.coding.cells()), move_bits(machine));
    let rows = half_made.iter().map(|&HalfMade { level, board, rest }| {
        (level, board, 1 << width | rest.map_or(0, |rest| packed(rest, bits)))
    });
    let listing =
        Listing { name: "rest", width: width + 1, level: module.add_level(machine), rows: rows.collect() };
    let data = listing.add_to(&mut module, machine, &machine.answered()?, |data| {
        describe_move(machine, data & mask(width))
    });
    let [from, to] = unpacked(&mut module.builder, machine, &data);
    module.builder.output("is_listed_o", data.bit(width));
    module.lamps("from", from);
    module.lamps("to", to);
    module.builder.finish()
}

pub fn referee(machine: &Machine, positions: &[Position]) -> Result<Circuit> {
    /// A state's code is its place here. A board that is not listed has the first.
    const STATES: [&str; 6] = ["Fault", "Waiting", "Turn", "Won", "Lost", "Draw"];
    const STATE_BITS: usize = 3;
    let code = |state: &str| STATES.iter().take_while(|other| !other.eq_ignore_ascii_case(state)).count();
    let strategy = machine.strategy(machine.coding.encoding);
    let states = positions.iter().map(|&position| {
        let state = match strategy.game.outcome(position) {
            Some(Outcome::Win) => "Won",
            Some(Outcome::Loss) => "Lost",
            Some(Outcome::Draw) => "Draw",
            None if position.to_move == Side::Machine => "Turn",
            None => "Waiting",
        };
        (position.board, (code(state) as u64) << (STATE_BITS * usize::from(strategy.switch(position))))
    });
    let listing = Listing {
        name: "states",
        width: 2 * STATE_BITS,
        level: None,
        rows: states.into_grouping_map().sum().into_iter().map(|(board, data)| (0, board, data)).collect(),
    };
    let about = "Whose turn it is, how the game has ended, and whether the board can arise.\n\
                 The table has a board's state with the switch at 0, and above that with the switch at 1.";
    let mut module = Sensing::of(machine, "referee", about);
    let switch = module.add_switch(machine);
    let states = listing.add_to(&mut module, machine, positions, |data| {
        [data & mask(STATE_BITS), data >> STATE_BITS].map(|state| STATES[state as usize]).join(", ")
    });
    let state = switch.select(&states.slice(STATE_BITS, STATE_BITS), &states.slice(0, STATE_BITS));
    let state = module.builder.wire("state", state);
    for verdict in VERDICTS {
        let named = Expr::code(STATES[code(verdict)], STATE_BITS, code(verdict) as u64);
        module.builder.output(&format!("{verdict}_o"), state.equals(&named));
    }
    module.builder.finish()
}

/// A value for each of some boards. Any other has 0.
struct Listing {
    name: &'static str,
    width: usize,
    /// The input for the level, if the values depend on that.
    level: Option<Expr>,
    /// Each row is a level of play, a board, and the table's value there.
    rows: Vec<(u64, Board, u64)>,
}

impl Listing {
    /// `meaning` gives the comment for a value.
    fn add_to(
        self,
        module: &mut Sensing,
        machine: &Machine,
        positions: &[Position],
        meaning: impl Fn(u64) -> String,
    ) -> Expr {
        let game = &machine.solution.game;
        let order = Order::of(machine, positions);
        let lines =
            order.lines(module).into_iter().chain(self.level.iter().flat_map(Expr::bits)).collect_vec();
        let table = Table::new(
            self.width,
            0,
            self.rows.iter().map(|&(level, board, data)| (order.address_with(level, board), data.into())),
        );
        if table.rows().len() > MOST_LISTED {
            return spread_lookup(&mut module.builder, self.name, lines, table);
        }
        let table = table.annotate(|address, data| {
            format!("{} {}", game.spell(order.board(address)), meaning(data as u64))
        });
        module.builder.lookup(self.name, Expr::concat(lines.into_iter().rev()), table)
    }
}

/// A long table, behind encoders that narrow its address. The tools are slow on a `case` that is both long and wide.
fn spread_lookup(builder: &mut Builder, name: &str, mut lines: Vec<Expr>, table: Table) -> Expr {
    let whole = Stage { lines: (0..lines.len()).collect(), table };
    let Spread { encoders, last } =
        Spread::narrowest(whole, Rom { address_bits: WIDEST_WHOLE, data_bits: 8 });
    let address =
        |lines: &[Expr], chosen: &[usize]| Expr::concat(chosen.iter().rev().map(|&line| lines[line].clone()));
    if !encoders.is_empty() {
        builder.comment(
            "Each of the first tables tells, on fewer lines, which case some of the sensors are in.",
        );
    }
    for (number, encoder) in (1..).zip(encoders) {
        let case = builder.lookup(&format!("case{number}"), address(&lines, &encoder.lines), encoder.table);
        lines.extend(case.bits());
    }
    builder.lookup(name, address(&lines, &last.lines), last.table)
}
