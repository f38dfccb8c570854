//! Claude Code.

mod login;
mod model;
mod other_hosts;
mod permissions;
mod plugin;
mod setup;
mod sources;
mod transcript;
mod validation;

use std::path::{Path, PathBuf};

pub use model::ClaudeModel;
use serde_json::{Map, Value};
use strum::VariantArray;

use super::hook::{self, Event, EventName, HookHost, HostProfile};
use super::tools::{ArgumentNames, Toolset};
use crate::agent::Message;
use crate::agent::state::SessionState;
use crate::edit::{Matching, PatchRules, QuoteRule};
use crate::features::guard;
use crate::project::settings::{Backend, ModelKey, PROJECT_FILE};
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

const PROFILE: HostProfile = HostProfile {
    name: "claude",
    title: "Claude Code",
    settings_name: "settings.json",
    events: EventName::VARIANTS,
    tools: &TOOLS,
    writing_tools: &[&["Edit"], &["Write"], &["Bash"]],
    // An `allow` would skip the user's own permission rules.
    permission_to_amend: None,
    // It lets an unread file be written only where the agent could read it without asking.
    requires_reading_first: true,
    command_prefix: '/',
    uses_powershell: false,
    reads_skill_metadata: false,
    backend: Backend::Claude,
    model_key: ModelKey::Claude,
    judges_with_small_model: true,
    remark: Some(other_hosts::REMARK),
};

pub struct Claude;

impl HookHost for Claude {
    fn profile(&self) -> &'static HostProfile {
        &PROFILE
    }

    fn is_another_hosts_event(&self, fields: &Map<String, Value>) -> bool {
        other_hosts::sent(fields)
    }

    fn denies(&self, event: &Event, file: &Path) -> bool {
        permissions::deny(&sources::started_in(&event.cwd), file)
    }

    fn messages(&self, event: &Event, limit: usize) -> Vec<Message> {
        let Some(path) = &event.transcript_path else { return Vec::new() };
        hook::transcript::last_messages(path, limit, transcript::read_entry)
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
