//! Comments that no judge sees and no verdict changes. `docs/fixes.md` lists them for users.

pub mod directive;
mod marker;
mod passage;
mod python;
mod rust;
pub mod working;
pub mod wrapped;

use std::ops::Range;

use regex::Regex;

pub use self::passage::has_keep_marker;
use super::language::Spacing;
use super::source::Source;
pub use super::token::Protection;
use super::token::{Kind, Place, Shape, Token};
use crate::text::words::{Wording, runs_of_lines};

/// What the project adds to the built-in protections.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    pub patterns: Vec<Regex>,
    /// The comments of this file that the keep file lists, by their letters.
    pub kept: Vec<Wording>,
    /// Otherwise a generated file is read, and all its comments are protected.
    pub skips_generated: bool,
}

pub(super) fn mark(source: &mut Source, policy: &Policy) {
    let mut marks: Vec<(Range<usize>, Protection)> = Vec::new();
    if passage::has_generated_marker(source) {
        marks.push((0..source.tokens.len(), Protection::Generated));
    }
    marks.extend(marker::text_cells(source).into_iter().map(|cell| (cell, Protection::Working)));
    let paired = marker::paired(source);
    let file = working::FileFacts::gather(source);
    for paragraph in source.paragraphs() {
        let tokens = &source.tokens[paragraph.clone()];
        let lines: Vec<(usize, &str)> = paragraph
            .clone()
            .flat_map(|index| source.tokens[index].body_lines(&source.text).into_iter().map(move |line| (index, line)))
            .collect();
        marks.extend(passage::passages(&lines, &tokens[0], source).map(|(from, why)| (from..paragraph.end, why)));
        if working::does_work(tokens, &lines, source, &file) {
            marks.push((paragraph.clone(), Protection::Working));
        }
        if lines.iter().any(|(_, line)| has_keep_marker(line)) {
            marks.push((paragraph.clone(), Protection::MarkedKeep));
        }
        let written_lines = lines.iter().filter(|(_, line)| line.contains(char::is_alphanumeric)).count();
        for (position, &(index, line)) in lines.iter().enumerate() {
            let token = &source.tokens[index];
            let opens_token = position == 0 || token.shape == Shape::Line;
            let is_marker = paired.contains(&index) || marker::has_marker_form(line, written_lines == 1, token);
            let is_mid_sentence = wrapped::continues_a_sentence(&lines, position)
                && !directive::is_unmistakable(line, token, &source.text);
            if position > 0
                && wrapped::is_in_an_example(token, &source.text)
                && directive::is_directive(line, opens_token, token, &source.text)
            {
                marks.push((paragraph.clone(), Protection::Directive));
            } else if is_mid_sentence {
                // The tool reads it all the same, and the rest of the sentence is no use without it.
                if is_marker
                    || directive::is_known(line, token)
                    || token.kind != Kind::Doc && working::line_does_work(line, token, source)
                {
                    marks.push((paragraph.clone(), Protection::Directive));
                }
            } else if directive::is_directive(line, opens_token, token, &source.text) {
                marks.push((governed_by(index, line, &paragraph, source), Protection::Directive));
            } else if is_marker {
                // A tool may look for the ruled lines around a marker as well.
                let tokens = if written_lines == 1 { paragraph.clone() } else { index..index + 1 };
                marks.push((tokens, Protection::Marker));
            } else if token.shape != Shape::Docstring
                && passage::is_test_outline(line)
                && !wrapped::only_starts_with_describe(&lines, position)
            {
                marks.push((index..index + 1, Protection::Chat));
            } else if token.kind != Kind::Doc && working::line_does_work(line, token, source) {
                marks.push((index..index + 1, Protection::Working));
            }
        }
        for (index, token) in paragraph.clone().zip(tokens) {
            if reads_differently_to_the_compiler(token, &source.text) {
                marks.push((index..(index + 2).min(paragraph.end), Protection::Unparsed));
            }
        }
        if !policy.patterns.is_empty() {
            let (written, body) = (&source.text[source.span_of(&paragraph)], source.body_of(&paragraph));
            let matches = |text: &str| policy.patterns.iter().any(|pattern| pattern.is_match(text));
            if matches(written) || matches(&body) || lines.iter().any(|(_, line)| matches(line)) {
                marks.push((paragraph, Protection::Pattern));
            }
        }
    }
    for (tokens, protection) in marks {
        for token in &mut source.tokens[tokens] {
            if protection == Protection::Generated || token.protection.is_none() {
                token.protection = Some(protection);
            }
        }
    }
    if !policy.kept.is_empty() {
        mark_kept(source, &policy.kept);
    }
}

fn mark_kept(source: &mut Source, kept: &[Wording]) {
    for group in source.groups() {
        let lines_of =
            |index: usize| source.tokens[index].body_lines(&source.text).into_iter().map(move |line| (index, line));
        let (tokens, lines): (Vec<usize>, Vec<&str>) = group.clone().flat_map(lines_of).unzip();
        let runs = runs_of_lines(&lines)
            .into_iter()
            .map(|(run, wording)| (tokens[run.start]..tokens[run.end - 1] + 1, wording));
        let whole = (group.clone(), Wording::of_letters(&source.body_of(&group)));
        for (run, _) in runs.chain([whole]).filter(|(_, wording)| kept.contains(wording)) {
            for token in &mut source.tokens[run] {
                token.protection.get_or_insert(Protection::Kept);
            }
        }
    }
}

/// A directive's own token, and the comment that it ends if it excuses that comment: it would be reported as unused.
fn governed_by(index: usize, line: &str, paragraph: &Range<usize>, source: &Source) -> Range<usize> {
    let token = &source.tokens[index];
    let follows_docstring = index > 0
        && source.tokens[index - 1].shape == Shape::Docstring
        && source.tokens[index - 1].end_line == token.line;
    if follows_docstring {
        index - 1..index + 1
    } else if token.place == Place::Alone && directive::follows_other_text(line) {
        paragraph.clone()
    } else {
        index..index + 1
    }
}

/// Where a grammar and the real compiler could disagree about where the comment ends.
fn reads_differently_to_the_compiler(token: &Token, text: &str) -> bool {
    let written = token.text(text);
    let escapes_code = token.language.has(super::Feature::EarlyUnicodeEscapes)
        && ["u000a", "u000A", "u000d", "u000D", "u002a", "u002A", "u002f", "u002F"]
            .iter()
            .any(|code| written.contains(code));
    let splices_lines = matches!(token.language.spacing, Spacing::Spliced | Spacing::Make);
    escapes_code
        || written.contains("--!>")
        || token.shape == Shape::Line
            && (written.contains(['\r', '\u{85}', '\u{2028}', '\u{2029}'])
                || splices_lines && (written.trim_end().ends_with('\\') || written.trim_end().ends_with("??/")))
}
