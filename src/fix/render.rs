//! New wording in a comment's own markers, indent, line ends and wrapping.

use std::ops::Range;

use super::Refusal;
use crate::syntax::language::Spacing;
use crate::syntax::{Feature, Place, Shape, Source, Token};
use crate::text::escape::is_invisible_control;
use crate::text::lines::{indent, line_end_at};

/// The strictest of the usual limits, which is flake8's.
const NARROWEST: usize = 79;
const WIDEST: usize = 120;

struct Layout<'a> {
    first: &'a Token,
    text: &'a str,
    indent: &'a str,
    line_end: &'a str,
    width: usize,
}

/// The text for the span of `tokens`.
pub fn render(source: &Source, tokens: &Range<usize>, wording: &str) -> Result<String, Refusal> {
    let (first, last) = (&source.tokens[tokens.start], &source.tokens[tokens.end - 1]);
    let text = source.text.as_str();
    let mut lines = plain_lines(wording, first, text)?;
    if first.place != Place::Alone || first.shape == Shape::Docstring && first.closer(text).len() == 1 {
        lines = vec![lines.iter().filter(|line| !line.is_empty()).cloned().collect::<Vec<_>>().join(" ")];
    }
    let longest = (first.line..=last.end_line).map(|line| source.line(line).chars().count()).max().unwrap_or(0);
    let layout = Layout {
        first,
        text,
        indent: indent(source.line(first.line)),
        line_end: line_end_at(text, first.span.start),
        width: if first.place == Place::Alone { longest.clamp(NARROWEST, WIDEST) } else { usize::MAX },
    };
    let rendered = match first.shape {
        Shape::Line => layout.line_comment(&lines),
        Shape::Block => layout.block(&lines),
        Shape::Docstring => layout.docstring(lines)?,
    };
    let splices_lines = matches!(first.language.spacing, Spacing::Spliced | Spacing::Make | Spacing::WholeLine);
    if splices_lines && rendered.lines().any(|line| line.ends_with('\\')) {
        Err(Refusal::UnsafeText)
    } else {
        Ok(rendered)
    }
}

/// The wording as trimmed lines, without markers that a model put around it.
fn plain_lines(wording: &str, token: &Token, text: &str) -> Result<Vec<String>, Refusal> {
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
    let mut lines: Vec<&str> = unwrapped.unwrap_or(&wording).trim().lines().map(str::trim).collect();
    let margin = if closer.is_empty() { opener } else { "*" };
    let has_margin =
        |line: &&str| line.strip_prefix(margin).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    if (closer.is_empty() || unwrapped.is_some()) && lines.iter().all(has_margin) {
        lines.iter_mut().for_each(|line| *line = line[margin.len()..].trim());
    }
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
        Ok(lines.into_iter().map(str::to_owned).collect())
    }
}

impl Layout<'_> {
    fn opener(&self) -> &str {
        self.first.opener(self.text)
    }

    fn closer(&self) -> &str {
        self.first.closer(self.text)
    }

    fn inner(&self) -> &str {
        &self.text[self.first.inner.clone()]
    }

    fn wrapped(&self, lines: &[String], margin: usize) -> Vec<String> {
        let room = self.width.saturating_sub(margin).max(20);
        let mut wrapped = Vec::new();
        for line in lines {
            let mut current = String::new();
            for word in line.split(' ').filter(|word| !word.is_empty()) {
                if !current.is_empty() && current.chars().count() + 1 + word.chars().count() > room {
                    wrapped.push(std::mem::take(&mut current));
                }
                current.push_str(if current.is_empty() { "" } else { " " });
                current.push_str(word);
            }
            wrapped.push(current);
        }
        wrapped
    }

    /// `lines` on lines of their own, each after `margin`.
    fn below(&self, lines: &[String], margin: &str) -> String {
        lines
            .iter()
            .flat_map(|line| [self.line_end.to_owned(), format!("{margin}{line}").trim_end().to_owned()])
            .collect()
    }

    fn line_comment(&self, lines: &[String]) -> String {
        let margin = format!("{}{} ", self.indent, self.opener());
        let lines = self.wrapped(lines, margin.len());
        let language = self.first.language;
        let continuation = match language.plain_line_opener() {
            Some(plain) if language.has(Feature::DocMarkerOnFirstLineOnly) => format!("{}{plain} ", self.indent),
            _ => margin,
        };
        format!("{} {}{}", self.opener(), lines[0], self.below(&lines[1..], &continuation))
    }

    fn block(&self, lines: &[String]) -> String {
        let (opener, closer, indent) = (self.opener(), self.closer(), self.indent);
        let on_one_line = format!("{opener} {} {closer}", lines[0]);
        let needs_own_lines = opener.starts_with('=');
        let was_one_line = !self.inner().contains('\n') || self.first.place != Place::Alone;
        if lines.len() == 1
            && was_one_line
            && !needs_own_lines
            && indent.len() + on_one_line.chars().count() <= self.width
        {
            return on_one_line;
        }
        let starred = self.first.has_star_margin(self.text);
        let second_line = self.inner().lines().skip(1).find(|line| !line.trim().is_empty());
        let margin = match second_line.map(crate::text::lines::indent) {
            Some(own) if starred => format!("{own}* "),
            Some(own) => own.to_owned(),
            None if starred => format!("{indent} * "),
            None => format!("{indent}  "),
        };
        let closing_indent = if starred { margin.trim_end_matches("* ") } else { indent };
        format!(
            "{opener}{}{}{closing_indent}{closer}",
            self.below(&self.wrapped(lines, margin.len()), &margin),
            self.line_end
        )
    }

    fn docstring(&self, mut lines: Vec<String>) -> Result<String, Refusal> {
        let (opener, quote) = (self.opener(), self.closer());
        let is_raw = opener.starts_with(['r', 'R']);
        let last = lines.len() - 1;
        for (index, line) in lines.iter_mut().enumerate() {
            let would_close = line.contains(quote) || index == last && line.ends_with(&quote[..1]);
            if is_raw && (would_close || line.ends_with('\\')) {
                return Err(Refusal::UnsafeText);
            }
            if !is_raw {
                *line = line.replace('\\', "\\\\");
            }
            if would_close {
                *line = line.replace(&quote[..1], &format!("\\{}", &quote[..1]));
            }
        }
        let margin = self.indent.len() + opener.len();
        if lines.len() == 1 && (quote.len() == 1 || margin + lines[0].chars().count() + quote.len() <= self.width) {
            return Ok(format!("{opener}{}{quote}", lines[0]));
        }
        let lines = self.wrapped(&lines, margin);
        let opens_alone = self.inner().starts_with(['\r', '\n']);
        let (head, rest) = if opens_alone { ("", &lines[..]) } else { (lines[0].as_str(), &lines[1..]) };
        Ok(format!("{opener}{head}{}{}{}{quote}", self.below(rest, self.indent), self.line_end, self.indent))
    }
}
