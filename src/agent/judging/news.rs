//! The person's one line for a turn: how much we changed, and what is still open.

use std::path::Path;

use super::note::code_now;
use crate::agent::SessionContext;
use crate::agent::state::{OpenFinding, TurnNews};
use crate::engine::{Outcome, Review};
use crate::fix::{Action, Revision};
use crate::rules::Rule;
use crate::syntax::{Comment, Protection, has_keep_marker};
use crate::text::counted;
use crate::text::escape::printable_line;
use crate::text::words::letters;

const MAX_NAMED: usize = 3;

impl TurnNews {
    /// The paths of `revisions` are as the person is shown them.
    pub fn add(&mut self, revisions: &[Revision], open: Vec<OpenFinding>) {
        for revision in revisions {
            let removed = revision.comments.iter().filter(|comment| comment.action == Action::Remove).count();
            self.removed += removed;
            self.rewritten += revision.comments.len() - removed;
            if !self.files.contains(&revision.path) {
                self.files.push(revision.path.clone());
            }
        }
        for finding in open {
            self.open.retain(|known| !known.is_same_as(&finding));
            self.open.push(finding);
        }
    }

    /// An agent can exempt its own comment with `judge:keep`, as it can silence any linter. The person hears of it.
    pub fn note_marked(session: &SessionContext, review: &Review) {
        let marked =
            review.comments().filter(|(judged, _)| judged.outcome == Outcome::Protected(Protection::MarkedKeep));
        let is_newly_marked = |comment: &&Comment| !comment.earlier.as_deref().is_some_and(has_keep_marker);
        let marked = marked.map(|(judged, _)| &judged.comment).filter(is_newly_marked);
        let places = Vec::from_iter(marked.map(|comment| format!("{}:{}", comment.path, comment.line)));
        if !places.is_empty() {
            let _ = session.state.update(|state| {
                state.news.marked.retain(|place| !places.contains(place));
                state.news.marked.extend(places);
            });
        }
    }

    /// Gives the line, if there is anything to say, and starts anew.
    pub fn take_line(session: &SessionContext) -> Option<String> {
        if session.state.read().news == Self::default() {
            return None;
        }
        let news = session.state.update(|state| std::mem::take(&mut state.news)).ok()?;
        let open = Vec::from_iter(news.open.iter().filter(|finding| finding.is_still_open()));
        let mut parts = Vec::from_iter(news.tally().map(|tally| format!("{tally} in {}", some_of(&news.files))));
        if !open.is_empty() {
            let named = open.iter().map(|finding| format!("{} [{}]", finding.place, finding.rule.name()));
            parts.push(format!("still open: {}", some_of(&Vec::from_iter(named))));
        }
        if !news.marked.is_empty() {
            parts.push(format!("the agent marked {} to be kept unjudged", some_of(&news.marked)));
        }
        if !news.files.is_empty() || open.iter().any(|it| matches!(it.rule, Rule::LostReason | Rule::LostDirective)) {
            parts.push(format!("see {} or `comment-judge last`", session.changes_command()));
        }
        (!parts.is_empty()).then(|| printable_line(&parts.join("; ")))
    }

    /// "2 comments removed, 1 rewritten".
    fn tally(&self) -> Option<String> {
        match (self.removed, self.rewritten) {
            (0, 0) => None,
            (removed, 0) => Some(format!("{} removed", counted(removed, "comment"))),
            (0, rewritten) => Some(format!("{} rewritten", counted(rewritten, "comment"))),
            (removed, rewritten) => Some(format!("{} removed, {rewritten} rewritten", counted(removed, "comment"))),
        }
    }
}

fn some_of(names: &[String]) -> String {
    let named = names[..names.len().min(MAX_NAMED)].join(", ");
    if names.len() > MAX_NAMED { format!("{named} and {} more", names.len() - MAX_NAMED) } else { named }
}

impl OpenFinding {
    fn is_same_as(&self, other: &Self) -> bool {
        (self.rule, &self.file, &self.present, &self.absent) == (other.rule, &other.file, &other.present, &other.absent)
    }

    fn is_still_open(&self) -> bool {
        let Some(text) = code_now(Path::new(""), &self.file.to_string_lossy()).map(|text| letters(&text)) else {
            return false;
        };
        let is_there = |part: &String| text.contains(&letters(part));
        self.present.iter().all(is_there) && !self.absent.iter().any(is_there)
    }
}
