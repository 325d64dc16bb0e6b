//! `analyze`: the decomposition's figures, and its groups with their witnesses.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;
use serde_json::value::RawValue;

use super::options::Parsed;
use crate::base::text::grouped;
use crate::base::{Report, Result};
use crate::formats::{generators, skeleton_graph};
use crate::solvers::semigroup::group::{Permutation, orbits};
use crate::solvers::semigroup::{
    Automaton, Budget, Holonomy, Images, Limits, Skeleton, State, TOP, elements, holonomy_groups,
};
use crate::solvers::tetris::StateSpace;
use crate::tools::folder;

#[derive(clap::Args)]
pub struct Analysis {
    /// Count the semigroup's elements too
    #[arg(long)]
    elements: bool,
    /// Show each group's tiles, and the events that permute them
    #[arg(long)]
    witnesses: bool,
    /// Write the skeleton for Graphviz
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// Keep in that only the classes with groups, and a path to each
    #[arg(long, requires = "dot")]
    groups_only: bool,
    /// Write the generators for GAP
    #[arg(long, value_name = "FILE")]
    gap: Option<PathBuf>,
    #[command(flatten)]
    limits: Parsed<Limits>,
}

#[derive(Serialize)]
struct GroupFacts<'a> {
    degree: usize,
    order: Box<RawValue>,
    name: Option<&'a str>,
    /// `None` unless all can be told.
    factors: Option<&'a [String]>,
    solvable: bool,
    level: usize,
    tiles: Vec<&'a [State]>,
    witnesses: Vec<Witness<'a>>,
}

#[derive(Serialize)]
struct Witness<'a> {
    events: &'a [usize],
    permutation: &'a Permutation,
}

impl Analysis {
    pub fn limits(&self) -> Limits {
        self.limits.0
    }

    /// Past a limit, the report keeps what had been learned. `space` has the boards, if it is Tetris.
    pub fn run(
        &self,
        budget: &Budget,
        automaton: &Automaton,
        space: Option<&StateSpace>,
        report: &mut Report,
    ) -> Result<()> {
        folder::check_files(&[("--dot", self.dot.as_deref()), ("--gap", self.gap.as_deref())])?;
        report.set("complete", false);
        figure(report, "states", automaton.states());
        figure(report, "generators", automaton.events());
        if let Some(path) = &self.gap {
            write(path, &generators::write_gap(automaton), report)?;
        }
        self.decompose(budget, automaton, space, report)?;
        if self.elements {
            figure(report, "elements", elements::count(automaton, budget)?);
        }
        report.set("complete", true);
        Ok(())
    }

    fn decompose(
        &self,
        budget: &Budget,
        automaton: &Automaton,
        space: Option<&StateSpace>,
        report: &mut Report,
    ) -> Result<()> {
        let images = Images::new(automaton, budget)?;
        figure(report, "image_sets", images.count);
        let classes = images.classes();
        figure(report, "classes", classes.len());
        let skeleton = Skeleton::new(images, classes, budget)?;
        figure(report, "height", skeleton.height(TOP));
        let groups = holonomy_groups(&skeleton, budget)?;
        report.say(match groups.len() {
            0 => {
                "Every holonomy group is trivial: the semigroup is aperiodic, a cascade of flip-flops alone."
                    .into()
            }
            count => format!(
                "The semigroup is not aperiodic. Its {count} non-trivial group(s), as (degree, order, name):"
            ),
        });
        let facts = groups.iter().map(|group| GroupFacts::new(&skeleton, group)).collect_vec();
        for (group, facts) in groups.iter().zip(&facts) {
            let untold = group
                .structure
                .untold
                .iter()
                .map(|order| format!("those of a perfect group of order {order}"));
            let factors = group.structure.factors.iter().cloned().chain(untold).join(", ");
            report.say(format!(
                "  {} on level {}; composition factors {factors}",
                group.title(),
                facts.level
            ));
            if self.witnesses {
                facts.show_witnesses(automaton, space, report);
            }
        }
        if facts.iter().any(|group| !group.solvable) {
            report.say("A factor is simple and not abelian. Such a group can compute every Boolean function (Maurer and Rhodes),");
            report.say("so no cascade of counters and flip-flops can emulate this automaton.");
        } else if !groups.is_empty() {
            report.say("Every group is solvable, so a cascade of counters and flip-flops can emulate this automaton.");
        }
        report.set("aperiodic", groups.is_empty()).set("groups", facts);
        match &self.dot {
            Some(path) if self.groups_only => {
                write(path, &skeleton_graph::write_groups(&skeleton, &groups), report)
            }
            Some(path) => write(path, &skeleton_graph::write(&skeleton, &groups)?, report),
            None => Ok(()),
        }
    }
}

fn figure(report: &mut Report, key: &str, count: usize) {
    report.say(format!("{:11} {}", key.replace('_', " "), grouped(count))).set(key, count);
}

fn write(path: &Path, text: &str, report: &mut Report) -> Result<()> {
    folder::write_file(path, text.as_bytes())?;
    report.say(format!("Wrote {}.", path.display()));
    Ok(())
}

impl<'a> GroupFacts<'a> {
    fn new(skeleton: &'a Skeleton, holonomy: &'a Holonomy) -> Self {
        let Holonomy { class, group, words, order, structure } = holonomy;
        Self {
            degree: class.tiles.len(),
            order: RawValue::from_string(order.to_string()).unwrap_or_default(),
            name: structure.name.as_deref(),
            factors: structure.untold.is_none().then_some(&structure.factors),
            solvable: structure.solvable,
            level: class.height,
            tiles: class.tiles.iter().map(|&tile| &skeleton.images.sets[tile]).collect(),
            witnesses: words
                .iter()
                .zip(group.generators())
                .map(|(events, permutation)| Witness { events, permutation })
                .collect(),
        }
    }

    fn show_witnesses(&self, automaton: &Automaton, space: Option<&StateSpace>, report: &mut Report) {
        for (number, tile) in self.tiles.iter().enumerate() {
            report.say(format!("    tile {number}: states {}", tile.iter().join(" ")));
            let pictures = space
                .map(|space| tile.iter().map(|&state| space.picture(state)).collect_vec())
                .unwrap_or_default();
            for row in 0..pictures.first().map_or(0, Vec::len) {
                report.say(format!("      {}", pictures.iter().map(|picture| &picture[row]).join("  ")));
            }
        }
        for Witness { events, permutation } in &self.witnesses {
            let cycles = orbits(std::slice::from_ref(permutation))
                .iter()
                .map(|cycle| format!("({})", cycle.iter().join(" ")))
                .join("");
            report.say(format!(
                "    {cycles} by the events {}",
                events.iter().map(|&event| &automaton.event_names[event]).join(" ")
            ));
        }
    }
}
