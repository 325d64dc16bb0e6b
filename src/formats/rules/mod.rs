//! The rules of a board game, from TOML.

mod field;
mod plane;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use toml::Value;

use crate::base::{Edition, Result, invalid, require};
use crate::solvers::game::board_game::{BoardGame, Endings, Seat};
use crate::solvers::game::rules::{Board, Outcome, Side, parse_board};
use field::{Field, Section};
use plane::Plane;

const KEYS: [&str; 10] =
    ["format", "title", "grid", "points", "start", "edges", "line", "pieces", "moves", "end"];
const MOVE_KEYS: [&str; 3] = ["place", "step", "capture"];
const END_KEYS: [&str; 4] = ["line", "reach", "connect", "stuck"];
/// A title must fit on a board's silkscreen.
const LONGEST_TITLE: usize = 60;

pub const TICTACTOE: &str = include_str!("../../../games/tictactoe.toml");
/// The rules that are known by name.
pub const BUILT_IN: [(&str, &str); 7] = [
    ("connect4", include_str!("../../../games/connect4.toml")),
    ("hex", include_str!("../../../games/hex.toml")),
    ("hexapawn", include_str!("../../../games/hexapawn.toml")),
    ("misere", include_str!("../../../games/misere.toml")),
    ("pong-hau-ki", include_str!("../../../games/pong-hau-ki.toml")),
    ("tapatan", include_str!("../../../games/tapatan.toml")),
    ("tictactoe", TICTACTOE),
];

pub struct RulesFile {
    pub title: String,
    pub game: BoardGame,
}

/// A file's sections, and what several of its rules refer to.
struct Reader {
    top: Section,
    moves: Section,
    end: Section,
    plane: Plane,
    /// By cell.
    neighbours: Option<Vec<u64>>,
    edition: Edition,
}

