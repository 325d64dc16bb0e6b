//! The positions that play can reach, folded by symmetry, and the moves between them.
//!
//! Positions are spread over shards by their hash. Each shard works out its own moves and posts the boards that
//! they leave to the shards that hold them, so no thread waits for a lock and each table is read in long runs.

use std::ops::Range;

use hashbrown::HashTable;
use itertools::Itertools;
use rayon::prelude::*;

use super::symmetry::{Symmetry, fold, orbit};
use crate::base::text::grouped;
use crate::base::{Progress, Result, require};
use crate::solvers::game::Game;
use crate::solvers::game::rules::{Board, Outcome, Position, Side};

const SHARDS_FOR_A_SIDE: usize = 32;
pub const SHARDS: usize = 2 * SHARDS_FOR_A_SIDE;
/// A shard posts about this many moves at a time. The limits are checked between batches, so one must be small beside them.
const BATCH: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Limits {
    /// The most positions, after folding by symmetry.
    pub positions: usize,
    pub moves: usize,
    /// The most plies from the start to a position, by the shortest way.
    pub plies: usize,
}

/// A stored position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(u32);

#[derive(Default)]
pub struct Shard {
    boards: Vec<Board>,
    /// The places in `boards`, by hash.
    index: HashTable<u32>,
    /// For each board whose moves are known, how the game has ended for the side to move.
    endings: Vec<Option<Outcome>>,
    /// For the same boards, where their moves end in `moves`.
    ends: Vec<u32>,
    moves: Vec<Id>,
    /// How many positions those boards stand for.
    unfolded: u64,
}

/// The boards that some moves leave.
struct Post {
    /// For each shard, the boards that belong to it.
    boards: Vec<Vec<Board>>,
    /// For each move in turn, the shard of its board.
    routes: Vec<u8>,
}

pub struct PositionGraph {
    pub game: Game,
    pub symmetries: Vec<Symmetry>,
    pub shards: Vec<Shard>,
    /// The positions that were first met after each number of plies, as a range of each shard.
    pub levels: Vec<Vec<Range<usize>>>,
}

impl Limits {
    /// The usual limits.
    pub const USUAL: Self = Self { positions: 1 << 26, moves: 1 << 28, plies: 10_000 };
}

impl Id {
    fn new(shard: usize, place: u32) -> Self {
        Self(place * SHARDS as u32 + shard as u32)
    }

    pub fn shard(self) -> usize {
        self.0 as usize % SHARDS
    }

    pub fn place(self) -> usize {
        self.0 as usize / SHARDS
    }
}

fn hash(board: Board) -> u64 {
    crate::base::Rng::hash([board.x, board.o])
}

/// A table uses the lowest and the highest bits of a hash, so the shard takes some between.
fn shard_of(board: Board, to_move: Side) -> usize {
    to_move as usize * SHARDS_FOR_A_SIDE + (hash(board) >> 40) as usize % SHARDS_FOR_A_SIDE
}

pub fn side_of(shard: usize) -> Side {
    Side::BOTH[shard / SHARDS_FOR_A_SIDE]
}

impl Shard {
    pub fn len(&self) -> usize {
        self.boards.len()
    }

    pub fn ending(&self, place: usize) -> Option<Outcome> {
        self.endings[place]
    }

    pub fn moves(&self, place: usize) -> &[Id] {
        let first = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.moves[first as usize..self.ends[place] as usize]
    }

    /// The place of a board, which is added if it is new.
    fn intern(&mut self, board: Board) -> u32 {
        let Self { boards, index, .. } = self;
        let entry = index.entry(
            hash(board),
            |&place| boards[place as usize] == board,
            |&place| hash(boards[place as usize]),
        );
        let entry = entry.or_insert_with(|| {
            boards.push(board);
            boards.len() as u32 - 1
        });
        *entry.get()
    }

