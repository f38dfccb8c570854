//! What a setting is made of, and how its value is read.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Settings;
use super::scopes::RuleChoices;
use crate::system::failure::{Failure, Result};

pub struct Setting {
    pub name: &'static str,
    pub description: &'static str,
    pub variable: Option<&'static str>,
    pub default: DefaultValue,
    pub in_project: InProject,
    pub reader: &'static dyn Reader,
}

#[derive(Clone, Copy)]
pub enum DefaultValue {
    Unset,
    /// Read as a variable's text would be.
    Fixed(&'static str),
    /// Describes a default that the style or the back end decides.
    Varies(&'static str),
}

/// What the project's file may hold. A cloned repository must not choose where code or keys are sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InProject {
    Allowed,
    Only(&'static str),
    Never,
}

/// Where a value goes.
pub struct Destination<'a> {
    pub settings: &'a mut Settings,
    /// For the whole project, or for the override that is being read.
    pub choices: RuleChoices,
    /// Names the value's place for people.
    pub origin: &'a str,
}

pub trait Reader: Sync {
    fn schema(&self) -> Value;

    fn read(&self, name: &str, value: &Value, to: &mut Destination) -> Result<()>;
}

/// Reads a `T`, and hands it to the function that stores it.
pub struct Typed<T>(pub fn(&mut Destination, T));

impl<T: DeserializeOwned + JsonSchema> Reader for Typed<T> {
    fn schema(&self) -> Value {
        let mut schema = T::json_schema(&mut SchemaSettings::draft07().into_generator());
        // Validators do not know formats such as `uint32`.
        schema.remove("format");
        schema.to_value()
    }

    fn read(&self, name: &str, value: &Value, to: &mut Destination) -> Result<()> {
        let ill_typed = || {
            let found = if name == "apiKey" { String::new() } else { format!(", not {value}") };
            Failure::new(format!("`{name}` in {} must be {}{found}", to.origin, expected(&self.schema())))
        };
        let typed = read_leniently(value).ok_or_else(ill_typed)?;
        self.0(to, typed);
        Ok(())
    }
}

impl Setting {
    /// The description with the default, for editors and for `--help`.
    pub fn help(&self) -> String {
        match self.default {
            DefaultValue::Unset => self.description.to_owned(),
            DefaultValue::Fixed(text) | DefaultValue::Varies(text) => format!("{} Default: {text}.", self.description),
        }
    }

    pub fn schema(&self) -> Value {
        let mut schema = self.reader.schema();
        schema["description"] = self.help().into();
        schema
    }

    pub(super) fn read(&self, value: &Value, to: &mut Destination) -> Result<()> {
        self.reader.read(self.name, value, to)
    }

    /// Why the project's file may not give this value, if it may not.
    pub(super) fn refusal_to_commit(&self, value: &Value) -> Option<String> {
        match self.in_project {
            InProject::Allowed => None,
            InProject::Only(allowed) if readings(value).contains(&json!(allowed)) => None,
            InProject::Only(allowed) => Some(format!("only \"{allowed}\" is allowed there")),
            InProject::Never => Some("it is not allowed there".to_owned()),
        }
    }
}

pub fn read_leniently<T: DeserializeOwned>(value: &Value) -> Option<T> {
    readings(value).into_iter().find_map(|reading| serde_json::from_value(reading).ok())
}

/// What `value` may mean. A variable can hold only text, and people vary its case.
fn readings(value: &Value) -> Vec<Value> {
    match value.as_str().map(str::trim) {
        None => vec![value.clone()],
        Some("") => Vec::new(),
        Some(text) => {
            let lower_case = text.to_lowercase();
            let mut readings = vec![json!(text), json!(lower_case)];
            readings.extend(lower_case.parse::<serde_json::Number>().map(Value::from));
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
fn expected(schema: &Value) -> String {
    if let Some(choices) = schema["enum"].as_array() {
        return format!("one of {}", choices.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "));
    }
    let expected = match schema["type"].as_str() {
        Some("array") => "a list of strings",
        Some("object") => "a table of model names, under claude, codex, gemini, opencode, pi or openai",
        Some("number") => "a number from 0 to 1, such as 0.3 for 30%",
        Some("boolean") => "true or false",
        Some("integer") if schema["minimum"] == 0 => "a whole number",
        Some("integer") => "a whole number above 0",
        _ => "a string",
    };
    expected.to_owned()
}
