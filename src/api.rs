//! The library's front door.

use std::path::Path;
use std::sync::Arc;

use crate::base::settings::Given;
use crate::base::{Report, Result, Silent, invalid};
use crate::designs::custom::{Function, Judged};
use crate::designs::game::Rulebook;
use crate::electronics::Placement;
use crate::targets::fpga::Fpga;
use crate::targets::pcb::Pcb;
use crate::targets::verilog::Verilog;
use crate::targets::wiring::Wiring;
use crate::targets::{Needs, Target};
use crate::tools::Native;
use crate::verbs::{self, stored, verify};
use crate::{Circuit, Io, Rules, Style, designs};

/// A circuit together with its specification. It has the verbs of the command line, and prints nothing.
///
/// Each verb writes one folder, whole or not at all, and never over a file that ludogate did not write.
/// Each fails with [`Error::Input`](crate::Error::Input) if the design does not fit or the folder cannot be
/// written, [`Error::Tool`](crate::Error::Tool) if an outside program is missing, and
/// [`Error::Fault`](crate::Error::Fault) if the circuit is seen to be wrong before it is written.
pub struct Design(Box<dyn designs::Design>);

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
        Ok(Self(Box::new(Function::tabulate(name, inputs, outputs, function)?)))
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
        Self(Box::new(Judged::new(circuit, accepts)))
    }

    /// A perfect player of a board game, as the command line's `game` makes it with no options. `title` is for people.
    ///
    /// # Errors
    /// If the board is not as [`Rules`] describes it, or the game is over before it begins. The verbs fail if it
    /// is too large, or has a move that lamps cannot show.
    pub fn from_game(title: &str, rules: impl Rules + 'static) -> Result<Self> {
        Ok(Self(Box::new(Rulebook::of_rules(title, Arc::new(rules))?)))
    }

    /// One of the command line's designs, by its name and its options: `["ca", "--rule", "30"]`.
    ///
    /// # Errors
    /// Those that the command line would give.
    pub fn built_in<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut words = words.into_iter();
        let kind =
            designs::Kind::named(words.next().ok_or_else(|| invalid!("name a design, such as tictactoe"))?)?;
        let design = (kind.open)(&Given::from_words(&(kind.settings)(), kind.file.is_some(), words)?)?;
        design.unit(&Native::default(), Needs::NONE)?;
        Ok(Self(design))
    }

    /// The circuit that [`build`](Self::build) writes.
    pub fn circuit(&self) -> Result<Circuit> {
        Ok(self.0.unit(&Native::default(), Needs::NONE)?.circuit)
    }

    /// Writes Verilog and a self-checking testbench.
    pub fn build(&self, folder: impl AsRef<Path>) -> Result<Report> {
        self.write(&Verilog::default(), folder.as_ref())
    }

    /// Writes ROM images for `chip`, or else for the smallest chip that fits.
    pub fn rom(&self, chip: Option<&str>, folder: impl AsRef<Path>) -> Result<Report> {
        self.write(&Placement::on(chip), folder.as_ref())
    }

    /// Writes a schematic, a wire list, a parts list, a KiCad netlist, a building guide and any ROM images.
    pub fn wiring(&self, style: Style, chip: Option<&str>, folder: impl AsRef<Path>) -> Result<Report> {
        self.write(
            &Wiring { style: Some(style), chip: chip.map(String::from), ..Wiring::default() },
            folder.as_ref(),
        )
    }

    /// Writes all that [`wiring`](Self::wiring) does, and a routed board with its KiCad project and its Gerber files.
    pub fn pcb(&self, style: Style, chip: Option<&str>, folder: impl AsRef<Path>) -> Result<Report> {
        let wiring = Wiring { style: Some(style), chip: chip.map(String::from), ..Wiring::default() };
        self.write(&Pcb { wiring }, folder.as_ref())
    }

    /// Writes a bitstream. `board` is a board's name or the path of a board file.
    pub fn fpga(&self, board: &str, io: Io, folder: impl AsRef<Path>) -> Result<Report> {
        self.write(&Fpga { board: Some(board.into()), io: Some(io), ..Fpga::default() }, folder.as_ref())
    }

    /// Reads back a folder that one of the other verbs wrote, and judges what in it is nearest the hardware.
    /// A wrong answer is no error, but a report that has not [`passed`](Report::passed).
    pub fn verify(&self, folder: impl AsRef<Path>) -> Result<Report> {
        let mut report = Report::default();
        let host = Native::default();
        let stored = stored::open(&host, folder.as_ref(), self.0.name(), &mut report)?;
        verify::stored(
            &host,
            &stored,
            &*self.0,
            &verify::Request { is_source_given: true, ..verify::Request::default() },
            &mut report,
        )?;
        report.remark(host.remarks.into_inner().unwrap_or_default());
        Ok(report)
    }

    fn write(&self, target: &impl Target, folder: &Path) -> Result<Report> {
        let mut report = Report::default();
        let host = Native::default();
        verbs::write(&host, target, &*self.0, Some(folder), &mut report)?;
        report.remark(host.remarks.into_inner().unwrap_or_default());
        Ok(report)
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
