//! The files with a marker that a call's effects reach, through patterns, folders and links.

use std::path::Path;

use super::marked_file::MarkedFile;
use super::marker;
use crate::agent::{Call, SessionContext};
use crate::project::reach::{self, Searched};
use crate::shell::FileEffect;
use crate::text::without_bom;

pub struct Reached {
    pub files: Vec<MarkedFile>,
    pub searched: Searched,
}

impl Reached {
    pub fn by<'a>(root: &Path, effects: impl IntoIterator<Item = &'a FileEffect>) -> Self {
        Self::reading(root, effects, |path| MarkedFile::read(path).ok()?)
    }

    /// What the call changes. An edit's files are read once for all stages.
    pub fn by_call(session: &SessionContext, call: &Call) -> Self {
        let read = |path: &Path| match call.files().iter().find(|(spelled, _)| session.absolute(spelled) == path) {
            Some((_, Ok(Some(text)))) if !marker::is_in(text) => None,
            Some((_, Ok(Some(text)))) => MarkedFile::holding(path, without_bom(text).to_owned()),
            _ => MarkedFile::read(path).ok()?,
        };
        Self::reading(&session.root, call.effects().iter().filter(|effect| effect.changes()), read)
    }

    fn reading<'a>(
        root: &Path,
        effects: impl IntoIterator<Item = &'a FileEffect>,
        read: impl Fn(&Path) -> Option<MarkedFile>,
    ) -> Self {
        let mut files = Vec::new();
        let searched = reach::visit_files(root, effects, &mut |path| files.extend(read(path)));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        Self { files, searched }
    }
}
