//! A game's rules as a script in Rhai. It is the user's own text, so it gets no files, clock or randomness, and runs within limits.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;
use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::packages::{Package, StandardPackage};
use rhai::{AST, Array, CallFnOptions, Dynamic, Engine, EvalAltResult, Map, Module, Scope};

use super::rules::{Cell, Move, Outcome, Position, Side};
use super::squares::Squares;
use crate::base::text::{excerpt, grouped, readable};
use crate::base::{Error, Result, invalid, require};

const MOVES: &str = "moves";
const RESULT: &str = "result";
const MOVE_KEYS: [&str; 4] = ["to", "from", "board", "again"];

/// The limits of one call of a script. Rhai measures a nested value in full each time that it changes, so larger
/// limits cost time.
const MOST_STEPS: u64 = 1_000_000;
const MOST_CALL_LEVELS: usize = 100;
const MOST_NESTING: usize = 128;
const MOST_VARIABLES: usize = 256;
const MOST_ARRAY_ITEMS: usize = 1 << 15;
const MOST_MAP_ITEMS: usize = 1 << 13;
const LONGEST_STRING: usize = 1 << 12;
/// A thread with so many bytes of stack can run any script that keeps to those limits.
pub const STACK_BYTES: usize = 64 << 20;
/// A complaint shows so many of the lines that were printed last.
const PRINTED_LINES: usize = 8;

#[derive(Debug)]
pub struct Script {
    pub text: String,
    /// The lines of the rules file on which its text starts and ends.
    pub lines: [usize; 2],
    pub squares: Squares,
}

/// What a script says of a position.
pub enum Ruling {
    /// With the outcome for the machine.
    Over(Outcome),
    /// Each move in order, with where it leads.
    Open(Vec<(Move, Position)>),
}

/// A script that is ready to be called, on one thread.
pub struct Runner<'a> {
    script: &'a Script,
    engine: Engine,
    program: AST,
    printed: Rc<RefCell<Vec<String>>>,
}

impl Script {
    /// The line of the rules file for one of the script's own, or for its first.
    fn line_of(&self, own: Option<usize>) -> usize {
        let [first, last] = self.lines;
        last.min(first + own.unwrap_or(1) - 1)
    }

    /// The script's own line on which a function is defined.
    fn start_of(&self, function: &str) -> Option<usize> {
        let defines = |line: &str| {
            let words =
                line.split(|mark: char| mark.is_whitespace() || mark == '(').filter(|word| !word.is_empty());
            words.tuple_windows().any(|(keyword, name)| keyword == "fn" && name == function)
        };
        self.text.lines().position(defines).map(|index| index + 1)
    }

    /// The script's own line on which it failed, if that is known, and the cause.
    fn explain(error: &EvalAltResult) -> (Option<usize>, Error) {
        let error = error.unwrap_inner();
        let cause = match error {
            EvalAltResult::ErrorTooManyOperations(_) => {
                invalid!("it is past the limit of {} steps; look for an endless loop", grouped(MOST_STEPS))
            }
            EvalAltResult::ErrorStackOverflow(_) => {
                invalid!(
                    "its calls are past the limit of {MOST_CALL_LEVELS} deep; look for an endless recursion"
                )
            }
            EvalAltResult::ErrorDataTooLarge(..) => invalid!(
                "a value is past the limits on memory, which are {} items of arrays, {} of maps and {} bytes of text; look for one that grows without end",
                grouped(MOST_ARRAY_ITEMS),
                grouped(MOST_MAP_ITEMS),
                grouped(LONGEST_STRING)
            ),
            _ => {
                let (words, place) = (error.to_string(), format!(" ({})", error.position()));
                Error::invalid(readable(words.strip_suffix(&place).unwrap_or(&words)))
            }
        };
        (error.position().line(), cause)
    }
}

fn limited_engine(printed: &Rc<RefCell<Vec<String>>>) -> Engine {
    let mut engine = Engine::new_raw();
    StandardPackage::new().register_into_engine(&mut engine);
    let refuse = || -> std::result::Result<(), Box<EvalAltResult>> {
        Err("a script has no clock, so it cannot sleep".into())
    };
    let printed = printed.clone();
    engine
        .register_fn("sleep", move |_: i64| refuse())
        .register_fn("sleep", move |_: f64| refuse())
        .disable_symbol("eval")
        .disable_symbol("import")
        .on_print(move |line| {
            let mut printed = printed.borrow_mut();
            let surplus = printed.len().saturating_sub(PRINTED_LINES - 1);
            printed.drain(..surplus);
            printed.push(readable(line));
        })
        .set_max_operations(MOST_STEPS)
        .set_max_call_levels(MOST_CALL_LEVELS)
        .set_max_expr_depths(MOST_NESTING, MOST_NESTING)
        .set_max_variables(MOST_VARIABLES)
        .set_max_array_size(MOST_ARRAY_ITEMS)
        .set_max_map_size(MOST_MAP_ITEMS)
        .set_max_string_size(LONGEST_STRING);
    engine
}

