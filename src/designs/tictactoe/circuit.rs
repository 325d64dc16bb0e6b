//! The machine as circuits: a ROM with a sequencer, or gates throughout.

use std::collections::VecDeque;

use itertools::Itertools;

use super::image::{
    self, DRAW, LOST, NO_ANSWER, NOT_HUMAN_FIRST, NOT_MACHINE_FIRST, PLAYING, WAITING, WHEEL, WON,
};
use super::rules::LINES;
use super::{Cover, Machine, derive};
use crate::designs::Form;
use crate::error::Result;
use crate::logic::{Builder, Circuit, Expr, Reduce};

const LAMPS: [&str; 5] = ["move_o", "won_o", "lost_o", "draw_o", "fault_o"];

/// A module whose first inputs are the sensors.
fn sensing(name: &str, about: &str) -> (Builder, Expr, Expr) {
    let mut builder = Builder::new(name, about);
    let [x, o] = [("x_i", 'X'), ("o_i", 'O')].map(|(port, piece)| {
        let bus = builder.input(port, 9);
        builder.label(port, (1..=9).map(|square| format!("{piece}{square}")));
        bus
    });
    (builder, x, o)
}

pub fn machine(machine: Machine) -> Result<Circuit> {
    let about = "An unbeatable tic-tac-toe player with no clock and no memory: the board is the only state.\n\
                 X is the human and O the machine. Bit k of a mask is square k+1, in reading order.";
    let (mut builder, x, o) = sensing("tictactoe", about);
    let (machine_first, wheel) = (builder.input("machine_first_i", 1), builder.input("wheel_i", 4));
    let lamps = match machine.form {
        Form::Rom => {
            let code = sequence(&mut builder, machine.cover, [&x, &o, &machine_first])?;
            builder.comment("Code 0 hands the choice to the wheel; codes 1 to 9 are squares.");
            let square = builder.wire("square", code.is(WHEEL).select(&wheel, &code));
            [lamp_of(&square), code.is(WON), code.is(LOST), code.is(DRAW), code.is(NO_ANSWER)]
        }
        Form::Logic => {
            let Gates { reply, turn, empty, won, lost, draw, fault } =
                gates(&mut builder, machine.cover, [&x, &o, &machine_first])?;
            [empty.select(&lamp_of(&wheel), &reply).only_if(&turn), won, lost, draw, fault]
        }
    };
    LAMPS.into_iter().zip(lamps).for_each(|(name, value)| builder.output(name, value));
    builder.label("move_o", (1..=9).map(|square| format!("move{square}")));
    builder.finish()
}

/// The mask of a square's number; 0 for any other number.
fn lamp_of(square: &Expr) -> Expr {
    Expr::concat((1..=9).rev().map(|number| square.is(number)))
}

/// The machine less its decoder and its wheel, for when pins are few.
pub fn coded(machine: Machine) -> Result<Circuit> {
    let about = "The machine with a code for a 4-to-16 decoder in place of its lamps and its wheel:\n\
                 0 the wheel opens, 1-9 play that square, 10 won, 11 draw, 12 lost, 13 the human's turn, 15 fault.";
    let (mut builder, x, o) = sensing("tictactoe_coded", about);
    let machine_first = builder.input("machine_first_i", 1);
    let code = match machine.form {
        Form::Rom => sequence(&mut builder, machine.cover, [&x, &o, &machine_first])?,
        Form::Logic => {
            let Gates { reply, turn, empty, won, lost, draw, fault } =
                gates(&mut builder, machine.cover, [&x, &o, &machine_first])?;
            let digit = |place: usize| {
                Expr::any_of(
                    (1..=9).filter(|number| number >> place & 1 == 1).map(|number| reply.bit(number - 1)),
                )
            };
            let square = builder.wire("square", Expr::concat((0..4).rev().map(digit)));
            let cases = [(won, WON), (draw, DRAW), (lost, LOST), (fault, NO_ANSWER)];
            let other = cases
                .iter()
                .fold(square.like(WAITING), |rest, (case, code)| case.select(&square.like(*code), &rest));
            turn.select(&square.only_if(&!empty), &other)
        }
    };
    builder.output("code_o", code);
    builder.finish()
}

fn sequence(builder: &mut Builder, cover: Cover, [x, o, machine_first]: [&Expr; 3]) -> Result<Expr> {
    let [data] = builder.instance("rom", &rom(cover)?, &[x, o], ["data"]);
    let [code] = builder.instance("sequencer", &sequencer()?, &[x, o, machine_first, &data], ["code"]);
    Ok(code)
}

pub fn rom(cover: Cover) -> Result<Circuit> {
    let about = "The answer for every board; the counts of pieces tell who started.\n\
                 Bits 3-0: 0 the wheel opens, 1-9 play that square, 10 won, 11 draw, 12 lost, 13 the human's turn.\n\
                 Bit 4: impossible with the human first. Bit 5: with the machine first. Bit 6: the game goes on.\n\
                 A pattern that is no board reads FF, as an erased EPROM does.";
    let (mut builder, x, o) = sensing("tictactoe_rom", about);
    let data = builder.lookup("data", Expr::concat([o, x]), image::table(cover));
    builder.output("data_o", data);
    builder.finish()
}

