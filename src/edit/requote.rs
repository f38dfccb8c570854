//! An agent's history keeps the comments it sent, so its next edit can quote lines that we never wrote.

use std::ops::Range;

use super::{Edit, Files, Matching, Replacement, forgiving, patch};
use crate::fix::{Action, Revision};
use crate::text::lines::{Lines, is_blank};
use crate::text::splice::{self, Splice};

impl Edit {
    /// With such quotes as the file has them. `revisions_of` gives what we changed at a path. `None` if nothing differs,
    /// or if a corrected quote could be found at a place that the agent did not mean.
    pub fn requoted<'a>(
        &self,
        matching: Matching,
        files: &Files,
        revisions_of: &dyn Fn(&str) -> Vec<&'a Revision>,
    ) -> Option<Self> {
        let requoted = match self {
            Self::Replace { path, replacements } => {
                let (text, revisions) = (text_of(files, path)?, revisions_of(path));
                let correct = |sent: &Replacement| {
                    let requoted =
                        revisions.iter().fold(sent.clone(), |requoted, revision| requote(requoted, revision));
                    (requoted == *sent || keeps_its_places(sent, &requoted.old, text, &revisions)).then_some(requoted)
                };
                Self::Replace {
                    path: path.clone(),
                    replacements: replacements.iter().map(correct).collect::<Option<_>>()?,
                }
            }
            Self::Patch { text } => Self::Patch { text: patch::requoted(text, matching.patches, files, revisions_of)? },
            Self::Write { .. } | Self::Cell(_) => return None,
        };
        (requoted != *self).then_some(requoted)
    }
}

pub(super) fn text_of<'a>(files: &'a Files, path: &str) -> Option<&'a str> {
    files.get(path)?.as_ref().ok()?.as_deref()
}

/// The comment may have been all that told one place from another. So `quote` may stand in `text` several times only
/// where we changed that comment each time.
fn keeps_its_places(sent: &Replacement, quote: &str, text: &str, revisions: &[&Revision]) -> bool {
    let places = forgiving::by_characters(text, &quote.replace("\r\n", "\n"), |c| c);
    if places.len() <= 1 {
        return true;
    }
    let quoted = revisions.iter().filter(|revision| requote(sent.clone(), revision).old != sent.old);
    let (revised, lines) = (Vec::from_iter(quoted.map(|revision| revision.line - 1)), Lines::new(text));
    let is_revised = |place: &Range<usize>| {
        // A comment that ended the quote stood on the line after it.
        let last = lines.line_at(place.end) + usize::from(!quote.ends_with('\n'));
        revised.iter().any(|line| (lines.line_at(place.start)..=last).contains(line))
    };
    sent.all && places.len() <= revised.len() && places.iter().all(is_revised)
}

/// One way in which a quote may hold a revision's lines, and what stands in their place.
struct Reading {
    sent: String,
    written: String,
    follows_code: bool,
    precedes_code: bool,
}

impl Reading {
    fn new(sent: &str, written: &str) -> Self {
        Self { sent: sent.to_owned(), written: written.to_owned(), follows_code: false, precedes_code: false }
    }

    /// Not where it is only a part of a line: the rest would become code, or join the next line.
    fn splices_in(&self, text: &str) -> Vec<Splice> {
        let stands_whole = |span: &Range<usize>| {
            let lead = text[..span.start].rsplit('\n').next().unwrap_or_default();
            let rest = text[span.end..].lines().next().unwrap_or_default();
            let starts_line = lead.is_empty() || is_blank(lead) && !is_blank(&self.written);
            (self.follows_code || self.sent.starts_with('\n') || starts_line)
                && (self.precedes_code || self.sent.ends_with('\n') || is_blank(rest))
        };
        let spans = text.match_indices(&self.sent).map(|(at, found)| at..at + found.len());
        spans.filter(stands_whole).map(|span| Splice::new(span, &self.written)).collect()
    }
}

