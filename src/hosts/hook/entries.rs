//! Our entries under `hooks`, which has one shape in Claude Code and Codex.

use std::time::Duration;

use jsonc_parser::cst::{CstInputValue, CstNode, CstObject};
use serde_json::Value;

use super::EventName;
use crate::hosts::setup::{SettingsFile, installed};
use crate::system::failure::Result;

/// For parsing, proving and waiting on locks.
const SPARE_SECONDS: u64 = 30;

pub struct Hook {
    pub event: String,
    pub command: String,
    pub timeout_seconds: Option<u64>,
    node: CstObject,
}

/// Before a tool runs, a guard's judge and the comment judge may each take their whole time.
pub fn seconds_needed(event: &str, timeout: Duration) -> u64 {
    let judges = match event {
        "PreToolUse" => 2,
        "PostToolUse" | "PostToolUseFailure" | "Stop" => 1,
        _ => 0,
    };
    judges * timeout.as_millis().div_ceil(1000) as u64
}

/// The same on every machine, and silent for a teammate who has not run `init`.
fn command(host: &str) -> String {
    let executable = format!("\"$HOME/{}\"", installed::executable_under_home());
    format!("test ! -x {executable} || exec {executable} hook {host}")
}

/// Whether running `line` can start nothing but a comment-judge that this user installed.
pub fn runs_only_us(line: &str, host: &str) -> bool {
    [command(host), format!("comment-judge hook {host}"), format!("comment-judge-{host}")]
        .contains(&line.trim().to_owned())
}

fn is_ours(command: &str) -> bool {
    command.contains("comment-judge-claude")
        || command.contains("comment-judge")
            && crate::hosts::WITH_HOOKS.iter().any(|host| command.contains(&format!("hook {}", host.name())))
}

pub fn find(file: &SettingsFile) -> Vec<Hook> {
    let events =
        file.object().and_then(|root| root.object_value("hooks")).map(|hooks| hooks.properties()).unwrap_or_default();
    let mut found = Vec::new();
    for event in events {
        let groups = event.array_value().map(|groups| groups.elements()).unwrap_or_default();
        let handlers = groups
            .iter()
            .filter_map(|group| group.as_object()?.array_value("hooks"))
            .flat_map(|handlers| handlers.elements());
        found.extend(handlers.filter_map(|handler| {
            let fields: Value = handler.to_serde_value()?;
            let command = fields["command"].as_str().filter(|command| is_ours(command))?.to_owned();
            Some(Hook {
                event: event.decoded_name()?,
                command,
                timeout_seconds: fields["timeout"].as_u64(),
                node: handler.as_object()?,
            })
        }));
    }
    found
}

pub fn add(file: &SettingsFile, host: &str, wanted: &[EventName], timeout: Duration) -> Result<()> {
    let events = file
        .object_or_new()?
        .object_value_or_create("hooks")
        .ok_or_else(|| file.wrong_shape("`hooks`", "an object"))?;
    let (command, existing) = (command(host), find(file));
    for event in wanted.iter().map(|event| event.spelled()) {
        let seconds = seconds_needed(&event, timeout) + SPARE_SECONDS;
        let mut present = existing.iter().filter(|hook| hook.event == event).peekable();
        if present.peek().is_none() {
            let handler =
                object([("type", "command".into()), ("command", command.as_str().into()), ("timeout", seconds.into())]);
            let groups = events
                .array_value_or_create(&event)
                .ok_or_else(|| file.wrong_shape(&format!("`hooks.{event}`"), "a list"))?;
            groups.append(object([("hooks", vec![handler].into())]));
        }
        for hook in present {
            // A command that sets a variable was tuned by its owner.
            if hook.command != command && !hook.command.contains("COMMENT_JUDGE_") {
                set(&hook.node, "command", command.as_str().into());
            }
            if hook.timeout_seconds.is_none_or(|current| current < seconds) {
                set(&hook.node, "timeout", seconds.into());
            }
        }
    }
    Ok(())
}

/// Also removes each group, event and `hooks` object that this leaves empty.
pub fn remove(file: &SettingsFile) {
    for hook in find(file) {
        let mut node = CstNode::from(hook.node);
        while let Some(parent) = node.parent().filter(|parent| !parent.is_root()) {
            let is_group = parent.as_object().is_some_and(|object| object.get("hooks").is_some())
                && parent.parent().is_some_and(|outer| outer.is_array());
            let holds_only_this =
                parent.is_object_prop() || is_group || parent.children_exclude_trivia_and_tokens().len() == 1;
            let is_top = parent.parent().is_none_or(|outer| outer.is_root());
            if is_top || !holds_only_this || parent.children().iter().any(CstNode::is_comment) {
                break;
            }
            node = parent.into();
        }
        node.remove();
    }
}

fn object<const N: usize>(fields: [(&str, CstInputValue); N]) -> CstInputValue {
    CstInputValue::Object(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}

fn set(object: &CstObject, name: &str, value: CstInputValue) {
    match object.get(name) {
        Some(property) => property.set_value(value),
        None => drop(object.append(name, value)),
    }
}
