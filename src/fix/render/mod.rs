//! New wording in a comment's own markers, indent, line ends and wrapping.

#[cfg(test)]
mod tests;

use std::ops::Range;

use super::Refusal;
use super::paragraphs::{self, columns};
use crate::syntax::language::Spacing;
use crate::syntax::{Feature, Place, Shape, Source, Token};
use crate::text::escape::is_invisible_control;
use crate::text::lines::{indent, is_blank, line_end_at};
use crate::text::words::on_one_line;

/// For a comment that does not show where its author wraps. It is the strictest of the usual limits.
const USUAL_COLUMNS: usize = 79;
const MAX_COLUMNS: usize = 120;
const MIN_ROOM: usize = 24;
/// A wording that opens with one of these is still wrapped, in other markers than the comment's own.
const WRAPPERS: &[&str] = &["//", "/*", "* ", "#", "-- ", "<!--", "```", "\"\"\""];

struct Layout<'a> {
    first: &'a Token,
    text: &'a str,
    indent: &'a str,
    line_end: &'a str,
    body: String,
    wording: String,
}

/// The text for the span of `tokens`.
pub fn render(source: &Source, tokens: &Range<usize>, wording: &str) -> Result<String, Refusal> {
    let (first, text) = (&source.tokens[tokens.start], source.text.as_str());
    let body = source.body_of(tokens);
    let mut wording = plain_text(wording.trim(), first, text)?;
    if WRAPPERS.iter().any(|mark| wording.starts_with(mark) && !body.lines().any(|line| line.starts_with(mark))) {
        return Err(Refusal::UnsafeText);
    }
    if first.place != Place::Alone || first.shape == Shape::Docstring && first.closer(text).len() == 1 {
        wording = on_one_line(&wording);
    }
    if first.shape == Shape::Docstring {
        wording = escaped(&wording, &body, first.opener(text), first.closer(text))?;
    }
    let (indent, line_end) = (indent(source.line(first.line)), line_end_at(text, first.span.start));
    let layout = Layout { first, text, indent, line_end, body, wording };
    let rendered = match first.shape {
        Shape::Line => layout.line_comment(&source.tokens[tokens.clone()]),
        Shape::Block => layout.block(),
        Shape::Docstring => layout.between_markers("", indent, indent),
    };
    let splices_lines = matches!(first.language.spacing, Spacing::Spliced | Spacing::Make | Spacing::WholeLine);
    if splices_lines && rendered.lines().any(|line| line.ends_with('\\')) {
        Err(Refusal::UnsafeText)
    } else {
        Ok(rendered)
    }
}

