//! Options as data. A design or a target lists its own once, and the command line, the library and the
//! manifest all read them through that list.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use strum::{EnumMessage, VariantArray};

use super::{Error, Result, invalid, require};

/// One option, such as `--width N`.
#[derive(Clone, Debug)]
pub struct Setting {
    /// As it is typed, less the two dashes.
    pub name: &'static str,
    /// What stands for its value in the help; `None` if it takes no value.
    pub placeholder: Option<&'static str>,
    pub help: &'static str,
    /// The words that it takes, each with its meaning; empty if it takes any text.
    pub choices: Vec<(&'static str, &'static str)>,
    /// Whether it takes several values with commas between them.
    pub is_list: bool,
    parse_one: fn(&str) -> Result<Value>,
}

/// An enum whose variants users choose by name. Its doc comments are the help.
pub trait Choice: Copy + VariantArray + EnumMessage + Into<&'static str> + Serialize {
    /// The word by which it is chosen.
    fn word(self) -> &'static str {
        self.into()
    }
}

impl<T: Copy + VariantArray + EnumMessage + Into<&'static str> + Serialize> Choice for T {}

/// A struct of options, with a field for each setting.
pub trait Settings: DeserializeOwned {
    /// The help for the user's own FILE, if one is named after the verb.
    const FILE: Option<&str> = None;
    const TAKES_SEVERAL_FILES: bool = false;

    fn settings() -> Vec<Setting>;

    /// Takes the path of that FILE, or of each in turn.
    fn take_file(&mut self, _path: PathBuf) {}
}

/// The options that were given.
#[derive(Clone, Debug, Default)]
pub struct Given {
    /// By [`Setting::key`].
    pub values: Map<String, Value>,
    pub files: Vec<PathBuf>,
}

impl Setting {
    /// An option whose value is parsed as a `T`.
    pub fn of<T>(name: &'static str, placeholder: &'static str, help: &'static str) -> Self
    where
        T: FromStr<Err: Display> + Serialize,
    {
        let placeholder = Some(placeholder);
        Self { name, placeholder, help, choices: Vec::new(), is_list: false, parse_one: parse_value::<T> }
    }

    /// An option that names a variant of `T`, in any letter case.
    pub fn choice<T: Choice>(name: &'static str, placeholder: &'static str, help: &'static str) -> Self {
        let choices =
            T::VARIANTS.iter().map(|&choice| (choice.word(), choice.get_documentation().unwrap_or("")));
        Self {
            choices: choices.collect(),
            parse_one: parse_choice::<T>,
            ..Self::of::<String>(name, placeholder, help)
        }
    }

    /// An option that takes no value.
    pub fn flag(name: &'static str, help: &'static str) -> Self {
        Self { placeholder: None, ..Self::of::<bool>(name, "", help) }
    }

    pub fn list(self) -> Self {
        Self { is_list: true, ..self }
    }

    /// Fails unless `text` is one value that it takes.
    pub fn admit(&self, text: &str) -> Result<()> {
        (self.parse_one)(text).map(drop)
    }

    /// Its name as a field of a struct, and in JSON.
    pub fn key(&self) -> String {
        self.name.replace('-', "_")
    }
}

fn parse_value<T: FromStr<Err: Display> + Serialize>(text: &str) -> Result<Value> {
    let value: T = text.parse().map_err(|cause| invalid!("{cause}"))?;
    Ok(to_json(&value))
}

fn parse_choice<T: Choice>(text: &str) -> Result<Value> {
    let found = T::VARIANTS.iter().find(|choice| choice.word().eq_ignore_ascii_case(text));
    found
        .map(to_json)
        .ok_or_else(|| Error::unknown("value", text, T::VARIANTS.iter().map(|choice| choice.word())))
}

pub fn to_json(options: &impl Serialize) -> Value {
    serde_json::to_value(options).expect("options are plain data")
}

impl Given {
    /// Notes one use of a setting. A list may be given in several pieces.
    pub fn add(&mut self, setting: &Setting, text: &str) -> Result<()> {
        self.add_parsed(setting, text).map_err(|error| error.at(format_args!("--{} {text}", setting.name)))
    }

    fn add_parsed(&mut self, setting: &Setting, text: &str) -> Result<()> {
        let earlier = self.values.remove(&setting.key());
        let value = if setting.is_list {
            let mut items = earlier.and_then(|list| list.as_array().cloned()).unwrap_or_default();
            for item in text.split(',') {
                items.push((setting.parse_one)(item)?);
            }
            Value::Array(items)
        } else {
            require!(earlier.is_none(), "it is given twice; keep one");
            (setting.parse_one)(text)?
        };
        self.values.insert(setting.key(), value);
        Ok(())
    }

    /// Reads `--name value`, `--name=value` and, if `takes_file`, the words that name files.
    pub fn from_words<'a>(
        settings: &[Setting],
        takes_file: bool,
        mut words: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let mut given = Self::default();
        while let Some(word) = words.next() {
            let Some(option) = word.strip_prefix("--") else {
                require!(takes_file, "{word:?} is no option; options start with --");
                given.files.push(word.into());
                continue;
            };
            let name = option.split('=').next().unwrap_or(option);
            let setting = settings.iter().find(|setting| setting.name == name);
            let setting =
                setting.ok_or_else(|| Error::unknown("option", name, settings.iter().map(|s| s.name)))?;
            let text = match option.split_once('=') {
                Some((_, text)) => text,
                None if setting.placeholder.is_none() => "true",
                None => words.next().ok_or_else(|| invalid!("--{name} needs a value"))?,
            };
            given.add(setting, text)?;
        }
        Ok(given)
    }

    /// The options as their struct.
    pub fn read<T: Settings>(&self) -> Result<T> {
        let mut options: T = serde_json::from_value(Value::Object(self.values.clone()))
            .map_err(|cause| invalid!("{cause}"))?;
        require!(
            self.files.len() <= 1 || T::TAKES_SEVERAL_FILES,
            "name one FILE, not {}; options start with --",
            self.files.len()
        );
        self.files.iter().for_each(|path| options.take_file(path.clone()));
        Ok(options)
    }
}
