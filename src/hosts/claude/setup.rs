//! Where Claude Code keeps its settings, and how `doctor` tries it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Claude;
use crate::hosts::hook::{EventName, HookSetup};
use crate::hosts::setup::{Level, SettingsFile};
use crate::system::paths;
use crate::system::settings::ModelKey;

impl HookSetup for Claude {
    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn folder(&self, level: Level) -> Option<PathBuf> {
        level.folder(".claude", super::home)
    }

    fn settings_names(&self, level: Level) -> &'static [&'static str] {
        match level {
            Level::Project(_) => &["settings.json", "settings.local.json"],
            Level::User => &["settings.json"],
        }
    }

    /// After a command that fails, it raises only `PostToolUseFailure`.
    fn events(&self) -> Vec<EventName> {
        [&EventName::SHARED[..], &[EventName::PostToolUseFailure]].concat()
    }

    fn skills_folder(&self, level: Level) -> Option<PathBuf> {
        Some(self.folder(level)?.join("skills"))
    }

    fn takes_skill_file(&self, path: &str) -> bool {
        path.ends_with("SKILL.md")
    }

    fn sample_call(&self, path: &Path, text: &str) -> (&'static str, Value) {
        ("Write", json!({"file_path": path, "content": text}))
    }

    fn session_model(&self, files: &[SettingsFile]) -> Option<String> {
        paths::variable("ANTHROPIC_MODEL").or_else(|| SettingsFile::last_string(files, "model"))
    }

    fn model_key(&self) -> ModelKey {
        ModelKey::Claude
    }

    fn judges_with_small_model(&self) -> bool {
        true
    }
}
