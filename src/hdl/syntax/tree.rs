//! The syntax tree of the Verilog and SystemVerilog that describe circuits.

use super::{Level, Line};

#[derive(Clone, Debug)]
pub struct Number {
    /// The lowest first.
    pub bits: Vec<Level>,
    pub is_signed: bool,
    pub sizing: Sizing,
    /// Whether it is a decimal such as `10`, which may have been meant as binary.
    pub looks_binary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizing {
    Sized,
    Unsized,
    /// A literal such as `'1`, whose one bit fills any width.
    Fill,
}

#[derive(Clone, Debug)]
pub struct Expr<'a> {
    pub line: Line,
    pub term: Box<Term<'a>>,
}

#[derive(Clone, Debug)]
pub enum Term<'a> {
    Number(Number),
    Real(f64),
    Name(&'a str),
    /// `package::name`.
    Packaged(&'a str, &'a str),
    Member(Expr<'a>, &'a str),
    Select(Expr<'a>, Selector<'a>),
    Unary(Unary, Expr<'a>),
    Binary(Binary, Expr<'a>, Expr<'a>),
    Conditional(Expr<'a>, Expr<'a>, Expr<'a>),
    Concat(Vec<Expr<'a>>),
    Repeat(Expr<'a>, Expr<'a>),
    Call(Expr<'a>, Vec<Expr<'a>>),
    System(&'a str, Vec<Expr<'a>>),
    /// To a width or a type.
    Cast(Expr<'a>, Expr<'a>),
    /// `'{a, b}`, `'{name: a}` or `'{default: a}`.
    Pattern(Vec<(Option<Expr<'a>>, Expr<'a>)>),
    Inside(Expr<'a>, Vec<Expr<'a>>),
    /// `[low:high]` in a set.
    Between(Expr<'a>, Expr<'a>),
    Type(DataType<'a>),
}

#[derive(Clone, Debug)]
pub enum Selector<'a> {
    Index(Expr<'a>),
    Range(Expr<'a>, Expr<'a>),
    /// `[start +: width]` if it `rises`, else `[start -: width]`.
    Part {
        start: Expr<'a>,
        width: Expr<'a>,
        rises: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Plus,
    Minus,
    Complement,
    Not,
    Reduce(Gate),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Bitwise(Gate),
    Logical(Gate),
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight { keeps_sign: bool },
    Less,
    Equal(Matching),
}

/// What two values make of each other's x and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    /// `==`: they make the answer x.
    Plain,
    /// `===` and `case`: they match only their like.
    Exact,
    /// `==?` and `inside`: on the right they match anything.
    Wildcard,
    /// `casez`: a z on either side matches anything.
    IgnoringZ,
    /// `casex`: so does an x.
    IgnoringX,
}

#[derive(Clone, Debug, Default)]
pub struct DataType<'a> {
    pub base: Base<'a>,
    pub is_signed: Option<bool>,
    /// The packed ones.
    pub dimensions: Vec<Selector<'a>>,
}

#[derive(Clone, Debug, Default)]
pub enum Base<'a> {
    /// None is named.
    #[default]
    Implicit,
    Integer {
        width: usize,
        is_signed: bool,
        is_two_state: bool,
    },
    Real,
    Named(Expr<'a>),
    Enum(Box<DataType<'a>>, Vec<Declarator<'a>>),
    Struct(Vec<Declaration<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
    Inout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Net,
    Variable,
    Parameter,
    LocalParameter,
    Typedef,
}

#[derive(Clone, Debug)]
pub struct Declaration<'a> {
    pub role: Role,
    pub direction: Option<Direction>,
    pub data_type: DataType<'a>,
    pub names: Vec<Declarator<'a>>,
}

#[derive(Clone, Debug)]
pub struct Declarator<'a> {
    pub name: &'a str,
    pub line: Line,
    /// The unpacked ones.
    pub dimensions: Vec<Selector<'a>>,
    pub value: Option<Expr<'a>>,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub line: Line,
    pub action: Box<Action<'a>>,
}

#[derive(Debug)]
pub enum Action<'a> {
    Nothing,
    Block {
        name: Option<&'a str>,
        declarations: Vec<Declaration<'a>>,
        statements: Vec<Statement<'a>>,
    },
    Assign {
        target: Expr<'a>,
        value: Expr<'a>,
        is_blocking: bool,
    },
    If(Expr<'a>, Statement<'a>, Statement<'a>),
    Case(Case<'a, Statement<'a>>),
    /// `for`, `while` and `forever`; `do` too, whose first pass `is_certain`.
    Loop {
        condition: Expr<'a>,
        body: Statement<'a>,
        step: Statement<'a>,
        is_certain: bool,
    },
    Repeat(Expr<'a>, Statement<'a>),
    /// Of a task, or of a function whose result is dropped.
    Call(Expr<'a>),
    Leave(Exit<'a>, Option<Expr<'a>>),
    Delayed(Statement<'a>),
}

/// What `return`, `break`, `continue` or `disable` leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit<'a> {
    Routine,
    Loop,
    Pass,
    Named(&'a str),
}

#[derive(Debug)]
pub struct Case<'a, Body> {
    pub matching: Matching,
    pub selector: Expr<'a>,
    pub arms: Vec<(Vec<Expr<'a>>, Body)>,
    pub default: Option<Body>,
}

/// A function or a task.
#[derive(Debug)]
pub struct Routine<'a> {
    pub name: &'a str,
    pub is_automatic: bool,
    /// A function's result is a variable with its name.
    pub result: Option<Declaration<'a>>,
    /// The declarations that have a direction are the arguments.
    pub declarations: Vec<Declaration<'a>>,
    pub statements: Vec<Statement<'a>>,
}

/// What an `always` block waits for.
#[derive(Debug)]
pub enum Trigger<'a> {
    /// `@*`: what it reads, but for what only its functions and tasks read.
    Star,
    /// `always_comb`: all that it reads.
    Everything,
    Changes(Vec<Expr<'a>>),
    /// Each signal, with whether its rising edge is meant.
    Edges(Vec<(Expr<'a>, bool)>),
}

/// What is given for a port or a parameter.
#[derive(Clone, Debug)]
pub struct Argument<'a> {
    pub name: Option<&'a str>,
    pub value: Option<Expr<'a>>,
}

#[derive(Debug)]
pub struct Instance<'a> {
    pub module: &'a str,
    pub parameters: Vec<Argument<'a>>,
    /// With the range of an array of instances.
    pub declarator: Declarator<'a>,
    pub connections: Vec<Argument<'a>>,
    /// Whether it has `.*`.
    pub connects_by_name: bool,
}

/// The body of a module, a package or a generate block.
#[derive(Debug, Default)]
pub struct Block<'a> {
    pub name: Option<&'a str>,
    pub items: Vec<Item<'a>>,
}

#[derive(Debug)]
pub enum Item<'a> {
    Declaration(Declaration<'a>),
    /// All of a package.
    Import(Line, &'a str),
    Routine(Routine<'a>),
    Assign(Expr<'a>, Expr<'a>),
    Always(Trigger<'a>, Statement<'a>),
    Initial(Statement<'a>),
    Instance(Instance<'a>),
    Block(Block<'a>),
    If(Expr<'a>, Block<'a>, Block<'a>),
    Case(Case<'a, Block<'a>>),
    For {
        variable: &'a str,
        start: Expr<'a>,
        condition: Expr<'a>,
        next: Expr<'a>,
        body: Block<'a>,
    },
}

#[derive(Debug)]
pub struct Module<'a> {
    pub line: Line,
    pub ports: Vec<&'a str>,
    pub body: Block<'a>,
    /// The names that anything but an `initial` block may assign to.
    pub assigned: rustc_hash::FxHashSet<&'a str>,
}

impl<'a> Expr<'a> {
    pub fn new(line: Line, term: Term<'a>) -> Self {
        Self { line, term: Box::new(term) }
    }

    /// The names that it would assign to, if it were a target.
    pub fn roots(&self) -> Vec<&'a str> {
        match &*self.term {
            Term::Name(name) => vec![name],
            Term::Member(whole, name) => [whole.roots(), vec![name]].concat(),
            Term::Select(whole, _) => whole.roots(),
            Term::Concat(parts) => parts.iter().flat_map(Self::roots).collect(),
            _ => Vec::new(),
        }
    }
}

impl<'a> Statement<'a> {
    pub fn new(line: Line, action: Action<'a>) -> Self {
        Self { line, action: Box::new(action) }
    }
}
