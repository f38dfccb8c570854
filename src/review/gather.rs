//! A git range as changes.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::comments::{Change, map_files};
use super::skipping::{self, FilePolicy};
use crate::project::Project;
use crate::project::git::lineage::Lineage;
use crate::project::git::{Changed, Repository, Side};
use crate::project::keep_file::KEEP_FILE;
use crate::syntax::origin::Origin;
use crate::syntax::{Skip, skip};
use crate::system::failure::Result;
use crate::system::files;
use crate::text::decode::text_in_any_encoding;

const LFS_POINTER: &str = "version https://git-lfs";
const MOST_MODELS: usize = 200;

pub struct Range<'a> {
    pub repository: &'a Repository,
    pub project: &'a Project,
    pub base: Option<&'a str>,
    pub side: Side,
    /// Paths from the root; empty means all.
    pub wanted: &'a [String],
}

#[derive(Default)]
pub struct Gathered {
    pub changes: Vec<Change>,
    /// Texts outside the changes whose comments are old as well.
    pub origins: Vec<Origin>,
}

type Blobs = HashMap<String, Vec<u8>>;

impl Range<'_> {
    pub fn gather(&self) -> Result<Gathered> {
        let changed = self.repository.changed(self.base, self.side)?;
        let mut unread = Vec::new();
        let mut ids = Vec::new();
        for file in &changed {
            let change = self.unread_change(file);
            if is_worth_reading(file, change.skip) {
                ids.extend([&file.old_blob, &file.staged_blob].into_iter().flatten());
            }
            unread.push(change);
        }
        let blobs = self.blobs(ids)?;
        let (root, side) = (&self.project.root, self.side);
        let texts = map_files(&changed, |index, file| {
            is_worth_reading(file, unread[index].skip)
                .then(|| (old_text(file, &blobs), new_text(file, root, side, &blobs)))
        });
        for (change, texts) in unread.iter_mut().zip(texts) {
            let Some((before, after)) = texts else { continue };
            change.skip = change.skip.or(after.as_ref().err().copied()).or(before.as_ref().err().copied());
            (change.before, change.after) = (before.unwrap_or_default(), after.unwrap_or_default());
            change.is_wanted &= change.skip.is_some() || change.before != change.after;
        }
        let mut gathered = Gathered { changes: unread, origins: Vec::new() };
        gathered.origins = self.sources_of_new_files(&changed, &gathered.changes)?;
        for parent in self.repository.merge_parents()? {
            self.leave_out_merged(&parent, &mut gathered)?;
        }
        Ok(gathered)
    }

    fn unread_change(&self, file: &Changed) -> Change {
        let path = &file.path;
        let holds_file = |named: &&String| {
            named.is_empty() || path.strip_prefix(*named).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let named = self.wanted.iter().find(holds_file);
        let is_named = named.is_some_and(|named| named == path || skipping::is_skipped_folder(named));
        let mut skip = self.project.skip(path, file.old_blob.is_some(), is_named);
        if skip.is_none() && skipping::is_of_unknown_language(path) {
            skip = Some(Skip::UnknownLanguage);
        }
        let is_wanted = !file.deleted && path != KEEP_FILE && (self.wanted.is_empty() || named.is_some());
        Change { is_wanted, skip, ..Change::new(path, String::new(), String::new()) }
    }

    fn blobs(&self, ids: Vec<&String>) -> Result<Blobs> {
        let blobs = self.repository.blobs(&ids.iter().map(|id| id.as_str()).collect::<Vec<_>>())?;
        Ok(ids.into_iter().cloned().zip(blobs).collect())
    }

    /// The files that new ones were ported from, as `a.ts` may be from the `a.js` beside it, or copied from.
    fn sources_of_new_files(&self, changed: &[Changed], changes: &[Change]) -> Result<Vec<Origin>> {
        let root = &self.project.root;
        let mut new_files = Vec::new();
        for (file, change) in changed.iter().zip(changes) {
            if file.old_blob.is_none() && change.is_wanted && change.skip.is_none() {
                new_files.push(change);
            }
        }
        let earlier: HashMap<_, _> = changes.iter().map(|change| (root.join(&change.path), &change.before)).collect();
        let text_of = |path: PathBuf| match earlier.get(&path) {
            Some(before) => Some((*before).clone()),
            None => files::read_in_any_encoding(&path),
        };
        let new_paths: Vec<PathBuf> = new_files.iter().map(|change| root.join(&change.path)).collect();
        let mut sources: Vec<String> = files::namesakes(&new_paths).into_iter().filter_map(text_of).collect();
        if !new_files.is_empty() {
            let tracked = self.repository.tracked()?.into_iter().map(|path| root.join(path));
            let old_files = tracked.filter(|path| earlier.get(path).is_none_or(|before| !before.is_empty()));
            let models: Vec<String> = likely_models(&new_paths, old_files).into_iter().filter_map(text_of).collect();
            let lineage = Lineage::among(models.iter().map(String::as_str));
            let copied: BTreeSet<usize> = new_files.iter().filter_map(|new| lineage.copied_to(&new.after)).collect();
            sources.extend(copied.into_iter().map(|index| models[index].clone()));
        }
        Ok(sources.into_iter().map(Origin::source).collect())
    }

    /// What a parent of the merge in progress holds is not the merge's own work.
    fn leave_out_merged(&self, parent: &str, gathered: &mut Gathered) -> Result<()> {
        let mut differing = self.repository.changed(Some(parent), self.side)?;
        let paths: HashSet<&String> = differing.iter().map(|file| &file.path).collect();
        for change in &mut gathered.changes {
            change.is_wanted &= paths.contains(&change.path);
        }
        let bases: HashMap<&String, &String> =
            gathered.changes.iter().map(|change| (&change.path, &change.before)).collect();
        differing.retain(|file| !skipping::is_of_unknown_language(&file.path));
        let blobs = self.blobs(differing.iter().filter_map(|file| file.old_blob.as_ref()).collect())?;
        for file in &differing {
            let base = bases.get(&file.path).map_or("", |base| base.as_str());
            gathered.origins.push(Origin::lost_between(&old_text(file, &blobs).unwrap_or_default(), base));
        }
        Ok(())
    }
}

