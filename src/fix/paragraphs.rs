//! A comment's words as paragraphs, and how changed ones are wrapped.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::text::lines::indent;
use crate::text::words::on_one_line;

const TAB_COLUMNS: usize = 4;
const MAX_LABEL_WORDS: usize = 3;
/// A shorter line was broken on purpose.
const MIN_WORDS_BEFORE_A_WRAP: usize = 3;

pub fn columns(text: &str) -> usize {
    text.split('\t').map(UnicodeWidthStr::width).sum::<usize>() + TAB_COLUMNS * text.matches('\t').count()
}

/// Each list item, tag, label and fenced block is a paragraph of its own. A blank line is an empty one.
pub fn split(text: &str) -> Vec<Vec<&str>> {
    let (mut paragraphs, mut is_fenced) = (Vec::<Vec<&str>>::new(), false);
    for line in text.lines().map(str::trim_end) {
        match paragraphs.last_mut() {
            Some(open) if is_fenced || continues(open, line) => open.push(line),
            _ => paragraphs.push(if line.is_empty() { Vec::new() } else { vec![line] }),
        }
        is_fenced ^= is_fence(line);
    }
    paragraphs
}

/// The paragraphs of `old` whose words `new` does not have as a paragraph too.
pub fn changed<'a>(old: &'a str, new: &str) -> Vec<Vec<&'a str>> {
    let kept: Vec<String> = split(new).iter().map(|paragraph| words_of(paragraph)).collect();
    split(old).into_iter().filter(|paragraph| !paragraph.is_empty() && !kept.contains(&words_of(paragraph))).collect()
}

pub fn words_of(paragraph: &[&str]) -> String {
    on_one_line(&paragraph.join(" "))
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}

fn continues(paragraph: &[&str], line: &str) -> bool {
    let (Some(first), Some(last)) = (paragraph.first(), paragraph.last()) else { return false };
    let has_words = |line: &str| line.contains(char::is_alphanumeric);
    let (depth, first_depth) = (indent(line).len(), indent(first).len());
    let follows_label = is_label(first) && depth <= first_depth && line.trim_start().starts_with(char::is_uppercase);
    let is_new_label = is_label(line) && depth <= first_depth && (is_label(first) || last.ends_with(['.', ':']));
    has_words(line)
        && has_words(last)
        && !is_fence(first)
        && !opens_item(line.trim_start())
        && depth >= first_depth
        && !(last.ends_with(':') && depth > first_depth && paragraph.len() == 1)
        && !follows_label
        && !is_new_label
}

fn is_label(line: &str) -> bool {
    let label = line.split_once(": ").map(|(label, _)| label).or(line.strip_suffix(':'));
    label.is_some_and(|label| label.split_whitespace().count() <= MAX_LABEL_WORDS)
}

fn opens_item(text: &str) -> bool {
    let first_word = text.split(' ').next().unwrap_or("");
    list_marker(text).is_some()
        || first_word.starts_with(['@', ':', '<', '|', '>'])
        || first_word.chars().all(|c| c == '#')
        || is_fence(text)
}

/// With its space.
fn list_marker(text: &str) -> Option<&str> {
    let marker = text.split_inclusive(' ').next()?;
    let is_numbered = marker.trim_end().strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok());
    (is_numbered || matches!(marker.trim_end(), "-" | "*" | "+" | "•")).then_some(marker)
}

/// A sample or a table, whose line breaks mean something.
pub fn is_verbatim(paragraph: &[&str]) -> bool {
    let is_laid_out =
        |line: &&str| is_fence(line) || line.trim().starts_with(['|', '>']) || line.trim().contains("   ");
    paragraph.iter().any(is_laid_out)
}

