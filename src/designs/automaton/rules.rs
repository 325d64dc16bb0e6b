//! A finite automaton as its generators, and the files that hold them.

use itertools::Itertools;

use super::limits::Limits;
use super::tetris::{Position, Tetris};
use crate::error::{Result, bad, require};
use crate::tools::text::{excerpt, lines};

pub type State = u16;

/// The most generators.
pub const MOST_EVENTS: usize = 4096;

#[derive(Clone, Debug)]
pub struct Automaton {
    /// For each event, the images of the states 0, 1, 2, ... Maps act on the right.
    pub generators: Vec<Vec<State>>,
    /// If it is Tetris, the rules and each state's position.
    pub game: Option<(Tetris, Vec<Position>)>,
}

impl Automaton {
    pub fn states(&self) -> usize {
        self.generators[0].len()
    }

    pub fn events(&self) -> usize {
        self.generators.len()
    }

    pub fn next(&self, state: State, event: usize) -> State {
        self.generators[event][usize::from(state)]
    }

    pub fn event_name(&self, event: usize) -> String {
        self.game.as_ref().map_or_else(|| event.to_string(), |(tetris, _)| tetris.events[event].to_string())
    }

    /// A JSON array of generators, or GAP's `Transformation` terms.
    pub fn parse(text: &str, limits: &Limits) -> Result<Self> {
        let mut code = String::new();
        let mut written = 1;
        for (number, line) in lines(text, '#') {
            // Line breaks are kept, so that errors name the right line.
            code += &"\n".repeat(number - std::mem::replace(&mut written, number));
            code += &line.split("//").next().unwrap_or(line).to_ascii_lowercase();
        }
        let lists =
            if code.contains("transformation") { gap_terms(&code, limits)? } else { json_lists(&code)? };
        let states = lists.first().map_or(0, Vec::len);
        require!(states > 0, "there is no generator; write them as [[1,2,0],[0,0,2]]");
        require!(
            lists.len() <= MOST_EVENTS,
            "there are {} generators, and the limit is {MOST_EVENTS}",
            lists.len()
        );
        limits.states(states)?;
        for (at, list) in lists.iter().enumerate() {
            require!(
                list.len() == states,
                "generator {at} has {} images, but generator 0 has {states}; each needs one for every state",
                list.len()
            );
            if let Some(image) = list.iter().find(|&&image| image >= states) {
                return Err(bad!(
                    "generator {at} has the image {image}, but the states are 0 to {}",
                    states - 1
                ));
            }
        }
        Ok(Self {
            generators: lists.iter().map(|list| list.iter().map(|&image| image as State).collect()).collect(),
            game: None,
        })
    }

    pub fn to_gap(&self) -> String {
        let term = |images: &Vec<State>| {
            format!("  Transformation([{}])", images.iter().map(|&image| usize::from(image) + 1).join(","))
        };
        format!("# State k is point k+1.\ngens := [\n{}\n];;\n", self.generators.iter().map(term).join(",\n"))
    }
}

fn json_lists(code: &str) -> Result<Vec<Vec<usize>>> {
    serde_json::from_str(code).map_err(|cause| {
        bad!("{cause}; write the generators as [[1,2,0],[0,0,2]], or as GAP's Transformation([2,3,1])")
    })
}

/// They count from 1, and may leave out trailing fixed points.
fn gap_terms(code: &str, limits: &Limits) -> Result<Vec<Vec<usize>>> {
    let mut lists: Vec<Vec<usize>> = Vec::new();
    for (at, word) in code.match_indices("transformation") {
        let (before, rest) = (&code[..at], &code[at + word.len()..]);
        if before.ends_with("identity") {
            lists.push(Vec::new());
        } else if !rest.starts_with(char::is_alphanumeric) {
            let read = || {
                let (list, after) =
                    rest.trim_start().strip_prefix('(')?.trim_start().strip_prefix('[')?.split_once(']')?;
                let images = list.split(',').map(str::trim).filter(|_| !list.trim().is_empty());
                let images =
                    images.map(|image| image.parse::<usize>().ok()?.checked_sub(1)).collect::<Option<_>>();
                images.filter(|_| after.trim_start().starts_with(')'))
            };
            let line = || before.matches('\n').count() + 1;
            lists.push(read().ok_or_else(|| {
                bad!(
                    "line {}: {} is not like Transformation([2,3,1]), with points from 1",
                    line(),
                    excerpt(&code[at..])
                )
            })?);
        }
        require!(lists.len() <= MOST_EVENTS, "there are over {MOST_EVENTS} generators, which is the limit");
    }
    let states = lists
        .iter()
        .flat_map(|list| list.iter().map(|image| image + 1).chain([list.len(), 1]))
        .max()
        .unwrap_or(0);
    limits.states(states)?;
    lists.iter_mut().for_each(|list| list.extend(list.len()..states));
    Ok(lists)
}
