//! Whatever answers vectors.

use super::{Response, Simulator, Vectors};
use crate::base::Result;

/// A Verilated model, a graph, a ROM image, a board or a shell behind a UART.
pub trait Device {
    fn run(&mut self, inputs: &Vectors) -> Result<Response>;

    /// Brings a clocked device back to how it is at power-up.
    fn restart(&mut self) -> Result<()> {
        Ok(())
    }
}

impl Device for Simulator<'_> {
    fn run(&mut self, inputs: &Vectors) -> Result<Response> {
        Ok(Self::run(self, inputs))
    }

    fn restart(&mut self) -> Result<()> {
        Self::restart(self);
        Ok(())
    }
}

impl<F: FnMut(&Vectors) -> Result<Response>> Device for F {
    fn run(&mut self, inputs: &Vectors) -> Result<Response> {
        self(inputs)
    }
}
