//! The files that a project holds.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};

use crate::syntax::language::file_name;
use crate::system::paths;
use crate::text::clean_path;

pub struct Inventory {
    pub root: PathBuf,
    /// From the root, in order, without what git ignores.
    pub files: Vec<String>,
    /// Files and folders, under their last part.
    by_name: HashMap<String, Vec<String>>,
}

impl Inventory {
    pub fn scan(root: &Path) -> Self {
        let is_ours = |entry: &DirEntry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            let is_other_repository = is_folder && entry.path().join(".git").exists();
            !is_other_repository && !matches!(entry.file_name().to_str(), Some(".git" | "node_modules"))
        };
        let (sender, found) = mpsc::channel();
        let mut walk = WalkBuilder::new(root);
        walk.hidden(false).ignore(false).parents(false).require_git(false).filter_entry(is_ours);
        walk.build_parallel().run(|| {
            Box::new(|entry| {
                if let Some(entry) = entry.ok().filter(|entry| entry.depth() > 0) {
                    let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
                    let _ = sender.send((paths::relative(root, entry.path()), is_file));
                }
                WalkState::Continue
            })
        });
        let mut entries: Vec<(String, bool)> = found.try_iter().collect();
        entries.sort_unstable();
        let mut by_name: HashMap<String, Vec<String>> = HashMap::new();
        for (path, _) in &entries {
            by_name.entry(file_name(path).to_owned()).or_default().push(path.clone());
        }
        let files = entries.into_iter().filter_map(|(path, is_file)| is_file.then_some(path)).collect();
        Self { root: root.to_owned(), files, by_name }
    }

    pub fn named(&self, name: &str) -> &[String] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn has_ending(&self, tail: &str) -> bool {
        self.named(file_name(tail)).iter().any(|path| ends_with_path(path, tail))
    }
}

pub fn ends_with_path(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

/// `None` when `path` climbs out of the root, which is "".
pub fn joined(folder: &str, path: &str) -> Option<String> {
    let joined = clean_path(&format!("./{folder}/{path}"));
    match joined.split('/').next() {
        Some("..") => None,
        Some(".") => Some(String::new()),
        _ => Some(joined),
    }
}
