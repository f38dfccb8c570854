//! A git range as documents. Only what comes out of git is held; a file on disk is read when its turn comes.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::project::git::{Changed, Repository, Side};
use crate::project::keep_file::KEEP_FILE;
use crate::project::{Project, skipping};
use crate::syntax::lineage::Lineage;
use crate::syntax::origin::Origin;
use crate::syntax::{Document, Documents, Scope, Skip, skip};
use crate::system::failure::Result;
use crate::system::files;
use crate::text::decode::text_in_any_encoding;

const LFS_POINTER: &str = "version https://git-lfs";
const MAX_COPY_CANDIDATES: usize = 200;

pub struct Gathered {
    files: Vec<ChangedFile>,
    side: Side,
    blobs: Blobs,
    /// The tracked files that a new one may be a copy of.
    copy_candidates: Vec<PathBuf>,
    /// What the parents of a merge in progress bring in.
    merged: Vec<String>,
    /// A path, and the text that an editor holds for it.
    pub unsaved: Option<(String, String)>,
}

struct ChangedFile {
    changed: Changed,
    is_wanted: bool,
    skip: Option<Skip>,
}

type Blobs = HashMap<String, Vec<u8>>;

impl Gathered {
    /// `wanted` are paths from the root; empty means all.
    pub fn new(
        repository: &Repository,
        project: &Project,
        base: Option<&str>,
        side: Side,
        wanted: &[String],
    ) -> Result<Self> {
        let changed = repository.changed(base, side)?;
        let mut files: Vec<ChangedFile> =
            changed.into_iter().map(|one| ChangedFile::new(one, project, wanted)).collect();
        if side == Side::WorkingTree {
            skip_filtered(&mut files, repository)?;
        }
        let read = files.iter().filter(|file| file.is_worth_reading()).map(|file| &file.changed);
        let blobs =
            read_blobs(repository, read.flat_map(|file| [&file.old_blob, &file.staged_blob]).flatten().collect())?;
        let mut gathered = Self { files, side, blobs, copy_candidates: Vec::new(), merged: Vec::new(), unsaved: None };
        let new_paths = gathered.new_files().map(|file| project.root.join(&file.changed.path)).collect::<Vec<_>>();
        if !new_paths.is_empty() {
            let added = gathered.files.iter().filter(|file| file.changed.old_blob.is_none());
            let added: HashSet<&String> = added.map(|file| &file.changed.path).collect();
            let old_files = repository.tracked()?.into_iter().filter(|path| !added.contains(path));
            gathered.copy_candidates = copy_candidates(&new_paths, old_files.map(|path| project.root.join(path)));
        }
        for parent in repository.merge_parents()? {
            gathered.leave_out_merged(repository, &parent)?;
        }
        Ok(gathered)
    }

    /// Adds a file in which git sees no change, since it is as in the base or not yet on disk.
    pub fn include_unchanged(&mut self, project: &Project, path: String) {
        if self.files.iter().all(|file| file.changed.path != path) {
            let on_disk = files::read_source(&project.root.join(&path)).ok().flatten();
            let old_blob = on_disk.is_some().then(|| path.clone());
            self.blobs.extend(old_blob.clone().zip(on_disk.map(String::into_bytes)));
            let changed = Changed { path: path.clone(), old_blob, staged_blob: None, deleted: false };
            self.files.push(ChangedFile::new(changed, project, &[path]));
        }
    }

    pub fn documents<'a>(&'a self, project: &'a Project) -> Documents<'a> {
        let with_old_text =
            (0..self.files.len()).filter(|&index| self.files[index].changed.old_blob.is_some()).collect();
        Documents::streamed(self.files.len(), with_old_text, move |index| self.load(&self.files[index], project))
    }

    fn load(&self, file: &ChangedFile, project: &Project) -> Document {
        let (before, after) = match file.is_worth_reading() {
            true => (old_text(&file.changed, &self.blobs), self.new_text(&file.changed, project)),
            false => (Ok(String::new()), Ok(String::new())),
        };
        let skip = file.skip.or(after.as_ref().err().copied()).or(before.as_ref().err().copied());
        let is_wanted = file.is_wanted && (skip.is_some() || before != after);
        let scope = if is_wanted { Scope::NewComments } else { Scope::Unwanted };
        let mut document =
            project.document(&file.changed.path, before.unwrap_or_default(), after.unwrap_or_default(), scope);
        document.skip = skip.or(document.skip);
        document
    }

    fn new_text(&self, file: &Changed, project: &Project) -> Result<String, Skip> {
        if let Some((_, text)) = self.unsaved.as_ref().filter(|(path, _)| *path == file.path) {
            return skip::text_of(text.clone().into_bytes());
        }
        match (&file.staged_blob, self.side) {
            _ if file.deleted => Ok(String::new()),
            (Some(id), Side::Index) => skip::text_of(self.blobs[id].clone())
                .map(|staged| with_line_ends_on_disk(staged, &project.root.join(&file.path))),
            (None, Side::Index) => Ok(String::new()),
            (_, Side::WorkingTree) => Ok(files::read_source(&project.root.join(&file.path))?.unwrap_or_default()),
        }
    }

    fn new_files(&self) -> impl Iterator<Item = &ChangedFile> {
        self.files.iter().filter(|file| file.changed.old_blob.is_none() && file.is_wanted && file.skip.is_none())
    }

