//! Random Verilog modules, from a seed.

use fastrand::Rng;
use itertools::Itertools;

/// The data inputs of every module take so many bits.
pub const INPUT_BITS: usize = 9;
pub const OUTPUT_BITS: usize = 16;

#[derive(Clone)]
struct Signal {
    name: String,
    /// As declared: `[left:right]`.
    range: [i32; 2],
}

pub struct Writer {
    rng: Rng,
    /// What an expression may read.
    signals: Vec<Signal>,
    memories: Vec<String>,
    functions: Vec<String>,
    text: String,
}

impl Signal {
    fn width(&self) -> i32 {
        (self.range[0] - self.range[1]).abs() + 1
    }

    fn lowest(&self) -> i32 {
        self.range[0].min(self.range[1])
    }
}

impl Writer {
    /// The module `m`, with the ports `clk`, `rst_n` and `set` if it `is_clocked`, then `a`, `b`, `c` and `y`.
    pub fn module(seed: u64, is_clocked: bool) -> String {
        let mut writer = Self {
            rng: Rng::with_seed(seed),
            signals: Vec::new(),
            memories: Vec::new(),
            functions: Vec::new(),
            text: String::new(),
        };
        let inputs = [("a", 4), ("b", 3), ("c", 2)].map(|(name, width)| {
            let (declaration, signal) = writer.declaration(name, width);
            writer.signals.push(signal);
            format!("input {declaration}")
        });
        let controls = if is_clocked { "input clk, input rst_n, input set, " } else { "" };
        writer.text = format!(
            "module m({controls}{}, output [{}:0] y);\n  integer k;\n",
            inputs.join(", "),
            OUTPUT_BITS - 1
        );
        for index in 0..writer.rng.usize(2..6) {
            match writer.rng.usize(..if is_clocked { 8 } else { 5 }) {
                0 => writer.memory(index),
                1 => writer.function(index),
                2 => writer.wire(index),
                3 | 4 => writer.block(index),
                _ => writer.register(index),
            }
        }
        if is_clocked {
            writer.register(9);
        }
        let last = writer.signals.last().unwrap().name.clone();
        let [high, low] = [0; 2].map(|_| writer.expression(3));
        writer.text
            + &format!(
                "  assign y[15:12] = {last};\n  assign y[11:6] = {high};\n  assign y[5:0] = {low};\nendmodule\n"
            )
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    fn declaration(&mut self, name: &str, width: i32) -> (String, Signal) {
        let lowest = [0, 0, 0, 1, 3, -2][self.rng.usize(..6)];
        let range = if self.rng.usize(..5) == 0 {
            [lowest, lowest + width - 1]
        } else {
            [lowest + width - 1, lowest]
        };
        let sign = self.pick(&["", "", "signed "]);
        (format!("{sign}[{}:{}] {name}", range[0], range[1]), Signal { name: name.into(), range })
    }

    /// Its digits are 0, 1 and now and then one of the `odd` ones.
    fn number(&mut self, width: usize, odd: &str) -> String {
        let digit =
            |rng: &mut Rng| {
                rng.choice(odd.chars().collect_vec())
                    .filter(|_| rng.usize(..4) == 0)
                    .unwrap_or(if rng.bool() { '1' } else { '0' })
            };
        let digits: String = (0..width).map(|_| digit(&mut self.rng)).collect();
        format!("{width}'{}b{digits}", self.pick(&["", "", "s"]))
    }

    fn any_number(&mut self, odd: &str) -> String {
        let width = self.rng.usize(1..7);
        self.number(width, odd)
    }

    /// A signal, or a part of it that may lie outside it.
    fn part_of(&mut self, signal: &Signal, depth: usize) -> String {
        let name = &signal.name;
        let [first, second] = [0; 2].map(|_| signal.lowest() + self.rng.i32(0..signal.width()));
        let (low, high) = (first.min(second), first.max(second));
        match self.rng.usize(..if depth == 0 { 7 } else { 10 }) {
            0 => format!("{name}[{first}]"),
            1 if signal.range[0] >= signal.range[1] => format!("{name}[{high}:{low}]"),
            1 => format!("{name}[{low}:{high}]"),
            7 | 8 => format!("{name}[{}]", self.index()),
            9 => format!(
                "{name}[{} {}: {}]",
                self.index(),
                self.pick(&["+", "-"]),
                self.rng.i32(1..=signal.width().min(3))
            ),
            _ => name.clone(),
        }
    }

    fn index(&mut self) -> String {
        self.pick(&["a", "b", "c", "b ^ c", "$unsigned(b)", "$signed(c)"]).into()
    }

    fn expression(&mut self, depth: usize) -> String {
        let signal = self.signals[self.rng.usize(..self.signals.len())].clone();
        if depth == 0 {
            return if self.rng.usize(..5) == 0 { self.any_number("") } else { self.part_of(&signal, 0) };
        }
        let [x, y, z] = [0; 3].map(|_| {
            let depth = self.rng.usize(..depth);
            self.expression(depth)
        });
        match self.rng.usize(..20) {
            0..=4 => format!("({x} {} {y})", self.pick(&["+", "-", "*", "&", "|", "^", "~^", "+", "-"])),
            5 => format!("({x} {} {y})", self.pick(&["/", "%"])),
            6 | 7 => format!(
                "({x} {} {y})",
                self.pick(&["<", "<=", ">", ">=", "==", "!=", "===", "!==", "&&", "||"])
            ),
            8 | 9 => format!("({x} {} {y})", self.pick(&["<<", ">>", ">>>", "<<<"])),
            10 => format!("({}({x}))", self.pick(&["~", "-", "!", "&", "|", "^", "~&", "~|", "~^", "+"])),
            11 => format!("({x} ? {y} : {z})"),
            12 => format!("({x} ? {y} : {})", self.any_number("x")),
            13 => format!("{{{x}, {{{}{{{y}}}}}}}", self.rng.usize(1..3)),
            14 => format!("{}({x})", self.pick(&["$signed", "$unsigned"])),
            15 => format!("({x} ** {})", self.pick(&["2'd2", "c", "2'd3"])),
            16 => format!("({x} {} {})", self.pick(&["<", "==", ">="]), self.rng.i32(-3..9)),
            17 if !self.functions.is_empty() => {
                format!("{}({x}, {y})", self.rng.choice(&self.functions).unwrap())
            }
            17 | 18 if !self.memories.is_empty() => {
                {
                    // Icarus 11 wraps a narrow index round into an array that does not start at 0. Such a module is refused.
                    format!("{}[({}) + 0]", self.rng.choice(self.memories.clone()).unwrap(), self.index())
                }
            }
            _ => self.part_of(&signal, depth),
        }
    }

    /// It assigns to the `target` with this `operator`.
    fn statement(&mut self, target: &Signal, operator: &str, depth: usize) -> String {
        if depth == 0 {
            return format!("{} {operator} {};", self.part_of(target, 1), self.expression(2));
        }
        let [first, second, third] = [0; 3].map(|_| {
            let depth = self.rng.usize(..depth);
            self.statement(target, operator, depth)
        });
        let value = self.expression(2);
        match self.rng.usize(..7) {
            0 => format!("begin if ({value}) {first} end"),
            1 | 2 => format!("if ({value}) {first} else {second}"),
            3 => format!("begin {first} {second} end"),
            4 => {
                let counter = format!("k{depth}");
                let bit = format!("{}[{counter}]", target.name);
                format!(
                    "for ({counter} = -1; {counter} < 3; {counter} = {counter} + 1) {bit} {operator} {value} > {counter};"
                )
            }
            _ => {
                let (keyword, odd) = [
                    ("case", ""),
                    ("casez", "?z"),
                    ("casex", "x?"),
                    ("unique case", ""),
                    ("priority casez", "?"),
                ][self.rng.usize(..5)];
                let pragma = self.pick(&["", "", "// synopsys full_case parallel_case"]);
                let [one, two, three] = [3, 3, 2].map(|width| self.number(width, odd));
                let default = if self.rng.bool() { format!("default: {third}") } else { String::new() };
                format!(
                    "{keyword} ({value}) {pragma}\n      {one}: {first}\n      {two}, {three}: {second}\n      {default}\n    endcase"
                )
            }
        }
    }

    fn variable(&mut self, name: &str) -> (String, Signal) {
        let width = self.rng.i32(1..8);
        self.declaration(name, width)
    }

    fn wire(&mut self, index: usize) {
        let (declaration, signal) = self.variable(&format!("w{index}"));
        let value = self.expression(3);
        self.text += &format!("  wire {declaration} = {value};\n");
        self.signals.push(signal);
    }

    fn block(&mut self, index: usize) {
        let (declaration, signal) = self.variable(&format!("v{index}"));
        let first = self.expression(2);
        self.signals.push(signal.clone());
        let body = self.statement(&signal, "=", 2);
        // It reads an input whatever else it does, or it would never run.
        let start = format!("{0} = {{a, b, c}}; {0} = {first};", signal.name);
        self.text += &format!(
            "  reg {declaration};\n  always @* begin : block{index}\n    integer k1, k2;\n    {start}\n    {body}\n  end\n"
        );
    }

    fn function(&mut self, index: usize) {
        let (declaration, result) = self.variable(&format!("f{index}"));
        let arguments = ["a", "b"].map(|name| self.variable(name));
        let own = arguments.iter().map(|(_, signal)| signal.clone()).collect();
        let outer = (std::mem::replace(&mut self.signals, own), std::mem::take(&mut self.memories));
        let (first, body) = (self.expression(2), self.statement(&result, "=", 2));
        (self.signals, self.memories) = outer;
        self.text += &format!(
            "  function {declaration}(input {}, input {});\n    integer k1, k2;\n    reg [1:0] c;\n    begin\n    c = a; {} = {first};\n    {body}\n    end\n  endfunction\n",
            arguments[0].0, arguments[1].0, result.name
        );
        self.functions.push(result.name);
    }

    fn memory(&mut self, index: usize) {
        let (declaration, signal) = self.variable(&format!("t{index}"));
        let low = self.rng.i32(-5..3);
        let high = low + self.rng.i32(1..18);
        let [left, right] = if self.rng.bool() { [low, high] } else { [high, low] };
        let (end, factor) = (high + self.rng.i32(-1..2), self.rng.i32(-5..9));
        let name = signal.name;
        self.text += &format!(
            "  reg {declaration} [{left}:{right}];\n  initial for (k = {low}; k <= {end}; k = k + 1) {name}[k] = k * k + k / 2 * {factor};\n"
        );
        self.memories.push(name);
    }

    fn register(&mut self, index: usize) {
        let (declaration, signal) = self.variable(&format!("q{index}"));
        let [start, cleared, set] = [0; 3].map(|_| self.number(signal.width() as usize, ""));
        self.signals.push(signal.clone());
        let name = &signal.name;
        let body = format!("begin {name} <= {name} + c; {} end", self.statement(&signal, "<=", 2));
        let (clear, raise) =
            (format!("if (!rst_n) {name} <= {cleared}; else"), format!("if (set) {name} <= {set}; else"));
        let (initial, events, head) = match self.rng.usize(..6) {
            0 => (format!(" = {start}"), "", String::new()),
            1 => (format!(" = {start}"), "", clear),
            2 => (format!(" = {start}"), " or negedge rst_n", clear),
            3 => (format!(" = {start}"), " or posedge set", raise),
            4 => (format!(" = {start}"), " or posedge set or negedge rst_n", format!("{clear} {raise}")),
            _ => (format!(" = {start}"), " or negedge rst_n or posedge set", format!("{raise} {clear}")),
        };
        self.text += &format!(
            "  reg {declaration}{initial};\n  always @(posedge clk{events}) begin : step{index}\n    integer k1, k2;\n    {head} {body}\n  end\n"
        );
    }
}
