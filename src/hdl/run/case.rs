//! Running `case` statements.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Runner;
use super::store::Changes;
use crate::hdl::flaw::Flaw;
use crate::hdl::syntax::tree::{Case, Expr, Matching, Statement, Term};
use crate::hdl::syntax::{Level, Result, refuse};
use crate::hdl::types::Size;
use crate::hdl::value::{self, Bit, Word};
use crate::logic::Literal;

/// A constant label's bits, the highest first, with what its arm changes.
type Row<'c> = (Vec<bool>, &'c Changes);

impl<'a> Runner<'a> {
    /// The selector and each arm's labels, all at the width of the widest.
    fn case_words<Body>(&mut self, case: &'a Case<'a, Body>) -> Result<(Word, Vec<Vec<Word>>)> {
        let own = self.size(&case.selector)?;
        let mut size = own;
        for label in case.arms.iter().flat_map(|(labels, _)| labels) {
            size = size.with(self.size(label)?);
            self.check_label(case, label, own);
        }
        if size.is_real {
            refuse!(case.selector.line, "a case on a real cannot be built; round it with $rtoi");
        }
        // A ? in a label is a wildcard, and no output's z.
        let floating = self.draft.floating;
        let arms = case
            .arms
            .iter()
            .map(|(labels, _)| labels.iter().map(|label| self.evaluate(label, size)).collect());
        let labels = arms.collect::<Result<_>>()?;
        self.draft.floating = floating;
        Ok((self.evaluate(&case.selector, size)?, labels))
    }

    fn check_label<Body>(&mut self, case: &Case<Body>, label: &Expr, selector: Size) {
        if case.matching == Matching::Exact {
            self.check_comparable(&case.selector, label);
        }
        if let Term::Number(number) = &*label.term
            && number.looks_binary
            && number.bits.iter().skip(selector.width).contains(&Level::One)
        {
            self.draft.flaws.insert(Flaw::DecimalLabel(self.draft.site("a case label", label.line)));
        }
    }

    /// For each arm, whether one of its labels matches.
    pub fn case_hits<Body>(&mut self, case: &'a Case<'a, Body>) -> Result<Vec<Literal>> {
        if case.matching != Matching::Wildcard {
            let (selector, labels) = self.case_words(case)?;
            return Ok(self.hits(case.matching, &selector, &labels));
        }
        let mut hits = Vec::new();
        for (labels, _) in &case.arms {
            let members: Word =
                labels.iter().map(|label| self.is_member(&case.selector, label)).try_collect()?;
            let members =
                members.into_iter().map(|member| value::is_one(&mut self.draft.graph, member)).collect_vec();
            hits.push(self.draft.graph.any(&members));
        }
        Ok(hits)
    }

    fn hits(&mut self, matching: Matching, selector: &[Bit], labels: &[Vec<Word>]) -> Vec<Literal> {
        let graph = &mut self.draft.graph;
        let arms = labels.iter().map(|labels| {
            let matches =
                labels.iter().map(|label| value::equal(graph, matching, selector, label).value).collect_vec();
            graph.any(&matches)
        });
        arms.collect()
    }

    pub fn execute_case(&mut self, case: &'a Case<'a, Statement<'a>>) -> Result<()> {
        if case.matching != Matching::Exact {
            let hits = self.case_hits(case)?;
            return self.execute_in_order(case, &hits);
        }
        let (selector, labels) = self.case_words(case)?;
        let is_number = |word: &Word| word.iter().all(|&bit| bit == Bit::ZERO || bit == Bit::ONE);
        if selector.iter().all(|bit| bit.level().is_some()) || !labels.iter().flatten().all(is_number) {
            let hits = self.hits(case.matching, &selector, &labels);
            return self.execute_in_order(case, &hits);
        }
        let arms: Vec<Changes> = case.arms.iter().map(|(_, body)| self.changes(body)).try_collect()?;
        let default = self.default_changes(case)?;
        let mut rows = BTreeMap::new();
        for (labels, changes) in labels.iter().zip(&arms) {
            for label in labels {
                rows.entry(label.iter().rev().map(|&bit| bit == Bit::ONE).collect()).or_insert(changes);
            }
        }
        let decided = self.decide(&value::values(&selector), &rows.into_iter().collect_vec(), &default);
        let graph = &mut self.draft.graph;
        let is_unknown = value::any_unknown(graph, &selector);
        self.store.apply(self.store.merge(graph, is_unknown, &default, &decided));
        Ok(())
    }

    fn default_changes(&mut self, case: &'a Case<'a, Statement<'a>>) -> Result<Changes> {
        case.default.as_ref().map_or(Ok(Changes::new()), |body| self.changes(body))
    }

    /// The first arm that hits is taken.
    fn execute_in_order(&mut self, case: &'a Case<'a, Statement<'a>>, hits: &[Literal]) -> Result<()> {
        let certain = hits.iter().position(|&hit| hit == Literal::TRUE);
        let mut chosen = match certain {
            Some(arm) => self.changes(&case.arms[arm].1)?,
            None => self.default_changes(case)?,
        };
        for arm in (0..certain.unwrap_or(hits.len())).rev().filter(|&arm| hits[arm] != Literal::FALSE) {
            let changes = self.changes(&case.arms[arm].1)?;
            chosen = self.store.merge(&mut self.draft.graph, hits[arm], &changes, &chosen);
        }
        self.store.apply(chosen);
        Ok(())
    }

    /// A tree of multiplexers on the lowest `lines` of the selector. The `rows` are sorted, and agree on the others.
    fn decide(&mut self, lines: &[Literal], rows: &[Row], default: &Changes) -> Changes {
        let Some((&line, lower)) = lines.split_last().filter(|_| !rows.is_empty()) else {
            return rows.first().map_or(default, |(_, changes)| changes).clone();
        };
        let (low, high) = rows.split_at(rows.partition_point(|(label, _)| !label[label.len() - lines.len()]));
        if let Some(is_high) = line.value() {
            return self.decide(lower, if is_high { high } else { low }, default);
        }
        let [low, high] = [low, high].map(|rows| self.decide(lower, rows, default));
        self.store.merge(&mut self.draft.graph, line, &high, &low)
    }
}
