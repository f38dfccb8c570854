//! An agent's history keeps the comments it sent, so its next edit can quote lines that we never wrote.

use super::{Edit, Matching, Replacement, patch};
use crate::fix::{Action, Revision};
use crate::text::splice::Splice;

impl Edit {
    /// With such quotes as the file has them. `revisions_of` gives what we changed at a path; `None` if nothing differs.
    pub fn requoted<'a>(&self, matching: Matching, revisions_of: &dyn Fn(&str) -> Vec<&'a Revision>) -> Option<Self> {
        let requoted = match self {
            Self::Replace { path, replacements } => {
                let revisions = revisions_of(path);
                let correct = |replacement: &Replacement| {
                    revisions.iter().fold(replacement.clone(), |requoted, revision| requote(requoted, revision))
                };
                Self::Replace { path: path.clone(), replacements: replacements.iter().map(correct).collect() }
            }
            Self::Patch { text } => Self::Patch { text: patch::requoted(text, matching.patches, revisions_of)? },
            Self::Write { .. } | Self::Cell(_) => return None,
        };
        (requoted != *self).then_some(requoted)
    }
}

fn requote(mut replacement: Replacement, revision: &Revision) -> Replacement {
    let (sent, written) = (revision.sent.replace("\r\n", "\n"), revision.written.replace("\r\n", "\n"));
    let differing = Splice::between(&sent, &written);
    let mut readings = vec![(sent.clone(), written.clone())];
    if written.trim().is_empty() {
        readings
            .extend([(format!("{}\n", sent.trim()), String::new()), (format!("\n{}", sent.trim_end()), String::new())]);
    } else {
        readings.push((sent.trim().to_owned(), written.trim().to_owned()));
        let cut = &sent[differing.span];
        readings.extend(
            (differing.text.is_empty() && revision.comments.iter().any(|comment| cut.contains(&comment.text)))
                .then(|| (cut.to_owned(), String::new())),
        );
    }
    for part in parts(&sent, &written, revision) {
        if part.is_last_lines && replacement.old.trim_start().starts_with(part.sent.trim_start()) {
            readings.push((part.sent.to_owned(), part.written.to_owned()));
            readings.push((part.sent.trim_start().to_owned(), part.written.trim_start().to_owned()));
        } else if !part.is_last_lines && replacement.old.trim_end().ends_with(part.sent.trim_end()) {
            let on_its_line = |text: &str| format!("\n{text}").trim_end().to_owned();
            readings.push((on_its_line(part.sent), on_its_line(part.written)));
        }
    }
    if let Some((sent, written)) =
        readings.iter().find(|(sent, _)| !sent.trim().is_empty() && replacement.old.contains(sent))
    {
        let starts_mid_line = |text: &str| {
            !sent.starts_with(char::is_whitespace)
                && written.is_empty()
                && sent.ends_with('\n')
                && text.starts_with(sent)
        };
        for text in [&mut replacement.old, &mut replacement.new] {
            let requoted = text.replace(sent, written);
            *text = if starts_mid_line(text) && revision.sent.starts_with([' ', '\t']) {
                requoted.trim_start_matches([' ', '\t']).to_owned()
            } else {
                requoted
            };
        }
    }
    replacement
}

/// Some of a revision's lines as they were sent, and what stands in their place.
pub(super) struct Part<'a> {
    pub sent: &'a str,
    pub written: &'a str,
    /// A quote can hold the last lines alone only at its start, and the first lines only at its end.
    pub is_last_lines: bool,
}

/// A revision may hold several comments, and a quote may start or end among them. The longest parts come first.
pub(super) fn parts<'a>(sent: &'a str, written: &'a str, revision: &Revision) -> Vec<Part<'a>> {
    let removed = || revision.comments.iter().filter(|comment| comment.action == Action::Remove);
    let is_removed = |part: &str| part.lines().all(|line| removed().any(|comment| comment.text.contains(line.trim())));
    let mut parts = Vec::new();
    for (line_end, _) in sent.match_indices('\n') {
        let (first, last) = sent.split_at(line_end + 1);
        for (sent, rest, is_last_lines) in [(last, first, true), (first, last, false)] {
            if !sent.trim().is_empty() && !rest.is_empty() && (is_removed(sent) || is_removed(rest)) {
                parts.push(Part { sent, written: if is_removed(sent) { "" } else { written }, is_last_lines });
            }
        }
    }
    parts.sort_by_key(|part| std::cmp::Reverse(part.sent.len()));
    parts
}