impl<'a> Runner<'a> {
    /// Compiles a script, and runs what stands outside its functions. They can all read the values which that leaves.
    pub fn new(script: &'a Script) -> Result<Self> {
        let printed = Rc::default();
        let mut engine = limited_engine(&printed);
        let compile = |engine: &Engine| {
            engine.compile(&script.text).map_err(|error| {
                let column = error
                    .position()
                    .position()
                    .map(|column| format!(", at column {column}"))
                    .unwrap_or_default();
                invalid!("{}{column}", readable(&error.err_type().to_string()))
                    .on_line(script.line_of(error.position().line()))
            })
        };
        let program = compile(&engine)?;
        for name in [MOVES, RESULT] {
            let is_defined = program.iter_functions().any(|own| own.name == name && own.params.len() == 2);
            if !is_defined {
                return Err(invalid!("the script must define fn {name}(board, side)")
                    .on_line(script.line_of(script.start_of(name))));
            }
        }
        let mut scope = Scope::new();
        engine.run_ast_with_scope(&mut scope, &program).map_err(|error| {
            let (line, cause) = Script::explain(&error);
            cause.on_line(script.line_of(line))
        })?;

        let mut globals = Module::new();
        for (name, value, _) in &scope {
            globals.set_var(name, value.flatten_clone());
        }
        globals.build_index();
        let globals = Rc::new(globals);
        engine.register_global_module(globals.clone()).register_static_module("global", globals);
        // The script is compiled again, now that its globals are constants, so that its closures need not capture
        // them.
        let program = compile(&engine)?;
        Ok(Self { script, engine, program, printed })
    }

    /// The ruling on a position with which the game begins, where there must be a move.
    pub fn first_ruling(&self, position: Position) -> Result<Ruling> {
        self.printed.borrow_mut().clear();
        self.call(MOVES, position, |answer| {
            let moves = self.moves(position, answer)?;
            let starter = position.to_move.name();
            require!(!moves.is_empty(), "it gives [], so the game is over before the {starter} can make a first move; see to start, and that squares are compared with numbers");
            Ok(Ruling::Open(moves))
        })
    }

    pub fn ruling(&self, position: Position) -> Result<Ruling> {
        self.printed.borrow_mut().clear();
        let moves = self.call(MOVES, position, |answer| self.moves(position, answer))?;
        if moves.is_empty() {
            return self
                .call(RESULT, position, outcome)
                .map(|own| Ruling::Over(own.seen_by(position.to_move)));
        }
        Ok(Ruling::Open(moves))
    }

    /// What `read` makes of the answer of a function. A complaint has the line and the board.
    fn call<T>(
        &self,
        function: &str,
        position: Position,
        read: impl FnOnce(Dynamic) -> Result<T>,
    ) -> Result<T> {
        let Self { script, printed, .. } = self;
        let answer = self.answer(function, position).map_err(|error| {
            let (line, cause) = Script::explain(&error);
            (line.or_else(|| Self::last_line(script, function, position)), cause)
        });
        answer.and_then(|answer| read(answer).map_err(|cause| (None, cause))).map_err(|(line, cause)| {
            let printed = printed.borrow().iter().map(|line| format!("\n  it printed: {line}")).join("");
            let (board, side) = (script.squares.spell(position.board), number_of(position.to_move));
            invalid!("{function} fails on the board {board} with side {side} to move: {cause}{printed}")
                .on_line(script.line_of(line.or_else(|| script.start_of(function))))
        })
    }

    fn answer(
        &self,
        function: &str,
        Position { board, to_move }: Position,
    ) -> std::result::Result<Dynamic, Box<EvalAltResult>> {
        let squares = &self.script.squares;
        let values: Array = squares.cells().map(|cell| (squares.value(board, cell) as i64).into()).collect();
        let options = CallFnOptions::new().eval_ast(false);
        self.engine.call_fn_with_options(
            options,
            &mut Scope::new(),
            &self.program,
            function,
            (values, number_of(to_move)),
        )
    }

