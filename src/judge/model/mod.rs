//! One trait over every back end that can answer a question in JSON.

mod json;
pub mod openai;
pub mod program;

use std::time::Instant;

use serde_json::Value;

pub use json::{after_reasoning, json_in};
pub use program::ACTIVE_VARIABLE;

use crate::analysis::syntax::Comment;
use crate::system::failure::{Failure, Result};

#[derive(Debug, Clone, serde::Serialize)]
pub struct Request {
    pub system: String,
    pub prompt: String,
    /// JSON Schema of the answer. Every property must be required: strict endpoints refuse anything else.
    pub schema: Value,
}

impl Request {
    /// For a back end that cannot be given a schema.
    pub fn system_with_schema(&self) -> String {
        format!("{}\n\nAnswer with one JSON object and nothing else. Its schema:\n{}", self.system, self.schema)
    }

    /// For a back end that throws away an answer with a field missing. A verdict is of use without its rule.
    pub fn lenient_schema(&self) -> Value {
        let mut schema = self.schema.clone();
        if let Some(Value::Array(required)) = schema.pointer_mut("/properties/verdicts/items/required") {
            required.retain(|name| name != "rule");
        }
        schema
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
