//! Verilog for a tool to read, with the files that it includes or reads when it starts.

use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::Host;
use crate::base::text::excerpt;
use crate::base::{Result, require};
use crate::formats::Files;
use crate::hdl::{self, Clock, Depth, Module, Span};

/// What the Verilog is called in a tool's folder.
pub const MAIN_FILE: &str = "design.v";

/// The compiler directives that have an effect beyond the module that they stand in.
const DIRECTIVES: [&str; 6] = ["`define", "`undef", "`if", "`els", "`endif", "`timescale"];

#[derive(Clone, Debug)]
pub struct Source {
    /// What to call it in a complaint.
    pub origin: String,
    pub text: String,
    /// The files that the text includes or reads, by the names that it gives them.
    pub data: Files,
    /// The files on disk that all this was read from.
    pub paths: Vec<PathBuf>,
}

impl Source {
    /// Verilog that needs no other files.
    pub fn new(origin: &Path, text: String) -> Self {
        Self { origin: origin.display().to_string(), text, data: Files::new(), paths: Vec::new() }
    }

    /// The Verilog `text` of the file at `path`, with each file that it names in quotes, as for `$readmemh` or an include.
    /// These are looked for beside it, then in the working folder.
    pub fn with_named_files(host: &dyn Host, path: &Path, text: &str) -> Result<Self> {
        let mut source = Self { paths: vec![path.into()], ..Self::new(path, String::new()) };
        source.text = source.gather(host, text, path.parent().unwrap_or(path))?;
        Ok(source)
    }

    /// Several files as one, which includes them in their order.
    pub fn read(host: &dyn Host, paths: &[PathBuf]) -> Result<Self> {
        if let [path] = paths {
            return Self::with_named_files(host, path, &host.read_text(path)?);
        }
        let origin = paths.iter().map(|path| path.display()).join(", ");
        let mut source = Self { origin, paths: paths.to_vec(), ..Self::new(Path::new(""), String::new()) };
        for path in paths {
            let name = local_name(&path.to_string_lossy().replace(['"', '\\', '\n'], "_"));
            let text = source.gather(host, &host.read_text(path)?, path.parent().unwrap_or(path))?;
            // A file that an earlier one includes has been read already.
            if source.data.insert(name.clone(), (text + "\n").into()).is_none() {
                source.text += &format!("`include \"{name}\"\n");
            }
        }
        Ok(source)
    }

    /// The module `top`, or else the one that no other uses, as the language defines it.
    pub fn module(&self, top: Option<&str>, clock: Clock, depth: Depth) -> Result<Module> {
        let others = self
            .data
            .iter()
            .map(|(name, bytes)| (name.as_str(), std::str::from_utf8(bytes).unwrap_or_default()));
        let files = std::iter::once((MAIN_FILE, self.text.as_str())).chain(others).collect_vec();
        hdl::read(hdl::Input { files: &files, tables: &[], depth }, top, clock)
            .map_err(|error| error.at(&self.origin))
    }

    /// The same with spaces in place of some modules, so that other tools do not read them. Lines and directives stay.
    pub fn without(&self, spans: &[Span]) -> Self {
        let mut source = self.clone();
        let mut main = std::mem::take(&mut source.text).into_bytes();
        let mut files = std::iter::once(&mut main).chain(source.data.values_mut()).collect_vec();
        for span in spans {
            let bytes = files[span.file].get_mut(span.bytes.clone()).unwrap_or_default();
            let lines = bytes.split_mut(|&byte| byte == b'\n');
            lines
                .filter(|line| {
                    !DIRECTIVES.iter().any(|word| line.trim_ascii_start().starts_with(word.as_bytes()))
                })
                .for_each(|line| line.fill(b' '));
        }
        Self { text: String::from_utf8_lossy(&main).into(), ..source }
    }

    /// Adds the files that `text` names. Gives the text, with a local name for each that lies elsewhere.
    fn gather(&mut self, host: &dyn Host, text: &str, folder: &Path) -> Result<String> {
        let mut rewritten = String::new();
        for line in text.split_inclusive('\n') {
            let mut line = line.to_owned();
            let quoted: Vec<String> = line.split('"').skip(1).step_by(2).map(String::from).collect();
            for name in quoted {
                let Some(file) =
                    [folder.join(&name), (&name).into()].into_iter().find(|file| host.has_file(file))
                else {
                    continue;
                };
                let local = local_name(&name);
                line = line.replace(&format!("\"{name}\""), &format!("\"{local}\""));
                if !self.data.contains_key(&local) {
                    self.data.insert(local.clone(), Vec::new());
                    let content = host.read_text(&file)?;
                    self.paths.push(file);
                    let content = if line.contains("`include") {
                        self.gather(host, &content, folder)?
                    } else {
                        content
                    };
                    // Verilator 5.006 drops the last word of a memory file that does not end its line.
                    self.data.insert(local, (content + "\n").into());
                }
            }
            rewritten += &line;
        }
        Ok(rewritten)
    }

    /// Copies that stand alone in one folder: the Verilog as `name`, and its other files numbered after it.
    pub fn copies(&self, name: &str) -> Files {
        let renames: Vec<[String; 2]> = (1..)
            .zip(self.data.keys())
            .map(|(number, old): (usize, _)| [old.clone(), format!("{name}-{number}")])
            .collect();
        let renamed = |text: &str| {
            renames.iter().fold(text.to_owned(), |text, [old, new]| {
                text.replace(&format!("\"{old}\""), &format!("\"{new}\""))
            })
        };
        let others = renames
            .iter()
            .map(|[old, new]| (new.clone(), renamed(&String::from_utf8_lossy(&self.data[old]))));
        others.chain([(name.into(), renamed(&self.text))]).map(|(name, text)| (name, text.into())).collect()
    }

    /// As a tool is given them, with the Verilog in [`MAIN_FILE`].
    pub fn files(&self) -> Files {
        self.data.clone().into_iter().chain([(MAIN_FILE.into(), self.text.clone().into())]).collect()
    }

    /// What a tool said, with the user's name for the file.
    pub fn in_own_name(&self, said: &str) -> String {
        said.replace(MAIN_FILE, &self.origin)
    }
}

/// Refuses what is no name of a module, and might mean more to a tool.
pub fn check_module_name(name: &str) -> Result<()> {
    let is_printable = name.chars().all(|c| c.is_ascii_graphic());
    require!(
        is_printable && !name.is_empty(),
        "{} is no name of a module; use letters, digits and _",
        excerpt(name)
    );
    Ok(())
}

/// A name that stays within a tool's folder.
fn local_name(name: &str) -> String {
    let inside =
        Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if inside && name != MAIN_FILE { name.into() } else { format!("outside_{}", name.replace('/', "_")) }
}
