//! An agent can exempt its own comment with `judge:keep`, as it can silence any linter. The person hears of it.

use super::note::quoted;
use crate::engine::{Outcome, Review};
use crate::syntax::{Comment, Protection, has_keep_marker};
use crate::text::counted;
use crate::text::escape::printable_line;

pub fn notice_of_marked(review: &Review) -> Option<String> {
    let marked = review.comments().filter(|(judged, _)| judged.outcome == Outcome::Protected(Protection::MarkedKeep));
    let is_newly_marked = |comment: &&Comment| !comment.earlier.as_deref().is_some_and(has_keep_marker);
    let marked: Vec<&Comment> = marked.map(|(judged, _)| &judged.comment).filter(is_newly_marked).collect();
    let first = marked.first()?;
    Some(format!(
        "the agent marked {} to be kept unjudged: {}:{} {}",
        counted(marked.len(), "comment"),
        printable_line(&first.path),
        first.line,
        quoted(&first.text)
    ))
}
