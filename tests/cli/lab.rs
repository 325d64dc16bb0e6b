//! A folder to work in, with a space in its path.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub const CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/model cache");

pub struct Lab(tempfile::TempDir);

impl Lab {
    /// It starts with copies of the examples' files.
    pub fn new() -> Self {
        let lab = Self(tempfile::Builder::new().prefix("a lab ").tempdir().unwrap());
        fs::create_dir(lab.path("examples")).unwrap();
        lab.copy_in("examples", "examples");
        lab
    }

    /// Copies the files of one of the project's folders.
    pub fn copy_in(&self, from: &str, to: &str) {
        for file in fs::read_dir(Path::new(ROOT).join(from)).unwrap().flatten() {
            fs::copy(file.path(), self.path(to).join(file.file_name())).unwrap();
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ludogate"));
        command.args(shlex::split(line).unwrap()).current_dir(&self.0);
        command.env("LUDOGATE_CACHE", CACHE);
        command
    }

    /// All that a command prints, which must end with this exit code.
    #[track_caller]
    pub fn ends(&self, code: i32, line: &str) -> String {
        printed(self.command(line), code)
    }

    #[track_caller]
    pub fn says(&self, code: i32, line: &str, words: &str) {
        let printed = self.ends(code, line);
        assert!(printed.contains(words), "{line} should say {words:?}, but says:\n{printed}");
    }

    #[track_caller]
    pub fn json(&self, code: i32, line: &str) -> Value {
        self.typing(code, line, "")
    }

    #[track_caller]
    pub fn typing(&self, code: i32, line: &str, keys: &str) -> Value {
        let run = self.command(line).arg("--json").write_stdin(keys).assert().code(code);
        serde_json::from_slice(&run.get_output().stdout).unwrap()
    }

    /// All that another program prints, which must succeed.
    #[track_caller]
    pub fn tool(&self, line: &str) -> String {
        printed(self.other(line), 0)
    }

    /// Verilator must have no warning of a design's Verilog, but that registers have initial values. Those are how an
    /// FPGA starts, and only recent versions know the name of that warning.
    #[track_caller]
    pub fn lint(&self, design: &str) {
        let said = self.tool(&format!("verilator --lint-only -Wall -Wno-fatal -Wno-DECLFILENAME {design}.v"));
        let mut complaints = said.lines().filter(|line| line.starts_with('%'));
        assert!(complaints.all(|line| line.starts_with("%Warning-PROCASSINIT")), "{said}");
    }

    pub fn other(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.0);
        command
    }

    /// The rows of a CSV file that has no quotes.
    pub fn rows(&self, name: &str) -> Vec<Vec<String>> {
        self.text(name).lines().map(|line| line.split(',').map(String::from).collect()).collect()
    }

    pub fn write_rows(&self, name: &str, rows: &[Vec<String>]) {
        self.write(name, rows.iter().map(|row| row.join(",") + "\n").collect::<String>());
    }

    /// Plants a fault: swaps the wires on two pins of the first such part.
    pub fn swap_wires(&self, part: &str, pins: [&str; 2]) {
        let mut rows = self.rows("wiring.csv");
        let [a, b] = pins.map(|pin| {
            rows.iter().position(|row| (row[1] == part || row[2] == part) && row[4] == pin).unwrap()
        });
        (rows[a][0], rows[b][0]) = (rows[b][0].clone(), rows[a][0].clone());
        self.write_rows("wiring.csv", &rows);
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// Plants a fault: replaces the first `old` in a file.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        assert!(text.contains(old), "{name} has no {old:?}");
        self.write(name, text.replacen(old, new, 1));
    }
}

#[track_caller]
pub fn printed(mut command: Command, code: i32) -> String {
    let run = command.assert().code(code);
    String::from_utf8_lossy(&[&run.get_output().stdout[..], &run.get_output().stderr].concat()).into()
}
