//! The library's front door.

use std::path::Path;

use crate::designs::custom::{Custom, Function};
use crate::designs::{self, Purpose};
use crate::targets::rom::Placement;
use crate::verbs::{self, Job, Stored};
use crate::{Circuit, Io, Report, Result, Style};

type Opener = dyn Fn(Purpose) -> Result<Box<dyn designs::Design>>;

/// A circuit together with the judge of its answers. It has the verbs of the command line.
///
/// Each verb writes one folder, whole or not at all, and never over a file that ludogate did not write.
/// Each fails with [`Error::Input`](crate::Error::Input) if the design does not fit or the folder cannot be
/// written, [`Error::Tool`](crate::Error::Tool) if an outside program is missing, and
/// [`Error::Fault`](crate::Error::Fault) if the circuit is seen to be wrong before it is written.
pub struct Design(Box<Opener>);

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
        let function = Function::tabulate(name, inputs, outputs, function)?;
        Ok(Self(Box::new(move |purpose| function.open(purpose))))
    }

    /// A circuit of your own. `accepts` is given the values of the inputs and of the outputs, each in the
    /// order of its ports, and says whether the answer is right; a port of over 64 bits takes several
    /// words, the lowest first. Up to 21 input bits, every input is tried; beyond that, a seeded sample.
    ///
    /// In a ROM, the first input is on the lowest address lines and the first output on the lowest data lines.
    pub fn from_circuit(circuit: Circuit, accepts: impl Fn(&[u64], &[u64]) -> bool + 'static) -> Self {
        let custom = Custom::checked(circuit, accepts);
        Self(Box::new(move |_| Ok(Box::new(custom.clone()))))
    }

    /// One of the command line's designs, by its name and its options: `["ca", "--rule", "30"]`.
    ///
    /// # Errors
    /// Those that the command line would give.
    pub fn built_in<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let words: Vec<String> = words.into_iter().map(String::from).collect();
        crate::cli::design(&words, Purpose::Verilog)?;
        Ok(Self(Box::new(move |purpose| crate::cli::design(&words, purpose))))
    }

    /// The circuit that [`build`](Self::build) writes.
    pub fn circuit(&self) -> Result<Circuit> {
        Ok(self.0(Purpose::Verilog)?.machine()?.circuit)
    }

    /// Writes Verilog and a self-checking testbench.
    pub fn build(&self, folder: impl AsRef<Path>) -> Result<Report> {
        self.write(Job::Build, folder.as_ref())
    }

    /// Writes ROM images for `chip`, or else for the smallest chip that fits.
    pub fn rom(&self, chip: Option<&str>, folder: impl AsRef<Path>) -> Result<Report> {
        self.write(Job::Rom(Placement::on(chip)), folder.as_ref())
    }

    /// Writes a wire list, a parts list, a KiCad netlist, a building guide and any ROM images.
    pub fn wiring(&self, style: Style, chip: Option<&str>, folder: impl AsRef<Path>) -> Result<Report> {
        self.write(Job::wiring(style, chip.map(String::from)), folder.as_ref())
    }

    /// Writes a bitstream. `board` is a board's name or the path of a board file.
    pub fn fpga(&self, board: &str, io: Io, folder: impl AsRef<Path>) -> Result<Report> {
        self.write(Job::fpga(board, io)?, folder.as_ref())
    }

    /// Reads back a folder that one of the other verbs wrote, and judges what in it is nearest the hardware.
    /// A wrong answer is no error, but a report that has not [`passed`](Report::passed).
    pub fn verify(&self, folder: impl AsRef<Path>) -> Result<Report> {
        let stored = Stored::read(folder.as_ref())?;
        verbs::check_folder(&*self.0(stored.job.purpose())?, &stored, None, None)
    }

    fn write(&self, job: Job, folder: &Path) -> Result<Report> {
        let mut output = verbs::make(&*self.0(job.purpose())?, job)?;
        output.save(Some(folder)).map(|_| output.report)
    }
}

impl std::fmt::Debug for Design {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Design").finish_non_exhaustive()
    }
}
