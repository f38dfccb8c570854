//! `codex exec` as a judge. It reads the user's configuration, which says where to log in, with every tool turned off.

use std::sync::OnceLock;
use std::time::Instant;

use serde_json::{Value, json};

use super::route::Route;
use crate::hosts::hook::JudgedSession;
use crate::models::program::{self, Client};
use crate::models::{Model, Reply, Request};
use crate::system::failure::{Failure, Result};
use crate::system::process::Finished;

const OVERRIDES: &[&str] = &[
    "approval_policy=\"never\"",
    "model_reasoning_effort=\"low\"",
    "project_doc_max_bytes=0",
    "web_search=\"disabled\"",
    "notify=[]",
    "features.hooks=false",
    "features.shell_tool=false",
    "features.unified_exec=false",
    "features.code_mode=false",
    "features.code_mode_only=false",
    "features.multi_agent=false",
    "features.multi_agent_v2=false",
    "features.image_generation=false",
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
    /// `None` at the terminal.
    session: Option<JudgedSession>,
    route: OnceLock<Result<Route>>,
    catalog: OnceLock<Option<String>>,
}

impl CodexModel {
    pub fn new(model: Option<&str>, session: Option<JudgedSession>) -> Self {
        let model = model.map(str::to_owned).or_else(|| session.as_ref()?.model.clone());
        Self { model, session, route: OnceLock::new(), catalog: OnceLock::new() }
    }

    fn route(&self) -> Result<&Route> {
        let find = || self.session.as_ref().map_or_else(|| Ok(Route::default()), Route::of_session);
        self.route.get_or_init(find).as_ref().map_err(Failure::clone)
    }

    /// Codex's list of models gives some of them `exec` and other tools, whatever the settings say. This copy does not.
    fn catalog_without_tools(&self, client: &Client, deadline: Instant) -> Option<String> {
        let mut codex = client.command();
        // A fresh list would come from the default provider, which need not be the session's.
        codex.args(["debug", "models"]).args(self.session.is_some().then_some("--bundled"));
        let mut catalog: Value = serde_json::from_str(&program::run(&mut codex, "", deadline).ok()?.stdout).ok()?;
        for model in catalog.get_mut("models")?.as_array_mut()?.iter_mut().filter_map(Value::as_object_mut) {
            for field in ["tool_mode", "multi_agent_version", "apply_patch_tool_type"] {
                model.insert(field.to_owned(), Value::Null);
            }
            model.insert("experimental_supported_tools".to_owned(), json!([]));
            model.insert("supports_search_tool".to_owned(), json!(false));
        }
        Some(catalog.to_string())
    }
}

impl Model for CodexModel {
    fn name(&self) -> String {
        format!("codex {}", self.model.clone().or_else(configured_model).as_deref().unwrap_or("(its default model)"))
    }

    fn check_account(&self) -> Result<()> {
        self.route().map(drop)
    }

    fn ask(&self, request: &Request, deadline: Instant) -> Result<Reply> {
        let route = self.route()?;
        let client = Client::new("codex", route.executable.as_deref())?;
        let file_setting = |setting: &str, name: &str, text: &str| -> Result<String> {
            Ok(format!("{setting}={}", json!(client.write_file(name, text)?.to_string_lossy())))
        };
        let mut settings: Vec<String> = OVERRIDES.iter().map(|setting| (*setting).to_owned()).collect();
        settings.push(file_setting("model_instructions_file", "system.md", &request.system)?);
        settings.push(without_mcp_servers(route));
        if let Some(catalog) = self.catalog.get_or_init(|| self.catalog_without_tools(&client, deadline)) {
            settings.push(file_setting("model_catalog_json", "models.json", catalog)?);
        }
        let mut codex = client.command();
        codex.args(["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"]);
        let schema = client.write_file("schema.json", &request.strict_schema().to_string())?;
        codex.arg("--output-schema").arg(schema).args(route.arguments());
        codex.args(self.model.iter().flat_map(|model| ["--model", model]));
        codex.args(settings.iter().flat_map(|setting| ["-c", setting]));
        if let Some(variable) = route.unused_key {
            codex.env_remove(variable);
        }
        client.ask(codex.arg("-"), &request.prompt, deadline, reply)
    }
}

fn reply(client: &Client, finished: &Finished) -> Result<Reply> {
    let events: Vec<Value> = finished.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let message = events.iter().rfind(|event| event["item"]["type"] == "agent_message");
    if let Some(text) = message.and_then(|event| event["item"]["text"].as_str()).filter(|_| finished.succeeded()) {
        return Reply::in_text(text, None);
    }
    let reported =
        events.iter().rev().find_map(|event| event["error"]["message"].as_str().or(event["message"].as_str()));
    Err(client.failure(reported.or(finished.stderr.trim().lines().last()).unwrap_or("it gave no answer")))
}

pub fn configured_model() -> Option<String> {
    Some(Route::default().configs().pop()?.get("model")?.as_str()?.to_owned())
}

/// The names go in the value, since Codex splits the key of a `-c` at every dot, quoted or not.
fn without_mcp_servers(route: &Route) -> String {
    let mut servers = toml::Table::new();
    for config in route.configs() {
        let names = config.get("mcp_servers").and_then(toml::Value::as_table).into_iter().flat_map(toml::Table::keys);
        servers.extend(names.map(|name| (name.clone(), toml::toml! { enabled = false }.into())));
    }
    format!("mcp_servers={}", toml::Value::Table(servers))
}
