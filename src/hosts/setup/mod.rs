//! Setting a host up, and showing that it works.

pub mod doctor;
pub mod installed;
mod jsonc;
pub mod local_copy;
pub mod models;
pub mod skills;

use std::path::{Path, PathBuf};

pub use self::jsonc::{HostSettings, insertable};
use crate::project::Project;
use crate::project::git::checkout;
use crate::project::settings::{Backend, Settings};
use crate::system::failure::{Failure, Result};
use crate::system::paths;

/// Ends the name of the package that we replace, under each scope that it has had.
pub const OLD_PACKAGE: &str = "opencode-plugin-comment-judge";

/// What `init` and `doctor` need from a host.
pub trait Installer {
    /// As the user types it, which is also the name of its executable.
    fn name(&self) -> &'static str;

    fn title(&self) -> &'static str;

    fn folder(&self, level: SetupLevel) -> Result<PathBuf>;

    /// The files that `init` may edit.
    fn settings_files(&self, level: SetupLevel) -> Result<Vec<PathBuf>>;

    /// Those that the host reads when it is started in `cwd`, the user's first.
    fn files_read_from(&self, cwd: &Path) -> Vec<PathBuf>;

    fn is_set_up_in(&self, file: &HostSettings) -> bool;

    /// Takes the level's `settings_files`, and gives those that are to be saved.
    fn add_to(&self, files: Vec<HostSettings>, level: SetupLevel, settings: &Settings) -> Result<Vec<Edited>>;

    fn remove_from(&self, file: &HostSettings);

    /// Whatever else the host needs on disk. Gives lines for the user.
    fn install_files(&self, level: SetupLevel) -> Result<Vec<String>>;

    /// `None` for a host that takes our commands from its plugin.
    fn skills_folder(&self, level: SetupLevel) -> Option<PathBuf>;

    /// What keeps the host from running us as it should when it is started in `cwd`, each with its remedy.
    fn obstacles(&self, cwd: &Path) -> Vec<Diagnosis>;

    /// Tries what is set up.
    fn examine(&self, checkup: &Checkup) -> Vec<Diagnosis>;

    /// The back end that reaches the host's model from a terminal, if one does.
    fn backend(&self) -> Option<Backend> {
        None
    }
}

/// One line of `doctor`'s report.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Diagnosis {
    Heading(String),
    Fact(String),
    Ok(String),
    Warning(String),
    Fault(String),
}

pub struct Checkup<'a> {
    pub project: &'a Project,
    /// The folder in which the hosts are taken to start.
    pub cwd: &'a Path,
    /// Even one that a cloned project chose.
    pub may_run_any_hook: bool,
}

/// A file that `init` has edited and not yet saved.
pub struct Edited {
    pub file: HostSettings,
    /// For the user, on what they would not expect.
    pub notes: Vec<String>,
}

/// Whose settings: a project's, or the user's for every project.
#[derive(Clone, Copy)]
pub enum SetupLevel<'a> {
    /// The project that holds this folder.
    Project(&'a Path),
    User,
}

impl SetupLevel<'_> {
    pub fn folder(self, in_project: &str, for_user: Option<PathBuf>) -> Option<PathBuf> {
        match self {
            Self::Project(cwd) => Some(paths::project_root(cwd).join(in_project)),
            Self::User => for_user,
        }
    }
}

pub fn no_home() -> Failure {
    Failure::new("there is no home folder").help("set HOME")
}

/// The command that sets `host` up again in `file`.
pub fn init_command(host: &dyn Installer, file: &Path) -> String {
    format!("`comment-judge init {}{}`", host.name(), if is_users_own(host, file) { " --global" } else { "" })
}

/// Not a project's, which anyone could have written.
pub fn is_users_own(host: &dyn Installer, file: &Path) -> bool {
    host.settings_files(SetupLevel::User).is_ok_and(|own| own.iter().any(|path| path == file))
}

pub fn without_repeats<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}

/// From the project's root down to `cwd`.
pub fn folders_down_to(cwd: &Path) -> Vec<&Path> {
    let root = paths::project_root(cwd);
    let mut folders: Vec<&Path> = cwd.ancestors().take_while(|folder| folder.starts_with(&root)).collect();
    folders.reverse();
    folders
}

/// Wherever we may have been set up for someone who works in `cwd`, whether or not the host looks there.
pub fn every_file(host: &dyn Installer, cwd: &Path) -> Vec<PathBuf> {
    let editable =
        [SetupLevel::User, SetupLevel::Project(cwd)].into_iter().flat_map(|level| host.settings_files(level)).flatten();
    without_repeats(editable.chain(host.files_read_from(cwd)))
}

