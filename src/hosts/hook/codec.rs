//! From a host's JSON to our event, and from our answer to its JSON.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::Gitignore;

use super::other_hooks::{self, HookSource};
use super::{EventName, Fields, HookInput, HookReply, HostProfile, subagents, transcript};
use crate::agent::state::SessionState;
use crate::agent::{Abilities, Answer, Deadline, Host, Message, SessionContext, ToolCall};
use crate::edit::Matching;
use crate::hosts::events::{self, Event};
use crate::models::Judge;
use crate::project::settings::{SettingOverrides, Settings};
use crate::system::failure::Result;
use crate::system::paths;
use crate::{gate, hosts};

/// How a host differs from Claude Code while a session runs. Only `profile` is required.
pub trait Codec: Sync {
    fn profile(&self) -> &'static HostProfile;

    /// Whether the event with these `fields` comes from some other host that reads this one's settings.
    fn is_another_hosts_event(&self, _fields: &Fields) -> bool {
        false
    }

    /// Brings the host's fields to those of [`HookInput`].
    fn decode(&self, _fields: &mut Fields) {}

    /// What the hook prints.
    fn encode(&self, event: EventName, reply: HookReply) -> String {
        reply.into_json(self.profile(), event).to_string()
    }

    /// Whether the host hands this event to another hook of ours too, which is the one to answer.
    fn is_answered_elsewhere(&self, _name: EventName, _input: &HookInput, _state: &SessionState) -> bool {
        false
    }

    fn answer(&self, session: &SessionContext, event: Event) -> Answer {
        events::answer(session, event)
    }

    fn judge(&self, input: &HookInput, settings: &Settings) -> Result<Judge> {
        hosts::judge_in_session(self.profile().backend, settings, Some(input))
    }

    /// Whether the session's own rules deny reading or editing `file`.
    fn denies(&self, input: &HookInput, file: &Path) -> bool {
        let hides = |name, folder: &Path| {
            let inside = file.strip_prefix(folder).ok()?;
            Some(Gitignore::new(folder.join(name)).0.matched_path_or_any_parents(inside, false).is_ignore())
        };
        let is_hidden = |name| input.cwd.ancestors().any(|folder| hides(name, folder) == Some(true));
        self.profile().ignore_file.is_some_and(is_hidden)
    }

    /// The last `limit` messages of the event's transcript, oldest first.
    fn messages(&self, input: &HookInput, limit: usize) -> Vec<Message> {
        transcript::last_messages(input, limit, self.profile().read_transcript_entry)
    }

    /// Waits briefly, where the transcript can lag behind the event.
    fn catch_up(&self, _input: &HookInput, _call: &ToolCall) {}

    /// Every file from which a session in `cwd` may have hooks that change a call, whoever wrote them.
    fn hook_sources(&self, _cwd: &Path) -> Vec<HookSource> {
        Vec::new()
    }

    fn project_root(&self, cwd: &Path) -> PathBuf {
        paths::project_root(cwd)
    }

    fn expand_path(&self, path: &str) -> PathBuf {
        paths::expand_home(path)
    }
}

struct HostAtEvent<'a> {
    codec: &'a dyn Codec,
    input: &'a HookInput,
    call: &'a ToolCall,
}

impl Host for HostAtEvent<'_> {
    fn abilities(&self) -> &Abilities {
        &self.codec.profile().abilities
    }

    fn matching(&self) -> Matching {
        self.codec.profile().tools.matching
    }

    fn judge(&self, settings: &Settings) -> Result<Judge> {
        self.codec.judge(self.input, settings)
    }

    fn messages(&self, limit: usize) -> Vec<Message> {
        self.codec.messages(self.input, limit)
    }

    fn catch_up(&self) {
        self.codec.catch_up(self.input, self.call);
    }

    fn expand_path(&self, path: &str) -> PathBuf {
        self.codec.expand_path(path)
    }

    fn has_rival_hook(&self, tool: &str) -> bool {
        let aliases = self.codec.profile().writing_tools.iter().find(|names| names.contains(&tool));
        other_hooks::changing(&self.codec.hook_sources(&self.input.cwd), aliases.copied().unwrap_or(&[tool])).is_some()
    }

    fn denies(&self, file: &Path) -> bool {
        self.codec.denies(self.input, file)
    }
}

/// Moves the tool's arguments out of `input`.
pub fn take_call(codec: &dyn Codec, input: &mut HookInput) -> ToolCall {
    let arguments = input.tool_input.take();
    let call = codec.profile().tools.read(&input.tool_use_id, input.tool(), arguments);
    ToolCall { is_remote: input.tool_target_is_remote, ..call }
}

/// The `cwd` of `input` must be absolute.
pub fn answer(
    codec: &dyn Codec,
    name: EventName,
    input: &HookInput,
    call: &ToolCall,
    deadline: &Arc<Deadline>,
) -> Answer {
    let state = SessionState::new(&input.session_id);
    if codec.is_answered_elsewhere(name, input, &state) {
        return Answer::default();
    }
    let event = match name {
        EventName::Start => Event::Start,
        EventName::Prompt if input.is_from_subagent() || !transcript::is_typed_by_a_person(&input.prompt) => {
            return Answer::default();
        }
        EventName::Prompt => Event::Prompt(&input.prompt),
        EventName::Before => Event::Before(call),
        EventName::After | EventName::Failed if call.tool.is_empty() => return Answer::default(),
        EventName::After if !input.has_failed => Event::After(call),
        EventName::After | EventName::Failed => Event::Failed(call),
        EventName::Stop if input.is_from_subagent() => Event::SubagentStop,
        EventName::Stop => Event::Stop,
    };
    let host = HostAtEvent { codec, input, call };
    let root = codec.project_root(input.workspace_cwd.as_ref().unwrap_or(&input.cwd));
    let session = SessionContext::new(&host, state, &input.cwd, &root, SettingOverrides::default()).under(deadline);
    let is_between_turns = matches!(name, EventName::Prompt | EventName::Stop);
    if is_between_turns || gate::is_guarded(&session) {
        deadline.watch();
    }
    let answer = codec.answer(&session, event);
    if input.is_from_subagent() {
        subagents::hold_lines(&session, &answer);
    } else if is_between_turns {
        return subagents::take_lines(&session).and(answer);
    }
    answer
}
