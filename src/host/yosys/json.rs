//! The netlists that Yosys writes as JSON. They come in here, and nowhere else.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::base::Result;
use crate::host::programs::{ToolError, YOSYS};

/// One end of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bit {
    Net(usize),
    Constant(bool),
    /// An x.
    Unknown,
    /// A z.
    Floating,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Input,
    Output,
    Inout,
}

#[derive(Debug, Default, Deserialize)]
pub struct Attributes {
    #[serde(default)]
    pub top: String,
}

#[derive(Debug, Deserialize)]
pub struct Cell {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub parameters: BTreeMap<String, Value>,
    #[serde(default)]
    pub port_directions: BTreeMap<String, Direction>,
    pub connections: BTreeMap<String, Vec<Bit>>,
}

#[derive(Debug, Deserialize)]
pub struct Port {
    pub bits: Vec<Bit>,
}

#[derive(Debug, Deserialize)]
pub struct Module {
    #[serde(default)]
    attributes: Attributes,
    /// In the order of their declaration.
    pub ports: IndexMap<String, Port>,
    pub cells: IndexMap<String, Cell>,
}

impl<'de> Deserialize<'de> for Bit {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Ok(match Value::deserialize(deserializer)? {
            Value::Number(number) => Self::Net(number.as_u64().unwrap_or(0) as usize),
            level if level == "0" || level == "1" => Self::Constant(level == "1"),
            level if level == "z" => Self::Floating,
            _ => Self::Unknown,
        })
    }
}

impl Cell {
    /// The bits on a port, the lowest first; none if there is no such port.
    pub fn port(&self, name: &str) -> &[Bit] {
        self.connections.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn ports(&self, direction: Direction) -> impl Iterator<Item = &[Bit]> {
        self.port_directions
            .iter()
            .filter(move |(_, own)| **own == direction)
            .map(|(name, _)| self.port(name))
    }

    /// A parameter's digits, the highest first.
    pub fn digits(&self, name: &str) -> &str {
        self.parameters.get(name).and_then(Value::as_str).unwrap_or("")
    }

    pub fn number(&self, name: &str) -> u64 {
        self.digits(name).bytes().fold(0, |number, digit| number << 1 | u64::from(digit == b'1'))
    }
}

impl Module {
    /// The top module of a netlist.
    pub fn parse(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            modules: BTreeMap<String, Module>,
        }
        let unreadable = |cause: String| ToolError::BadOutput { tool: YOSYS, cause };
        let file: File = serde_json::from_slice(json).map_err(|cause| unreadable(cause.to_string()))?;
        let top = file.modules.into_iter().find(|(_, module)| module.attributes.top.contains('1'));
        let (_, module) = top.ok_or_else(|| unreadable("it has no top module".into()))?;
        Ok(module)
    }
}
