//! One file that the editor holds, with its latest review.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::Value;

use super::protocol::Positions;
use crate::engine::{FileReview, Fixing};
use crate::features::check::{Branch, Purpose};
use crate::models::{Judge, Silent};
use crate::project::Project;
use crate::project::keep_file::KEEP_FILE;
use crate::project::settings::PROJECT_FILE;
use crate::syntax::{Document, Scope};
use crate::system::failure::Result;
use crate::system::paths;

/// The time and size of each file that decides what is found.
type Stamps = Vec<Option<(SystemTime, u64)>>;

pub struct OpenFile {
    path: PathBuf,
    pub text: String,
    pub version: Value,
    pub review: FileReview,
    branch: Option<Branch>,
    stamps: Option<Stamps>,
    is_judged: bool,
}

impl OpenFile {
    pub fn new(path: PathBuf, text: &str, version: &Value) -> Self {
        let (path, text, version) = (paths::real(&path), text.to_owned(), version.clone());
        Self { path, text, version, review: FileReview::default(), branch: None, stamps: None, is_judged: false }
    }

    pub fn change(&mut self, text: &str, version: &Value) {
        (self.text, self.version, self.is_judged) = (text.to_owned(), version.clone(), false);
    }

    pub fn forget_branch(&mut self) {
        self.stamps = None;
    }

    /// `None` where nothing has changed since the last time.
    pub fn judge_if_due(&mut self) -> Option<Result<()>> {
        let stamps = paths::repository_top(&self.path).map(stamps_in).unwrap_or_default();
        let has_same_branch = self.stamps.as_ref() == Some(&stamps);
        if has_same_branch && self.is_judged {
            return None;
        }
        (self.review, self.is_judged, self.stamps) = (FileReview::default(), true, Some(stamps));
        if !has_same_branch {
            self.branch = None;
            match Branch::for_editor(&self.path) {
                Ok(branch) => self.branch = branch,
                Err(failure) => return Some(Err(failure)),
            }
        }
        if let Some(branch) = &mut self.branch {
            let path = branch.take_unsaved(&self.path, &self.text);
            let purpose =
                Purpose { by: "lsp", fixing: Fixing::Plan, lists_comments: true, selected: &[], progress: &Silent };
            let mut review = branch.check(&Judge::Builtin, purpose).review;
            review.sort_all_into_files();
            self.review = review.files.into_iter().find(|file| file.path == path).unwrap_or_default();
        }
        Some(Ok(()))
    }

    pub fn diagnostics(&self) -> Vec<Value> {
        let positions = Positions::new(&self.text);
        self.review.findings.iter().map(|finding| positions.diagnostic(finding)).collect()
    }

    /// `None` where there are no findings to act on.
    pub fn document(&self) -> Option<(&Project, Document)> {
        let project = &self.branch.as_ref().filter(|_| !self.review.findings.is_empty())?.project;
        Some((project, project.document(&self.review.path, String::new(), self.text.clone(), Scope::AllComments)))
    }
}

/// git's log of `HEAD` grows with each commit, checkout and rebase, which may move the base.
fn stamps_in(root: &Path) -> Stamps {
    let head_log = paths::own_git_folder(root).join("logs/HEAD");
    let files = [Some(root.join(PROJECT_FILE)), Some(root.join(KEEP_FILE)), paths::config_file(), Some(head_log)];
    let stamp = |file: Option<PathBuf>| file?.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
    files.map(stamp).to_vec()
}
