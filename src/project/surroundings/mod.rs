//! What the engine needs to know of the files around the one that it fixes. No program of the project is ever run.

mod own_output;
mod search;

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use super::git::{Repository, versions};
use super::written_rules::WrittenRules;
use crate::engine::safety::others::{Search, Sought};
use crate::engine::{Caution, Surroundings};
use crate::judge::builtin::convention::is_test_path;
use crate::syntax::language::file_name;
use crate::syntax::{Declaration, Policy, Source, declarations, skip};
use crate::system::paths::{self, folders_above};
use crate::system::threads::lock;
use crate::text::clean_path;

const MAX_NEIGHBOURS: usize = 3;
const MAX_NEIGHBOURS_TRIED: usize = 12;
const MAX_NEIGHBOUR_BYTES: usize = 100_000;
const MAX_LISTED_IN_A_FOLDER: usize = 2000;

pub struct ProjectSurroundings<'a> {
    root: &'a Path,
    /// The commit whose files are old.
    base: Option<&'a str>,
    repository: OnceLock<Option<Mutex<Repository>>>,
    /// By folder, extension, and whether the files are tests.
    neighbours: Mutex<HashMap<(String, String, bool), Vec<Declaration>>>,
}

impl<'a> ProjectSurroundings<'a> {
    /// Reads nothing yet.
    pub fn new(root: &'a Path, base: Option<&'a str>) -> Self {
        Self { root, base, repository: OnceLock::new(), neighbours: Mutex::default() }
    }

    /// `None` outside a repository, and where git fails.
    fn ask_git<T>(&self, ask: impl FnOnce(&Repository) -> Option<T>) -> Option<T> {
        let repository = self.repository.get_or_init(|| Repository::open(self.root).ok().map(Mutex::new)).as_ref()?;
        ask(&lock(repository))
    }

    /// From the root, which may be a subfolder of the repository.
    fn tracked(&self) -> Vec<String> {
        let from_root = |git: &Repository| {
            let (folder, tracked) = (paths::relative(&git.root, self.root), git.tracked().ok()?);
            let rebased = |path: &String| Some(clean_path(pathdiff::diff_paths(path, &folder)?.to_str()?));
            Some(if folder.is_empty() { tracked } else { tracked.iter().filter_map(rebased).collect() })
        };
        self.ask_git(from_root).unwrap_or_default()
    }

    /// Tracked or not, in order, and from the root.
    fn files_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten().take(MAX_LISTED_IN_A_FOLDER);
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_dir()));
        let from_root = |name: String| if folder.is_empty() { name } else { format!("{folder}/{name}") };
        let mut paths: Vec<String> =
            files.filter_map(|entry| entry.file_name().into_string().ok()).map(from_root).collect();
        paths.sort();
        paths
    }

    fn read_neighbours(&self, kind: &(String, String, bool)) -> Vec<Declaration> {
        let Some(base) = self.base else { return Vec::new() };
        let mut paths = self.files_in(&kind.0);
        paths.retain(|path| kind_of(path) == *kind && skip::by_name(path).is_none());
        paths.truncate(MAX_NEIGHBOURS_TRIED);
        let parse = |(path, text): (&str, String)| {
            let source = (text.len() <= MAX_NEIGHBOUR_BYTES).then(|| Source::parse(path, text, &Policy::default()))?;
            source.ok().filter(|source| !source.is_generated() && !source.text.trim().is_empty())
        };
        let sources = versions::texts_in(self.root, base, &paths).filter_map(parse).take(MAX_NEIGHBOURS);
        sources.flat_map(|source| declarations(&source)).collect()
    }
}

fn kind_of(path: &str) -> (String, String, bool) {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    (folder.to_owned(), name.rsplit('.').next().unwrap_or("").to_owned(), is_test_path(file_name(name)))
}

impl Surroundings for ProjectSurroundings<'_> {
    fn written_rules(&self, path: &str) -> Option<String> {
        WrittenRules::read(self.root, [path]).text
    }

    fn is_marked_as_not_by_hand(&self, path: &str) -> bool {
        // Git reads its whole index to answer, so it is asked only where the answer can be yes.
        let top = paths::project_root(self.root);
        let path = paths::relative(&top, &self.root.join(path));
        let names_it = |folder: &str| search::read(&top.join(folder).join(".gitattributes")).contains("linguist-");
        let is_set = |name| {
            let values = self.ask_git(|git| git.attribute(name, &[&path]).ok()).unwrap_or_default();
            values.iter().any(|(_, value)| value != "false")
        };
        folders_above(&path).any(names_it) && (is_set("linguist-generated") || is_set("linguist-vendored"))
    }

    fn old_declarations_beside(&self, path: &str) -> Vec<Declaration> {
        let mut neighbours = lock(&self.neighbours);
        neighbours.entry(kind_of(path)).or_insert_with_key(|kind| self.read_neighbours(kind)).clone()
    }

    fn dependents(&self, changed: &[&str], sought: Vec<Sought>) -> Vec<(usize, Caution)> {
        search::dependents(self, changed, &Search::new(sought))
    }
}
