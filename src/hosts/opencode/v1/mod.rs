//! opencode 1.

pub mod messages;

use std::cmp::Reverse;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use pathdiff::diff_paths;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tracing::Level;

use self::messages::StoredPart;
use super::permissions::Permissions;
use super::plugin::Activity;
use super::sessions::{ModelAndAgent, ModelName};
use super::small_model;
use super::version::{ChildAnswer, ChildPrompt, DEFAULT_AGENT, NAME, Sdk, Version};
use crate::agent::{Message, ToolCall};
use crate::hosts::tools::{ArgumentNames, Toolset};
use crate::models::Reply;
use crate::system::failure::Result;
use crate::system::paths;
use crate::system::threads::lock;

pub const TOOLS: Toolset = Toolset {
    arguments: ArgumentNames {
        path: "filePath",
        old: "oldString",
        new: "newString",
        all: "replaceAll",
        patch: "patchText",
        ..Toolset::BASELINE.arguments
    },
    look_up: "list lsp todoread",
    change_nothing: "codesearch",
    ..Toolset::BASELINE
};

/// The hidden agent that judges run as, for opencode's settings.
pub fn judge_agent() -> Value {
    json!({
        "mode": "subagent",
        "hidden": true,
        "description": "Used internally by comment-judge. Never call it.",
        "prompt": "Answer only as the instructions ask.",
        // Denying `*` alone would deny structured output too.
        "permission": {"*": "deny", "StructuredOutput": "allow"},
    })
}

/// `detail` is the type of the event's status, or the name of its error.
pub fn activities(event: &str, detail: Option<&str>) -> &'static [Activity] {
    match (event, detail) {
        ("session.status", Some("busy")) => &[Activity::Working],
        ("session.error", Some("MessageAbortedError")) => &[Activity::Interrupted],
        ("session.idle", _) => &[Activity::Idle],
        ("session.deleted", _) => &[Activity::Gone],
        _ => &[],
    }
}

pub struct Version1 {
    sdk: Arc<dyn Sdk>,
    small_model: Mutex<Option<ModelName>>,
}

impl Version1 {
    pub fn new(sdk: Arc<dyn Sdk>) -> Self {
        Self { sdk, small_model: Mutex::default() }
    }

    pub fn set_small_model(&self, name: Option<&str>) {
        *lock(&self.small_model) = name.and_then(|name| name.parse().ok());
    }
}

fn prompt_body(part: Value, selection: &ModelAndAgent) -> Value {
    let mut body = json!({"parts": [part]});
    if let Some(model) = &selection.model {
        body["model"] = json!({"providerID": model.provider, "modelID": model.id});
    }
    if let Some(agent) = &selection.agent {
        body["agent"] = json!(agent);
    }
    body
}

/// Structured output sets `tool_choice: "required"`, which some providers refuse.
fn blames_structured_output(error: &Value) -> bool {
    let complaint = error["data"].to_string().to_lowercase();
    error["name"] == "APIError" && (complaint.contains("tool") || complaint.contains("function"))
}

