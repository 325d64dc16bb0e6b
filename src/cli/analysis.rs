//! `analyze`: the decomposition's figures, and its groups with their witnesses.

use std::fmt;
use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;

use crate::base::text::grouped;
use crate::base::{Report, Result};
use crate::formats::{generators, skeleton_graph};
use crate::host::Host;
use crate::solvers::semigroup::group::{Permutation, orbits};
use crate::solvers::semigroup::{
    Automaton, Budget, Holonomy, Images, Limits, Skeleton, State, TOP, elements, holonomy_groups,
};
use crate::solvers::tetris::StateSpace;
use crate::tools::file;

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
    pub limits: Limits,
}

/// As much as was learned before a limit was met.
#[skip_serializing_none]
#[derive(Default, Serialize)]
struct Decomposition {
    complete: bool,
    states: usize,
    generators: usize,
    image_sets: Option<usize>,
    classes: Option<usize>,
    height: Option<usize>,
    aperiodic: Option<bool>,
    groups: Option<Vec<Group>>,
    elements: Option<usize>,
    #[serde(skip)]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Group {
    degree: usize,
    /// A number of any size.
    order: Box<RawValue>,
    name: Option<String>,
    /// The names of the composition factors; `None` unless every factor can be named.
    factors: Option<Vec<String>>,
    solvable: bool,
    level: usize,
    tiles: Vec<Vec<State>>,
    witnesses: Vec<Witness>,
    /// Its lines of the text.
    #[serde(skip)]
    description: String,
}

#[derive(Serialize)]
struct Witness {
    events: Vec<usize>,
    permutation: Permutation,
}

impl Analysis {
    /// `space` has the boards, if the `automaton` is Tetris.
    pub fn run(&self, host: &dyn Host, automaton: &Automaton, space: Option<&StateSpace>) -> Result<Report> {
        file::check_all(&[("--dot", self.dot.as_deref()), ("--gap", self.gap.as_deref())])?;
        let mut found = Decomposition {
            states: automaton.states(),
            generators: automaton.events(),
            ..Decomposition::default()
        };
        let error = self.decompose(&self.limits.budget(host), automaton, space, &mut found).err();
        found.complete = error.is_none();
        Ok(Report::of(&found).cut_short_by(error))
    }

    fn decompose(
        &self,
        budget: &Budget,
        automaton: &Automaton,
        space: Option<&StateSpace>,
        found: &mut Decomposition,
    ) -> Result<()> {
        if let Some(path) = &self.gap {
            file::write(path, generators::write_gap(automaton).as_bytes())?;
            found.files.push(path.clone());
        }
        let images = Images::new(automaton, budget)?;
        found.image_sets = Some(images.count);
        let classes = images.classes();
        found.classes = Some(classes.len());
        let skeleton = Skeleton::new(images, classes, budget)?;
        found.height = Some(skeleton.height(TOP));
        let holonomies = holonomy_groups(&skeleton, budget)?;
        let mut groups = holonomies.iter().map(|holonomy| Group::new(&skeleton, holonomy)).collect_vec();
        for group in groups.iter_mut().filter(|_| self.witnesses) {
            group.description += &group.show_witnesses(automaton, space);
        }
        found.aperiodic = Some(groups.is_empty());
        found.groups = Some(groups);
        if let Some(path) = &self.dot {
            let graph = if self.groups_only {
                skeleton_graph::write_groups(&skeleton, &holonomies)
            } else {
                skeleton_graph::write(&skeleton, &holonomies)?
            };
            file::write(path, graph.as_bytes())?;
            found.files.push(path.clone());
        }
        found.elements = self.elements.then(|| elements::count(automaton, budget)).transpose()?;
        Ok(())
    }
}

impl fmt::Display for Decomposition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let figure = |what: &str, count: Option<usize>| {
            count.map(|count| format!("{what:11} {}\n", grouped(count))).unwrap_or_default()
        };
        let figures = [
            ("states", Some(self.states)),
            ("generators", Some(self.generators)),
            ("image sets", self.image_sets),
            ("classes", self.classes),
            ("height", self.height),
        ];
        figures.into_iter().try_for_each(|(what, count)| out.write_str(&figure(what, count)))?;
        match self.groups.as_deref() {
            None => {}
            Some([]) => writeln!(
                out,
                "Every holonomy group is trivial: the semigroup is aperiodic, a cascade of flip-flops alone."
            )?,
            Some(groups) => {
                writeln!(
                    out,
                    "The semigroup is not aperiodic. Its {} non-trivial group(s), as (degree, order, name):",
                    groups.len()
                )?;
                groups.iter().try_for_each(|group| out.write_str(&group.description))?;
                out.write_str(if groups.iter().all(|group| group.solvable) {
                    "Every group is solvable, so a cascade of counters and flip-flops can emulate this automaton.\n"
                } else {
                    "A factor is simple and not abelian. Such a group can compute every Boolean function (Maurer and Rhodes),\n\
                     so no cascade of counters and flip-flops can emulate this automaton.\n"
                })?;
            }
        }
        out.write_str(&figure("elements", self.elements))?;
        self.files.iter().try_for_each(|path| writeln!(out, "Wrote {}.", path.display()))
    }
}

impl Group {
    fn new(skeleton: &Skeleton, holonomy: &Holonomy) -> Self {
        let Holonomy { class, group, words, order, structure } = holonomy;
        let untold =
            structure.untold.iter().map(|order| format!("those of a perfect group of order {order}"));
        let factors = structure.factors.iter().cloned().chain(untold).join(", ");
        let witnesses = words.iter().cloned().zip(group.generators().to_vec());
        Self {
            degree: class.tiles.len(),
            order: RawValue::from_string(order.to_string()).expect("digits are a JSON number"),
            name: structure.name.clone(),
            factors: structure.untold.is_none().then(|| structure.factors.clone()),
            solvable: structure.solvable,
            level: class.height,
            tiles: class.tiles.iter().map(|&tile| skeleton.images.sets[tile].to_vec()).collect(),
            witnesses: witnesses.map(|(events, permutation)| Witness { events, permutation }).collect(),
            description: format!(
                "  {} on level {}; composition factors {factors}\n",
                holonomy.title(),
                class.height
            ),
        }
    }

    fn show_witnesses(&self, automaton: &Automaton, space: Option<&StateSpace>) -> String {
        let mut text = String::new();
        for (number, tile) in self.tiles.iter().enumerate() {
            text += &format!("    tile {number}: states {}\n", tile.iter().join(" "));
            let pictures = space
                .map(|space| tile.iter().map(|&state| space.picture(state)).collect_vec())
                .unwrap_or_default();
            for row in 0..pictures.first().map_or(0, Vec::len) {
                text += &format!("      {}\n", pictures.iter().map(|picture| &picture[row]).join("  "));
            }
        }
        for Witness { events, permutation } in &self.witnesses {
            let cycles = orbits(std::slice::from_ref(permutation))
                .iter()
                .map(|cycle| format!("({})", cycle.iter().join(" ")))
                .join("");
            let events = events.iter().map(|&event| &automaton.event_names[event]).join(" ");
            text += &format!("    {cycles} by the events {events}\n");
        }
        text
    }
}