pub fn read(text: &str, edition: Edition, warnings: &mut Vec<String>) -> Result<RulesFile> {
    let table =
        text.parse().map_err(|cause| invalid!("{cause}Rules are TOML, with words in double quotes"))?;
    let top = Section::new("", table, &KEYS)?;
    top.read("format", |format| {
        require!(format.0.as_integer() == Some(1), "this ludogate reads format 1; get a newer one");
        Ok(())
    })?;
    let title = top.read("title", |title| title.text().and_then(checked_title))?;
    let plane = match (top.read("grid", Plane::grid)?, top.read("points", Plane::points)?) {
        (Some(plane), None) | (None, Some(plane)) => plane,
        (Some(_), Some(_)) => return Err(invalid!("give the board just once, as grid or as points")),
        (None, None) => {
            return Err(invalid!(
                "the board is missing; give it as grid = \"3x3\" or as points = [[0, 0], [1, 0], ...]"
            ));
        }
    };
    let reader = Reader {
        neighbours: top.read("edges", |edges| plane.neighbours(edges))?,
        moves: top.section("moves", &MOVE_KEYS)?,
        end: top.section("end", &END_KEYS)?,
        top,
        plane,
        edition,
    };
    let game = reader.game()?;
    edition.refuse(reader.idle_rules().next())?;
    edition.refuse((game.endings.stuck.is_none() && game.may_get_stuck()).then_some(
"end.stuck: a side can be left with no move before the board is full; under [end], say what that is for the side that has just moved, as in stuck = \"win\"",
))?;
    let has_ending = END_KEYS.iter().any(|key| reader.end.has(key));
    warnings.extend((!has_ending).then(|| "every game is a draw; under [end], say what wins".into()));
    Ok(RulesFile { title: title.unwrap_or_else(|| "Your game".into()), game })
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
    fn game(&self) -> Result<BoardGame> {
        let Self { top, moves, plane, .. } = self;
        require!(
            MOVE_KEYS.iter().any(|key| moves.has(key)),
            "moves: no piece can move; under [moves], give place, step or capture"
        );
        let endings = self.endings()?;
        let lines = top.read("line", |line| plane.lines(line))?;
        require!(
            endings.line.is_none() || lines.is_some(),
            "end.line: nothing says what a line is; above [moves], give its length, as in line = 3"
        );
        let neighbours =
            endings.connect.map(|_| self.edges()).transpose().map_err(|cause| cause.at("end.connect"))?;
        let stacks = moves.read("place", |place| {
            Ok(place.choice([("anywhere", Plane::single_cells as fn(_) -> _), ("drop", Plane::columns)])?(
                plane,
            ))
        })?;
        Ok(BoardGame {
            points: plane.drawn(),
            start: top.read("start", |start| self.start(start))?.unwrap_or_default(),
            stacks: stacks.unwrap_or_default(),
            pieces: top
                .read("pieces", |pieces| pieces.count(1..=64))?
                .map_or(u32::MAX, |pieces| pieces as u32),
            seats: [self.seat(Side::Human, endings)?, self.seat(Side::Machine, endings)?],
            lines: endings.line.and(lines).unwrap_or_default(),
            neighbours: neighbours.unwrap_or_default(),
            endings,
        })
    }

    fn start(&self, field: Field) -> Result<Board> {
        let text = field.rows()?;
        let board = parse_board(&text, self.plane.size())?;
        let drawn = drawn_rows(&text);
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
        let outcomes = [Outcome::Win, Outcome::Draw, Outcome::Loss].map(|outcome| (outcome.name(), outcome));
        let [line, reach, connect, stuck] =
            END_KEYS.map(|key| self.end.read(key, |word| word.choice(outcomes)));
        Ok(Endings { line: line?, reach: reach?, connect: connect?, stuck: stuck? })
    }

    fn edges(&self) -> Result<Vec<u64>> {
        self.neighbours
            .clone()
            .ok_or_else(|| invalid!("nothing says which squares are neighbours; above [moves], give edges"))
    }

    fn seat(&self, side: Side, endings: Endings) -> Result<Seat> {
        let reach =
            |key| self.moves.read(key, |field| self.targets(field, side)).map(Option::unwrap_or_default);
        let [top, bottom, left, right] = self.plane.borders();
        let (far_row, borders) =
            if side == Side::Human { (top, [top, bottom]) } else { (bottom, [left, right]) };
        Ok(Seat {
            steps: reach("step")?,
            captures: reach("capture")?,
            far_row: endings.reach.map_or(0, |_| far_row),
            borders: endings.connect.map_or([0; 2], |_| borders),
        })
    }

    /// By cell, where a piece of `side` may go.
    fn targets(&self, field: Field, side: Side) -> Result<Vec<u64>> {
        if !matches!(field.0, Value::Array(_)) {
            let by_edges = field.choice([("edges", true), ("anywhere", false)]);
            let by_edges = by_edges.map_err(|cause| cause.hint("or give offsets, as in [[0, 1]]"))?;
            return if by_edges { self.edges() } else { Ok(self.plane.all_others()) };
        }
        // The human faces up the board, and the machine down it.
        let sign = if side == Side::Human { 1.0 } else { -1.0 };
        let given = field.pairs(Field::number, "[[-1, 1], [1, 1]]")?;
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

    /// What the file says to no effect.
    fn idle_rules(&self) -> impl Iterator<Item = &'static str> {
        let Self { top, moves, end, .. } = self;
        let lifts = moves.has("step") || moves.has("capture");
        let uses_edges = end.has("connect") || ["step", "capture"].iter().any(|key| moves.says(key, "edges"));
        let rules = [
            (top.has("line") && !end.has("line"), "a line ends no game; under [end], give line = \"win\""),
            (
                top.has("edges") && !uses_edges,
                "no rule uses edges; give step = \"edges\" or connect = \"win\"",
            ),
            (
                top.has("pieces") && !moves.has("place"),
                "pieces limits only placing, and moves.place is not given",
            ),
            (
                lifts && moves.has("place") && !top.has("pieces"),
                "a side that is still placing only places, so no piece ever steps or captures; give pieces = 3 or the like",
            ),
        ];
        rules.into_iter().filter(|(applies, _)| *applies).map(|(_, complaint)| complaint)
    }
}
