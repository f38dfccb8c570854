//! Finds the files that hold a marker.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ignore::{WalkBuilder, WalkState};
use rayon::prelude::*;

use super::changes::Changes;
use super::ledger::Ledger;
use super::marked_file::MarkedFile;
use super::message::ChatMessage;
use crate::project::git::Changed;
use crate::system::failure::{Failure, Result};
use crate::system::paths;
use crate::system::threads::lock;

#[derive(Default)]
pub struct ChatScan {
    /// In order of path.
    pub files: Vec<MarkedFile>,
    pub problems: Vec<String>,
}

impl ChatScan {
    /// `targets` are absolute, and stand for the changed files when empty. A committed message counts only if
    /// `is_named` says that the user named its file.
    pub fn run(root: &Path, targets: &[PathBuf], is_named: &dyn Fn(&Path) -> bool) -> Result<Self> {
        if let Some((target, error)) = targets.iter().find_map(|target| Some((target, target.metadata().err()?))) {
            return Err(Failure::file("scan", target, error).help("name a file or folder that exists"));
        }
        let own = if targets.is_empty() { Changes::in_worktree(&paths::project_root(root))? } else { None };
        let mut scan = match &own {
            Some(changes) => Self::of_changed(&changes.git.root, &changes.files),
            None if targets.is_empty() => Self::walk(&[root.to_owned()]),
            None => Self::walk(targets),
        };
        let mut unnamed: BTreeMap<PathBuf, Vec<&mut MarkedFile>> = BTreeMap::new();
        for file in scan.files.iter_mut().filter(|file| !file.page.messages.is_empty() && !is_named(&file.path)) {
            unnamed.entry(paths::project_root(&file.path)).or_default().push(file);
        }
        for (worktree, files) in unnamed {
            let other = if own.is_some() { None } else { Changes::in_worktree(&worktree)? };
            own.as_ref().or(other.as_ref()).map(|changes| changes.note_committed(files)).transpose()?;
        }
        scan.files.sort_by(|a, b| a.path.cmp(&b.path));
        scan.files.dedup_by(|a, b| a.path == b.path);
        if !scan.files.is_empty() {
            let ledger = Ledger::read();
            scan.files.iter_mut().for_each(|file| ledger.note_authors(file));
        }
        Ok(scan)
    }

    pub fn messages(&self) -> impl Iterator<Item = (&MarkedFile, &ChatMessage)> {
        self.files.iter().flat_map(|file| file.messages().map(move |message| (file, message)))
    }

    fn walk(targets: &[PathBuf]) -> Self {
        let Some((first, others)) = targets.split_first() else { return Self::default() };
        let mut walk = WalkBuilder::new(first);
        for other in others {
            walk.add(other);
        }
        let scan = Mutex::default();
        walk.hidden(false).filter_entry(|entry| entry.file_name() != ".git").build_parallel().run(|| {
            Box::new(|entry| {
                match entry {
                    Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => Self::add(&scan, entry.path()),
                    Ok(_) => {}
                    Err(error) => lock(&scan).problems.push(format!("cannot scan {error}")),
                }
                WalkState::Continue
            })
        });
        scan.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn of_changed(root: &Path, changed: &[Changed]) -> Self {
        let scan = Mutex::default();
        changed.par_iter().filter(|file| !file.deleted).for_each(|file| Self::add(&scan, &root.join(&file.path)));
        scan.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(scan: &Mutex<Self>, path: &Path) {
        match MarkedFile::read(path) {
            Ok(None) => {}
            Ok(Some(file)) => lock(scan).files.push(file),
            Err(error) => lock(scan).problems.push(Failure::file("read", path, error).cause),
        }
    }
}
