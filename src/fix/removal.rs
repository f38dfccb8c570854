//! Which bytes go when a comment goes.

use std::ops::Range;

use super::{Refusal, edges};
use crate::syntax::language::Spacing;
use crate::syntax::protect::directive;
use crate::syntax::{Place, Protection, Shape, Source, Token};
use crate::text::lines::{indent, is_blank, is_gap, line_end_at, without_line_end};
use crate::text::splice::Splice;

/// What the proof cannot see, because no tree shows it.
pub fn check(source: &Source, tokens: &Range<usize>) -> Result<(), Refusal> {
    let (first, last) = (&source.tokens[tokens.start], &source.tokens[tokens.end - 1]);
    if first.only_statement {
        return Err(Refusal::OnlyStatement);
    }
    let governs = |neighbour: Option<&Token>, line: usize, test: fn(&str) -> bool| {
        neighbour.is_some_and(|token| {
            (token.line..=token.end_line).contains(&line)
                && token.place == Place::Alone
                && token.protection == Some(Protection::Directive)
                && test(token.text(&source.text))
        })
    };
    let above = tokens.start.checked_sub(1).map(|index| &source.tokens[index]);
    if first.place == Place::Alone
        && (governs(above, first.line.wrapping_sub(1), directive::governs_next_line)
            || governs(source.tokens.get(tokens.end), last.end_line + 1, directive::governs_previous_line))
    {
        return Err(Refusal::WakesDirective);
    }
    let (before, after) = (&source.text[..first.span.start], &source.text[last.span.end..]);
    let would_glue = first.language.spacing == Spacing::Exact && !first.in_text && needs_separator(before, after);
    let would_continue_line = first.place == Place::Trailing
        && before.trim_end_matches(is_gap).ends_with(['\\', first.language.line_continuation]);
    let shares_statement_line = first.shape == Shape::Docstring
        && !matches!(first.place, Place::Alone)
        && !after.trim_start_matches(is_gap).starts_with('#');
    if would_glue || would_continue_line || shares_statement_line { Err(Refusal::MeaningfulSpace) } else { Ok(()) }
}

/// Whether two removals are one stretch of the file, to be tidied once.
pub fn go_together(source: &Source, a: &Range<usize>, b: &Range<usize>) -> bool {
    let (left, right) = (&source.tokens[a.end - 1], &source.tokens[b.start]);
    a.end == b.start
        && is_blank(&source.text[left.span.end..right.span.start])
        && (left.end_line == right.line || source.tokens[a.start].place == Place::Alone && right.place == Place::Alone)
}

pub fn splice(source: &Source, tokens: Range<usize>) -> Splice {
    cut(source, tokens, true)
}

/// Leaves the blank lines around it as they are.
pub fn without_tidying(source: &Source, tokens: Range<usize>) -> Splice {
    cut(source, tokens, false)
}

fn cut(source: &Source, tokens: Range<usize>, tidy: bool) -> Splice {
    let (text, span) = (source.text.as_str(), source.span_of(&tokens));
    let (first, last) = (&source.tokens[tokens.start], &source.tokens[tokens.end - 1]);
    let (lead, rest) = (source.lead(first), without_line_end(&text[span.end..source.lines.start(last.end_line + 1)]));
    let with_gap_before = span.start - (lead.len() - lead.trim_end_matches(is_gap).len());
    let with_gap_after = span.end + indent(rest).len();
    match (is_blank(lead), is_blank(rest)) {
        (true, true) if ends_continued_line(source, first) => Splice::new(with_gap_before..with_gap_after, ""),
        (true, true) => whole_lines(source, tokens, tidy),
        (false, true) if first.language.spacing == Spacing::Make && lead.contains('=') => Splice::new(span, ""),
        (false, true) => Splice::new(with_gap_before..with_gap_after, ""),
        (true, false) => Splice::new(span.start..with_gap_after, ""),
        (false, false) if first.in_text => {
            let has_both_gaps =
                with_gap_before < span.start && with_gap_after > span.end && !first.opener(text).starts_with('{');
            Splice::new(span.start..if has_both_gaps { with_gap_after } else { span.end }, "")
        }
        (false, false) if first.line != last.end_line => {
            Splice::new(with_gap_before..with_gap_after, [line_end_at(text, span.start), indent(lead)].concat())
        }
        (false, false) => {
            let (before, after) = (&text[..with_gap_before], &text[with_gap_after..]);
            let had_gap = with_gap_before < span.start || with_gap_after > span.end;
            let hugs_brace = before.ends_with('{') && with_gap_before == span.start
                || after.starts_with('}') && with_gap_after == span.end;
            let hugs = hugs_brace || before.ends_with(['(', '[']) || after.starts_with([')', ']', ',', ';']);
            let gap = if !hugs && (had_gap || needs_separator(before, after)) { " " } else { "" };
            Splice::new(with_gap_before..with_gap_after, gap)
        }
    }
}

fn needs_separator(before: &str, after: &str) -> bool {
    let parts = |c: char| c.is_whitespace() || matches!(c, '{' | '}' | ',' | ';');
    !(before.is_empty()
        || after.is_empty()
        || before.ends_with(parts)
        || before.ends_with(['(', '['])
        || after.starts_with(parts)
        || after.starts_with([')', ']']))
}

/// After a line that ends in a backslash, the comment's line is what ends the statement.
fn ends_continued_line(source: &Source, token: &Token) -> bool {
    token.language.spacing != Spacing::WholeLine
        && token.line > 0
        && source.lines.line_at(token.between_code.start.saturating_sub(1)) + 1 == token.line
        && source.text[..token.between_code.start].ends_with(token.language.line_continuation)
}

/// Of the blank runs around and between the comments, the longest stays; none stays at either end of the file.
/// At a block's edge the run on the side of that edge stays, since formatters fix how long that one is.
fn whole_lines(source: &Source, tokens: Range<usize>, tidy: bool) -> Splice {
    let (text, lines) = (source.text.as_str(), &source.lines);
    let members = &source.tokens[tokens];
    let own = members[0].line..members[members.len() - 1].end_line + 1;
    let blank = |line: &usize| tidy && is_blank(source.line(*line));
    let start = own.start - (0..own.start).rev().take_while(blank).count();
    let end = own.end + (own.end..lines.count()).take_while(blank).count();
    let between = members.windows(2).map(|pair| pair[0].end_line + 1..pair[1].line);
    let runs = std::iter::once(start..own.start).chain(between).chain(std::iter::once(own.end..end));
    let (first, last) = (&members[0], &members[members.len() - 1]);
    let follows_code = lines.line_at(first.between_code.start.saturating_sub(1)) + 1 == start;
    let precedes_code = lines.line_at(last.between_code.end) == end;
    let kept = if start == 0 || end == lines.count() {
        None
    } else if follows_code && edges::opens_block(source, first) {
        Some(start..own.start)
    } else if precedes_code && edges::closes_block(source, last) {
        Some(own.end..end)
    } else {
        runs.rev().max_by_key(ExactSizeIterator::len)
    };
    let mut span = lines.start(start)..lines.start(end);
    match kept {
        Some(run) if run.start == start => span.start = lines.start(run.end),
        Some(run) if run.end == end => span.end = lines.start(run.start),
        Some(run) => return Splice::new(span, &text[lines.start(run.start)..lines.start(run.end)]),
        None if end == lines.count() && !text.ends_with('\n') => {
            span.start = without_line_end(&text[..span.start]).len()
        }
        None => {}
    }
    Splice::new(span, "")
}
