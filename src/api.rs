//! The library's front door.

use std::sync::Arc;

use crate::base::{Report, Result, Silent};
use crate::designs::custom::{Function, Judged};
use crate::designs::game::Rulebook;
use crate::electronics::Placement;
use crate::formats::Files;
use crate::formats::manifest::MANIFEST;
use crate::host::{Host, InMemory};
use crate::targets::gal::Gal;
use crate::targets::pcb::Pcb;
use crate::targets::verilog::Verilog;
use crate::targets::wiring::Wiring;
use crate::targets::{Folder, Needs, Target};
use crate::verbs::{make, stored, verify};
use crate::{Circuit, Rules, Style, designs};

/// A circuit together with its specification. It has the verbs of the command line, and prints nothing.
///
/// Each verb fails with [`Error::Input`](crate::Error::Input) if the design does not fit or the folder cannot be
/// written, [`Error::Tool`](crate::Error::Tool) if an outside program is missing, and
/// [`Error::Fault`](crate::Error::Fault) if the circuit is seen to be wrong before it is written.
pub struct Design {
    pub(crate) inner: Box<dyn designs::Design>,
    /// Where its own files are read, if it has any.
    pub(crate) host: Box<dyn Host>,
}

/// What [`Design::files`] makes. Each `chip` is a ROM's name, or `None` for the smallest that fits.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Product<'a> {
    /// Verilog and a self-checking testbench.
    Verilog,
    /// ROM images for a chip.
    Rom(Option<&'a str>),
    /// JEDEC files and equations for GALs. Here the name is a GAL's.
    Gal(Option<&'a str>),
    /// A board's schematic, lists and guide.
    Wiring(Style, Option<&'a str>),
    /// The same with a routed board.
    Pcb(Style, Option<&'a str>),
}

impl Design {
    /// The truth table of `function`, as the module `name` with the ports `in_i` and `out_o`. Where the
    /// function gives `None`, any output will do.
    ///
    /// # Errors
    /// If there are not 1 to 20 `inputs` and 1 to 128 `outputs`, counted in bits, or a value does not fit.
    pub fn from_fn(
        name: &str,
        inputs: usize,
        outputs: usize,
        function: impl Fn(u32) -> Option<u128>,
    ) -> Result<Self> {
        Ok(Self::of(Function::tabulate(name, inputs, outputs, function)?))
    }

    /// A circuit of your own. `accepts` is given the values of the inputs and of the outputs, each in the
    /// order of its ports, and says whether the answer is right; a port of over 64 bits takes several
    /// words, the lowest first. Up to 21 input bits, every input is tried; beyond that, only a sample is, and a check stays undecided.
    ///
    /// In a ROM, the first input is on the lowest address lines and the first output on the lowest data lines.
    pub fn from_circuit(
        circuit: Circuit,
        accepts: impl Fn(&[u64], &[u64]) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self::of(Judged::new(circuit, accepts))
    }

    /// A perfect player of a board game, as the command line's `game` makes it with no options. `title` is for people.
    ///
    /// # Errors
    /// If the board is not as [`Rules`] describes it, or the game is over before it begins. The verbs fail if it
    /// is too large, or has a move that lamps cannot show.
    pub fn from_game(title: &str, rules: impl Rules + 'static) -> Result<Self> {
        Ok(Self::of(Rulebook::of_rules(title, Arc::new(rules))?))
    }

    /// The design's circuit, as its Verilog has it.
    pub fn circuit(&self) -> Result<Circuit> {
        Ok(self.inner.unit(&*self.host, Needs::NONE)?.circuit)
    }

    /// A folder's files by their names, made in memory.
    pub fn files(&self, product: Product) -> Result<Files> {
        match product {
            Product::Verilog => self.make(&Verilog::default()),
            Product::Rom(chip) => self.make(&Placement::on(chip)),
            Product::Gal(chip) => self.make(&Gal::on(chip)),
            Product::Wiring(style, chip) => self.make(&Wiring::in_style(style, chip)),
            Product::Pcb(style, chip) => {
                self.make(&Pcb { wiring: Wiring::in_style(style, chip), mount: None })
            }
        }
    }

    /// Reads back such files, and judges what among them is nearest the hardware. Only Verilog needs an outside program.
    pub fn verify_files(&self, files: Files) -> Result<Report> {
        let folder = stored::open(&InMemory(files), "".as_ref(), self.inner.name())?;
        Ok(verify::against(&*self.host, &folder, &*self.inner)?.report())
    }

    fn of(design: impl designs::Design + 'static) -> Self {
        Self { inner: Box::new(design), host: Box::new(InMemory::default()) }
    }

    fn make(&self, target: &impl Target) -> Result<Files> {
        let mut unit = self.inner.unit(&*self.host, target.needs(&*self.host)?)?;
        let Folder { mut files, manifest, .. } = make(&*self.host, target, &mut unit)?.0.folder;
        files.insert(MANIFEST.into(), manifest.to_text().into());
        Ok(files)
    }
}

/// Solves a board game with the human first, and reports what the command line's `game solve` does.
///
/// # Errors
/// As for [`Design::from_game`], and if the game has too many positions.
pub fn solve(title: &str, rules: impl Rules + 'static) -> Result<Report> {
    Ok(Report::of(&Rulebook::of_rules(title, Arc::new(rules))?.value(&Silent)?))
}

impl std::fmt::Debug for Design {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Design").finish_non_exhaustive()
    }
}
