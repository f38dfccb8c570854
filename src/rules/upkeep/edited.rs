//! A text before and after a change, split into code and comments without a parser. Most changes end here.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::OnceLock;

use super::tokens::{LineToken, tokens};
use crate::syntax::{Feature, Language, LineDiff};
use crate::text::without_bom;

const EMBEDDED_MARKERS: [(&str, &str); 2] = [("//", ""), ("/*", "*/")];
const DOCSTRING_MARKERS: [(&str, &str); 2] = [("\"\"\"", "\"\"\""), ("'''", "'''")];

pub struct EditedText<'a> {
    pub path: &'a str,
    pub language: &'static Language,
    pub before: &'a str,
    pub after: &'a str,
    old: OnceLock<Vec<EditedLine<'a>>>,
    new: OnceLock<Vec<EditedLine<'a>>>,
    diff: OnceLock<LineDiff>,
    added: OnceLock<HashSet<usize>>,
    old_comments: OnceLock<HashSet<&'a str>>,
    new_comments: OnceLock<HashSet<&'a str>>,
    passages: OnceLock<Vec<Range<usize>>>,
}

/// The split is a guess, which a string that spans lines can mislead.
pub struct EditedLine<'a> {
    pub text: &'a str,
    pub code: &'a str,
    /// With its markers.
    pub comment: &'a str,
    tokens: OnceLock<Vec<LineToken<'a>>>,
}

impl<'a> EditedLine<'a> {
    pub fn tokens(&self) -> &[LineToken<'a>] {
        self.tokens.get_or_init(|| tokens(self.code))
    }

    pub fn is_only_comment(&self) -> bool {
        self.code.is_empty() && !self.comment.is_empty()
    }
}

impl<'a> EditedText<'a> {
    pub fn new(path: &'a str, language: &'static Language, before: &'a str, after: &'a str) -> Self {
        Self {
            path,
            language,
            before,
            after,
            old: OnceLock::new(),
            new: OnceLock::new(),
            diff: OnceLock::new(),
            added: OnceLock::new(),
            old_comments: OnceLock::new(),
            new_comments: OnceLock::new(),
            passages: OnceLock::new(),
        }
    }

    pub fn old_lines(&self) -> &[EditedLine<'a>] {
        self.old.get_or_init(|| split(self.language, self.before))
    }

    pub fn new_lines(&self) -> &[EditedLine<'a>] {
        self.new.get_or_init(|| split(self.language, self.after))
    }

    pub fn diff(&self) -> &LineDiff {
        let trimmed = |text: &'a str| without_bom(text).lines().map(str::trim).collect::<Vec<_>>();
        self.diff.get_or_init(|| LineDiff::between_lines(&trimmed(self.before), &trimmed(self.after)))
    }

    pub fn added_lines(&self) -> impl Iterator<Item = usize> {
        self.diff().changes().flat_map(|(_, new)| new)
    }

    pub fn adds_a_line_in(&self, lines: &Range<usize>) -> bool {
        let added = self.added.get_or_init(|| self.added_lines().collect());
        lines.clone().any(|line| added.contains(&line))
    }

    /// On both sides together.
    pub fn changed_lines_of_code(&self) -> usize {
        let old = self.diff().lost_lines().map(|line| &self.old_lines()[line]);
        let new = self.added_lines().map(|line| &self.new_lines()[line]);
        old.chain(new).filter(|line| line.code.contains(char::is_alphanumeric)).count()
    }

    pub fn comments_in(&self, lines: Range<usize>) -> impl Iterator<Item = &'a str> {
        let lines = self.new_lines().iter().take(lines.end).skip(lines.start);
        lines.map(|line| line.comment).filter(|comment| !comment.is_empty())
    }

    /// Whether an old line's comment is just this one.
    pub fn had_comment(&self, comment: &str) -> bool {
        self.old_comments.get_or_init(|| self.old_lines().iter().map(|line| line.comment).collect()).contains(comment)
    }

    /// The same for the new lines.
    pub fn has_comment(&self, comment: &str) -> bool {
        self.new_comments.get_or_init(|| self.comments_in(0..usize::MAX).collect()).contains(comment)
    }

    /// Runs of new lines that hold comments. A blank line between two does not part them.
    pub fn passages(&self) -> impl Iterator<Item = Range<usize>> {
        self.passages.get_or_init(|| passages(self.new_lines())).iter().cloned()
    }

    /// The changed old lines whose comment is not among `moved`.
    pub fn lines_losing_comments(&self, moved: &HashSet<&str>) -> Vec<usize> {
        if self.before.is_empty() {
            return Vec::new();
        }
        let is_lost = |comment: &str| comment.contains(char::is_alphabetic) && !moved.contains(comment);
        self.diff().lost_lines().filter(|&line| is_lost(self.old_lines()[line].comment)).collect()
    }
}

fn passages(lines: &[EditedLine]) -> Vec<Range<usize>> {
    let mut passages: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for (number, line) in lines.iter().enumerate() {
        if line.comment.is_empty() {
            is_open &= line.code.is_empty();
            continue;
        }
        match passages.last_mut() {
            Some(passage) if is_open => passage.end = number + 1,
            _ => passages.push(number..number + 1),
        }
        is_open = true;
    }
    passages
}

fn split<'a>(language: &Language, text: &'a str) -> Vec<EditedLine<'a>> {
    let mut markers: Vec<(&str, &str)> = language.forms.iter().map(|form| (form.open, form.close)).collect();
    if language.has(Feature::Markup) {
        markers.extend(EMBEDDED_MARKERS);
    }
    if language.docstrings {
        markers.extend(DOCSTRING_MARKERS);
    }
    markers.retain(|(open, _)| text.contains(open));
    let mut lines = Vec::new();
    let mut awaited = "";
    for text in without_bom(text).lines() {
        let (mut start, mut inside) = (0, 0);
        if awaited.is_empty() {
            (start, inside, awaited) = find_opener(text, &markers).unwrap_or((text.len(), text.len(), ""));
        }
        let mut end = text.len();
        if !awaited.is_empty()
            && let Some(at) = text[inside..].find(awaited)
        {
            end = inside + at + awaited.len();
            awaited = "";
        }
        let code = if text[..start].trim().is_empty() { &text[end..] } else { &text[..start] };
        lines.push(EditedLine { text, code: code.trim(), comment: text[start..end].trim(), tokens: OnceLock::new() });
    }
    lines
}

/// Where the first marker outside quotes starts and ends, and what closes it.
fn find_opener(line: &str, markers: &[(&str, &'static str)]) -> Option<(usize, usize, &'static str)> {
    if !markers.iter().any(|(open, _)| line.contains(open)) {
        return None;
    }
    let mut quoted_until = 0;
    for (at, c) in line.char_indices() {
        if at < quoted_until || c.is_alphanumeric() || c == ' ' {
            continue;
        }
        let (before, rest) = line.split_at(at);
        let is_glued = c == '#' && before.ends_with(['$', '{', '.']) || c == '/' && before.ends_with([':', '\\']);
        let opening = markers.iter().filter(|(open, _)| rest.starts_with(open) && !rest.starts_with("/**/"));
        if let Some((open, close)) = opening.max_by_key(|(open, _)| open.len()).filter(|_| !is_glued) {
            return Some((at, at + open.len(), close));
        }
        // An apostrophe after `<` or `&` opens a lifetime.
        let is_quote = matches!(c, '"' | '`') || c == '\'' && !before.ends_with(['<', '&']);
        if is_quote && let Some(length) = rest[1..].find(c) {
            quoted_until = at + length + 2;
        }
    }
    None
}
