//! Packing rectangles into a strip, each as high up as it will go.

use super::drawing::{Point, point};

pub struct Skyline {
    width: i32,
    /// The lower edge of the filled area, as steps sorted by x. A step lies at depth `y`, from its `x` to the next step's.
    steps: Vec<Point>,
}

impl Skyline {
    pub fn new(width: i32) -> Self {
        Self { width, steps: vec![Point::default()] }
    }

    /// The top left corner that a rectangle would get. One that is wider than the strip goes below all the rest.
    pub fn spot(&self, size: Point) -> Point {
        let mut best = point(0, i32::MAX);
        for (index, step) in self.steps.iter().enumerate() {
            if index > 0 && step.x + size.x > self.width {
                break;
            }
            let covered = self.steps[index..].iter().take_while(|other| other.x < step.x + size.x);
            let top = covered.map(|other| other.y).max().unwrap_or(step.y);
            if top < best.y {
                best = point(step.x, top);
            }
        }
        best
    }

    /// Adds a rectangle, and gives its top left corner.
    pub fn place(&mut self, size: Point) -> Point {
        let corner = self.spot(size);
        let right = corner.x + size.x;
        let first = self.steps.partition_point(|step| step.x < corner.x);
        let end = self.steps.partition_point(|step| step.x <= right);
        let beyond = point(right, self.steps[end - 1].y);
        self.steps.splice(first..end, [point(corner.x, corner.y + size.y), beyond]);
        self.steps.dedup_by_key(|step| step.y);
        corner
    }

    pub fn depth(&self) -> i32 {
        self.steps.iter().map(|step| step.y).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn rectangles_stay_in_the_strip_and_never_overlap() {
        let mut random = crate::base::Rng::with_seed(1);
        let mut skyline = Skyline::new(40);
        let sizes = (0..200).map(|_| point(random.i32(1..15), random.i32(1..15))).collect_vec();
        let rects = sizes
            .iter()
            .map(|&size| (skyline.place(size), size))
            .map(|(at, size)| (at, at + size))
            .collect_vec();
        assert!(rects.iter().all(|(_, max)| max.x <= 40 && max.y <= skyline.depth()));
        for [a, b] in rects.iter().array_combinations() {
            assert!(a.1.x <= b.0.x || b.1.x <= a.0.x || a.1.y <= b.0.y || b.1.y <= a.0.y, "{a:?} {b:?}");
        }
    }
}
