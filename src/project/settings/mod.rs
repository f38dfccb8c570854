//! Settings, from flags, plugin options, the environment and the two settings files, in that order.

mod declared;
mod models;
mod scopes;
mod setting;
mod tables;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use self::declared::{all, named};
pub use self::models::{ModelKey, Models};
use self::scopes::RuleChoices;
pub use self::scopes::RuleScopes;
use self::setting::Destination;
pub use self::setting::{DefaultValue, InProject, Setting};
use crate::rules::RuleTable;
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};

pub const PROJECT_FILE: &str = ".comment-judge.toml";
/// These add up across all places.
const LISTS: &[&str] = &["ignore", "protect", "forbid", "rules", "override"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Backend {
    Builtin,
    Claude,
    Codex,
    Gemini,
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

/// Values from one place, which `origin` names for people.
#[derive(Debug, Clone, Default)]
pub struct SettingOverrides {
    pub origin: String,
    pub values: Map<String, Value>,
    /// This process got its variables from another project, so they set nothing here.
    pub has_foreign_environment: bool,
}

impl SettingOverrides {
    pub fn new(origin: &str, values: Map<String, Value>) -> Self {
        Self { origin: origin.to_owned(), values, has_foreign_environment: false }
    }

    /// A flag that is not given leaves the setting to the other places.
    #[must_use]
    pub fn with_flag(mut self, name: &str, is_given: bool) -> Self {
        self.values.extend(is_given.then(|| (name.to_owned(), true.into())));
        self
    }
}

#[derive(Clone)]
pub struct Settings {
    /// `None` means the host's own model.
    pub backend: Option<Backend>,
    pub models: Models,
    pub mode: Mode,
    pub timeout: Duration,
    pub log: Option<PathBuf>,
    pub endpoint: Option<String>,
    pub api_key: Option<String>,
    /// For `endpoint`. `None` means what is usual for that kind of server.
    pub context_tokens: Option<usize>,
    pub calls_at_once: Option<usize>,
    pub cache: bool,
    pub rules: RuleScopes,
    pub when: When,
    /// `None` means on for the host's own model, unless the project has written rules.
    pub triage: Option<bool>,
    pub max_calls: usize,
    pub brief: bool,
    pub unsafe_fixes: bool,
    pub ignore: Vec<String>,
    pub protect: Vec<String>,
    pub forbid: Vec<String>,
    /// Where each setting that is not a default came from.
    pub origins: BTreeMap<String, String>,
    /// Settings that were passed over.
    pub warnings: Vec<String>,
    /// It may be a misspelt or misplaced `ignore`, so no model may be asked.
    pub has_unknown_key: bool,
}

impl Default for Settings {
    /// Starts blank, and then reads each declared default.
    fn default() -> Self {
        let mut settings = Self {
            backend: None,
            models: Models::default(),
            mode: Mode::Off,
            timeout: Duration::ZERO,
            log: None,
            endpoint: None,
            api_key: None,
            context_tokens: None,
            calls_at_once: None,
            cache: false,
            rules: RuleScopes::default(),
            when: When::Edit,
            triage: None,
            max_calls: 0,
            brief: false,
            unsafe_fixes: false,
            ignore: Vec::new(),
            protect: Vec::new(),
            forbid: Vec::new(),
            origins: BTreeMap::new(),
            warnings: Vec::new(),
            has_unknown_key: false,
        };
        for setting in all() {
            if let DefaultValue::Fixed(text) = setting.default {
                settings.store(setting, &text.into(), "the defaults").expect("a default has its setting's type");
            }
        }
        settings
    }
}

impl Settings {
    /// `overrides` holds the flags or plugin options.
    pub fn load(root: &Path, overrides: &SettingOverrides) -> Result<Self> {
        Self::from_places(root, read_toml(&root.join(PROJECT_FILE))?, overrides)
    }

    /// Without the project's file, for what a cloned repository must have no say in.
    pub fn personal(root: &Path, overrides: &SettingOverrides) -> Result<Self> {
        Self::from_places(root, SettingOverrides::default(), overrides)
    }

    fn from_places(root: &Path, mut project: SettingOverrides, overrides: &SettingOverrides) -> Result<Self> {
        let mut settings = Self::default();
        if let Some(file) = paths::config_file() {
            settings.take(&read_toml(&file)?)?;
        }
        project.values.retain(|name, value| {
            let Some(setting) = named(name) else {
                settings.pass_over(tables::unknown_setting(name, PROJECT_FILE, all().map(|setting| setting.name)));
                return false;
            };
            let Some(reason) = setting.refusal_to_commit(value) else { return true };
            settings.warnings.push(not_for_project(name, &reason));
            false
        });
        settings.take(&project)?;
        for &Setting { name, variable, .. } in all() {
            let Some(variable) = variable else { continue };
            match paths::variable(variable) {
                Some(_) if overrides.has_foreign_environment => settings.warnings.push(format!(
                    "{variable} is ignored, because the host's service was started in another project; set `{name}` in a settings file"
                )),
                Some(value) => settings.set(name, &value.into(), variable)?,
                None => {}
            }
        }
        settings.take(overrides)?;
        settings.log = settings.log.map(|log| root.join(log));
        Ok(settings)
    }

    /// For the files that no override covers.
    pub fn rule_table(&self) -> RuleTable {
        self.rules.general()
    }

    /// They outrank all that was taken before.
    pub fn take(&mut self, overrides: &SettingOverrides) -> Result<()> {
        let mut values: Vec<_> = overrides.values.iter().filter(|(_, value)| !value.is_null()).collect();
        // An override outranks the other settings of its place, wherever it is written.
        values.sort_by_key(|(name, _)| *name == "override");
        values.into_iter().try_for_each(|(name, value)| self.set(name, value, &overrides.origin))
    }

    fn set(&mut self, name: &str, value: &Value, origin: &str) -> Result<()> {
        let Some(setting) = named(name) else {
            self.pass_over(tables::unknown_setting(name, origin, all().map(|setting| setting.name)));
            return Ok(());
        };
        self.store(setting, value, origin)?;
        let known = self.origins.entry(name.to_owned()).or_default();
        *known = if LISTS.contains(&name) && !known.is_empty() {
            format!("{known} and {origin}")
        } else {
            origin.to_owned()
        };
        Ok(())
    }

    fn store(&mut self, setting: &Setting, value: &Value, origin: &str) -> Result<()> {
        let mut to = Destination { settings: self, choices: RuleChoices::default(), origin };
        setting.read(value, &mut to)?;
        to.settings.rules.add(to.choices, Vec::new());
        Ok(())
    }

    /// Notes a key that is not known, or not in its place.
    fn pass_over(&mut self, warning: String) {
        self.has_unknown_key = true;
        self.warnings.push(warning);
    }
}

/// The JSON Schema of the committed settings file.
pub fn project_file_schema() -> Value {
    let mut properties = Map::new();
    for setting in all().filter(|setting| setting.in_project != InProject::Never) {
        let mut schema = setting.schema();
        if let InProject::Only(allowed) = setting.in_project {
            schema["enum"] = json!([allowed]);
        }
        properties.insert(setting.name.to_owned(), schema);
    }
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": PROJECT_FILE,
        "description": "A project's committed settings for comment-judge.",
        "type": "object",
        "properties": properties,
        "additionalProperties": false,
    })
}

