//! opencode 2, in which one service may host every project.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use pathdiff::diff_paths;
use serde::Deserialize;
use serde_json::{Value, json};
use tracing::Level;

use super::permissions::Permissions;
use super::plugin::Activity;
use super::sessions::{ModelAndAgent, ModelName};
use super::version::{ChildAnswer, ChildPrompt, DEFAULT_AGENT, NAME, Sdk, Version};
use super::{small_model, v1};
use crate::agent::{Answer, Message, Speaker};
use crate::edit::{Matching, PatchRules, QuoteRule};
use crate::hosts::tools::{ArgumentNames, Toolset};
use crate::models::Reply;
use crate::system::failure::Result;
use crate::system::{paths, trace};
use crate::text::escape::printable_line;

pub const TOOLS: Toolset = Toolset {
    arguments: ArgumentNames { path: "path", ..v1::TOOLS.arguments },
    matching: Matching {
        quotes: QuoteRule::Forgiving,
        patches: PatchRules { keeps_quoted_lines: false, ..PatchRules::STRICT },
    },
    usual_names: &[],
    look_up: "todo",
    change_nothing: "subagent",
};

/// The text of a message whose description is our line for the person. We take such messages out of each request.
pub const MARK: &str = "comment-judge showed the user a line of status. It needs no answer.";

pub fn activities(event: &str) -> &'static [Activity] {
    match event {
        "session.execution.started" => &[Activity::Working],
        "session.execution.succeeded" => &[Activity::Idle],
        // After a failure the next turn would most likely fail too, so it is left to the user to start.
        "session.execution.interrupted" | "session.execution.failed" => &[Activity::Interrupted, Activity::Idle],
        "session.deleted" | "session.moved" => &[Activity::Gone],
        _ => &[],
    }
}

/// The service keeps the environment of the client that started it, which says nothing of other projects.
pub fn service_was_started_in(directory: &Path) -> bool {
    let project = |folder: &Path| paths::project_root(&paths::real(folder));
    paths::variable("PWD").is_some_and(|folder| project(Path::new(&folder)) == project(directory))
}

