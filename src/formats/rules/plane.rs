//! Where a game's cells lie, and the sets of cells that follow from that. Each set is a mask.

use itertools::Itertools;

use super::file::{Lists, ListsOr, Word, choose, count, pairs};
use crate::base::{Result, invalid, require};
use crate::logic::bits;

const MOST_CELLS: usize = 64;
/// Coordinates that differ by less are the same, so that 0.1 + 0.2 is 0.3.
const TOLERANCE: f64 = 1e-9;
/// Right and down.
const ORTHOGONAL: [Point; 4] = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
/// The first two make a square grid one of hexagons.
const DIAGONAL: [Point; 4] = [[1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0]];

/// Coordinates: x grows to the right, and y downwards.
type Point = [f64; 2];

pub struct Plane {
    points: Vec<Point>,
    is_grid: bool,
}

impl Plane {
    pub fn grid(Word(text): &Word) -> Result<Self> {
        let sizes = text.split(['x', 'X', '×']).map(|size| size.trim().parse::<usize>());
        let Some([Ok(columns @ 1..), Ok(rows @ 1..)]) = sizes.collect_array() else {
            return Err(invalid!("write the columns and the rows, as in \"5x4\""));
        };
        require_few(columns.saturating_mul(rows))?;
        let points =
            itertools::iproduct!(0..rows, 0..columns).map(|(row, column)| [column as f64, row as f64]);
        Ok(Self { points: points.collect(), is_grid: true })
    }

    pub fn points(lists: &Lists<f64>) -> Result<Self> {
        let plane = Self { points: pairs(lists, "[[0, 0], [1, 0]]")?, is_grid: false };
        require_few(plane.size())?;
        require!(
            plane.points.iter().flatten().all(|place| place.is_finite()),
            "a point is at no finite place; give numbers"
        );
        for (cell, &point) in plane.points.iter().enumerate() {
            let first = plane.cell_at(point).unwrap_or(cell);
            require!(first == cell, "squares {} and {} are at the same point; move one", first + 1, cell + 1);
        }
        Ok(plane)
    }

    pub fn size(&self) -> usize {
        self.points.len()
    }

    /// How many cells each row has, if they were given as a grid.
    pub fn columns_of_grid(&self) -> Option<usize> {
        self.is_grid.then(|| self.points.iter().filter(|[_, row]| *row == 0.0).count())
    }

    /// The column and the row of each cell, counting only those in which some cell lies.
    pub fn drawn(&self) -> Vec<(u32, u32)> {
        let [columns, rows] = [0, 1].map(|axis| {
            let values = self.points.iter().map(|point| point[axis]).collect_vec();
            let distinct = values.iter().copied().sorted_by(f64::total_cmp).dedup().collect_vec();
            values.into_iter().map(move |value| distinct.partition_point(|&other| other < value) as u32)
        });
        columns.zip(rows).collect()
    }

    fn cell_at(&self, [x, y]: Point) -> Option<usize> {
        self.points
            .iter()
            .position(|point| (point[0] - x).abs() < TOLERANCE && (point[1] - y).abs() < TOLERANCE)
    }

    /// For each cell, the mask of the cells that lie at one of the `offsets` from it.
    pub fn shifted(&self, offsets: &[Point]) -> Vec<u64> {
        let targets = self.points.iter().enumerate().map(|(cell, [x, y])| {
            let cells = offsets.iter().filter_map(|[right, down]| self.cell_at([x + right, y + down]));
            cells.fold(0, |targets, target| targets | 1 << target) & !(1 << cell)
        });
        targets.collect()
    }

    /// For each cell, the mask of all other cells.
    pub fn all_others(&self) -> Vec<u64> {
        (0..self.size()).map(|cell| bits::mask(self.size()) & !(1 << cell)).collect()
    }

    pub fn single_cells(&self) -> Vec<Vec<u64>> {
        (0..self.size()).map(|cell| vec![1 << cell]).collect()
    }

