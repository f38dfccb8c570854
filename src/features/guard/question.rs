//! What a judge is sent. The prompt is JSON, so nothing in a call or a message can pose as the user's words.

use serde_json::{Value, json};

use super::rules::{GuardJudge, Rulebook};
use crate::agent::{Call, SessionContext, Speaker, ToolAction};
use crate::models::Request;
use crate::syntax::{Skip, skip};
use crate::text::first_chars;
use crate::text::secrets::{MASK, mask};

pub const DEFAULT_PROMPT: &str = include_str!("prompt.md");
const CONTRACT: &str = include_str!("contract.md");
const MAX_MESSAGE_CHARS: usize = 3000;
const MAX_ARGUMENT_CHARS: usize = 8000;
const MAX_LISTED: usize = 100;

pub fn request(
    session: &SessionContext,
    call: &Call,
    book: &Rulebook,
    judge: &GuardJudge,
    instructions: &str,
) -> Request {
    // A judge takes these for the user's word, so a project's rule could talk it into allowing a call.
    let own_rules = book.active_rules().filter(|rule| rule.project.is_none());
    let rules = own_rules.map(|rule| json!({"name": rule.heading.name, "instruction": mask(&rule.instruction)}));
    session.host.catch_up();
    let mut messages = if judge.max_messages == 0 { Vec::new() } else { session.host.messages(judge.max_messages * 2) };
    messages.retain(|message| message.speaker != Speaker::Host);
    messages.drain(..messages.len().saturating_sub(judge.max_messages));
    let shown = messages.iter().map(|message| {
        let role = if message.speaker == Speaker::User { "user" } else { "agent" };
        json!({"role": role, "text": abridged(&message.text, MAX_MESSAGE_CHARS)})
    });
    let mut prompt = json!({"rules": rules.collect::<Value>(), "messages": shown.collect::<Value>()});
    let is_shown = |text: &str| {
        messages.iter().any(|message| message.speaker == Speaker::User && message.text.trim().starts_with(text.trim()))
    };
    if let Some(latest) = session.prompts().pop().filter(|latest| judge.max_messages > 0 && !is_shown(&latest.text)) {
        prompt["user_request"] = abridged(&latest.text, MAX_MESSAGE_CHARS).into();
    }
    prompt["call"] = described(session, call);
    let schema = json!({
        "type": "object",
        "properties": {"allow": {"type": "boolean"}, "reason": {"type": "string"}},
        "required": ["allow", "reason"],
        "additionalProperties": false,
    });
    Request { system: format!("{}\n\n{}", instructions.trim(), CONTRACT.trim()), prompt: prompt.to_string(), schema }
}

fn described(session: &SessionContext, call: &Call) -> Value {
    let changed = || call.effects().iter().filter(|effect| effect.changes());
    let arguments = match (&call.tool.action, call.shell()) {
        (ToolAction::Edit(_), _) if writes_credentials(call) => json!("withheld: the call writes credentials"),
        (_, Some(reading)) if writes_credentials(call) => {
            let programs = reading.commands.iter().filter_map(|words| words.first().cloned()).take(MAX_LISTED);
            json!({"command": "withheld: it writes credentials", "programs": programs.collect::<Value>()})
        }
        _ => masked("", &call.tool.input),
    };
    let mut fields = json!({"tool": call.tool.tool, "arguments": arguments, "folder": session.cwd.to_string_lossy()});
    // Both survive whatever was withheld or cut from the arguments.
    let changes = changed().map(|effect| format!("{:?} {}", effect.access, effect.path.display())).collect();
    let dangers = call.shell().into_iter().flat_map(|reading| &reading.dangers).map(|danger| danger.destroys.clone());
    for (name, items) in [("changes", changes), ("destroys", dangers.collect::<Vec<_>>())] {
        if !items.is_empty() {
            fields[name] = items.iter().take(MAX_LISTED).map(|item| mask(item)).collect();
        }
    }
    fields
}

/// Masking cannot tell which of such a file's values are secret.
pub fn writes_credentials(call: &Call) -> bool {
    let mut changed = call.effects().iter().filter(|effect| effect.changes());
    changed.any(|effect| skip::by_name(&effect.path.to_string_lossy()) == Some(Skip::Credentials))
}

/// `value`, the argument called `name`, without secrets and with long texts cut.
pub fn masked(name: &str, value: &Value) -> Value {
    match value {
        Value::String(_) if mask(&format!("{name}=\"value\"")).contains(MASK) => MASK.into(),
        Value::String(text) => abridged(text, MAX_ARGUMENT_CHARS).into(),
        Value::Array(items) => items.iter().take(MAX_LISTED).map(|item| masked(name, item)).collect(),
        Value::Object(fields) => fields.iter().map(|(name, value)| (name.clone(), masked(name, value))).collect(),
        other => other.clone(),
    }
}

/// Keeps both ends: a long message tends to close with its request, and a script with its last act.
fn abridged(text: &str, most: usize) -> String {
    let text = mask(text);
    let length = text.chars().count();
    if length <= most {
        return text;
    }
    let tail = &text[first_chars(&text, length - most / 2).len()..];
    format!("{}\n[{} characters left out]\n{tail}", first_chars(&text, most / 2), length - most)
}
