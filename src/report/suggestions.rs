//! Fixes as replacements of whole lines, for the formats that let a reader apply them one by one.

use std::collections::HashMap;

use crate::engine::{self, FileReview, Finding, Review};
use crate::syntax::{Document, Documents};
use crate::text::lines::{Lines, whole_lines, without_line_end};
use crate::text::splice::{self, Splice};

/// No two overlap, and all together give what `--fix --unsafe-fixes` writes. So where neighbouring comments go as one
/// change, the first has it.
#[derive(Default)]
pub struct Suggestions(HashMap<(String, usize), Suggestion>);

pub struct Suggestion {
    /// Counting from 1.
    pub line: usize,
    pub end_line: usize,
    /// False for the last line of a file that ends without one.
    pub replaces_line_end: bool,
    /// Whole lines.
    pub text: String,
}

impl Suggestions {
    pub fn new(documents: &Documents, review: &Review) -> Self {
        let has_fix = |&index: &usize| review.files[index].findings.iter().any(|finding| finding.fix.is_some());
        let files = Vec::from_iter((0..review.files.len()).filter(has_fix));
        let by_file = documents.map_some(&files, |index, document| in_file(document, &review.files[index]));
        Self(by_file.into_iter().flatten().collect())
    }

    pub fn of(&self, finding: &Finding) -> Option<&Suggestion> {
        finding.fix.as_ref().and(self.0.get(&(finding.at.path.clone(), finding.at.span.start)))
    }
}

fn in_file(document: &Document, file: &FileReview) -> Vec<((String, usize), Suggestion)> {
    let text = &document.after;
    let Some(Ok(source)) = file.is_of(text).then(|| document.new_source()) else { return Vec::new() };
    let (lines, splices) = (Lines::new(text), engine::splices_of_all_fixes(source, file));
    let mut fixable = file.findings.iter().filter(|it| it.is_fixable_on_request()).peekable();
    let mut suggestions = Vec::new();
    for Splice { span, text: new } in without_lone_blank_lines(text, splice::by_whole_lines(text, &splices)) {
        let within = Vec::from_iter(std::iter::from_fn(|| fixable.next_if(|it| it.at.span.start < span.end)));
        let suggestion = Suggestion {
            line: lines.line_at(span.start) + 1,
            end_line: lines.line_at(span.end.saturating_sub(1)) + 1,
            replaces_line_end: text[span].ends_with('\n'),
            text: new,
        };
        suggestions.extend(within.first().map(|first| ((file.path.clone(), first.at.span.start), suggestion)));
    }
    suggestions
}

/// A forge reads a suggestion of one empty line as a deletion, so such a change takes in the next line.
fn without_lone_blank_lines(text: &str, changes: Vec<Splice>) -> Vec<Splice> {
    let is_lone_blank = |change: &Splice| !change.text.is_empty() && without_line_end(&change.text).is_empty();
    let mut joined: Vec<Splice> = Vec::new();
    for change in changes {
        match joined.last_mut().filter(|last| is_lone_blank(last) && last.span.end == change.span.start) {
            Some(last) => {
                *last = Splice::new(last.span.start..change.span.end, format!("{}{}", last.text, change.text))
            }
            None => joined.push(change),
        }
    }
    for change in joined.iter_mut().filter(|change| is_lone_blank(change)) {
        let end = whole_lines(text, change.span.end..change.span.end).end.max(change.span.end);
        change.text += &text[change.span.end..end];
        change.span.end = end;
    }
    joined
}
