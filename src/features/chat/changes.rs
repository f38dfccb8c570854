//! What a worktree holds that its last commit does not.

use std::path::Path;

use super::ledger::{added, prints};
use super::marked_file::{MarkedFile, MessageOrigin, text_of};
use super::marked_text::MarkedText;
use crate::agent::state::Fingerprint;
use crate::project::git::{Changed, Repository, Side};
use crate::system::failure::Result;
use crate::system::paths;

pub struct Changes {
    pub git: Repository,
    pub files: Vec<Changed>,
}

impl Changes {
    /// `None` where nothing is committed, so that every file is new.
    pub fn in_worktree(root: &Path) -> Result<Option<Self>> {
        if !root.join(".git").exists() {
            return Ok(None);
        }
        let git = Repository::open(root)?;
        let Some(head) = git.commit("HEAD")? else { return Ok(None) };
        Ok(Some(Self { files: git.changed(Some(&head), Side::WorkingTree)?, git }))
    }

    pub fn note_committed(&self, marked: Vec<&mut MarkedFile>) -> Result<()> {
        let mut deleted = None;
        for file in marked {
            let path = paths::relative(&self.git.root, &file.path);
            let Some(change) = self.files.iter().find(|change| change.path == path) else {
                file.origins.fill(MessageOrigin::Committed);
                continue;
            };
            let before = match (&change.old_blob, &deleted) {
                (Some(_), _) => &self.committed_in([change])?,
                // A new file may be a deleted one under another name.
                (None, None) => deleted.insert(self.committed_in(self.files.iter().filter(|other| other.deleted))?),
                (None, Some(deleted)) => deleted,
            };
            let is_new = added(before, &prints(&file.page));
            for (origin, _) in file.origins.iter_mut().zip(is_new).filter(|(_, is_new)| !is_new) {
                *origin = MessageOrigin::Committed;
            }
        }
        Ok(())
    }

    fn committed_in<'a>(&self, files: impl IntoIterator<Item = &'a Changed>) -> Result<Vec<Fingerprint>> {
        let (paths, ids): (Vec<&str>, Vec<&str>) =
            files.into_iter().filter_map(|file| Some((file.path.as_str(), file.old_blob.as_deref()?))).unzip();
        let pages = paths
            .into_iter()
            .zip(self.git.blobs(&ids)?)
            .filter_map(|(path, blob)| MarkedText::read(path, text_of(&blob)));
        Ok(pages.flat_map(|page| prints(&page)).collect())
    }
}
