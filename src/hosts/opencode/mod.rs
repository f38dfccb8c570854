//! opencode, which loads us as a plugin. Its two major versions share their settings, but not their plugin interface.

mod children;
mod config;
mod entry;
mod health;
mod obstacles;
mod permissions;
mod plugin;
mod releases;
mod sessions;
mod small_model;
pub mod v1;
pub mod v2;
mod version;

use std::path::{Path, PathBuf};

use etcetera::base_strategy::{BaseStrategy, Xdg};
use serde_json::{Map, Value};

pub use plugin::ProjectPlugin;
pub use sessions::ModelName;
pub use version::{NAME, Sdk};

use super::setup::{Checkup, Diagnosis, Edited, HostSettings, Installer, SetupLevel, no_home};
use crate::project::settings::{SettingOverrides, Settings};
use crate::system::failure::Result;

pub struct Opencode;

pub fn options_as_overrides(options: Map<String, Value>) -> SettingOverrides {
    SettingOverrides::new("the plugin's options", config::over_users_options(options))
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

    fn folder(&self, level: SetupLevel) -> Result<PathBuf> {
        level.folder(".opencode", home()).ok_or_else(no_home)
    }

    fn settings_files(&self, level: SetupLevel) -> Result<Vec<PathBuf>> {
        Ok(match level {
            SetupLevel::Project(cwd) => config::project_files(cwd),
            SetupLevel::User => config::user_files(&self.folder(level)?),
        })
    }

    fn files_read_from(&self, cwd: &Path) -> Vec<PathBuf> {
        config::files_of_any_version(cwd)
    }

    fn is_set_up_in(&self, file: &HostSettings) -> bool {
        entry::all(file).iter().any(entry::Entry::is_ours)
    }

    fn add_to(&self, files: Vec<HostSettings>, level: SetupLevel, _: &Settings) -> Result<Vec<Edited>> {
        match level {
            SetupLevel::Project(_) => entry::add_for_project(files),
            SetupLevel::User => entry::add_for_user(files),
        }
    }

    fn remove_from(&self, file: &HostSettings) {
        entry::remove(file);
    }

    fn install_files(&self, _: SetupLevel) -> Result<Vec<String>> {
        if !entry::IS_PUBLISHED {
            entry::LOCAL_COPY.install()?;
        }
        Ok(vec!["  opencode 2 keeps running in the background: restart it with `opencode service restart`.".to_owned()])
    }

    fn skills_folder(&self, _: SetupLevel) -> Option<PathBuf> {
        None
    }

    fn obstacles(&self, cwd: &Path) -> Vec<Diagnosis> {
        obstacles::find(cwd)
    }

    fn examine(&self, checkup: &Checkup) -> Vec<Diagnosis> {
        health::examine(checkup)
    }
}
