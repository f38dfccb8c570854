//! What differs between opencode's major versions.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;
use tracing::Level;

use super::sessions::{ModelAndAgent, ModelName};
use crate::agent::{Answer, Message, ToolCall};
use crate::hosts::tools::Toolset;
use crate::models::Reply;
use crate::system::failure::Result;

pub const NAME: &str = "comment-judge";
pub const DEFAULT_AGENT: &str = "build";
/// For a call that needs no model.
pub const BRIEF_CALL_TIME: Duration = Duration::from_secs(3);

/// opencode's own interface, as `plugin.js` lends it. `method` is a path such as `session.get`.
pub trait Sdk: Send + Sync {
    fn call(&self, method: &str, args: Value, deadline: Instant) -> Result<Value>;

    /// Does not wait for the result.
    fn send(&self, method: &str, args: Value);

    fn call_briefly(&self, method: &str, args: Value) -> Result<Value> {
        self.call(method, args, Instant::now() + BRIEF_CALL_TIME)
    }
}

pub struct ChildPrompt<'a> {
    pub system: String,
    pub text: &'a str,
    /// `None` where `system` describes the answer.
    pub schema: Option<Value>,
    pub model: Option<&'a ModelName>,
}

pub enum ChildAnswer {
    /// An error where the model's text holds no JSON.
    Given(Result<Reply>),
    /// `blames_schema` if the provider may answer a prompt without one.
    Failed {
        cause: String,
        blames_schema: bool,
    },
    Interrupted,
}

pub trait Version: Send + Sync {
    fn tools(&self) -> &'static Toolset;

    /// opencode's own record of the session.
    fn info(&self, session: &str) -> Result<Value>;

    /// At least the last `limit` that have text, where there are as many. Oldest first.
    fn messages(&self, session: &str, limit: usize) -> Vec<Message>;

    /// Whether the rules of `session` and its `agent` deny reading or editing `file`. The session works in `directory`.
    fn denies(&self, session: &str, agent: Option<&str>, directory: &Path, file: &Path) -> Result<bool>;

    /// The user's `small_model`.
    fn small_model(&self) -> Option<ModelName>;

    /// The id of the small model that opencode would choose from the provider of `own`.
    fn small_model_beside(&self, own: &ModelName) -> Result<Option<String>>;

    /// Whether a prompt can carry the schema of its answer.
    fn takes_schemas(&self) -> bool;

    fn create_child(&self, parent: &str, model: Option<&ModelName>, deadline: Instant) -> Result<Value>;

    fn ask(&self, child: &str, prompt: &ChildPrompt, deadline: Instant) -> Result<ChildAnswer>;

    fn interrupt(&self, session: &str);

    fn delete(&self, session: &str) -> Result<()>;

    /// Hands `text` to the agent, starting a turn if none is running.
    fn wake(&self, session: &str, text: &str, selection: &ModelAndAgent);

    /// Shows the person one line, which the agent does not see.
    fn show(&self, session: &str, level: Level, line: &str);

    /// Has the host's view of the call show the text that we amended.
    fn show_as_written(&self, _session: &str, _call: &ToolCall) {}

    /// Leaves `notices` in the turn that has ended, where what `show` shows does not last.
    fn mark_turn(&self, _session: &str, _notices: &[String]) {}

    /// Delivers our answer to a prompt. opencode 1 cannot, so there `plugin.js` adds it to the prompt's message.
    fn answer_prompt(&self, _session: &str, _answer: &Answer) {}

    fn log(&self, level: Level, line: &str);
}
