//! The hook protocol that Claude Code and Codex share: one event in as JSON, one reply out.

pub mod entries;
mod event;
mod health;
mod install;
pub mod lines;
pub mod obstacles;
pub mod other_hooks;
mod profile;
mod reply;
mod skills;
mod subagents;
pub mod transcript;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use event::{Event, EventName, JudgedSession};
pub use install::HookSetup;
pub use profile::{HostProfile, Permission};
pub use reply::HookReply;
use serde_json::{Map, Value};

use super::setup::installed;
use crate::agent::state::SessionState;
use crate::agent::{Answer, Call, Deadline, Fails, Host, Message, SessionContext, ToolAction, ToolCall};
use crate::edit::Matching;
use crate::gate;
use crate::models::ACTIVE_VARIABLE;
use crate::models::Judge;
use crate::project::settings::{SettingOverrides, Settings};
use crate::system::failure::Result;
use crate::system::paths;

/// A host that runs hooks, as `init` and `doctor` see it.
pub struct Hooks(pub &'static dyn HookHost);

/// What the hosts that speak this protocol do differently.
pub trait HookHost: HookSetup + Sync {
    fn profile(&self) -> &'static HostProfile;

    /// Whether the event with these `fields` comes from some other host that reads this one's settings.
    fn is_another_hosts_event(&self, _fields: &Map<String, Value>) -> bool {
        false
    }

    /// Whether the session's own rules deny reading or editing `file`.
    fn denies(&self, event: &Event, file: &Path) -> bool;

    /// The last `limit` messages of the event's transcript, oldest first.
    fn messages(&self, event: &Event, limit: usize) -> Vec<Message>;

    /// Waits briefly, where the transcript can lag behind the event.
    fn catch_up(&self, _event: &Event) {}

    fn project_root(&self, cwd: &Path) -> PathBuf {
        paths::project_root(cwd)
    }

    fn expand_path(&self, path: &str) -> PathBuf {
        path.into()
    }

    /// Whether the host hands this event to another hook of ours too, which is the one to answer.
    fn is_answered_elsewhere(&self, name: EventName, event: &Event, state: &SessionState) -> bool;

    fn before(&self, session: &SessionContext, tool: &ToolCall) -> Answer {
        gate::before(session, &Call::new(session, tool))
    }

    fn after(&self, session: &SessionContext, call: &Call) -> Answer {
        gate::after(session, call)
    }
}

struct HostAtEvent<'a> {
    host: &'a dyn HookHost,
    event: &'a Event,
    cwd: &'a Path,
}

impl Host for HostAtEvent<'_> {
    fn name(&self) -> &'static str {
        self.host.profile().name
    }

    fn matching(&self) -> Matching {
        self.host.profile().tools.matching
    }

    fn judge(&self, settings: &Settings) -> Result<Judge> {
        super::judge_in_session(self.host.profile().backend, settings, Some(self.event))
    }

    fn messages(&self, limit: usize) -> Vec<Message> {
        self.host.messages(self.event, limit)
    }

    fn catch_up(&self) {
        self.host.catch_up(self.event);
    }

    fn expand_path(&self, path: &str) -> PathBuf {
        self.host.expand_path(path)
    }

    fn may_amend(&self, tool: &str) -> bool {
        let aliases = self.host.profile().writing_tools.iter().find(|names| names.contains(&tool));
        other_hooks::changing(&self.host.hook_sources(self.cwd), aliases.copied().unwrap_or(&[tool])).is_none()
    }

    fn denies(&self, file: &Path) -> bool {
        self.host.denies(self.event, file)
    }

    fn requires_reading_first(&self) -> bool {
        self.host.profile().requires_reading_first
    }

    fn command_prefix(&self) -> char {
        self.host.profile().command_prefix
    }
}

