//! Tells a marker in a line from an address, a package name or a mention of one.

use crate::text::is_word_char;

pub const MARKER: &str = "@agent";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarkerKind {
    Request,
    Chat,
    Lock,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Marker {
    pub sign: MarkerKind,
    pub start: usize,
    pub end: usize,
}

pub fn is_in(text: &str) -> bool {
    crate::text::contains(text, MARKER)
}

pub fn all_in(line: &str) -> impl Iterator<Item = Marker> {
    line.match_indices(MARKER).filter_map(|(start, _)| {
        let (before, after) = (&line[..start], &line[start + MARKER.len()..]);
        let (suffix, sign) =
            [(":test-locked", MarkerKind::Lock), (":chat", MarkerKind::Chat), ("", MarkerKind::Request)]
                .into_iter()
                .find(|(suffix, _)| after.strip_prefix(suffix).is_some_and(|rest| !continues_a_name(rest)))?;
        let end = start + MARKER.len() + suffix.len();
        (!ends_in_a_name(before) && !is_quoted(before, after)).then_some(Marker { sign, start, end })
    })
}

fn continues_a_name(rest: &str) -> bool {
    let is_assigned = rest.trim_start().starts_with("= ");
    is_assigned
        || rest.starts_with(|c| is_word_char(c) || matches!(c, '/' | '@' | '[' | '('))
        || rest.strip_prefix(['.', '-']).is_some_and(|rest| rest.starts_with(is_word_char))
}

fn ends_in_a_name(before: &str) -> bool {
    before.ends_with(is_word_char)
        || before.strip_suffix(['/', '.', '+', '-']).is_some_and(|rest| rest.ends_with(is_word_char))
}

fn is_quoted(before: &str, after: &str) -> bool {
    let opens =
        |quote: char| before.strip_suffix(quote).is_some_and(|rest| !rest.ends_with(quote)) && after.contains(quote);
    opens('"') || opens('\'') || before.split('`').take(64).count().is_multiple_of(2) && after.contains('`')
}
