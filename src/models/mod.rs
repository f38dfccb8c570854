//! One trait over every back end that can answer a question in JSON.

pub mod batches;
pub mod cache;
mod code;
mod effort;
mod follow_up;
mod json;
mod judge;
mod losses;
mod model_judge;
pub mod openai;
pub mod program;
pub mod prompt;
pub mod reply;
mod response;
mod second_look;

use std::time::Instant;

use serde_json::{Value, json};

pub use effort::{Effort, Progress, Ruling, Silent, Waiting};
pub use json::{after_reasoning, json_in, without_nulls};
pub use judge::{BUILTIN, Judge};
pub use model_judge::{ModelJudge, ModelQuestion};
pub use program::ACTIVE_VARIABLE;
pub use prompt::JudgeContext;

use self::batches::Capacity;
use crate::syntax::Comment;
use crate::system::failure::{Failure, Result};

#[derive(Debug, Clone)]
pub struct Request {
    pub system: String,
    pub prompt: String,
    /// JSON Schema of the answer. It requires only what an answer is of no use without.
    pub schema: Value,
}

impl Request {
    /// For a back end that cannot be given a schema.
    pub fn system_with_schema(&self) -> String {
        format!(
            "{}\n\nAnswer with one JSON object and nothing else. Its schema:\n{}",
            self.system,
            self.strict_schema()
        )
    }

    /// With every property required, since strict endpoints refuse any other schema.
    pub fn strict_schema(&self) -> Value {
        let mut schema = self.schema.clone();
        require_all(&mut schema);
        schema
    }

    /// For someone else to put to a model.
    pub fn to_json(&self) -> Value {
        json!({"system": self.system, "prompt": self.prompt, "schema": self.strict_schema()})
    }
}

fn require_all(schema: &mut Value) {
    if let Some(items) = schema.get_mut("items") {
        require_all(items);
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().for_each(require_all);
        schema["required"] = properties.keys().cloned().collect();
    }
}

#[derive(Debug, Clone)]
pub struct Reply {
    pub answer: Value,
    /// In US dollars.
    pub cost: Option<f64>,
    /// All that the model wrote, where `answer` had to be found in it.
    pub text: Option<String>,
}

impl Reply {
    pub fn structured(answer: Value, cost: Option<f64>) -> Self {
        Self { answer, cost, text: None }
    }

    pub fn in_text(text: &str, cost: Option<f64>) -> Result<Self> {
        Ok(Self { answer: json_in(text)?, cost, text: Some(text.to_owned()) })
    }
}

pub trait Model: Send + Sync {
    /// For people, and for cache keys: two models that may answer differently have different names.
    fn name(&self) -> String;

    fn capacity(&self) -> Capacity {
        Capacity::default()
    }

    /// Fails where it cannot be shown that this model is reached with the session's own account and provider. `ask`
    /// then fails too, and sends nothing.
    fn check_account(&self) -> Result<()> {
        Ok(())
    }

    /// Returns by `deadline`, having ended whatever it started.
    fn ask(&self, request: &Request, deadline: Instant) -> Result<Reply>;

    /// `comments` are those that the request describes, for a caller's own judge, which is handed them as well.
    fn ask_about(&self, _comments: &[&Comment], request: &Request, deadline: Instant) -> Result<Reply> {
        self.ask(request, deadline)
    }
}

pub fn timed_out() -> Failure {
    Failure::new("the judge timed out").help("raise `timeoutMs`, or choose a faster `model`")
}
