//! Flags that several commands share.

use std::path::PathBuf;

use serde_json::json;
use strum::VariantNames;

use crate::project::settings::{self, Backend, Setting, SettingOverrides, Settings};
use crate::system::failure::Result;
use crate::system::paths;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Judge")]
pub struct JudgeFlags {
    #[arg(long, help = help("backend"), value_parser = Backend::VARIANTS.to_vec())]
    backend: Option<String>,
    #[arg(long, help = help("model"))]
    model: Option<String>,
    #[arg(long, help = help("endpoint"), value_name = "URL")]
    endpoint: Option<String>,
    #[arg(long, help = help("style"), value_parser = ["relaxed", "standard", "strict", "minimal"])]
    style: Option<String>,
    #[arg(long, help = help("maxWords"), value_name = "N")]
    max_words: Option<u64>,
    #[arg(long, help = help("maxLines"), value_name = "N")]
    max_lines: Option<u64>,
    #[arg(long, help = help("timeoutMs"), value_name = "MS")]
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

fn help(name: &str) -> String {
    settings::named(name).map(Setting::help).expect("a flag stands for a setting")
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
}
