//! Where Codex keeps its settings, and how `doctor` tries it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Codex;
use crate::hosts::hook::HookSetup;
use crate::hosts::setup::{Level, SettingsFile};
use crate::system::paths;
use crate::system::settings::ModelKey;

impl HookSetup for Codex {
    fn title(&self) -> &'static str {
        "Codex"
    }

    fn folder(&self, level: Level) -> Option<PathBuf> {
        level.folder(".codex", super::home)
    }

    fn settings_names(&self, _: Level) -> &'static [&'static str] {
        &["hooks.json"]
    }

    fn skills_folder(&self, level: Level) -> Option<PathBuf> {
        Some(level.folder(".agents", || Some(paths::home()?.join(".agents")))?.join("skills"))
    }

    fn takes_skill_file(&self, _: &str) -> bool {
        true
    }

    fn reminder(&self) -> Option<&'static str> {
        Some("Codex silently skips hooks that you have not trusted: start it, open /hooks and trust these.")
    }

    fn sample_call(&self, path: &Path, text: &str) -> (&'static str, Value) {
        let added = text.trim_end().replace('\n', "\n+");
        let patch = format!("*** Begin Patch\n*** Add File: {}\n+{added}\n*** End Patch", path.display());
        ("apply_patch", json!({"command": patch}))
    }

    fn session_model(&self, _: &[SettingsFile]) -> Option<String> {
        super::model::configured_model()
    }

    fn model_key(&self) -> ModelKey {
        ModelKey::Codex
    }

    fn judges_with_small_model(&self) -> bool {
        false
    }
}
