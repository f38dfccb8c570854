//! Reading a repository with libgit2.

use std::path::{Path, PathBuf};

use git2::{AttrCheckFlags, AttrValue, Delta, DiffFile, DiffOptions, ErrorCode, FileMode, Oid};

use super::{Changed, RepositoryAccess, Side};
use crate::system::failure::{Failure, Result};
use crate::system::paths;

pub struct Library {
    pub root: PathBuf,
    repository: git2::Repository,
}

impl From<git2::Error> for Failure {
    fn from(error: git2::Error) -> Self {
        Self::new(format!("git: {}", error.message()))
    }
}

impl Library {
    pub fn open(folder: &Path) -> Option<Self> {
        let repository = git2::Repository::discover(folder).ok()?;
        let root = repository.workdir()?.components().collect();
        // libgit2 takes the files that a sparse checkout leaves out for deleted ones.
        let is_sparse = repository.path().join("info/sparse-checkout").exists() && super::executable::is_installed();
        (!is_sparse).then_some(Self { root, repository })
    }

    pub fn blob_id(&self, commit: &str, file: &Path) -> Option<String> {
        let tree = self.repository.find_commit(commit.parse().ok()?).ok()?.tree().ok()?;
        Some(tree.get_path(Path::new(&paths::relative(&self.root, file))).ok()?.id().to_string())
    }

    /// Not by way of a link, nor under a name that differs in its case.
    fn has_file_at(&self, path: &str) -> bool {
        let file = self.root.join(path);
        file.is_file() && paths::real(&file) == paths::real(&self.root).join(path)
    }

    pub fn index_bytes(&self) -> u64 {
        self.repository.path().join("index").metadata().map_or(0, |metadata| metadata.len())
    }
}

fn unless_missing<T>(result: Result<T, git2::Error>) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.code(), ErrorCode::NotFound | ErrorCode::UnbornBranch) => Ok(None),
        other => Ok(Some(other?)),
    }
}

impl RepositoryAccess for Library {
    fn commit(&self, name: &str) -> Result<Option<String>> {
        let commit = self.repository.revparse_single(name).and_then(|object| object.peel_to_commit());
        Ok(unless_missing(commit)?.map(|commit| commit.id().to_string()))
    }

    fn merge_base(&self, a: &str, b: &str) -> Result<Option<String>> {
        Ok(unless_missing(self.repository.merge_base(a.parse()?, b.parse()?))?.map(|base| base.to_string()))
    }

    fn is_shallow(&self) -> Result<bool> {
        Ok(self.repository.is_shallow())
    }

    fn changed(&self, base: Option<&str>, side: Side) -> Result<Vec<Changed>> {
        let tree = base.map(|base| self.repository.find_commit(base.parse()?)?.tree()).transpose()?;
        let mut options = DiffOptions::new();
        options.ignore_submodules(true).skip_binary_check(true).include_untracked(true).recurse_untracked_dirs(true);
        let diff = match side {
            Side::WorkingTree => self.repository.diff_tree_to_workdir_with_index(tree.as_ref(), Some(&mut options))?,
            Side::Index => self.repository.diff_tree_to_index(tree.as_ref(), None, Some(&mut options))?,
        };
        let is_regular = |file: &DiffFile| {
            matches!(file.mode(), FileMode::Blob | FileMode::BlobExecutable | FileMode::BlobGroupWritable)
        };
        let blob = |file: &DiffFile| (is_regular(file) && !file.id().is_zero()).then(|| file.id().to_string());
        let changed = diff.deltas().filter_map(|delta| {
            let (old, new) = (delta.old_file(), delta.new_file());
            let path = String::from_utf8_lossy(new.path_bytes()?).into_owned();
            let deleted = delta.status() == Delta::Deleted && (side == Side::Index || !self.has_file_at(&path));
            // The delta of a file in conflict carries no blob.
            let old_blob =
                blob(&old).or_else(|| Some(tree.as_ref()?.get_path(Path::new(&path)).ok()?.id().to_string()));
            (is_regular(&new) || is_regular(&old) && delta.status() == Delta::Deleted).then(|| Changed {
                path,
                old_blob,
                staged_blob: blob(&new).filter(|_| side == Side::Index),
                deleted,
            })
        });
        Ok(changed.collect())
    }

    fn irregular_changes(&self, base: &str) -> Result<Vec<String>> {
        let tree = self.repository.find_commit(base.parse()?)?.tree()?;
        let mut options = DiffOptions::new();
        options.skip_binary_check(true).include_typechange(true).include_untracked(true).recurse_untracked_dirs(true);
        let diff = self.repository.diff_tree_to_workdir_with_index(Some(&tree), Some(&mut options))?;
        let irregular = diff.deltas().filter(|delta| {
            let (old, new) = (delta.old_file(), delta.new_file());
            let is_special =
                |file: &DiffFile| matches!(file.mode(), FileMode::Link | FileMode::Commit | FileMode::Tree);
            is_special(&old) || is_special(&new) || old.exists() && new.exists() && old.mode() != new.mode()
        });
        Ok(irregular.filter_map(|delta| Some(String::from_utf8_lossy(delta.new_file().path_bytes()?).into())).collect())
    }

    fn git_folder(&self) -> Result<PathBuf> {
        Ok(self.repository.path().to_owned())
    }

    fn attribute(&self, name: &str, paths: &[&str]) -> Result<Vec<(String, String)>> {
        let mut found = Vec::new();
        for &path in paths {
            let value = self.repository.get_attr(Path::new(path), name, AttrCheckFlags::FILE_THEN_INDEX)?;
            match AttrValue::from_string(value) {
                AttrValue::String(value) => found.push((path.to_owned(), value.to_owned())),
                AttrValue::True => found.push((path.to_owned(), "set".to_owned())),
                _ => {}
            }
        }
        Ok(found)
    }

    fn tracked(&self) -> Result<Vec<String>> {
        Ok(self.repository.index()?.iter().filter_map(|entry| String::from_utf8(entry.path).ok()).collect())
    }

    fn blobs(&self, ids: &[&str]) -> Result<Vec<Vec<u8>>> {
        ids.iter().map(|id| Ok(self.repository.find_blob(id.parse::<Oid>()?)?.content().to_owned())).collect()
    }
}
