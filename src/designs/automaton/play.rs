//! Playing Tetris: in the terminal beside its cascade, and on a board's serial port.

use itertools::Itertools;
use serde_json::json;

use super::cascade::{Action, Cascade};
use super::group::first_moved;
use super::limits::Limits;
use super::rules::Automaton;
use super::skeleton::Skeleton;
use super::tetris::{Position, Tetris};
use crate::error::{Result, bad, require};
use crate::logic::{Builder, Circuit, Expr, Table, width_for};
use crate::targets::fpga::serial::{Shell, field};
use crate::tools::{Dialogue, Report};
use crate::verify::Exam;
use crate::verify::terminal::{Terminal, expect};

pub fn play(dialogue: &mut Dialogue, automaton: &Automaton, limits: &Limits) -> Result<Report> {
    let Some((tetris, positions)) = &automaton.game else { return Err(bad!("only Tetris can be played")) };
    let cascade = Cascade::new(Skeleton::of(automaton, limits)?);
    let (mut coordinates, mut marks, mut played) = (cascade.lift(0), String::new(), Vec::new());
    dialogue.say(format!(
        "Name a piece and its leftmost column, or give the event's number: {}",
        tetris.events.iter().enumerate().map(|(at, event)| format!("{at}={event}")).join(" ")
    ));
    dialogue.say("The coordinates run from the top level down. Under one that changed, r is a reset and p a permutation.");
    let state = loop {
        let state = cascade.project(&coordinates);
        dialogue.say(
            tetris.picture(positions[usize::from(state)]).iter().map(|row| format!("  |{row}|")).join("\n"),
        );
        dialogue.say(
            format!(
                "state {state:<5} {}\n            {marks}",
                coordinates.iter().map(|at| format!("{at:2}")).join(" ")
            )
            .trim_end(),
        );
        let read = |line: &str| {
            let named = |&event: &usize| {
                automaton.event_name(event).eq_ignore_ascii_case(&line.replace([' ', ','], ""))
                    || event.to_string() == line
            };
            (0..automaton.events())
                .find(named)
                .ok_or_else(|| bad!("Choose from {}.", tetris.events.iter().join(" ")))
        };
        let Some(event) = positions[usize::from(state)].and_then(|_| dialogue.ask("Drop", read)) else {
            break state;
        };
        let (next, actions) = cascade.step(&coordinates, event);
        let mark = |(old, new, action): (&u32, &u32, Action)| match action {
            Action::Permute(permutation) if first_moved(&permutation).is_some() => " p",
            _ if old == new => "  ",
            _ => " r",
        };
        marks = itertools::izip!(&coordinates, &next, actions).map(mark).join(" ");
        coordinates = next;
        played.push(event);
    };
    let (mut report, over) = (Report::default(), positions[usize::from(state)].is_none());
    report.say(format!("{} after {} drop(s).", if over { "Game over" } else { "Stopped" }, played.len()));
    report.set("events", played).set("state", state).set("coordinates", coordinates).set("over", over);
    Ok(report)
}

fn key(event: usize) -> char {
    char::from(b'a' + event as u8)
}

pub fn shell(tetris: &Tetris, positions: &[Position], machine: Circuit) -> Result<Shell> {
    let (events, cells, state_bits) =
        (tetris.events.len(), tetris.width * tetris.height, width_for(positions.len() - 1));
    require!(
        events <= 26,
        "the serial shell has a letter for each of 26 events, not {events}; use --io pins or fewer --pieces"
    );
    let mut builder = Builder::new(
        "tetris_picture",
        "The filled cells of each state, row by row from the bottom left. The top bit: game over.",
    );
    let state: Expr = builder.input("state_i", state_bits);
    let table = Table::new(
        cells + 1,
        0,
        (0..).zip(positions.iter().map(|position| position.unwrap_or(1 << cells).into())),
    );
    let picture = builder.lookup("picture", state, table);
    builder.output("picture_o", picture);
    let keys = tetris.events.iter().enumerate().map(|(at, event)| format!("{}={event}", key(at))).join(" ");
    let rows = (0..tetris.height).rev().map(|row| {
        format!("|{}|\n", (0..tetris.width).map(|column| field(row * tetris.width + column)).join(""))
    });
    Ok(Shell {
        body: include_str!("../../../rtl/serial/tetris.v.jinja"),
        values: json!({"events": events, "event_bits": width_for(events - 1), "state_bits": state_bits, "cells": cells, "cell_bits": width_for(cells)}),
        messages: vec![
            ("Greeting", format!("\n{keys} 0=restart\n")),
            ("Board", format!("\n{}", rows.collect::<String>())),
        ],
        circuits: vec![machine, builder.finish()?],
        usage: "press a letter to drop a piece, or 0 to start again",
    })
}

/// Seeded games, judged by dropping the pieces on boards.
pub fn converse(tetris: &Tetris, terminal: &mut Terminal, exam: &mut Exam) -> Result<()> {
    const KEYS: usize = 80;
    let mut position = Some(0);
    for turn in 0..KEYS {
        // Of two drops, prefer one that does not lose.
        let drops = [0; 2]
            .map(|_| exam.rng.usize(..tetris.events.len()))
            .map(|event| (key(event).into(), tetris.drop(position, tetris.events[event])));
        let (keys, next): (String, Position) = match turn {
            0 => (String::new(), position),
            3 => ("?".into(), position),
            _ if position.is_none() || turn == 9 => ("0".into(), Some(0)),
            _ => drops
                .into_iter()
                .find_or_last(|(_, next)| next.is_some_and(|cells| cells != 0))
                .unwrap_or_default(),
        };
        position = next;
        let (screen, board) = (
            terminal.press(exam, &keys)?,
            tetris.picture(position).iter().map(|row| format!("|{row}|\n")).join(""),
        );
        expect(
            screen.ends_with(&board) && screen.contains("restart") == matches!(turn, 0 | 3),
            &format!("after {keys:?} the board\n{board}"),
            &screen,
        )?;
    }
    exam.report.say(format!("Played {KEYS} keys over the UART, a bad one included."));
    Ok(())
}
