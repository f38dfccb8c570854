//! What passes a check only on this machine, and how to make it pass elsewhere.

use std::collections::BTreeMap;
use std::path::Path;

use super::Checked;
use crate::project::Project;
use crate::project::git::versions;
use crate::project::keep_file::{KEEP_FILE, KeepFile};
use crate::syntax::comment_holding;
use crate::system::paths;
use crate::text::counted;
use crate::text::escape::{printable_line, shell_command};

/// The warning for a check of the index that counts on entries which the commit will not have.
pub fn unstaged_entries(project: &Project) -> Option<String> {
    let entries = project.keep_file().ok()?.entries();
    if entries.is_empty() {
        return None;
    }
    let staged = KeepFile::parse(&versions::show(&project.root, &[format!(":{KEEP_FILE}")]));
    let is_missing = entries.iter().any(|kept| !staged.wordings_in(&kept.path).contains(&kept.wording()));
    is_missing.then(|| format!("{KEEP_FILE} has entries that are not staged, which CI will not see; `git add` it"))
}

impl Checked<'_> {
    /// The command that records, for other machines, the comments that pass only on this one. It is run in `cwd`.
    pub fn how_to_share(&self, cwd: &Path) -> Option<String> {
        let project = &self.branch.project;
        let mut by_path: BTreeMap<&str, Vec<(&str, usize)>> = BTreeMap::new();
        for at in self.review.files.iter().flat_map(|file| &file.errors_let_stand) {
            by_path.entry(&at.path).or_default().push((&at.comment, at.line));
        }
        let (mut targets, mut count) = (Vec::new(), 0);
        for (path, comments) in by_path {
            // The lines are looked up again, since the check may have read the index or fixed the file.
            let on_disk = project.comments_in(path).unwrap_or_default();
            let found = comments.iter().filter_map(|(text, line)| comment_holding(&on_disk, text, *line));
            let mut lines: Vec<usize> = found.map(|comment| comment.line).collect();
            lines.sort_unstable();
            lines.dedup();
            count += lines.len();
            if !lines.is_empty() {
                let shown = paths::relative(cwd, &project.root.join(path));
                let shown = if shown.starts_with('-') { format!("./{shown}") } else { shown };
                let lines: Vec<String> = lines.iter().map(usize::to_string).collect();
                targets.push(format!("{shown}:{}", lines.join(",")));
            }
        }
        if targets.is_empty() {
            return None;
        }
        let command = shell_command(["comment-judge", "keep"].into_iter().chain(targets.iter().map(String::as_str)));
        Some(format!(
            "note: {} would fail this check on another machine, but {} let stand on this one. To record that for CI, run this and commit the file that it writes:\n  {}\n",
            counted(count, "comment"),
            if count == 1 { "was" } else { "were" },
            printable_line(&command)
        ))
    }
}
