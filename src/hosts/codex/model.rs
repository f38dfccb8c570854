//! `codex exec` as a judge. It reads the user's configuration, which says where to log in, with every tool turned off.

use std::time::Instant;

use serde_json::Value;

use crate::judge::model::{Model, Reply, Request, program};
use crate::system::failure::{Failure, Result};
use crate::system::files;

const OVERRIDES: &[&str] = &[
    "approval_policy=\"never\"",
    "model_reasoning_effort=\"low\"",
    "project_doc_max_bytes=0",
    "web_search=\"disabled\"",
    "notify=[]",
    "features.hooks=false",
    "features.shell_tool=false",
    "features.unified_exec=false",
    "features.multi_agent=false",
    "features.apps=false",
    "features.plugins=false",
    "features.memories=false",
    "features.goals=false",
    "features.view_image=false",
    "skills.include_instructions=false",
    "include_permissions_instructions=false",
    "include_environment_context=false",
];

pub struct CodexModel {
    model: Option<String>,
}

impl CodexModel {
    pub fn new(model: Option<&str>) -> Self {
        Self { model: model.map(str::to_owned) }
    }
}

impl Model for CodexModel {
    fn name(&self) -> String {
        format!(
            "codex {}",
            self.model.clone().or_else(configured_model).unwrap_or_else(|| "(its default model)".to_owned())
        )
    }

    fn ask(&self, request: &Request, deadline: Instant) -> Result<Reply> {
        let folder = program::scratch_folder()?;
        let (schema, system) = (folder.path().join("schema.json"), folder.path().join("system.md"));
        for (path, text) in [(&schema, &request.schema.to_string()), (&system, &request.system)] {
            files::write_private(path, text.as_bytes()).map_err(|error| Failure::file("write", path, error))?;
        }
        let mut codex = program::command("codex", folder.path());
        codex
            .args([
                "exec",
                "--json",
                "--ephemeral",
                "--skip-git-repo-check",
                "--sandbox",
                "read-only",
                "--output-schema",
            ])
            .arg(&schema);
        codex.args(self.model.iter().flat_map(|model| ["--model", model]));
        let instructions = format!("model_instructions_file={}", Value::from(system.to_string_lossy()));
        let servers = mcp_servers().into_iter().map(|name| format!("mcp_servers.{name}.enabled=false"));
        for setting in OVERRIDES.iter().map(|setting| (*setting).to_owned()).chain([instructions]).chain(servers) {
            codex.args(["-c", &setting]);
        }
        let finished = program::run(codex.arg("-"), &request.prompt, deadline)?;
        let events: Vec<Value> = finished.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let said = events
            .iter()
            .rev()
            .find(|event| event["item"]["type"] == "agent_message")
            .and_then(|event| event["item"]["text"].as_str());
        match said {
            Some(text) if finished.succeeded() => Reply::in_text(text, None),
            _ => {
                let reported = events
                    .iter()
                    .rev()
                    .find_map(|event| event["error"]["message"].as_str().or(event["message"].as_str()));
                let cause = reported.or(finished.stderr.trim().lines().last()).unwrap_or("it gave no answer");
                Err(Failure::new(format!("codex failed: {}", program::quoted(cause)))
                    .help("run `comment-judge doctor`"))
            }
        }
    }
}

fn user_config() -> Option<toml::Table> {
    toml::from_str(&files::read_text(&super::home()?.join("config.toml")).ok()??).ok()
}

pub fn configured_model() -> Option<String> {
    Some(user_config()?.get("model")?.as_str()?.to_owned())
}

fn mcp_servers() -> Vec<String> {
    user_config()
        .and_then(|config| Some(config.get("mcp_servers")?.as_table()?.keys().cloned().collect()))
        .unwrap_or_default()
}
