//! Which files an audit reads.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::inventory::Inventory;
use crate::project::Project;
use crate::project::git::{Repository, Side};
use crate::project::skipping;
use crate::rules::rot::instructions;
use crate::syntax::{Scope, Skip};
use crate::system::failure::Result;
use crate::system::paths;

#[derive(Debug, Clone, Default)]
pub struct AuditRequest {
    pub cwd: PathBuf,
    /// Relative to `cwd`. With none and without `all`, the changed files.
    pub paths: Vec<String>,
    pub all: bool,
}

pub struct AuditedFile {
    pub path: String,
    /// `Citations` for a README or instruction file that the change did not touch, but may have outdated.
    pub scope: Scope,
    pub skip: Option<Skip>,
}

pub struct Selection {
    pub files: Vec<AuditedFile>,
    /// The commit from which changes count.
    pub base: Option<String>,
    pub is_of_changes: bool,
}

struct Candidate {
    existed: bool,
    named: bool,
    scope: Scope,
}

const OLD_FILE: Candidate = Candidate { existed: true, named: false, scope: Scope::AllComments };

impl AuditRequest {
    pub(super) fn root(&self) -> Result<PathBuf> {
        match Repository::open(&self.cwd) {
            Ok(repository) => Ok(repository.root),
            Err(failure) if !self.cwd.is_dir() => Err(failure),
            Err(failure) if self.is_of_changes() => {
                Err(failure.help("changed files come from git; name files or folders instead, or use --all"))
            }
            Err(_) => Ok(paths::project_root(&self.cwd)),
        }
    }

    fn is_of_changes(&self) -> bool {
        self.paths.is_empty() && !self.all
    }

    pub(super) fn select(&self, project: &Project, inventory: &Inventory) -> Result<Selection> {
        let mut candidates: BTreeMap<String, Candidate> = BTreeMap::new();
        let mut base = None;
        if self.is_of_changes() {
            let repository = Repository::open(&self.cwd)?;
            base = repository.base(None).or_else(|_| repository.commit("HEAD"))?;
            let mut changed = repository.changed(base.as_deref(), Side::WorkingTree)?;
            if base != repository.commit("HEAD")? {
                changed.splice(..0, repository.uncommitted()?);
            }
            let documents = inventory.files.iter().filter(|path| !changed.is_empty() && instructions::is_checked(path));
            let untouched = |path: &String| (path.clone(), Candidate { scope: Scope::Citations, ..OLD_FILE });
            candidates.extend(documents.map(untouched));
            let present = changed.into_iter().filter(|file| !file.deleted);
            candidates
                .extend(present.map(|file| (file.path, Candidate { existed: file.old_blob.is_some(), ..OLD_FILE })));
        } else if self.paths.is_empty() {
            candidates.extend(inventory.files.iter().map(|path| (path.clone(), OLD_FILE)));
        }
        for path in &self.paths {
            candidates.extend(self.under(path, inventory)?);
        }
        let mut files = Vec::new();
        for (path, Candidate { existed, named, scope }) in candidates {
            let is_unknown = skipping::is_of_unknown_language(&path) && !instructions::is_checked(&path);
            let skip = project.skip(&path, existed, named).or(is_unknown.then_some(Skip::UnknownLanguage));
            if skip.is_none() || scope == Scope::AllComments {
                files.push(AuditedFile { path, scope, skip });
            }
        }
        Ok(Selection { files, base, is_of_changes: self.is_of_changes() })
    }

    fn under(&self, typed: &str, inventory: &Inventory) -> Result<Vec<(String, Candidate)>> {
        let absolute = paths::real(&paths::absolute(&self.cwd, typed));
        if !absolute.exists() {
            return Err(skipping::no_such_path(typed));
        }
        let path = skipping::typed_path(&inventory.root, &absolute, typed, "project")?;
        if !absolute.is_dir() {
            return Ok(vec![(path, Candidate { named: true, ..OLD_FILE })]);
        }
        let named = skipping::is_skipped_folder(&path);
        let folder = if path.is_empty() { path } else { path + "/" };
        let mut files: Vec<String> = inventory.files.iter().filter(|file| file.starts_with(&folder)).cloned().collect();
        if files.is_empty() {
            files = Inventory::scan(&absolute).files.iter().map(|file| format!("{folder}{file}")).collect();
        }
        Ok(files.into_iter().map(|file| (file, Candidate { named, ..OLD_FILE })).collect())
    }
}