fn sequencer() -> Result<Circuit> {
    let about =
        "Passes the ROM's code on, unless it is the human's turn (13) or the board is impossible (15).";
    let (mut builder, x, o) = sensing("tictactoe_sequencer", about);
    let (machine_first, data) = (builder.input("machine_first_i", 1), builder.input("data_i", 8));
    builder.comment("Whoever started moves when the number of pieces is even.");
    let odd = builder.wire("odd", Expr::concat([o, x]).reduce(Reduce::Parity));
    let waiting = builder.wire("waiting", data.bit(PLAYING) & odd.equals(&machine_first));
    let fault =
        builder.wire("fault", machine_first.select(&data.bit(NOT_MACHINE_FIRST), &data.bit(NOT_HUMAN_FIRST)));
    let code = data.slice(0, 4);
    builder
        .output("code_o", fault.select(&code.like(NO_ANSWER), &waiting.select(&code.like(WAITING), &code)));
    builder.finish()
}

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

fn gates(builder: &mut Builder, cover: Cover, [x, o, machine_first]: [&Expr; 3]) -> Result<Gates> {
    let [reply] = builder.instance("strategy", &strategy(cover)?, &[x, o], ["reply"]);
    let verdicts = ["turn", "won", "lost", "draw", "fault"];
    let [turn, won, lost, draw, fault] =
        builder.instance("referee", &referee()?, &[x, o, machine_first], verdicts);
    builder.comment("On the machine's turn, only the empty board has no X.");
    Ok(Gates { reply, turn, empty: builder.wire("empty", !x.any()), won, lost, draw, fault })
}

fn strategy(cover: Cover) -> Result<Circuit> {
    let about = "A best move, one-hot, on a board that is not empty and has the machine to move.\n\
                 The gates were found by a search and have no meaning one by one.";
    let (mut builder, x, o) = sensing("tictactoe_move", about);
    let sensors = [x, o].iter().flat_map(|bus| (0..9).map(|at| bus.bit(at))).collect();
    let squares = derive::stored(cover)?.lower(&mut builder, sensors);
    builder.output("move_o", Expr::concat(squares.into_iter().rev()));
    builder.finish()
}

fn referee() -> Result<Circuit> {
    let (mut builder, x, o) = sensing(
        "tictactoe_referee",
        "Whose turn it is, how the game has ended, and whether the board can arise.",
    );
    let machine_first = builder.input("machine_first_i", 1);
    builder.comment(
        "Each X, each square without an O, and the starter's switch count one. That makes 9 after the\n\
         machine's move and 10 after the human's; any other count is a fault.",
    );
    let count =
        tally(&mut builder, (0..9).flat_map(|at| [x.bit(at), !o.bit(at)]).chain([machine_first]).collect());
    builder.comment("A line ends the game, so whoever has one moved last.");
    let [x_line, o_line] = [("x_line", &x), ("o_line", &o)].map(|(name, bus)| {
        builder.wire(name, Expr::any_of(LINES.iter().map(|line| Expr::all_of(line.map(|at| bus.bit(at))))))
    });
    let apart = builder.wire("apart", !(&x & &o).any());
    let after_machine = builder.wire("after_machine", &apart & count.is(9) & !&x_line);
    let after_human = builder.wire("after_human", apart & count.is(10) & !&o_line);
    let full = builder.wire("full", (x | o).reduce(Reduce::All));
    builder.output("turn_o", &after_human & !&x_line & !&full);
    builder.output("won_o", &after_machine & &o_line);
    builder.output("lost_o", &after_human & &x_line);
    builder.output("draw_o", (&after_machine | &after_human) & full & !x_line & !o_line);
    builder.output("fault_o", !(after_machine | after_human));
    builder.finish()
}

/// The number of ones, modulo 16, by full adders. Synthesis would spend a carry chain on each `+`.
fn tally(builder: &mut Builder, mut column: VecDeque<Expr>) -> Expr {
    let mut digits = Vec::new();
    for weight in [1, 2, 4, 8] {
        let mut carries = VecDeque::new();
        while column.len() > 1 {
            let (terms, at) = (column.drain(..column.len().min(3)).collect_vec(), carries.len());
            let sum = terms[1..].iter().fold(terms[0].clone(), |sum, term| sum ^ term);
            column.push_back(builder.wire(&format!("sum{weight}_{at}"), sum));
            if weight < 8 {
                let carry = Expr::any_of(terms.iter().array_combinations().map(|[a, b]| a & b));
                carries.push_back(builder.wire(&format!("carry{}_{at}", 2 * weight), carry));
            }
        }
        digits.extend(std::mem::replace(&mut column, carries));
    }
    builder.wire("count", Expr::concat(digits.into_iter().rev()))
}
