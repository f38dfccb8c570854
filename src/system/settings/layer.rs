//! The settings that one place may give. Their names, types and error messages all come from [`Layer`].

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{ModelKey, Style};
use crate::system::failure::{Failure, Result};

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
    pub mode: Option<Mode>,
    pub timeout_ms: Option<NonZeroU32>,
    pub log: Option<String>,
    pub endpoint: Option<String>,
    pub api_key: Option<String>,
    pub context_tokens: Option<NonZeroUsize>,
    pub calls_at_once: Option<NonZeroUsize>,
    pub cache: Option<bool>,
    pub style: Option<Style>,
    pub max_words: Option<NonZeroUsize>,
    pub max_lines: Option<NonZeroUsize>,
    pub when: Option<When>,
    pub triage: Option<bool>,
    pub max_calls: Option<usize>,
    pub brief: Option<bool>,
    pub ignore: Vec<String>,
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
fn readings(value: &Value) -> Vec<Value> {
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

/// The JSON Schema of each setting, by its name.
fn schemas() -> Map<String, Value> {
    let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    let schema = generator.into_root_schema_for::<Layer>();
    schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default()
}

/// Completes "it must be".
fn expected(name: &str) -> String {
    let schema = schemas().remove(name).unwrap_or_default();
    if let Some(choices) = schema["enum"].as_array() {
        return format!("one of {}", choices.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "));
    }
    let expected = match schema["type"].get(0).unwrap_or(&schema["type"]).as_str() {
        Some("array") => "a list of strings",
        Some("object") if name == "models" => "a table of model names, under claude, codex, opencode or openai",
        Some("boolean") => "true or false",
        Some("integer") if schema["minimum"] == 0 => "a whole number",
        Some("integer") => "a whole number above 0",
        _ => "a string",
    };
    expected.to_owned()
}

pub fn unknown_setting(name: &str, origin: &str) -> String {
    let likeness = |known: &str| strsim::normalized_levenshtein(&known.to_lowercase(), &name.to_lowercase());
    let nearest = schemas().into_iter().map(|(known, _)| known).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest.filter(|known| likeness(known) > 0.6) {
        Some(known) => format!("unknown setting `{name}` in {origin} is ignored; did you mean `{known}`?"),
        None => format!("unknown setting `{name}` in {origin} is ignored"),
    }
}
