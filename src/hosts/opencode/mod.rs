//! opencode, which loads us as a plugin. Its two major versions share their settings, but not their plugin interface.

mod children;
mod entry;
mod health;
mod local_copy;
mod plugin;
mod releases;
mod sessions;
mod small_model;
pub mod v1;
pub mod v2;
mod version;

use std::path::PathBuf;

use etcetera::base_strategy::{BaseStrategy, Xdg};
use serde_json::{Map, Value};

pub use plugin::{Activity, Plugin};
pub use sessions::ModelName;
pub use version::{Sdk, Version};

use super::setup::doctor::Line;
use super::setup::{Installer, Level, SettingsFile, no_home};
use crate::system::failure::Result;
use crate::system::project::Project;
use crate::system::settings::{Backend, SettingOverrides, Settings};

pub struct Opencode;

pub fn options_as_overrides(options: Map<String, Value>) -> SettingOverrides {
    SettingOverrides::new("the plugin's options", options)
}

/// opencode follows XDG on every platform.
fn home() -> Option<PathBuf> {
    Some(Xdg::new().ok()?.config_dir().join("opencode"))
}

impl Installer for Opencode {
    fn name(&self) -> &'static str {
        "opencode"
    }

    fn title(&self) -> &'static str {
        "opencode"
    }

    fn folder(&self, level: Level) -> Result<PathBuf> {
        level.folder(".opencode", home).ok_or_else(no_home)
    }

    fn settings_files(&self, level: Level) -> Result<Vec<PathBuf>> {
        let (folder, names) = (self.folder(level)?, ["opencode.json", "opencode.jsonc"]);
        let in_folder = names.map(|name| folder.join(name));
        Ok(match level {
            Level::Project(root) => [names.map(|name| root.join(name)), in_folder].concat(),
            Level::User => [&in_folder[..], &[folder.join("config.json")]].concat(),
        })
    }

    fn is_set_up_in(&self, file: &SettingsFile) -> bool {
        entry::find(file).is_some()
    }

    fn add_to(&self, file: &SettingsFile, _: &Settings) -> Result<()> {
        entry::add(file)
    }

    fn remove_from(&self, file: &SettingsFile) {
        entry::remove(file);
    }

    fn install_files(&self, _: Level) -> Result<Vec<String>> {
        if !entry::IS_PUBLISHED {
            local_copy::install()?;
        }
        Ok(vec!["  opencode 2 keeps running in the background: restart it with `opencode service restart`.".to_owned()])
    }

    fn remove_files(&self, _: Level) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn examine(&self, project: &Project, files: &[SettingsFile], say: &mut dyn FnMut(Line)) {
        health::examine(project, files, say);
    }

    fn backend(&self) -> Option<Backend> {
        None
    }
}
