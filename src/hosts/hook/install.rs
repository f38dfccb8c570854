//! Setting up a host that runs hooks.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::other_hooks::HookSource;
use super::{Hooks, entries, health, obstacles, skills};
use crate::hosts::setup::{self, Checkup, Diagnosis, Edited, HostSettings, Installer, SetupLevel, no_home};
use crate::project::git::checkout;
use crate::project::settings::{Backend, Settings};
use crate::system::failure::{Failure, Result};

/// What `init` and `doctor` need to know of such a host.
pub trait HookSetup {
    fn folder(&self, level: SetupLevel) -> Option<PathBuf>;

    /// The files that `init` may edit for the project that holds `cwd`. The first is the one to create.
    fn project_files(&self, cwd: &Path) -> Vec<PathBuf>;

    /// A file that the host reads in every folder and worktree of that project.
    fn file_read_throughout(&self, cwd: &Path) -> PathBuf;

    /// Those that the host reads when it is started in `cwd`, the user's first.
    fn files_read_from(&self, cwd: &Path) -> Vec<PathBuf>;

    /// Every file from which a session in `cwd` may have hooks, whoever wrote them.
    fn hook_sources(&self, cwd: &Path) -> Vec<HookSource>;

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

    /// Those that are particular to this host. It has `loaded` these files.
    fn obstacles(&self, cwd: &Path, loaded: &[HostSettings]) -> Vec<Diagnosis>;

    fn skills_folder(&self, level: SetupLevel) -> Option<PathBuf>;

    /// The tool and the input with which the host would write a new file.
    fn sample_call(&self, path: &Path, text: &str) -> (&'static str, Value);

    /// The model that the agent itself runs on, where the settings tell.
    fn session_model(&self, files: &[HostSettings]) -> Option<String>;
}

impl Hooks {
    /// One more file to edit, if the host would read none of `edited` when it is started in `cwd`.
    fn file_to_reach(&self, cwd: &Path, edited: &[Edited]) -> Result<Option<Edited>> {
        let (read, path) = (self.files_read_from(cwd), self.0.file_read_throughout(cwd));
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
        self.0.profile().name
    }

    fn title(&self) -> &'static str {
        self.0.profile().title
    }

    fn folder(&self, level: SetupLevel) -> Result<PathBuf> {
        self.0.folder(level).ok_or_else(no_home)
    }

    fn settings_files(&self, level: SetupLevel) -> Result<Vec<PathBuf>> {
        Ok(match level {
            SetupLevel::Project(cwd) => setup::without_repeats(self.0.project_files(cwd)),
            SetupLevel::User => vec![self.folder(level)?.join(self.0.profile().settings_name)],
        })
    }

    fn files_read_from(&self, cwd: &Path) -> Vec<PathBuf> {
        self.0.files_read_from(cwd)
    }

    fn is_set_up_in(&self, file: &HostSettings) -> bool {
        !entries::find(file).is_empty()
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
            entries::add(file, self.0.profile(), settings.timeout)?;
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
        skills::install(self.0, level)
    }

    fn remove_files(&self, level: SetupLevel) -> Result<Vec<String>> {
        skills::remove(self.0, level)
    }

    fn obstacles(&self, cwd: &Path) -> Vec<Diagnosis> {
        obstacles::find(self.0, cwd)
    }

    fn examine(&self, checkup: &Checkup, say: &mut dyn FnMut(Diagnosis)) {
        health::examine(self.0, checkup, say);
    }

    fn backend(&self) -> Option<Backend> {
        Some(self.0.profile().backend)
    }
}
