//! Old comments that still give a number, name, parameter or path as it was before the change.

use std::ops::Range;

use super::edited::EditedText;
use super::stale_numbers;
use super::swaps::{AlteredLine, Swap, altered_lines};
use super::tokens::{LineTokenKind, is_path_char};
use crate::rules::rot::definition::defines;
use crate::rules::rot::mention::{self, is_compound};
use crate::rules::rot::prose::{documented_go_name, sentences, words};
use crate::rules::rot::{numbers, parameters};
use crate::syntax::language::Parsing;
use crate::syntax::{Comment, Place, Shape, Source, all_comments};
use crate::text::{clip, find_word};

/// How far a comment's code can reach, and a docstring's signature.
const MAX_LINES_APART: usize = 40;
/// A comment speaks most surely of this many of its first lines of code.
const ADJACENT_LINES: usize = 3;
const MAX_SHORT_WORDS: usize = 25;
const MIN_NAME_BYTES: usize = 3;
const MAX_CODE_CHARS: usize = 100;
const DEFAULTS: [&str; 3] = ["defaults to ", "default is ", "default: "];

pub struct Stale {
    pub comment: Comment,
    /// As the comment gives it.
    pub value: String,
    pub reason: String,
    /// The line that is at odds with it.
    pub code: String,
}

impl Stale {
    /// By the audit's checks, which need no earlier version.
    pub fn by_its_own_code(source: &Source, comment: &Comment) -> Option<Self> {
        let code = comment.context.subject.lines().next().filter(|_| comment.is_prose())?;
        let may_give_it = code.contains('=') && stale_numbers::may_give_a_number(&comment.body);
        let by_number = may_give_it.then(|| numbers::contradiction(source, comment)).flatten();
        let (value, reason) = by_number.or_else(|| {
            let (names, signature) = parameters::undeclared(source, comment)?;
            Some(((*names.first()?).to_owned(), parameters::describe(&names, &signature)))
        })?;
        Some(Self { comment: comment.clone(), value, reason, code: code.to_owned() })
    }
}

/// What a change altered within reach of a comment that may give it.
pub struct Suspects<'a> {
    before: &'a str,
    lines: Vec<AlteredLine<'a>>,
    /// Words that left the code, with the new line where each stood.
    parameters: Vec<(usize, &'a str)>,
}

impl<'a> Suspects<'a> {
    /// Parses nothing and compiles no regular expression.
    pub fn find(text: &'a EditedText) -> Option<Self> {
        let is_prose = !matches!(text.language.parsing, Parsing::Grammar(_));
        if is_prose || text.before.is_empty() || text.comments_in(0..usize::MAX).next().is_none() {
            return None;
        }
        let mut lines = altered_lines(text);
        lines.retain(|line| may_be_given(text, line));
        let parameters = departed_parameters(text);
        if lines.is_empty() && parameters.is_empty() {
            None
        } else {
            Some(Self { before: text.before, lines, parameters })
        }
    }

    /// The names that `confirm` may ask about.
    pub fn replaced_names(&self) -> impl Iterator<Item = &str> {
        let swaps = self.lines.iter().flat_map(|line| &line.swaps);
        swaps.filter(|swap| swap.kind == LineTokenKind::Name).map(|swap| swap.old)
    }

    /// `source` is the new text. `is_in_code` says whether any changed file's code still holds a name.
    pub fn confirm(&self, source: &Source, is_in_code: &dyn Fn(&str) -> bool) -> Vec<Stale> {
        let mut found = Vec::new();
        for comment in all_comments(source).into_iter().filter(Comment::is_prose) {
            let reach = lines_described(source, &comment);
            let by_parameter = self.parameter(source, &comment, &reach).map(|found| (found, source.line(reach.start)));
            let by_line = || {
                self.lines.iter().find_map(|line| Some((outdated_by(line, &comment, &reach, is_in_code)?, line.new)))
            };
            if let Some(((value, reason), code)) = by_parameter.or_else(by_line)
                && self.is_old(&comment, &value)
            {
                found.push(Stale { comment, value, reason, code: code.to_owned() });
            }
        }
        found
    }

