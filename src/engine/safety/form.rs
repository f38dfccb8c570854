//! Tools find their comments by their form, so only prose after an ordinary marker is safe to change.

use super::{Caution, Site};
use crate::fix::paragraphs;
use crate::judge::builtin::{dead_code, decoration};
use crate::syntax::protect::{directive, wrapped};
use crate::syntax::{Kind, Protection, Shape, Token};

const MAX_LABEL_WORDS: usize = 3;
const MIN_WORDS_OF_RUNNING_TEXT: usize = 10;
const USUAL_WIDTH: usize = 79;
const PROSE_LABELS: &[&str] = &["fix", "note", "todo", "fixme"];
/// A shorter line of dashes or the like may part a notebook's cells, or close a header.
const SHORTEST_LONE_RULE: usize = 5;
/// Tools are switched in lower case: in few words, or by a name with a hyphen.
const MIN_WORDS_IN_LOWER_CASE: usize = 3;

pub fn against_removal(site: &Site) -> Option<Caution> {
    let lines: Vec<&str> = site.comment.body.lines().collect();
    let is_plain = has_ordinary_markers(site)
        && !lines.is_empty()
        && (0..lines.len()).all(|index| is_prose(&lines, index) && !has_markup(lines[index], site))
        && !dead_code::is_half_code(site.comment);
    if !is_plain {
        return Some(Caution::NotProse);
    }
    (is_beside_directive(site).then_some(Caution::BesideDirective))
        .or_else(|| may_be_what_is_suppressed(site).then_some(Caution::Suppressed))
}

/// A paragraph that keeps its words is written as it was, so only the others count.
pub fn against_rewrite(site: &Site, wording: &str) -> Option<Caution> {
    let is_doc = site.comment.kind == Kind::Doc;
    let is_plain = |lines: Vec<&str>| {
        let is_in_prose =
            |index| wrapped::continues_a_sentence(&Vec::from_iter(lines.iter().copied().enumerate()), index);
        let is_tag =
            |line: &str| is_doc && (line.trim_start().starts_with(['@', ':', '<', '\\', '#']) || is_label(line));
        let is_running = is_running_text(&lines);
        let is_plain_line = |index: usize| is_prose(&lines, index) || is_running && !opens_with_key(lines[index]);
        (0..lines.len()).all(|index| is_plain_line(index) || is_tag(lines[index]) || is_in_prose(index))
    };
    let mut changed = paragraphs::changed(&site.comment.body, wording).into_iter();
    let holds = has_ordinary_markers(site) && changed.all(is_plain) && !dead_code::is_code(site.comment);
    (!holds).then_some(Caution::NotProse)
}

/// Whole sentences, wrapped over several lines. Any word may then happen to open a line.
fn is_running_text(lines: &[&str]) -> bool {
    let words = Vec::from_iter(lines.iter().flat_map(|line| line.split_whitespace()));
    let plain = words.iter().filter(|word| is_plain_word(word)).count();
    lines.len() > 1
        && words.last().is_some_and(|last| last.ends_with('.'))
        && plain >= MIN_WORDS_OF_RUNNING_TEXT.max(2 * words.len() / 3)
}

/// As in `job: send mail`, `@owner ops` or `retries = 3`.
fn opens_with_key(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let (first, second) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
    // A ticket, or an aside such as "Defense-in-depth:".
    let is_aside =
        first.contains(|c: char| c.is_ascii_digit()) || first.starts_with(char::is_uppercase) && first.contains('-');
    first.contains([':', '=']) && !(is_aside && first.ends_with(':'))
        || first.starts_with(['@', '+', '$', '!', '[', '<', '%'])
        || second.contains('=')
}

fn is_plain_word(word: &str) -> bool {
    let word = word.trim_matches(|c: char| "().,;:!?\"".contains(c));
    !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || !c.is_ascii() || "'-/".contains(c))
}

fn has_ordinary_markers(site: &Site) -> bool {
    let text = site.source.text.as_str();
    let is_ordinary = |token: &Token| {
        let inner = &text[token.inner.clone()];
        token.shape == Shape::Docstring || inner.starts_with(char::is_whitespace) || inner.is_empty() || is_rule(inner)
    };
    site.source.tokens[site.comment.tokens.clone()].iter().all(is_ordinary)
}

fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.chars().count() >= SHORTEST_LONE_RULE && line.chars().all(|c| decoration::is_ruling(c) || c == ' ')
}