/// Whatever the input, the reply blocks nothing unless the guard is on. If the work hangs, another thread hands its
/// reply to `answer_and_exit`, and this function does not return.
pub fn respond(host: &'static dyn HookHost, input: &[u8], answer_and_exit: fn(&HookReply) -> !) -> HookReply {
    if paths::variable(ACTIVE_VARIABLE).as_deref() == Some("1") {
        return HookReply::default();
    }
    let fields = Event::fields(input);
    if fields.as_ref().is_ok_and(|fields| host.is_another_hosts_event(fields)) {
        tracing::info!("the event is not {}'s, so it is left alone", host.profile().title);
        return HookReply::default();
    }
    let event = match fields.and_then(Event::read) {
        Ok(event) => event,
        Err(cause) => return unreadable(input, &cause),
    };
    let Some(name) = event.name else { return HookReply::default() };
    let cwd = match std::path::absolute(Path::new(".").join(&event.cwd)) {
        Ok(cwd) => cwd,
        Err(error) => return unreadable(input, &format!("its folder is unknown ({error})")),
    };
    let (fails, folder) = (if name == EventName::PreToolUse { Fails::Closed } else { Fails::Open }, cwd.clone());
    let stand_in =
        move |late: &Deadline| answer_and_exit(&HookReply::unamended(name, gate::out_of_time(late, &folder)));
    let deadline = Arc::new(Deadline::new(fails).with_stand_in(stand_in));
    let handled = catch_unwind(AssertUnwindSafe(|| handle(host, name, event, &cwd, &deadline)));
    let reply = handled.unwrap_or_else(|_| HookReply::unamended(name, gate::broken_down(&deadline, &cwd)));
    if deadline.finish() {
        return reply;
    }
    loop {
        std::thread::park();
    }
}

/// Hosts run a hook in the session's folder.
fn unreadable(input: &[u8], cause: &str) -> HookReply {
    tracing::info!("a hook's input was not handled: {cause}");
    if Event::may_announce_a_call(input)
        && let Some(denial) = gate::unguarded_call(&std::env::current_dir().unwrap_or_default(), cause)
    {
        return HookReply::unamended(EventName::PreToolUse, denial);
    }
    HookReply::default()
}

fn handle(host: &dyn HookHost, name: EventName, mut event: Event, cwd: &Path, deadline: &Arc<Deadline>) -> HookReply {
    let input = event.tool_input.take();
    let mut call = host.profile().tools.read(&event.tool_use_id, event.tool(), input);
    call.is_remote = event.tool_target_is_remote;

    let root = host.project_root(event.workspace_cwd.as_deref().unwrap_or(cwd));
    let at_event = HostAtEvent { host, event: &event, cwd };
    let state = SessionState::new(&event.session_id);
    if host.is_answered_elsewhere(name, &event, &state) {
        return HookReply::default();
    }
    let session = SessionContext::new(&at_event, state, cwd, &root, SettingOverrides::default()).under(deadline);
    if matches!(name, EventName::UserPromptSubmit | EventName::Stop) || gate::is_guarded(&session) {
        deadline.watch();
    }
    let answer = match name {
        EventName::PostToolUse | EventName::PostToolUseFailure if call.tool.is_empty() => Answer::default(),
        // A command may write files and then fail. Any other call that fails has done nothing.
        EventName::PostToolUseFailure if !matches!(call.action, ToolAction::Shell { .. }) => Answer::default(),
        EventName::SessionStart => Answer { for_agent: Vec::from_iter(gate::briefing(&session)), ..Answer::default() },
        EventName::PreToolUse => host.before(&session, &call),
        EventName::PostToolUse | EventName::PostToolUseFailure => host.after(&session, &Call::new(&session, &call)),
        EventName::UserPromptSubmit => {
            installed::refresh_executable();
            if event.is_from_subagent() || !transcript::is_typed_by_a_person(&event.prompt) {
                return HookReply::default();
            }
            gate::prompt(&session, &event.prompt).and(subagents::take_lines(&session))
        }
        EventName::Stop if event.is_from_subagent() => gate::stop(&session),
        EventName::Stop => subagents::take_lines(&session).and(gate::stop_of_root(&session)),
    };
    if event.is_from_subagent() {
        subagents::hold_lines(&session, &answer);
    }
    if name == EventName::Stop {
        return HookReply::at_stop(answer);
    }
    HookReply::new(host.profile(), name, &call, answer)
}