    fn parameter(&self, source: &Source, comment: &Comment, reach: &Range<usize>) -> Option<(String, String)> {
        if !self.parameters.iter().any(|(line, _)| reach.contains(line)) {
            return None;
        }
        let (mut names, signature) = parameters::undeclared(source, comment)?;
        let mut code = reach.clone().filter(|&line| source.line(line).contains('('));
        let last_line = code.next().unwrap_or(reach.start) + signature.lines().count();
        names.retain(|name| {
            self.parameters.iter().any(|(line, gone)| gone == name && (reach.start..=last_line).contains(line))
        });
        Some(((*names.first()?).to_owned(), parameters::describe(&names, &signature)))
    }

    /// Whether the words that give `value` were there before the change.
    fn is_old(&self, comment: &Comment, value: &str) -> bool {
        let start = value.split(' ').next().unwrap_or(value);
        comment.body.lines().filter(|line| line.contains(start)).all(|line| self.before.contains(line.trim()))
    }
}

fn within_reach(text: &EditedText, line: usize) -> Range<usize> {
    let below = if text.language.docstrings { MAX_LINES_APART } else { 1 };
    line.saturating_sub(MAX_LINES_APART)..line + below
}

fn may_be_given(text: &EditedText, line: &AlteredLine) -> bool {
    let near = || text.comments_in(within_reach(text, line.number));
    let is_given = |swap: &Swap| match swap.kind {
        LineTokenKind::Name if swap.old.len() < MIN_NAME_BYTES => false,
        LineTokenKind::Name if is_compound(swap.old) => {
            text.comments_in(0..usize::MAX).any(|said| holds(said, swap.old))
        }
        LineTokenKind::Name => near().any(|said| holds(said, swap.old)),
        LineTokenKind::Path => near().any(|said| old_path_in(said, swap).is_some()),
        LineTokenKind::Number | LineTokenKind::Sign => false,
    };
    stale_numbers::changes_an_amount(line) && near().any(stale_numbers::may_give_a_number)
        || line.swaps.iter().any(is_given)
}

fn departed_parameters<'a>(text: &'a EditedText) -> Vec<(usize, &'a str)> {
    let mut departed = Vec::new();
    for (olds, news) in text.diff().changes().filter(|(olds, _)| !olds.is_empty()) {
        let near: Vec<&str> = text.comments_in(within_reach(text, news.start)).collect();
        if !near.iter().any(|said| parameters::may_be_documented_in(said)) {
            continue;
        }
        let signature = text.old_lines()[olds].iter().take(MAX_LINES_APART);
        for name in signature.flat_map(|line| words(line.code)) {
            if near.iter().any(|said| holds(said, name)) {
                departed.push((news.start, name));
            }
        }
    }
    departed
}

fn holds(text: &str, word: &str) -> bool {
    text.contains(word) && find_word(text, word).next().is_some()
}

/// Lines count from 0 here, and from 1 in a `Comment`.
fn lines_described(source: &Source, comment: &Comment) -> Range<usize> {
    let last = &source.tokens[comment.tokens.end - 1];
    let length = comment.context.subject.lines().count();
    match &last.subject {
        Some(owner) if last.shape == Shape::Docstring && owner.start < last.span.start => {
            source.lines.line_at(owner.start)..source.lines.line_at(owner.start) + length + last.end_line - last.line
        }
        _ if comment.place == Place::Alone => {
            let start = source.lines.line_at(last.between_code.end);
            start..start + length
        }
        _ => comment.line - 1..comment.line,
    }
}

