//! Flags that several commands share.

use std::path::PathBuf;

use serde_json::json;

use crate::judge::Judge;
use crate::project::settings::{SettingOverrides, Settings};
use crate::system::failure::Result;
use crate::system::paths;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Judge")]
pub struct JudgeFlags {
    /// Who judges [default: builtin]
    #[arg(long, value_parser = ["builtin", "claude", "codex", "openai"])]
    backend: Option<String>,
    /// The model, in the back end's own spelling
    #[arg(long)]
    model: Option<String>,
    /// Base URL of an OpenAI-compatible server, ending in /v1; its key is COMMENT_JUDGE_API_KEY
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// Which rules apply, and how firmly [default: standard]
    #[arg(long, value_parser = ["relaxed", "standard", "strict"])]
    style: Option<String>,
    /// Most words of prose in one comment [default: 60, or 25 when strict]
    #[arg(long, value_name = "N", alias = "maxWords")]
    max_words: Option<u64>,
    /// Most lines of prose in one comment [default: no limit]
    #[arg(long, value_name = "N", alias = "maxLines")]
    max_lines: Option<u64>,
    /// Time allowed for each batch of comments [default: 30000]
    #[arg(long, value_name = "MS", alias = "timeoutMs")]
    timeout_ms: Option<u64>,
    /// Append every verdict to this JSON Lines file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Ask the model even where its verdict is cached
    #[arg(long)]
    no_cache: bool,
    /// Skip paths that match this glob
    #[arg(long, value_name = "GLOB")]
    ignore: Vec<String>,
    /// Never change comments that match this regular expression
    #[arg(long, value_name = "PATTERN")]
    protect: Vec<String>,
}

impl JudgeFlags {
    pub fn overrides(&self) -> SettingOverrides {
        let list = |items: &[String]| (!items.is_empty()).then(|| items.to_owned());
        let values = json!({
            "backend": self.backend,
            "model": self.model,
            "endpoint": self.endpoint,
            "style": self.style,
            "maxWords": self.max_words,
            "maxLines": self.max_lines,
            "timeoutMs": self.timeout_ms,
            "log": self.log.as_ref().and_then(|log| Some(std::path::absolute(log).ok()?.to_string_lossy().into_owned())),
            "cache": self.no_cache.then_some(false),
            "ignore": list(&self.ignore),
            "protect": list(&self.protect),
        });
        SettingOverrides::new("the flags", values.as_object().cloned().unwrap_or_default())
    }

    /// The settings in force in the working directory. Prints their warnings.
    pub fn settings(&self) -> Result<Settings> {
        let settings = Settings::load(&paths::project_root(&super::cwd()?), &self.overrides())?;
        super::warn(&settings.warnings);
        Ok(settings)
    }

    pub fn judge(&self) -> Result<Box<dyn Judge>> {
        crate::hosts::judge_at_terminal(&self.settings()?)
    }
}
