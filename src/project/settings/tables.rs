//! Reading the two settings that hold tables, `rules` and `override`. A name that is not known is passed over.

use std::collections::BTreeMap;

use serde_json::Value;

use super::layer::{self, Layer};
use super::schema;
use super::scopes::{Override, RuleChoices};
use crate::fix::{Rule, Severity};
use crate::project::path_patterns::PathPatterns;
use crate::system::failure::{Failure, Result};
use crate::text::nearest;

/// In TOML, every key below a table's heading belongs to that table.
const MOVE_IT_UP: &str = "a setting for the whole project goes above the first [heading]";

pub fn rules(value: &Value, origin: &str, warnings: &mut Vec<String>) -> Result<BTreeMap<Rule, Severity>> {
    let Some(table) = value.as_object() else {
        return Err(Failure::new(format!("`rules` in {origin} must be a table, not {value}"))
            .help("write it as rules = { banner = \"off\" }"));
    };
    let mut rules = BTreeMap::new();
    for (name, value) in table {
        let Some(rule) = Rule::named(name) else {
            warnings.push(unknown_rule(name, origin));
            continue;
        };
        let severity = layer::readings(value).into_iter().find_map(|reading| serde_json::from_value(reading).ok());
        let ill_typed = || format!("the rule `{name}` in {origin} must be one of off, warn, error, not {value}");
        rules.insert(rule, severity.ok_or_else(|| Failure::new(ill_typed()))?);
    }
    Ok(rules)
}

fn unknown_rule(name: &str, origin: &str) -> String {
    let names = Rule::ALL.map(Rule::name);
    let way_out = match nearest(name, names) {
        _ if schema::properties::<Layer>().contains_key(name) => MOVE_IT_UP.to_owned(),
        Some(known) => format!("did you mean `{known}`?"),
        None => format!("the rules are {}", names.join(", ")),
    };
    format!("unknown rule `{name}` in {origin} is ignored; {way_out}")
}

pub fn overrides(value: &Value, origin: &str, warnings: &mut Vec<String>) -> Result<Vec<Override>> {
    let Some(list) = value.as_array().filter(|list| list.iter().all(Value::is_object)) else {
        return Err(Failure::new(format!("`override` in {origin} must be a list of tables"))
            .help("start each with [[override]], in double brackets"));
    };
    let read = |(table, number)| one_override(table, &format!("override {number} of {origin}"), warnings);
    list.iter().zip(1..).map(read).collect()
}

fn one_override(table: &Value, origin: &str, warnings: &mut Vec<String>) -> Result<Override> {
    let (mut choices, mut unknown) = (RuleChoices::default(), Vec::new());
    for (name, value) in table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        match name.as_str() {
            "paths" => {}
            "rules" => choices.rules = rules(value, origin, warnings)?,
            "style" | "maxWords" | "maxLines" => choices.overlay(&Layer::with_one(name, value, origin)?.choices),
            _ => unknown.push(unknown_key(name, origin)),
        }
    }
    let paths: Vec<String> = serde_json::from_value(table["paths"].clone()).unwrap_or_default();
    if paths.is_empty() {
        unknown.push("write it as paths = [\"api/**\"]".to_owned());
        return Err(Failure::new(format!("{origin} needs `paths`, a list of strings")).help(unknown.join(" ")));
    }
    warnings.extend(unknown);
    Ok(Override { paths: PathPatterns::new(&paths, "paths", origin)?, choices })
}

fn unknown_key(name: &str, origin: &str) -> String {
    let known = schema::properties::<Override>();
    if schema::properties::<Layer>().contains_key(name) {
        let names: Vec<&str> = known.keys().map(String::as_str).collect();
        return format!("`{name}` in {origin} is ignored: an override holds only {}; {MOVE_IT_UP}", names.join(", "));
    }
    layer::unknown_setting(name, origin, &known)
}
