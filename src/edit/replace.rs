//! Replacing a quoted stretch of a file, as each host does it.

use std::ops::Range;

use super::{QuoteRule, WouldFail, fails, forgiving, loose};
use crate::text::splice::{self, Splice};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub all: bool,
}

pub struct Replayed {
    pub text: String,
    /// For each replacement, where its first new text stands in `text`, unless a later one overwrote it.
    pub spans: Vec<Option<Range<usize>>>,
}

pub fn replay(rule: QuoteRule, before: Option<&str>, replacements: &[Replacement]) -> Result<Replayed, WouldFail> {
    tracing::trace!("replaying the call");
    let mut text = before.map(str::to_owned);
    let mut spans: Vec<Option<Range<usize>>> = Vec::new();
    for replacement in replacements {
        let splices = match &text {
            _ if replacement.old == replacement.new => return Err(fails("the old and new text are the same")),
            None if replacement.old.is_empty() && rule != QuoteRule::Forgiving => {
                vec![Splice::new(0..0, &replacement.new)]
            }
            None => return Err(fails("the file does not exist")),
            Some(text) if replacement.old.is_empty() && rule == QuoteRule::Exact && text.trim().is_empty() => {
                vec![Splice::new(0..text.len(), &replacement.new)]
            }
            Some(_) if replacement.old.is_empty() => return Err(fails("the old text is empty")),
            Some(text) => match rule {
                QuoteRule::Exact => replace_exactly(text, replacement)?,
                QuoteRule::Forgiving => replace_forgivingly(text, replacement)?,
                QuoteRule::Loose => replace_loosely(text, replacement)?,
            },
        };
        for span in &mut spans {
            *span = span.take().and_then(|span| shifted(span, &splices));
        }
        spans.push(splices.first().map(Splice::new_span));
        text = Some(splice::apply(text.as_deref().unwrap_or(""), &splices));
    }
    Ok(Replayed { text: text.unwrap_or_default(), spans })
}

fn shifted(span: Range<usize>, splices: &[Splice]) -> Option<Range<usize>> {
    let (before, rest) = splices.split_at(splices.partition_point(|splice| splice.span.end <= span.start));
    let growth: isize = before.iter().map(Splice::growth).sum();
    rest.first()
        .is_none_or(|next| next.span.start >= span.end)
        .then(|| span.start.saturating_add_signed(growth)..span.end.saturating_add_signed(growth))
}

fn with_line_ends(quote: &str, crlf: bool) -> String {
    let quote = quote.replace("\r\n", "\n");
    if crlf { quote.replace('\n', "\r\n") } else { quote }
}

/// `None` when it has as many of one line end as of the other.
fn is_mostly_crlf(text: &str) -> Option<bool> {
    let (crlf, all) = (text.matches("\r\n").count(), text.matches('\n').count());
    (crlf * 2 != all).then_some(crlf * 2 > all)
}

fn replace_forgivingly(text: &str, replacement: &Replacement) -> Result<Vec<Splice>, WouldFail> {
    let body = crate::text::without_bom(text);
    let found = forgiving::find(body, &replacement.old);
    if found.is_empty() || found.len() > 1 && !replacement.all {
        return Err(fails("the old text is not in the file exactly once"));
    }
    let (shift, file_is_crlf) = (text.len() - body.len(), is_mostly_crlf(body) == Some(true));
    let splice_at = |span: Range<usize>| {
        let crlf = is_mostly_crlf(&body[span.clone()]).unwrap_or(file_is_crlf);
        Splice::new(shift + span.start..shift + span.end, with_line_ends(&replacement.new, crlf))
    };
    Ok(found.into_iter().map(splice_at).collect())
}

