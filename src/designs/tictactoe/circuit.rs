//! The machine as circuits: a ROM with a sequencer, or gates throughout.

use super::image::{
    self, CODE_BITS, DRAW, LOST, NO_ANSWER, NOT_HUMAN_FIRST, NOT_MACHINE_FIRST, PLAYING, WAITING, WHEEL, WON,
};
use super::{Machine, SQUARES, derive, referee};
use crate::base::Result;
use crate::designs::Form;
use crate::designs::game::circuit::{Sensing, VERDICTS, mask_of, number_of};
use crate::logic::{Circuit, Expr, Graph, Interface, Port, Reduce};

/// The signals of the logic form.
struct Gates {
    reply: Expr,
    turn: Expr,
    empty: Expr,
    won: Expr,
    lost: Expr,
    draw: Expr,
    fault: Expr,
}

/// Adds the ROM and its sequencer, and gives their code.
fn add_rom(module: &mut Sensing, machine: &Machine, machine_first: &Expr) -> Result<Expr> {
    let Sensing { builder, x, o } = module;
    let [data] = builder.instance("rom", &rom(machine)?, &[x, o], ["data"]);
    let [code] = builder.instance("sequencer", &sequencer()?, &[x, o, machine_first, &data], ["code"]);
    Ok(code)
}

fn add_gates(module: &mut Sensing, gates: &Graph, machine_first: &Expr) -> Result<Gates> {
    let Sensing { builder, x, o } = module;
    let [reply] = builder.instance("strategy", &strategy(gates)?, &[x, o], ["reply"]);
    let [turn, won, lost, draw, fault] =
        builder.instance("referee", &referee::circuit()?, &[x, o, machine_first], VERDICTS);
    builder.comment("On the machine's turn, only the empty board has no X.");
    Ok(Gates { reply, turn, empty: builder.wire("empty", !x.any()), won, lost, draw, fault })
}

/// A code as the `localparam` that names it.
fn named(code: u64) -> Expr {
    let name = match code {
        WHEEL => "Wheel",
        WON => "Won",
        DRAW => "Draw",
        LOST => "Lost",
        WAITING => "Waiting",
        _ => "Fault",
    };
    Expr::code(name, CODE_BITS, code)
}

pub fn whole(machine: &Machine) -> Result<Circuit> {
    let about = "An unbeatable tic-tac-toe player with no clock and no memory: the board is the only state.\n\
                 X is the human and O the machine. Bit k of a mask is square k+1, in reading order.";
    let mut module = Sensing::new("tictactoe", about, SQUARES);
    let machine_first = module.builder.input("machine_first_i", 1);
    let wheel = module.builder.input("wheel_i", CODE_BITS);
    let lamps = match machine.form {
        Form::Rom => {
            let code = add_rom(&mut module, machine, &machine_first)?;
            module.builder.comment("Codes 1 to 9 are squares, and one code hands the choice to the wheel.");
            let square = module.builder.wire("square", code.equals(&named(WHEEL)).select(&wheel, &code));
            let [won, lost, draw, fault] =
                [WON, LOST, DRAW, NO_ANSWER].map(|value| code.equals(&named(value)));
            [mask_of(&mut module.builder, "lamps", &square, SQUARES), won, lost, draw, fault]
        }
        Form::Logic => {
            let Gates { reply, turn, empty, won, lost, draw, fault } =
                add_gates(&mut module, &derive::best_luts(machine.cover)?, &machine_first)?;
            let opening = mask_of(&mut module.builder, "opening", &wheel, SQUARES);
            [empty.select(&opening, &reply).only_if(&turn), won, lost, draw, fault]
        }
    };
    let mut builder = module.builder;
    for (name, value) in ["move_o", "won_o", "lost_o", "draw_o", "fault_o"].into_iter().zip(lamps) {
        builder.output(name, value);
    }
    builder.label("move_o", (1..=SQUARES).map(|square| format!("move{square}")));
    builder.finish()
}

/// The machine less its decoder and its wheel, for when pins are few.
pub fn coded(machine: &Machine) -> Result<Circuit> {
    coded_around(machine, &derive::best_luts(machine.cover)?)
}

/// The same, with the `gates` of a strategy for its logic form.
pub fn coded_around(machine: &Machine, gates: &Graph) -> Result<Circuit> {
    let about = "The machine with a code for a 4-to-16 decoder in place of its lamps and its wheel:\n\
                 0 the wheel opens, 1-9 play that square, 10 won, 11 draw, 12 lost, 13 the human's turn, 15 fault.";
    let mut module = Sensing::new("tictactoe_coded", about, SQUARES);
    let machine_first = module.builder.input("machine_first_i", 1);
    let code = match machine.form {
        Form::Rom => add_rom(&mut module, machine, &machine_first)?,
        Form::Logic => {
            let Gates { reply, turn, empty, won, lost, draw, fault } =
                add_gates(&mut module, gates, &machine_first)?;
            let square =
                module.builder.wire("square", empty.select(&named(WHEEL), &number_of(&reply, CODE_BITS)));
            let choices = vec![
                (turn, square),
                (fault, named(NO_ANSWER)),
                (lost, named(LOST)),
                (draw, named(DRAW)),
                (won, named(WON)),
            ];
            module.builder.first_of("code", choices, named(WAITING))
        }
    };
    module.builder.output("code_o", code);
    module.builder.finish()
}

pub fn rom(machine: &Machine) -> Result<Circuit> {
    let about = "The answer for every board; the counts of pieces tell who started.\n\
                 Bits 3-0: 0 the wheel opens, 1-9 play that square, 10 won, 11 draw, 12 lost, 13 the human's turn.\n\
                 Bit 4: impossible with the human first. Bit 5: with the machine first. Bit 6: the game goes on.\n\
                 A pattern that is no board reads FF, as an erased EPROM does.";
    let Sensing { mut builder, x, o } = Sensing::new("tictactoe_rom", about, SQUARES);
    let data =
        builder.lookup("data", Expr::concat([o, x]), image::table(&machine.solution, &machine.answered()?));
    builder.output("data_o", data);
    builder.finish()
}

fn sequencer() -> Result<Circuit> {
    let about = "Passes the ROM's code on, unless it is the human's turn or the board is impossible.";
    let Sensing { mut builder, x, o } = Sensing::new("tictactoe_sequencer", about, SQUARES);
    let machine_first = builder.input("machine_first_i", 1);
    let data = builder.input("data_i", 8);
    builder.comment("Whoever started moves when the number of pieces is even.");
    let odd = builder.wire("odd", Expr::concat([o, x]).reduce(Reduce::Parity));
    let waiting = builder.wire("waiting", data.bit(PLAYING) & odd.equals(&machine_first));
    let fault =
        builder.wire("fault", machine_first.select(&data.bit(NOT_MACHINE_FIRST), &data.bit(NOT_HUMAN_FIRST)));
    builder.output(
        "code_o",
        fault.select(&named(NO_ANSWER), &waiting.select(&named(WAITING), &data.slice(0, CODE_BITS))),
    );
    builder.finish()
}

pub fn strategy(gates: &Graph) -> Result<Circuit> {
    let about = "A best move, one-hot, on a board that is not empty and has the machine to move.\n\
                 The gates were found by a search and have no meaning one by one.";
    let sensors = ["x_i", "o_i"].map(|name| Port::new(name, SQUARES));
    let interface = Interface::clockless(sensors.into(), vec![Port::new("move_o", SQUARES)]);
    Circuit::from_graph("tictactoe_move", about, &interface, gates)
}
