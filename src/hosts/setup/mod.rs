//! Setting a host up, and showing that it works.

pub mod doctor;
pub mod installed;
mod jsonc;
pub mod models;

use std::path::{Path, PathBuf};

use self::doctor::Line;
pub use self::jsonc::SettingsFile;
use crate::system::failure::{Failure, Result};
use crate::system::project::Project;
use crate::system::settings::{Backend, Settings};

/// What `init` and `doctor` need from a host.
pub trait Installer {
    /// As the user types it, which is also the name of its executable.
    fn name(&self) -> &'static str;

    fn title(&self) -> &'static str;

    fn folder(&self, level: Level) -> Result<PathBuf>;

    /// Every file in which the host would find us. The first is the one to create.
    fn settings_files(&self, level: Level) -> Result<Vec<PathBuf>>;

    fn is_set_up_in(&self, file: &SettingsFile) -> bool;

    fn add_to(&self, file: &SettingsFile, settings: &Settings) -> Result<()>;

    fn remove_from(&self, file: &SettingsFile);

    /// Whatever else the host needs on disk. Gives lines for the user.
    fn install_files(&self, level: Level) -> Result<Vec<String>>;

    fn remove_files(&self, level: Level) -> Result<Vec<String>>;

    /// `files` are the user's and then the project's, and one of them names us.
    fn examine(&self, project: &Project, files: &[SettingsFile], say: &mut dyn FnMut(Line));

    /// The back end that reaches the host's model from a terminal, if one does.
    fn backend(&self) -> Option<Backend>;
}

/// Whose settings: a project's, or the user's for every project.
#[derive(Clone, Copy)]
pub enum Level<'a> {
    Project(&'a Path),
    User,
}

impl Level<'_> {
    pub fn folder(self, in_project: &str, for_user: fn() -> Option<PathBuf>) -> Option<PathBuf> {
        match self {
            Self::Project(root) => Some(root.join(in_project)),
            Self::User => for_user(),
        }
    }
}

pub fn no_home() -> Failure {
    Failure::new("there is no home folder").help("set HOME")
}

fn open_settings(host: &dyn Installer, level: Level) -> Result<Vec<SettingsFile>> {
    host.settings_files(level)?.iter().map(|path| SettingsFile::open(path)).collect()
}

/// Whether it is on PATH, or has settings for this user or project.
pub fn is_present(host: &dyn Installer, root: &Path) -> bool {
    let has_settings = |level| {
        host.folder(level).is_ok_and(|folder| folder.is_dir())
            || host.settings_files(level).iter().flatten().any(|file| file.exists())
    };
    which::which(host.name()).is_ok() || has_settings(Level::User) || has_settings(Level::Project(root))
}

/// Gives a line for each thing done. No file is written unless every settings file could be read and edited.
pub fn init(hosts: &[&dyn Installer], level: Level, settings: &Settings) -> Result<Vec<String>> {
    let mut edited = Vec::new();
    for &host in hosts {
        let mut files = open_settings(host, level)?;
        let is_personal = |file: &SettingsFile| file.path.to_string_lossy().ends_with(".local.json");
        let chosen = files
            .iter()
            .position(|file| host.is_set_up_in(file))
            .or_else(|| files.iter().position(|file| file.exists() && !is_personal(file)));
        let file = files.swap_remove(chosen.unwrap_or(0));
        host.add_to(&file, settings)?;
        edited.push((host, file));
    }
    installed::install_executable()?;
    let mut lines = Vec::new();
    for (host, file) in edited {
        let installed = host.install_files(level)?;
        let done = if file.save()? { "set up in" } else { "already set up in" };
        lines.push(format!("{}: {done} {}", host.title(), file.path.display()));
        lines.extend(installed);
    }
    Ok(lines)
}

pub fn remove(hosts: &[&dyn Installer], level: Level) -> Result<Vec<String>> {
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
        lines.extend(host.remove_files(level)?);
    }
    Ok(lines)
}
