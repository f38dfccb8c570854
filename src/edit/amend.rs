//! Changing a call so that it writes the judged text. Every amended call is replayed before it is believed.

use std::ops::Range;

use super::{Edit, FileChange, Files, Matching, QuoteRule, Replacement, Trace, patch, replace};
use crate::fix::Refusal;
use crate::text::lines::whole_lines;
use crate::text::splice::{self, Splice};

impl Edit {
    /// `splices` holds, for each of `changes`, what is to change in its `after`.
    pub fn amended(
        &self,
        matching: Matching,
        files: &Files,
        changes: &[FileChange],
        splices: &[&[Splice]],
    ) -> Result<Self, Refusal> {
        let wanted: Vec<String> =
            changes.iter().zip(splices).map(|(change, splices)| splice::apply(&change.after, splices)).collect();
        let (Some(change), Some(text), Some(own)) = (changes.first(), wanted.first(), splices.first()) else {
            return Ok(self.clone());
        };
        if !matches!(self, Self::Patch { .. }) && change.existed && change.before == *text {
            return Err(Refusal::NothingLeft);
        }
        match self {
            Self::Write { path, .. } => Ok(Self::Write { path: path.clone(), content: text.clone() }),
            Self::Cell(cell) => Ok(Self::Cell(cell.spliced(own))),
            Self::Patch { text } => {
                Ok(Self::Patch { text: patch::amended(text, &[matching.patches], files, changes, splices)? })
            }
            Self::Replace { path, replacements } => {
                let before = change.existed.then_some(change.before.as_str());
                let gives_text = |candidate: &Vec<Replacement>| {
                    replace::replay(matching.quotes, before, candidate).is_ok_and(|replayed| replayed.text == *text)
                };
                let in_place = in_place(matching.quotes, change, replacements, own).filter(gives_text);
                let repeats = replacements
                    .iter()
                    .any(|replacement| replacement.all && change.before.matches(&replacement.old).nth(1).is_some());
                let replacements = in_place.or_else(|| widened(change, text).filter(|_| !repeats).find(gives_text));
                Ok(Self::Replace { path: path.clone(), replacements: replacements.ok_or(Refusal::Inexpressible)? })
            }
        }
    }
}

/// It changes no quote, so the host finds each one where it did before.
fn in_place(
    rule: QuoteRule,
    change: &FileChange,
    replacements: &[Replacement],
    splices: &[Splice],
) -> Option<Vec<Replacement>> {
    let Trace::Replacements(spans) = &change.trace else { return None };
    let amend = |(replacement, span): (&Replacement, Option<Range<usize>>)| {
        let inside: Vec<Splice> = span
            .iter()
            .flat_map(|span| splices.iter().filter_map(|splice| slid_into(span, splice, &change.after)))
            .collect();
        let Some(span) = span.filter(|_| !inside.is_empty()) else { return Some(replacement.clone()) };
        let mut new = splice::in_order_and_apart(&inside).then(|| splice::apply(&change.after[span], &inside))?;
        if !replacement.new.contains('\r') {
            new = new.replace("\r\n", "\n");
        }
        if replacement.all
            && rule == QuoteRule::Loose
            && ["$$", "$&", "$`", "$'"].iter().any(|pattern| new.contains(pattern))
        {
            new = new.replace('$', "$$");
        }
        Some(Replacement { new, ..replacement.clone() })
    };
    let amended: Vec<Replacement> = replacements.iter().zip(spans.clone()).map(amend).collect::<Option<_>>()?;
    Some(amended.into_iter().filter(|replacement| replacement.old != replacement.new).collect())
}

/// `splice` relative to `span`. Deleting "  // a\n" before "  b" equals deleting "// a\n  ", so a deletion may slide to fit.
fn slid_into(span: &Range<usize>, splice: &Splice, text: &str) -> Option<Splice> {
    let (bytes, mut cut) = (text.as_bytes(), splice.span.clone());
    if cut.end <= span.start || cut.start >= span.end {
        return None;
    }
    while splice.text.is_empty() && cut.start < span.start && bytes.get(cut.end) == Some(&bytes[cut.start]) {
        cut = cut.start + 1..cut.end + 1;
    }
    while splice.text.is_empty() && cut.end > span.end && cut.start > 0 && bytes[cut.start - 1] == bytes[cut.end - 1] {
        cut = cut.start - 1..cut.end - 1;
    }
    let fits = span.start <= cut.start && cut.end <= span.end && text.get(cut.clone()).is_some();
    fits.then(|| Splice::new(cut.start - span.start..cut.end - span.start, &splice.text))
}

/// One replacement from the old file straight to `text`, quoting more and more lines around what differs.
fn widened(change: &FileChange, text: &str) -> impl Iterator<Item = Vec<Replacement>> {
    let before = change.before.as_str();
    let differing = Splice::between(before, text);
    let bom = before.len() - crate::text::without_bom(before).len();
    [0, 80, 400, 2000, before.len()].into_iter().map(move |margin| {
        let start = before.floor_char_boundary(differing.span.start.saturating_sub(margin));
        let quoted =
            whole_lines(before, start..before.ceil_char_boundary((differing.span.end + margin).min(before.len())));
        let quoted = quoted.start.max(bom.min(differing.span.start))..quoted.end;
        let new =
            [&before[quoted.start..differing.span.start], &differing.text, &before[differing.span.end..quoted.end]]
                .concat();
        vec![Replacement { old: before[quoted].to_owned(), new, all: false }]
    })
}
