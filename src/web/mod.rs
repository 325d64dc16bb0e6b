//! The jobs of the page in `web/`. A request and its reply are JSON, and `web/protocol.ts` has the same types.

mod automata;
#[cfg(target_family = "wasm")]
mod bindings;
mod game;
mod host;
mod machine;
mod order;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::text::decode;
use crate::base::{Error, Result, invalid};
use crate::formats::{Files, rules};
use automata::{Diagram, LifeRun, LifeStart};
use game::{Moves, OpenGame};
use host::{PageHost, Tell};
use machine::Machine;
use order::{Made, Order, Product};

const TABLES: [(&str, &str); 3] = [
    ("full_adder.csv", include_str!("../../examples/full_adder.csv")),
    ("seven_segment.csv", include_str!("../../examples/seven_segment.csv")),
    ("majority.csv", include_str!("../../examples/majority.csv")),
];
const PATTERNS: [(&str, &str); 2] = [
    ("gun.rle", include_str!("../../examples/gun.rle")),
    ("glider.rle", include_str!("../../examples/glider.rle")),
];

/// What one worker of the page keeps between its jobs. This is for the page alone.
pub struct Session {
    tell: Tell,
    /// The user's files for the next job.
    files: Files,
    /// The zip or the picture of the last job.
    attachment: Vec<u8>,
    game: Option<OpenGame>,
    made: Option<Made>,
    machine: Option<Machine>,
    life: Option<LifeRun>,
}

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "snake_case")]
enum Request {
    Examples,
    /// Solves the game of a file, or the built-in one of that name.
    OpenGame {
        file: String,
    },
    Play(Moves),
    Make {
        order: Order,
        product: Product,
    },
    /// Reads back what was made last, to be worked by its switches.
    OpenMachine,
    SetSwitches {
        positions: Vec<usize>,
    },
    Audit {
        order: Order,
        dump: String,
        rom: Option<String>,
    },
    Diagram(Diagram),
    StartLife(LifeStart),
    StepLife {
        generations: u64,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Reply {
    Done {
        result: Value,
        remarks: Vec<String>,
    },
    /// With the line of the user's file that is meant, if that is known.
    Refused {
        message: String,
        line: Option<usize>,
    },
    /// The job takes an outside program, so only the command line can do it.
    NeedsTools {},
}

impl Session {
    /// `tell` is given a kind, `progress` or `command`, and some text while a job runs.
    #[must_use]
    pub fn new(tell: Tell) -> Self {
        Self {
            tell,
            files: Files::new(),
            attachment: Vec::new(),
            game: None,
            made: None,
            machine: None,
            life: None,
        }
    }

    /// Adds a file for the next job to read.
    pub fn give(&mut self, name: String, bytes: Vec<u8>) {
        self.files.insert(name, bytes);
    }

    /// The zip or the picture that goes with the last reply.
    pub fn take_attachment(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.attachment)
    }

    /// Does the job of a request, and gives the reply.
    pub fn answer(&mut self, request: &str) -> String {
        let host = PageHost::new(std::mem::take(&mut self.files), self.tell);
        let request = serde_json::from_str(request).map_err(|cause| invalid!("{cause}"));
        let reply = match request.and_then(|request| self.work(&host, request)) {
            Ok(result) => Reply::Done { result, remarks: host.remarks() },
            Err(Error::Tool(_)) => Reply::NeedsTools {},
            Err(error) => refusal(host.files(), error.to_string()),
        };
        json!(reply).to_string()
    }

    fn work(&mut self, host: &PageHost, request: Request) -> Result<Value> {
        Ok(match request {
            Request::Examples => json!({"games": rules::BUILT_IN, "tables": TABLES, "patterns": PATTERNS}),
            Request::OpenGame { file } => {
                self.game = None;
                host.name_command(&["game", "play", &file]);
                json!(self.game.insert(OpenGame::new(host, &file)?).outline())
            }
            Request::Play(moves) => json!(earlier(&mut self.game)?.play(&moves)?),
            Request::Make { order, product } => {
                (self.made, self.machine) = (None, None);
                let (made, delivery) = order.make(host, product)?;
                self.attachment = made.zip(&delivery.folder);
                self.made = Some(made);
                json!(delivery)
            }
            Request::OpenMachine => {
                let (machine, front) = Machine::open(host, earlier(&mut self.made)?)?;
                self.machine = Some(machine);
                json!(front)
            }
            Request::SetSwitches { positions } => json!(earlier(&mut self.machine)?.set(&positions)?),
            Request::Audit { order, dump, rom } => json!(order.audit(host, &dump, rom.as_deref())?),
            Request::Diagram(diagram) => {
                self.attachment = diagram.picture(host)?;
                json!({})
            }
            Request::StartLife(start) => {
                self.life = Some(start.run(host)?);
                self.work(host, Request::StepLife { generations: 0 })?
            }
            Request::StepLife { generations } => {
                let life = earlier(&mut self.life)?;
                self.attachment = life.step(generations, host)?;
                json!({"caption": life.caption()})
            }
        })
    }
}

/// The value that an earlier job has kept. It is missing if that job was cancelled.
fn earlier<T>(kept: &mut Option<T>) -> Result<&mut T> {
    kept.as_mut().ok_or_else(|| invalid!("what this goes on from was cancelled; start it again"))
}

/// A complaint about one of the `files` starts with its name, which the page has no need of.
fn refusal(files: &Files, message: String) -> Reply {
    let about_a_file =
        files.iter().find_map(|(name, bytes)| Some((message.strip_prefix(&format!("{name}: "))?, bytes)));
    match about_a_file {
        Some((complaint, bytes)) => Reply::Refused {
            line: rules::line_of_complaint(&decode(bytes), complaint),
            message: complaint.into(),
        },
        None => Reply::Refused { message, line: None },
    }
}
