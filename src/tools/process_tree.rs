//! A child process together with all that it starts in turn. This is the only code that differs between systems.

use std::io;
use std::process::{Child, Command};

#[derive(Clone, Copy)]
pub struct ProcessTree {
    /// The id of the first process, which on Unix is also that of the process group.
    root: u32,
}

impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let child = command.spawn()?;
        Ok((Self { root: child.id() }, child))
    }

    /// Gives whether there was anything to kill.
    #[cfg(unix)]
    pub fn kill(self) -> bool {
        use rustix::process::{Pid, Signal, kill_process_group};

        let group = self.root.try_into().ok().and_then(Pid::from_raw);
        group.is_some_and(|group| kill_process_group(group, Signal::KILL).is_ok())
    }

    /// Gives whether there was anything to kill.
    #[cfg(windows)]
    pub fn kill(self) -> bool {
        let killed = Command::new("taskkill").args(["/F", "/T", "/PID", &self.root.to_string()]).output();
        killed.is_ok_and(|output| output.status.success())
    }
}
