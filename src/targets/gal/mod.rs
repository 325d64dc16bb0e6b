//! `gal`: a circuit in the fewest GALs, as JEDEC files with their equations and pins.

mod drawing;
mod summary;

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::minimize::EFFORT_HELP;
use super::{Folder, Level, Made, Needs, Target, Unit};
use crate::base::{Error, Remark, Report, Result, require};
use crate::electronics::gal::{self, Circuitry, GalChip, PinNames, Signal};
use crate::fitter::{self, Fit, Job, PinChoice};
use crate::formats::image::stems;
use crate::formats::jedec::{Jedec, note_word};
use crate::formats::{Files, galasm};
use crate::host::Host;
use crate::verify::fuses::{self, Socketed};
use crate::verify::{Dut, Fault, Form, Verdict, judge};
pub use summary::{Programming, Summary};

const POWER_UP: &str = "The registers are taken to come up as the data sheets say: on a 16V8 with their pins high, and on a 22V10 as in its reset.";

#[derive(Clone, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Gal {
    /// 16V8 or 22V10, or the marking on your chip, such as GAL16V8D [default: the smallest that fits]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PART"))]
    pub chip: Option<String>,
    /// Put a signal on a pin of a GAL, as in `'a[3]=5'`; repeat it, or put commas between
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME=N", value_delimiter = ','))]
    pub pin: Vec<PinChoice>,
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help = EFFORT_HELP))]
    pub effort: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// The marking of each chip.
    chips: Vec<String>,
    pins: Vec<Landing>,
}

/// A signal on a pin. Pins with the same name are joined.
#[derive(Clone, Serialize, Deserialize)]
pub struct Landing {
    name: String,
    chip: usize,
    pin: usize,
}

impl Gal {
    pub fn on(chip: Option<&str>) -> Self {
        Self { chip: chip.map(String::from), ..Self::default() }
    }

    pub fn asked_chip(&self) -> Result<Option<&'static GalChip>> {
        self.chip.as_deref().map(GalChip::named).transpose()
    }

    pub fn fit(&self, host: &dyn Host, unit: &Unit) -> Result<Fit> {
        let job = Job {
            logic: &unit.logic(),
            spec: &unit.spec,
            comes_up_started: false,
            chip: self.asked_chip()?,
            pins: &self.pin,
            effort: self.effort,
            known: unit.advice.in_chips.as_ref(),
        };
        fitter::fit(host, &job)
    }
}

impl Target for Gal {
    const VERB: &str = "gal";
    const ABOUT: &str = "Write and prove a JEDEC file for a 16V8 or 22V10 GAL, or for several";
    const LEVELS: &[Level] =
        &[Level { name: "gal", about: "The fuses in the JEDEC files (needs no simulator)" }];
    const NEEDS: Needs = Needs::GATES;
    const VERIFY_TAKES: &[&str] = &["chip", "pin"];
    const TAKES_PADS: bool = true;

    type Record = Record;
    type Summary = Summary;

    fn make(&self, host: &dyn Host, unit: &Unit) -> Result<Made<Self>> {
        let fit = self.fit(host, unit)?;
        let names = PinNames::of(&unit.spec.interface);
        let mut files = files(&unit.name, &fit.gals, &names);
        files.insert("pins.svg".into(), drawing::picture(&unit.name, &fit.gals, &names)?.into());
        let chips = fit.gals.iter().map(|gal| gal.chip.name.into()).collect();
        let record = Record { chips, pins: landings(fit.gals.iter().map(|gal| &gal.signals), &names) };

        let judgement = judge(host, device(&record.socketed(&files, "".as_ref(), unit)?, unit)?, false)?;
        let remarks = match &judgement.verdict {
            Verdict::Failed(fault) => return Err(Error::fault(fault)),
            Verdict::Undecided(_) => {
                vec![Remark::Warning("the fuses have not been proved; do not burn them yet".into())]
            }
            Verdict::Proved | Verdict::Tested(_) => Vec::new(),
        };
        let summary = Summary::new(&unit.name, &fit, &names, record.pins.clone(), judgement);
        let place = self.asked_chip()?.map_or("gal".into(), |chip| format!("gal-{}", chip.name));
        Ok(Made { remarks, ..Made::new(files, record, summary, place) })
    }

    fn agrees(&self, _host: &dyn Host, record: &Record) -> Result<bool> {
        let architecture = self.asked_chip()?.map(|chip| chip.architecture);
        let is_asked = |name: &String| {
            GalChip::named(name).is_ok_and(|own| architecture.is_none_or(|asked| asked == own.architecture))
        };
        let is_kept = |choice: &PinChoice| {
            record.pins.iter().any(|own| own.pin == choice.pin && choice.may_name(&own.name))
        };
        Ok((architecture.is_none() || record.chips.iter().all(is_asked)) && self.pin.iter().all(is_kept))
    }