/// The value as the comment gives it, and what is wrong with it.
fn outdated_by(
    line: &AlteredLine,
    comment: &Comment,
    reach: &Range<usize>,
    is_in_code: &dyn Fn(&str) -> bool,
) -> Option<(String, String)> {
    let is_beside = reach.contains(&line.number);
    let is_adjacent = is_beside && line.number < reach.start + ADJACENT_LINES;
    let subject = &comment.context.subject;
    if is_beside && stale_numbers::changes_an_amount(line) && stale_numbers::may_give_a_number(&comment.body) {
        let sentences = sentences(&comment.body);
        if let Some(value) = stale_numbers::outdated(&sentences, line, subject, line.number == reach.start) {
            let code = clip(line.new, MAX_CODE_CHARS);
            return Some((value.to_owned(), format!("it says {value}, but the code is now `{code}`")));
        }
    }
    for swap in &line.swaps {
        let value = match swap.kind {
            LineTokenKind::Name if gives_old_name(comment, swap) => {
                let is_renamed = || find_word(line.old, swap.old).any(|at| defines(line.old, at, swap.old));
                // A function that the code still has may now be reached through the one that took its place.
                let may_be_wrapped = is_compound(swap.old) || swap.new.contains(swap.old);
                let is_gone = if is_beside {
                    !holds(subject, swap.old)
                        && (is_adjacent && is_short(comment) && !may_be_wrapped || !is_in_code(swap.old))
                } else {
                    is_compound(swap.old) && is_renamed() && !is_in_code(swap.old)
                };
                if is_gone { Some(swap.old) } else { None }
            }
            LineTokenKind::Path if is_beside => {
                // A longer comment, or one that opens with a version, tells what that version brought.
                let is_version_of_old = |said: &str| {
                    said.starts_with(|c: char| c.is_ascii_digit())
                        && (!is_short(comment) || comment.body.starts_with(said))
                };
                old_path_in(&comment.body, swap).filter(|said| !subject.contains(said) && !is_version_of_old(said))
            }
            _ => None,
        };
        if let Some(value) = value.filter(|value| is_stated(comment, value)) {
            return Some((value.to_owned(), format!("it names `{value}`, but the code now has `{}`", swap.new)));
        }
    }
    None
}

fn is_short(comment: &Comment) -> bool {
    comment.body.split_whitespace().count() <= MAX_SHORT_WORDS
}

/// A plain word counts only where it is written as code, or given as the default.
fn gives_old_name(comment: &Comment, swap: &Swap) -> bool {
    let (body, name) = (&comment.body, swap.old);
    if name.len() < MIN_NAME_BYTES || !holds(body, name) {
        return false;
    }
    let is_written_as_code = |text: &str| {
        let is_marked = |at: usize| {
            let (before, after) = (body[..at].to_lowercase(), &body[at + text.len()..]);
            let is_quoted = before.ends_with('`') || before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']);
            is_quoted || after.starts_with("()") || DEFAULTS.iter().any(|lead| before.ends_with(lead))
        };
        let is_unlike_prose = is_compound(text) || text.len() > MIN_NAME_BYTES && !text.contains(char::is_lowercase);
        find_word(body, text).any(|at| is_unlike_prose || is_marked(at))
    };
    let opens_go_doc = words(body).next() == Some(name) && documented_go_name(comment) == Some(swap.new);
    // `Store` did not become `void`: the line only changed its shape.
    let is_alike = !name.starts_with(char::is_uppercase) || swap.new.contains(char::is_uppercase);
    (opens_go_doc || is_written_as_code(name)) && is_alike && !is_written_as_code(swap.new)
}

fn old_path_in<'a>(said: &'a str, swap: &Swap) -> Option<&'a str> {
    let paths = said.split(|c| !is_path_char(c)).map(|word| word.trim_end_matches('.'));
    let mut paths = paths.filter(|word| word.contains(['/', '.', '-']) && word.contains(char::is_alphanumeric));
    if paths.clone().any(|path| is_same_path(path, swap.new) && !is_same_path(path, swap.old)) {
        return None;
    }
    paths.find(|path| is_same_path(path, swap.old) && !is_same_path(path, swap.new))
}

/// A comment may give only a part of a path, and an import may leave out the extension.
fn is_same_path(said: &str, in_code: &str) -> bool {
    let enclosed = |path: &str| format!("/{}/", path.trim_start_matches(['.', '/']).trim_end_matches('/'));
    let (stem, _) = said.rsplit_once('.').unwrap_or((said, ""));
    let is_import = in_code.starts_with('.') && enclosed(stem).ends_with(&enclosed(in_code));
    is_import
        || enclosed(in_code).contains(&enclosed(said))
        || said.contains('.') && enclosed(said).ends_with(&enclosed(in_code))
}

/// Not as an example, nor as something past or absent.
fn is_stated(comment: &Comment, value: &str) -> bool {
    let states =
        |sentence: &String| sentence.find(value).is_some_and(|at| !mention::is_absent(sentence, at, value.len()));
    sentences(&comment.body).iter().any(states)
}
