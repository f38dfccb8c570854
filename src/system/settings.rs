//! Settings, from flags, plugin options, the environment and the two settings files, in that order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Map, Value};

use super::{files, paths};
use crate::system::failure::{Failure, Result};

pub const PROJECT_FILE: &str = ".comment-judge.toml";
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const LONGEST_TIMEOUT_MS: u64 = 24 * 60 * 60 * 1000;

const VARIABLES: &[(&str, &str)] = &[
    ("backend", "COMMENT_JUDGE_BACKEND"),
    ("model", "COMMENT_JUDGE_MODEL"),
    ("mode", "COMMENT_JUDGE_MODE"),
    ("timeoutMs", "COMMENT_JUDGE_TIMEOUT_MS"),
    ("log", "COMMENT_JUDGE_LOG"),
    ("endpoint", "COMMENT_JUDGE_ENDPOINT"),
    ("apiKey", "COMMENT_JUDGE_API_KEY"),
    ("cache", "COMMENT_JUDGE_CACHE"),
];
/// A cloned repository must not choose where code or keys are sent, so its file may set only these.
const LISTS: &[&str] = &["ignore", "protect"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    Builtin,
    Claude,
    Codex,
    OpenAi,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Apply,
    Suggest,
    Off,
}

pub const BACKENDS: &[(&str, Backend)] = &[
    ("builtin", Backend::Builtin),
    ("claude", Backend::Claude),
    ("codex", Backend::Codex),
    ("openai", Backend::OpenAi),
];
pub const MODES: &[(&str, Mode)] = &[("apply", Mode::Apply), ("suggest", Mode::Suggest), ("off", Mode::Off)];

/// Values from one place, which `origin` names for people.
#[derive(Debug, Clone, Default)]
pub struct SettingOverrides {
    pub origin: String,
    pub values: Map<String, Value>,
}

#[derive(Clone)]
pub struct Settings {
    /// `None` means the host's own model.
    pub backend: Option<Backend>,
    pub model: Option<String>,
    pub mode: Mode,
    pub timeout: Duration,
    pub log: Option<PathBuf>,
    pub endpoint: Option<String>,
    pub api_key: Option<String>,
    pub cache: bool,
    pub ignore: Vec<String>,
    pub protect: Vec<String>,
    /// Where each setting that is not a default came from.
    pub origins: BTreeMap<String, String>,
    /// Settings that were passed over.
    pub warnings: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            backend: None,
            model: None,
            mode: Mode::Apply,
            timeout: DEFAULT_TIMEOUT,
            log: None,
            endpoint: None,
            api_key: None,
            cache: true,
            ignore: Vec::new(),
            protect: Vec::new(),
            origins: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }
}

impl Settings {
    /// `given` holds the flags or plugin options. The lists `ignore` and `protect` add up across all places.
    pub fn load(root: &Path, overrides: &SettingOverrides) -> Result<Self> {
        let mut settings = Self::default();
        if let Some(file) = paths::config_file() {
            settings.take(&read_toml(&file)?)?;
        }
        let mut project = read_toml(&root.join(PROJECT_FILE))?;
        project.values.retain(|name, _| {
            let allowed = LISTS.contains(&name.as_str());
            if !allowed {
                settings.warnings.push(format!(
                    "`{name}` in {PROJECT_FILE} is ignored: that file may set only `ignore` and `protect`"
                ));
            }
            allowed
        });
        settings.take(&project)?;
        for (name, variable) in VARIABLES {
            if let Some(value) = paths::variable(variable) {
                settings.set(name, &value.into(), variable)?;
            }
        }
        settings.take(overrides)?;
        settings.log = settings.log.map(|log| root.join(log));
        Ok(settings)
    }

    fn take(&mut self, overrides: &SettingOverrides) -> Result<()> {
        overrides
            .values
            .iter()
            .filter(|(_, value)| !value.is_null())
            .try_for_each(|(name, value)| self.set(name, value, &overrides.origin))
    }

    fn set(&mut self, name: &str, value: &Value, origin: &str) -> Result<()> {
        let wrong = |expected: &str| {
            let found = if name == "apiKey" { String::new() } else { format!(", not {value}") };
            Failure::new(format!("`{name}` in {origin} must be {expected}{found}"))
        };
        let text = || {
            value
                .as_str()
                .map(|text| text.trim().to_owned())
                .filter(|text| !text.is_empty())
                .ok_or_else(|| wrong("a string"))
        };
        match name {
            "backend" => self.backend = Some(choice(BACKENDS, value).map_err(|names| wrong(&names))?),
            "mode" => self.mode = choice(MODES, value).map_err(|names| wrong(&names))?,
            "model" => self.model = Some(text()?),
            "log" => self.log = Some(paths::expand_home(&text()?)),
            "endpoint" => self.endpoint = Some(text()?),
            "apiKey" => self.api_key = Some(text()?),
            "timeoutMs" => {
                let ms = value
                    .as_u64()
                    .or_else(|| value.as_str()?.trim().parse().ok())
                    .filter(|ms| (1..=LONGEST_TIMEOUT_MS).contains(ms));
                self.timeout =
                    Duration::from_millis(ms.ok_or_else(|| wrong("a whole number of milliseconds above 0"))?);
            }
            "cache" => {
                let spelled = choice(&[("true", true), ("1", true), ("false", false), ("0", false)], value).ok();
                self.cache = value.as_bool().or(spelled).ok_or_else(|| wrong("true or false"))?;
            }
            "ignore" => self.ignore.extend(strings(value).ok_or_else(|| wrong("a list of strings"))?),
            "protect" => self.protect.extend(strings(value).ok_or_else(|| wrong("a list of strings"))?),
            _ => {
                self.warnings.push(unknown(name, origin));
                return Ok(());
            }
        }
        let known = self.origins.entry(name.to_owned()).or_default();
        *known = if LISTS.contains(&name) && !known.is_empty() {
            format!("{known} and {origin}")
        } else {
            origin.to_owned()
        };
        Ok(())
    }
}

fn choice<T: Copy>(choices: &[(&str, T)], value: &Value) -> Result<T, String> {
    let chosen =
        choices.iter().find(|(name, _)| value.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(name)));
    chosen
        .map(|(_, choice)| *choice)
        .ok_or_else(|| format!("one of {}", choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")))
}

fn strings(value: &Value) -> Option<Vec<String>> {
    value.as_array()?.iter().map(|item| item.as_str().map(str::to_owned)).collect()
}

fn unknown(name: &str, origin: &str) -> String {
    let known = VARIABLES.iter().map(|(name, _)| name).chain(LISTS);
    let likeness = |known: &str| strsim::normalized_levenshtein(&known.to_lowercase(), &name.to_lowercase());
    let nearest = known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|known| likeness(known) > 0.6);
    let hint = nearest.map(|known| format!("; did you mean `{known}`?")).unwrap_or_default();
    format!("unknown setting `{name}` in {origin} is ignored{hint}")
}

fn read_toml(path: &Path) -> Result<SettingOverrides> {
    let Some(text) = files::read_text(path)? else { return Ok(SettingOverrides::default()) };
    // The parser's own message quotes the line, which may hold a key.
    let values = toml::from_str(&text).map_err(|error| {
        let line = 1 + error.span().and_then(|span| text.get(..span.start)).unwrap_or("").matches('\n').count();
        Failure::new(format!("{}:{line}: {}", path.display(), error.message())).help("correct the TOML on that line")
    })?;
    Ok(SettingOverrides { origin: path.display().to_string(), values })
}
