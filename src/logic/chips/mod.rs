//! The library of 74-series chips, which the minimiser, the mapper and the boards all read.
//!
//! The models in `sim/` are written apart from it, and tests hold it against those and against KiCad's symbols.
//! docs/wiring.md says where their figures come from.

mod logic;
mod stock;
mod table;

use std::fmt;
use std::sync::LazyLock;

pub use logic::ChipLogic;
pub use stock::Stock;
pub use table::TYPES;

/// A type of chip, such as the 00, in whichever family.
#[derive(Clone, Copy, Debug)]
pub struct ChipType {
    pub number: &'static str,
    pub what: &'static str,
    /// The longest of the HCT data sheets' maximum delays, at 25 C, 4.5 V and 50 pF.
    pub delay_ns: u32,
    /// Pin names from pin 1 on. `>` marks an output, `^` a three-state output and `=` a pin that works both ways. In a
    /// package of several units, a digit says which.
    pub pins: &'static str,
    pub function: Function,
    /// `None` for a chip with no clock.
    pub clocking: Option<Clocking>,
    /// Wires up what is inside.
    pub die: fn(&mut logic::Die),
}

/// How long a chip's slowest input must be steady before the clock's edge, and after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clocking {
    pub setup_ns: u32,
    pub hold_ns: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Function {
    /// Several equal gates.
    Gates(Gate),
    /// Inverters whose inputs have hysteresis.
    Schmitt,
    Decoder,
    Multiplexer,
    #[strum(to_string = "parity chip")]
    Parity,
    Adder,
    Comparator,
    Buffer,
    Register,
    Counter,
    #[strum(to_string = "shift register")]
    ShiftRegister,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
    ThreeState,
    Bidirectional,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    pub operator: Operator,
    pub inputs: usize,
    pub inverts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// What we design with: CMOS, with inputs that accept a ROM's levels.
    Hct,
    Hc,
    Ls,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogicChip {
    pub chip_type: &'static ChipType,
    pub family: Family,
}

impl PartialEq for ChipType {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for ChipType {}

impl ChipType {
    /// The library must have it.
    pub fn numbered(number: &str) -> &'static Self {
        TYPES.iter().find(|known| known.number == number).expect("the library has the chip")
    }

    /// Its place in [`TYPES`].
    fn index(&self) -> usize {
        TYPES.iter().position(|known| known == self).expect("every chip is in the library")
    }

    pub fn logic(&self) -> &'static ChipLogic {
        static ALL: LazyLock<Vec<ChipLogic>> = LazyLock::new(|| TYPES.iter().map(ChipLogic::of).collect());
        &ALL[self.index()]
    }

    /// The name and the direction of each pin, from pin 1 on. A pin with no mark counts as an input.
    pub fn named_pins(&self) -> impl Iterator<Item = (&'static str, Direction)> + use<> {
        self.pins.split(' ').map(|pin| match pin.split_at(1) {
            (">", name) => (name, Direction::Output),
            ("^", name) => (name, Direction::ThreeState),
            ("=", name) => (name, Direction::Bidirectional),
            _ => (pin, Direction::Input),
        })
    }

    pub fn has_pin(&self, name: &str) -> bool {
        self.named_pins().any(|(own, _)| own == name)
    }

    /// Whether it has outputs that can be switched off.
    pub fn can_float(&self) -> bool {
        self.pins.contains(['^', '='])
    }

    /// Whether at most one of its outputs is low at a time.
    pub fn is_one_low(&self) -> bool {
        self.function == Function::Decoder && self.has_pin("/Y0")
    }

    pub fn gate(&self) -> Option<Gate> {
        if let Function::Gates(gate) = self.function { Some(gate) } else { None }
    }

    /// For a package of gates, how many it holds.
    pub fn outputs(&self) -> usize {
        self.pins.matches('>').count()
    }

    /// Whether its outputs are the stronger ones. The 245's are not, as TI makes it.
    pub fn is_bus_driver(&self) -> bool {
        self.pins.contains('^')
    }
}

impl Gate {
    pub const INVERTER: Self = Self { operator: Operator::And, inputs: 1, inverts: true };

    /// The level at which to tie this gate's spare inputs so that it acts as the narrower gate `guest`; `None` if it
    /// cannot.
    pub fn idle_level_as(self, guest: Self) -> Option<bool> {
        match self.operator {
            _ if guest.inputs > self.inputs => None,
            Operator::Xor if guest.inputs == 1 => Some(guest.inverts),
            _ if self.inverts != guest.inverts => None,
            operator if operator == guest.operator || guest.inputs == 1 => Some(operator == Operator::And),
            _ => None,
        }
    }

    /// Bit `k` is the output when the inputs spell `k`.
    pub fn truth(self) -> u16 {
        let outputs = (0..1u32 << self.inputs).rev().map(|row| match self.operator {
            Operator::And => row.count_ones() as usize == self.inputs,
            Operator::Or => row != 0,
            Operator::Xor => row.count_ones() % 2 == 1,
        });
        outputs.fold(0, |truth, output| truth << 1 | u16::from(output != self.inverts))
    }
}

impl Family {
    const ALL: [Self; 3] = [Self::Hct, Self::Hc, Self::Ls];

    fn prefix(self) -> &'static str {
        match self {
            Self::Hct => "74HCT",
            Self::Hc => "74HC",
            Self::Ls => "74LS",
        }
    }
}

impl LogicChip {
    /// By a name such as `74HCT00`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_uppercase();
        Family::ALL.into_iter().find_map(|family| {
            let number = name.strip_prefix(family.prefix())?;
            Some(Self { chip_type: TYPES.iter().find(|known| known.number == number)?, family })
        })
    }

    pub fn hct(chip_type: &'static ChipType) -> Self {
        Self { chip_type, family: Family::Hct }
    }
}

impl fmt::Display for LogicChip {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.family.prefix(), self.chip_type.number)
    }
}
