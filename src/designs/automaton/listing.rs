//! One of a level's tables, as a lookup or as searched LUTs.

use crate::base::Result;
use crate::logic::{Builder, Circuit, Cut, Expr, Interface, Port, Table};
use crate::minimize::{Cost, Purpose, Request, minimize_rows};

/// A shorter table stays one, and can be read.
const MOST_ROWS_READABLE: usize = 32;

const ABOUT: &str = "A table, as LUTs that a search has found. It is right on the addresses that can come, and says anything on the others.";

/// How the tables are written.
#[derive(Clone, Copy)]
pub struct Style {
    /// The search that is spent on each row, if the rows that are not listed do not matter.
    pub steps_for_a_row: Option<u64>,
    /// The most LUTs from one register to the next, if the tables may have registers.
    pub depth: Option<usize>,
}

/// Something that is right only `delay` edges after it was asked.
pub struct Delayed<T> {
    pub value: T,
    pub delay: usize,
}

pub struct Listing<'a> {
    pub width: usize,
    pub rows: Vec<(u64, u128)>,
    /// The comment for a value.
    pub meaning: &'a dyn Fn(u128) -> String,
}

impl Listing<'_> {
    /// Adds the signal `name`, which is as the rows have it at `address`. If other addresses do not matter, it comes
    /// from a `module` of searched LUTs.
    pub fn add(
        self,
        builder: &mut Builder,
        [module, name]: [&str; 2],
        address: Expr,
        style: Style,
    ) -> Result<Delayed<Expr>> {
        let Self { width, rows, meaning } = self;
        let Some(steps) = style.steps_for_a_row.filter(|_| rows.len() > MOST_ROWS_READABLE) else {
            let table = Table::new(width, 0, rows).annotate(|_, value| meaning(value));
            return Ok(Delayed { value: builder.lookup(name, address, table), delay: 0 });
        };
        let request = Request {
            cost: Cost::Lut4,
            steps: steps * rows.len() as u64,
            seed: 1,
            purpose: Purpose::OnTheWay,
        };
        let graph = minimize_rows(address.width(), width, &rows, request);
        let mut interface = Interface::clockless(
            vec![Port::new("address_i", address.width())],
            vec![Port::new("value_o", width)],
        );
        let instance = format!("{name}_table");
        let cut = style.depth.map(|depth| graph.cut(depth)).filter(|cut| cut.gaps > 0);
        let Some(Cut { graph, gaps, delay }) = cut else {
            let table = Circuit::from_graph(module, ABOUT, &interface, &graph)?;
            let [value] = builder.instance(&instance, &table, &[&address], [name]);
            return Ok(Delayed { value, delay: 0 });
        };
        interface.inputs.push(Port::new("partial_i", gaps));
        interface.outputs.push(Port::new("partial_o", gaps));
        let table = Circuit::from_graph(module, ABOUT, &interface, &graph)?;
        builder.comment(format!(
            "The table is too deep for one cycle. Its partial results are registered, and it is right after {delay} edges."
        ));
        let [partial_q, partial_d] = ["q", "d"].map(|side| format!("{name}_partial_{side}"));
        let partial = builder.register(&partial_q, gaps);
        let [value, next] = builder.instance(&instance, &table, &[&address, &partial], [name, &partial_d]);
        builder.update(&partial_q, partial.like(0), Expr::constant(1, 1), next);
        Ok(Delayed { value, delay })
    }
}