fn is_prose(lines: &[&str], index: usize) -> bool {
    let line = lines[index].trim();
    if line.is_empty() || is_rule(line) {
        return true;
    }
    let is_framed = index > 0 && is_rule(lines[index - 1]);
    let title = between_rules(line).or(is_framed.then_some(line));
    let line = title.unwrap_or(line);
    let line = line.strip_prefix("- ").or(line.strip_prefix("* ")).unwrap_or(line);
    let step = decoration::after_step_number(line);
    let line = step.unwrap_or(line);
    let is_shaped_for_a_tool = is_label(line)
        || line.split(' ').next_back().is_some_and(|last| last.len() > 1 && last.chars().all(decoration::is_ruling))
        || directive::is_switch(line);
    let is_first_line = index == 0 || !lines[index - 1].contains(char::is_alphanumeric);
    !is_shaped_for_a_tool && (line.is_empty() || opens_like_prose(line, is_first_line && title.or(step).is_none()))
}

/// `title` in `--- title ---`.
fn between_rules(line: &str) -> Option<&str> {
    let title = line.strip_prefix(decoration::is_ruling)?.strip_suffix(decoration::is_ruling)?;
    Some(title.trim_matches(decoration::is_ruling).strip_prefix(' ')?.strip_suffix(' ')?.trim())
}

fn is_label(line: &str) -> bool {
    let Some((label, rest)) = line.split_once(':') else { return false };
    let name = label.split('(').next().unwrap_or(label).trim();
    label.split_whitespace().count() <= MAX_LABEL_WORDS
        && !label.contains(['`', '"'])
        && !rest.starts_with(['/', ':'])
        && !PROSE_LABELS.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// `stands_bare` says that the line opens a paragraph, and is neither a ruled title nor a numbered step.
fn opens_like_prose(line: &str, stands_bare: bool) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    let (first, rest) = (words[0], &words[1..]);
    let opens_with_word = first.starts_with(|c: char| c.is_alphanumeric() || "`\"'(".contains(c));
    if !opens_with_word || line.ends_with(['{', '}']) || rest.first().is_some_and(|second| second.contains('=')) {
        return false;
    }
    if !stands_bare || !first.is_ascii() {
        return true;
    }
    let is_shouted = first.len() > 1 && !first.contains(char::is_lowercase) && first.starts_with(char::is_alphabetic);
    let is_capitalised = first.starts_with(char::is_uppercase) && !first.chars().skip(1).any(char::is_uppercase);
    let plain_words_after = rest.iter().filter(|word| is_plain_word(word) && word.contains(char::is_lowercase)).count();
    match (is_shouted, is_plain_word(first)) {
        (true, _) => PROSE_LABELS.iter().any(|label| first.to_lowercase().starts_with(label)),
        (false, true) if is_capitalised => true,
        (false, true) => words.len() >= MIN_WORDS_IN_LOWER_CASE && !first.contains('-'),
        (false, false) => plain_words_after >= 2 && !line.ends_with(';'),
    }
}

/// A link or an inline tag may be the only use of an import.
fn has_markup(line: &str, site: &Site) -> bool {
    line.contains("{@") || site.comment.kind == Kind::Doc && (line.contains('[') || line.contains("/>"))
}

/// Many tools read the prose around their own line as well.
fn is_beside_directive(site: &Site) -> bool {
    let (tokens, own) = (&site.source.tokens, &site.comment.tokens);
    let above = own.start.checked_sub(1).map(|index| &tokens[index]);
    let above = above.filter(|token| token.end_line + 1 == site.first.line && token.line > site.line_above());
    let below = tokens.get(own.end).filter(|token| token.between_code == site.first.between_code);
    let is_read = |token: &Token| {
        matches!(token.protection, Some(Protection::Directive | Protection::Marker | Protection::Working))
            && token.shape != Shape::Docstring
    };
    above.into_iter().chain(below).any(is_read)
}

/// Linters fault a comment for its width or its characters, and report a suppression that nothing needs any more.
fn may_be_what_is_suppressed(site: &Site) -> bool {
    let (source, text) = (site.source, &site.comment.text);
    let is_unusual = !text.is_ascii() || text.lines().any(|line| site.comment.column + line.len() > USUAL_WIDTH);
    let mut head = source.tokens.iter().take_while(|token| token.between_code.start == 0);
    let suppresses = |token: &Token| {
        let written = token.text(&source.text);
        token.protection == Some(Protection::Directive)
            && !written.starts_with("#!")
            && directive::is_suppression(written)
    };
    is_unusual && head.any(suppresses)
}
