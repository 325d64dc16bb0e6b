//! The verbs of truth tables.

use std::path::PathBuf;

use super::shared::Shared;
use crate::designs::table;
use crate::error::Result;
use crate::targets::rom::Placement;
use crate::tools::Report;

#[derive(clap::Subcommand)]
pub enum Table {
    #[command(flatten)]
    Shared(Shared<table::Options>),
    /// Judge the dump of a burned chip, and name the fault that explains any damage
    #[command(mut_arg("file", |file| file.required(true).index(1)))]
    Audit {
        #[command(flatten)]
        table: table::File,
        /// The dump: binary, Intel HEX, S-record, Logisim or $readmemh
        #[arg(index = 2)]
        dump: PathBuf,
        /// Which of several chips it is, from 0 [default: the one that it is most like]
        #[arg(long, value_name = "N")]
        index: Option<usize>,
        #[command(flatten)]
        placement: Placement,
    },
}

impl Table {
    pub fn run(self) -> Result<Report> {
        match self {
            Self::Shared(verb) => verb.run(),
            Self::Audit { table, dump, index, placement } => table.audit(&dump, index, placement),
        }
    }
}
