//! A deleted comment as a revision of the new text, which `undo` can then reverse.

use std::ops::Range;

use super::deleted::{Deleted, Stand};
use super::edited::{EditedLine, EditedText};
use crate::fix::{Action, Revised, Revision};
use crate::rules::{Detail, Fault, Location, Remedy, Rule};
use crate::text::clip;
use crate::text::lines::indent;
use crate::text::words::{letters, on_one_line};

const MAX_QUOTED_CHARS: usize = 600;
const LANDMARK_LINES: usize = 3;
const MAX_SIGNATURE_LINES: usize = 30;

/// It points at the code that stays, which starts on `line`.
pub fn loss(rule: Rule, deleted: &Deleted, text: &EditedText, line: usize) -> Fault {
    let moved = if deleted.path == text.path { String::new() } else { format!(" when it left {}", deleted.path) };
    let restoration = Box::new(restoration(rule, deleted, text, line));
    Fault {
        rule,
        remedy: Remedy::Restore,
        message: format!("this code lost its comment{moved}: {}", clip(&on_one_line(&deleted.text), MAX_QUOTED_CHARS)),
        at: Location { comment: deleted.text.clone(), ..Location::of_line(text.path, text.after, line + 1) },
        detail: Detail::Lost { from: deleted.path.clone(), restoration },
    }
}

fn restoration(rule: Rule, deleted: &Deleted, text: &EditedText, line: usize) -> Revision {
    let lines = text.new_lines();
    let code = &lines[line];
    let (place, sent) = if deleted.stand == Stand::AtLineEnd && code.comment.is_empty() {
        (line..line + 1, format!("{}{}{}\n", code.text.trim_end(), deleted.gap, deleted.text))
    } else {
        (place_among(deleted, lines, line), reindented(deleted, indent(code.text)))
    };
    let joined = |range: Range<usize>| -> String {
        lines.iter().take(range.end).skip(range.start).map(|line| format!("{}\n", line.text)).collect()
    };
    let (above, below) = (
        joined(place.start.saturating_sub(LANDMARK_LINES)..place.start),
        joined(place.end..place.end + LANDMARK_LINES),
    );
    let comment = Revised {
        text: deleted.text.clone(),
        action: Action::Remove,
        reason: "the agent deleted this comment, and its code stays".to_owned(),
        rule: Some(rule.name().to_owned()),
        rewrite: None,
        excerpt: format!("{above}{sent}{below}").trim_end().to_owned(),
        excerpt_line: above.lines().count() + 1,
    };
    let (path, written) = (text.path.to_owned(), joined(place.clone()));
    Revision { path, line: place.start + 1, sent, written, above, below, comments: vec![comment] }
}

/// The lines that the comment takes the place of: what is left of it, or none.
fn place_among(deleted: &Deleted, lines: &[EditedLine], code: usize) -> Range<usize> {
    let said = letters(&deleted.text);
    let is_left_over = |line: &&EditedLine| line.is_only_comment() && said.contains(&letters(line.comment));
    match deleted.stand {
        Stand::Above | Stand::AtLineEnd => {
            // A directive must stay next to its code, so the comment goes above all that did not stand above it.
            let is_passed = |line: &&EditedLine| {
                let text = line.text.trim();
                let has_its_words = is_left_over(line) && line.comment.contains(char::is_alphabetic);
                line.is_only_comment() && !has_its_words && text != deleted.line_above && !text.starts_with("#!")
            };
            let passed = code - lines[..code].iter().rev().take_while(is_passed).count();
            let start = passed - lines[..passed].iter().rev().take_while(is_left_over).count();
            let end = start + lines[start..code].iter().take_while(is_left_over).count();
            let has_words = lines[start..passed].iter().any(|line| line.comment.contains(char::is_alphabetic));
            if has_words { start..end } else { passed..passed }
        }
        Stand::Below => code + 1..code + 1,
        Stand::Docstring => {
            let mut signature = lines[code..].iter().take(MAX_SIGNATURE_LINES);
            let start = code + 1 + signature.position(|line| line.code.ends_with(':')).unwrap_or(0);
            let mut docstring =
                lines[start..].iter().take_while(|line| is_left_over(line) || line.text.trim().is_empty());
            let quotes =
                |line: &EditedLine| line.comment.matches("\"\"\"").count() + line.comment.matches("'''").count();
            let mut seen = 0;
            let last = docstring.position(|line| {
                seen += quotes(line);
                seen == 2
            });
            start..last.map_or(start, |last| start + last + 1)
        }
    }
}

fn reindented(deleted: &Deleted, code_indent: &str) -> String {
    let gap = if deleted.stand == Stand::AtLineEnd { &deleted.code_indent } else { &deleted.gap };
    let mut moved = String::new();
    for line in format!("{gap}{}", deleted.text).lines() {
        match line.strip_prefix(&deleted.code_indent).filter(|_| !line.is_empty()) {
            Some(rest) => moved.extend([code_indent, rest, "\n"]),
            None => moved.extend([line, "\n"]),
        }
    }
    moved
}
