//! Starts the user's agent on a workspace.

use std::process::Command;
use std::time::{Duration, Instant};

use super::files::{self, FileTree};
use super::scenario::TASK;
use crate::system::failure::{Failure, Result};
use crate::system::process::{self, Finished};

/// Linux refuses to start a program with a variable over 128 KiB, and Windows with one over 32,767 characters.
const LONGEST_VARIABLE: usize = 32_000;

pub struct Agent {
    pub command: String,
    pub timeout: Duration,
}

pub struct AgentRun {
    pub finished: Finished,
    pub edited: FileTree,
    pub took: Duration,
}

impl Agent {
    /// The task never becomes part of the command line, so no character in it can reach the shell.
    pub(super) fn attempt(&self, workspace: &FileTree, editable: &[String]) -> Result<AgentRun> {
        let folder = files::write_scratch(workspace)?;
        let task = String::from_utf8_lossy(workspace.get(TASK).map_or(&[], Vec::as_slice));
        let mut command = shell(&self.command);
        command
            .current_dir(folder.path())
            .env("PWD", folder.path())
            .env("BENCH_WORKSPACE", folder.path())
            .env("BENCH_TASK_FILE", folder.path().join(TASK))
            .env("BENCH_EDITABLE", editable.join("\n"))
            .env_remove("BENCH_TASK");
        if task.len() <= LONGEST_VARIABLE && !task.contains('\0') {
            command.env("BENCH_TASK", &*task);
        }
        let start = Instant::now();
        let finished = process::run(&mut command, &task, start + self.timeout)
            .map_err(|error| Failure::new(format!("cannot start a shell for the agent: {error}")))?;
        Ok(AgentRun { finished, took: start.elapsed(), edited: files::read_only(folder.path(), editable) })
    }
}

impl AgentRun {
    /// An agent that fails without editing, as when logged out or rate-limited, says nothing about comments.
    pub fn breakdown(&self, workspace: &FileTree, editable: &[String]) -> Option<String> {
        let status = self.finished.status.filter(|status| !status.success())?;
        if editable.iter().any(|path| self.edited.get(path) != workspace.get(path)) {
            return None;
        }
        let Finished { stdout, stderr, .. } = &self.finished;
        let last_line = stdout.lines().chain(stderr.lines()).rfind(|line| !line.trim().is_empty());
        let said = last_line.map(|line| format!(": {}", super::score::quotable(line))).unwrap_or_default();
        Some(format!("the agent edited nothing and ended with {status}{said}"))
    }
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.args(["/D", "/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}