/// A copy keeps either its folder and extension or its name.
fn likely_models(new_files: &[PathBuf], old_files: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let places: HashSet<_> = new_files.iter().map(|path| (path.parent(), path.extension())).collect();
    let names: HashSet<_> = new_files.iter().map(|path| path.file_name()).collect();
    let (mut beside, mut named_alike) = (Vec::new(), Vec::new());
    for path in old_files {
        if places.contains(&(path.parent(), path.extension())) {
            beside.push(path);
        } else if names.contains(&path.file_name()) {
            named_alike.push(path);
        }
    }
    beside.into_iter().take(MOST_MODELS).chain(named_alike.into_iter().take(MOST_MODELS)).collect()
}

/// A skipped file is read only for the comments that it may have lost to another.
fn is_worth_reading(file: &Changed, skip: Option<Skip>) -> bool {
    match skip {
        None => true,
        Some(Skip::Credentials | Skip::LockFile | Skip::Minified) => false,
        Some(Skip::UnknownLanguage) => file.deleted,
        Some(_) => file.old_blob.is_some(),
    }
}

fn old_text(file: &Changed, blobs: &Blobs) -> Result<String, Skip> {
    let Some(id) = &file.old_blob else { return Ok(String::new()) };
    text_in_any_encoding(&blobs[id]).filter(|text| !text.starts_with(LFS_POINTER)).ok_or(Skip::Binary)
}

fn new_text(file: &Changed, root: &Path, side: Side, blobs: &Blobs) -> Result<String, Skip> {
    match (&file.staged_blob, side) {
        _ if file.deleted => Ok(String::new()),
        (Some(id), Side::Index) => skip::text_of(blobs[id].clone()),
        (None, Side::Index) => Ok(String::new()),
        (_, Side::WorkingTree) => Ok(files::read_source(&root.join(&file.path))?.unwrap_or_default()),
    }
}
