//! Child processes that cannot hang, fill a disk or outlive us.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Read};

use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::process_tree::ProcessTree;

/// Of what a child prints, this many bytes are kept from the start, and as many from the end.
const LOG_BYTES: usize = 1 << 18;

/// Something that must go if the program is interrupted.
pub enum Leftover {
    Processes(ProcessTree),
    /// A folder or a file.
    Path(PathBuf),
}

static LEFTOVERS: Mutex<BTreeMap<u64, Leftover>> = Mutex::new(BTreeMap::new());

fn leftovers() -> MutexGuard<'static, BTreeMap<u64, Leftover>> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a leftover on the list until it is dropped.
pub struct Tracked(u64);

impl Tracked {
    /// Nothing that `make` makes can slip past an interruption, since the list is locked meanwhile.
    pub fn new<T>(make: impl FnOnce() -> io::Result<(Leftover, T)>) -> io::Result<(Self, T)> {
        let mut list = leftovers();
        let (leftover, made) = make()?;
        let number = list.last_key_value().map_or(0, |(last, _)| last + 1);
        list.insert(number, leftover);
        Ok((Self(number), made))
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        leftovers().remove(&self.0);
    }
}

/// Does something that an interruption must not cut in two.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _held = leftovers();
    work()
}

/// Kills every child, removes every temporary file, and ends the program.
pub fn clean_up_and_exit(code: i32) -> ! {
    /// A dying child may still add a file to a folder that is being removed.
    const TRIES: usize = 5;
    // The list stays locked, so the other threads can start nothing more.
    let list = leftovers();
    for leftover in list.values() {
        if let Leftover::Processes(tree) = leftover {
            tree.kill();
        }
    }
    for leftover in list.values() {
        if let Leftover::Path(path) = leftover {
            for _ in (0..TRIES).take_while(|_| path.symlink_metadata().is_ok()) {
                let _ = std::fs::remove_dir_all(path).or_else(|_| std::fs::remove_file(path));
            }
        }
    }
    std::process::exit(code)
}

/// A child with all that it starts in turn. They are killed when this is dropped.
pub struct Process {
    child: Child,
    tree: ProcessTree,
    log: Option<JoinHandle<String>>,
    _tracked: Tracked,
}

/// The time limit has passed, and the process has been killed.
#[derive(Debug)]
pub struct TimedOut;

impl Process {
    /// Standard error goes to the log. So does standard output, unless `stdout` says where.
    pub fn start(mut command: Command, stdout: Option<std::process::Stdio>) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        command.stdout(stdout.map_or_else(|| writer.try_clone().map(Into::into), Ok)?).stderr(writer);
        let (tracked, (tree, child)) = Tracked::new(|| {
            let (tree, child) = ProcessTree::spawn(&mut command)?;
            Ok((Leftover::Processes(tree), (tree, child)))
        })?;
        Ok(Self { child, tree, log: Some(thread::spawn(move || bounded(reader))), _tracked: tracked })
    }

    /// Waits for it to end.
    pub fn wait(&mut self, limit: Duration) -> Result<io::Result<ExitStatus>, TimedOut> {
        self.within(limit, Child::wait)
    }

    /// Has `talk` write to it and read from it.
    pub fn converse(
        &mut self,
        limit: Duration,
        talk: impl FnOnce(&mut ChildStdin, &mut ChildStdout) -> io::Result<()>,
    ) -> Result<io::Result<()>, TimedOut> {
        self.within(limit, |child| match child.stdin.as_mut().zip(child.stdout.as_mut()) {
            Some((to, from)) => talk(to, from),
            None => Err(io::ErrorKind::BrokenPipe.into()),
        })
    }

    /// Ends it, and gives the start and the end of what it has printed.
    pub fn log(&mut self) -> String {
        self.kill();
        self.log.take().and_then(|reader| reader.join().ok()).unwrap_or_default()
    }

    fn within<T>(&mut self, limit: Duration, work: impl FnOnce(&mut Child) -> T) -> Result<T, TimedOut> {
        let tree = self.tree;
        let (done, finished) = mpsc::channel::<()>();
        let watchdog = thread::spawn(move || {
            let late = finished.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
            late && tree.kill()
        });
        let result = work(&mut self.child);
        drop(done);
        if watchdog.join().unwrap_or(false) { Err(TimedOut) } else { Ok(result) }
    }

    fn kill(&mut self) {
        if self.log.is_some() {
            self.tree.kill();
            let _ = self.child.wait();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Reads to the end, and keeps only both ends of it.
fn bounded(mut reader: impl Read) -> String {
    let mut start = Vec::new();
    let _ = reader.by_ref().take(LOG_BYTES as u64).read_to_end(&mut start);
    let mut end = VecDeque::<u8>::new();
    let mut piece = vec![0; LOG_BYTES];
    while let Ok(length @ 1..) = reader.read(&mut piece) {
        end.extend(&piece[..length]);
        end.drain(..end.len().saturating_sub(LOG_BYTES));
    }
    start.extend(end);
    String::from_utf8_lossy(&start).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_talker_is_stopped_with_its_children_and_its_log_is_bounded() {
        let mut command = Command::new("sh");
        command.args(["-c", "sleep 600 & echo $!; exec yes"]);
        let mut process = Process::start(command, None).unwrap();
        assert!(process.wait(Duration::from_millis(300)).is_err());
        // The log ends only once every process that could write to it is gone.
        let log = process.log();
        assert!(log.len() <= 2 * LOG_BYTES, "{} bytes", log.len());
        assert!(log.lines().next().unwrap().parse::<u32>().is_ok());
    }
}
