//! Which comments a change added. In doubt a comment is old, since old ones are never touched.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::comment::Comment;
use super::language::Language;
use super::line_diff::LineDiff;
use super::live_code::LiveCode;
use super::protect::Protection;
use super::recall::{Known, Recall};
use super::skip::Skip;
use super::source::Source;
use crate::analysis::text::lines::whole_lines;
use crate::analysis::text::splice::Splice;
use crate::analysis::text::words::{without_whitespace, word_set};

/// In one rewritten stretch, each new comment is compared with at most this many old ones.
const MOST_CANDIDATES: usize = 100;

#[derive(Debug, Default)]
pub struct Added {
    pub comments: Vec<Comment>,
    /// Comments that left this file, and may have moved to another.
    pub departed: Vec<Known>,
}

#[derive(Clone, Copy, PartialEq)]
enum Age {
    New,
    Old,
    LiveCode,
}

pub fn all_comments(source: &Source) -> Vec<Comment> {
    source.groups().into_iter().map(|group| Comment::new(source, group)).collect()
}

/// `elsewhere` holds comments of other files, which are old too.
pub fn added_comments(before: &str, after: &Source, elsewhere: &Recall) -> Result<Added, Skip> {
    let mut ages = vec![Age::New; after.tokens.len()];
    if before.trim().is_empty() {
        claim_known(after, &mut ages, |tokens| elsewhere.longest(after, tokens).map(|found| found.0));
        let comments = unclaimed(after, &ages).into_iter().map(|run| Comment::new(after, run)).collect();
        return Ok(Added { comments, departed: Vec::new() });
    }
    let before = after.with_text(before)?;
    let diff = LineDiff::between(&before, after);
    let mut gone = claim_unmoved(&before, after, &diff, &mut ages);
    let known: Vec<Known> = gone.iter().map(|group| Known::anywhere(&before, group)).collect();
    let (mut recall, mut moved) = (Recall::new(&known), HashSet::new());
    claim_known(after, &mut ages, |tokens| {
        let (end, wording) = recall.longest(after, tokens)?;
        moved.insert(recall.take(wording)?);
        Some(end)
    });
    claim_known(after, &mut ages, |tokens| elsewhere.longest(after, tokens).map(|found| found.0));
    gone = gone.into_iter().enumerate().filter(|(index, _)| !moved.contains(index)).map(|(_, group)| group).collect();

    let runs = unclaimed(after, &ages);
    if !runs.is_empty() {
        let live = LiveCode::new(&before, &diff);
        for run in runs.into_iter().flat_map(|run| live.runs_in(after, run)) {
            ages[run].fill(Age::LiveCode);
        }
    }
    let gone: Vec<Gone> = gone.iter().map(|group| Gone::new(&before, group, &diff)).collect();
    let comments = unclaimed(after, &ages).into_iter().filter_map(|run| describe(after, run, &ages, &gone)).collect();
    Ok(Added { comments, departed: gone.into_iter().map(|gone| Known { body: gone.body, beside: None }).collect() })
}

/// Marks old comments that stand whole where they stood, and gives those that do not.
fn claim_unmoved(before: &Source, after: &Source, diff: &LineDiff, ages: &mut [Age]) -> Vec<Range<usize>> {
    let mut by_line: HashMap<usize, Vec<usize>> = HashMap::new();
    for (index, token) in after.tokens.iter().enumerate() {
        by_line.entry(token.line).or_default().push(index);
    }
    let mut gone = Vec::new();
    for group in before.groups() {
        let is_here = |start: usize| {
            let same = |(old, new): (usize, usize)| {
                ages.get(new) == Some(&Age::New)
                    && after.tokens[new].text(&after.text).trim() == before.tokens[old].text(&before.text).trim()
                    && diff.same_line(before.tokens[old].line) == Some(after.tokens[new].line)
            };
            group.clone().zip(start..).all(same)
        };
        let on_line = diff.same_line(before.tokens[group.start].line).and_then(|line| by_line.get(&line));
        match on_line.and_then(|tokens| tokens.iter().copied().find(|&start| is_here(start))) {
            Some(start) => ages[start..start + group.len()].fill(Age::Old),
            None => gone.push(group),
        }
    }
    gone
}

