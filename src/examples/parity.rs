use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::{Result, require};
use crate::designs::Design;
use crate::host::Host;
use crate::logic::Builder;
use crate::spec::{Answer, Behaviour, Spec, TruthTable};
use crate::targets::{Needs, Origin, Sources, Unit};

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Options {
    /// How many bits are counted [default: 4]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub bits: Option<usize>,
}

impl Design for Options {
    fn name(&self) -> &str {
        "parity"
    }

    fn unit(&self, _host: &dyn Host, _needs: Needs) -> Result<Unit> {
        let bits = self.bits.unwrap_or(4);
        require!((1..=16).contains(&bits), "--bits is {bits}; give 1 to 16");

        let mut builder = Builder::new("parity", "Whether an odd number of bits are set.");
        let data = builder.input("data_i", bits);
        builder.output("odd_o", (1..bits).fold(data.bit(0), |odd, index| odd ^ data.bit(index)));
        let circuit = builder.finish()?;

        // The specification comes from the rules, never from the circuit.
        let rows = (0..1u32 << bits).map(|data| Answer::exactly((data.count_ones() % 2).into(), 1));
        let table = TruthTable { rows: rows.collect() };
        let spec = Spec::new(circuit.interface().clone(), Behaviour::Table(Arc::new(table)));

        // The manifest keeps the options with their defaults filled in.
        let origin = Origin::new(&Self { bits: Some(bits) }, Sources::default());
        Ok(Unit { origin, ..Unit::new("parity", circuit, spec) })
    }
}
