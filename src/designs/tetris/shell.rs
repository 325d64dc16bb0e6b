//! Tetris on a serial terminal, and a player who tries it out.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::base::{Result, require};
use crate::logic::bits::width_for;
use crate::logic::{Builder, Circuit, Table};
use crate::shells::serial::{Console, field};
use crate::solvers::tetris::{Position, StateSpace, Tetris};
use crate::verify::Coverage;
use crate::verify::terminal::{Session, Terminal, expect};

const LETTERS: usize = 26;
const EMPTY: Position = Some(0);

fn key(event: usize) -> char {
    char::from(b'a' + event as u8)
}

pub fn shell(space: &StateSpace) -> Result<Console> {
    let tetris = &space.tetris;
    let events = tetris.events.len();
    require!(
        events <= LETTERS,
        "the serial shell has a letter for each of {LETTERS} events, not {events}; use --io pins or fewer --pieces"
    );
    let keys =
        tetris.events.iter().enumerate().map(|(number, event)| format!("{}={event}", key(number))).join(" ");
    let rows = (0..tetris.height).rev().map(|row| {
        format!("|{}|\n", (0..tetris.width).map(|column| field(row * tetris.width + column)).join(""))
    });
    Ok(Console {
        body: include_str!("../../../rtl/serial/tetris.v.jinja"),
        values: values(space),
        messages: vec![
            ("Greeting", format!("\n{keys} 0=restart\n")),
            ("Board", format!("\n{}", rows.collect::<String>())),
        ],
        helpers: vec![picture(space)?],
        usage: "press a letter to drop a piece, or 0 to start again",
        session: Arc::new(Player(tetris.clone())),
    })
}

/// The values that the serial and video templates need.
pub fn values(space: &StateSpace) -> Value {
    let events = space.tetris.events.len();
    let cells = space.tetris.width * space.tetris.height;
    json!({
        "events": events,
        "event_bits": width_for(events - 1),
        "state_bits": width_for(space.positions.len() - 1),
        "cells": cells,
        "cell_bits": width_for(cells),
    })
}

pub fn picture(space: &StateSpace) -> Result<Circuit> {
    let cells = space.tetris.width * space.tetris.height;
    let about = "The filled cells of each state, row by row from the bottom left. The top bit: game over.";
    let mut builder = Builder::new("tetris_picture", about);
    let state = builder.input("state_i", width_for(space.positions.len() - 1));
    let rows = (0..).zip(space.positions.iter().map(|position| position.map_or(1 << cells, u128::from)));
    let picture = builder.lookup("picture", state, Table::new(cells + 1, 0, rows));
    builder.output("picture_o", picture);
    builder.finish()
}

/// Plays seeded games, and judges them by dropping the pieces on boards.
struct Player(Tetris);

impl Player {
    /// Of two drops at random, one that neither loses nor clears the board, if there is one.
    fn choose(&self, position: Position, rng: &mut crate::base::Rng) -> (String, Position) {
        let events = [0; 2].map(|_| rng.usize(..self.0.events.len()));
        let drops = events.map(|event| (key(event).into(), self.0.drop(position, self.0.events[event])));
        drops.into_iter().find_or_last(|(_, next)| next.is_some() && *next != EMPTY).unwrap_or_default()
    }
}

impl Session for Player {
    fn run(&self, terminal: &mut Terminal) -> Result<Coverage> {
        const KEYS: usize = 80;
        const BAD_KEY_TURN: usize = 3;
        const RESTART_TURN: usize = 9;
        let mut position = EMPTY;
        for turn in 0..KEYS {
            let keys;
            (keys, position) = match turn {
                0 => (String::new(), position),
                BAD_KEY_TURN => ("?".into(), position),
                _ if position.is_none() || turn == RESTART_TURN => ("0".into(), EMPTY),
                _ => self.choose(position, &mut terminal.rng),
            };
            let screen = terminal.press(&keys)?;
            let board = self.0.picture(position).iter().map(|row| format!("|{row}|\n")).join("");
            let helps = matches!(turn, 0 | BAD_KEY_TURN);
            expect(
                screen.ends_with(&board) && screen.contains("restart") == helps,
                &format!("after {keys:?} the board\n{board}"),
                &screen,
            )?;
        }
        terminal.findings.say(format!("Played {KEYS} keys over the UART, a bad one included."));
        Ok(Coverage::Sampled)
    }
}
