//! Which comments a change added. In doubt a comment is old, since old ones are never touched.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::comment::Comment;
use super::document::Document;
use super::language::Language;
use super::line_diff::LineDiff;
use super::live_code::LiveCode;
use super::placeholder;
use super::protect::Protection;
use super::recall::Recall;
use super::skip::Skip;
use super::source::Source;
use super::token::Shape;
use crate::text::lines::whole_lines;
use crate::text::splice::Splice;
use crate::text::words::{without_whitespace, word_set};

/// Each new comment is compared with at most this many old ones of its stretch.
const MAX_CANDIDATES: usize = 100;
/// A line this long that two comments share makes them one comment, however far apart they stand.
const TELLING_LINE_BYTES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Age {
    New,
    Old,
    LiveCode,
}

pub fn all_comments(source: &Source) -> Vec<Comment> {
    source.groups().into_iter().map(|group| Comment::new(source, group)).collect()
}

pub fn added_comments(document: &Document) -> Result<Vec<Comment>, Skip> {
    let after = document.new_source()?;
    let Some(before) = document.baseline()? else { return Ok(all_comments(after)) };
    let diff = LineDiff::between(before, after);
    let mut ages = vec![Age::New; after.tokens.len()];
    let gone = claim_unmoved(before, after, &diff, &mut ages);
    let gone = claim_moved(before, after, gone, &mut ages);
    let gone = claim_extended(before, after, &diff, gone, &mut ages);

    let runs = unclaimed(after, &ages);
    if !runs.is_empty() {
        let live = LiveCode::new(before, &diff);
        for run in runs.into_iter().flat_map(|run| live.runs_in(after, run)) {
            ages[run].fill(Age::LiveCode);
        }
    }
    let gone = GoneComments::new(gone.iter().map(|group| Gone::new(before, group, &diff)).collect());
    let mut comments: Vec<Comment> =
        unclaimed(after, &ages).into_iter().filter_map(|run| describe(after, run, &ages, &gone)).collect();
    placeholder::mark_by_loss(&mut comments, before, after, &diff);
    Ok(comments)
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

/// Marks old comments that were moved or re-wrapped, and gives the rest of `gone`.
fn claim_moved(before: &Source, after: &Source, gone: Vec<Range<usize>>, ages: &mut [Age]) -> Vec<Range<usize>> {
    let bodies: Vec<String> = gone.iter().map(|group| before.body_of(group)).collect();
    let mut recall = Recall::new(bodies.iter().map(String::as_str));
    let mut moved = HashSet::new();
    // Re-wrapping can turn one block into lines or join a protected line to prose, so protection cuts no run here.
    for run in after.runs(0..ages.len(), |a, b| ages[a] == ages[b]) {
        let mut start = run.start;
        while start < run.end && ages[start] == Age::New {
            let Some((end, index)) = recall.take_longest(after, start..run.end) else {
                start += 1;
                continue;
            };
            ages[start..end].fill(Age::Old);
            moved.insert(index);
            start = end;
        }
    }
    gone.into_iter().enumerate().filter(|(index, _)| !moved.contains(index)).map(|(_, group)| group).collect()
}

/// Marks old comments whose lines all still stand, with new ones between them, and gives the rest of `gone`.
fn claim_extended(
    before: &Source,
    after: &Source,
    diff: &LineDiff,
    gone: Vec<Range<usize>>,
    ages: &mut [Age],
) -> Vec<Range<usize>> {
    let words = |source: &Source, index: usize| without_whitespace(&source.body_of(&(index..index + 1)));
    let mut candidates: HashMap<String, Vec<usize>> = HashMap::new();
    for new in (0..ages.len()).filter(|&new| ages[new] == Age::New && after.tokens[new].shape == Shape::Line) {
        candidates.entry(words(after, new)).or_default().push(new);
    }
    let mut rest = Vec::new();
    for group in gone {
        let mut kept = Vec::new();
        let mut is_whole = true;
        for old in group.clone() {
            let line = words(before, old);
            let same_words = candidates.get(&line).into_iter().flatten().copied().filter(|new| ages[*new] == Age::New);
            let mut free = same_words.take(MAX_CANDIDATES).filter(|new| !kept.contains(new));
            let now_at = diff.same_line(before.tokens[old].line);
            let unmoved = free.clone().find(|&new| Some(after.tokens[new].line) == now_at);
            let has_words = line.contains(char::is_alphanumeric);
            let found = if has_words { unmoved.or_else(|| free.next()) } else { unmoved };
            kept.extend(found);
            is_whole &= found.is_some() || !has_words;
        }
        if !is_whole || kept.is_empty() {
            rest.push(group);
            continue;
        }
        for new in kept {
            ages[new] = Age::Old;
        }
    }
    rest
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

struct GoneComments {
    /// In the order of the file.
    all: Vec<Gone>,
    by_telling_line: HashMap<String, usize>,
}

impl GoneComments {
    fn new(all: Vec<Gone>) -> Self {
        let mut by_telling_line = HashMap::new();
        for (index, gone) in all.iter().enumerate() {
            let lines = gone.body.lines().map(without_whitespace);
            let telling = lines.filter(|line| line.len() >= TELLING_LINE_BYTES && line.contains(char::is_alphanumeric));
            by_telling_line.extend(telling.map(|line| (line, index)));
        }
        Self { all, by_telling_line }
    }

    /// Those that `comment`, which has these `lines` and `words`, may be a new version of.
    fn candidates(&self, comment: &Comment, lines: &[String], words: &HashSet<String>) -> Vec<&Gone> {
        let first = self.all.partition_point(|old| old.place.end < comment.line);
        let in_place = self.all[first..].iter().take_while(|old| old.place.start < comment.end_line);
        let sharing = lines.iter().filter_map(|line| self.by_telling_line.get(line)).map(|&index| &self.all[index]);
        let is_alike = |old: &&Gone| 5 * old.words.intersection(words).count() >= 4 * old.words.len().max(words.len());
        let moved = self.all.iter().take(MAX_CANDIDATES).filter(|old| !words.is_empty() && is_alike(old));
        in_place.take(MAX_CANDIDATES).chain(sharing.take(MAX_CANDIDATES)).chain(moved).collect()
    }
}

/// `None` when the run is only lines left over from an old comment.
fn describe(after: &Source, run: Range<usize>, ages: &[Age], gone: &GoneComments) -> Option<Comment> {
    let mut comment = Comment::new(after, run.clone());
    if ages[run.start] == Age::LiveCode {
        comment.protection = Some(Protection::LiveCode);
        return Some(comment);
    }
    let lines: Vec<String> = comment.body.lines().map(without_whitespace).filter(|line| !line.is_empty()).collect();
    let words = word_set(&comment.body);
    let mut best: Option<(usize, &Gone)> = None;
    for old in gone.candidates(&comment, &lines, &words) {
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