    /// Texts outside the changes whose comments are old as well: what a merge brings in, and the files that new
    /// ones were copied from, or ported from, as `a.ts` may be from the `a.js` beside it.
    pub fn shared_origins(&self, project: &Project) -> Vec<Origin> {
        let changed: HashMap<PathBuf, &ChangedFile> =
            self.files.iter().map(|file| (project.root.join(&file.changed.path), file)).collect();
        let text_before = |path: &PathBuf| match changed.get(path) {
            Some(file) => file.is_worth_reading().then(|| old_text(&file.changed, &self.blobs).ok())?,
            None => files::read_in_any_encoding(path),
        };
        let new_files: Vec<&ChangedFile> = self.new_files().collect();
        let new_paths: Vec<PathBuf> = new_files.iter().map(|file| project.root.join(&file.changed.path)).collect();
        let mut sources: Vec<String> = files::namesakes(&new_paths).iter().filter_map(text_before).collect();
        let candidates: Vec<String> = self.copy_candidates.iter().filter_map(text_before).collect();
        if !candidates.is_empty() {
            let lineage = Lineage::among(candidates.iter().map(String::as_str));
            let copied_from = |file: &&ChangedFile| lineage.copied_to(&self.new_text(&file.changed, project).ok()?);
            let copied: BTreeSet<usize> = new_files.iter().filter_map(copied_from).collect();
            sources.extend(copied.into_iter().map(|index| candidates[index].clone()));
        }
        sources.into_iter().chain(self.merged.iter().cloned()).map(Origin::source).collect()
    }

    /// What a parent of the merge in progress holds is not the merge's own work.
    fn leave_out_merged(&mut self, repository: &Repository, parent: &str) -> Result<()> {
        let mut differing = repository.changed(Some(parent), self.side)?;
        let paths: HashSet<&String> = differing.iter().map(|file| &file.path).collect();
        for file in &mut self.files {
            file.is_wanted &= paths.contains(&file.changed.path);
        }
        let read = self.files.iter().filter(|file| file.is_worth_reading());
        let bases: HashMap<&String, &Changed> = read.map(|file| (&file.changed.path, &file.changed)).collect();
        differing.retain(|file| !skipping::is_of_unknown_language(&file.path));
        let blobs = read_blobs(repository, differing.iter().filter_map(|file| file.old_blob.as_ref()).collect())?;
        for file in &differing {
            let base = bases.get(&file.path).and_then(|base| old_text(base, &self.blobs).ok()).unwrap_or_default();
            self.merged.push(Origin::lost_between(&old_text(file, &blobs).unwrap_or_default(), &base).text);
        }
        Ok(())
    }
}

impl ChangedFile {
    fn new(changed: Changed, project: &Project, wanted: &[String]) -> Self {
        let path = &changed.path;
        let named = wanted.iter().find(|named| skipping::holds(named, path));
        let is_named = named.is_some_and(|named| named == path || skipping::is_skipped_folder(named));
        let unknown = || skipping::is_of_unknown_language(path).then_some(Skip::UnknownLanguage);
        let skip = project.skip(path, changed.old_blob.is_some(), is_named).or_else(unknown);
        let is_wanted = !changed.deleted && path != KEEP_FILE && (wanted.is_empty() || named.is_some());
        Self { changed, is_wanted, skip }
    }

    /// A skipped file is read only for the comments that it may have lost to another.
    fn is_worth_reading(&self) -> bool {
        match self.skip {
            None => true,
            Some(Skip::Credentials | Skip::LockFile | Skip::Minified | Skip::Filtered) => false,
            Some(Skip::UnknownLanguage) => self.changed.deleted,
            Some(_) => self.changed.old_blob.is_some(),
        }
    }
}

/// What a clean filter stored cannot be compared with the file on disk, and we never run a project's programs.
fn skip_filtered(files: &mut [ChangedFile], repository: &Repository) -> Result<()> {
    let judged = files.iter().filter(|file| file.is_wanted && file.skip.is_none());
    let filters = repository.attribute("filter", &Vec::from_iter(judged.map(|file| file.changed.path.as_str())))?;
    let filtered: HashSet<String> = filters.into_iter().map(|(path, _)| path).collect();
    for file in files.iter_mut().filter(|file| filtered.contains(&file.changed.path)) {
        file.skip = Some(Skip::Filtered);
    }
    Ok(())
}

/// git may store a file with other line ends than it has on disk, where a fix is written.
fn with_line_ends_on_disk(staged: String, file: &Path) -> String {
    let is_same = |on_disk: &String| on_disk.len() > staged.len() && on_disk.replace("\r\n", "\n") == staged;
    files::read_source(file).ok().flatten().filter(is_same).unwrap_or(staged)
}

fn read_blobs(repository: &Repository, ids: Vec<&String>) -> Result<Blobs> {
    let blobs = repository.blobs(&ids.iter().map(|id| id.as_str()).collect::<Vec<_>>())?;
    Ok(ids.into_iter().cloned().zip(blobs).collect())
}

/// A copy keeps either its folder and extension or its name.
fn copy_candidates(new_files: &[PathBuf], old_files: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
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
    beside.into_iter().take(MAX_COPY_CANDIDATES).chain(named_alike.into_iter().take(MAX_COPY_CANDIDATES)).collect()
}

fn old_text(file: &Changed, blobs: &Blobs) -> Result<String, Skip> {
    let Some(id) = &file.old_blob else { return Ok(String::new()) };
    text_in_any_encoding(blobs[id].clone()).filter(|text| !text.starts_with(LFS_POINTER)).ok_or(Skip::Binary)
}
