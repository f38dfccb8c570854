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

use super::hook::{Codec, EventName, Fields, HookInput, HookSource, HostProfile};
use super::tools::Toolset;
use crate::agent::state::SessionState;
use crate::agent::{Abilities, ToolCall};
use crate::edit::{Matching, PatchRules, QuoteRule};
use crate::features::guard;
use crate::project::settings::{Backend, PROJECT_FILE};
use crate::project::written_rules;
use crate::system::paths;

pub const TOOLS: Toolset = Toolset {
    matching: Matching { quotes: QuoteRule::Exact, patches: PatchRules::STRICT },
    usual_names: &[("agent", "task")],
    look_up: "notebookread lsp todoread taskcreate taskupdate tasklist taskget taskoutput bashoutput toolsearch \
        askuserquestion enterplanmode exitplanmode",
    ..Toolset::BASELINE
};

const PROFILE: HostProfile = HostProfile {
    title: "Claude Code",
    abilities: Abilities {
        name: "claude",
        replays_exactly: true,
        hears_before_call: true,
        // It lets an unread file be written only where the agent could read it without asking.
        requires_reading_first: true,
        ..Abilities::BASELINE
    },
    tools: TOOLS,
    read_transcript_entry: transcript::read_entry,
    backend: Backend::Claude,
    ..HostProfile::BASELINE
};

/// An amended call goes with no decision, since an `allow` would skip the user's own permission rules.
pub struct Claude;

impl Codec for Claude {
    fn profile(&self) -> &'static HostProfile {
        &PROFILE
    }

    fn is_another_hosts_event(&self, fields: &Fields) -> bool {
        other_hosts::sent(fields)
    }

    fn denies(&self, input: &HookInput, file: &Path) -> bool {
        permissions::deny(&sources::started_in(&input.cwd), file)
    }

    fn hook_sources(&self, cwd: &Path) -> Vec<HookSource> {
        sources::hook_sources(&sources::started_in(cwd))
    }

    fn catch_up(&self, input: &HookInput, call: &ToolCall) {
        transcript::wait_for(input.transcript_path.as_deref(), &call.id);
    }

    fn is_answered_elsewhere(&self, name: EventName, _: &HookInput, state: &SessionState) -> bool {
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
}
