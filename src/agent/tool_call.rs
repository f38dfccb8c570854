//! A call to one of the host's tools, in terms that are the same for every host.

use serde_json::Value;

use crate::edit::Edit;
use crate::shell::Dialect;

#[derive(Debug, Clone)]
pub struct ToolCall {
    /// The host's id for this call; empty if it gave none.
    pub id: String,
    pub tool: String,
    /// What most hosts call this tool, in lower case.
    pub usual_name: String,
    pub input: Value,
    pub action: ToolAction,
    pub capability: Capability,
    /// Its files are on another machine.
    pub is_remote: bool,
    /// It runs in the background, so the host reports its start as its end.
    pub runs_on: bool,
    /// It needs no second pass through the guard and the locks, as when the host announces one action twice.
    pub was_cleared: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ToolAction {
    Edit(Edit),
    /// `folder` is where the call says to run, if it says.
    Shell {
        command: String,
        dialect: Dialect,
        folder: Option<String>,
    },
    Read {
        path: String,
    },
    Other,
}

/// The most that a tool can do, whatever its arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Capability {
    /// It reads this machine, or keeps the agent's own notes.
    LooksUp,
    /// It reads the web, or starts a subagent whose own calls we see one by one.
    ChangesNothing,
    MayChange,
}

impl ToolCall {
    /// One that no host announced, and that may change something.
    pub fn new(tool: &str, input: Value, action: ToolAction) -> Self {
        Self {
            id: String::new(),
            tool: tool.to_owned(),
            usual_name: tool.to_ascii_lowercase(),
            input,
            action,
            capability: Capability::MayChange,
            is_remote: false,
            runs_on: false,
            was_cleared: false,
        }
    }

    pub fn shell(tool: &str, command: &str, dialect: Dialect) -> Self {
        let action = ToolAction::Shell { command: command.to_owned(), dialect, folder: None };
        Self::new(tool, serde_json::json!({"command": command}), action)
    }
}
