//! Parsing modules and what stands in them.

use super::parser::Parser;
use super::token::Kind;
use super::tree::{
    Action, Argument, Binary, Block, Declaration, Declarator, Expr, Gate, Instance, Item, Module, Number,
    Role, Term, Trigger, Unary,
};
use super::{Level, Result, refuse};

const GATES: [&str; 12] =
    ["and", "or", "xor", "nand", "nor", "xnor", "buf", "not", "bufif0", "bufif1", "notif0", "notif1"];

fn bit<'a>(place: &Expr, level: Level) -> Expr<'a> {
    Expr::new(place.line, Term::Number(Number::of_bits(vec![level])))
}

impl<'a> Parser<'a, '_> {
    /// A module or a package.
    pub fn module(&mut self) -> Result<Module<'a>> {
        let keyword = self.advance();
        self.accept_any(&["automatic", "static"]);
        self.name()?;
        let mut items = Vec::new();
        while self.peek() == "import" {
            self.item(&mut items)?;
        }
        if self.accept("#") {
            self.expect("(")?;
            for declaration in self.header_declarations(None)? {
                let role =
                    if declaration.role == Role::LocalParameter { declaration.role } else { Role::Parameter };
                items.push(Item::Declaration(Declaration { role, ..declaration }));
            }
        }
        let ports = if self.accept("(") { self.ports(&mut items)? } else { Vec::new() };
        self.expect(";")?;
        let end = if keyword.is("package") { "endpackage" } else { "endmodule" };
        while !self.accept(end) {
            if self.ahead(0).kind == Kind::End {
                return self.unexpected(end);
            }
            self.item(&mut items)?;
        }
        let assigned = std::mem::take(&mut self.assigned);
        Ok(Module { line: keyword.line, ports, body: Block { name: None, items }, assigned })
    }

    /// What stands outside all modules.
    pub fn loose_items(&mut self) -> Result<Block<'a>> {
        let mut items = Vec::new();
        while self.ahead(0).kind != Kind::End {
            if !self.is_at_declaration()
                && !matches!(self.peek(), "import" | "function" | "task" | "timeunit" | "timeprecision" | ";")
            {
                return self.unexpected("\"module\"");
            }
            self.item(&mut items)?;
        }
        Ok(Block { name: None, items })
    }

    fn ports(&mut self, items: &mut Vec<Item<'a>>) -> Result<Vec<&'a str>> {
        if !self.is_at_declaration() {
            return self.list(")", Self::name);
        }
        let declarations = self.header_declarations(None)?;
        let names = declarations.iter().flat_map(|ports| &ports.names).map(|port| port.name).collect();
        items.extend(declarations.into_iter().map(Item::Declaration));
        Ok(names)
    }

    fn item(&mut self, items: &mut Vec<Item<'a>>) -> Result<()> {
        let line = self.line();
        if self.is_name(self.ahead(0)) && self.ahead(1).is(":") {
            self.skip_past(":")?;
        }
        match self.peek() {
            ";" | "generate" | "endgenerate" => drop(self.advance()),
            "genvar" | "timeunit" | "timeprecision" => self.skip_past(";")?,
            keyword @ ("specify" | "property" | "sequence") => self.skip_past(&format!("end{keyword}"))?,
            "assert" | "assume" | "cover" => self.skip_assertion()?,
            "final" => self.skip_past("final").and_then(|()| self.statement()).map(drop)?,
            "import" => {
                self.advance();
                items.extend(self.list(";", |parser| {
                    let package = parser.name()?;
                    parser.expect("::")?;
                    parser.advance();
                    Ok(Item::Import(line, package))
                })?);
            }
            "function" | "task" => items.push(Item::Routine(self.routine()?)),
            "assign" => {
                self.advance();
                self.skip_delay()?;
                items.extend(self.list(";", Self::continuous_assignment)?);
            }
            "supply0" | "supply1" => items.push(self.supply()?),
            "always" | "always_ff" | "always_comb" | "always_latch" => {
                items.push(Item::Always(self.trigger()?, self.statement()?))
            }
            "initial" => {
                self.advance();
                self.is_in_initial = true;
                items.push(Item::Initial(self.statement()?));
                self.is_in_initial = false;
            }
            "begin" => items.push(Item::Block(self.generate_block()?)),
            "if" => items.push(self.generate_if()?),
            "case" => items.push(Item::Case(self.case(Self::generate_block)?)),
            "for" => items.push(self.generate_for()?),
            "defparam" => return self.unsupported("give the value in the instance, as in #(.NAME(1))"),
            "wand" | "wor" | "triand" | "trior" | "tri0" | "tri1" | "trireg" | "pullup" | "pulldown"
            | "event" => {
                return self.unsupported("use a wire, and assign it in one place");
            }
            gate if GATES.contains(&gate) => {
                self.advance();
                self.skip_delay()?;
                items.extend(self.list(";", |parser| parser.gate(gate))?.into_iter().flatten());
            }
            _ if self.ahead(0).kind == Kind::System => self.skip_past(";")?,
            _ if self.is_at_instance() => items.extend(self.instances()?),
            _ if self.is_at_declaration() => items.push(Item::Declaration(self.declaration()?)),
            _ => return self.unexpected("a declaration, an assign, an always or an instance"),
        }
        Ok(())
    }

    fn continuous_assignment(&mut self) -> Result<Item<'a>> {
        let target = self.nested(Self::postfix)?;
        self.note_assigned(&target);
        self.expect("=")?;
        Ok(Item::Assign(target, self.expression()?))
    }

    fn supply(&mut self) -> Result<Item<'a>> {
        let fill = if self.advance().is("supply1") { "'1" } else { "'0" };
        let mut nets = self.declaration()?;
        for net in &mut nets.names {
            net.value = Some(Expr::new(net.line, Term::Number(Number::fill(fill))));
        }
        Ok(Item::Declaration(nets))
    }

    fn trigger(&mut self) -> Result<Trigger<'a>> {
        let keyword = self.advance();
        if keyword.is("always_comb") || keyword.is("always_latch") {
            return Ok(Trigger::Everything);
        }
        if !self.accept("@") {
            refuse!(
                keyword.line,
                "an always block with no @ cannot be built; write always @* or always @(posedge clk)"
            );
        }
        if self.peek().contains('*') {
            self.advance();
            return Ok(Trigger::Star);
        }
        if !self.accept("(") {
            return Ok(Trigger::Changes(vec![self.reference()?]));
        }
        if self.accept("*") {
            return self.expect(")").map(|()| Trigger::Star);
        }
        let (mut edges, mut changes) = (Vec::new(), Vec::new());
        while edges.len() + changes.len() == 0 || self.accept_any(&["or", ","]) {
            let rises = self.peek() == "posedge";
            if self.accept_any(&["posedge", "negedge"]) {
                edges.push((self.expression()?, rises));
            } else {
                changes.push(self.expression()?);
            }
        }
        self.expect(")")?;
        match (edges.is_empty(), changes.is_empty()) {
            (true, _) => Ok(Trigger::Changes(changes)),
            (_, true) => Ok(Trigger::Edges(edges)),
            _ => refuse!(
                keyword.line,
                "this always block waits for both edges and levels; give each signal posedge or negedge"
            ),
        }
    }

    /// A built-in gate, as an assignment to each of its outputs.
    fn gate(&mut self, kind: &str) -> Result<Vec<Item<'a>>> {
        let line = self.line();
        if self.peek() != "(" {
            self.name()?;
        }
        let is_array = !self.dimensions()?.is_empty();
        self.expect("(")?;
        let mut outputs = self.list(")", Self::expression)?;
        let is_three_state = kind.contains("if");
        if outputs.len() < 2 || is_three_state && outputs.len() != 3 {
            refuse!(line, "this {kind} has the wrong number of pins");
        }
        let mut inputs = outputs.split_off(if matches!(kind, "buf" | "not") { outputs.len() - 1 } else { 1 });
        if is_array && is_three_state {
            refuse!(
                line,
                "an array of {kind} gates is not supported; write assign y = enable ? a : 8'bz, or a generate loop"
            );
        }
        // An array of gates works on whole vectors, as an assignment does, but a single bit goes to every gate.
        for input in inputs.iter_mut().filter(|_| is_array) {
            let gates = Expr::new(line, Term::System("$bits", vec![outputs[0].clone()]));
            *input = Expr::new(line, Term::Repeat(gates, input.clone()));
        }
        let enable = inputs.pop_if(|_| is_three_state);
        let gate = [("and", Gate::And), ("xor", Gate::Xor), ("xnor", Gate::Xor)]
            .into_iter()
            .find(|(name, _)| kind.ends_with(name));
        let operator = Binary::Bitwise(gate.map_or(Gate::Or, |(_, gate)| gate));
        let mut value = inputs.remove(0);
        for input in inputs {
            value = Expr::new(line, Term::Binary(operator, value, input));
        }
        if kind.starts_with('n') || kind == "xnor" {
            value = Expr::new(line, Term::Unary(Unary::Complement, value));
        }
        if let Some(enable) = enable {
            let off = bit(&enable, Level::Z);
            let (high, low) = if kind.ends_with('1') { (value, off) } else { (off, value) };
            value = Expr::new(line, Term::Conditional(enable, high, low));
        }
        outputs.iter().for_each(|output| self.note_assigned(output));
        Ok(outputs.into_iter().map(|output| Item::Assign(output, value.clone())).collect())
    }

    fn is_at_instance(&self) -> bool {
        let end =
            (2..).find(|&distance| matches!(self.ahead(distance).text, ";" | "=" | "," | "")).unwrap_or(2);
        let has_pins = self.ahead(2).is("(")
            || (3..end).any(|distance| self.ahead(distance).is("(") && self.ahead(distance - 1).is("]"));
        self.is_name(self.ahead(0)) && (self.ahead(1).is("#") || self.is_name(self.ahead(1)) && has_pins)
    }

    fn instances(&mut self) -> Result<Vec<Item<'a>>> {
        let module = self.name()?;
        let parameters = if !self.accept("#") {
            Vec::new()
        } else if self.accept("(") {
            self.list(")", Self::argument)?
        } else {
            vec![Argument { name: None, value: Some(self.postfix()?) }]
        };
        self.list(";", |parser| {
            let line = parser.line();
            let declarator =
                Declarator { name: parser.name()?, line, dimensions: parser.dimensions()?, value: None };
            parser.expect("(")?;
            let mut connections = parser.list(")", Self::argument)?;
            let connects_by_name =
                connections.extract_if(.., |argument| argument.name == Some("*")).count() > 0;
            Ok(Item::Instance(Instance {
                module,
                parameters: parameters.clone(),
                declarator,
                connections,
                connects_by_name,
            }))
        })
    }

    fn argument(&mut self) -> Result<Argument<'a>> {
        let line = self.line();
        let optional = |parser: &mut Self| {
            (!matches!(parser.peek(), "," | ")")).then(|| parser.expression()).transpose()
        };
        if !self.accept(".") {
            return Ok(Argument { name: None, value: optional(self)? });
        }
        let name = if self.accept("*") { "*" } else { self.name()? };
        if !self.accept("(") {
            return Ok(Argument { name: Some(name), value: Some(Expr::new(line, Term::Name(name))) });
        }
        let value = optional(self)?;
        self.expect(")")?;
        Ok(Argument { name: Some(name), value })
    }

    fn generate_block(&mut self) -> Result<Block<'a>> {
        self.nested(|parser| {
            let mut block = Block::default();
            if !parser.accept("begin") {
                return parser.item(&mut block.items).map(|()| block);
            }
            block.name = parser.label()?;
            while !parser.accept("end") {
                parser.item(&mut block.items)?;
            }
            parser.label()?;
            Ok(block)
        })
    }

    fn generate_if(&mut self) -> Result<Item<'a>> {
        self.advance();
        let condition = self.bracketed()?;
        let yes = self.generate_block()?;
        Ok(Item::If(
            condition,
            yes,
            if self.accept("else") { self.generate_block()? } else { Block::default() },
        ))
    }

    fn generate_for(&mut self) -> Result<Item<'a>> {
        let line = self.advance().line;
        self.expect("(")?;
        self.accept("genvar");
        let variable = self.name()?;
        self.expect("=")?;
        let start = self.expression()?;
        self.expect(";")?;
        let condition = self.expression()?;
        self.expect(";")?;
        let Action::Assign { value: next, .. } = self.assignment()? else {
            refuse!(line, "this for loop needs a step")
        };
        self.expect(")")?;
        Ok(Item::For { variable, start, condition, next, body: self.generate_block()? })
    }
}