/// `known_until` gives the end of the known comment that its tokens start with.
fn claim_known(after: &Source, ages: &mut [Age], mut known_until: impl FnMut(Range<usize>) -> Option<usize>) {
    // Re-wrapping can turn one block into lines or join a protected line to prose, so protection cuts no run here.
    for run in after.runs(0..ages.len(), |a, b| ages[a] == ages[b]) {
        let mut start = run.start;
        while start < run.end && ages[start] == Age::New {
            let end = known_until(start..run.end);
            ages[start..end.unwrap_or(start)].fill(Age::Old);
            start = end.unwrap_or(start + 1);
        }
    }
}

fn unclaimed(after: &Source, ages: &[Age]) -> Vec<Range<usize>> {
    let class = |index: usize| (ages[index], after.tokens[index].protection.is_some());
    let mut runs = after.runs(0..ages.len(), |a, b| class(a) == class(b));
    runs.retain(|run| ages[run.start] != Age::Old);
    runs
}

/// An old comment that no longer stands whole.
struct Gone {
    body: String,
    words: HashSet<String>,
    /// The new lines in its place, with one to spare on either side.
    place: Range<usize>,
}

impl Gone {
    fn new(before: &Source, group: &Range<usize>, diff: &LineDiff) -> Self {
        let body = before.body_of(group);
        let start = diff.place_of(before.tokens[group.start].line).start;
        let end = diff.place_of(before.tokens[group.end - 1].end_line).end;
        Self { words: word_set(&body), body, place: start.saturating_sub(1)..end + 1 }
    }
}

/// `None` when the run is only lines left over from an old comment.
fn describe(after: &Source, run: Range<usize>, ages: &[Age], gone: &[Gone]) -> Option<Comment> {
    let mut comment = Comment::new(after, run.clone());
    if ages[run.start] == Age::LiveCode {
        comment.protection = Some(Protection::LiveCode);
        return Some(comment);
    }
    let first = gone.partition_point(|old| old.place.end < comment.line);
    let in_place = || gone[first..].iter().take_while(|old| old.place.start < comment.end_line).take(MOST_CANDIDATES);
    let lines: Vec<String> = comment.body.lines().map(without_whitespace).filter(|line| !line.is_empty()).collect();
    let words = word_set(&comment.body);
    let mut best: Option<(usize, &Gone)> = None;
    for old in in_place() {
        let old_lines: HashSet<String> = old.body.lines().map(without_whitespace).collect();
        let kept_lines = lines.iter().filter(|line| old_lines.contains(*line)).count();
        if kept_lines == lines.len() {
            return None;
        }
        let shared = old.words.intersection(&words).count();
        let is_same_comment = kept_lines > 0 || shared > 0 && shared * 2 >= old.words.len().min(words.len().max(4));
        if is_same_comment && best.is_none_or(|(most, _)| shared > most) {
            best = Some((shared, old));
        }
    }
    comment.earlier = best.map(|(_, old)| old.body.clone());
    Some(comment)
}

/// Without parsing: whether the lines that differ could hold a comment, in the old text and in the new.
pub fn may_touch_comments(language: &Language, before: &str, after: &str) -> (bool, bool) {
    let change = Splice::between(before, after);
    let may_hold = |text: &str, span: Range<usize>| {
        let lines = whole_lines(text, span);
        let (above, changed) = (&text[..lines.start], &text[lines]);
        let embeds_others = language.has(super::Feature::Markup);
        let forms = language.forms.iter().map(|form| (form.open.trim_start_matches('{'), form.close));
        let embedded = [("//", ""), ("/*", "*/")].into_iter().filter(|_| embeds_others);
        let in_comment = forms.chain(embedded).any(|(open, close)| {
            changed.contains(open)
                || !close.is_empty() && (changed.contains(close) || above.rfind(open) > above.rfind(close))
        });
        let in_docstring = || {
            ["\"\"\"", "'''"].iter().any(|quote| changed.contains(quote) || above.matches(quote).count() % 2 == 1)
                || changed
                    .lines()
                    .map(str::trim)
                    .any(|line| line.starts_with(['"', '\'']) && line.ends_with(['"', '\'']))
        };
        in_comment || language.docstrings && in_docstring()
    };
    (may_hold(before, change.span.clone()), may_hold(after, change.new_span()))
}
