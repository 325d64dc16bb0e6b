//! The machine as a strategy and a referee, with a wheel and lamps or with a code.

use itertools::Itertools;

use super::spec::coding::{Coding, Encoding};
use super::tictactoe::{holden, referee};
use super::{Machine, RomLayout, logic, tables};
use crate::base::Result;
use crate::designs::Form;
use crate::designs::game::spec::coding::Switch;
use crate::logic::bits::{self, width_for};
use crate::logic::{Builder, Circuit, Expr, Graph, Literal};
use crate::solvers::game::rules::{Cell, Move, Position, Side};

/// The outputs of the referee. At most one is 1, and none while the human is to move.
pub const VERDICTS: [&str; 5] = ["turn", "won", "lost", "draw", "fault"];

/// A module whose first inputs are the sensors.
pub struct Sensing {
    pub builder: Builder,
    pub x: Expr,
    pub o: Expr,
}

/// What the strategy and the referee say.
struct Parts {
    from: Expr,
    to: Expr,
    /// On the machine's turn, whether the board is as at the start.
    opening: Expr,
    verdicts: [Expr; 5],
}

/// The codes that follow the numbers of the cells.
pub struct Codes {
    pub bits: usize,
    pub won: u64,
    pub draw: u64,
    pub lost: u64,
    pub waiting: u64,
    /// The width of the number that names the cell of the piece to lift.
    pub lift_bits: usize,
}

impl Codes {
    pub fn of(machine: &Machine) -> Self {
        let cells = machine.coding.cells;
        let [won, draw, lost, waiting] = [1, 2, 3, 4].map(|after| cells as u64 + after);
        let lift_bits = if machine.coding.shows_from { width_for(cells + 1) } else { 0 };
        Self { bits: width_for(waiting as usize + 1), won, draw, lost, waiting, lift_bits }
    }

    /// What each code means, for the comment above a module.
    pub fn legend(&self) -> String {
        let Self { won, draw, lost, waiting, .. } = self;
        let lift = if self.lift_bits > 0 { "\nlift_o is the square of the piece to lift, or 0." } else { "" };
        format!(
            "code_o: 0 the wheel opens, 1-{} play that square, {won} won, {draw} draw, {lost} lost, {waiting} the human's turn, all ones a fault.{lift}",
            won - 1
        )
    }
}

impl Sensing {
    pub fn new(name: &str, about: &str, cells: usize) -> Self {
        let mut builder = Builder::new(name, about);
        let [x, o] = [("x_i", 'X'), ("o_i", 'O')].map(|(port, piece)| {
            let bus = builder.input(port, cells);
            builder.label(port, (1..=cells).map(|square| format!("{piece}{square}")));
            bus
        });
        Self { builder, x, o }
    }

    /// An output with a bit for each cell.
    pub(super) fn lamps(&mut self, stem: &str, value: Expr) {
        let port = format!("{stem}_o");
        self.builder.output(&port, value);
        self.builder.label(&port, (1..=self.x.width()).map(|square| format!("{stem}{square}")));
    }

    fn add_parts(&mut self, machine: &Machine, switch: &Expr) -> Result<Parts> {
        let Self { builder, x, o } = self;
        let (referee, [from, to]) = if let Some(gates) = machine.logic_gates() {
            let strategy = known_strategy(
                machine,
                gates,
                Coding { encoding: Encoding::Move { opens: false }, ..machine.coding },
            )?;
            let [to] = builder.instance("strategy", &strategy, &[x, o], ["to"]);
            (referee::circuit(&format!("{}_referee", machine.preset.name))?, [to.like(0), to])
        } else {
            let positions = machine.answered()?;
            let referee = match machine.form {
                Form::Rom => tables::referee(machine, &positions)?,
                Form::Logic => logic::referee(machine, &positions)?,
            };
            (referee, builder.instance("strategy", &strategy(machine, &positions)?, &[x, o], ["from", "to"]))
        };
        let verdicts = builder.instance("referee", &referee, &[x, o, switch], VERDICTS);
        let start = machine.solution.game.start;
        let is_start = match machine.coding.switch {
            Switch::Turn => x.is(start.x) & o.is(start.o),
            Switch::Starter => {
                builder.comment("On the machine's turn, only the first board has no new X.");
                x.is(start.x)
            }
        };
        Ok(Parts { from, to, opening: builder.wire("opening", is_start), verdicts })
    }
}

/// A module that has the sensors and the switch.
pub fn with_switch(machine: &Machine, name: &str, about: &str) -> (Sensing, Expr) {
    let mut module = Sensing::new(name, about, machine.coding.cells);
    let switch = module.builder.input(machine.coding.switch.port(), 1);
    (module, switch)
}

/// The mask of the cell with this `number`; 0 for any other number.
pub fn mask_of(builder: &mut Builder, name: &str, number: &Expr, cells: usize) -> Expr {
    let arms = (0..cells)
        .map(|index| (number.like(index as u64 + 1), Expr::from_bits((0..cells).map(|lamp| lamp == index))));
    builder.case(name, number, arms.collect(), Expr::constant(cells, 0))
}

/// The number of the one cell in a `mask`, or 0, in `width` bits.
pub fn number_of(mask: &Expr, width: usize) -> Expr {
    let digits = (0..width).rev().map(|place| {
        Expr::any_of(
            (1..=mask.width()).filter(|number| number >> place & 1 == 1).map(|number| mask.bit(number - 1)),
        )
    });
    Expr::concat(digits)
}

