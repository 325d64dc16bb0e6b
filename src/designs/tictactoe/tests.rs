use itertools::Itertools;
use num_rational::Ratio;

use super::games;
use super::rules::{Outcome, Square, Status};
use super::*;
use crate::logic::{Builder, Expr, Netlist, Vectors};
use crate::verify::{THOROUGH, examine};

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

fn best(text: &str) -> Vec<u8> {
    solver::best(board(text)).map(Square::number).collect()
}

/// Plain minimax, written without the solver: 1, 0 or -1 for the machine.
fn minimax(board: Board, player: Player) -> i8 {
    if let Some(outcome) = board.outcome() {
        return outcome as i8 - 1;
    }
    let values = board.free().map(|square| minimax(board.with(player, square), player.other()));
    if player == Player::Machine { values.max() } else { values.min() }.unwrap()
}

fn record(strategy: impl Fn(Board) -> Option<Square>) -> games::Record {
    let answer =
        |q: &games::Question| if q.board == Board::EMPTY { Square::new(q.wheel) } else { strategy(q.board) };
    games::play(|questions| Ok(questions.iter().map(answer).collect())).unwrap()
}

#[test]
fn the_counts_of_boards_are_the_known_ones() {
    let legal = Board::legal().collect_vec();
    let with = |starter| legal.iter().filter(|board| board.status(starter) != Status::Impossible).count();
    assert_eq!((with(Player::Human), with(Player::Machine), legal.len()), (5478, 5478, 8533));
    let asked = legal.iter().filter(|board| board.awaits_machine()).collect_vec();
    let lost =
        asked.iter().filter(|&&&board| solver::choices(board).iter().all(|c| c.worth.value == Outcome::Loss));
    assert_eq!((asked.len(), lost.count()), (4520, 632));
    let met = |starter| {
        image::reached(starter)
            .into_iter()
            .filter(|b| b.status(starter) == Status::ToMove(Player::Machine))
            .count()
    };
    // With the machine first: 616 and the empty board.
    assert_eq!(Player::BOTH.map(met), [301, 617]);
}

#[test]
fn values_agree_with_plain_minimax() {
    for board in Board::legal().filter(|board| board.free().count() < 8) {
        for choice in solver::choices(board) {
            assert_eq!(
                choice.worth.value as i8 - 1,
                minimax(board.with(Player::Machine, choice.square), Player::Human)
            );
        }
    }
}

#[test]
fn the_win_rates_are_the_known_ones() {
    let ours = record(image::reply);
    assert_eq!((ours.losses, ours.stalls, ours.wins), (0, 0, [Ratio::new(866, 945), Ratio::new(107, 108)]));
    let openings =
        solver::choices(Board::EMPTY).iter().map(|choice| choice.worth.chance.to_string()).collect_vec();
    assert_eq!([&openings[0], &openings[1], &openings[4]], ["191/192", "379/384", "95/96"]);
    let plain = record(|board| {
        solver::choices(board).iter().rev().max_by_key(|choice| choice.worth.value).map(|c| c.square)
    });
    assert_eq!((plain.losses, plain.wins[0]), (0, Ratio::new(254, 315)));
}

#[test]
fn the_trap_is_met_by_an_edge_and_a_lost_game_by_a_block() {
    assert_eq!(best("X...O...X"), [2, 4, 6, 8]);
    assert_eq!(best("XX.XO..O."), [3, 7]);
    assert_eq!(best("XX.OO.X.."), [6]);
}

#[test]
fn games_find_the_shortest_loss_and_a_stall() {
    let trapped = record(|b| if b == board("X...O...X") { Square::new(3) } else { image::reply(b) });
    assert_eq!(trapped.shortest_loss.unwrap().moves.len(), 7);
    assert_eq!(record(|b| image::reply(b).filter(|_| b != board("X........"))).stalls, 1);
}

#[test]
fn every_circuit_passes_in_software() {
    for (form, cover) in itertools::iproduct!([Form::Rom, Form::Logic], [Cover::All, Cover::Reachable]) {
        let machine = Machine { form, cover };
        for Subject { circuit, judge } in
            [machine.machine(), machine.on_pins(24), machine.rom()].map(Result::unwrap)
        {
            let report = examine(&mut Netlist::new(&circuit), circuit.interface(), THOROUGH, &judge).unwrap();
            assert!(report.passed() && report.to_string().contains("866/945"), "{form:?} {cover:?} {report}");
        }
    }
}

#[test]
fn the_judges_catch_one_wrong_bit_on_one_pattern() {
    let machine = Machine { form: Form::Logic, cover: Cover::All };
    let patterns = [board("X...O...X"), board("XXXOO...."), Board::EMPTY, Board { x: 511, o: 3 }];
    for (subject, pattern) in itertools::iproduct!(
        [machine.machine(), machine.on_pins(24), machine.rom()].map(Result::unwrap),
        patterns
    ) {
        let mut netlist = Netlist::new(&subject.circuit);
        let mut faulty = |inputs: &Vectors| {
            let mut outputs = netlist.run(inputs);
            let stride = outputs.get(0).len();
            for at in inputs.iter().positions(|input| Board::at(input[0] | input[1] << 9) == pattern) {
                outputs.words_mut()[at * stride] ^= 1;
            }
            Ok(outputs)
        };
        let report = examine(&mut faulty, subject.circuit.interface(), THOROUGH, &subject.judge).unwrap();
        assert!(!report.passed() && report.to_string().contains(&pattern.to_string()), "{report}");
    }
}

#[test]
fn a_short_search_is_repeatable_right_and_small() {
    for (cover, most) in [(Cover::All, 300), (Cover::Reachable, 200)] {
        let network = derive::derive(cover, 1, 20_000, || ());
        assert_eq!(network, derive::derive(cover, 1, 20_000, || ()));
        assert!(network.cells.len() <= most, "{}", network.cells.len());
        let mut builder = Builder::new("m", "");
        let address = builder.input("a", 18);
        let squares = network.lower(&mut builder, (0..18).map(|at| address.bit(at)).collect());
        builder.output("y", Expr::concat(squares.into_iter().rev()));
        let columns = Netlist::new(&builder.finish().unwrap()).columns();
        let played = record(|b| {
            Square::all()
                .filter(|s| crate::logic::bit(&columns[s.index()], b.address() as usize))
                .exactly_one()
                .ok()
        });
        assert_eq!((played.losses, played.stalls, played.wins[0]), (0, 0, Ratio::new(866, 945)));
    }
}
