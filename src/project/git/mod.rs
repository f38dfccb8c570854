//! What changed in a git repository. Nothing here writes to one.

mod base;
pub mod checkout;
mod executable;
mod library;
pub mod versions;

use std::path::{Path, PathBuf};

pub use self::executable::run_offline;
use crate::system::failure::{Failure, Result};
use crate::system::paths;

/// About 5,000 files. From here on, git's threads outweigh the cost of starting it.
const LARGE_INDEX_BYTES: u64 = 400_000;

/// A regular file that differs from the base.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Changed {
    /// From the root, with forward slashes.
    pub path: String,
    /// Its blob in the base, unless it is new.
    pub old_blob: Option<String>,
    /// Its blob in the index, when that is what was compared.
    pub staged_blob: Option<String>,
    pub deleted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// With untracked files that are not ignored.
    WorkingTree,
    Index,
}

trait RepositoryAccess {
    fn commit(&self, name: &str) -> Result<Option<String>>;
    /// One for each of `names`.
    fn commits(&self, names: &[String]) -> Result<Vec<Option<String>>> {
        names.iter().map(|name| self.commit(name)).collect()
    }
    fn merge_base(&self, a: &str, b: &str) -> Result<Option<String>>;
    fn is_shallow(&self) -> Result<bool>;
    /// With no base, every file is new.
    fn changed(&self, base: Option<&str>, side: Side) -> Result<Vec<Changed>>;
    fn irregular_changes(&self, base: &str) -> Result<Vec<String>>;
    fn blobs(&self, ids: &[&str]) -> Result<Vec<Vec<u8>>>;
    fn git_folder(&self) -> Result<PathBuf>;
    fn attribute(&self, name: &str, paths: &[&str]) -> Result<Vec<(String, String)>>;
    fn tracked(&self) -> Result<Vec<String>>;
}

pub struct Repository {
    pub root: PathBuf,
    /// `None` where libgit2 cannot open the repository, or would be slow.
    library: Option<library::Library>,
    executable: executable::Executable,
}

/// `file` is one of git's own, such as `MERGE_HEAD`, and is missing unless something is in progress.
fn commits_named_in(file: &Path) -> Vec<String> {
    std::fs::read_to_string(file).unwrap_or_default().lines().map(str::to_owned).collect()
}

impl Repository {
    pub fn open(folder: &Path) -> Result<Self> {
        if !folder.is_dir() {
            return Err(Failure::new(format!("{} is not a folder", folder.display())));
        }
        let steered_by_environment =
            ["GIT_INDEX_FILE", "GIT_DIR", "GIT_WORK_TREE"].iter().any(|name| paths::variable(name).is_some());
        let library = if steered_by_environment { None } else { library::Library::open(folder) };
        let root = match &library {
            Some(library) => library.root.clone(),
            None => executable::Executable::root_of(folder)?,
        };
        let library =
            library.filter(|library| library.index_bytes() < LARGE_INDEX_BYTES || !executable::is_installed());
        Ok(Self { executable: executable::Executable::new(&root, folder), root, library })
    }

    /// libgit2 refuses sparse and split indexes and cannot fetch a partial clone's blobs, all only once it meets them.
    fn read<T>(&self, ask: impl Fn(&dyn RepositoryAccess) -> Result<T>) -> Result<T> {
        self.library.as_ref().and_then(|library| ask(library).ok()).map_or_else(|| ask(&self.executable), Ok)
    }

    /// `None` when `name` names no commit.
    pub fn commit(&self, name: &str) -> Result<Option<String>> {
        self.read(|git| git.commit(name))
    }

    /// In order of path. A file can be listed although its content is the same.
    pub fn changed(&self, base: Option<&str>, side: Side) -> Result<Vec<Changed>> {
        let mut changed = self.read(|git| git.changed(base, side))?;
        changed.sort_by(|a, b| (&a.path, a.deleted).cmp(&(&b.path, b.deleted)));
        // A file taken out of the index but still on disk comes as both deleted and untracked.
        changed.dedup_by(|later, kept| {
            let same = later.path == kept.path;
            if same && kept.old_blob.is_none() {
                kept.old_blob = later.old_blob.take();
            }
            same
        });
        Ok(changed)
    }

    /// What [`Self::changed`] does not tell of the working tree: the links, submodules and modes that differ.
    pub fn irregular_changes(&self, base: &str) -> Result<Vec<String>> {
        self.read(|git| git.irregular_changes(base))
    }

    /// Files that differ from HEAD or are untracked, and still exist.
    pub fn uncommitted(&self) -> Result<Vec<Changed>> {
        let mut changed = self.changed(self.commit("HEAD")?.as_deref(), Side::WorkingTree)?;
        changed.retain(|file| !file.deleted);
        Ok(changed)
    }

    /// Every parent of the merge in progress, or both sides of a cherry-pick or a revert.
    pub fn merge_parents(&self) -> Result<Vec<String>> {
        let folder = self.read(|git| git.git_folder())?;
        let mut parents = commits_named_in(&folder.join("MERGE_HEAD"));
        parents.extend(commits_named_in(&folder.join("CHERRY_PICK_HEAD")));
        for reverted in commits_named_in(&folder.join("REVERT_HEAD")) {
            parents.extend(self.commit(&format!("{reverted}^"))?);
        }
        // A merge without conflicts runs its hook before it writes that file, and names the commits like this.
        let variables = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        for name in variables {
            if let Some(id) = name.strip_prefix("GITHEAD_") {
                parents.extend(self.commit(id)?);
            }
        }
        if !parents.is_empty() {
            parents.extend(self.commit("HEAD")?);
        }
        Ok(parents)
    }

    /// Those of `paths` that `.gitattributes` gives this attribute, each with its value or `set`.
    pub fn attribute(&self, name: &str, paths: &[&str]) -> Result<Vec<(String, String)>> {
        if paths.is_empty() { Ok(Vec::new()) } else { self.read(|git| git.attribute(name, paths)) }
    }

    /// Every path in the index, from the root.
    pub fn tracked(&self) -> Result<Vec<String>> {
        self.read(|git| git.tracked())
    }

    pub fn blobs(&self, ids: &[&str]) -> Result<Vec<Vec<u8>>> {
        if ids.is_empty() { Ok(Vec::new()) } else { self.read(|git| git.blobs(ids)) }
    }
}
