//! `analyze`: the decomposition's figures, its groups with their witnesses, and the skeleton as a graph.

use std::path::Path;

use itertools::Itertools;
use num_bigint::BigUint;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::value::RawValue;

use super::elements;
use super::group::{Permutation, orbits};
use super::holonomy::{Holonomy, holonomy};
use super::limits::Limits;
use super::rules::{Automaton, State};
use super::skeleton::{Class, Images, Skeleton, TOP};
use super::structure::{Structure, structure};
use crate::error::{Error, Result, require};
use crate::tools::{Report, folder, grouped, progress};

/// Graphviz cannot lay out more.
const MOST_DRAWN: usize = 10_000;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Wishes {
    /// Count the semigroup's elements too
    #[arg(long)]
    pub elements: bool,
    /// Show each group's tiles, and the events that permute them
    #[arg(long)]
    witnesses: bool,
    /// Write the skeleton for Graphviz
    #[arg(long, value_name = "FILE")]
    dot: Option<std::path::PathBuf>,
    /// Write the generators for GAP
    #[arg(long, value_name = "FILE")]
    gap: Option<std::path::PathBuf>,
}

#[derive(Serialize)]
struct GroupFacts<'a> {
    degree: usize,
    order: Box<RawValue>,
    name: Option<String>,
    /// `None` unless all can be told.
    factors: Option<Vec<String>>,
    solvable: bool,
    level: usize,
    tiles: Vec<&'a [State]>,
    witnesses: Vec<Witness>,
}

#[derive(Serialize)]
struct Witness {
    events: Vec<usize>,
    permutation: Permutation,
}

/// Past a limit, this gives the error together with what had been learned.
pub fn analyze(automaton: &Automaton, limits: &Limits, wishes: &Wishes) -> (Report, Option<Error>) {
    let mut report = Report::default();
    let stopped = learn(automaton, limits, wishes, &mut report).err();
    report.set("complete", stopped.is_none());
    (report, stopped)
}

fn learn(automaton: &Automaton, limits: &Limits, wishes: &Wishes, report: &mut Report) -> Result<()> {
    let figure = |report: &mut Report, key: &str, count: usize| {
        _ = report.say(format!("{:11} {}", key.replace('_', " "), grouped(count))).set(key, count)
    };
    let write = |report: &mut Report, path: &Path, text: String| {
        folder::write_file(path, text.as_bytes())
            .map(|()| _ = report.say(format!("Wrote {}.", path.display())))
    };
    figure(report, "states", automaton.states());
    figure(report, "generators", automaton.events());
    if let Some(path) = &wishes.gap {
        write(report, path, automaton.to_gap())?;
    }
    let images = Images::new(automaton, limits)?;
    figure(report, "image_sets", images.count);
    let classes = images.classes();
    figure(report, "classes", classes.len());
    let skeleton = Skeleton::new(images, classes, limits)?;
    figure(report, "height", skeleton.height(TOP));
    let groups = groups(&skeleton, limits)?;
    describe(&skeleton, &groups, wishes.witnesses, report);
    if let Some(path) = &wishes.dot {
        write(report, path, graph(&skeleton, &groups)?)?;
    }
    drop(groups);
    drop(skeleton);
    if wishes.elements {
        figure(report, "elements", elements::count(automaton, limits)?);
    }
    Ok(())
}

struct Found<'a> {
    class: &'a Class,
    holonomy: Holonomy,
    order: BigUint,
    structure: Structure,
}

impl Found<'_> {
    fn title(&self) -> String {
        format!(
            "({}, {}, {})",
            self.class.tiles.len(),
            self.order,
            self.structure.name.as_deref().unwrap_or("unnamed")
        )
    }
}

fn groups<'a>(skeleton: &'a Skeleton, limits: &Limits) -> Result<Vec<Found<'a>>> {
    let _working = progress("finding groups", None);
    let find = |class: &'a Class| {
        let found = |holonomy: Holonomy| {
            Ok(Found {
                class,
                order: holonomy.group.order(),
                structure: structure(&holonomy.group)?,
                holonomy,
            })
        };
        holonomy(skeleton, class, limits).transpose().map(|holonomy| found(holonomy?))
    };
    let mut groups: Vec<Found> = skeleton.classes.par_iter().filter_map(find).collect::<Result<_>>()?;
    groups.sort_by_key(|found| (found.class.tiles.len(), found.order.clone()));
    Ok(groups)
}

