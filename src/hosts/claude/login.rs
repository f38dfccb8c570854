//! The login of a Claude Code session, for a child that reads no settings yet must bill the same account.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::sources;
use super::transcript::{self, Credential};
use crate::hosts::hook::JudgedSession;
use crate::system::command_line::CommandLine;
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};

const LOGIN_SETTINGS: &[&str] = &[
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "forceLoginMethod",
    "forceLoginOrgUUID",
    "modelOverrides",
    "env",
];
pub const API_KEY: &str = "ANTHROPIC_API_KEY";
/// Claude Code keeps it from hooks.
const OAUTH_TOKEN: &str = "CLAUDE_CODE_OAUTH_TOKEN";
/// Claude Code remembers the user's answer about a key by this many of its last characters.
const KEY_ENDING_CHARS: usize = 20;

pub struct Login {
    pub settings: Map<String, Value>,
    /// The child must not get [`API_KEY`]: `claude -p` sends it even where the user has declined it.
    pub passes_over_key: bool,
    /// The session's own `claude`.
    pub executable: Option<PathBuf>,
}

impl Login {
    /// That of a `claude` started here.
    pub fn at_terminal() -> Self {
        Self::from_settings(None)
    }

    /// Fails where the child might log in as someone else, or not at all.
    pub fn of_session(session: &JudgedSession) -> Result<Self> {
        let transcript = session.transcript.as_deref();
        transcript::wait_for(transcript, &session.call_id);
        let claude = sources::running_claude();
        let mut login = Self::from_settings(claude.as_ref());
        let has_key = paths::variable(API_KEY).is_some() && !login.passes_over_key;
        let has_token =
            paths::variable("ANTHROPIC_AUTH_TOKEN").is_some() || login.settings.contains_key("apiKeyHelper");
        let has_oauth_token = paths::variable(OAUTH_TOKEN).is_some() || login.env().contains_key(OAUTH_TOKEN);
        let hides_keys = paths::is_switched_on("CLAUDE_CODE_SUBPROCESS_ENV_SCRUB");
        let is_on_a_cloud = ["BEDROCK", "VERTEX", "FOUNDRY"]
            .iter()
            .any(|cloud| paths::is_switched_on(&format!("CLAUDE_CODE_USE_{cloud}")));
        // Claude Code prefers each of these to any login that it keeps from hooks.
        let shows_its_key = claude.is_some() && (has_key || has_token || is_on_a_cloud);
        match transcript.and_then(transcript::credential) {
            Some(Credential::StoredLogin) => {
                login.env().remove(OAUTH_TOKEN);
                login.use_only_oauth();
            }
            Some(Credential::OauthToken) if has_oauth_token => login.use_only_oauth(),
            Some(Credential::OauthToken) => {
                return Err(Failure::new(format!(
                    "this session shows no stored login, and Claude Code does not give hooks {OAUTH_TOKEN}"
                ))
                .help("to judge with a model, put that token under `env` in Claude Code's own settings.json"));
            }
            _ if hides_keys && !has_key && !has_token => {
                return Err(Failure::new("CLAUDE_CODE_SUBPROCESS_ENV_SCRUB keeps this session's login from hooks"));
            }
            Some(Credential::Token) if !has_token && !is_on_a_cloud => {
                return Err(Failure::new("this session's token is in no variable or setting that hooks can see"));
            }
            None if !session.is_backend_chosen && !shows_its_key => {
                return Err(Failure::new("this session has no transcript that names its login")
                    .help("to judge with the login that `claude -p` finds, set `backend` to claude"));
            }
            _ => {}
        }
        Ok(login)
    }

    fn from_settings(claude: Option<&CommandLine>) -> Self {
        // Set only inside Claude Code, where the user has already chosen to trust this project's settings.
        let project = paths::variable("CLAUDE_PROJECT_DIR").map(PathBuf::from);
        let executable = claude.and_then(|line| line.executable.clone());
        let mut login = Self { settings: Map::new(), passes_over_key: false, executable };
        for (_, settings) in sources::in_force(project.as_deref(), claude) {
            login.overlay(serde_json::from_value(settings).unwrap_or_default());
        }
        // Inside Claude Code, the environment already holds the rest of every file's `env`.
        if project.is_some() {
            login.env().retain(|name, _| name == OAUTH_TOKEN);
        }
        let key = login.env().get(API_KEY).and_then(Value::as_str).map(str::to_owned).or(paths::variable(API_KEY));
        let asks_about_keys = paths::variable("CLAUDE_CODE_ENTRYPOINT").is_none_or(|entry| entry == "cli");
        if asks_about_keys && key.is_some_and(|key| was_declined(key.trim())) {
            login.env().remove(API_KEY);
            login.passes_over_key = true;
        }
        login
    }

    fn overlay(&mut self, settings: Map<String, Value>) {
        for (name, value) in settings.into_iter().filter(|(name, _)| LOGIN_SETTINGS.contains(&name.as_str())) {
            match (self.settings.entry(name).or_insert(Value::Null), value) {
                (Value::Object(earlier), Value::Object(later)) => earlier.extend(later),
                (earlier, later) => *earlier = later,
            }
        }
    }

    fn env(&mut self) -> &mut Map<String, Value> {
        let env = self.settings.entry("env").or_insert(Value::Null);
        if !env.is_object() {
            *env = json!({});
        }
        env.as_object_mut().expect("it was just made an object")
    }

    fn use_only_oauth(&mut self) {
        self.settings.remove("apiKeyHelper");
        self.passes_over_key = true;
    }
}

fn was_declined(key: &str) -> bool {
    let folder = paths::variable("CLAUDE_CONFIG_DIR").map(PathBuf::from).or_else(paths::home);
    let text = folder.and_then(|folder| files::read_text(&folder.join(".claude.json")).ok()?);
    let state: Value = serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default();
    let ending = json!(key.get(key.len().saturating_sub(KEY_ENDING_CHARS)..));
    let is_among =
        |list: &str| state["customApiKeyResponses"][list].as_array().is_some_and(|all| all.contains(&ending));
    is_among("rejected") && !is_among("approved")
}