fn obstacles(host: &dyn Installer, cwd: &Path) -> Vec<Diagnosis> {
    let is_for_sharing = |file: &HostSettings| !is_personal(&file.path) && !is_users_own(host, &file.path);
    let mut lines = host.obstacles(cwd);
    for file in HostSettings::open_readable(&host.settings_files(SetupLevel::Project(cwd)).unwrap_or_default()) {
        if is_for_sharing(&file) && host.is_set_up_in(&file) && checkout::is_ignored(&file.path) {
            lines.push(Diagnosis::Warning(format!(
                "git ignores {}, so edits in other clones and new worktrees are not judged; commit it with `git add --force`, or run `comment-judge init {}` in each",
                file.path.display(),
                host.name()
            )));
        }
    }
    lines
}

/// A project's file that is meant to stay out of git.
pub fn is_personal(file: &Path) -> bool {
    file.to_string_lossy().ends_with(".local.json")
}

fn open_settings(host: &dyn Installer, level: SetupLevel) -> Result<Vec<HostSettings>> {
    host.settings_files(level)?.iter().map(|path| HostSettings::open(path)).collect()
}

/// Whether it is on PATH, or has settings for this user or project.
pub fn is_present(host: &dyn Installer, cwd: &Path) -> bool {
    let has_settings = |level| {
        host.folder(level).is_ok_and(|folder| folder.is_dir())
            || host.settings_files(level).iter().flatten().any(|file| file.exists())
    };
    which::which(host.name()).is_ok() || has_settings(SetupLevel::User) || has_settings(SetupLevel::Project(cwd))
}

/// Gives a line for each thing done or left to do. No file is written unless every settings file could be read and edited.
pub fn init(hosts: &[&dyn Installer], level: SetupLevel, cwd: &Path, settings: &Settings) -> Result<Vec<String>> {
    let edit = |host: &dyn Installer| host.add_to(open_settings(host, level)?, level, settings);
    let edits = hosts.iter().map(|&host| edit(host)).collect::<Result<Vec<_>>>()?;
    installed::install_executable()?;
    let mut lines = Vec::new();
    for (&host, edited) in hosts.iter().zip(edits) {
        let mut installed = host.install_files(level)?;
        if let Some(folder) = host.skills_folder(level) {
            installed.extend(skills::install(&folder)?);
        }
        for Edited { file, notes } in edited {
            let done = match (file.save()?, host.is_set_up_in(&file)) {
                (true, true) => "set up in",
                (false, true) => "already set up in",
                (_, false) => "removed from",
            };
            lines.push(format!("{}: {done} {}", host.title(), file.path.display()));
            lines.extend(notes.iter().map(|note| format!("  {note}")));
        }
        lines.extend(installed);
        lines.extend(obstacles(host, cwd).into_iter().filter_map(left_to_do));
    }
    lines.extend(doctor::fault_if_off(settings).and_then(left_to_do));
    Ok(lines)
}

fn left_to_do(obstacle: Diagnosis) -> Option<String> {
    match obstacle {
        Diagnosis::Fault(text) => Some(format!("  to do: {text}")),
        Diagnosis::Warning(text) | Diagnosis::Fact(text) => Some(format!("  note: {text}")),
        Diagnosis::Heading(_) | Diagnosis::Ok(_) => None,
    }
}

pub fn remove(hosts: &[&dyn Installer], level: SetupLevel) -> Result<Vec<String>> {
    let opened = hosts.iter().map(|&host| Ok((host, open_settings(host, level)?))).collect::<Result<Vec<_>>>()?;
    let mut lines = Vec::new();
    for (host, mut files) in opened {
        files.retain(|file| host.is_set_up_in(file));
        if files.is_empty() {
            lines.push(format!("{}: was not set up here", host.title()));
        }
        for file in files {
            host.remove_from(&file);
            file.save()?;
            lines.push(format!("{}: removed from {}", host.title(), file.path.display()));
        }
        let is_needed = |folder: &PathBuf| {
            let is_set_up = |other: &dyn Installer| {
                open_settings(other, level).iter().flatten().any(|file| other.is_set_up_in(file))
            };
            super::ALL.into_iter().any(|other| other.skills_folder(level).as_ref() == Some(folder) && is_set_up(other))
        };
        if let Some(folder) = host.skills_folder(level).filter(|folder| !is_needed(folder)) {
            lines.extend(skills::remove(&folder)?);
        }
    }
    Ok(lines)
}