    /// The cells of each column, the lowest first.
    pub fn columns(&self) -> Vec<Vec<u64>> {
        let cells =
            self.drawn().into_iter().zip(0..).sorted_by_key(|&((column, row), _)| (column, u32::MAX - row));
        let columns = cells.chunk_by(|&((column, _), _)| column);
        columns.into_iter().map(|(_, cells)| cells.map(|(_, cell)| 1 << cell).collect()).collect()
    }

    /// The top, the bottom, the left and the right.
    pub fn borders(&self) -> [u64; 4] {
        let drawn = self.drawn();
        let cells = || (0..drawn.len()).map(|cell| (drawn[cell], 1 << cell));
        let borders = [
            cells().min_set_by_key(|&((_, row), _)| row),
            cells().max_set_by_key(|&((_, row), _)| row),
            cells().min_set_by_key(|&((column, _), _)| column),
            cells().max_set_by_key(|&((column, _), _)| column),
        ];
        borders.map(|border| border.iter().map(|(_, cell)| cell).sum())
    }

    /// For each cell, the mask of its neighbours, as the key `edges` gives them.
    pub fn neighbours(&self, edges: &ListsOr<i64, String>) -> Result<Vec<u64>> {
        let lists = match edges {
            ListsOr::Lists(lists) => lists,
            ListsOr::Other(word) => {
                require!(self.is_grid, "with points, list the pairs of squares, as in [[1, 2], [2, 3]]");
                let diagonals = choose(word, [("orthogonal", 0), ("hex", 2), ("king", 4)]);
                let diagonals = diagonals
                    .map_err(|cause| cause.hint("or list pairs of squares, as in [[1, 2], [2, 3]]"))?;
                return Ok(self.shifted(&[&ORTHOGONAL, &DIAGONAL[..diagonals]].concat()));
            }
        };
        let mut neighbours = vec![0; self.size()];
        for [a, b] in pairs(&self.cells(lists)?, "[[1, 2], [2, 3]]")? {
            require!(a != b, "square {} is joined to itself; name two squares", a + 1);
            neighbours[a] |= 1 << b;
            neighbours[b] |= 1 << a;
        }
        Ok(neighbours)
    }

    /// The winning lines, as the key `line` gives them.
    pub fn lines(&self, line: &ListsOr<i64, i64>) -> Result<Vec<u64>> {
        let mask = |cells: &Vec<usize>| cells.iter().map(|cell| 1 << cell).sum();
        let length = match line {
            ListsOr::Other(length) => *length,
            ListsOr::Lists(lists) => {
                require!(
                    !lists.is_empty() && !lists.contains(&Vec::new()),
                    "a list is empty; write as in [[1, 2, 3], [4, 5, 6]]"
                );
                require!(
                    lists.iter().all(|line| line.iter().all_unique()),
                    "a line has a square twice; name each once"
                );
                return Ok(self.cells(lists)?.iter().map(mask).collect());
            }
        };
        require!(self.is_grid, "with points, list the squares of each line, as in [[1, 2, 3], [4, 5, 6]]");
        let longest =
            self.drawn().iter().map(|&(column, row)| column.max(row) as usize + 1).max().unwrap_or(1);
        let length = count(length, 1..=longest)?;
        let directions = [ORTHOGONAL[0], ORTHOGONAL[2], DIAGONAL[0], DIAGONAL[2]];
        let runs = itertools::iproduct!(&self.points, directions).filter_map(|([x, y], [right, down])| {
            let steps = (0..length).map(|step| step as f64);
            steps.map(|step| self.cell_at([x + step * right, y + step * down])).collect::<Option<Vec<_>>>()
        });
        Ok(runs.map(|run| mask(&run)).collect())
    }

    /// The indices of cells that are given by their numbers.
    fn cells(&self, lists: &Lists<i64>) -> Result<Lists<usize>> {
        let index = |&number: &i64| {
            count(number, 1..=self.size())
                .map(|number| number - 1)
                .map_err(|cause| cause.hint("squares count from 1"))
        };
        lists.iter().map(|list| list.iter().map(index).collect()).collect()
    }
}

fn require_few(cells: usize) -> Result<()> {
    require!(
        cells <= MOST_CELLS,
        "this board has {cells} squares, and the limit is {MOST_CELLS}; make it smaller"
    );
    Ok(())
}
