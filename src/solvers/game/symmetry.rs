//! Turning and mirroring a board.

use itertools::Itertools;

use crate::logic::bits;
use crate::solvers::game::rules::Board;

/// A permutation of the cells.
#[derive(Clone)]
pub struct Symmetry {
    /// A table for each byte of a mask of cells, from that byte's value to the mask of those cells' images.
    bytes: Vec<[u64; 256]>,
}

impl Symmetry {
    /// `images` has the cell to which each cell goes.
    pub fn new(images: Vec<usize>) -> Self {
        let bytes = images.chunks(8).map(|images| {
            std::array::from_fn(|byte| {
                bits::ones(byte as u64).filter_map(|bit| images.get(bit)).map(|image| 1 << image).sum()
            })
        });
        Self { bytes: bytes.collect() }
    }

    /// The turns and reflections that take these points onto themselves, and move at least one.
    pub fn of_points(points: &[(u32, u32)]) -> Vec<Self> {
        let (right, bottom) =
            points.iter().fold((0, 0), |far, point| (point.0.max(far.0), point.1.max(far.1)));
        let ways = itertools::iproduct!([false, true], [false, true], [false, true]);
        let permutations = ways.filter_map(|(flips_across, flips_down, transposes)| {
            let images = points.iter().map(|&(column, row)| {
                let column = if flips_across { right - column } else { column };
                let row = if flips_down { bottom - row } else { row };
                let image = if transposes { (row, column) } else { (column, row) };
                points.iter().position(|&point| point == image)
            });
            images.collect::<Option<Vec<usize>>>()
        });
        permutations.unique().filter(|images| !images.is_sorted()).map(Self::new).collect()
    }

    #[inline]
    pub fn apply_to_mask(&self, cells: u64) -> u64 {
        self.bytes
            .iter()
            .zip(cells.to_le_bytes())
            .fold(0, |image, (table, byte)| image | table[usize::from(byte)])
    }

    #[inline]
    pub fn apply(&self, board: Board) -> Board {
        Board { x: self.apply_to_mask(board.x), o: self.apply_to_mask(board.o) }
    }
}

/// A board and its images.
#[inline]
pub fn orbit(symmetries: &[Symmetry], board: Board) -> impl Iterator<Item = Board> {
    std::iter::once(board).chain(symmetries.iter().map(move |symmetry| symmetry.apply(board)))
}

/// The one board that stands for a whole orbit.
#[inline]
pub fn fold(symmetries: &[Symmetry], board: Board) -> Board {
    orbit(symmetries, board).fold(board, Board::min)
}
