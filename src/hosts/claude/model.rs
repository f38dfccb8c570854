//! `claude -p` as a judge: no tools, no settings, no saved session.

use std::sync::OnceLock;
use std::time::Instant;

use serde_json::{Value, json};

use super::login::{API_KEY, Login};
use crate::hosts::hook::JudgedSession;
use crate::models::program::Client;
use crate::models::{Model, Reply, Request};
use crate::system::failure::{Failure, Result};
use crate::system::process::Finished;

const DEFAULT_MODEL: &str = "haiku";
const VARIABLES: [(&str, &str); 5] = [
    // It would attach any file that the prompt mentions, with no tool and against the user's rules.
    ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
    ("CLAUDE_CODE_DISABLE_TERMINAL_TITLE", "1"),
    ("CLAUDE_CODE_DISABLE_THINKING", "1"),
    ("CLAUDE_CODE_EFFORT_LEVEL", "low"),
    ("MAX_THINKING_TOKENS", "0"),
];

pub struct ClaudeModel {
    model: String,
    /// `None` at the terminal.
    session: Option<JudgedSession>,
    login: OnceLock<Result<Login>>,
}

impl ClaudeModel {
    pub fn new(model: Option<&str>, session: Option<JudgedSession>) -> Self {
        Self { model: model.unwrap_or(DEFAULT_MODEL).to_owned(), session, login: OnceLock::new() }
    }

    fn login(&self) -> Result<&Login> {
        let find = || self.session.as_ref().map_or_else(|| Ok(Login::at_terminal()), Login::of_session);
        self.login.get_or_init(find).as_ref().map_err(Failure::clone)
    }
}

impl Model for ClaudeModel {
    fn name(&self) -> String {
        format!("claude {}", self.model)
    }

    fn check_account(&self) -> Result<()> {
        self.login().map(drop)
    }

    fn ask(&self, request: &Request, deadline: Instant) -> Result<Reply> {
        let login = self.login()?;
        let client = Client::new("claude", login.executable.as_deref())?;
        let mut claude = client.command();
        claude.args(["-p", "--model", &self.model, "--output-format", "json"]);
        claude.arg("--json-schema").arg(request.schema.to_string());
        claude.arg("--system-prompt-file").arg(client.write_file("system.md", &request.system)?);
        claude.args(["--safe-mode", "--tools", "", "--setting-sources", "", "--strict-mcp-config"]);
        claude.args(["--disable-slash-commands", "--no-session-persistence"]);
        // The `env` of its settings beats the child's environment, and may be the user's.
        let mut settings = json!(login.settings);
        for (name, value) in VARIABLES {
            settings["env"][name] = value.into();
        }
        claude.arg("--settings").arg(client.write_file("settings.json", &settings.to_string())?);
        if login.passes_over_key {
            claude.env_remove(API_KEY);
        }
        claude.envs(VARIABLES).env_remove("CLAUDECODE");
        client.ask(&mut claude, &request.prompt, deadline, reply)
    }
}

fn reply(client: &Client, finished: &Finished) -> Result<Reply> {
    let output: Value = serde_json::from_str(&finished.stdout)
        .map_err(|_| client.failure(&[finished.stderr.as_str(), &finished.stdout].concat()))?;
    let result = output.as_array().and_then(|events| events.last()).unwrap_or(&output);
    let text = result["result"].as_str().unwrap_or_default();
    if result["is_error"] == true {
        let cause = if text.is_empty() { result["subtype"].as_str().unwrap_or("no cause given") } else { text };
        return Err(client.failure(cause));
    }
    let cost = result["total_cost_usd"].as_f64();
    match &result["structured_output"] {
        Value::Null => Reply::in_text(text, cost),
        structured => Ok(Reply::structured(structured.clone(), cost)),
    }
}
