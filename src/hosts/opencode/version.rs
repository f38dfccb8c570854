//! What differs between opencode's major versions.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::Value;
use tracing::Level;

use super::children::ChildJudge;
use super::sessions::{ModelName, Selection};
use crate::agent::{Message, ToolCall};
use crate::hosts::tools::Toolset;
use crate::models::{Reply, Request};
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

pub trait Version: Send + Sync {
    fn tools(&self) -> &'static Toolset;

    fn parent_of(&self, session: &str) -> Result<Option<String>>;

    /// At least the last `most` that have text, where there are as many. Oldest first.
    fn messages(&self, session: &str, most: usize) -> Vec<Message>;

    /// Whether the rules of `session` and its `agent` deny reading or editing `file`. The session works in `directory`.
    fn denies(&self, session: &str, agent: Option<&str>, directory: &Path, file: &Path) -> Result<bool>;

    /// The user's `small_model`.
    fn small_model(&self) -> Option<ModelName>;

    /// The id of the small model that opencode would choose from the provider of `own`.
    fn small_model_beside(&self, own: &ModelName) -> Result<Option<String>>;

    /// Gives the id by which to prompt and delete it.
    fn create_child(&self, judge: &ChildJudge, deadline: Instant) -> Result<String>;

    /// Puts `request` to a model, through [`ChildJudge::in_child`].
    fn ask(&self, judge: &ChildJudge, request: &Request, deadline: Instant) -> Result<Reply>;

    fn interrupt(&self, session: &str);

    fn delete(&self, session: &str) -> Result<()>;

    /// Hands `text` to the agent, starting a turn if none is running.
    fn wake(&self, session: &str, text: &str, selection: &Selection);

    /// Shows the person one line, which the agent does not see.
    fn show(&self, session: &str, level: Level, line: &str);

    /// Leaves `notices` beside the call that they are about, where what `show` shows does not last.
    fn mark_call(&self, _session: &str, _call: &ToolCall, _notices: &[String]) {}

    /// Shows the person several lines. opencode 1 cannot yet, so there `plugin.js` adds them to the prompt's message.
    fn show_reply(&self, _session: &str, _text: &str) {}

    fn log(&self, level: Level, line: &str);
}
