//! The files with a marker that a call's effects reach, through patterns, folders and links.

use std::path::Path;

use super::marked_file::MarkedFile;
use crate::project::reach::{self, Searched};
use crate::shell::FileEffect;

pub struct Reached {
    pub files: Vec<MarkedFile>,
    pub searched: Searched,
}

impl Reached {
    pub fn by<'a>(root: &Path, effects: impl IntoIterator<Item = &'a FileEffect>) -> Self {
        let mut files = Vec::new();
        let searched = reach::visit_files(root, effects, &mut |path| {
            if let Ok(Some(file)) = MarkedFile::read(path) {
                files.push(file);
            }
        });
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        Self { files, searched }
    }
}
