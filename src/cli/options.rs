//! The options of designs and targets, which are data, as clap's arguments.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueEnum, value_parser};
use strum::{EnumMessage, VariantArray};

use crate::base::Result;
use crate::base::settings::{Choice, Given, Setting, Settings};
use crate::designs::game::Ties;
use crate::designs::game::spec::Cover;
use crate::formats::table::Unlisted;
use crate::solvers::cellular::Edge;
use crate::{Io, Style};

pub const FILE: &str = "file";

pub fn argument(setting: &Setting) -> Arg {
    let argument = Arg::new(setting.name).long(setting.name).help(setting.help);
    let Some(placeholder) = setting.placeholder else { return argument.action(ArgAction::SetTrue) };
    let mut argument = argument.value_name(placeholder);
    if setting.is_list {
        argument = argument.value_delimiter(',').action(ArgAction::Append);
    }
    if setting.choices.is_empty() {
        let setting = setting.clone();
        return argument.value_parser(move |text: &str| setting.admit(text).map(|()| text.to_owned()));
    }
    let choices = setting.choices.iter().map(|&(word, meaning)| PossibleValue::new(word).help(meaning));
    argument.ignore_case(true).value_parser(PossibleValuesParser::new(choices))
}

/// Adds `settings` to a command, and a FILE with the help `file` if there is one.
pub fn add(command: Command, settings: &[Setting], file: Option<&'static str>) -> Command {
    let file =
        file.map(|help| Arg::new(FILE).value_name("FILE").value_parser(value_parser!(PathBuf)).help(help));
    command.args(settings.iter().map(argument)).args(file)
}

/// What was typed for the arguments that [`add`] made.
pub fn given(matches: &ArgMatches, settings: &[Setting], takes_file: bool) -> Result<Given> {
    let mut given = Given {
        files: takes_file.then(|| matches.get_many(FILE)).flatten().into_iter().flatten().cloned().collect(),
        ..Given::default()
    };
    for setting in settings {
        if setting.placeholder.is_some() {
            matches
                .get_many::<String>(setting.name)
                .into_iter()
                .flatten()
                .try_for_each(|text| given.add(setting, text))?;
        } else if matches.get_flag(setting.name) {
            given.add(setting, "true")?;
        }
    }
    Ok(given)
}

/// Settings as a field of a verb that clap derives.
#[derive(Clone, Debug)]
pub struct Parsed<T>(pub T);

impl<T: Settings> clap::Args for Parsed<T> {
    fn augment_args(command: Command) -> Command {
        add(command, &T::settings(), T::FILE)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Settings> clap::FromArgMatches for Parsed<T> {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let options = given(matches, &T::settings(), T::FILE.is_some()).and_then(|given| given.read());
        options.map(Self).map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

/// Lets a [`Choice`] be the type of an argument that clap derives.
macro_rules! value_enums {
    ($($choice:ty),*) => {$(
        impl ValueEnum for $choice {
            fn value_variants<'a>() -> &'a [Self] {
                Self::VARIANTS
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(PossibleValue::new(self.word()).help(self.get_documentation().unwrap_or("")))
            }
        }
    )*};
}

value_enums!(Cover, Edge, Io, Style, Ties, Unlisted);
