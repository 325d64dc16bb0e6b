//! Where each control takes the cursor.

use itertools::Itertools;

use crate::verify::monitor::{ARROWS, DOWN, LEFT, RIGHT, UP};

/// The column and the row of each place that the cursor can be: the squares, and then the level if there is one.
pub struct Stops(Vec<(u32, u32)>);

impl Stops {
    /// The level has a row of its own below the squares.
    pub fn new(points: &[(u32, u32)], has_levels: bool) -> Self {
        let (columns, rows): (Vec<u32>, Vec<u32>) = points.iter().copied().unzip();
        let [last_column, last_row] = [columns, rows].map(|places| places.into_iter().max().unwrap_or(0));
        Self(points.iter().copied().chain(has_levels.then_some((last_column / 2, last_row + 1))).collect())
    }

    /// Left and right follow the order of reading, so they reach every stop of any board. Up and down go to the nearest
    /// stop of the next row. Any other control goes to the stop with the next number. All go round at the ends.
    pub fn after(&self, stop: usize, control: usize) -> usize {
        let count = self.0.len();
        let (column, row) = self.0[stop];
        let nearest_by = |distance: &dyn Fn((u32, u32)) -> (u32, u32)| {
            (0..count)
                .filter(|&other| other != stop)
                .min_by_key(|&other| distance(self.0[other]))
                .unwrap_or(stop)
        };
        // Distances wrap round, so what lies behind comes after all that lies ahead.
        let reading_order = |(column, row): (u32, u32)| row << u16::BITS | column;
        let here = reading_order((column, row));
        match control {
            UP => nearest_by(&|(x, y)| (row.wrapping_sub(y + 1), x.abs_diff(column))),
            DOWN => nearest_by(&|(x, y)| (y.wrapping_sub(row + 1), x.abs_diff(column))),
            LEFT => nearest_by(&|point| (here.wrapping_sub(reading_order(point)), 0)),
            RIGHT => nearest_by(&|point| (reading_order(point).wrapping_sub(here), 0)),
            _ => (stop + 1) % count,
        }
    }

    /// For each arrow and each stop of the cursor, the stops from which that arrow leads to it.
    pub fn sources(&self) -> [Vec<Vec<usize>>; 4] {
        let stops = 0..self.0.len();
        ARROWS.map(|arrow| {
            let sources =
                |target: usize| stops.clone().filter(|&stop| self.after(stop, arrow) == target).collect();
            stops.clone().map(sources).collect()
        })
    }

    /// The fewest presses of some `controls` that lead from one stop to another.
    pub fn route(&self, from: usize, to: usize, controls: &[usize]) -> Vec<usize> {
        let onward = |&stop: &usize| controls.iter().map(move |&control| self.after(stop, control));
        let stops = pathfinding::directed::bfs::bfs(&from, onward, |&stop| stop == to)
            .expect("every stop can be reached");
        let control = |(stop, next): (usize, usize)| {
            controls.iter().copied().find(|&control| self.after(stop, control) == next)
        };
        stops.into_iter().tuple_windows().filter_map(control).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(stops: &Stops, stop: usize) -> [usize; 4] {
        ARROWS.map(|arrow| stops.after(stop, arrow))
    }

    #[test]
    fn arrows_go_where_they_point_and_round_at_the_ends() {
        let grid = itertools::iproduct!(0..3, 0..3).map(|(row, column)| (column, row)).collect_vec();
        assert_eq!(targets(&Stops::new(&grid, false), 4), [1, 7, 3, 5]);
        assert_eq!(targets(&Stops::new(&grid, false), 2), [8, 5, 1, 3]);
        assert_eq!(targets(&Stops::new(&grid, true), 8), [5, 9, 7, 9]);
        let corners_and_centre = Stops::new(&[(0, 0), (0, 2), (2, 2), (2, 0), (1, 1)], false);
        assert_eq!(targets(&corners_and_centre, 3), [2, 4, 0, 4]);
    }
}
