//! Our entry in opencode's list of plugins.

use std::path::PathBuf;

use jsonc_parser::cst::{CstNode, CstStringLit};
use serde_json::{Map, Value, json};

use super::releases::Major;
use crate::hosts::setup::local_copy::LocalCopy;
use crate::hosts::setup::{Edited, HostSettings};
use crate::system::failure::Result;
use crate::system::paths;

const PINNED: &str = concat!("comment-judge@", env!("CARGO_PKG_VERSION"));
/// For a build that is not on npm.
pub const LOCAL_COPY: LocalCopy =
    LocalCopy { folder_name: PINNED, script_name: "plugin.js", script: include_str!("../../../plugin.js") };
/// Set by the release workflow. Any other build cannot count on its version being on npm.
pub const IS_PUBLISHED: bool = match option_env!("COMMENT_JUDGE_PUBLISHED") {
    Some(value) => matches!(value.as_bytes(), b"true"),
    None => false,
};
/// Among the user's files, the one that opencode 2 no longer reads.
pub const OLD_NAME: &str = "config.json";
const LIST: &str = "plugin";
const LIST_OF_VERSION_2: &str = "plugins";
pub const HOME: &str = "{env:HOME}";

pub struct Entry {
    pub file: PathBuf,
    pub spec: String,
    pub options: Map<String, Value>,
    pub is_only_for_version_2: bool,
    element: CstNode,
    name: CstStringLit,
}

impl Entry {
    /// Without its scope, folder and version.
    pub fn package(&self) -> &str {
        let folder = self.spec.trim_end_matches("plugin.js").trim_end_matches(['/', '\\']);
        folder.rsplit(['/', '\\']).next().and_then(|name| name.split('@').next()).unwrap_or_default()
    }

    pub fn is_ours(&self) -> bool {
        !self.spec.starts_with('@') && self.package() == "comment-judge"
    }
}

/// opencode pastes the variable into the file's text, so a backslash or a quote in it spoils the whole file.
pub fn can_name_home() -> bool {
    paths::variable("HOME").is_some_and(|home| !home.contains(['\\', '"']))
}

/// Pinned, because opencode installs an entry once and never refreshes it.
pub fn spec() -> String {
    if IS_PUBLISHED {
        return PINNED.to_owned();
    }
    let home = if can_name_home() { HOME.into() } else { paths::home().unwrap_or_default() };
    format!("{}/{}", home.display(), LOCAL_COPY.under_home())
}

/// Every plugin's. An entry is a spec, `[spec, options]`, or `{package, options}`.
pub fn all(file: &HostSettings) -> Vec<Entry> {
    let read = |element: CstNode, list: &str| {
        let (name, options) = if let Some(object) = element.as_object() {
            (object.get("package")?.value()?, object.get("options").and_then(|options| options.value()))
        } else {
            let mut parts =
                element.as_array().map_or_else(|| vec![element.clone()], |pair| pair.elements()).into_iter();
            (parts.next()?, parts.next())
        };
        let name = name.as_string_lit()?;
        Some(Entry {
            file: file.path.clone(),
            spec: name.decoded_value().ok()?,
            options: options.and_then(|options| options.to_serde_value()?.as_object().cloned()).unwrap_or_default(),
            is_only_for_version_2: list == LIST_OF_VERSION_2,
            element,
            name,
        })
    };
    let entries_of = |list| file.listed(list).into_iter().filter_map(move |element| read(element, list));
    [LIST, LIST_OF_VERSION_2].into_iter().flat_map(entries_of).collect()
}

fn ours(file: &HostSettings) -> Vec<Entry> {
    all(file).into_iter().filter(Entry::is_ours).collect()
}

/// An entry that is there keeps its options. A new one gets `options`.
fn add(file: HostSettings, options: Map<String, Value>) -> Result<Edited> {
    let present = ours(&file);
    if present.is_empty() {
        file.append_to(LIST, &if options.is_empty() { json!(spec()) } else { json!([spec(), options]) })?;
    }
    for entry in present.into_iter().filter(|entry| entry.spec != spec()) {
        entry.name.replace_with(spec().into());
    }
    Ok(Edited { file, notes: Vec::new() })
}

/// opencode joins the lists of a project's files, so any will do. `files` begins with the two at the root.
pub fn add_for_project(mut files: Vec<HostSettings>) -> Result<Vec<Edited>> {
    if files.iter().any(|file| !ours(file).is_empty()) {
        files.retain(|file| !ours(file).is_empty());
    } else {
        let root = files[0].path.with_file_name("");
        let at_root = [root.clone(), root.join(".opencode")];
        let is_at_root = |file: &HostSettings| at_root.iter().any(|folder| file.path.parent() == Some(folder));
        let chosen = files.iter().position(|file| file.exists() && is_at_root(file));
        files = vec![files.swap_remove(chosen.unwrap_or(0))];
    }
    let mut edited = files.into_iter().map(|file| add(file, Map::new())).collect::<Result<Vec<_>>>()?;
    if !IS_PUBLISHED && !can_name_home() {
        edited[0].notes.push("The entry names a folder of this machine, so do not commit it.".to_owned());
    }
    Ok(edited)
}

/// Of the user's files, opencode 1 takes the list of only the last that has one.
pub fn list_in_force(users_files: &[HostSettings]) -> Option<usize> {
    users_files.iter().rposition(|file| file.value().get(LIST).is_some())
}

/// Joins the list that is in force: a new list in a later file would turn the user's other plugins off in opencode 1,
/// and one in an earlier file would be overridden. `files` begins with the one that opencode 2 does not read.
pub fn add_for_user(mut files: Vec<HostSettings>) -> Result<Vec<Edited>> {
    let in_force = list_in_force(&files);
    let for_both_versions = (1..files.len()).find(|index| files[*index].exists()).unwrap_or(1);
    let chosen = match in_force {
        Some(0) if !Major::in_use().contains(&Major::Two) => 0,
        Some(0) | None => for_both_versions,
        Some(index) => index,
    };
    let file = files.remove(chosen);
    let mut notes = Vec::new();
    if in_force == Some(0) && chosen != 0 && Major::in_use().contains(&Major::One) {
        for other in all(&files[0]).iter().filter(|entry| !entry.is_ours() && !entry.is_only_for_version_2) {
            file.append_to(LIST, &other.element.to_serde_value().unwrap_or_default())?;
            notes.push(format!("Copied {} from {OLD_NAME}, whose list this one replaces.", other.spec));
        }
    }
    files.retain(|other| !ours(other).is_empty());
    let options = files.iter().flat_map(ours).next_back().map(|moved| moved.options).unwrap_or_default();
    files.iter().for_each(remove);
    let emptied = files.into_iter().map(|file| Edited { file, notes: Vec::new() });
    Ok([Edited { notes, ..add(file, options)? }].into_iter().chain(emptied).collect())
}

pub fn remove(file: &HostSettings) {
    for entry in ours(file) {
        entry.element.remove();
        file.remove_if_empty(if entry.is_only_for_version_2 { LIST_OF_VERSION_2 } else { LIST });
    }
}
