//! Claude Code.

mod login;
mod model;
mod setup;
mod transcript;

use std::path::{Path, PathBuf};

pub use model::ClaudeModel;

use super::hook::{self, Event, HookHost, Permission};
use super::tools::{ArgumentNames, Toolset};
use crate::analysis::edit::{Matching, PatchRules, QuoteRule};
use crate::session::Message;
use crate::system::paths;
use crate::system::settings::Backend;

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

pub struct Claude;

fn home() -> Option<PathBuf> {
    paths::variable("CLAUDE_CONFIG_DIR").map(PathBuf::from).or_else(|| Some(paths::home()?.join(".claude")))
}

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

    fn messages(&self, event: &Event, most: usize) -> Vec<Message> {
        let Some(path) = &event.transcript_path else { return Vec::new() };
        hook::transcript::last_messages(path, most, transcript::read_entry)
    }

    fn catch_up(&self, event: &Event) {
        transcript::wait_for(event.transcript_path.as_deref(), &event.tool_use_id);
    }

    /// Claude Code names its project, but may be working in another worktree of it.
    fn project_root(&self, cwd: &Path) -> PathBuf {
        let worktree = paths::project_root(cwd);
        let named = paths::variable("CLAUDE_PROJECT_DIR").map(PathBuf::from);
        let is_linked_worktree =
            || std::fs::read_to_string(worktree.join(".git")).is_ok_and(|link| link.contains("worktrees"));
        named.filter(|project| project.starts_with(&worktree) || !is_linked_worktree()).unwrap_or(worktree)
    }

    fn expand_path(&self, path: &str) -> PathBuf {
        paths::expand_home(path)
    }
}