    /// Works out the moves of the boards up to `end`, or of a batch of them.
    fn expand(&mut self, end: usize, mover: Side, game: &Game, symmetries: &[Symmetry]) -> Post {
        let mut post = Post { boards: vec![Vec::new(); SHARDS], routes: Vec::new() };
        let mut scratch = Vec::new();
        for &board in &self.boards[self.ends.len()..end] {
            if post.routes.len() >= BATCH {
                break;
            }
            let outcome = game.visit_successors(Position { board, to_move: mover }, &mut scratch, |next| {
                let board = fold(symmetries, next.board);
                let shard = shard_of(board, next.to_move);
                post.boards[shard].push(board);
                post.routes.push(shard as u8);
            });
            self.endings.push(outcome.map(|outcome| outcome.seen_by(mover)));
            self.ends.push((self.moves.len() + post.routes.len()) as u32);
            let unmoved = orbit(symmetries, board).filter(|&image| image == board).count();
            self.unfolded += ((symmetries.len() + 1) / unmoved) as u64;
        }
        post
    }
}

impl PositionGraph {
    pub fn new(game: Game, symmetries: Vec<Symmetry>) -> Self {
        Self { game, symmetries, shards: (0..SHARDS).map(|_| Shard::default()).collect(), levels: Vec::new() }
    }

    pub fn stored(&self) -> usize {
        self.shards.iter().map(Shard::len).sum()
    }

    pub fn unfolded(&self) -> u64 {
        self.shards.iter().map(|shard| shard.unfolded).sum()
    }

    pub fn find(&self, Position { board, to_move }: Position) -> Option<Id> {
        let board = fold(&self.symmetries, board);
        let shard = shard_of(board, to_move);
        let Shard { boards, index, .. } = &self.shards[shard];
        index.find(hash(board), |&place| boards[place as usize] == board).map(|&place| Id::new(shard, place))
    }

    /// Every position, with the symmetric images of those that are stored.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.shards.iter().enumerate().flat_map(move |(number, shard)| {
            let boards =
                shard.boards.iter().flat_map(|&board| orbit(&self.symmetries, board).sorted().dedup());
            boards.map(move |board| Position { board, to_move: side_of(number) })
        })
    }

    /// Adds all that play can reach when `starter` starts.
    pub fn explore(&mut self, starter: Side, limits: Limits, progress: &dyn Progress) -> Result<()> {
        let progress = progress.start("solving", None);
        let start = self.game.start;
        self.shards[shard_of(start, starter)].intern(start);
        for plies in 0.. {
            let level = self.shards.iter().map(|shard| shard.ends.len()..shard.len()).collect_vec();
            if level.iter().all(Range::is_empty) {
                break;
            }
            while self.shards.iter().zip(&level).any(|(shard, range)| shard.ends.len() < range.end) {
                self.expand(&level);
                progress.status(format!("{} positions", grouped(self.unfolded())));
                self.require_within(limits, plies)?;
            }
            self.levels.push(level);
        }
        Ok(())
    }

    /// One batch of a level.
    fn expand(&mut self, level: &[Range<usize>]) {
        let Self { game, symmetries, shards, .. } = self;
        let posts: Vec<Post> = shards
            .par_iter_mut()
            .enumerate()
            .map(|(number, shard)| shard.expand(level[number].end, side_of(number), game, symmetries))
            .collect();
        // By receiver and by sender.
        let places: Vec<Vec<Vec<u32>>> = shards
            .par_iter_mut()
            .enumerate()
            .map(|(receiver, shard)| {
                let received = posts.iter().map(|post| &post.boards[receiver]);
                received.map(|boards| boards.iter().map(|&board| shard.intern(board)).collect()).collect()
            })
            .collect();
        shards.par_iter_mut().zip(posts).enumerate().for_each(|(sender, (shard, post))| {
            let mut read = [0; SHARDS];
            for receiver in post.routes.into_iter().map(usize::from) {
                shard.moves.push(Id::new(receiver, places[receiver][sender][read[receiver]]));
                read[receiver] += 1;
            }
        });
    }

    fn require_within(&self, limits: Limits, plies: usize) -> Result<()> {
        let moves = self.shards.iter().map(|shard| shard.moves.len()).sum();
        for (count, limit, what) in [
            (self.stored(), limits.positions, "positions after folding by symmetry"),
            (moves, limits.moves, "moves after folding by symmetry"),
            (plies, limits.plies, "plies"),
        ] {
            require!(
                count <= limit,
                "this game is too large to solve: the search stopped at its limit of {} {what}, {plies} plies from the start and after \
                 the moves of {} positions; make the board smaller, or give each side fewer pieces",
                grouped(limit),
                grouped(self.unfolded())
            );
        }
        Ok(())
    }
}