fn describe(skeleton: &Skeleton, groups: &[Found], witnesses: bool, report: &mut Report) {
    let (automaton, mut facts) = (skeleton.images.automaton, Vec::new());
    report.say(match groups.len() {
        0 => "Every holonomy group is trivial: the semigroup is aperiodic, a cascade of flip-flops alone."
            .into(),
        count => format!(
            "The semigroup is not aperiodic. Its {count} non-trivial group(s), as (degree, order, name):"
        ),
    });
    for found @ Found { class, holonomy, order, structure } in groups {
        let untold =
            structure.untold.iter().map(|order| format!("those of a perfect group of order {order}"));
        let factors = structure.factors.iter().cloned().chain(untold).join(", ");
        report.say(format!("  {} on level {}; composition factors {factors}", found.title(), class.height));
        let tiles = class.tiles.iter().map(|&tile| &skeleton.images.sets[tile]).collect_vec();
        let generators = holonomy.words.iter().zip(holonomy.group.generators());
        if witnesses {
            tiles
                .iter()
                .enumerate()
                .for_each(|(at, tile)| _ = report.say(format!("    tile {at}: {}", draw(automaton, tile))));
            for (word, permutation) in generators.clone() {
                let cycles = orbits(std::slice::from_ref(permutation))
                    .iter()
                    .map(|cycle| format!("({})", cycle.iter().join(" ")))
                    .join("");
                report.say(format!(
                    "    {cycles} by the events {}",
                    word.iter().map(|&event| automaton.event_name(event)).join(" ")
                ));
            }
        }
        facts.push(GroupFacts {
            degree: tiles.len(),
            order: RawValue::from_string(order.to_string()).unwrap_or_default(),
            name: structure.name.clone(),
            factors: structure.untold.is_none().then(|| structure.factors.clone()),
            solvable: structure.solvable,
            level: class.height,
            tiles,
            witnesses: generators
                .map(|(events, permutation)| Witness {
                    events: events.clone(),
                    permutation: permutation.clone(),
                })
                .collect(),
        });
    }
    if groups.iter().any(|found| !found.structure.solvable) {
        report.say("A factor is simple and not abelian. Such a group can compute every Boolean function (Maurer and Rhodes),");
        report.say("so no cascade of counters and flip-flops can emulate this automaton.");
    } else if !groups.is_empty() {
        report.say(
            "Every group is solvable, so a cascade of counters and flip-flops can emulate this automaton.",
        );
    }
    report.set("aperiodic", groups.is_empty()).set("groups", facts);
}

/// The states of a tile, and under them their boards if it is Tetris.
fn draw(automaton: &Automaton, tile: &[State]) -> String {
    let mut text = format!("states {}", tile.iter().join(" "));
    if let Some((tetris, positions)) = &automaton.game {
        let pictures = tile.iter().map(|&state| tetris.picture(positions[usize::from(state)])).collect_vec();
        text.extend(
            (0..tetris.height)
                .map(|row| format!("\n      {}", pictures.iter().map(|picture| &picture[row]).join("  "))),
        );
    }
    text
}

/// One node for each class, with an arrow to each class that holds one of its tiles or images.
fn graph(skeleton: &Skeleton, groups: &[Found]) -> Result<String> {
    require!(
        skeleton.classes.len() <= MOST_DRAWN,
        "a graph of over {} classes cannot be drawn; leave out --dot",
        grouped(MOST_DRAWN)
    );
    let node = |set| skeleton.class(set).map_or("points".into(), |class| format!("c{}", class.members[0]));
    let mut text =
        String::from("digraph skeleton {\n  node [shape=box];\n  points [label=\"single states\"];\n");
    for class @ Class { members, tiles, height } in skeleton.classes.iter().rev() {
        let (own, group) =
            (node(members[0]), groups.iter().find(|found| found.class.members[0] == members[0]));
        let (title, style) =
            group.map_or_else(Default::default, |found| (format!("\\n{}", found.title()), ", style=filled"));
        let size = skeleton.images.sets[members[0]].len();
        text += &format!(
            "  {own} [label=\"height {height}\\n{} x {size} states, {} tiles{title}\"{style}];\n",
            members.len(),
            tiles.len()
        );
        text.extend(
            skeleton
                .below(class)
                .map(node)
                .filter(|below| *below != own)
                .unique()
                .map(|below| format!("  {own} -> {below};\n")),
        );
    }
    Ok(text + "}\n")
}
