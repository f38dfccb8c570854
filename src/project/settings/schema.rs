//! The settings as JSON Schema: for editors, and for the names and types in our own messages.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use super::layer::Layer;
use super::{Backend, PROJECT_FILE, PROJECT_SETTINGS};
use crate::fix::{Rule, Severity};

fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.with_transform(RecursiveTransform(as_toml)).into_generator().into_root_schema_for::<T>().to_value()
}

/// TOML has no null, and an editor should mark a key that we would pass over.
fn as_toml(schema: &mut Schema) {
    schema.remove("default");
    schema.remove("format");
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(first) = schema.get("type").and_then(|types| types.get(0)).cloned() {
        schema.insert("type".to_owned(), first);
    }
    if schema.get("properties").is_some() {
        schema.insert("additionalProperties".to_owned(), false.into());
    }
}

/// The schema of each key of `T`, by its name.
pub fn properties<T: JsonSchema>() -> Map<String, Value> {
    of::<T>()["properties"].as_object().cloned().unwrap_or_default()
}

pub fn rules(_: &mut SchemaGenerator) -> Schema {
    let severities = [Severity::Off, Severity::Warn, Severity::Error];
    let describe = |rule: Rule| (rule.name().to_owned(), json!({"description": rule.summary(), "enum": severities}));
    json_schema!({"type": "object", "properties": Map::from_iter(Rule::ALL.map(describe))})
}

/// For the committed settings file.
pub fn for_project_file() -> Value {
    let mut all = properties::<Layer>();
    all["backend"] = json!({
        "description": "Judge with the built-in judge alone. A committed file can name no other back end.",
        "enum": [Backend::Builtin],
    });
    let allowed: Map<String, Value> =
        PROJECT_SETTINGS.iter().map(|name| ((*name).to_owned(), all[*name].clone())).collect();
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": PROJECT_FILE,
        "description": "A project's committed settings for comment-judge.",
        "type": "object",
        "properties": allowed,
        "additionalProperties": false,
    })
}
