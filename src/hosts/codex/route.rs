//! Where a Codex session sends its requests, so that its judge can send them there too.
//!
//! A hook is told neither the provider nor the profile. The transcript names the provider, and the session's command
//! line holds whatever changes that provider's address or login.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::transcript;
use crate::hosts::hook::JudgedSession;
use crate::system::command_line::CommandLine;
use crate::system::failure::{Failure, Result};
use crate::system::files;

const CONFIG_FILE: &str = "config.toml";
const PROFILE_ENDING: &str = ".config.toml";
/// Besides `model_provider` and `model_providers`, these settings decide where a request goes and who pays.
const LOGIN_SETTINGS: &[&str] = &[
    "openai_base_url",
    "chatgpt_base_url",
    "cli_auth_credentials_store",
    "forced_login_method",
    "forced_chatgpt_workspace_id",
    "profile",
];
const KEY_OF_EXEC: &str = "CODEX_API_KEY";

/// The default is that of a plain `codex exec`.
#[derive(Default)]
pub struct Route {
    profile: Option<String>,
    ignores_user_config: bool,
    /// Each is `name=value`, for `-c`.
    overrides: Vec<String>,
    /// A variable that `codex exec` would log in with, though the session does not.
    pub unused_key: Option<&'static str>,
    /// The session's own `codex`.
    pub executable: Option<PathBuf>,
}

impl Route {
    /// Fails where the session's provider or account cannot be told. A server's client can move a provider unseen.
    pub fn of_session(session: &JudgedSession) -> Result<Self> {
        let transcript = session.transcript.as_deref();
        let provider = transcript.and_then(transcript::provider);
        let ancestors = CommandLine::of_ancestors();
        let codex = codex_among(&ancestors);
        let mut route = codex.map(Self::from_flags).unwrap_or_default();
        let flags_tell_all = codex.is_some_and(runs_one_session);
        match &provider {
            Some(provider) if flags_tell_all => route.choose(provider),
            Some(provider) if session.is_backend_chosen || serves_own_terminal(codex, transcript) => {
                route.check_is_plain(provider)?;
                route.choose(provider);
            }
            Some(provider) => {
                return Err(Failure::new(format!(
                    "the program that started this Codex session may have given the provider `{provider}` another address"
                ))
                .help(format!("to judge at the address in your {CONFIG_FILE}, set `backend` to codex")));
            }
            None if flags_tell_all && !codex.is_some_and(|line| line.has("--oss")) => {}
            None if session.is_backend_chosen && codex.is_none() => {}
            None => return Err(Failure::new("this Codex session keeps no transcript that names its provider")),
        }
        Ok(route)
    }

    fn from_flags(line: &CommandLine) -> Self {
        let bears_on_login = |setting: &&str| {
            let name = setting.split(['=', '.']).next().unwrap_or_default().trim();
            name.starts_with("model_provider") || LOGIN_SETTINGS.contains(&name)
        };
        let overrides = line.values(&["-c", "--config"]).into_iter().filter(bears_on_login);
        let mut route = Self {
            profile: line.values(&["-p", "--profile"]).pop().map(str::to_owned),
            ignores_user_config: line.has("--ignore-user-config"),
            overrides: overrides.map(str::to_owned).collect(),
            unused_key: None,
            executable: line.executable.clone().filter(|_| is_codex_itself(line)),
        };
        let is_exec = ["exec", "e", "review"].iter().any(|command| line.has(command));
        let mut settings = route.configs().into_iter().map(|config| config.to_string()).chain(route.overrides.clone());
        if !is_exec && !settings.any(|text| text.contains(KEY_OF_EXEC)) {
            route.unused_key = Some(KEY_OF_EXEC);
        }
        route
    }

    fn choose(&mut self, provider: &str) {
        self.overrides.push(format!("model_provider={}", Value::from(provider)));
    }

    /// Without the session's flags, its provider's name must mean the same under every profile.
    fn check_is_plain(&self, provider: &str) -> Result<()> {
        let definition = |config: &Table| config.get("model_providers")?.get(provider).cloned();
        for path in profile_files() {
            let profile = read(&path).unwrap_or_default();
            if definition(&profile).is_some() || LOGIN_SETTINGS.iter().any(|name| profile.contains_key(*name)) {
                return Err(Failure::new(format!(
                    "Codex does not tell whether this session uses {}, which changes the provider `{provider}` or its login",
                    path.display()
                )));
            }
        }
        let is_built_in = ["openai", "ollama", "lmstudio", "amazon-bedrock"].contains(&provider);
        let is_in_flags = self.overrides.iter().any(|setting| setting.starts_with("model_providers"));
        if is_built_in || is_in_flags || self.configs().iter().any(|config| definition(config).is_some()) {
            return Ok(());
        }
        Err(Failure::new(format!("this Codex session's provider `{provider}` is not in your {CONFIG_FILE}")))
    }

    /// For `codex exec`.
    pub fn arguments(&self) -> Vec<&str> {
        let mut arguments: Vec<&str> = self.profile.iter().flat_map(|profile| ["--profile", profile]).collect();
        arguments.extend(self.ignores_user_config.then_some("--ignore-user-config"));
        arguments.extend(self.overrides.iter().flat_map(|setting| ["-c", setting]));
        arguments
    }

    /// The user's files that Codex reads on this route. A later one beats an earlier one.
    pub fn configs(&self) -> Vec<Table> {
        let base = (!self.ignores_user_config).then(|| CONFIG_FILE.to_owned());
        let profile = self.profile.as_ref().map(|profile| format!("{profile}{PROFILE_ENDING}"));
        base.into_iter().chain(profile).filter_map(|name| read(&super::home()?.join(name))).collect()
    }
}

/// Not so a server, whose clients choose a provider for each thread.
fn runs_one_session(line: &CommandLine) -> bool {
    let is_server =
        ["app-server", "mcp-server", "exec-server", "remote-control"].iter().any(|command| line.has(command));
    is_codex_itself(line) && !is_server
}

/// As against an adapter that is built from it. A release's download is named after its platform.
fn is_codex_itself(line: &CommandLine) -> bool {
    ["codex", "codex.exe"].contains(&line.program()) || line.program().starts_with(&format!("codex-{ARCH}"))
}

pub fn codex_among(ancestors: &[CommandLine]) -> Option<&CommandLine> {
    ancestors.iter().find(|line| line.program().to_lowercase().starts_with("codex"))
}

/// Codex's terminal uses its background server only when it has no setting of its own to pass on.
fn serves_own_terminal(codex: Option<&CommandLine>, transcript: Option<&Path>) -> bool {
    codex.is_some_and(|line| line.has("--managed-daemon"))
        && transcript.and_then(transcript::client).is_some_and(|client| client == "codex-tui")
}

fn profile_files() -> Vec<PathBuf> {
    let entries = super::home().and_then(|home| home.read_dir().ok()).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.to_string_lossy().ends_with(PROFILE_ENDING)).collect()
}

fn read(path: &Path) -> Option<Table> {
    toml::from_str(&files::read_text(path).ok()??).ok()
}
