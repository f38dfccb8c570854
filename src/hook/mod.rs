//! Claude Code's and Codex's hooks: one event in as JSON, one answer out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::edit::ToolCall;
use crate::failure::Result;
use crate::gate;
use crate::host::{Answer, Decision, Host, HostKind, Message, Situation, Speaker, transcript};
use crate::model::{self, Model};
use crate::store::places;
use crate::store::session::Session;
use crate::store::settings::{Backend, Given, Settings};

struct HookHost<'a> {
    kind: HostKind,
    event: &'a Value,
}

impl HookHost<'_> {
    fn is_subagent(&self) -> bool {
        self.event["agent_id"].as_str().is_some_and(|id| !id.is_empty())
    }
}

impl Host for HookHost<'_> {
    fn kind(&self) -> HostKind {
        self.kind
    }

    fn model(&self, settings: &Settings) -> Result<Option<Arc<dyn Model>>> {
        model::for_backend(if self.kind == HostKind::Codex { Backend::Codex } else { Backend::Claude }, settings)
    }

    /// Claude Code writes its transcript about every 100 ms, so a hook starts before the message that led to it is there.
    fn catch_up(&self) {
        if let (HostKind::Claude, Some(path), Some(id)) =
            (self.kind, self.event["transcript_path"].as_str(), self.event["tool_use_id"].as_str())
        {
            transcript::wait_for(Path::new(path), id);
        }
    }

    fn messages(&self, most: usize) -> Vec<Message> {
        let path = self.event["transcript_path"].as_str();
        let mut messages = path.map(|path| transcript::last_messages(Path::new(path), most)).unwrap_or_default();
        // A Codex subagent has a transcript of its own, in which the "user" is the agent that started it.
        if self.kind == HostKind::Codex && self.is_subagent() {
            messages
                .iter_mut()
                .filter(|message| message.speaker == Speaker::User)
                .for_each(|message| message.speaker = Speaker::Host);
        }
        messages
    }
}

/// Whatever the input, the answer is JSON that blocks nothing by accident.
pub fn respond(kind: HostKind, input: &[u8]) -> Value {
    let event: Value = serde_json::from_slice(input.strip_prefix(crate::text::BOM.as_bytes()).unwrap_or(input))
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(input))))
        .unwrap_or_default();
    if places::variable(model::ACTIVE_VARIABLE).as_deref() == Some("1") {
        return json!({});
    }
    let handled = catch_unwind(AssertUnwindSafe(|| handle(kind, &event)));
    handled
        .unwrap_or_else(|_| {
            Some(
                json!({"systemMessage": "comment-judge: an internal error left this call unchecked; please report it"}),
            )
        })
        .unwrap_or_else(|| json!({}))
}

/// JavaScript can write half a surrogate pair, which is not valid JSON to us. A NUL in its place makes the text
/// binary, so that the guard still sees the call and no amended copy of it is sent back.
fn without_lone_surrogates(json: &str) -> String {
    let is_half = |text: &str, halves: &str| {
        text.get(..4).is_some_and(|escape| {
            escape[..3].eq_ignore_ascii_case("\\ud") && halves.contains(escape[3..].to_ascii_lowercase().as_str())
        }) && text.is_char_boundary(6)
    };
    let (mut mended, mut rest) = (String::new(), json);
    while let Some(at) =
        rest.find('\\').filter(|at| rest[*at..].is_ascii() || rest.get(*at..*at + 6).is_some_and(str::is_ascii))
    {
        let (plain, escape) = rest.split_at(at);
        let is_pair =
            is_half(escape, "89ab") && escape.get(6..12).is_some_and(|next| next.is_ascii() && is_half(next, "cdef"));
        let length = if is_pair {
            12
        } else if is_half(escape, "89abcdef") {
            6
        } else {
            escape.len().min(2)
        };
        mended.extend([plain, if length == 6 { "\\u0000" } else { &escape[..length] }]);
        rest = &escape[length..];
    }
    mended + rest
}

fn handle(kind: HostKind, event: &Value) -> Option<Value> {
    let text = |name: &str| event.get(name)?.as_str();
    let name = text("hook_event_name")?;
    let cwd = std::path::absolute(text("cwd").filter(|cwd| !cwd.is_empty()).unwrap_or(".")).ok()?;
    let host = HookHost { kind, event };
    let situation = Situation::new(
        &host,
        Session::new(text("session_id").unwrap_or("")),
        &cwd,
        &root_for(kind, text("workspace_cwd").map_or(&cwd, Path::new)),
        Given::default(),
    );
    let call = || {
        let call = ToolCall::read(
            kind,
            text("tool_use_id").unwrap_or(""),
            text("tool_name")?,
            event.get("tool_input")?.clone(),
        );
        Some(ToolCall { is_remote: event["tool_target_is_remote"] == true, ..call })
    };
    if name == "UserPromptSubmit" {
        crate::setup::installed::refresh_executable();
    }
    let answer = match name {
        "PreToolUse" => gate::before(&situation, &call()?),
        "PostToolUse" => gate::after(&situation, &call()?),
        "UserPromptSubmit" if !host.is_subagent() => {
            gate::prompt(&situation, text("prompt").filter(|prompt| transcript::is_typed_by_a_person(prompt))?)
        }
        "Stop" => return gate::stop(&situation).map(|reason| json!({"decision": "block", "reason": reason})),
        _ => return None,
    };
    Some(reply(kind, name, answer))
}

/// Claude Code names its project, but may be working in another worktree of it.
fn root_for(kind: HostKind, cwd: &Path) -> PathBuf {
    let worktree = places::project_root(cwd);
    let named = places::variable("CLAUDE_PROJECT_DIR").filter(|_| kind == HostKind::Claude).map(PathBuf::from);
    let is_linked_worktree =
        || std::fs::read_to_string(worktree.join(".git")).is_ok_and(|link| link.contains("worktrees"));
    named.filter(|project| project.starts_with(&worktree) || !is_linked_worktree()).unwrap_or(worktree)
}

fn reply(kind: HostKind, event: &str, answer: Answer) -> Value {
    let mut specific = Map::new();
    let mut set = |name: &str, value: Value| specific.insert(name.to_owned(), value);
    match answer.decision {
        Decision::Pass => {}
        Decision::Amend { input } => {
            // Codex ignores `updatedInput` without this. There it skips no approval; in Claude Code it would.
            if kind == HostKind::Codex {
                set("permissionDecision", "allow".into());
            }
            set("updatedInput", input);
        }
        Decision::Reject { message } => {
            set("permissionDecision", "deny".into());
            set("permissionDecisionReason", message.into());
        }
    }
    if !answer.for_agent.is_empty() {
        set("additionalContext", answer.for_agent.join("\n").into());
    }
    let mut reply = json!({});
    if !specific.is_empty() {
        specific.shift_insert(0, "hookEventName".to_owned(), event.into());
        reply["hookSpecificOutput"] = specific.into();
    }
    let for_person: Vec<String> =
        answer.warnings.iter().chain(&answer.notices).map(|line| format!("comment-judge: {line}")).collect();
    if !for_person.is_empty() {
        reply["systemMessage"] = crate::text::escape::printable(&for_person.join("\n")).into();
    }
    reply
}
