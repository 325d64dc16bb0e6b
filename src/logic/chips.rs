//! The library of 74-series chips, which the minimiser, the mapper and the boards all read.
//!
//! The models in `sim/` are written apart from it, and tests hold it against those and against KiCad's symbols.
//! docs/wiring.md says where their figures come from.

use std::fmt;

/// A type of chip, such as the 00, in whichever family.
#[derive(Debug, PartialEq, Eq)]
pub struct ChipType {
    pub number: &'static str,
    pub what: &'static str,
    /// The HCT data sheet's maximum at 25 C, 4.5 V and 50 pF.
    pub delay_ns: u32,
    /// Pin names from pin 1 on; outputs are marked `>`. In a package of gates, a digit says which gate.
    pub pins: &'static str,
    pub function: Function,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// Several equal gates.
    Gates(Gate),
    /// Inverters whose inputs have hysteresis.
    Schmitt,
    /// At most one output is low at a time.
    Decoder,
    Parity,
    /// Four selectors with one select line.
    Multiplexer,
    /// Like the register, it has the stronger outputs of a bus driver.
    Buffer,
    Register,
    /// Flip-flops with asynchronous controls, and standard outputs.
    FlipFlops,
    Counter,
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

const QUAD: &str = "1A 1B >1Y 2A 2B >2Y GND >3Y 3A 3B >4Y 4A 4B VCC";
const QUAD_NOR: &str = ">1Y 1A 1B >2Y 2A 2B GND 3A 3B >3Y 4A 4B >4Y VCC";
const TRIPLE: &str = "1A 1B 2A 2B 2C >2Y GND >3Y 3A 3B 3C >1Y 1C VCC";
const DUAL: &str = "1A 1B NC 1C 1D >1Y GND >2Y 2A 2B NC 2C 2D VCC";
const HEX: &str = "1A >1Y 2A >2Y 3A >3Y GND >4Y 4A >5Y 5A >6Y 6A VCC";

const fn row(
    number: &'static str,
    what: &'static str,
    delay_ns: u32,
    function: Function,
    pins: &'static str,
) -> ChipType {
    ChipType { number, what, delay_ns, pins, function }
}

const fn plain(operator: Operator, inputs: usize) -> Function {
    Function::Gates(Gate { operator, inputs, inverts: false })
}

const fn inverting(operator: Operator, inputs: usize) -> Function {
    Function::Gates(Gate { operator, inputs, inverts: true })
}

pub const TYPES: &[ChipType] = &[
    row("00", "four 2-input NAND gates", 19, inverting(Operator::And, 2), QUAD),
    row("02", "four 2-input NOR gates", 19, inverting(Operator::Or, 2), QUAD_NOR),
    row("04", "six inverters", 19, inverting(Operator::And, 1), HEX),
    row("08", "four 2-input AND gates", 25, plain(Operator::And, 2), QUAD),
    row("10", "three 3-input NAND gates", 30, inverting(Operator::And, 3), TRIPLE),
    row("11", "three 3-input AND gates", 30, plain(Operator::And, 3), TRIPLE),
    row("14", "six Schmitt-trigger inverters", 38, Function::Schmitt, HEX),
    row("20", "two 4-input NAND gates", 28, inverting(Operator::And, 4), DUAL),
    row("21", "two 4-input AND gates", 30, plain(Operator::And, 4), DUAL),
    row("27", "three 3-input NOR gates", 30, inverting(Operator::Or, 3), TRIPLE),
    row("32", "four 2-input OR gates", 24, plain(Operator::Or, 2), QUAD),
    row(
        "74",
        "two flip-flops with set and reset",
        40,
        Function::FlipFlops,
        "/1RD 1D 1CP /1SD >1Q >/1Q GND >/2Q >2Q /2SD 2CP 2D /2RD VCC",
    ),
    row("86", "four 2-input XOR gates", 32, plain(Operator::Xor, 2), QUAD),
    row(
        "138",
        "3-to-8 decoder",
        40,
        Function::Decoder,
        "A0 A1 A2 /E1 /E2 E3 >/Y7 GND >/Y6 >/Y5 >/Y4 >/Y3 >/Y2 >/Y1 >/Y0 VCC",
    ),
    row(
        "154",
        "4-to-16 decoder",
        35,
        Function::Decoder,
        ">/Y0 >/Y1 >/Y2 >/Y3 >/Y4 >/Y5 >/Y6 >/Y7 >/Y8 >/Y9 >/Y10 GND >/Y11 >/Y12 >/Y13 >/Y14 >/Y15 /E0 /E1 A3 A2 A1 A0 VCC",
    ),
    row(
        "157",
        "four 2-to-1 multiplexers",
        37,
        Function::Multiplexer,
        "S 1A 1B >1Y 2A 2B >2Y GND >3Y 3B 3A >4Y 4B 4A /E VCC",
    ),
    row(
        "163",
        "4-bit counter",
        49,
        Function::Counter,
        "/MR CP D0 D1 D2 D3 CEP GND /PE CET >Q3 >Q2 >Q1 >Q0 >TC VCC",
    ),
    row(
        "273",
        "8-bit register with reset",
        34,
        Function::FlipFlops,
        "/MR >Q0 D0 D1 >Q1 >Q2 D2 D3 >Q3 GND CP >Q4 D4 D5 >Q5 >Q6 D6 D7 >Q7 VCC",
    ),
    row("280", "9-bit parity", 45, Function::Parity, "I6 I7 NC I8 >EVEN >ODD GND I0 I1 I2 I3 I4 I5 VCC"),
    row(
        "541",
        "8-bit buffer",
        30,
        Function::Buffer,
        "/OE1 A0 A1 A2 A3 A4 A5 A6 A7 GND >Y7 >Y6 >Y5 >Y4 >Y3 >Y2 >Y1 >Y0 /OE2 VCC",
    ),
    row(
        "574",
        "8-bit register",
        36,
        Function::Register,
        "/OE D0 D1 D2 D3 D4 D5 D6 D7 GND CP >Q7 >Q6 >Q5 >Q4 >Q3 >Q2 >Q1 >Q0 VCC",
    ),
];

impl ChipType {
    pub fn gate(&self) -> Option<Gate> {
        if let Function::Gates(gate) = self.function { Some(gate) } else { None }
    }

    /// For a package of gates, how many it holds.
    pub const fn outputs(&self) -> usize {
        let (mut count, mut place) = (0, 0);
        while place < self.pins.len() {
            count += (self.pins.as_bytes()[place] == b'>') as usize;
            place += 1;
        }
        count
    }

    pub fn is_bus_driver(&self) -> bool {
        matches!(self.function, Function::Buffer | Function::Register)
    }
}

/// How many of a gate one package holds. The library must have such a package.
pub const fn in_a_package(operator: Operator, inputs: usize, inverts: bool) -> i32 {
    let mut row = 0;
    loop {
        if let Function::Gates(gate) = TYPES[row].function
            && gate.operator as u8 == operator as u8
            && gate.inputs == inputs
            && gate.inverts == inverts
        {
            return TYPES[row].outputs() as i32;
        }
        row += 1;
    }
}

impl Gate {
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
