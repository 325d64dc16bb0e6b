//! Yosys, which maps circuits to gates and to FPGAs.

pub mod json;
pub mod mapping;

/// The commands after which every module can be flattened.
pub const FORGET_KEEPING: &str = "setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy";
