//! Code that was live before a change commented it out.

use std::collections::HashSet;
use std::ops::Range;

use super::line_diff::LineDiff;
use super::source::Source;
use super::token::{Place, Shape, Token};
use crate::text::words::Wording;

pub struct LiveCode {
    lost: HashSet<Wording>,
    all: HashSet<Wording>,
}

impl LiveCode {
    pub fn new(before: &Source, diff: &LineDiff) -> Self {
        let wordings = |line: usize| {
            let code = Wording::new(&before.code_in(before.lines.span(line)));
            (code != Wording::default()).then(|| [code, Wording::new(before.line(line))])
        };
        let lost: HashSet<Wording> = diff.lost_lines().filter_map(wordings).flatten().collect();
        let lines = if lost.is_empty() { 0 } else { before.lines.count() };
        Self { all: (0..lines).filter_map(wordings).flatten().collect(), lost }
    }

    /// The runs among `tokens` that hold such code.
    pub fn runs_in(&self, after: &Source, tokens: Range<usize>) -> Vec<Range<usize>> {
        if self.lost.is_empty() {
            return Vec::new();
        }
        let holds = |known: &HashSet<Wording>, index: usize| {
            readings(after, &after.tokens[index]).iter().any(|line| known.contains(line))
        };
        let is_blank = |index: usize| after.text[after.tokens[index].inner.clone()].trim().is_empty();
        // A diff can pair a commented-out `}` with another one, so a run grows over any line that the old text had.
        let mut runs =
            after.runs(tokens, |a, b| (holds(&self.all, a) || is_blank(a)) == (holds(&self.all, b) || is_blank(b)));
        runs.retain(|run| run.clone().any(|index| holds(&self.lost, index)));
        runs
    }
}

/// The lines of code that the token could have been made from.
fn readings(source: &Source, token: &Token) -> Vec<Wording> {
    let inner = &source.text[token.inner.clone()];
    let mut readings: Vec<Wording> = inner.lines().map(Wording::new).collect();
    if token.shape == Shape::Block {
        readings.extend(token.body_lines(&source.text).into_iter().map(Wording::new));
    }
    if token.place != Place::Alone {
        let rest = &source.text[token.span.end..source.lines.start(token.end_line + 1)];
        readings.push(Wording::new(source.lead(token)).then(inner).then(rest));
    }
    readings
}
