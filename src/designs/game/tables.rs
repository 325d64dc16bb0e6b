//! The ROM form: the machine's answers as tables of boards.

use itertools::Itertools;

use super::circuit::{Codes, VERDICTS, mask_of, with_switch};
use super::{Machine, Sensing};
use crate::base::Result;
use crate::logic::bits::{mask, wide_mask, width_for};
use crate::logic::{Builder, Circuit, Expr, Table};
use crate::minimize::spread::{Rom, Spread, Stage};
use crate::solvers::game::rules::{Board, Cell, Game, Move, Outcome, Position, Side};

/// A table with more address lines does not fit in one EPROM.
const WIDEST_WHOLE: usize = 20;
/// A table that has no more rows stays one `case`, however wide it is.
const MOST_LISTED: usize = 1 << 14;

/// The order of the sensors on a table's address lines, from the lowest.
pub struct Order(Vec<(Side, Cell)>);

impl Order {
    /// The Xs and then the Os, unless the table is too wide for one ROM with the switch beside them.
    fn of(game: &Game, positions: &[Position]) -> Self {
        if 2 * game.size() < WIDEST_WHOLE {
            Self(itertools::iproduct!(Side::BOTH, game.cells()).collect())
        } else {
            Self::by_cell(game, positions)
        }
    }

    /// Cell by cell, along the rows or down the columns: whichever leaves fewer cases for the first half of the board.
    pub fn by_cell(game: &Game, positions: &[Position]) -> Self {
        let by_rows =
            game.cells().sorted_by_key(|cell| (game.points[cell.index()].1, game.points[cell.index()].0));
        let by_columns = game.cells().sorted_by_key(|cell| game.points[cell.index()]);
        let orders = [by_rows, by_columns]
            .map(|cells| Self(cells.flat_map(|cell| Side::BOTH.map(|side| (side, cell))).collect()));
        let cases = |order: &Self| {
            let halves = positions.iter().map(|position| order.address(position.board) & mask(game.size()));
            halves.sorted_unstable().dedup().count()
        };
        let [by_rows, by_columns] = orders;
        if cases(&by_columns) < cases(&by_rows) { by_columns } else { by_rows }
    }

    pub fn address(&self, board: Board) -> u64 {
        self.0
            .iter()
            .rev()
            .fold(0, |address, &(side, cell)| address << 1 | board.of(side) >> cell.index() & 1)
    }

    fn board(&self, address: u64) -> Board {
        let raised = self.0.iter().enumerate().filter(|(line, _)| address >> line & 1 == 1);
        raised.fold(Board::default(), |board, (_, &(side, cell))| {
            board.with(side, board.of(side) | cell.mask())
        })
    }

    /// The address lines, the lowest first.
    pub fn lines(&self, module: &Sensing) -> Vec<Expr> {
        self.0.iter().map(|&(side, cell)| [&module.x, &module.o][side as usize].bit(cell.index())).collect()
    }
}

/// The whole machine as one table, with the switch on the highest address line.
pub fn rom(machine: &Machine) -> Result<Circuit> {
    let game = &machine.solution.game;
    let codes = Codes::of(machine);
    let positions = machine.answered()?;
    let order = Order::of(game, &positions);
    let strategy = machine.strategy(machine.coding.encoding);
    let rows = positions.iter().map(|&position| {
        let data = match (game.outcome(position), reply(machine, position)) {
            (Some(Outcome::Win), _) => codes.won,
            (Some(Outcome::Draw), _) => codes.draw,
            (Some(Outcome::Loss), _) => codes.lost,
            (None, None) => codes.waiting,
            (None, Some(_)) if position.board == game.start => 0,
            (None, Some(chosen)) => packed(chosen, codes.bits),
        };
        (
            u64::from(strategy.switch(position)) << (2 * game.size()) | order.address(position.board),
            data.into(),
        )
    });
    let width = codes.bits + codes.lift_bits;
    let table = Table::new(width, wide_mask(width), rows);
    let (mut module, switch) =
        with_switch(machine, "game_rom", &format!("The answer for every board.\n{}", codes.legend()));
    let address = Expr::concat([switch].into_iter().chain(order.lines(&module).into_iter().rev()));
    let data = module.builder.lookup("data", address, table);
    module.builder.output("code_o", data.slice(0, codes.bits));
    if codes.lift_bits > 0 {
        module.builder.output("lift_o", data.slice(codes.bits, codes.lift_bits));
    }
    module.builder.finish()
}

fn reply(machine: &Machine, position: Position) -> Option<Move> {
    machine.solution.reply(position).and_then(|next| position.move_to(next))
}

/// The number of the cell that is taken, in `to_bits`, below that of the cell that is left.
fn packed(Move { from, to }: Move, to_bits: usize) -> u64 {
    (from.map_or(0, Cell::number) << to_bits | to.number()) as u64
}

/// The masks of the cell that is left and of the cell that is taken.
pub fn best_move(module: &mut Sensing, machine: &Machine, positions: &[Position]) -> [Expr; 2] {
    let cells = machine.coding.cells;
    let bits = width_for(cells);
    let lifts = machine.coding.shows_from;
    let rows = positions
        .iter()
        .filter_map(|&position| Some((position.board, packed(reply(machine, position)?, bits))));
    let listing = Listing { name: "move", width: if lifts { 2 * bits } else { bits }, rows: rows.collect() };
    let data = listing.add_to(module, machine, positions, |data| {
        let [from, to] = [data >> bits, data & mask(bits)];
        if from == 0 { format!("play {to}") } else { format!("play {from} to {to}") }
    });
    let builder = &mut module.builder;
    let from = if lifts {
        mask_of(builder, "from", &data.slice(bits, bits), cells)
    } else {
        Expr::constant(cells, 0)
    };
    [from, mask_of(builder, "to", &data.slice(0, bits), cells)]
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
        rows: states.into_grouping_map().sum().into_iter().collect(),
    };
    let about = "Whose turn it is, how the game has ended, and whether the board can arise.\n\
                 The table has a board's state with the switch at 0, and above that with the switch at 1.";
    let (mut module, switch) = with_switch(machine, "game_referee", about);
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
    rows: Vec<(Board, u64)>,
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
        let order = Order::of(game, positions);
        let lines = order.lines(module);
        let table = Table::new(
            self.width,
            0,
            self.rows.iter().map(|&(board, data)| (order.address(board), data.into())),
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
