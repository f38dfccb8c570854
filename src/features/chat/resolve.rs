//! Deletes one message and nothing else.

use std::collections::HashSet;
use std::fs;
use std::ops::Range;
use std::path::Path;

use super::comment_lines::{BLOCK_FORMS, is_line_opener};
use super::marked_file;
use super::marked_text::MarkedText;
use super::message::ChatMessage;
use crate::fix::{self, Refusal, Step};
use crate::project::git::versions;
use crate::syntax::{Comment, Shape, Source};
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};
use crate::text::decode::{Encoding, decode};
use crate::text::lines::{indent, is_blank, is_gap, without_line_end};
use crate::text::splice::{self, Splice};
use crate::text::words::letters;

/// Gives the text of the message that stood on `line`.
pub fn resolve(path: &Path, line: usize) -> Result<String> {
    let read = || fs::read(path).map_err(|error| Failure::file("read", path, error));
    if path.exists() && !path.is_file() {
        return Err(Failure::file("read", path, "it is not a file"));
    }
    let bytes = read()?;
    let text = marked_file::text_of(&bytes);
    let page = MarkedText::read(&path.to_string_lossy(), text.clone());
    let found = page.as_ref().and_then(|page| {
        Some((page, page.messages.iter().find(|message| (message.line..=message.end_line).contains(&line))?))
    });
    let (page, message) = found.ok_or_else(|| {
        Failure::new(format!("there is no message at {}:{line}", path.display()))
            .help("lines move as a file is edited; run `comment-judge chat` again")
    })?;
    let message = &above_old_lines(path, page, message);
    let by_hand = |cause| Failure::file("change", path, cause).help("delete the message with an edit");
    let after = without(page, message).ok_or_else(|| by_hand("deleting the message might change the code"))?;
    let is_latin1 = decode(&bytes).is_err();
    let encode = |text: &str| match is_latin1 {
        true => text.chars().map(|c| c as u8).collect(),
        false => Encoding::detect(&bytes).encode(text),
    };
    if encode(&text) != bytes {
        return Err(by_hand("its encoding cannot be written back"));
    }
    if read()? != bytes {
        return Err(files::changed_meanwhile(path));
    }
    files::replace(path, &encode(&after)).map(|()| message.text.clone())
}

/// A message that was typed into an old comment ends where the committed lines go on.
fn above_old_lines(path: &Path, page: &MarkedText, message: &ChatMessage) -> ChatMessage {
    let (own, file) = (message.comment_lines.clone(), paths::real(path));
    let Some(root) = paths::repository_top(&file).filter(|_| own.len() > 1) else { return message.clone() };
    let committed = versions::committed_versions(root, &[paths::relative(root, &file)]).concat();
    let old_lines: HashSet<String> = committed.iter().flat_map(|text| text.lines()).map(letters).collect();
    let is_old =
        |&index: &usize| old_lines.contains(&letters(page.lines.text(&page.text, page.comment_lines[index].number)));
    let Some(end) = own.clone().find(is_old).filter(|&end| end > own.start) else { return message.clone() };
    let last = &page.comment_lines[end - 1];
    ChatMessage {
        end_line: last.number + 1,
        text: Vec::from_iter(message.text.lines().take(end - own.start)).join("\n"),
        span: message.span.start..last.body.end,
        comment_lines: own.start..end,
        ..message.clone()
    }
}

pub fn without(page: &MarkedText, message: &ChatMessage) -> Option<String> {
    let applied = |splice| splice::apply(&page.text, &[splice]);
    let Some(source) = &page.source else {
        return in_plain_text(page, message).map(|cut| applied(Splice::new(cut, "")));
    };
    let candidates = [whole_comment(page, source, message), part_of_comment(page, source, message)];
    let keeps_code = |after: &String| fix::same_code(&source.path, &page.text, after) == Ok(true);
    candidates.into_iter().flatten().map(applied).find(keeps_code)
}

fn whole_comment(page: &MarkedText, source: &Source, message: &ChatMessage) -> Option<Splice> {
    let own = &page.comment_lines[message.comment_lines.clone()];
    let tokens = own.first()?.token?..own.last()?.token? + 1;
    let holds_more = page.comment_lines.iter().any(|line| {
        line.token.is_some_and(|token| tokens.contains(&token))
            && !line.body.is_empty()
            && (line.body.start < message.span.start || line.body.end > message.span.end)
    });
    if holds_more {
        return None;
    }
    let comment = Comment { protection: None, ..Comment::new(source, tokens.clone()) };
    match Step::removal(source, &comment) {
        // The message is what parted the directive from the line that it governs.
        Err(Refusal::WakesDirective) => Some(Splice::new(with_its_space(page, source.span_of(&tokens)), "")),
        removal => removal.ok()?.edits(source).pop(),
    }
}

fn part_of_comment(page: &MarkedText, source: &Source, message: &ChatMessage) -> Option<Splice> {
    let own = &page.comment_lines[message.comment_lines.clone()];
    let (first, last) = (own.first()?, own.last()?);
    let (token, Range { start, end }) = (&source.tokens[first.token?], message.span.clone());
    let has_own_line = token.shape != Shape::Line && start == first.body.start && first.number > token.line;
    let cut = if end < last.body.end {
        start..end + indent(&page.text[end..]).len()
    } else if !has_own_line {
        page.text[..start].trim_end_matches(is_gap).len()..end
    } else if last.number < token.end_line {
        page.lines.start(first.number)..page.lines.start(last.number + 1)
    } else {
        without_line_end(&page.text[..page.lines.start(first.number)]).len()..end
    };
    Some(Splice::new(cut, ""))
}

/// No grammar can prove this cut, so it is made only where the message plainly has a comment or a line to itself.
fn in_plain_text(page: &MarkedText, message: &ChatMessage) -> Option<Range<usize>> {
    let Range { start, end } = message.span;
    let line_start = page.lines.start(message.line - 1);
    let (lead, rest) = (page.text[line_start..start].trim_end(), &page.text[end..page.lines.start(message.end_line)]);
    let (opener, lead_end) = (lead.rsplit(is_gap).next().unwrap_or(""), line_start + lead.len());
    let is_in_string = lead[..lead.len() - opener.len()].matches(['"', '\'']).count() % 2 == 1;
    match BLOCK_FORMS.iter().find(|(open, _)| opener.ends_with(open)) {
        _ if is_in_string => None,
        Some((open, close)) => Some(match rest.trim_start().strip_prefix(close) {
            Some(after) => with_its_space(page, lead_end - open.len()..end + rest.len() - after.len()),
            None => lead_end..end,
        }),
        None if !lead.is_empty() && !is_line_opener(opener) => None,
        None if !is_blank(rest) => Some(start..end),
        None => Some(with_its_space(page, if lead.is_empty() { start } else { lead_end - opener.len() }..end)),
    }
}

/// `span` with its lines when it has them to itself, else with the gap before it.
fn with_its_space(page: &MarkedText, span: Range<usize>) -> Range<usize> {
    let (text, lines) = (&page.text, &page.lines);
    let whole = lines.start(lines.line_at(span.start))..lines.start(lines.line_at(span.end) + 1);
    match (is_blank(&text[whole.start..span.start]), is_blank(&text[span.end..whole.end])) {
        (true, true) if text[..whole.end].ends_with('\n') => whole,
        (true, true) => without_line_end(&text[..whole.start]).len()..whole.end,
        (false, true) => text[..span.start].trim_end_matches(is_gap).len()..span.end,
        (_, false) => span,
    }
}
