//! Setting up a host that runs hooks.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Codec, HookFile, entries, health, obstacles, other_hooks};
use crate::hosts::setup::{self, Checkup, Diagnosis, Edited, HostSettings, Installer, SetupLevel, no_home, skills};
use crate::project::git::checkout;
use crate::project::settings::{Backend, Settings};
use crate::system::failure::{Failure, Result};
use crate::system::paths;

/// A host that runs hooks, as `init` and `doctor` see it.
pub struct Hooks(pub &'static dyn HookHost);

/// What `init` and `doctor` need to know of such a host.
pub trait HookHost: Codec {
    fn file(&self) -> &'static HookFile;

    /// The user's own folder for the file.
    fn home(&self) -> Option<PathBuf>;

    /// Those that are particular to this host. It has `loaded` these files.
    fn obstacles(&self, cwd: &Path, loaded: &[HostSettings]) -> Vec<Diagnosis>;

    fn users_file(&self) -> Option<PathBuf> {
        Some(self.home()?.join(self.file().name))
    }

    /// Whether the user's own settings run us in every project.
    fn is_set_up_for_user(&self, event: &str) -> bool {
        let content = self.users_file().and_then(other_hooks::read).map(|(_, content)| content).unwrap_or_default();
        content["hooks"][event].to_string().contains(&format!("hook {}", self.profile().name()))
    }

    /// A file of the project that the host reads when it is started in `cwd`, and in as many other folders as can be.
    fn file_for(&self, cwd: &Path) -> PathBuf {
        self.file().path_in(&paths::project_root(cwd))
    }

    /// The files that `init` may edit for the project that holds `cwd`. The first is the one to create.
    fn project_files(&self, cwd: &Path) -> Vec<PathBuf> {
        vec![self.file_for(cwd)]
    }

    /// Those that the host reads when it is started in `cwd`, the user's first.
    fn files_read_from(&self, cwd: &Path) -> Vec<PathBuf> {
        setup::without_repeats(self.users_file().into_iter().chain([self.file_for(cwd)]))
    }

    /// Whatever else the host needs to find the project's hooks from `cwd`.
    fn prepare_project(&self, _cwd: &Path) -> Result<()> {
        Ok(())
    }

    /// Why the host would drop `file`, as far as its text shows.
    fn refusal(&self, file: &HostSettings) -> Option<Failure> {
        file.fault_as_plain_json()
    }

    /// Why the host itself says that it would drop `file`.
    fn ask_about(&self, _file: &HostSettings) -> Option<Failure> {
        None
    }

    /// `None` for a settings file, as against the hooks that come with our plugin.
    fn plugin_root(&self, _file: &Path) -> Option<PathBuf> {
        None
    }

    fn skills_folder(&self, level: SetupLevel) -> Option<PathBuf> {
        skills::shared_folder(level)
    }

    /// The tool and the input with which the host would write a new file.
    fn sample_call(&self, path: &Path, text: &str) -> (&'static str, Value) {
        let (tools, names) = (self.profile().writing_tools, &self.profile().tools.arguments);
        let writer = tools.iter().map(|names| names[0]).find(|name| name.to_lowercase().starts_with("write"));
        (writer.unwrap_or_default(), json!({names.path: path, names.content: text}))
    }

    /// What to say of the model that judges by default.
    fn examine_model(&self, _files: &[HostSettings], _settings: &Settings) -> Option<Diagnosis> {
        None
    }
}

impl Hooks {
    /// One more file to edit, if the host would read none of `edited` when it is started in `cwd`.
    fn file_to_reach(&self, cwd: &Path, edited: &[Edited]) -> Result<Option<Edited>> {
        let (read, path) = (self.files_read_from(cwd), self.0.file_for(cwd));
        if edited.iter().any(|Edited { file, .. }| file.path == path || read.contains(&file.path)) {
            return Ok(None);
        }
        let mut notes = vec![format!("{} reads this file in {}, and not the one above.", self.title(), cwd.display())];
        if setup::is_personal(&path) && !checkout::is_ignored(&path) {
            notes.push("It is for you alone: add it to .gitignore.".to_owned());
        }
        Ok(Some(Edited { file: HostSettings::open(&path)?, notes }))
    }
}

impl Installer for Hooks {
    fn name(&self) -> &'static str {
        self.0.profile().name()
    }

    fn title(&self) -> &'static str {
        self.0.profile().title
    }

    fn folder(&self, level: SetupLevel) -> Result<PathBuf> {
        level.folder(self.0.file().folder, self.0.home()).ok_or_else(no_home)
    }

    fn settings_files(&self, level: SetupLevel) -> Result<Vec<PathBuf>> {
        Ok(match level {
            SetupLevel::Project(cwd) => setup::without_repeats(self.0.project_files(cwd)),
            SetupLevel::User => vec![self.0.users_file().ok_or_else(no_home)?],
        })
    }

    fn files_read_from(&self, cwd: &Path) -> Vec<PathBuf> {
        self.0.files_read_from(cwd)
    }

    fn is_set_up_in(&self, file: &HostSettings) -> bool {
        entries::are_in(file)
    }

    fn add_to(&self, mut files: Vec<HostSettings>, level: SetupLevel, settings: &Settings) -> Result<Vec<Edited>> {
        if files.iter().any(|file| self.is_set_up_in(file)) {
            files.retain(|file| self.is_set_up_in(file));
        } else {
            files.truncate(1);
        }
        let mut edited: Vec<Edited> = files.into_iter().map(|file| Edited { file, notes: Vec::new() }).collect();
        if let SetupLevel::Project(cwd) = level {
            edited.extend(self.file_to_reach(cwd, &edited)?);
        }
        for Edited { file, .. } in &edited {
            entries::add(file, self.0, settings.timeout)?;
        }
        Ok(edited)
    }

    fn remove_from(&self, file: &HostSettings) {
        entries::remove(file);
    }

    fn install_files(&self, level: SetupLevel) -> Result<Vec<String>> {
        if let SetupLevel::Project(cwd) = level {
            self.0.prepare_project(cwd)?;
        }
        Ok(Vec::new())
    }

    fn skills_folder(&self, level: SetupLevel) -> Option<PathBuf> {
        self.0.skills_folder(level)
    }

    fn obstacles(&self, cwd: &Path) -> Vec<Diagnosis> {
        obstacles::find(self.0, cwd)
    }

    fn examine(&self, checkup: &Checkup) -> Vec<Diagnosis> {
        health::examine(self.0, checkup)
    }

    fn backend(&self) -> Option<Backend> {
        Some(self.0.profile().backend)
    }
}
