//! Offsets and line numbers. Lines count from 0 and end only at `\n`, as in git and editors.

use std::ops::Range;

use super::BOM;

#[derive(Debug, Clone)]
pub struct Lines {
    starts: Vec<usize>,
    length: usize,
}

impl Lines {
    /// A byte order mark belongs to no line, so that removing the first line keeps it.
    pub fn new(text: &str) -> Self {
        let mut starts = vec![if text.starts_with(BOM) { BOM.len() } else { 0 }];
        starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).filter(|&at| at < text.len()));
        Self { starts, length: text.len() }
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset).saturating_sub(1)
    }

    /// The end of the text for a line past the last.
    pub fn start(&self, line: usize) -> usize {
        self.starts.get(line).copied().unwrap_or(self.length)
    }

    /// With the line end.
    pub fn span(&self, line: usize) -> Range<usize> {
        self.start(line)..self.start(line + 1)
    }

    /// Without the line end.
    pub fn text<'a>(&self, text: &'a str, line: usize) -> &'a str {
        without_line_end(&text[self.span(line)])
    }
}

pub fn without_line_end(line: &str) -> &str {
    line.strip_suffix('\n').map_or(line, |line| line.strip_suffix('\r').unwrap_or(line))
}

pub fn is_gap(c: char) -> bool {
    c == ' ' || c == '\t'
}

pub fn is_blank(line: &str) -> bool {
    line.bytes().all(|byte| matches!(byte, b' ' | b'\t' | b'\r' | b'\n'))
}

pub fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(is_gap).len()]
}

/// The line end in use at `offset`: that of its own line, else of the line before.
pub fn line_end_at(text: &str, offset: usize) -> &'static str {
    let newline = text[offset..].find('\n').map(|at| offset + at).or_else(|| text[..offset].rfind('\n'));
    if newline.is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" }
}

/// `span` grown to whole lines, with the last one's line end.
pub fn whole_lines(text: &str, span: Range<usize>) -> Range<usize> {
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    if span.end > start && text[..span.end].ends_with('\n') {
        return start..span.end;
    }
    start..text[span.end..].find('\n').map_or(text.len(), |at| span.end + at + 1)
}
