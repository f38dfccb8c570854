//! Setting a host up, and showing that it works.

pub mod doctor;
mod hooks;
pub mod installed;
mod jsonc;
mod plugin_entry;
mod skills;

use std::path::{Path, PathBuf};

use self::jsonc::SettingsFile;
use crate::edit::HostKind;
use crate::failure::{Failure, Result};
use crate::store::places;
use crate::store::settings::Settings;

pub const HOSTS: [HostKind; 3] = [HostKind::Opencode, HostKind::Claude, HostKind::Codex];

/// Whose settings: a project's, or the user's for every project.
#[derive(Clone, Copy)]
pub enum Level<'a> {
    Project(&'a Path),
    User,
}

pub fn title(host: HostKind) -> &'static str {
    match host {
        HostKind::Opencode => "opencode",
        HostKind::Claude => "Claude Code",
        HostKind::Codex => "Codex",
    }
}

fn no_home() -> Failure {
    Failure::new("there is no home folder").help("set HOME")
}

impl Level<'_> {
    fn folder(self, host: HostKind) -> Result<PathBuf> {
        match (self, host) {
            (Self::Project(root), _) => Some(root.join(format!(".{}", host.name()))),
            (Self::User, HostKind::Opencode) => places::opencode_home(),
            (Self::User, HostKind::Claude) => places::claude_home(),
            (Self::User, HostKind::Codex) => places::codex_home(),
        }
        .ok_or_else(no_home)
    }

    /// Every file in which the host would find us. The first is the one to create.
    fn settings_files(self, host: HostKind) -> Result<Vec<PathBuf>> {
        let folder = self.folder(host)?;
        let in_each = |folders: &[&Path], names: &[&str]| {
            folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).collect()
        };
        Ok(match (self, host) {
            (Self::Project(root), HostKind::Opencode) => {
                in_each(&[root, &folder], &["opencode.json", "opencode.jsonc"])
            }
            (Self::User, HostKind::Opencode) => {
                in_each(&[&folder], &["opencode.json", "opencode.jsonc", "config.json"])
            }
            (Self::Project(_), HostKind::Claude) => in_each(&[&folder], &["settings.json", "settings.local.json"]),
            (Self::User, HostKind::Claude) => vec![folder.join("settings.json")],
            (_, HostKind::Codex) => vec![folder.join("hooks.json")],
        })
    }

    fn open_settings(self, host: HostKind) -> Result<Vec<SettingsFile>> {
        self.settings_files(host)?.iter().map(|path| SettingsFile::open(path)).collect()
    }
}

/// Hosts that are on PATH, or have settings for this user or project.
pub fn find_hosts(root: &Path) -> Vec<HostKind> {
    let is_on_path =
        |name: &str| ["", ".exe", ".cmd"].iter().any(|ending| places::is_on_path(&format!("{name}{ending}")));
    let has_settings = |level: Level, host| {
        level.folder(host).is_ok_and(|folder| folder.is_dir())
            || level.settings_files(host).iter().flatten().any(|file| file.exists())
    };
    HOSTS
        .into_iter()
        .filter(|&host| {
            is_on_path(host.name()) || has_settings(Level::User, host) || has_settings(Level::Project(root), host)
        })
        .collect()
}

fn is_set_up_in(file: &SettingsFile, host: HostKind) -> bool {
    if host == HostKind::Opencode { plugin_entry::find(file).is_some() } else { !hooks::find(file).is_empty() }
}

/// Gives a line for each thing done. No file is written unless every settings file could be read and edited.
pub fn init(hosts: &[HostKind], level: Level, settings: &Settings) -> Result<Vec<String>> {
    let mut edited = Vec::new();
    for &host in hosts {
        let mut files = level.open_settings(host)?;
        let is_personal = |file: &SettingsFile| file.path.ends_with("settings.local.json");
        let chosen = files
            .iter()
            .position(|file| is_set_up_in(file, host))
            .or_else(|| files.iter().position(|file| file.exists() && !is_personal(file)));
        let file = files.swap_remove(chosen.unwrap_or(0));
        if host == HostKind::Opencode {
            plugin_entry::add(&file)?
        } else {
            hooks::add(&file, host, settings.timeout)?
        }
        edited.push((host, file));
    }
    installed::install_executable()?;
    if hosts.contains(&HostKind::Opencode) && !plugin_entry::IS_PUBLISHED {
        installed::install_plugin()?;
    }
    let mut lines = Vec::new();
    for (host, file) in edited {
        let done = if file.save()? { "set up in" } else { "already set up in" };
        lines.push(format!("{}: {done} {}", title(host), file.path.display()));
        lines.extend(skills::install(host, level)?);
        lines.extend(match host {
            HostKind::Codex => {
                Some("  Codex skips hooks that you have not trusted: start it, open /hooks and trust these.".to_owned())
            }
            _ => None,
        });
    }
    Ok(lines)
}

pub fn remove(hosts: &[HostKind], level: Level) -> Result<Vec<String>> {
    let opened = hosts.iter().map(|&host| Ok((host, level.open_settings(host)?))).collect::<Result<Vec<_>>>()?;
    let mut lines = Vec::new();
    for (host, mut files) in opened {
        files.retain(|file| is_set_up_in(file, host));
        lines.extend(files.is_empty().then(|| format!("{}: was not set up here", title(host))));
        for file in files {
            if host == HostKind::Opencode {
                plugin_entry::remove(&file)
            } else {
                hooks::remove(&file)
            }
            file.save()?;
            lines.push(format!("{}: removed from {}", title(host), file.path.display()));
        }
        lines.extend(skills::remove(host, level)?);
    }
    Ok(lines)
}
