//! Codex.

mod model;
mod setup;
mod transcript;

use std::path::PathBuf;

pub use model::CodexModel;

use super::hook::{self, Event, HookHost, Permission};
use super::tools::Toolset;
use crate::analysis::text::words::digest;
use crate::gate;
use crate::session::{Answer, Call, Message, SessionContext, Speaker, ToolAction, ToolCall};
use crate::system::paths;
use crate::system::settings::Backend;

pub const TOOLS: Toolset = Toolset {
    look_up: &["view_image", "update_plan", "tool_search", "request_user_input"],
    change_nothing: &["web_search", "spawn_agent", "wait_agent"],
    ..super::claude::TOOLS
};

pub struct Codex;

fn home() -> Option<PathBuf> {
    paths::variable("CODEX_HOME").map(PathBuf::from).or_else(|| Some(paths::home()?.join(".codex")))
}

impl HookHost for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn tools(&self) -> &'static Toolset {
        &TOOLS
    }

    fn backend(&self) -> Backend {
        Backend::Codex
    }

    /// Codex ignores a changed input without it. It skips none of Codex's approvals.
    fn permission_to_amend(&self) -> Option<Permission> {
        Some(Permission::Allow)
    }

    fn messages(&self, event: &Event, most: usize) -> Vec<Message> {
        let Some(path) = &event.transcript_path else { return Vec::new() };
        let mut messages = hook::transcript::last_messages(path, most, transcript::read_entry);
        for message in &mut messages {
            // A subagent has a transcript of its own, in which the "user" is the agent that started it.
            if event.is_from_subagent() && message.speaker == Speaker::User {
                message.speaker = Speaker::Host;
            }
        }
        messages
    }

    fn before(&self, session: &SessionContext, tool: &mut ToolCall) -> Answer {
        let is_shell = matches!(tool.action, ToolAction::Shell { .. });
        tool.was_cleared = !is_shell && take_passes(session, &Call::new(session, tool));
        let call = Call::new(session, tool);
        let answer = gate::before(session, &call);
        if is_shell && !answer.is_rejection() {
            for pass in passes(&call) {
                let _ = session.state.put(&pass, &true);
            }
        }
        answer
    }

    fn after(&self, session: &SessionContext, call: &Call) -> Answer {
        if call.shell().is_some() {
            take_passes(session, call);
        }
        gate::after(session, call)
    }
}

/// Codex announces a patch in a shell command a second time. A pass keeps it from being checked, or confirmed, twice.
fn passes(call: &Call) -> Vec<String> {
    call.patches().into_iter().map(|patch| format!("checked-{}.json", digest(&[patch.trim()]))).collect()
}

fn take_passes(session: &SessionContext, call: &Call) -> bool {
    passes(call).iter().filter_map(|pass| session.state.take::<bool>(pass)).count() > 0
}
