//! A rules file as it is written. Every complaint names its key.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::Deserialize;
use toml::{Table, Value};

use crate::base::{Error, Result, invalid, require};

/// For each section: the prefix of its keys, where it stands in a file in words, and its keys.
const SECTIONS: [(&str, &str, &[&str]); 3] = [
    (
        "",
        "above the first heading",
        &[
            "format", "title", "grid", "points", "start", "edges", "line", "pieces", "moves", "end", "rules",
            "states", "script",
        ],
    ),
    ("moves.", "under [moves]", &["place", "step", "capture"]),
    ("end.", "under [end]", &["line", "reach", "connect", "stuck"]),
];

#[derive(Deserialize)]
pub struct File {
    pub format: Option<Value>,
    pub title: Option<String>,
    pub grid: Option<Word>,
    pub points: Option<Lists<f64>>,
    pub start: Option<Rows>,
    pub edges: Option<ListsOr<i64, String>>,
    pub line: Option<ListsOr<i64, i64>>,
    pub pieces: Option<i64>,
    pub rules: Option<String>,
    pub states: Option<States>,
    pub script: Option<String>,
    #[serde(default)]
    pub moves: Moves,
    #[serde(default)]
    pub end: End,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "a heading; write [moves] on a line of its own")]
pub struct Moves {
    pub place: Option<Word>,
    pub step: Option<ListsOr<f64, String>>,
    pub capture: Option<ListsOr<f64, String>>,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "a heading; write [end] on a line of its own")]
pub struct End {
    pub line: Option<Word>,
    pub reach: Option<Word>,
    pub connect: Option<Word>,
    pub stuck: Option<Word>,
}

/// Any value, as the text that was meant.
#[derive(Deserialize)]
#[serde(from = "Value")]
pub struct Word(pub String);

pub type Lists<T> = Vec<Vec<T>>;

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "this is not a list of lists of numbers, as [[1, 2], [2, 3]] is, nor what else it may be"
)]
pub enum ListsOr<T, Other> {
    Lists(Lists<T>),
    Other(Other),
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "this is not text in double quotes, nor a list of such rows or of whole numbers"
)]
pub enum Rows {
    Text(String),
    List(Vec<String>),
    Numbers(Vec<i64>),
    NumbersByRow(Lists<i64>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "this is not a whole number, nor a list with one for each square")]
pub enum States {
    Same(i64),
    Each(Vec<i64>),
    ByRow(Lists<i64>),
}

impl File {
    pub fn parse(text: &str) -> Result<Self> {
        let table =
            text.parse().map_err(|cause| invalid!("{cause}Rules are TOML, with words in double quotes"))?;
        let file = serde_path_to_error::deserialize(with_known_keys("", table)?);
        file.map_err(|error| Error::invalid(error.inner().message()).at(error.path()))
    }
}

/// The lines of a file on which the text of its script starts and ends.
pub fn lines_of_script(text: &str) -> [usize; 2] {
    let table = toml::de::DeTable::parse(text).map(toml::Spanned::into_inner).unwrap_or_default();
    let value = table.iter().find(|(key, _)| key.get_ref().eq_ignore_ascii_case("script"));
    let span = value.map(|(_, value)| value.span()).unwrap_or_default();
    let line_at = |offset: usize| 1 + text[..offset].matches('\n').count();
    // TOML drops a line break that follows the opening quotes.
    let starts_below = text[span.clone()].trim_start_matches(['\'', '"']).starts_with(['\r', '\n']);
    [line_at(span.start) + usize::from(starts_below), line_at(span.end)]
}

/// The line of a file that a complaint about it means: the one that it names, or else that of the first key that it names.
pub fn line_of_complaint(text: &str, complaint: &str) -> Option<usize> {
    let first_line = complaint.lines().next()?.to_lowercase();
    let mut words = first_line
        .split(|mark: char| !mark.is_alphanumeric() && !"._".contains(mark))
        .filter(|word| !word.is_empty());
    let named = first_line.split(' ').tuple_windows().find_map(|(word, number)| {
        number.trim_end_matches([':', ',']).parse().ok().filter(|_| word == "line")
    });
    named.or_else(|| {
        let table = toml::de::DeTable::parse(text).ok()?.into_inner();
        let keys = table.iter().flat_map(|(key, value)| {
            let inner = value.get_ref().as_table().into_iter().flat_map(|section| section.keys());
            let inner = inner.map(move |own| (format!("{key}.{own}"), own.span().start));
            inner.chain([(key.to_string(), key.span().start)])
        });
        let starts: HashMap<String, usize> = keys.map(|(path, start)| (path.to_lowercase(), start)).collect();
        let start = words.find_map(|word| starts.get(word))?;
        Some(1 + text[..*start].matches('\n').count())
    })
}

/// The section with this `prefix`, with its keys and those below it in lower case.
fn with_known_keys(prefix: &str, given: Table) -> Result<Table> {
    let Some((.., keys)) = SECTIONS.iter().find(|(own, ..)| *own == prefix) else { return Ok(given) };
    let mut table = Table::new();
    for (key, value) in given {
        let key = key.to_lowercase();
        let path = format!("{prefix}{key}");
        if !keys.contains(&&*key) {
            return Err(match SECTIONS.iter().find(|(.., keys)| keys.contains(&&*key)) {
                Some((_, home, _)) => invalid!("{path}: this key belongs {home}; move it there"),
                None => Error::unknown("key", &path, keys.iter().map(|key| format!("{prefix}{key}"))),
            });
        }
        let value = if let Value::Table(section) = value {
            with_known_keys(&format!("{path}."), section)?.into()
        } else {
            value
        };
        require!(table.insert(key, value).is_none(), "{path}: it is given twice; keep one");
    }
    Ok(table)
}

impl From<Value> for Word {
    fn from(value: Value) -> Self {
        Self(value.as_str().map_or_else(|| value.to_string(), String::from))
    }
}

/// What `read` makes of the value of `key`, if that is given.
pub fn keyed<'a, V, T>(
    key: &str,
    value: &'a Option<V>,
    read: impl FnOnce(&'a V) -> Result<T>,
) -> Result<Option<T>> {
    value.as_ref().map(read).transpose().map_err(|cause| cause.at(key))
}

/// The value that a word stands for, in any letter case.
pub fn choose<T, const N: usize>(word: &str, choices: [(&str, T); N]) -> Result<T> {
    let words = choices.each_ref().map(|(word, _)| *word);
    let given = word.trim().to_lowercase();
    let chosen = choices.into_iter().find(|(word, _)| *word == given);
    chosen.map(|(_, value)| value).ok_or_else(|| Error::unknown("word", &given, words))
}

pub fn count(number: i64, range: RangeInclusive<usize>) -> Result<usize> {
    let count = number.try_into().ok().filter(|count| range.contains(count));
    count.ok_or_else(|| {
        invalid!("\"{number}\" is not a whole number from {} to {}", range.start(), range.end())
    })
}

/// The `example` is for the complaint.
pub fn pairs<T: Copy>(lists: &Lists<T>, example: &str) -> Result<Vec<[T; 2]>> {
    require!(!lists.is_empty(), "the list is empty; write as in {example}");
    let pair = |(number, list): (usize, &Vec<T>)| {
        list[..].try_into().map_err(|_| invalid!("item {number} is no pair; write as in {example}"))
    };
    (1..).zip(lists).map(pair).try_collect()
}