/// The strategy alone, for some `positions`.
pub fn strategy(machine: &Machine, positions: &[Position]) -> Result<Circuit> {
    let about =
        "A best move, one-hot, on a board that has the machine to move. from_o is 0 when a piece is placed.";
    let mut module = Sensing::new("game_move", about, machine.coding.cells);
    let [from, to] = match machine.form {
        Form::Rom => tables::best_move(&mut module, machine, positions),
        Form::Logic => logic::best_move(&mut module, machine, positions)?,
    };
    module.lamps("from", from);
    module.lamps("to", to);
    module.builder.finish()
}

/// The strategy alone from `gates` that know no opening and lift no piece, on the ports of a `coding`.
pub fn known_strategy(machine: &Machine, gates: &Graph, coding: Coding) -> Result<Circuit> {
    let mut graph = gates.clone();
    if coding.encoding == (Encoding::Move { opens: true }) {
        let start = machine.solution.game.opening(Side::Machine);
        let opening = machine.solution.reply(start).map_or(0, |next| next.board.o);
        let has_begun = graph.any(&gates.inputs()[..coding.cells]);
        graph.outputs =
            graph.select(has_begun, &gates.outputs, &Literal::number(opening.into(), coding.cells));
    }
    if coding.shows_from {
        graph.outputs.splice(..0, Literal::number(0, coding.cells));
    }
    let about = "A best move, one-hot, on a board that has the machine to move.\n\
                 The gates were found by a search and have no meaning one by one.";
    Circuit::from_graph(&format!("{}_move", machine.preset.name), about, &coding.interface(), &graph)
}

/// Whether a machine's answers come from Holden's ROM and sequencer.
fn is_holdens(machine: &Machine) -> bool {
    machine.preset.rom == RomLayout::Holden && machine.form == Form::Rom
}

pub fn whole(machine: &Machine) -> Result<Circuit> {
    let game = &machine.solution.game;
    let turns = match machine.coding.switch {
        Switch::Starter => "The number of pieces and machine_first_i tell whose turn it is.",
        Switch::Turn => "machine_turn_i tells whose turn it is.",
    };
    let about = format!(
        "A perfect player of {}, with no clock and no memory: the board is the only state.\n\
         X is the human and O the machine. Bit k of a mask is square k+1.\n\
         {turns} wheel_i, from 1, picks the machine's opening.",
        game.title
    );
    let (mut module, switch) = with_switch(machine, machine.preset.name, &about);
    let start = game.opening(Side::Machine);
    let openings =
        machine.solution.openings().into_iter().filter_map(|next| start.move_to(next)).collect_vec();
    let wheel = module.builder.input("wheel_i", width_for(openings.len()));
    let to_stem = machine.coding.to_port.trim_end_matches("_o");
    let endings = if is_holdens(machine) {
        let code = holden::add_code(&mut module, machine, &switch)?;
        let (to, endings) = holden::add_decoder(&mut module, &code, &wheel);
        module.lamps(to_stem, to);
        endings
    } else {
        let Parts { from, to, opening, verdicts: [turn, endings @ ..] } =
            module.add_parts(machine, &switch)?;
        let mut show = |stem: &str, reply: &Expr, cell: fn(&Move) -> Option<Cell>| {
            let lamp = |chosen| Expr::from_bits(game.cells().map(|lamp| Some(lamp) == cell(chosen)));
            let arms = (1..).zip(&openings).map(|(position, chosen)| (wheel.like(position), lamp(chosen)));
            let first = module.builder.case(&format!("first_{stem}"), &wheel, arms.collect(), reply.like(0));
            module.lamps(stem, opening.select(&first, reply).only_if(&turn));
        };
        if machine.coding.shows_from {
            show("from", &from, |chosen| chosen.from);
        }
        show(to_stem, &to, |chosen| Some(chosen.to));
        endings
    };
    for (name, value) in VERDICTS[1..].iter().zip(endings) {
        module.builder.output(&format!("{name}_o"), value);
    }
    module.builder.finish()
}

/// The machine less its decoders and its wheel, for a board or for when pins are few.
pub fn coded(machine: &Machine) -> Result<Circuit> {
    let codes = Codes::of(machine);
    let about = format!("The machine with a code in place of its lamps and its wheel.\n{}", codes.legend());
    let (mut module, switch) = with_switch(machine, &format!("{}_coded", machine.preset.name), &about);
    if is_holdens(machine) {
        let code = holden::add_code(&mut module, machine, &switch)?;
        module.builder.output("code_o", code);
        return module.builder.finish();
    }
    let Parts { from, to, opening, verdicts: [turn, won, lost, draw, fault] } =
        module.add_parts(machine, &switch)?;
    let builder = &mut module.builder;
    let named = |name, value| Expr::code(name, codes.bits, value);
    let square = builder.wire("square", opening.select(&named("Wheel", 0), &number_of(&to, codes.bits)));
    let choices = vec![
        (turn.clone(), square),
        (fault.clone(), named("Fault", bits::mask(codes.bits))),
        (lost, named("Lost", codes.lost)),
        (draw, named("Draw", codes.draw)),
        (won, named("Won", codes.won)),
    ];
    let code = builder.first_of("code", choices, named("Waiting", codes.waiting));
    builder.output("code_o", code);
    if codes.lift_bits > 0 {
        let lift = number_of(&from, codes.lift_bits).only_if(&(turn & !opening));
        builder.output("lift_o", fault.select(&lift.like(bits::mask(codes.lift_bits)), &lift));
    }
    module.builder.finish()
}