fn not_for_project(name: &str, reason: &str) -> String {
    let own_file = paths::config_file().map_or("your own settings".to_owned(), |file| file.display().to_string());
    format!(
        "`{name}` in {PROJECT_FILE} is ignored: {reason}, since a repository must not choose where code or keys go; set it in {own_file}"
    )
}

fn read_toml(path: &Path) -> Result<SettingOverrides> {
    let Some(text) = files::read_text(path)? else { return Ok(SettingOverrides::default()) };
    let values = toml::from_str(&text).map_err(|error| not_toml(path, &text, &error))?;
    Ok(SettingOverrides::new(&path.display().to_string(), values))
}

/// The parser's own message quotes the line, which may hold a key.
fn not_toml(path: &Path, text: &str, error: &toml::de::Error) -> Failure {
    let at = |index: usize, cause: &str| Failure::new(format!("{}:{}: {cause}", path.display(), index + 1));
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return at(index, "the file has a merge conflict").help("choose one side, and delete the conflict markers");
    }
    let index = error.span().and_then(|span| text.get(..span.start)).unwrap_or("").matches('\n').count();
    let is_typographic = |c: &char| c.is_whitespace() && !c.is_ascii() || "“”‘’".contains(*c);
    let help = match text.lines().nth(index).unwrap_or("").chars().find(is_typographic) {
        Some(found) => format!("the line holds U+{:04X}, where TOML needs a plain space or quote", u32::from(found)),
        None => "correct the TOML on that line".to_owned(),
    };
    at(index, error.message()).help(help)
}