fn replace_loosely(text: &str, replacement: &Replacement) -> Result<Vec<Splice>, WouldFail> {
    let crlf = text.contains("\r\n");
    let (old, new) = (with_line_ends(&replacement.old, crlf), with_line_ends(&replacement.new, crlf));
    let body = crate::text::without_bom(text);
    let found = loose::find(body, &old, replacement.all).map_err(fails)?;
    let shift = text.len() - body.len();
    let splice_at = |(at, _): (usize, &str)| {
        let new = if replacement.all { expand_dollars(&new, body, at..at + found.len()) } else { new.clone() };
        Splice::new(shift + at..shift + at + found.len(), new)
    };
    Ok(body.match_indices(&found).map(splice_at).collect())
}

/// JavaScript's `replaceAll` reads `$$`, `$&`, `` $` `` and `$'` in the new text.
fn expand_dollars(new: &str, text: &str, found: Range<usize>) -> String {
    let (mut expanded, mut rest) = (String::new(), new);
    while let Some((plain, after)) = rest.split_once('$') {
        let stands_for = match after.bytes().next() {
            Some(b'$') => Some("$"),
            Some(b'&') => Some(&text[found.clone()]),
            Some(b'`') => Some(&text[..found.start]),
            Some(b'\'') => Some(&text[found.end..]),
            _ => None,
        };
        expanded.extend([plain, stands_for.unwrap_or("$")]);
        rest = &after[usize::from(stands_for.is_some())..];
    }
    expanded + rest
}

fn replace_exactly(text: &str, replacement: &Replacement) -> Result<Vec<Splice>, WouldFail> {
    let mostly_crlf = is_mostly_crlf(text) == Some(true);
    let crlf =
        [mostly_crlf, !mostly_crlf].into_iter().find(|&crlf| text.contains(&with_line_ends(&replacement.old, crlf)));
    let Some(crlf) = crlf else { return replace_across_quotes(text, replacement, mostly_crlf) };
    let (mut old, new) = (with_line_ends(&replacement.old, crlf), with_line_ends(&replacement.new, crlf));
    if !replacement.all && text.matches(&old).nth(1).is_some() {
        return Err(fails("the old text is in the file more than once"));
    }
    let with_break = old.clone() + &with_line_ends("\n", crlf);
    if new.is_empty() && !old.ends_with('\n') && text.contains(&with_break) {
        old = with_break;
    }
    Ok(text.match_indices(&old).map(|(at, _)| Splice::new(at..at + old.len(), &new)).collect())
}

const CURLY_QUOTES: [(char, char, char); 2] = [('"', '“', '”'), ('\'', '‘', '’')];

fn straightened(c: char) -> char {
    CURLY_QUOTES.iter().find(|(_, open, close)| c == *open || c == *close).map_or(c, |(straight, ..)| *straight)
}

/// For old text that the file holds with mixed line ends, or with curly quotes.
fn replace_across_quotes(text: &str, replacement: &Replacement, crlf: bool) -> Result<Vec<Splice>, WouldFail> {
    let old = with_line_ends(&replacement.old, false);
    let mut found = forgiving::by_characters(text, &old, |c| c);
    let mut new = with_line_ends(&replacement.new, crlf);
    if found.is_empty() {
        found = forgiving::by_characters(text, &old, straightened);
        let first = found.first().map_or("", |span| &text[span.clone()]);
        found.retain(|span| text[span.clone()] == *first);
        new = curled_like(first, &new);
    }
    if found.is_empty() || found.len() > 1 && !replacement.all {
        return Err(fails("the old text is not in the file exactly once"));
    }
    Ok(found.into_iter().map(|span| Splice::new(span, &new)).collect())
}

/// Where the text that the host `found` had curly quotes, it curls that kind in the new text too.
fn curled_like(found: &str, new: &str) -> String {
    let mut curled = String::new();
    for c in new.chars() {
        let opens = curled.chars().next_back().is_none_or(|before| " \t\n\r([{—–".contains(before));
        curled.push(
            match CURLY_QUOTES.iter().find(|(straight, open, close)| c == *straight && found.contains([*open, *close]))
            {
                Some((_, open, _)) if opens => *open,
                Some((_, _, close)) => *close,
                None => c,
            },
        );
    }
    curled
}
