//! The rules of a board game, from TOML.

mod file;
mod plane;
#[cfg(test)]
mod tests;
mod words;

use itertools::Itertools;

pub use file::line_of_complaint;

use crate::base::{Edition, Result, invalid, require};
use crate::logic::bits;
use crate::solvers::game::board_game::{BoardGame, Endings, Seat};
use crate::solvers::game::rules::{Board, Outcome, Side};
use crate::solvers::game::script::Script;
use crate::solvers::game::squares::{Content, MOST_STATES, PIECE_STATES, Squares};
use file::{End, File, ListsOr, Moves, Rows, States, Word, choose, count, keyed, lines_of_script, pairs};
use plane::Plane;

/// A title must fit on a board's silkscreen.
const LONGEST_TITLE: usize = 60;
const LONGEST_INSTRUCTIONS: usize = 4000;

pub const TICTACTOE: &str = include_str!("../../../games/tictactoe.toml");
/// The rules that are known by name.
pub const BUILT_IN: [(&str, &str); 14] = [
    ("chomp", include_str!("../../../games/chomp.toml")),
    ("connect4", include_str!("../../../games/connect4.toml")),
    ("dodgem", include_str!("../../../games/dodgem.toml")),
    ("dots-and-boxes", include_str!("../../../games/dots-and-boxes.toml")),
    ("hex", include_str!("../../../games/hex.toml")),
    ("hexapawn", include_str!("../../../games/hexapawn.toml")),
    ("kalah", include_str!("../../../games/kalah.toml")),
    ("misere", include_str!("../../../games/misere.toml")),
    ("mu-torere", include_str!("../../../games/mu-torere.toml")),
    ("nim", include_str!("../../../games/nim.toml")),
    ("notakto", include_str!("../../../games/notakto.toml")),
    ("pong-hau-ki", include_str!("../../../games/pong-hau-ki.toml")),
    ("tapatan", include_str!("../../../games/tapatan.toml")),
    ("tictactoe", TICTACTOE),
];

pub struct RulesFile {
    pub title: String,
    /// How to play, in words.
    pub instructions: Option<String>,
    /// The pairs of neighbours, by their indices.
    pub edges: Vec<[usize; 2]>,
    pub rules: Given,
}

#[derive(Debug)]
pub enum Given {
    /// The rules are given by keys such as `line` and `moves`, with no script.
    Keys(Box<BoardGame>),
    Script {
        script: Box<Script>,
        points: Vec<(u32, u32)>,
        start: Board,
    },
}

/// A file, and what several of its rules refer to.
struct Reader {
    file: File,
    plane: Plane,
    /// For each cell, the mask of its neighbours.
    neighbours: Option<Vec<u64>>,
    edition: Edition,
}

pub fn read(text: &str, edition: Edition, warnings: &mut Vec<String>) -> Result<RulesFile> {
    let file = File::parse(text)?;
    require!(
        file.format.iter().all(|format| format.as_integer() == Some(1)),
        "format: this ludogate reads format 1; get a newer one"
    );
    let title = keyed("title", &file.title, |title| checked_title(title))?;
    let plane = match (keyed("grid", &file.grid, Plane::grid)?, keyed("points", &file.points, Plane::points)?)
    {
        (Some(plane), None) | (None, Some(plane)) => plane,
        (Some(_), Some(_)) => return Err(invalid!("give the board just once, as grid or as points")),
        (None, None) => {
            return Err(invalid!(
                "the board is missing; give it as grid = \"3x3\" or as points = [[0, 0], [1, 0], ...]"
            ));
        }
    };
    let instructions = keyed("rules", &file.rules, |words| checked_instructions(words))?;
    let neighbours = keyed("edges", &file.edges, |edges| plane.neighbours(edges))?;
    let reader = Reader { file, plane, neighbours, edition };
    let rules = match &reader.file.script {
        Some(script) => reader.by_script(script, lines_of_script(text))?,
        None => reader.by_keys(warnings)?,
    };
    let instructions = instructions
        .or_else(|| if let Given::Keys(game) = &rules { Some(words::of(game, &reader.file)) } else { None });
    let neighbours = reader.neighbours.into_iter().flatten().enumerate();
    let edges = neighbours.flat_map(|(cell, others)| {
        bits::ones(others).filter(move |&other| other > cell).map(move |other| [cell, other])
    });
    Ok(RulesFile {
        title: title.unwrap_or_else(|| "Your game".into()),
        instructions,
        edges: edges.collect(),
        rules,
    })
}

/// Paragraphs that are each on one line.
fn checked_instructions(text: &str) -> Result<String> {
    require!(
        text.chars().count() <= LONGEST_INSTRUCTIONS,
        "tell them in at most {LONGEST_INSTRUCTIONS} characters"
    );
    let paragraphs =
        text.split("\n\n").map(|own| own.replace(char::is_control, " ").split_whitespace().join(" "));
    Ok(paragraphs.filter(|paragraph| !paragraph.is_empty()).join("\n"))
}

