//! Codex.

mod model;
mod once;
mod route;
mod setup;
mod transcript;
mod trust;

use std::path::{Path, PathBuf};

pub use model::CodexModel;

use super::hook::{self, Event, EventName, HookHost, HostProfile, Permission};
use super::tools::Toolset;
use crate::agent::state::SessionState;
use crate::agent::{Answer, Call, Message, SessionContext, Speaker, ToolCall};
use crate::gate;
use crate::project::settings::{Backend, ModelKey};
use crate::shell::ShellPatch;
use crate::system::paths;
use crate::text::words::digest;

pub const TOOLS: Toolset = Toolset {
    look_up: &["view_image", "update_plan", "tool_search", "request_user_input"],
    change_nothing: &["web_search", "spawn_agent", "wait_agent"],
    ..super::claude::TOOLS
};

const PROFILE: HostProfile = HostProfile {
    name: "codex",
    title: "Codex",
    settings_name: "hooks.json",
    events: &[
        EventName::PreToolUse,
        EventName::PostToolUse,
        EventName::UserPromptSubmit,
        EventName::Stop,
        EventName::SessionStart,
    ],
    tools: &TOOLS,
    writing_tools: &[&["apply_patch", "Edit", "Write"], &["Bash"]],
    // Codex ignores a changed input without it. It skips none of Codex's approvals.
    permission_to_amend: Some(Permission::Allow),
    requires_reading_first: false,
    // Codex takes no slash commands from others, only skills.
    command_prefix: '$',
    uses_powershell: true,
    reads_skill_metadata: true,
    backend: Backend::Codex,
    model_key: ModelKey::Codex,
    judges_with_small_model: false,
    remark: None,
};

pub struct Codex;

fn home() -> Option<PathBuf> {
    paths::variable("CODEX_HOME").map(PathBuf::from).or_else(|| Some(paths::home()?.join(".codex")))
}

impl HookHost for Codex {
    fn profile(&self) -> &'static HostProfile {
        &PROFILE
    }

    fn denies(&self, event: &Event, file: &Path) -> bool {
        event.transcript_path.as_deref().is_some_and(|path| transcript::denies(path, file))
    }

    fn messages(&self, event: &Event, limit: usize) -> Vec<Message> {
        let Some(path) = &event.transcript_path else { return Vec::new() };
        let mut messages = hook::transcript::last_messages(path, limit, transcript::read_entry);
        for message in &mut messages {
            // A subagent has a transcript of its own, in which the "user" is the agent that started it.
            if event.is_from_subagent() && message.speaker == Speaker::User {
                message.speaker = Speaker::Host;
            }
        }
        messages
    }

    fn is_answered_elsewhere(&self, name: EventName, event: &Event, state: &SessionState) -> bool {
        once::is_repeat(name, event, state)
    }

    fn before(&self, session: &SessionContext, tool: &ToolCall) -> Answer {
        let call = Call::new(session, tool);
        if !gate::may_object_to(session, &call) {
            return gate::before(session, &call);
        }
        once::answer(session, tool, || check_with_passes(session, &call))
    }

    fn after(&self, session: &SessionContext, call: &Call) -> Answer {
        once::forget(session, call.tool);
        if call.shell().is_some() {
            take_passes(session, call);
        }
        gate::after(session, call)
    }
}

/// Codex announces a patch in a shell command a second time. A pass keeps it from being checked, or confirmed, twice.
fn check_with_passes(session: &SessionContext, call: &Call) -> Answer {
    if call.shell().is_none() && take_passes(session, call) {
        let cleared = ToolCall { was_cleared: true, ..call.tool.clone() };
        return gate::before(session, &Call::new(session, &cleared));
    }
    let answer = gate::before(session, call);
    if call.shell().is_some() && !answer.is_rejection() && !call.patches().is_empty() {
        let turn = session.turn();
        let passes = passes(call).into_iter().map(|pass| (pass, turn.clone()));
        let _ = session.state.update(|state| state.checked_patches.extend(passes));
    }
    answer
}

/// A pass is for one patch in one folder, since its paths name other files in any other.
fn passes(call: &Call) -> Vec<String> {
    let name = |patch: &ShellPatch| digest(&[patch.text.trim(), &paths::real(&patch.cwd).to_string_lossy()]);
    call.patches().iter().map(name).collect()
}

/// One that is left from an earlier turn is void: its command did not run, and the user may have locked a file since.
fn take_passes(session: &SessionContext, call: &Call) -> bool {
    let passes = passes(call);
    let is_own = |(pass, _): &(String, Option<String>)| passes.contains(pass);
    if !session.state.read().checked_patches.iter().any(is_own) {
        return false;
    }
    let taken = session.state.update(|state| Vec::from_iter(state.checked_patches.extract_if(.., |one| is_own(one))));
    taken.into_iter().flatten().any(|(_, turn)| turn == session.turn())
}
