//! Setting up a host that runs hooks.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{EventName, HookHost, entries, health, skills};
use crate::hosts::setup::doctor::Line;
use crate::hosts::setup::{Installer, Level, SettingsFile, no_home};
use crate::system::failure::Result;
use crate::system::project::Project;
use crate::system::settings::{Backend, ModelKey, Settings};

/// What `init` and `doctor` need to know of such a host.
pub trait HookSetup {
    fn title(&self) -> &'static str;

    fn folder(&self, level: Level) -> Option<PathBuf>;

    /// The files in that folder that may hold hooks. The first is the one to create.
    fn settings_names(&self, level: Level) -> &'static [&'static str];

    /// The events to register.
    fn events(&self) -> Vec<EventName> {
        EventName::SHARED.to_vec()
    }

    fn skills_folder(&self, level: Level) -> Option<PathBuf>;

    fn takes_skill_file(&self, path: &str) -> bool;

    /// What the user must still do by hand.
    fn reminder(&self) -> Option<&'static str> {
        None
    }

    /// The tool and the input with which the host would write a new file.
    fn sample_call(&self, path: &Path, text: &str) -> (&'static str, Value);

    /// The model that the agent itself runs on, where the settings tell.
    fn session_model(&self, files: &[SettingsFile]) -> Option<String>;

    fn model_key(&self) -> ModelKey;

    /// When no model is chosen.
    fn judges_with_small_model(&self) -> bool;
}

pub struct Hooks(pub &'static dyn HookHost);

impl Installer for Hooks {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn title(&self) -> &'static str {
        self.0.title()
    }

    fn folder(&self, level: Level) -> Result<PathBuf> {
        self.0.folder(level).ok_or_else(no_home)
    }

    fn settings_files(&self, level: Level) -> Result<Vec<PathBuf>> {
        let folder = self.folder(level)?;
        Ok(self.0.settings_names(level).iter().map(|name| folder.join(name)).collect())
    }

    fn is_set_up_in(&self, file: &SettingsFile) -> bool {
        !entries::find(file).is_empty()
    }

    fn add_to(&self, file: &SettingsFile, settings: &Settings) -> Result<()> {
        entries::add(file, self.name(), &self.0.events(), settings.timeout)
    }

    fn remove_from(&self, file: &SettingsFile) {
        entries::remove(file);
    }

    fn install_files(&self, level: Level) -> Result<Vec<String>> {
        let mut lines = skills::install(self.0, level)?;
        lines.extend(self.0.reminder().map(|reminder| format!("  {reminder}")));
        Ok(lines)
    }

    fn remove_files(&self, level: Level) -> Result<Vec<String>> {
        skills::remove(self.0, level)
    }

    fn examine(&self, project: &Project, files: &[SettingsFile], say: &mut dyn FnMut(Line)) {
        health::examine(self.0, project, files, say);
    }

    fn backend(&self) -> Option<Backend> {
        Some(self.0.backend())
    }
}
