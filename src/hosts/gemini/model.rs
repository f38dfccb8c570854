//! `gemini -p` as a judge, with every tool denied.

use std::time::Instant;

use serde_json::Value;

use crate::models::program::Client;
use crate::models::{Model, Reply, Request};
use crate::system::failure::Result;
use crate::system::process::Finished;

const DEFAULT_MODEL: &str = "flash-lite";
const DENY_ALL: &str = "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n";

pub struct GeminiModel(String);

impl GeminiModel {
    pub fn new(model: Option<&str>) -> Self {
        Self(model.unwrap_or(DEFAULT_MODEL).to_owned())
    }
}

impl Model for GeminiModel {
    fn name(&self) -> String {
        format!("gemini {}", self.0)
    }

    fn ask(&self, request: &Request, deadline: Instant) -> Result<Reply> {
        let client = Client::new("gemini", None)?;
        let mut gemini = client.command();
        gemini.args(["-m", &self.0, "-e", "none", "--allowed-mcp-server-names", "none", "-o", "json"]);
        gemini.arg("--policy").arg(client.write_file("policy.toml", DENY_ALL)?);
        gemini.env("GEMINI_SYSTEM_MD", client.write_file("system.md", &request.system_with_schema())?);
        // The folder is our own, and empty.
        gemini.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
        client.ask(&mut gemini, &request.prompt, deadline, reply)
    }
}

fn reply(client: &Client, finished: &Finished) -> Result<Reply> {
    let output: Value = serde_json::from_str(&finished.stdout).unwrap_or_default();
    let failure = || client.failure(output["error"]["message"].as_str().unwrap_or(&finished.stderr));
    Reply::in_text(output["response"].as_str().ok_or_else(failure)?, None)
}
