//! Parsing types, declarations, functions and tasks.

use super::Result;
use super::parser::Parser;
use super::tree::{Base, DataType, Declaration, Declarator, Direction, Role, Routine, Selector};

fn built_in_type<'a>(keyword: &str) -> Option<Base<'a>> {
    let (width, is_signed, is_two_state) = match keyword {
        "reg" | "logic" => (1, false, false),
        "bit" => (1, false, true),
        "byte" => (8, true, true),
        "shortint" => (16, true, true),
        "int" => (32, true, true),
        "longint" => (64, true, true),
        "integer" => (32, true, false),
        "time" => (64, false, false),
        "real" | "realtime" => return Some(Base::Real),
        "string" => return Some(Base::Implicit),
        _ => return None,
    };
    Some(Base::Integer { width, is_signed, is_two_state })
}

impl<'a> Parser<'a, '_> {
    pub fn is_at_type_keyword(&self) -> bool {
        built_in_type(self.peek()).is_some()
            || matches!(self.peek(), "enum" | "struct" | "union" | "signed" | "unsigned")
    }

    /// Whether the name that comes next is that of a type. It is if another name follows it, and is no instance's.
    fn is_at_named_type(&self) -> bool {
        let past_dimensions = |mut distance: usize| {
            let mut depth = 0;
            while depth > 0 && !self.ahead(distance).text.is_empty() || self.ahead(distance).is("[") {
                depth += i32::from(self.ahead(distance).is("[")) - i32::from(self.ahead(distance).is("]"));
                distance += 1;
            }
            distance
        };
        self.is_name(self.ahead(0))
            && self.is_name(self.ahead(past_dimensions(if self.ahead(1).is("::") { 3 } else { 1 })))
    }

    pub fn is_at_declaration(&self) -> bool {
        const STARTS: [&str; 13] = [
            "input",
            "output",
            "inout",
            "wire",
            "tri",
            "uwire",
            "parameter",
            "localparam",
            "typedef",
            "var",
            "const",
            "automatic",
            "static",
        ];
        STARTS.contains(&self.peek()) || self.is_at_type_keyword() || self.is_at_named_type()
    }

    pub fn data_type(&mut self) -> Result<DataType<'a>> {
        let mut is_signed = None;
        let base = if let Some(base) = built_in_type(self.peek()) {
            self.advance();
            base
        } else if self.accept("enum") {
            let inner = self.nested(Self::data_type)?;
            self.expect("{")?;
            Base::Enum(Box::new(inner), self.list("}", Self::declarator)?)
        } else if self.accept("struct") {
            self.accept("packed");
            is_signed = self.signing();
            Base::Struct(self.nested(Self::fields)?)
        } else if self.peek() == "union" {
            return self.unsupported("use a struct or a plain vector");
        } else if self.is_at_named_type() {
            Base::Named(self.reference()?)
        } else {
            Base::Implicit
        };
        Ok(DataType { base, is_signed: self.signing().or(is_signed), dimensions: self.dimensions()? })
    }

    fn signing(&mut self) -> Option<bool> {
        matches!(self.peek(), "signed" | "unsigned").then(|| self.advance().text == "signed")
    }

    fn fields(&mut self) -> Result<Vec<Declaration<'a>>> {
        self.expect("{")?;
        let mut fields = Vec::new();
        while !self.accept("}") {
            fields.push(self.declaration()?);
        }
        Ok(fields)
    }

    pub fn dimensions(&mut self) -> Result<Vec<Selector<'a>>> {
        std::iter::from_fn(|| (self.peek() == "[").then(|| self.selector())).collect()
    }

    fn declarator(&mut self) -> Result<Declarator<'a>> {
        let line = self.line();
        let name = self.name()?;
        let dimensions = self.dimensions()?;
        Ok(Declarator {
            name,
            line,
            dimensions,
            value: self.accept("=").then(|| self.expression()).transpose()?,
        })
    }

    /// A declaration up to its first name.
    pub fn declaration_head(&mut self) -> Result<Declaration<'a>> {
        let directions =
            [("input", Direction::Input), ("output", Direction::Output), ("inout", Direction::Inout)];
        let direction =
            directions.into_iter().find(|(word, _)| self.accept(word)).map(|(_, direction)| direction);
        let roles = [
            ("wire", Role::Net),
            ("tri", Role::Net),
            ("uwire", Role::Net),
            ("parameter", Role::Parameter),
            ("localparam", Role::LocalParameter),
            ("typedef", Role::Typedef),
        ];
        let role = roles.into_iter().find(|(word, _)| self.accept(word)).map(|(_, role)| role);
        while self.accept_any(&["var", "const", "automatic", "static"]) {}
        let data_type = self.data_type()?;
        self.skip_delay()?;
        let usual = if matches!(data_type.base, Base::Implicit) { Role::Net } else { Role::Variable };
        Ok(Declaration { role: role.unwrap_or(usual), direction, data_type, names: Vec::new() })
    }

    /// Parses a declaration, up to and including its semicolon.
    pub fn declaration(&mut self) -> Result<Declaration<'a>> {
        let head = self.declaration_head()?;
        let names = self.separated(Self::declarator)?;
        self.expect(";")?;
        Ok(Declaration { names, ..head })
    }

    pub fn declarations(&mut self) -> Result<Vec<Declaration<'a>>> {
        std::iter::from_fn(|| self.is_at_declaration().then(|| self.declaration())).collect()
    }

    /// The declarations in a header, up to and past its closing bracket. One with no direction has that of the one
    /// before it, or at first the `direction` that is given.
    pub fn header_declarations(&mut self, mut direction: Option<Direction>) -> Result<Vec<Declaration<'a>>> {
        let mut declarations: Vec<Declaration> = Vec::new();
        self.list(")", |parser| {
            if declarations.is_empty() || parser.is_at_declaration() || parser.peek() == "[" {
                let head = parser.declaration_head()?;
                direction = head.direction.or(direction);
                declarations.push(Declaration { direction, ..head });
            }
            let last = declarations.len() - 1;
            declarations[last].names.push(parser.declarator()?);
            Ok(())
        })?;
        Ok(declarations)
    }

    pub fn routine(&mut self) -> Result<Routine<'a>> {
        let keyword = self.advance().text;
        let is_automatic = self.accept("automatic");
        self.accept("static");
        let data_type =
            (keyword == "function" && !self.accept("void")).then(|| self.data_type()).transpose()?;
        let line = self.line();
        let name = self.name()?;
        let result = data_type.map(|data_type| Declaration {
            role: Role::Variable,
            direction: None,
            data_type,
            names: vec![Declarator { name, line, dimensions: Vec::new(), value: None }],
        });
        let mut declarations =
            if self.accept("(") { self.header_declarations(Some(Direction::Input))? } else { Vec::new() };
        self.expect(";")?;
        declarations.extend(self.declarations()?);
        let statements = self.statements_until(&format!("end{keyword}"))?;
        Ok(Routine { name, is_automatic, result, declarations, statements })
    }
}
