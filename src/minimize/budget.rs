//! Work is counted in steps and not in time, so that a search gives the same result on every machine.

/// The steps that are left for one piece of work. A step takes about as long as one gate on one block of rows.
#[derive(Debug)]
pub struct Budget {
    left: u64,
}

impl Budget {
    pub fn new(steps: u64) -> Self {
        Self { left: steps }
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    /// Counts some steps as taken. Gives `None` once none are left.
    pub fn spend(&mut self, steps: u64) -> Option<()> {
        self.left = self.left.saturating_sub(steps);
        (self.left > 0).then_some(())
    }
}
