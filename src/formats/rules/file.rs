//! The keys and values of a rules file. Every complaint names its key.

use std::ops::RangeInclusive;

use itertools::Itertools;
use toml::{Table, Value};

use crate::base::text::excerpt;
use crate::base::{Error, Result, invalid, require};

/// The keys under one heading, in lower case.
pub struct Section {
    /// The heading and a dot, or nothing at the top.
    prefix: String,
    table: Table,
}

#[derive(Clone, Copy)]
pub struct Field<'a>(pub &'a Value);

impl Section {
    pub fn new(prefix: &str, given: Table, keys: &[&str]) -> Result<Self> {
        let mut table = Table::new();
        for (key, value) in given {
            let key = key.to_lowercase();
            if !keys.contains(&&*key) {
                return Err(misplaced(prefix, &key).unwrap_or_else(|| {
                    Error::unknown(
                        "key",
                        &format!("{prefix}{key}"),
                        keys.iter().map(|key| format!("{prefix}{key}")),
                    )
                }));
            }
            require!(
                table.insert(key.clone(), value).is_none(),
                "{prefix}{key}: it is given twice; keep one"
            );
        }
        Ok(Self { prefix: prefix.into(), table })
    }

    pub fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    pub fn says(&self, key: &str, word: &str) -> bool {
        self.table.get(key).is_some_and(|value| Field(value).choice([(word, ())]).is_ok())
    }

    pub fn read<'a, T>(&'a self, key: &str, read: impl FnOnce(Field<'a>) -> Result<T>) -> Result<Option<T>> {
        let value = self.table.get(key).map(|value| read(Field(value)));
        value.transpose().map_err(|cause| cause.at(format_args!("{}{key}", self.prefix)))
    }

    /// The section under the heading `key`, which is empty if there is none.
    pub fn section(&self, key: &str, keys: &[&str]) -> Result<Self> {
        let table = self.read(key, |field| {
            field
                .0
                .as_table()
                .cloned()
                .ok_or_else(|| field.is_not(&format!("a heading; write [{key}] on a line of its own")))
        })?;
        Self::new(&format!("{key}."), table.unwrap_or_default(), keys)
    }
}

/// The complaint about a key that belongs in another section.
fn misplaced(prefix: &str, key: &str) -> Option<Error> {
    let homes: [(&[&str], _); 3] = [
        (&super::KEYS, "above the first heading"),
        (&super::MOVE_KEYS, "under [moves]"),
        (&super::END_KEYS, "under [end]"),
    ];
    let (_, home) = homes.iter().find(|(keys, _)| keys.contains(&key))?;
    Some(invalid!("{prefix}{key}: this key belongs {home}; move it there"))
}

impl<'a> Field<'a> {
    fn is_not(self, wanted: &str) -> Error {
        invalid!("{} is not {wanted}", excerpt(&self.0.to_string()))
    }

    pub fn text(self) -> Result<&'a str> {
        self.0.as_str().ok_or_else(|| self.is_not("text in double quotes"))
    }

    /// Text, which may be a list with an item for each row.
    pub fn rows(self) -> Result<String> {
        match self.0 {
            Value::Array(rows) => rows.iter().map(|row| Ok(Field(row).text()?.to_owned() + "/")).collect(),
            _ => self.text().map(String::from),
        }
    }

    pub fn choice<T, const N: usize>(self, choices: [(&str, T); N]) -> Result<T> {
        let words = choices.each_ref().map(|(word, _)| *word);
        let given = self.0.as_str().map_or_else(|| self.0.to_string(), |text| text.trim().to_lowercase());
        let chosen = choices.into_iter().find(|(word, _)| *word == given);
        chosen.map(|(_, value)| value).ok_or_else(|| Error::unknown("word", &given, words))
    }

    pub fn count(self, range: RangeInclusive<usize>) -> Result<usize> {
        let count =
            self.0.as_integer().and_then(|count| count.try_into().ok()).filter(|count| range.contains(count));
        count.ok_or_else(|| self.is_not(&format!("a whole number from {} to {}", range.start(), range.end())))
    }

    pub fn number(self) -> Result<f64> {
        let number = self.0.as_float().or_else(|| self.0.as_integer().map(|whole| whole as f64));
        number.filter(|number| number.is_finite()).ok_or_else(|| self.is_not("a number"))
    }

    /// A list of lists, none of them empty. The `example` is for the complaint.
    pub fn lists<T>(self, item: impl Fn(Self) -> Result<T>, example: &str) -> Result<Vec<Vec<T>>> {
        let items = |value: &'a Value| {
            let items = value.as_array().filter(|items| !items.is_empty());
            items.ok_or_else(|| {
                self.is_not(&format!("a list of lists that each hold something, as {example} is"))
            })
        };
        items(self.0)?
            .iter()
            .map(|list| items(list)?.iter().map(|value| item(Field(value))).collect())
            .collect()
    }

    pub fn pairs<T>(self, item: impl Fn(Self) -> Result<T>, example: &str) -> Result<Vec<[T; 2]>> {
        let lists = (1..).zip(self.lists(item, example)?);
        let pairs = lists.map(|(number, list): (usize, _)| {
            list.into_iter()
                .collect_array()
                .ok_or_else(|| invalid!("item {number} is no pair; write as in {example}"))
        });
        pairs.collect()
    }
}