/// Plugins cannot write to opencode's log.
pub fn log_file() -> Option<PathBuf> {
    Some(paths::state_folder().ok()?.join("opencode.log"))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredMessage {
    id: String,
    #[serde(rename = "type")]
    kind: String,
    text: String,
    content: Vec<v1::messages::StoredPart>,
    cost: Option<f64>,
    error: Option<StoredError>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredError {
    #[serde(rename = "type")]
    kind: String,
    message: String,
}

fn stored_messages(context: &Value) -> impl DoubleEndedIterator<Item = StoredMessage> {
    context.as_array().into_iter().flatten().filter_map(|message| StoredMessage::deserialize(message).ok())
}

pub struct Version2 {
    pub sdk: Arc<dyn Sdk>,
    pub directory: PathBuf,
}

impl Version2 {
    /// The agent reads `text`, and the person sees `description`. It starts no turn.
    fn add_message(&self, session: &str, text: &str, description: &str) {
        let message = json!({"sessionID": session, "text": text, "description": description, "resume": false});
        let _ = self.sdk.call_briefly("session.synthetic", message);
    }
}

impl Version for Version2 {
    fn tools(&self) -> &'static Toolset {
        &TOOLS
    }

    fn info(&self, session: &str) -> Result<Value> {
        self.sdk.call_briefly("session.get", json!({"sessionID": session}))
    }

    fn messages(&self, session: &str, _: usize) -> Vec<Message> {
        let context = self.sdk.call_briefly("session.context", json!({"sessionID": session})).unwrap_or_default();
        let read = |message: StoredMessage| {
            let (speaker, text) = match message.kind.as_str() {
                "user" => (Speaker::User, message.text),
                "assistant" => (Speaker::Agent, v1::messages::text_of(&message.content, false)),
                "synthetic" if message.text != MARK => (Speaker::Host, message.text),
                _ => return None,
            };
            Some(Message { id: message.id, speaker, text })
        };
        stored_messages(&context).filter_map(read).collect()
    }

    fn denies(&self, session: &str, agent: Option<&str>, directory: &Path, file: &Path) -> Result<bool> {
        let info = self.info(session)?;
        let name = agent.or(info["agent"].as_str()).unwrap_or(DEFAULT_AGENT);
        let agent = self.sdk.call_briefly("agent.get", json!({"agentID": name}))?;
        let lists = [&agent["data"]["permissions"], &info["permissions"]];
        let rules = Permissions::read(lists, ["action", "resource", "effect"]);
        let is_in_project = file.starts_with(paths::project_root(directory));
        let relative = diff_paths(file, directory).filter(|_| is_in_project);
        Ok(rules.deny_file(file, relative.as_deref().unwrap_or(file), is_in_project))
    }

    fn small_model(&self) -> Option<ModelName> {
        let agent = self.sdk.call_briefly("agent.get", json!({"agentID": "title"})).ok()?;
        let model = &agent["data"]["model"];
        Some(ModelName { provider: model["providerID"].as_str()?.to_owned(), id: model["id"].as_str()?.to_owned() })
    }

    fn small_model_beside(&self, own: &ModelName) -> Result<Option<String>> {
        let listed = self.sdk.call_briefly("model.list", json!({}))?;
        let is_offered = |model: &&Value| model["providerID"] == own.provider && model["status"] == "active";
        let models: Vec<&Value> = listed["data"].as_array().into_iter().flatten().filter(is_offered).collect();
        Ok(small_model::first_of(&["gpt-luna", "gemini-flash-lite", "gemini-flash", "claude-haiku"], &models, own))
    }

    fn takes_schemas(&self) -> bool {
        false
    }

    fn create_child(&self, parent: &str, model: Option<&ModelName>, deadline: Instant) -> Result<Value> {
        let nothing_allowed = json!([{"action": "*", "resource": "*", "effect": "deny"}]);
        let mut child = json!({"parentID": parent, "title": NAME, "permissions": nothing_allowed});
        if let Some(model) = model {
            child["model"] = json!({"providerID": model.provider, "id": model.id});
        }
        self.sdk.call("session.create", child, deadline)
    }

    /// Of the ways to reach a model, only a child's own turn reports its cost and can be interrupted.
    fn ask(&self, child: &str, prompt: &ChildPrompt, deadline: Instant) -> Result<ChildAnswer> {
        self.sdk.call("session.prompt", json!({"sessionID": child, "text": prompt.text}), deadline)?;
        self.sdk.call("session.wait", json!({"sessionID": child}), deadline)?;
        let context = self.sdk.call_briefly("session.context", json!({"sessionID": child}))?;
        let failed = |cause| ChildAnswer::Failed { cause, blames_schema: false };
        let Some(message) = stored_messages(&context).rfind(|message| message.kind == "assistant") else {
            return Ok(failed("it gave no answer".to_owned()));
        };
        Ok(match message.error {
            Some(error) if error.kind == "aborted" => ChildAnswer::Interrupted,
            Some(error) => failed(error.message),
            None => ChildAnswer::Given(Reply::in_text(&v1::messages::text_of(&message.content, false), message.cost)),
        })
    }

    fn interrupt(&self, session: &str) {
        self.sdk.send("session.interrupt", json!({"sessionID": session}));
    }

    fn delete(&self, session: &str) -> Result<()> {
        self.sdk.call_briefly("session.remove", json!({"sessionID": session})).map(drop)
    }

    fn wake(&self, session: &str, text: &str, _: &ModelAndAgent) {
        let description = printable_line(text.lines().next().unwrap_or(NAME));
        let message = json!({"sessionID": session, "text": text, "description": description});
        let _ = self.sdk.call_briefly("session.synthetic", message);
    }

    fn show(&self, session: &str, _: Level, line: &str) {
        self.add_message(session, MARK, &printable_line(&format!("{NAME}: {line}")));
    }

    fn answer_prompt(&self, session: &str, answer: &Answer) {
        if let Some(reply) = &answer.reply {
            self.add_message(session, MARK, reply);
        }
        if !answer.for_agent.is_empty() {
            self.add_message(session, &answer.for_agent.join("\n\n"), NAME);
        }
    }

    fn log(&self, level: Level, line: &str) {
        if let Some(file) = log_file() {
            trace::append_to(&file, level, &format!("{}: {line}", self.directory.display()));
        }
    }
}