/// The length of each row of a board as it is typed. Spaces part the rows, unless something else does or they part every square.
fn drawn_rows(text: &str) -> Vec<usize> {
    let lengths = |is_break: fn(char) -> bool| {
        let rows = text.split(is_break).map(|row| row.chars().filter(|mark| !mark.is_whitespace()).count());
        rows.filter(|&length| length > 0).collect_vec()
    };
    match (lengths(|mark| mark == '/' || mark == '\n'), lengths(char::is_whitespace)) {
        (rows, words) if rows.len() > 1 || words.iter().all(|&length| length == 1) => rows,
        (_, words) => words,
    }
}

/// A title on one line.
pub fn checked_title(text: &str) -> Result<String> {
    let title = text.replace(char::is_control, " ").split_whitespace().join(" ");
    require!(
        (1..=LONGEST_TITLE).contains(&title.chars().count()),
        "give a title of 1 to {LONGEST_TITLE} characters"
    );
    Ok(title)
}

impl Reader {
    fn by_keys(&self, warnings: &mut Vec<String>) -> Result<Given> {
        require!(
            self.file.states.is_none(),
            "states: only a script can use other states; give one, or remove this key"
        );
        let game = self.game()?;
        self.edition.refuse(self.idle_rules().next())?;
        self.edition.refuse((game.endings.stuck.is_none() && game.may_get_stuck()).then_some(
            "end.stuck: a side can be left with no move before the board is full; under [end], say what that is for the side that has just moved, as in stuck = \"win\"",
        ))?;
        let Endings { line, reach, connect, stuck } = game.endings;
        let has_ending = line.or(reach).or(connect).or(stuck).is_some();
        warnings.extend((!has_ending).then(|| "every game is a draw; under [end], say what wins".into()));
        Ok(Given::Keys(Box::new(game)))
    }

    /// The script's `text` lies on these `lines` of the file.
    fn by_script(&self, text: &str, lines: [usize; 2]) -> Result<Given> {
        let File { line, pieces, moves, end, states, start, .. } = &self.file;
        let short_keys = [
            ("line", line.is_some()),
            ("pieces", pieces.is_some()),
            ("moves", moves.place.is_some() || moves.step.is_some() || moves.capture.is_some()),
            ("end", [&end.line, &end.reach, &end.connect, &end.stuck].iter().any(|word| word.is_some())),
        ];
        if let Some((key, _)) = short_keys.into_iter().find(|&(_, is_given)| is_given) {
            return Err(invalid!(
                "{key}: a script gives all moves and endings itself; remove this key, or the script"
            ));
        }
        let squares = self
            .squares(states.as_ref().unwrap_or(&States::Same(PIECE_STATES as i64)))
            .map_err(|cause| cause.at("states"))?;
        let start = keyed("start", start, |start| self.start(start, &squares))?.unwrap_or_default();
        Ok(Given::Script {
            script: Box::new(Script { text: text.into(), lines, squares }),
            points: self.plane.drawn(),
            start,
        })
    }

    fn squares(&self, states: &States) -> Result<Squares> {
        let size = self.plane.size();
        let numbers = match states {
            States::Same(number) => vec![*number; size],
            States::Each(numbers) => numbers.clone(),
            States::ByRow(rows) => rows.concat(),
        };
        require!(
            numbers.len() == size,
            "the list has {} numbers; give one for each of the {size} squares",
            numbers.len()
        );
        Squares::new(
            &numbers
                .into_iter()
                .map(|number| count(number, 1..=MOST_STATES))
                .collect::<Result<Vec<usize>>>()?,
        )
    }

    fn game(&self) -> Result<BoardGame> {
        let Self { file, plane, .. } = self;
        let Moves { place, step, capture } = &file.moves;
        require!(
            place.is_some() || step.is_some() || capture.is_some(),
            "moves: no piece can move; under [moves], give place, step or capture, or else give a script"
        );
        let endings = self.endings()?;
        let lines = keyed("line", &file.line, |line| plane.lines(line))?;
        require!(
            endings.line.is_none() || lines.is_some(),
            "end.line: nothing says what a line is; above [moves], give its length, as in line = 3"
        );
        let neighbours =
            endings.connect.map(|_| self.edges()).transpose().map_err(|cause| cause.at("end.connect"))?;
        let stacks = keyed("moves.place", place, |Word(place)| {
            Ok(choose(place, [("anywhere", Plane::single_cells as fn(_) -> _), ("drop", Plane::columns)])?(
                plane,
            ))
        })?;
        Ok(BoardGame {
            points: plane.drawn(),
            start: keyed("start", &file.start, |start| self.start(start, &Squares::of_pieces(plane.size())))?
                .unwrap_or_default(),
            stacks: stacks.unwrap_or_default(),
            pieces: keyed("pieces", &file.pieces, |&pieces| count(pieces, 1..=64))?
                .map_or(u32::MAX, |pieces| pieces as u32),
            seats: [self.seat(Side::Human, endings)?, self.seat(Side::Machine, endings)?],
            lines: endings.line.and(lines).unwrap_or_default(),
            neighbours: neighbours.unwrap_or_default(),
            endings,
        })
    }

