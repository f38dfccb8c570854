//! The settings that one place may give. Their names, types and error messages all come from [`Layer`].

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::ModelKey;
use super::schema;
use super::scopes::{Override, RuleChoices};
use crate::fix::Rule;
use crate::system::failure::{Failure, Result};
use crate::text::nearest;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    Builtin,
    Claude,
    Codex,
    OpenAi,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Apply,
    Suggest,
    Off,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum When {
    Edit,
    Turn,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Layer {
    pub backend: Option<Backend>,
    pub model: Option<String>,
    pub models: BTreeMap<ModelKey, String>,
    /// For agents' edits: apply the verdicts (the default), only suggest them, or judge nothing.
    pub mode: Option<Mode>,
    /// How long a model may take for an edit, or for each batch of a branch. The default is 30000.
    pub timeout_ms: Option<NonZeroU32>,
    pub log: Option<String>,
    pub endpoint: Option<String>,
    pub api_key: Option<String>,
    /// The context of the model at the user's endpoint. Batches are sized to fit.
    pub context_tokens: Option<NonZeroUsize>,
    /// How many calls go to the user's endpoint at a time.
    pub calls_at_once: Option<NonZeroUsize>,
    /// Reuse a model's earlier verdicts. It is on by default.
    pub cache: Option<bool>,
    #[serde(flatten)]
    pub choices: RuleChoices,
    /// Other rules for some files. Where several cover a file, the later one wins.
    #[serde(skip)]
    #[schemars(!skip, rename = "override")]
    pub overrides: Vec<Override>,
    /// Judge before each edit is written (the default), or at the end of the agent's turn.
    pub when: Option<When>,
    /// Let the built-in judge settle what it is sure of, and ask the model only about the rest.
    pub triage: Option<bool>,
    /// Model calls for one session's edits, after which the built-in judge answers. The default is 100.
    pub max_calls: Option<usize>,
    /// Tell the agent the policy when a session starts. It is on by default.
    pub brief: Option<bool>,
    /// Paths to skip, written as in .gitignore.
    pub ignore: Vec<String>,
    /// Regular expressions. A comment that matches one is never judged.
    pub protect: Vec<String>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub unknown: Map<String, Value>,
}

impl Layer {
    /// A layer that holds one setting. `origin` names its place for people.
    pub fn with_one(name: &str, value: &Value, origin: &str) -> Result<Self> {
        for reading in readings(value) {
            if let Ok(layer) = serde_json::from_value(json!({name: reading})) {
                return Ok(layer);
            }
        }
        let found = if name == "apiKey" { String::new() } else { format!(", not {value}") };
        Err(Failure::new(format!("`{name}` in {origin} must be {}{found}", expected(name))))
    }
}

/// What `value` may mean. A variable can hold only text, and people vary its case.
pub fn readings(value: &Value) -> Vec<Value> {
    match value.as_str().map(str::trim) {
        None => vec![value.clone()],
        Some("") => Vec::new(),
        Some(text) => {
            let lower_case = text.to_lowercase();
            let mut readings = vec![json!(text), json!(lower_case)];
            readings.extend(lower_case.parse::<u64>().map(Value::from));
            match lower_case.as_str() {
                "true" | "1" => readings.push(json!(true)),
                "false" | "0" => readings.push(json!(false)),
                _ => {}
            }
            readings
        }
    }
}

/// Completes "it must be".
fn expected(name: &str) -> String {
    let schema = schema::properties::<Layer>().remove(name).unwrap_or_default();
    if let Some(choices) = schema["enum"].as_array() {
        return format!("one of {}", choices.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "));
    }
    let expected = match schema["type"].as_str() {
        Some("array") => "a list of strings",
        Some("object") if name == "models" => "a table of model names, under claude, codex, opencode or openai",
        Some("boolean") => "true or false",
        Some("integer") if schema["minimum"] == 0 => "a whole number",
        Some("integer") => "a whole number above 0",
        _ => "a string",
    };
    expected.to_owned()
}

/// `known` has the names that are allowed in its place.
pub fn unknown_setting(name: &str, origin: &str, known: &Map<String, Value>) -> String {
    let way_out = match nearest(name, known.keys().map(String::as_str)) {
        _ if Rule::named(name).is_some() => "; it is a rule, so it belongs in `rules`".to_owned(),
        Some(known) => format!("; did you mean `{known}`?"),
        None => String::new(),
    };
    format!("unknown setting `{name}` in {origin} is ignored{way_out}")
}
