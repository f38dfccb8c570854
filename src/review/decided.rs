//! One decision lasts: what a session's judge let stand, or `undo` restored, passes a check on this machine.

use std::collections::BTreeMap;
use std::path::Path;

use super::branch::Branch;
use super::{Review, ReviewedComment, ReviewedFile, keep};
use crate::fix::{Action, Rule, Verdict};
use crate::project::Project;
use crate::project::decisions::{self, Decider, Decisions};
use crate::system::paths;
use crate::text::counted;
use crate::text::escape::{printable_line, shell_command};

pub const RESTORED: &str = "`undo` restored it on this machine";
const APPROVED: &str = "it was let stand on this machine when the agent wrote it";

/// Each of `comments` is a path and a text.
pub fn note_approved<'a>(project: &Project, comments: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let mut by_path: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (path, text) in comments {
        by_path.entry(path).or_default().push(text);
    }
    for (path, texts) in by_path {
        decisions::note_approved(&project.root, path, &texts, &project.settings.rule_table_for(path));
    }
}

impl Review {
    /// Records the comments that were kept, and the wordings that were proposed in place of others.
    pub fn note_approved(&self, project: &Project) {
        let mut approved = Vec::new();
        for ReviewedComment { comment, verdict, .. } in self.comments() {
            let Some(verdict) = verdict else { continue };
            let text = if verdict.action == Action::Keep { Some(comment.text.as_str()) } else { verdict.text() };
            approved.extend(text.map(|text| (comment.path.as_str(), text)));
        }
        note_approved(project, approved);
    }

    /// Takes out the comments that `undo` has put back.
    pub fn drop_restored(&mut self, root: &Path) {
        let restored = self.decisions(Decider::Person, root, |file| !file.comments.is_empty());
        self.drop_where(|comment| restored.hold(&comment.path, &comment.text).then_some(RESTORED));
    }

    pub fn decisions(&self, decider: Decider, root: &Path, is_wanted: fn(&ReviewedFile) -> bool) -> Decisions {
        let paths: Vec<&str> = self.files.iter().filter(|file| is_wanted(file)).map(|file| &*file.path).collect();
        Decisions::read(decider, root, &paths)
    }
}

impl Branch {
    /// Keeps each faulted comment that was let stand here before, and notes those that would have failed the check.
    pub(super) fn honour_decisions(&mut self) {
        let is_faulted = |file: &ReviewedFile| file.faulted().next().is_some();
        let deciders = [(Decider::Person, RESTORED), (Decider::Judge, APPROVED)];
        let mut has_overruled = false;
        for (decider, reason) in deciders {
            let decisions = self.review.decisions(decider, &self.project.root, is_faulted);
            for reviewed in self.review.comments_mut() {
                let (comment, Some(fault)) = (&reviewed.comment, reviewed.fault()) else { continue };
                let rule = fault.rule.unwrap_or(Rule::Restatement);
                let table = self.project.settings.rule_table_for(&comment.path);
                if rule == Rule::Placeholder || !decisions.hold_against(&comment.path, &comment.text, rule, &table) {
                    continue;
                }
                if fault.is_error() {
                    self.passing_only_here.push(comment.clone());
                }
                reviewed.verdict = Some(Verdict::new(&comment.id, Action::Keep, reason));
                has_overruled = true;
            }
        }
        // A comment that now stays may be lined up with others that were to go.
        if has_overruled {
            self.review.weigh(&self.project);
        }
    }

    /// The command that records, for other machines, the comments that pass only on this one. It is run in `cwd`.
    pub fn how_to_share(&self, cwd: &Path) -> Option<String> {
        let mut by_path: BTreeMap<&str, Vec<(&str, usize)>> = BTreeMap::new();
        for comment in &self.passing_only_here {
            by_path.entry(&comment.path).or_default().push((&comment.text, comment.line));
        }
        let (mut targets, mut count) = (Vec::new(), 0);
        for (path, comments) in by_path {
            // The lines are looked up again, since the check may have read the index or fixed the file.
            let on_disk = keep::comments_in(&self.project, path).unwrap_or_default();
            let found = comments.iter().filter_map(|(text, line)| keep::holding(&on_disk, text, *line));
            let mut lines: Vec<usize> = found.map(|comment| comment.line).collect();
            lines.sort_unstable();
            lines.dedup();
            count += lines.len();
            if !lines.is_empty() {
                let shown = paths::relative(cwd, &self.project.root.join(path));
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