    fn read_back(
        _host: &dyn Host,
        record: &Record,
        folder: &Folder,
        unit: &Unit,
        _level: Level,
    ) -> Result<Dut> {
        device(&record.socketed(&folder.files, &folder.path, unit)?, unit)
    }

    fn judges(_level: Level, _design: &str, file: &str) -> bool {
        file.ends_with(".jed")
    }
}

impl Record {
    /// The chips that the JEDEC `files` make, which lie in a `folder`.
    fn socketed(&self, files: &Files, folder: &Path, unit: &Unit) -> Result<Vec<Socketed>> {
        let names = PinNames::of(&unit.spec.interface);
        let chips: Vec<&GalChip> = self.chips.iter().map(|name| GalChip::named(name)).try_collect()?;
        let read =
            jedec_files(&unit.name, chips.len()).zip(chips).enumerate().map(|(index, (title, chip))| {
                let own = self.pins.iter().filter(|landing| landing.chip == index).collect_vec();
                let (circuitry, notes) = read_jedec(files, folder, &title, chip)?;
                require_agreeing_notes(&title, &notes, &own)?;
                let signals = own.iter().map(|landing| (landing.pin, names.signal(&landing.name))).collect();
                Ok(Socketed { circuitry, title, signals })
            });
        read.collect()
    }
}

/// The names of the JEDEC files of so many chips.
pub fn jedec_files(design: &str, count: usize) -> impl Iterator<Item = String> + use<> {
    stems(design, count).into_iter().map(|stem| format!("{stem}.jed"))
}

/// Fails if the `notes` of a JEDEC `file` put one of its signals on another pin than it has among the `landings`.
fn require_agreeing_notes(file: &str, notes: &[(String, usize)], landings: &[&Landing]) -> Result<()> {
    for (word, pin) in notes {
        let pins =
            landings.iter().filter(|own| note_word(&own.name) == *word).map(|own| own.pin).collect_vec();
        if let Some(own) = pins.first().filter(|_| !pins.contains(pin)) {
            let what = format!("its notes put {word} on pin {pin}, not {own}");
            let (other, way_out) = ("pins.svg".into(), "Write the folder again with --pin".into());
            return Err(Fault::Contradiction { file: file.into(), other, what, way_out }.into());
        }
    }
    Ok(())
}

/// What one of the `files` in a `folder` makes of a chip, and the pins that it notes.
pub fn read_jedec(
    files: &Files,
    folder: &Path,
    file: &str,
    chip: &GalChip,
) -> Result<(Circuitry, Vec<(String, usize)>)> {
    let path = folder.join(file);
    require!(
        files.contains_key(file),
        "cannot read {}: it is missing; write the folder again",
        path.display()
    );
    let Jedec { fuses, pins } = Jedec::read(&files[file]).map_err(|error| error.at(path.display()))?;
    let circuitry = Circuitry::of(&fuses).map_err(|error| error.at(path.display()))?;
    if circuitry.architecture != chip.architecture {
        let (found, expected) = (circuitry.architecture.to_string(), chip.name.into());
        return Err(Fault::WrongGal { file: file.into(), found, expected }.into());
    }
    Ok((circuitry, pins))
}

/// The JEDEC file and the equations of each chip.
pub fn files(design: &str, gals: &[gal::Gal], names: &PinNames) -> Files {
    let pairs = stems(design, gals.len()).into_iter().zip(gals).flat_map(|(stem, gal)| {
        let pins = gal.signals.iter().map(|(&pin, signal)| (note_word(names.name(signal)), pin)).collect();
        let mode = gal.program.mode;
        let jedec = Jedec { fuses: gal.program.fuses(), pins }.write(
            gal.chip.name,
            mode.architecture().pins(),
            2 * mode.columns().len(),
        );
        [(format!("{stem}.jed"), jedec), (format!("{stem}.pld"), galasm::write(gal, names).into())]
    });
    pairs.collect()
}

/// Every pin that has a signal, given those of each chip.
pub fn landings<'a>(
    chips: impl Iterator<Item = &'a BTreeMap<usize, Signal>>,
    names: &PinNames,
) -> Vec<Landing> {
    let pins = chips
        .enumerate()
        .flat_map(|(chip, signals)| signals.iter().map(move |(&pin, signal)| (chip, pin, signal)));
    pins.map(|(chip, pin, signal)| Landing { name: names.name(signal).into(), chip, pin }).collect()
}

/// Chips as a device that must do what a unit does.
pub fn device(chips: &[Socketed], unit: &Unit) -> Result<Dut> {
    let netlist = fuses::netlist(chips, &unit.spec.interface)?;
    let mut findings = Report::default();
    if !netlist.storage.is_empty() {
        findings.say(POWER_UP);
    }
    Ok(Dut { findings, ..Dut::new(Form::Gates(Box::new(netlist)), unit.task()) })
}