    /// Rhai does not tell where a call has met a limit. So it is made again, step by step, to see how far it gets.
    fn last_line(script: &Script, function: &str, position: Position) -> Option<usize> {
        let mut runner = Runner::new(script).ok()?;
        let last = Rc::new(RefCell::new(None));
        let noted = last.clone();
        runner.engine.register_debugger(
            |_, debugger| debugger,
            move |_, event, _, _, place| {
                if matches!(event, DebuggerEvent::Start | DebuggerEvent::Step) && !place.is_none() {
                    noted.replace(place.line());
                }
                Ok(DebuggerCommand::StepInto)
            },
        );
        runner.answer(function, position).err().and(last.take())
    }

    fn moves(&self, position: Position, answer: Dynamic) -> Result<Vec<(Move, Position)>> {
        let items: Array = of_type(answer, "its answer", "an array of moves, which is [] if there are none")?;
        let mut moves: Vec<(Move, Position)> =
            items.into_iter().map(|item| self.one_move(position, item)).try_collect()?;
        moves.sort_unstable();
        moves.dedup();
        match moves.iter().tuple_windows().find(|(first, second)| first.0 == second.0) {
            Some(((Move { from, to }, first), (_, second))) => Err(invalid!(
                "two moves have the same lamps, {}to: {}, and leave {} and {}; give each a pair of from and to of its own",
                from.map(|from| format!("from: {} and ", from.index())).unwrap_or_default(),
                to.index(),
                self.script.squares.spell(first.board),
                self.script.squares.spell(second.board)
            )),
            None => Ok(moves),
        }
    }

    fn one_move(&self, position: Position, item: Dynamic) -> Result<(Move, Position)> {
        let squares = &self.script.squares;
        let mut fields: Map = of_type(item, "a move", "a map, as in #{ to: 0, board: next }")?;
        if let Some(key) = fields.keys().find(|key| !MOVE_KEYS.contains(&key.as_str())) {
            return Err(Error::unknown("key of a move", key, MOVE_KEYS));
        }
        let [to, from, board, again] = MOVE_KEYS.map(|key| fields.remove(key).unwrap_or_default());
        let cell = |value: Dynamic, key: &str| {
            let index: i64 = of_type(value, key, "the index of a square")?;
            require!(
                (0..squares.size() as i64).contains(&index),
                "{key} is {index}, which is out of the range of 0 to {}; square 1 has the index 0",
                squares.size() - 1
            );
            Ok(Cell::at(index as usize))
        };
        let chosen =
            Move { to: cell(to, "to")?, from: (!from.is_unit()).then(|| cell(from, "from")).transpose()? };
        let values: Array = of_type(board, "a move's board", "an array with a number for each square")?;
        let numbers: Vec<i64> = values
            .into_iter()
            .map(|value| of_type(value, "a square of a move's board", "a whole number"))
            .try_collect()?;
        let board = squares
            .of_numbers(&numbers)
            .map_err(|cause| cause.at(format_args!("after the move with to: {}", chosen.to.index())))?;
        let is_again = !again.is_unit() && of_type::<bool>(again, "again", "true or false")?;
        Ok((
            chosen,
            Position { board, to_move: if is_again { position.to_move } else { position.to_move.other() } },
        ))
    }
}

fn number_of(side: Side) -> i64 {
    if side == Side::Human { 1 } else { 2 }
}

fn outcome(answer: Dynamic) -> Result<Outcome> {
    const WORDS: &str = r#""win", "draw" or "loss""#;
    let word: rhai::ImmutableString = of_type(answer, "its answer", WORDS)?;
    let outcome = Outcome::ALL.into_iter().find(|outcome| outcome.name().eq_ignore_ascii_case(&word));
    outcome.ok_or_else(|| invalid!("its answer is {}, but must be {WORDS}", excerpt(&word)))
}

/// A `value` that is called `what`, and must be as `expected` says.
fn of_type<T: 'static>(value: Dynamic, what: &str, expected: &str) -> Result<T> {
    value.try_cast_result().map_err(|other| {
        let found = match other.to_string() {
            _ if other.is_unit() => "missing".into(),
            number if other.is_int() || other.is_float() || other.is_bool() => number,
            text => excerpt(&text),
        };
        invalid!("{what} is {found}, but must be {expected}")
    })
}
