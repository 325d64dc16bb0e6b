//! The machine as a strategy and a referee, with a wheel and lamps or with a code.

use itertools::Itertools;

use super::half_made::HalfMade;
use super::spec::coding::{Coding, Encoding};
use super::tictactoe::{holden, referee};
use super::{Machine, RomLayout, Sensing, logic, tables};
use crate::base::Result;
use crate::designs::Form;
use crate::designs::game::spec::coding::Switch;
use crate::logic::bits::{self, width_for};
use crate::logic::{Builder, Circuit, Expr, Graph, Literal};
use crate::solvers::game::Skill;
use crate::solvers::game::rules::{Cell, Move, Side};

/// The outputs of the referee. At most one is 1, and none while the human is to move.
pub const VERDICTS: [&str; 5] = ["turn", "won", "lost", "draw", "fault"];

/// What the strategy and the referee say.
struct Parts {
    from: Expr,
    to: Expr,
    /// On the machine's turn, whether the wheel decides.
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
        let cells = machine.coding.cells();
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

/// The inputs beside the sensors.
struct Settings {
    switch: Expr,
    level: Option<Expr>,
}

impl Settings {
    fn add_to(module: &mut Sensing, machine: &Machine) -> Self {
        Self { switch: module.add_switch(machine), level: module.add_level(machine) }
    }
}

impl Parts {
    fn add_to(
        module: &mut Sensing,
        machine: &Machine,
        settings: &Settings,
        half_made: &[HalfMade],
    ) -> Result<Self> {
        let Settings { switch, level } = settings;
        let [from, to] = match machine.logic_gates().filter(|_| level.is_none()) {
            Some(gates) => {
                let coding = Coding { encoding: Encoding::Move { opens: false }, ..machine.coding };
                let [to] = module.instance(
                    "strategy",
                    &known_strategy(machine, gates, coding, "move")?,
                    &[],
                    ["to"],
                );
                [to.like(0), to]
            }
            None => {
                module.instance("strategy", &strategy(machine)?, &level.iter().collect_vec(), ["from", "to"])
            }
        };
        let referee = match (machine.logic_gates(), machine.form) {
            (Some(_), _) => referee::circuit(&format!("{}_referee", machine.preset.name))?,
            (None, Form::Rom) => tables::referee(machine, &machine.answered()?)?,
            (None, Form::Logic) => logic::referee(machine, &machine.answered()?)?,
        };
        let verdicts = module.instance("referee", &referee, &[switch], VERDICTS);

        let start = machine.solution.game.start;
        let is_start = if machine.coding.switch == Switch::Starter && machine.has_plain_moves {
            module.builder.comment("On the machine's turn, only the first board has no new X.");
            module.ports[0].is(start.x)
        } else {
            module.shows(start)
        };
        let is_perfect = level.iter().map(|level| level.bit(0).equals(&level.bit(1)));
        let opening = module.builder.wire("opening", Expr::all_of([is_start].into_iter().chain(is_perfect)));
        let parts = Self { from, to, opening, verdicts };
        if half_made.is_empty() { Ok(parts) } else { parts.guiding(module, machine, settings, half_made) }
    }

