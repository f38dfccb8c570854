//! Claude Code.

mod login;
mod model;
mod other_hosts;
mod plugin;
mod setup;
mod sources;
mod transcript;
mod validation;

use std::path::{Path, PathBuf};

pub use model::ClaudeModel;
use serde_json::{Map, Value};

use super::hook::{self, Event, EventName, HookHost, Permission};
use super::tools::{ArgumentNames, Toolset};
use crate::agent::Message;
use crate::agent::state::SessionState;
use crate::edit::{Matching, PatchRules, QuoteRule};
use crate::features::guard;
use crate::project::settings::{Backend, PROJECT_FILE};
use crate::project::written_rules;
use crate::system::paths;

pub const TOOLS: Toolset = Toolset {
    arguments: ArgumentNames {
        path: "file_path",
        old: "old_string",
        new: "new_string",
        all: "replace_all",
        patch: "command",
    },
    matching: Matching { quotes: QuoteRule::Exact, patches: PatchRules::STRICT },
    look_up: &[
        "read",
        "notebookread",
        "glob",
        "grep",
        "ls",
        "lsp",
        "todoread",
        "todowrite",
        "taskcreate",
        "taskupdate",
        "tasklist",
        "taskget",
        "taskoutput",
        "bashoutput",
        "toolsearch",
        "askuserquestion",
        "enterplanmode",
        "exitplanmode",
        "skill",
    ],
    change_nothing: &["webfetch", "websearch", "task", "agent"],
};

const WRITING_TOOLS: &[&[&str]] = &[&["Edit"], &["Write"], &["Bash"]];

pub struct Claude;

impl HookHost for Claude {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn tools(&self) -> &'static Toolset {
        &TOOLS
    }

    fn backend(&self) -> Backend {
        Backend::Claude
    }

    /// An `allow` would skip the user's own permission rules.
    fn permission_to_amend(&self) -> Option<Permission> {
        None
    }

    fn is_another_hosts_event(&self, fields: &Map<String, Value>) -> bool {
        other_hosts::sent(fields)
    }

    /// It lets an unread file be written only where the agent could read it without asking.
    fn requires_reading_first(&self) -> bool {
        true
    }

    fn messages(&self, event: &Event, most: usize) -> Vec<Message> {
        let Some(path) = &event.transcript_path else { return Vec::new() };
        hook::transcript::last_messages(path, most, transcript::read_entry)
    }

    fn catch_up(&self, event: &Event) {
        transcript::wait_for(event.transcript_path.as_deref(), &event.tool_use_id);
    }

    fn is_answered_elsewhere(&self, name: EventName, _: &Event, state: &SessionState) -> bool {
        plugin::leaves_to_settings(name, state)
    }

    /// Claude Code names the folder in which it was started, but may be working in another worktree. A subfolder is a
    /// project only if it has files of ours.
    fn project_root(&self, cwd: &Path) -> PathBuf {
        let worktree = paths::project_root(cwd);
        let named = paths::variable("CLAUDE_PROJECT_DIR").map(PathBuf::from);
        let is_linked_worktree =
            || std::fs::read_to_string(worktree.join(".git")).is_ok_and(|link| link.contains("worktrees"));
        let is_project = |named: &PathBuf| match named.strip_prefix(&worktree) {
            Ok(inside) if inside.as_os_str().is_empty() => true,
            Ok(_) => {
                [PROJECT_FILE, written_rules::FILE, guard::FOLDER_NAME].iter().any(|ours| named.join(ours).exists())
            }
            Err(_) => !is_linked_worktree(),
        };
        named.filter(is_project).unwrap_or(worktree)
    }

    fn expand_path(&self, path: &str) -> PathBuf {
        paths::expand_home(path)
    }
}
