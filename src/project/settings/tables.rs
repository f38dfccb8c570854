//! Reading the two settings that hold tables, `rules` and `override`. A name that is not known is passed over.

use serde_json::{Map, Value, json};

use super::scopes::{Override, RuleChoices};
use super::setting::{Destination, InProject, Reader, Setting, read_leniently};
use super::{Settings, named};
use crate::project::path_patterns::PathPatterns;
use crate::rules::{Rule, Severity};
use crate::system::failure::{Failure, Result};
use crate::text::nearest;

/// In TOML, every key below a table's heading belongs to that table.
const MOVE_IT_UP: &str = "a setting for the whole project goes above the first [heading]";

pub struct RulesReader;

impl Reader for RulesReader {
    fn schema(&self) -> Value {
        let severities = [Severity::Off, Severity::Warn, Severity::Error];
        let describe =
            |rule: Rule| (rule.name().to_owned(), json!({"description": rule.summary(), "enum": severities}));
        json!({"type": "object", "properties": Map::from_iter(Rule::all().map(describe)), "additionalProperties": false})
    }

    fn read(&self, _: &str, value: &Value, to: &mut Destination) -> Result<()> {
        let origin = to.origin;
        let Some(table) = value.as_object() else {
            return Err(Failure::new(format!("`rules` in {origin} must be a table, not {value}"))
                .help("write it as rules = { banner = \"off\" }"));
        };
        for (name, value) in table {
            let Some(rule) = Rule::named(name) else {
                to.settings.pass_over(unknown_rule(name, origin));
                continue;
            };
            let ill_typed = || format!("the rule `{name}` in {origin} must be one of off, warn, error, not {value}");
            to.choices.rules.insert(rule, read_leniently(value).ok_or_else(|| Failure::new(ill_typed()))?);
        }
        Ok(())
    }
}

fn unknown_rule(name: &str, origin: &str) -> String {
    let names: Vec<&str> = Rule::all().map(Rule::name).collect();
    let way_out = match nearest(name, names.iter().copied()) {
        _ if named(name).is_some() => MOVE_IT_UP.to_owned(),
        Some(known) => format!("did you mean `{known}`?"),
        None => format!("the rules are {}", names.join(", ")),
    };
    format!("unknown rule `{name}` in {origin} is ignored; {way_out}")
}

/// Holds the settings that an override may give beside its `paths`.
pub struct OverridesReader(pub &'static [Setting]);

impl Reader for OverridesReader {
    fn schema(&self) -> Value {
        let description = "The files that it is for, written as in `.gitignore`, from the project's root.";
        let paths = json!({"type": "array", "items": {"type": "string"}, "minItems": 1, "description": description});
        let mut properties = Map::from_iter([("paths".to_owned(), paths)]);
        properties.extend(self.0.iter().map(|setting| (setting.name.to_owned(), setting.schema())));
        let one =
            json!({"type": "object", "properties": properties, "required": ["paths"], "additionalProperties": false});
        json!({"type": "array", "items": one})
    }

    fn read(&self, _: &str, value: &Value, to: &mut Destination) -> Result<()> {
        let Some(list) = value.as_array().filter(|list| list.iter().all(Value::is_object)) else {
            return Err(Failure::new(format!("`override` in {} must be a list of tables", to.origin))
                .help("start each with [[override]], in double brackets"));
        };
        for (table, number) in list.iter().zip(1..) {
            self.read_one(table, &format!("override {number} of {}", to.origin), to.settings)?;
        }
        Ok(())
    }
}

impl OverridesReader {
    fn read_one(&self, table: &Value, origin: &str, settings: &mut Settings) -> Result<()> {
        let mut to = Destination { settings, choices: RuleChoices::default(), origin };
        let mut unknown = Vec::new();
        for (name, value) in table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            match self.0.iter().find(|setting| setting.name == name) {
                Some(setting) => setting.read(value, &mut to)?,
                None if name == "paths" => {}
                // A project may not give it anywhere, so it cannot be a misplaced `ignore` or the like.
                None if named(name).is_some_and(|setting| matches!(setting.in_project, InProject::Never)) => {
                    to.settings.warnings.push(self.unknown_key(name, origin));
                }
                None => unknown.push(self.unknown_key(name, origin)),
            }
        }
        let paths: Vec<String> = serde_json::from_value(table["paths"].clone()).unwrap_or_default();
        if paths.is_empty() {
            unknown.push("write it as paths = [\"api/**\"]".to_owned());
            return Err(Failure::new(format!("{origin} needs `paths`, a list of strings")).help(unknown.join(" ")));
        }
        let one = Override { paths: PathPatterns::new(&paths, "paths", origin)?, choices: to.choices };
        settings.rules.add(RuleChoices::default(), vec![one]);
        unknown.into_iter().for_each(|warning| settings.pass_over(warning));
        Ok(())
    }

    fn unknown_key(&self, name: &str, origin: &str) -> String {
        let known: Vec<&str> = ["paths"].into_iter().chain(self.0.iter().map(|setting| setting.name)).collect();
        if named(name).is_some() {
            return format!(
                "`{name}` in {origin} is ignored: an override holds only {}; {MOVE_IT_UP}",
                known.join(", ")
            );
        }
        unknown_setting(name, origin, known)
    }
}

/// `known` has the names that are allowed in its place.
pub fn unknown_setting<'a>(name: &str, origin: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let way_out = match nearest(name, known) {
        Some(known) => format!("; did you mean `{known}`?"),
        None if Rule::named(name).is_some() => "; it is a rule, so it belongs in `rules`".to_owned(),
        None => String::new(),
    };
    format!("unknown setting `{name}` in {origin} is ignored{way_out}")
}