    /// These outputs, changed so that each of the `half_made` boards shows the rest of its move in place of a fault.
    fn guiding(
        self,
        module: &mut Sensing,
        machine: &Machine,
        settings: &Settings,
        half_made: &[HalfMade],
    ) -> Result<Self> {
        let Self { from, to, opening, verdicts: [turn, won, lost, draw, fault] } = self;
        let (table, level) = (tables::half_made(machine, half_made)?, settings.level.iter().collect_vec());
        let [is_listed, rest_from, rest_to] =
            module.instance("half_made", &table, &level, ["is_listed", "rest_from", "rest_to"]);
        let is_half_made = module.builder.wire("is_half_made", is_listed & &settings.switch);
        Ok(Self {
            verdicts: [turn | &is_half_made & rest_to.any(), won, lost, draw, fault & !&is_half_made],
            from: module.builder.wire("shown_from", is_half_made.select(&rest_from, &from)),
            to: module.builder.wire("shown_to", is_half_made.select(&rest_to, &to)),
            opening,
        })
    }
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

/// The strategy alone, with an input for the level if it has levels.
pub fn strategy(machine: &Machine) -> Result<Circuit> {
    if !machine.coding.has_levels {
        return strategy_of_one_level(machine, "move");
    }
    let mut module = Sensing::of(
        machine,
        "move",
        "The move of one level: 1 is the middle one, 2 the easy one, and any other is perfect.",
    );
    let level = module.add_level(machine).expect("the machine has levels");
    let mut moves = Vec::new();
    for skill in Skill::ALL {
        let circuit = strategy_of_one_level(&machine.at(skill), &format!("move_{skill}"))?;
        moves.push(module.instance(
            &skill.to_string(),
            &circuit,
            &[],
            [&format!("{skill}_from"), &format!("{skill}_to")],
        ));
    }
    for (index, stem) in ["from", machine.coding.move_stem()].into_iter().enumerate() {
        let [perfect, middle, easy] = [0, 1, 2].map(|skill| &moves[skill][index]);
        module.lamps(stem, level.is(1).select(middle, &level.is(2).select(easy, perfect)));
    }
    module.builder.finish()
}

/// Its module is called after the `job`.
fn strategy_of_one_level(machine: &Machine, job: &str) -> Result<Circuit> {
    if let Some(gates) = machine.logic_gates() {
        let coding = Coding { encoding: Encoding::Move { opens: true }, shows_from: true, ..machine.coding };
        return known_strategy(machine, gates, coding, job);
    }
    let about =
        "A best move, one-hot, on a board that has the machine to move. from_o is 0 when a piece is placed.";
    let (mut module, positions) = (Sensing::of(machine, job, about), machine.answered()?);
    let [from, to] = match machine.form {
        Form::Rom => tables::best_move(&mut module, machine, &positions),
        Form::Logic => logic::best_move(&mut module, machine, &positions)?,
    };
    module.lamps("from", from);
    module.lamps(machine.coding.move_stem(), to);
    module.builder.finish()
}

/// The strategy alone from `gates` that know no opening and lift no piece, on the ports of a `coding`.
pub fn known_strategy(machine: &Machine, gates: &Graph, coding: Coding, job: &str) -> Result<Circuit> {
    let mut graph = gates.clone();
    if coding.encoding == (Encoding::Move { opens: true }) {
        let start = machine.solution.game.opening(Side::Machine);
        let opening = machine.solution.reply(start).map_or(0, |next| next.board.o);
        let has_begun = graph.any(&gates.inputs()[..coding.cells()]);
        graph.outputs =
            graph.select(has_begun, &gates.outputs, &Literal::number(opening.into(), coding.cells()));
    }
    if coding.shows_from {
        graph.outputs.splice(..0, Literal::number(0, coding.cells()));
    }
    let about = "A best move, one-hot, on a board that has the machine to move.\n\
                 The gates were found by a search and have no meaning one by one.";
    Circuit::from_graph(&format!("{}_{job}", machine.preset.name), about, &coding.interface(), &graph)
}

/// Whether a machine's answers come from Holden's ROM and sequencer.
fn is_holdens(machine: &Machine) -> bool {
    machine.preset.rom == RomLayout::Holden && machine.form == Form::Rom
}

pub fn whole(machine: &Machine, half_made: &[HalfMade]) -> Result<Circuit> {
    let game = &machine.solution.game;
    let turns = match machine.coding.switch {
        Switch::Starter => "The number of pieces and machine_first_i tell whose turn it is.",
        Switch::Turn => "machine_turn_i tells whose turn it is.",
    };
    let sensors = if game.squares.has_only_pieces() {
        "X is the human and O the machine."
    } else {
        "board_i has each square's value in binary, from square 1 at its lowest bits."
    };
    let levels = if machine.coding.has_levels {
        "\nlevel_i is 1 for middling play and 2 for easy play, which do not use the wheel."
    } else {
        ""
    };
    let about = format!(
        "A perfect player of {}, with no clock and no memory: the board is the only state.\n\
         {sensors} Bit k of a mask is square k+1.\n\
         {turns} wheel_i, from 1, picks the machine's opening.{levels}",
        game.title
    );
    let mut module = Sensing::new(machine.preset.name, &about, game.squares);
    let settings = Settings::add_to(&mut module, machine);
    let start = game.opening(Side::Machine);
    let openings =
        machine.solution.openings().into_iter().filter_map(|next| game.move_to(start, next)).collect_vec();
    let wheel = module.builder.input("wheel_i", width_for(openings.len()));
    let to_stem = machine.coding.move_stem();
    let endings = if is_holdens(machine) {
        let code = holden::add_code(&mut module, machine, &settings.switch)?;
        let (to, endings) = holden::add_decoder(&mut module, &code, &wheel);
        module.lamps(to_stem, to);
        endings
    } else {
        let Parts { from, to, opening, verdicts: [turn, endings @ ..] } =
            Parts::add_to(&mut module, machine, &settings, half_made)?;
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
pub fn coded(machine: &Machine, half_made: &[HalfMade]) -> Result<Circuit> {
    let codes = Codes::of(machine);
    let about = format!("The machine with a code in place of its lamps and its wheel.\n{}", codes.legend());
    let mut module = Sensing::of(machine, "coded", &about);
    let settings = Settings::add_to(&mut module, machine);
    if is_holdens(machine) {
        let code = holden::add_code(&mut module, machine, &settings.switch)?;
        module.builder.output("code_o", code);
        return module.builder.finish();
    }
    let Parts { from, to, opening, verdicts: [turn, won, lost, draw, fault] } =
        Parts::add_to(&mut module, machine, &settings, half_made)?;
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
