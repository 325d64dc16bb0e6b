//! Running blocks that wait for edges.
//!
//! The clock is the one edge whose signal the block does not read. The others are asynchronous controls. The block is
//! run once for each choice of which of those are active, which shows what each does to each bit.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Runner;
use super::process::{Assigned, Reading};
use crate::hdl::draft::{Driver, FlipFlop, Meaning};
use crate::hdl::flaw::Flaw;
use crate::hdl::syntax::tree::{Expr, Statement};
use crate::hdl::syntax::{Line, Result, refuse};
use crate::hdl::value::{self, Bit};
use crate::logic::{Literal, bits};

const MOST_CONTROLS: usize = 4;

/// A signal whose edge a block waits for.
#[derive(Clone, Copy)]
struct Edge {
    bit: usize,
    reading: Reading,
    rises: bool,
}

impl Edge {
    /// It is 1 after the edge.
    fn active(self) -> Literal {
        self.reading.placeholder.value.inverted_if(!self.rises)
    }
}

/// A block's clock and controls.
struct Edges {
    line: Line,
    clock: Edge,
    controls: Vec<Edge>,
}

impl<'a> Runner<'a> {
    pub fn run_clocked(
        &mut self,
        process: usize,
        edges: &'a [(Expr<'a>, bool)],
        body: &'a Statement<'a>,
    ) -> Result<()> {
        let edges = self.sort_edges(edges, body)?;
        // By bit, and then by the set of controls that are active. `None` keeps the old value.
        let mut outcomes: BTreeMap<usize, (Vec<Option<Bit>>, bool)> = BTreeMap::new();
        let choices = 1 << edges.controls.len();
        for choice in 0..choices {
            for (index, control) in edges.controls.iter().enumerate() {
                let level = Literal::constant((choice >> index & 1 == 1) == control.rises);
                self.readings
                    .insert(control.bit, Reading { placeholder: Bit::known(level), ..control.reading });
            }
            let changes = self.changes(body)?;
            for Assigned { bit, blocking, nonblocking } in self.by_bit(&changes) {
                let old = self.old_value(bit, body.line);
                let early = blocking.over(&mut self.draft.graph, old);
                let next = nonblocking.over(&mut self.draft.graph, early);
                let (nexts, is_blocking) = outcomes.entry(bit).or_insert((vec![None; choices], false));
                nexts[choice] = Some(next).filter(|&next| next != old);
                *is_blocking |= blocking.when != Literal::FALSE;
            }
        }
        self.readings.retain(|bit, _| edges.controls.iter().all(|control| control.bit != *bit));
        for (bit, (nexts, is_blocking)) in outcomes {
            let stored = self.add_flip_flop(&edges, bit, &nexts)?;
            let blocking_process = is_blocking.then_some(process);
            self.add_driver(
                bit,
                Driver { bit: stored, line: body.line, is_continuous: false, blocking_process },
            )?;
        }
        for (bit, reading) in std::mem::take(&mut self.readings) {
            self.draft.bind(reading.placeholder, Meaning::Sampled { bit, process });
        }
        Ok(())
    }

    fn sort_edges(&mut self, signals: &'a [(Expr<'a>, bool)], body: &'a Statement<'a>) -> Result<Edges> {
        let line = body.line;
        let mut edges = Vec::new();
        for (signal, rises) in signals {
            let lowest = self.evaluate_alone(signal)?.0.first().copied();
            let found = self.readings.drain().find(|(_, reading)| Some(reading.placeholder) == lowest);
            let Some((bit, reading)) = found else {
                refuse!(line, "posedge and negedge need a signal; give the expression a wire")
            };
            edges.push(Edge { bit, reading, rises: *rises });
        }
        if let [clock] = edges[..] {
            return Ok(Edges { line, clock, controls: Vec::new() });
        }
        self.changes(body)?;
        let (controls, clocks): (Vec<Edge>, Vec<Edge>) =
            edges.into_iter().partition(|edge| self.readings.contains_key(&edge.bit));
        match clocks[..] {
            _ if controls.len() > MOST_CONTROLS => {
                refuse!(line, "a block may have {MOST_CONTROLS} asynchronous resets; join them in a wire")
            }
            [clock] => Ok(Edges { line, clock, controls }),
            [] => refuse!(
                line,
                "this block tests every signal that it waits for, so none is its clock; leave the clock out of its conditions"
            ),
            _ => {
                let names = clocks.iter().map(|clock| self.draft.bit_name(clock.bit)).join(" and ");
                refuse!(
                    line,
                    "this block waits for {names}, but there may be only one clock; test a reset in the block's first if"
                )
            }
        }
    }

    /// `nexts` has what the block gives the bit for each set of active controls. Gives the flip-flop's output.
    fn add_flip_flop(&mut self, edges: &Edges, bit: usize, nexts: &[Option<Bit>]) -> Result<Bit> {
        let old = self.old_value(bit, edges.line);
        let mut next = nexts[0].unwrap_or(old);
        let [mut clear, mut set] = [Literal::FALSE; 2];
        let is_forced = |next: &Option<Bit>| next.is_none_or(|next| next == Bit::ZERO || next == Bit::ONE);
        if !nexts[1..].iter().all(is_forced) {
            // The bit is marked unreliable, and not refused, since it is often a loop counter that nothing outside
            // the block reads.
            let site = self.draft.site_of(bit, edges.line);
            return Ok(self.draft.unreliable(Flaw::AsynchronousLoad(site)));
        }
        let alone = |control: usize| nexts[1 << control];
        let count = edges.controls.len();
        let masters = |control: usize| {
            (0..count).filter(move |other| nexts[1 << control | 1 << other] != alone(control))
        };
        let is_ranked = (1..nexts.len()).all(|choice| {
            let mut free = bits::ones(choice as u64)
                .filter(|&control| masters(control).all(|master| choice >> master & 1 == 0));
            free.clone().next().is_some() && free.all(|control| alone(control) == nexts[choice])
        });
        if !is_ranked || (0..count).flat_map(masters).any(|master| masters(master).next().is_some()) {
            let name = &self.draft.variable_of(bit).name;
            refuse!(
                edges.line,
                "the asynchronous controls of {name} are more than a set and a clear; give it at most one of each"
            );
        }
        for (index, control) in edges.controls.iter().enumerate() {
            let masters = masters(index).map(|master| edges.controls[master].active()).collect_vec();
            let mut acts = control.active();
            if !masters.is_empty() || alone(index).is_none() {
                let is_overruled = self.draft.graph.any(&masters);
                acts = self.draft.graph.and(acts, !is_overruled);
                next = value::mux(&mut self.draft.graph, acts, alone(index).unwrap_or(old), next);
                if alone(index).is_some() {
                    let has_missed = self.add_missed_flag(edges, control.active(), is_overruled);
                    acts = self.draft.graph.and(acts, !has_missed);
                }
            }
            if let Some(forced) = alone(index) {
                let pin = if forced == Bit::ONE { &mut set } else { &mut clear };
                *pin = self.draft.graph.or(*pin, acts);
            }
        }
        Ok(self.stored(edges, Some(bit), |_| next, [clear, set]))
    }

    /// A block runs only at an edge. So a control that was overruled does not act when its master lets go, but waits for
    /// the clock. This flag is 1 from when it is overruled until it is released.
    fn add_missed_flag(&mut self, edges: &Edges, active: Literal, is_overruled: Literal) -> Literal {
        let pins = [!active, self.draft.graph.and(active, is_overruled)];
        let mut recent =
            self.draft.flip_flops.iter().enumerate().rev().take_while(|(_, own)| own.line == edges.line);
        match recent.find(|(_, own)| own.bit.is_none() && [own.clear, own.set] == pins) {
            Some((_, flag)) => flag.next.value,
            None => self.stored(edges, None, |own| Bit::known(own.value), pins).value,
        }
    }

    /// Adds a flip-flop whose input is what `next` makes of its output.
    fn stored(
        &mut self,
        edges: &Edges,
        bit: Option<usize>,
        next: impl Fn(Bit) -> Bit,
        [clear, set]: [Literal; 2],
    ) -> Bit {
        let output = self.draft.placeholder(Meaning::Stored(self.draft.flip_flops.len()));
        let Edges { line, clock, .. } = *edges;
        self.draft.flip_flops.push(FlipFlop {
            bit,
            line,
            clock: clock.active(),
            clock_bit: clock.bit,
            next: next(output),
            clear,
            set,
        });
        output
    }
}
