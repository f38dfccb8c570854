//! Which of its settings files each opencode reads, and which plugins it takes from them.

use std::path::{Path, PathBuf};

use regex::{Captures, Regex};
use serde_json::{Map, Value};
use strum::IntoEnumIterator;

use super::entry::{self, Entry, OLD_NAME};
use super::releases::Major;
use crate::hosts::setup::{HostSettings, folders_down_to, without_repeats};
use crate::system::{files, paths};

const NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];
pub const PROJECTS_OFF: &str = "OPENCODE_DISABLE_PROJECT_CONFIG";
/// These only make sense together: one entry's key must not go to another's endpoint.
const JUDGE_OPTIONS: [&str; 4] = ["backend", "model", "endpoint", "apiKey"];

fn files_in(folder: &Path) -> [PathBuf; 2] {
    NAMES.map(|name| folder.join(name))
}

/// Here and below, a later file wins over an earlier one.
pub fn user_files(folder: &Path) -> Vec<PathBuf> {
    [&[folder.join(OLD_NAME)][..], &files_in(folder)].concat()
}

pub fn project_files(cwd: &Path) -> Vec<PathBuf> {
    files_of_folders(&folders_down_to(cwd))
}

fn files_of_folders(folders: &[&Path]) -> Vec<PathBuf> {
    let hidden = folders.iter().flat_map(|folder| files_in(&folder.join(".opencode")));
    folders.iter().flat_map(|folder| files_in(folder)).chain(hidden).collect()
}

fn files(cwd: &Path, major: Major) -> Vec<PathBuf> {
    let named = |variable| paths::variable(variable).map(|path| paths::absolute(cwd, path));
    let mut files = Vec::new();
    match major {
        Major::One => files.extend(super::home().iter().flat_map(|folder| user_files(folder))),
        Major::Two => {
            files.extend(named("OPENCODE_CONFIG_DIR").or_else(super::home).iter().flat_map(|folder| files_in(folder)))
        }
    }
    files.extend(named("OPENCODE_CONFIG"));
    if !paths::is_switched_on(PROJECTS_OFF) {
        // Only opencode 1 stops at the top of a repository.
        let stops = major == Major::One && paths::project_root(cwd).join(".git").exists();
        let all_the_way = || cwd.ancestors().collect::<Vec<_>>().into_iter().rev().collect();
        files.extend(files_of_folders(&if stops { folders_down_to(cwd) } else { all_the_way() }));
    }
    if major == Major::One {
        let last = paths::home().map(|home| home.join(".opencode")).into_iter().chain(named("OPENCODE_CONFIG_DIR"));
        files.extend(last.flat_map(|folder| files_in(&folder)));
    }
    without_repeats(files)
}

pub fn files_of_any_version(cwd: &Path) -> Vec<PathBuf> {
    without_repeats(Major::iter().flat_map(|major| files(cwd, major)))
}

fn open_users_files() -> Vec<HostSettings> {
    HostSettings::open_readable(&super::home().map(|folder| user_files(&folder)).unwrap_or_default())
}

/// The user's file whose list opencode 1 takes in place of the one in `file`.
pub fn overriding(file: &Path) -> Option<PathBuf> {
    let users = open_users_files();
    let in_force = entry::list_in_force(&users)?;
    users[..in_force].iter().any(|earlier| earlier.path == file).then(|| users[in_force].path.clone())
}

/// The entries that `major` acts on when it is started in `cwd`. Of those with one spec, the last counts.
pub fn plugins(cwd: &Path, major: Major) -> Vec<Entry> {
    let mut plugins: Vec<Entry> = Vec::new();
    for entry in HostSettings::open_readable(&files(cwd, major)).iter().flat_map(entry::all) {
        if major == Major::One && (entry.is_only_for_version_2 || overriding(&entry.file).is_some()) {
            continue;
        }
        plugins.retain(|earlier| earlier.spec != entry.spec);
        plugins.push(entry);
    }
    plugins
}

/// opencode gives a plugin the options of only its last entry, so a project's entry would drop the user's.
pub fn over_users_options(options: Map<String, Value>) -> Map<String, Value> {
    let Some(users) = open_users_files().iter().flat_map(entry::all).rfind(Entry::is_ours) else { return options };
    let chooses_judge = JUDGE_OPTIONS.iter().any(|name| options.contains_key(*name));
    let mut merged = users.options;
    merged.retain(|name, _| !(chooses_judge && JUDGE_OPTIONS.contains(&name.as_str())));
    for value in merged.values_mut() {
        if let Value::String(text) = value {
            *text = filled_in(text, &users.file);
        }
    }
    merged.extend(options);
    merged
}

/// `text` with each `{env:NAME}` and `{file:path}` replaced, as opencode does when it reads `file`.
fn filled_in(text: &str, file: &Path) -> String {
    let Ok(reference) = Regex::new(r"\{(env|file):([^}]+)\}") else { return text.to_owned() };
    let content = |path: &str| files::read_text(&file.parent()?.join(paths::expand_home(path))).ok()?;
    let value = |found: &Captures| match &found[1] {
        "env" => paths::variable(&found[2]).unwrap_or_default(),
        _ => content(&found[2]).unwrap_or_default().trim().to_owned(),
    };
    reference.replace_all(text, value).into_owned()
}
