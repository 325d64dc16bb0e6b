//! The tic-tac-toe machine inside a rust-hdl design, with a clocked wheel. Prints the Verilog.

use ludogate::{Design, Result};
use rust_hdl_core::prelude::*;

/// The machine, with a wheel that turns at each clock edge while `spin` is high.
#[derive(LogicBlock)]
pub struct Arcade {
    /// Turns the wheel.
    pub clock: Signal<In, Clock>,
    /// High while the wheel is to turn.
    pub spin: Signal<In, Bit>,
    /// X on bits 0-8, O on bits 9-17, and on bit 18 whether the machine starts.
    pub sensors: Signal<In, Bits<19>>,
    /// The move on bits 0-8, then won, lost, draw and fault.
    pub lamps: Signal<Out, Bits<13>>,
    wheel: Wheel,
    machine: ludogate::Block<23, 13>,
}

impl Logic for Arcade {
    #[hdl_gen]
    fn update(&mut self) {
        self.wheel.clock.next = self.clock.val();
        self.wheel.spin.next = self.spin.val();
        self.machine.inputs.next =
            bit_cast::<23, 19>(self.sensors.val()) | (bit_cast::<23, 4>(self.wheel.square.val()) << 19);
        self.lamps.next = self.machine.outputs.val();
    }
}

/// Counts from 1 to 9. rust-hdl's core has no flip-flop, so this gives its own Verilog.
#[derive(LogicBlock, Default)]
struct Wheel {
    clock: Signal<In, Clock>,
    spin: Signal<In, Bit>,
    square: Signal<Out, Bits<4>>,
}

impl Logic for Wheel {
    fn update(&mut self) {
        if self.clock.pos_edge() && self.spin.val() {
            self.square.next = (self.square.val().to_u64() % 9 + 1).into();
        }
    }

    fn connect(&mut self) {
        self.square.connect();
    }

    fn hdl(&self) -> Verilog {
        Verilog::Custom(
            "initial square = 0;\nalways @(posedge clock) if (spin) square <= square == 9 ? 1 : square + 1;"
                .into(),
        )
    }
}

impl Arcade {
    /// Connected, and ready to simulate or to turn into Verilog.
    pub fn new() -> Result<Self> {
        let circuit = Design::built_in(["tictactoe", "--form", "logic"])?.circuit()?;
        let (clock, spin, sensors, lamps, wheel) = Default::default();
        let mut arcade =
            Self { clock, spin, sensors, lamps, wheel, machine: ludogate::Block::new(&circuit)? };
        arcade.connect_all();
        Ok(arcade)
    }
}

fn main() -> Result<()> {
    Arcade::new().map(|arcade| println!("{}", generate_verilog(&arcade)))
}