    fn start(&self, rows: &Rows, squares: &Squares) -> Result<Board> {
        let of_text = |text: &str| {
            let has_marks = squares.content != Content::Counts && !text.contains(',');
            squares.parse(text).map(|board| (board, if has_marks { drawn_rows(text) } else { Vec::new() }))
        };
        let (board, drawn) = match rows {
            Rows::Text(text) => of_text(text)?,
            Rows::List(rows) => of_text(&rows.join("/"))?,
            Rows::Numbers(numbers) => (squares.of_numbers(numbers)?, Vec::new()),
            Rows::NumbersByRow(rows) => {
                (squares.of_numbers(&rows.concat())?, rows.iter().map(Vec::len).collect())
            }
        };
        let misfit = self
            .plane
            .columns_of_grid()
            .filter(|columns| drawn.len() > 1 && drawn.iter().any(|row| row != columns));
        self.edition.refuse(misfit.map(|columns| {
let rows = self.plane.size() / columns;
format!("the rows as drawn have {} squares, but the grid has {rows} rows of {columns}; a grid is given as columns x rows", drawn.iter().join(", "))
}))?;
        Ok(board)
    }

    fn endings(&self) -> Result<Endings> {
        let outcomes = Outcome::ALL.map(|outcome| (outcome.name(), outcome));
        let End { line, reach, connect, stuck } = &self.file.end;
        let ending = |key, word| keyed(key, word, |Word(word)| choose(word, outcomes));
        Ok(Endings {
            line: ending("end.line", line)?,
            reach: ending("end.reach", reach)?,
            connect: ending("end.connect", connect)?,
            stuck: ending("end.stuck", stuck)?,
        })
    }

    fn edges(&self) -> Result<Vec<u64>> {
        self.neighbours
            .clone()
            .ok_or_else(|| invalid!("nothing says which squares are neighbours; above [moves], give edges"))
    }

    fn seat(&self, side: Side, endings: Endings) -> Result<Seat> {
        let reach =
            |key, given| keyed(key, given, |given| self.targets(given, side)).map(Option::unwrap_or_default);
        let [top, bottom, left, right] = self.plane.borders();
        let (far_row, borders) =
            if side == Side::Human { (top, [top, bottom]) } else { (bottom, [left, right]) };
        Ok(Seat {
            steps: reach("moves.step", &self.file.moves.step)?,
            captures: reach("moves.capture", &self.file.moves.capture)?,
            far_row: endings.reach.map_or(0, |_| far_row),
            borders: endings.connect.map_or([0; 2], |_| borders),
        })
    }

    /// By cell, where a piece of `side` may go.
    fn targets(&self, reach: &ListsOr<f64, String>, side: Side) -> Result<Vec<u64>> {
        let given = match reach {
            ListsOr::Lists(lists) => pairs(lists, "[[-1, 1], [1, 1]]")?,
            ListsOr::Other(word) => {
                let by_edges = choose(word, [("edges", true), ("anywhere", false)])
                    .map_err(|cause| cause.hint("or give offsets, as in [[0, 1]]"))?;
                return if by_edges { self.edges() } else { Ok(self.plane.all_others()) };
            }
        };
        // The human faces up the board, and the machine down it.
        let sign = if side == Side::Human { 1.0 } else { -1.0 };
        let offsets = given.iter().map(|[right, forward]| [sign * right, -sign * forward]).collect_vec();
        let targets = self.plane.shifted(&offsets);
        require!(
            targets.iter().any(|&cells| cells != 0),
            "no offset leads from one square to another; each is [right, forward]"
        );
        let useless =
            offsets.iter().position(|&offset| self.plane.shifted(&[offset]).iter().all(|&cells| cells == 0));
        self.edition.refuse(useless.map(|index| {
            format!("the offset {:?} leads from no square to another; correct it, or remove it", given[index])
        }))?;
        Ok(targets)
    }

    /// The keys of the file that have no effect on play.
    fn idle_rules(&self) -> impl Iterator<Item = &'static str> {
        let File { line, edges, pieces, moves, end, .. } = &self.file;
        let mut lifts = [&moves.step, &moves.capture].into_iter().flatten();
        let has_lifts = lifts.clone().next().is_some();
        let uses_edges = end.connect.is_some()
            || lifts.any(
                |reach| matches!(reach, ListsOr::Other(word) if word.trim().eq_ignore_ascii_case("edges")),
            );
        let rules = [
            (line.is_some() && end.line.is_none(), "a line ends no game; under [end], give line = \"win\""),
            (
                edges.is_some() && !uses_edges,
                "no rule uses edges; give step = \"edges\" or connect = \"win\"",
            ),
            (
                pieces.is_some() && moves.place.is_none(),
                "pieces limits only placing, and moves.place is not given",
            ),
            (
                has_lifts && moves.place.is_some() && pieces.is_none(),
                "a side that is still placing only places, so no piece ever steps or captures; give pieces = 3 or the like",
            ),
        ];
        rules.into_iter().filter(|(applies, _)| *applies).map(|(_, complaint)| complaint)
    }
}
