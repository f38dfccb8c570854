//! Our entries under `hooks` in a host's settings.

use std::time::Duration;

use jsonc_parser::cst::{CstArray, CstNode, CstObject};
use regex::Regex;
use serde_json::{Value, json};

use super::{EventName, HookHost, lines};
use crate::hosts::setup::{HostSettings, insertable};
use crate::system::failure::Result;

/// For parsing, proving and waiting on locks.
const SPARE_SECONDS: u64 = 30;

pub struct Hook {
    pub event: String,
    pub command: String,
    /// The whole entry, as it was read.
    pub fields: Value,
    pub matcher: String,
    node: CstObject,
    group: CstObject,
}

impl Hook {
    fn set(&self, name: &str, value: &Value) {
        match self.node.get(name) {
            Some(property) => property.set_value(insertable(value)),
            None => drop(self.node.append(name, insertable(value))),
        }
    }

    /// Also removes each group, event and `hooks` object that this leaves empty.
    fn remove(self) {
        let mut node = CstNode::from(self.node);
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

/// A matcher is a list of whole names, or else a regular expression. `None` for one that we cannot read.
pub fn matches(matcher: &str, tool: &str) -> Option<bool> {
    match matcher {
        "" | "*" => Some(true),
        names if names.chars().all(|c| c.is_ascii_alphanumeric() || "_|, ".contains(c)) => {
            Some(names.split(['|', ',']).any(|name| name.trim() == tool))
        }
        pattern => Some(Regex::new(pattern).ok()?.is_match(tool)),
    }
}

/// Before a tool runs, a guard's judge and the comment judge may each take their whole time.
fn seconds_needed(event: EventName, timeout: Duration) -> u64 {
    let judges = match event {
        EventName::Before => 2,
        EventName::After | EventName::Failed | EventName::Stop => 1,
        _ => 0,
    };
    judges * timeout.as_millis().div_ceil(1000) as u64 + SPARE_SECONDS
}

pub fn find(file: &HostSettings) -> Vec<Hook> {
    let events =
        file.object().and_then(|root| root.object_value("hooks")).map(|hooks| hooks.properties()).unwrap_or_default();
    let mut found = Vec::new();
    for event in events {
        let groups = event.array_value().map(|groups| groups.elements()).unwrap_or_default();
        for group in groups.iter().filter_map(CstNode::as_object) {
            let handlers = group.array_value("hooks").map_or(vec![group.clone().into()], |listed| listed.elements());
            found.extend(handlers.iter().filter_map(|handler| {
                let fields: Value = handler.to_serde_value()?;
                Some(Hook {
                    event: event.decoded_name()?,
                    command: command_of(&fields).filter(|command| lines::is_ours(command))?.to_owned(),
                    fields,
                    matcher: group.to_serde_value()?["matcher"].as_str().unwrap_or_default().to_owned(),
                    node: handler.as_object()?,
                    group: group.clone(),
                })
            }));
        }
    }
    found
}

pub fn are_in(file: &HostSettings) -> bool {
    !find(file).is_empty()
}

fn command_of(hook: &Value) -> Option<&str> {
    hook["command"].as_str().or(hook["bash"].as_str())
}

pub fn find_for<'a>(event: &str, files: impl IntoIterator<Item = &'a HostSettings>) -> Vec<Hook> {
    files.into_iter().flat_map(find).filter(|hook| hook.event == event).collect()
}

/// Those of `tools` that the matchers keep from all of `hooks`. Each tool is given with all its names.
pub fn unseen_tools(tools: &[&[&'static str]], hooks: &[Hook]) -> Vec<&'static str> {
    let is_seen =
        |names: &[&str]| hooks.iter().any(|hook| names.iter().any(|name| matches(&hook.matcher, name) == Some(true)));
    tools.iter().filter(|names| !is_seen(names)).map(|names| names[0]).collect()
}

/// Returns a description of each change, for `doctor` to print.
pub fn add(file: &HostSettings, host: &dyn HookHost, timeout: Duration) -> Result<Vec<String>> {
    let (root, shape) = (file.object_or_new()?, host.file());
    if !shape.has_groups && root.get("version").is_none() {
        root.append("version", insertable(&json!(1)));
    }
    let events = root.object_value_or_create("hooks").ok_or_else(|| file.wrong_shape("`hooks`", "an object"))?;
    let mut changes = Vec::new();
    for &(name, event) in host.profile().events {
        let groups = events
            .array_value_or_create(event)
            .ok_or_else(|| file.wrong_shape(&format!("`hooks.{event}`"), "a list"))?;
        let (commands, time) =
            (lines::commands(host, name), seconds_needed(name, timeout) * shape.timeout_units_per_second);
        let mut wanted = json!({"type": "command"});
        if shape.needs_name {
            wanted["name"] = env!("CARGO_PKG_NAME").into();
        }
        commands.iter().for_each(|(field, line)| wanted[field] = json!(line));
        wanted[shape.timeout_field] = time.into();

        let present = find_for(event, [file]);
        let is_about_tools = matches!(name, EventName::Before | EventName::After | EventName::Failed);
        if present.is_empty() {
            groups.append(insertable(&if shape.has_groups { json!({"hooks": [wanted]}) } else { wanted }));
            changes.push(format!("add the {event} hook"));
        } else if is_about_tools && !unseen_tools(host.profile().writing_tools, &present).is_empty() {
            widen(present, &groups);
            changes.push("take off a matcher that hides tools from it".to_owned());
        }
        for hook in find_for(event, [file]) {
            changes.extend(update_commands(&hook, &commands).into_iter().map(str::to_owned));
            if hook.fields[shape.timeout_field].as_u64() < Some(time) {
                hook.set(shape.timeout_field, &time.into());
                changes.push("set a timeout that leaves room for `timeoutMs`".to_owned());
            }
        }
    }
    Ok(changes)
}

/// Leaves one hook that sees every tool. Other hooks under the same matcher keep it.
fn widen(mut hooks: Vec<Hook>, groups: &CstArray) {
    let is_alone = hooks[0].group.array_value("hooks").is_none_or(|handlers| handlers.elements().len() == 1);
    match hooks[0].group.get("matcher").filter(|_| is_alone) {
        Some(matcher) => {
            matcher.remove();
            hooks.remove(0);
        }
        None => drop(groups.append(insertable(&json!({"hooks": [hooks[0].fields]})))),
    }
    hooks.into_iter().for_each(Hook::remove);
}

fn update_commands(hook: &Hook, commands: &[(&str, String)]) -> Vec<&'static str> {
    let mut changes = Vec::new();
    for ((field, line), change) in commands.iter().zip(["write the current command", "add the command for Windows"]) {
        let is_tuned = lines::is_tuned(&hook.command) || hook.fields[field].as_str().is_some_and(lines::is_tuned);
        if !is_tuned && hook.fields[field] != *line {
            hook.set(field, &json!(line));
            changes.push(change);
        }
    }
    changes
}

pub fn remove(file: &HostSettings) {
    find(file).into_iter().for_each(Hook::remove);
    if file.value() == json!({"version": 1}) {
        file.object().and_then(|root| root.get("version")).into_iter().for_each(|version| version.remove());
    }
}
