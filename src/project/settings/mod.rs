//! Settings, from flags, plugin options, the environment and the two settings files, in that order.

mod layer;
mod models;
mod schema;
mod scopes;
mod style;
mod tables;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Map, Value};

use self::layer::Layer;
pub use self::layer::{Backend, Mode, When};
pub use self::models::{ModelKey, Models};
pub use self::schema::for_project_file as project_file_schema;
pub use self::scopes::RuleScopes;
pub use self::style::{RuleTable, Strictness, Style};
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};

pub const PROJECT_FILE: &str = ".comment-judge.toml";
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_MAX_CALLS: usize = 100;

const VARIABLES: &[(&str, &str)] = &[
    ("backend", "COMMENT_JUDGE_BACKEND"),
    ("model", "COMMENT_JUDGE_MODEL"),
    ("mode", "COMMENT_JUDGE_MODE"),
    ("timeoutMs", "COMMENT_JUDGE_TIMEOUT_MS"),
    ("log", "COMMENT_JUDGE_LOG"),
    ("endpoint", "COMMENT_JUDGE_ENDPOINT"),
    ("apiKey", "COMMENT_JUDGE_API_KEY"),
    ("contextTokens", "COMMENT_JUDGE_CONTEXT_TOKENS"),
    ("callsAtOnce", "COMMENT_JUDGE_CALLS_AT_ONCE"),
    ("cache", "COMMENT_JUDGE_CACHE"),
    ("style", "COMMENT_JUDGE_STYLE"),
    ("maxWords", "COMMENT_JUDGE_MAX_WORDS"),
    ("maxLines", "COMMENT_JUDGE_MAX_LINES"),
    ("when", "COMMENT_JUDGE_WHEN"),
    ("triage", "COMMENT_JUDGE_TRIAGE"),
    ("maxCalls", "COMMENT_JUDGE_MAX_CALLS"),
    ("brief", "COMMENT_JUDGE_BRIEF"),
];
/// These add up across all places.
const LISTS: &[&str] = &["ignore", "protect", "rules", "override"];
/// A cloned repository must not choose where code or keys are sent, so its file may set only these,
/// and `backend` only to the built-in judge.
const PROJECT_SETTINGS: &[&str] = &[
    "style",
    "maxWords",
    "maxLines",
    "rules",
    "override",
    "ignore",
    "protect",
    "mode",
    "when",
    "brief",
    "backend",
    "triage",
    "maxCalls",
    "timeoutMs",
    "contextTokens",
    "callsAtOnce",
    "cache",
];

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
    pub ignore: Vec<String>,
    pub protect: Vec<String>,
    /// Where each setting that is not a default came from.
    pub origins: BTreeMap<String, String>,
    /// Settings that were passed over.
    pub warnings: Vec<String>,
    /// It may be a misspelt or misplaced `ignore`, so no model may be asked.
    pub has_unknown_key: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            backend: None,
            models: Models::default(),
            mode: Mode::Apply,
            timeout: DEFAULT_TIMEOUT,
            log: None,
            endpoint: None,
            api_key: None,
            context_tokens: None,
            calls_at_once: None,
            cache: true,
            rules: RuleScopes::default(),
            when: When::Edit,
            triage: None,
            max_calls: DEFAULT_MAX_CALLS,
            brief: true,
            ignore: Vec::new(),
            protect: Vec::new(),
            origins: BTreeMap::new(),
            warnings: Vec::new(),
            has_unknown_key: false,
        }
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
            let refusal = refusal_to_commit(name, value);
            let is_allowed = refusal.is_none();
            settings.warnings.extend(refusal);
            settings.has_unknown_key |= !is_allowed && !schema::properties::<Layer>().contains_key(name);
            is_allowed
        });
        settings.take(&project)?;
        for (name, variable) in VARIABLES {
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

    /// `path` is relative to the root, or absolute when outside.
    pub fn rule_table_for(&self, path: &str) -> RuleTable {
        self.rules.for_path(path)
    }

    /// They outrank all that was taken before.
    pub fn take(&mut self, overrides: &SettingOverrides) -> Result<()> {
        let mut values: Vec<_> = overrides.values.iter().filter(|(_, value)| !value.is_null()).collect();
        // An override outranks the other settings of its place, wherever it is written.
        values.sort_by_key(|(name, _)| *name == "override");
        values.into_iter().try_for_each(|(name, value)| self.set(name, value, &overrides.origin))
    }

    fn set(&mut self, name: &str, value: &Value, origin: &str) -> Result<()> {
        let (mut layer, mut unknown_keys) = (Layer::default(), Vec::new());
        match name {
            "rules" => layer.choices.rules = tables::rules(value, origin, &mut unknown_keys)?,
            "override" => layer.overrides = tables::overrides(value, origin, &mut unknown_keys)?,
            _ => layer = Layer::with_one(name, value, origin)?,
        }
        self.has_unknown_key |= !unknown_keys.is_empty() || !layer.unknown.is_empty();
        self.warnings.extend(unknown_keys);
        if !layer.unknown.is_empty() {
            self.warnings.push(layer::unknown_setting(name, origin, &schema::properties::<Layer>()));
            return Ok(());
        }
        self.models.overlay(layer.model.as_deref(), &layer.models, origin);
        self.overlay(layer);
        let known = self.origins.entry(name.to_owned()).or_default();
        *known = if LISTS.contains(&name) && !known.is_empty() {
            format!("{known} and {origin}")
        } else {
            origin.to_owned()
        };
        Ok(())
    }

    fn overlay(&mut self, layer: Layer) {
        self.backend = layer.backend.or(self.backend);
        self.mode = layer.mode.unwrap_or(self.mode);
        self.timeout = layer.timeout_ms.map_or(self.timeout, |ms| Duration::from_millis(ms.get().into()));
        self.log = layer.log.map(|log| paths::expand_home(&log)).or(self.log.take());
        self.endpoint = layer.endpoint.or(self.endpoint.take());
        self.api_key = layer.api_key.or(self.api_key.take());
        self.context_tokens = layer.context_tokens.map(usize::from).or(self.context_tokens);
        self.calls_at_once = layer.calls_at_once.map(usize::from).or(self.calls_at_once);
        self.cache = layer.cache.unwrap_or(self.cache);
        self.rules.add(layer.choices, layer.overrides);
        self.when = layer.when.unwrap_or(self.when);
        self.triage = layer.triage.or(self.triage);
        self.max_calls = layer.max_calls.unwrap_or(self.max_calls);
        self.brief = layer.brief.unwrap_or(self.brief);
        self.ignore.extend(layer.ignore);
        self.protect.extend(layer.protect);
    }
}

/// Why the project's file may not hold this setting, if it may not.
fn refusal_to_commit(name: &str, value: &Value) -> Option<String> {
    let is_builtin = || Layer::with_one(name, value, "").is_ok_and(|layer| layer.backend == Some(Backend::Builtin));
    let reason = match name {
        "backend" if is_builtin() => return None,
        "backend" => "only \"builtin\" is allowed there",
        _ if PROJECT_SETTINGS.contains(&name) => return None,
        _ if schema::properties::<Layer>().contains_key(name) => "it is not allowed there",
        _ => return Some(layer::unknown_setting(name, PROJECT_FILE, &schema::properties::<Layer>())),
    };
    let own_file = paths::config_file().map_or("your own settings".to_owned(), |file| file.display().to_string());
    Some(format!(
        "`{name}` in {PROJECT_FILE} is ignored: {reason}, since a repository must not choose where code or keys go; set it in {own_file}"
    ))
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
