//! The hook protocol that Claude Code and Codex share: one event in as JSON, one reply out.

mod entries;
mod event;
mod health;
mod install;
mod reply;
mod skills;
pub mod transcript;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

pub use event::{Event, EventName};
pub use install::{HookSetup, Hooks};
pub use reply::{Permission, Reply};

use super::setup::installed;
use super::tools::Toolset;
use crate::analysis::edit::Matching;
use crate::gate;
use crate::judge::Judge;
use crate::judge::model::ACTIVE_VARIABLE;
use crate::session::{Answer, Call, Host, Message, SessionContext, ToolCall};
use crate::system::failure::Result;
use crate::system::paths;
use crate::system::settings::{Backend, SettingOverrides, Settings};
use crate::system::state::SessionState;

/// What differs between the hosts that speak this protocol.
pub trait HookHost: HookSetup + Sync {
    fn name(&self) -> &'static str;

    fn tools(&self) -> &'static Toolset;

    /// The back end that reaches this host's own model.
    fn backend(&self) -> Backend;

    /// What must come with a changed input for the host to use it.
    fn permission_to_amend(&self) -> Option<Permission>;

    /// The last `most` messages of the event's transcript, oldest first.
    fn messages(&self, event: &Event, most: usize) -> Vec<Message>;

    /// Waits briefly, where the transcript can lag behind the event.
    fn catch_up(&self, _event: &Event) {}

    fn project_root(&self, cwd: &Path) -> PathBuf {
        paths::project_root(cwd)
    }

    fn expand_path(&self, path: &str) -> PathBuf {
        path.into()
    }

    fn before(&self, session: &SessionContext, tool: &mut ToolCall) -> Answer {
        gate::before(session, &Call::new(session, tool))
    }

    fn after(&self, session: &SessionContext, call: &Call) -> Answer {
        gate::after(session, call)
    }
}

struct HostAtEvent<'a> {
    host: &'a dyn HookHost,
    event: &'a Event,
}

impl Host for HostAtEvent<'_> {
    fn name(&self) -> &'static str {
        self.host.name()
    }

    fn matching(&self) -> Matching {
        self.host.tools().matching
    }

    fn judge(&self, settings: &Settings) -> Result<Box<dyn Judge>> {
        super::judge_for(self.host.backend(), settings)
    }

    fn messages(&self, most: usize) -> Vec<Message> {
        self.host.messages(self.event, most)
    }

    fn catch_up(&self) {
        self.host.catch_up(self.event);
    }

    fn expand_path(&self, path: &str) -> PathBuf {
        self.host.expand_path(path)
    }
}

/// Whatever the input, the reply blocks nothing by accident.
pub fn respond(host: &dyn HookHost, input: &[u8]) -> Reply {
    if paths::variable(ACTIVE_VARIABLE).as_deref() == Some("1") {
        return Reply::default();
    }
    let handled = catch_unwind(AssertUnwindSafe(|| match Event::read(input) {
        Ok(event) => handle(host, event),
        Err(error) => {
            tracing::info!("the event cannot be read: {error}");
            Reply::default()
        }
    }));
    handled.unwrap_or_else(|_| Reply::warning("an internal error left this call unchecked; please report it"))
}

fn handle(host: &dyn HookHost, mut event: Event) -> Reply {
    let (Some(name), Ok(cwd)) = (event.name, std::path::absolute(Path::new(".").join(&event.cwd))) else {
        return Reply::default();
    };
    let tool = event.tool_name.as_deref().unwrap_or_default();
    let mut call = host.tools().read(&event.tool_use_id, tool, event.tool_input.take());
    call.is_remote = event.tool_target_is_remote;

    let root = host.project_root(event.workspace_cwd.as_deref().unwrap_or(&cwd));
    let at_event = HostAtEvent { host, event: &event };
    let state = SessionState::new(&event.session_id);
    let session = SessionContext::new(&at_event, state, &cwd, &root, SettingOverrides::default());
    let answer = match name {
        EventName::PreToolUse | EventName::PostToolUse if tool.is_empty() => Answer::default(),
        EventName::PreToolUse => host.before(&session, &mut call),
        EventName::PostToolUse => host.after(&session, &Call::new(&session, &call)),
        EventName::UserPromptSubmit => {
            installed::refresh_executable();
            if event.is_from_subagent() || !transcript::is_typed_by_a_person(&event.prompt) {
                return Reply::default();
            }
            gate::prompt(&session, &event.prompt)
        }
        EventName::Stop => return gate::stop(&session).map(Reply::another_turn).unwrap_or_default(),
    };
    Reply::new(host, name, &call, answer)
}
