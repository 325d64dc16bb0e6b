//! The cellular automata as pictures.

use serde::Deserialize;

use super::host::PageHost;
use crate::base::text::{counted, grouped};
use crate::base::{Result, Rng, require};
use crate::designs::Design;
use crate::designs::life::{Options, Setting};
use crate::formats::picture;
use crate::host::Host;
use crate::logic::bits;
use crate::solvers::cellular::{Edge, Line, Row, Rule, Span, World, diagram, patterns};
use crate::solvers::life::{Field, Size, Universe};

const DIAGRAM: Size = Size { width: 400, height: 240 };
const USUAL_FIELD: Size = Size { width: 100, height: 70 };
const MARGIN: usize = 16;
/// The page draws every generation, so it takes no field larger than a screen.
const LARGEST_FIELD: Size = Size { width: 2048, height: 2048 };

/// A space-time diagram of an elementary rule.
#[derive(Deserialize)]
pub struct Diagram {
    rule: u8,
    /// As for `--init`, but bits lie on a line of zeros. If it is empty, row 0 is the noise of the `seed`.
    init: String,
    seed: u64,
}

#[derive(Deserialize)]
pub struct LifeStart {
    options: Options,
    /// Without a pattern's file, it starts from the noise of the `seed`.
    file: Option<String>,
    seed: u64,
}

pub struct LifeRun {
    universe: Universe,
    field: Field,
    generation: u64,
}

impl Diagram {
    pub fn picture(&self, host: &dyn Host) -> Result<Vec<u8>> {
        let (rule, width) = (Rule::Elementary(self.rule), DIAGRAM.width);
        let world = if self.init.trim().is_empty() {
            World::Finite(
                Row::from_words(bits::random(&mut Rng::with_seed(self.seed), width), width),
                Edge::Wrap,
            )
        } else {
            let on_zeros = || patterns::bits(&self.init, rule).map(Line::on_zeros);
            World::Infinite(patterns::line(&self.init, rule)?.map_or_else(on_zeros, Ok)?)
        };
        let start = world.span();
        let first = start.first + (start.width() as i64 - width as i64) / 2;
        let window = Span::new(first, first + width as i64 - 1);
        picture::diagram(&diagram::rows(rule, world, DIAGRAM.height as u64 - 1, window, false, host)?)
    }
}

impl LifeStart {
    pub fn run(mut self, host: &PageHost) -> Result<LifeRun> {
        let pattern = self.file.iter().flat_map(|file| ["--pattern", file]);
        let command = host.name_command(&["life", "run"].into_iter().chain(pattern).collect::<Vec<_>>());
        self.options.files().into_iter().for_each(|files| files.extend(self.file.iter().map(Into::into)));
        let Setting { universe, start, .. } = self.options.setting(host, USUAL_FIELD, MARGIN)?;
        let size = universe.size;
        require!(
            LARGEST_FIELD.holds(size),
            "this page draws at most {LARGEST_FIELD} cells; for more, use the command line: {command} --size {size} -o life.png"
        );
        Ok(LifeRun { universe, field: start.unwrap_or_else(|| Field::noise(size, self.seed)), generation: 0 })
    }
}

impl LifeRun {
    /// Goes on, and gives the picture.
    pub fn step(&mut self, generations: u64, host: &dyn Host) -> Result<Vec<u8>> {
        self.field = self.universe.run(&self.field, generations, host)?;
        self.generation += generations;
        picture::diagram(self.field.rows())
    }

    pub fn caption(&self) -> String {
        let alive = counted(self.field.population(), ["live cell", "live cells"]);
        format!("Generation {} of {} has {alive}.", grouped(self.generation), self.universe)
    }
}