fn requote(mut replacement: Replacement, revision: &Revision) -> Replacement {
    let is_quoted = |reading: &Reading| !is_blank(&reading.sent) && !reading.splices_in(&replacement.old).is_empty();
    let Some(reading) = readings(&replacement, revision).into_iter().find(is_quoted) else { return replacement };
    let Reading { sent, written, .. } = &reading;
    let leaves_indent = !sent.starts_with(char::is_whitespace)
        && written.is_empty()
        && sent.ends_with('\n')
        && revision.sent.starts_with([' ', '\t']);
    for text in [&mut replacement.old, &mut replacement.new] {
        let requoted = splice::apply(text, &reading.splices_in(text));
        let starts_mid_line = leaves_indent && text.starts_with(sent);
        *text = if starts_mid_line { requoted.trim_start_matches([' ', '\t']).to_owned() } else { requoted };
    }
    replacement
}

/// The fullest come first.
fn readings(replacement: &Replacement, revision: &Revision) -> Vec<Reading> {
    let (sent, written) = (revision.sent.replace("\r\n", "\n"), revision.written.replace("\r\n", "\n"));
    let mut readings = vec![Reading::new(&sent, &written)];
    if written.trim().is_empty() {
        readings.push(Reading::new(&format!("{}\n", sent.trim()), ""));
        readings.push(Reading::new(&format!("\n{}", sent.trim_end()), ""));
    } else {
        readings.push(Reading::new(sent.trim(), written.trim()));
        let differing = Splice::between(&sent, &written);
        let (cut, rest) = (&sent[differing.span.clone()], &sent[differing.span.end..]);
        if differing.text.is_empty() && revision.comments.iter().any(|comment| cut.contains(&comment.text)) {
            readings.push(Reading { follows_code: true, precedes_code: !is_blank(rest), ..Reading::new(cut, "") });
        }
    }
    for part in parts(&sent, &written, revision) {
        let is_held_by = |text: &str| match part.is_last_lines {
            true => text.trim_start().starts_with(part.sent.trim_start()),
            false => text.trim_end().ends_with(part.sent.trim_end()),
        };
        if !is_held_by(&replacement.old) || part.splits_a_comment && !is_held_by(&replacement.new) {
            continue;
        }
        if part.is_last_lines {
            readings.push(Reading::new(part.sent, part.written));
            readings.push(Reading::new(part.sent.trim_start(), part.written.trim_start()));
        } else {
            let on_its_line = |text: &str| format!("\n{text}").trim_end().to_owned();
            readings.push(Reading::new(&on_its_line(part.sent), &on_its_line(part.written)));
        }
    }
    readings
}

/// Some of a revision's lines as they were sent, and what stands in their place.
pub(super) struct Part<'a> {
    pub sent: &'a str,
    pub written: &'a str,
    /// A quote can hold the last lines alone only at its start, and the first lines only at its end.
    pub is_last_lines: bool,
    /// An edit of such lines would write half a comment, so they are corrected only where they stay as they are.
    pub splits_a_comment: bool,
}

/// A revision may hold several comments, and a quote may start or end among them. The longest parts come first.
pub(super) fn parts<'a>(sent: &'a str, written: &'a str, revision: &Revision) -> Vec<Part<'a>> {
    let removed = || revision.comments.iter().filter(|comment| comment.action == Action::Remove);
    let is_removed = |part: &str| part.lines().all(|line| removed().any(|comment| comment.text.contains(line.trim())));
    let mut parts = Vec::new();
    for (line_end, _) in sent.match_indices('\n') {
        let (first, last) = sent.split_at(line_end + 1);
        let is_whole = |text: String| first.contains(&text) || last.contains(&text);
        let splits_a_comment = || !revision.comments.iter().all(|comment| is_whole(comment.text.replace("\r\n", "\n")));
        for (sent, rest, is_last_lines) in [(last, first, true), (first, last, false)] {
            if !sent.trim().is_empty() && !rest.is_empty() && (is_removed(sent) || is_removed(rest)) {
                let written = if is_removed(sent) { "" } else { written };
                parts.push(Part { sent, written, is_last_lines, splits_a_comment: splits_a_comment() });
            }
        }
    }
    parts.sort_by_key(|part| std::cmp::Reverse(part.sent.len()));
    parts
}
