//! `claude -p` as a judge: no tools, no settings, no saved session.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Map, Value};

use crate::judge::model::{Model, Reply, Request, program};
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};

const DEFAULT_MODEL: &str = "haiku";
const LOGIN_SETTINGS: &[&str] = &[
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "forceLoginMethod",
    "forceLoginOrgUUID",
    "env",
];

pub struct ClaudeModel {
    model: String,
}

impl ClaudeModel {
    pub fn new(model: Option<&str>) -> Self {
        Self { model: model.unwrap_or(DEFAULT_MODEL).to_owned() }
    }

    fn run(&self, request: &Request, deadline: Instant, safe_mode: bool) -> Result<crate::system::process::Finished> {
        let folder = program::scratch_folder()?;
        let write = |name: &str, text: &str| {
            let path = folder.path().join(name);
            files::write_private(&path, text.as_bytes())
                .map_err(|error| Failure::file("write", &path, error))
                .map(|()| path)
        };
        let mut claude = program::command("claude", folder.path());
        claude.args([
            "-p",
            "--model",
            &self.model,
            "--output-format",
            "json",
            "--json-schema",
            &request.lenient_schema().to_string(),
        ]);
        claude.arg("--system-prompt-file").arg(write("system.md", &request.system)?);
        claude.args([
            "--tools",
            "",
            "--setting-sources",
            "",
            "--strict-mcp-config",
            "--disable-slash-commands",
            "--no-session-persistence",
        ]);
        claude.args(safe_mode.then_some("--safe-mode"));
        let login = login_settings();
        if !login.is_empty() {
            claude.arg("--settings").arg(write("settings.json", &Value::Object(login).to_string())?);
        }
        claude.env("MAX_THINKING_TOKENS", "0").env("CLAUDE_CODE_DISABLE_TERMINAL_TITLE", "1").env_remove("CLAUDECODE");
        program::run(&mut claude, &request.prompt, deadline)
    }
}

impl Model for ClaudeModel {
    fn name(&self) -> String {
        format!("claude {}", self.model)
    }

    fn ask(&self, request: &Request, deadline: Instant) -> Result<Reply> {
        let mut finished = self.run(request, deadline, true)?;
        // Claude Code before 2.1.169 has no safe mode.
        if !finished.succeeded() && finished.stderr.contains("--safe-mode") {
            finished = self.run(request, deadline, false)?;
        }
        let failed = |message: &str| {
            Failure::new(format!("claude failed: {}", program::quoted(message))).help("run `comment-judge doctor`")
        };
        let output: Value = serde_json::from_str(&finished.stdout)
            .map_err(|_| failed(&[finished.stderr.as_str(), &finished.stdout].concat()))?;
        let result = output.as_array().and_then(|events| events.last()).unwrap_or(&output);
        let text = result["result"].as_str().unwrap_or_default();
        if result["is_error"] == true {
            return Err(failed(if text.is_empty() {
                result["subtype"].as_str().unwrap_or("no cause given")
            } else {
                text
            }));
        }
        let cost = result["total_cost_usd"].as_f64();
        match &result["structured_output"] {
            Value::Null => Reply::in_text(text, cost),
            structured => Ok(Reply::structured(structured.clone(), cost)),
        }
    }
}

/// The child reads no settings, yet must bill the account that its parent does.
fn login_settings() -> Map<String, Value> {
    // Set only inside Claude Code, where the user has already chosen to trust this project's settings.
    let project = paths::variable("CLAUDE_PROJECT_DIR").map(|folder| PathBuf::from(folder).join(".claude"));
    let project_files =
        project.iter().flat_map(|folder| ["settings.json", "settings.local.json"].map(|name| folder.join(name)));
    let mut login = Map::new();
    for file in super::home().map(|folder| folder.join("settings.json")).into_iter().chain(project_files) {
        let settings = files::read_text(&file)
            .ok()
            .flatten()
            .and_then(|text| serde_json::from_str::<Map<String, Value>>(&text).ok());
        login.extend(settings.into_iter().flatten().filter(|(name, _)| LOGIN_SETTINGS.contains(&name.as_str())));
    }
    // Inside Claude Code, the environment already holds every file's `env`, merged.
    if project.is_some() {
        login.remove("env");
    }
    login
}