/// The wording without markers that a model put around it.
fn plain_text(wording: &str, token: &Token, text: &str) -> Result<String, Refusal> {
    let wording = wording
        .replace("\r\n", "\n")
        .replace(['\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'], "\n")
        .replace('\t', " ");
    let opener = token.opener(text).trim_start_matches('{').trim_start();
    let closer = token.closer(text).trim_end_matches('}').trim_end();
    let opener = if token.opener(text).starts_with("{-") { token.opener(text) } else { opener };
    let closer = if token.closer(text) == "-}" { "-}" } else { closer };
    let unwrapped =
        wording.strip_prefix(opener).and_then(|rest| rest.strip_suffix(closer)).filter(|_| !closer.is_empty());
    let mut lines: Vec<&str> = unwrapped.unwrap_or(&wording).trim().lines().map(str::trim_end).collect();
    let margin = if closer.is_empty() { opener } else { "*" };
    let has_margin = |line: &&str| {
        line.trim_start().strip_prefix(margin).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    if (closer.is_empty() || unwrapped.is_some()) && lines.iter().all(has_margin) {
        lines.iter_mut().for_each(|line| *line = line.trim_start().get(margin.len() + 1..).unwrap_or(""));
    }
    // A model that copies lines from the file brings their indent along.
    let depths = lines
        .iter()
        .skip(1)
        .filter(|line| !line.is_empty())
        .map(|line| line.len() - line.trim_start_matches(' ').len());
    let shared = depths.min().filter(|_| lines.first().is_some_and(|first| !first.ends_with(':'))).unwrap_or(0);
    lines.iter_mut().skip(1).for_each(|line| *line = line.get(shared..).unwrap_or(""));
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    let joined = lines.join("\n").to_ascii_lowercase();
    let nests = token.shape == Shape::Block
        && joined.contains(opener.get(..2).filter(|two| *two == "/*" || *two == "{-").unwrap_or(opener));
    if joined.trim().is_empty() {
        Err(Refusal::NoText)
    } else if joined.contains(is_invisible_control)
        || nests
        || token.shape == Shape::Block && joined.contains(closer)
        || token.language.hazards.iter().any(|hazard| joined.contains(hazard))
    {
        Err(Refusal::UnsafeText)
    } else {
        Ok(lines.join("\n").trim().to_owned())
    }
}

/// For a docstring. A word that `body` holds is escaped already.
fn escaped(wording: &str, body: &str, opener: &str, quote: &str) -> Result<String, Refusal> {
    let mark = &quote[..1];
    let would_close = wording.contains(quote) || wording.ends_with(mark);
    if opener.starts_with(['r', 'R']) {
        let is_unsafe = would_close || wording.lines().any(|line| line.ends_with('\\'));
        return if is_unsafe { Err(Refusal::UnsafeText) } else { Ok(wording.to_owned()) };
    }
    let escape = |word: &str| {
        let bare = word.trim_matches(|c: char| c.is_whitespace() || "().,;:".contains(c));
        let is_whole =
            |(at, _): (usize, &str)| !body[..at].ends_with('\\') && !body[at + bare.len()..].starts_with('\\');
        match word.contains('\\') && body.match_indices(bare).any(is_whole) {
            true => word.to_owned(),
            false if would_close => word.replace('\\', "\\\\").replace(mark, &format!("\\{mark}")),
            false => word.replace('\\', "\\\\"),
        }
    };
    Ok(wording.split_inclusive(char::is_whitespace).map(escape).collect())
}

impl Layout<'_> {
    fn inner(&self) -> &str {
        &self.text[self.first.inner.clone()]
    }

    /// The columns for words on each line after `margin`: as many as the prose that is replaced had.
    fn room(&self, margin: &str, first_margin: usize) -> usize {
        if self.first.place != Place::Alone
            || self.first.closer(self.text).len() == 1 && self.first.shape == Shape::Docstring
        {
            return usize::MAX;
        }
        let first_line = self.body.lines().next();
        let own_columns = |line: &&str| columns(line) + if Some(*line) == first_line { first_margin } else { 0 };
        let widest = |paragraphs: &[Vec<&str>]| {
            let prose = paragraphs.iter().filter(|paragraph| !paragraphs::is_verbatim(paragraph)).flatten();
            prose
                .filter(|line| !line.contains("://") && (line.trim().contains(' ') || !line.is_ascii()))
                .map(own_columns)
                .max()
        };
        let changed = paragraphs::changed(&self.body, &self.wording);
        let mut wrapped = paragraphs::split(&self.body);
        wrapped.retain(|paragraph| paragraph.len() > 1);
        let usual = || widest(&wrapped).unwrap_or(USUAL_COLUMNS.saturating_sub(columns(margin)));
        let room = match widest(&changed) {
            Some(own) if changed.iter().any(|paragraph| paragraph.len() > 1) => own,
            own => own.unwrap_or(0).max(usual()),
        };
        room.min(MAX_COLUMNS.saturating_sub(columns(margin))).max(MIN_ROOM)
    }

    /// A paragraph that keeps its words keeps its lines. The first line has `first_margin` columns less.
    fn lines(&self, margin: &str, first_margin: usize) -> Vec<String> {
        let (old, room) = (paragraphs::split(&self.body), self.room(margin, first_margin));
        let mut lines = Vec::new();
        for paragraph in paragraphs::split(&self.wording) {
            let words = paragraphs::words_of(&paragraph);
            match old.iter().find(|old| paragraphs::words_of(old) == words).filter(|_| room < usize::MAX) {
                _ if paragraph.is_empty() => lines.push(String::new()),
                Some(old) => lines.extend(old.iter().map(|line| (*line).to_owned())),
                None => {
                    lines.extend(paragraphs::wrap(&paragraph, room, if lines.is_empty() { first_margin } else { 0 }))
                }
            }
        }
        lines
    }

    /// `lines` on lines of their own, each after `margin`.
    fn below(&self, lines: &[String], margin: &str) -> String {
        let margin = |line: &str| if line.starts_with('\t') { margin.trim_end_matches(' ') } else { margin };
        let whole = |line: &String| format!("{}{}", self.line_end, format!("{}{line}", margin(line)).trim_end());
        lines.iter().map(whole).collect()
    }

    /// Empty lines at either end stay, since they part it from an older comment.
    fn line_comment(&self, tokens: &[Token]) -> String {
        let (opener, language) = (self.first.opener(self.text), self.first.language);
        let margin = format!("{}{opener} ", self.indent);
        let is_empty = |token: &&Token| self.first.place == Place::Alone && is_blank(&self.text[token.inner.clone()]);
        let has_words = usize::from(!self.body.is_empty());
        let mut lines = vec![String::new(); tokens.iter().take_while(is_empty).count() * has_words];
        lines.extend(self.lines(&margin, 0));
        lines.extend(vec![String::new(); tokens.iter().rev().take_while(is_empty).count() * has_words]);
        let continuation = match language.plain_line_opener() {
            Some(plain) if language.has(Feature::DocMarkerOnFirstLineOnly) => format!("{}{plain} ", self.indent),
            _ => margin,
        };
        format!("{}{}", format!("{opener} {}", lines[0]).trim_end(), self.below(&lines[1..], &continuation))
    }

    fn block(&self) -> String {
        let is_starred = self.first.has_star_margin(self.text);
        let second_line = self.inner().lines().skip(1).find(|line| !line.trim().is_empty());
        let margin = match second_line.map(indent) {
            Some(own) if is_starred => format!("{own}* "),
            Some(own) => own.to_owned(),
            None if is_starred => format!("{} * ", self.indent),
            None => format!("{}  ", self.indent),
        };
        self.between_markers(" ", &margin, if is_starred { margin.trim_end_matches("* ") } else { self.indent })
    }

    /// Each marker keeps a line of its own if it had one. `gap` parts a marker from the words on its line.
    fn between_markers(&self, gap: &str, margin: &str, closing_indent: &str) -> String {
        let (opener, closer, inner) = (self.first.opener(self.text), self.first.closer(self.text), self.inner());
        let (is_docstring, was_one_line) = (self.first.shape == Shape::Docstring, !inner.contains('\n'));
        let opens_alone = !was_one_line && inner.lines().next().is_some_and(is_blank) || opener.starts_with('=');
        let head = format!("{}{opener}{gap}", self.indent);
        let first_margin = columns(&head).saturating_sub(columns(margin));
        let (room, tail) = (self.room(margin, first_margin), format!("{gap}{closer}"));
        let is_no_longer = was_one_line && columns(&self.wording) <= columns(&self.body);
        let fits = is_no_longer || first_margin + columns(&self.wording) + columns(&tail) <= room;
        let may_be_one_line =
            is_docstring || !opens_alone || self.first.place != Place::Alone && !opener.starts_with('=');
        if fits && may_be_one_line && !self.wording.contains('\n') {
            return format!("{opener}{gap}{}{tail}", self.wording);
        }
        let opens_alone = opens_alone || was_one_line && !is_docstring;
        let lines = self.lines(margin, if opens_alone { 0 } else { first_margin });
        let words = match opens_alone {
            true => self.below(&lines, margin),
            false => format!("{gap}{}{}", lines[0], self.below(&lines[1..], margin)),
        };
        let closed_alone = was_one_line || inner.rsplit('\n').next().is_some_and(is_blank);
        match closed_alone || columns(&lines[lines.len() - 1]) + columns(&tail) > room {
            true => format!("{opener}{words}{}{closing_indent}{closer}", self.line_end),
            false => format!("{opener}{words}{tail}"),
        }
    }
}