impl Version for Version1 {
    fn tools(&self) -> &'static Toolset {
        &TOOLS
    }

    fn info(&self, session: &str) -> Result<Value> {
        self.sdk.call_briefly("session.get", json!({"path": {"id": session}}))
    }

    fn messages(&self, session: &str, limit: usize) -> Vec<Message> {
        // Most of an agent's messages are tool calls without text.
        messages::latest(&*self.sdk, session, (limit * 5).clamp(50, 300)).iter().map(messages::read).collect()
    }

    fn denies(&self, session: &str, agent: Option<&str>, directory: &Path, file: &Path) -> Result<bool> {
        let info = self.info(session)?;
        let agents = self.sdk.call_briefly("app.agents", json!({}))?;
        let name = agent.or(info["agent"].as_str()).unwrap_or(DEFAULT_AGENT);
        let agent = agents.as_array().into_iter().flatten().find(|agent| agent["name"] == name).unwrap_or(&Value::Null);
        let rules = Permissions::read([&agent["permission"], &info["permission"]], ["permission", "pattern", "action"]);
        // Outside a repository, opencode 1 spells paths from the top of the file system.
        let root = paths::project_root(directory);
        let worktree = if root.join(".git").exists() { &root } else { Path::new("/") };
        Ok(rules.deny_file(file, &diff_paths(file, worktree).unwrap_or(file.to_owned()), file.starts_with(&root)))
    }

    fn small_model(&self) -> Option<ModelName> {
        lock(&self.small_model).clone()
    }

    fn small_model_beside(&self, own: &ModelName) -> Result<Option<String>> {
        let families: &[&str] = match own.provider.as_str() {
            // Its list shows what could be deployed, not what is.
            "azure" | "azure-cognitive-services" => return Ok(None),
            name if name.starts_with("opencode") => &["gpt-nano"],
            name if name.starts_with("github-copilot") => &["gpt-mini", "gemini-flash", "gpt-nano", "claude-haiku"],
            _ => &["gemini-flash", "gpt-nano", "claude-haiku"],
        };
        let listed = self.sdk.call_briefly("config.providers", json!({}))?;
        let providers = listed["providers"].as_array().into_iter().flatten();
        let offered = providers.filter(|provider| provider["id"] == own.provider).map(|provider| &provider["models"]);
        let mut models: Vec<&Value> = offered.filter_map(Value::as_object).flat_map(Map::values).collect();
        models.sort_by_key(|model| Reverse((model["release_date"].as_str(), model["id"].as_str())));
        Ok(small_model::first_of(families, &models, own))
    }

    fn takes_schemas(&self) -> bool {
        true
    }

    fn create_child(&self, parent: &str, _: Option<&ModelName>, deadline: Instant) -> Result<Value> {
        self.sdk.call("session.create", json!({"body": {"parentID": parent, "title": NAME}}), deadline)
    }

    fn ask(&self, child: &str, prompt: &ChildPrompt, deadline: Instant) -> Result<ChildAnswer> {
        let selection = ModelAndAgent { model: prompt.model.cloned(), agent: Some(NAME.to_owned()) };
        let mut body = prompt_body(json!({"type": "text", "text": prompt.text}), &selection);
        body["system"] = json!(prompt.system);
        if let Some(schema) = &prompt.schema {
            body["format"] = json!({"type": "json_schema", "schema": schema});
        }
        let message = self.sdk.call("session.prompt", json!({"path": {"id": child}, "body": body}), deadline)?;
        let (error, cost) = (&message["info"]["error"], message["info"]["cost"].as_f64());
        Ok(match (&message["info"]["structured"], error["name"].as_str()) {
            (Value::Null, None | Some("StructuredOutputError")) => {
                let parts = Vec::<StoredPart>::deserialize(&message["parts"]).unwrap_or_default();
                ChildAnswer::Given(Reply::in_text(&messages::text_of(&parts, false), cost))
            }
            (Value::Null, Some("MessageAbortedError")) => ChildAnswer::Interrupted,
            (Value::Null, Some(name)) => ChildAnswer::Failed {
                cause: error["data"]["message"].as_str().unwrap_or(name).to_owned(),
                blames_schema: blames_structured_output(error),
            },
            (structured, _) => ChildAnswer::Given(Ok(Reply::structured(structured.clone(), cost))),
        })
    }

    fn interrupt(&self, session: &str) {
        self.sdk.send("session.abort", json!({"path": {"id": session}}));
    }

    fn delete(&self, session: &str) -> Result<()> {
        self.sdk.call_briefly("session.delete", json!({"path": {"id": session}})).map(drop)
    }

    fn wake(&self, session: &str, text: &str, selection: &ModelAndAgent) {
        let body = prompt_body(json!({"type": "text", "text": text, "synthetic": true}), selection);
        let _ = self.sdk.call_briefly("session.promptAsync", json!({"path": {"id": session}, "body": body}));
    }

    fn show(&self, _: &str, level: Level, line: &str) {
        let variant = if level == Level::WARN { "warning" } else { "info" };
        self.sdk.send("tui.showToast", json!({"body": {"title": NAME, "message": line, "variant": variant}}));
    }

    fn show_as_written(&self, session: &str, call: &ToolCall) {
        if let Err(failure) = messages::show_as_written(&*self.sdk, session, call) {
            tracing::info!("the call could not be shown as written: {}", failure.one_line());
        }
    }

    fn mark_turn(&self, session: &str, notices: &[String]) {
        if let Err(failure) = messages::mark_turn(&*self.sdk, session, notices) {
            tracing::info!("the turn could not be marked: {}", failure.one_line());
        }
    }

    fn log(&self, level: Level, line: &str) {
        // opencode hides debug lines, and we write them only when asked. It prints `extra` but drops `service`.
        let level = level.min(Level::INFO).as_str().to_lowercase();
        let body = json!({"service": NAME, "level": level, "message": line, "extra": {"service": NAME}});
        self.sdk.send("app.log", json!({"body": body}));
    }
}