/// Lines of at most `room` columns, where its words allow that. The first has `first_margin` fewer.
pub fn wrap(paragraph: &[&str], room: usize, first_margin: usize) -> Vec<String> {
    if paragraph.is_empty() || is_verbatim(paragraph) {
        return paragraph.iter().map(|line| (*line).to_owned()).collect();
    }
    let own_indent = indent(paragraph[0]);
    let hanging = match (paragraph.get(1), list_marker(paragraph[0].trim_start())) {
        (_, Some(marker)) => format!("{own_indent}{}", " ".repeat(columns(marker))),
        (Some(second), None) => indent(second).to_owned(),
        (None, None) if is_label(paragraph[0]) || paragraph[0].starts_with(':') => {
            format!("{own_indent}{}", if own_indent.is_empty() && !paragraph[0].starts_with(':') { "" } else { "    " })
        }
        (None, None) => own_indent.to_owned(),
    };
    let mut lines: Vec<String> = Vec::new();
    for run in paragraph.chunk_by(|above, below| is_mere_wrap(above, below, room)) {
        let mut line = indent(run[0]).to_owned();
        for piece in pieces(&words_of(run), room) {
            let room = room.saturating_sub(if lines.is_empty() { first_margin } else { 0 });
            if !line.trim().is_empty() && columns(&line) + columns(piece.trim_end()) > room {
                lines.push(std::mem::replace(&mut line, hanging.clone()).trim_end().to_owned());
            }
            line.push_str(piece);
        }
        lines.push(line);
    }
    lines
}

/// Without the line breaks that fall inside a sentence.
pub fn unwrapped(text: &str) -> String {
    Vec::from_iter(split(text).iter().map(|paragraph| wrap(paragraph, usize::MAX, 0).join("\n"))).join("\n")
}

/// Whether the break between two lines is there only for want of room.
fn is_mere_wrap(above: &str, below: &str, room: usize) -> bool {
    let is_mid_sentence =
        !above.ends_with(['.', '!', '?', ':', ';']) && below.trim_start().starts_with(char::is_lowercase);
    let next_word = below.split_whitespace().next().unwrap_or("");
    let is_full = columns(above) + 1 + columns(next_word) > room;
    above.split_whitespace().count() >= MIN_WORDS_BEFORE_A_WRAP && (is_mid_sentence || is_full)
}

/// Cuts `text` wherever a line may break: not in a code span, a link or an inline tag, nor before what would open an
/// item. A script without spaces is cut between its characters.
fn pieces(text: &str, room: usize) -> Vec<&str> {
    let (mut pieces, mut start, mut open_until) = (Vec::new(), 0, 0);
    for (at, c) in text.char_indices() {
        let (end, rest) = (at + c.len_utf8(), &text[at + c.len_utf8()..]);
        if at < open_until {
            continue;
        }
        if let Some(length) = unbreakable_length(c, rest) {
            open_until = end + length;
            continue;
        }
        let is_wide = |c: char| c.width() == Some(2);
        let is_unspaced = || {
            columns(text[..at].rsplit(' ').next().unwrap_or("")) + columns(rest.split(' ').next().unwrap_or(""))
                > room / 2
        };
        let may_break = c == ' ' && !opens_item(rest)
            || is_wide(c) && rest.starts_with(|next: char| is_wide(next) && next.is_alphanumeric()) && is_unspaced();
        if may_break {
            pieces.push(&text[start..end]);
            start = end;
        }
    }
    pieces.push(&text[start..]);
    pieces
}

/// How much of `rest` belongs to the code span, link or inline tag that `opener` starts.
fn unbreakable_length(opener: char, rest: &str) -> Option<usize> {
    let after = |closer: &str| rest.find(closer).map(|at| at + closer.len());
    match opener {
        '`' if rest.starts_with('`') => rest[1..].find("``").map(|at| at + "```".len()),
        '`' => after("`"),
        '{' if rest.starts_with('@') => after("}"),
        '[' => after("]"),
        '<' if rest.starts_with(char::is_alphabetic) && rest.split('>').next()?.contains("=\"") => after(">"),
        _ => None,
    }
}
