//! Running a grammar over a text, or over part of one, in bounded time.

use std::ops::Range;
use std::time::{Duration, Instant};

use tree_sitter::{InputEdit, Point, Tree};

use super::language::{Language, Parsing};
use super::skip::Skip;
use crate::text::lines::Lines;
use crate::text::splice::Splice;

const PARSE_TIME: Duration = Duration::from_secs(1);
/// Past this, telling the old tree of each splice costs more than parsing afresh.
const MOST_REPLAYED_SPLICES: usize = 2000;

/// A stretch of a file in one language: the whole file, or a `<script>` or `<style>` in it.
pub struct Layer {
    pub language: &'static Language,
    pub span: Range<usize>,
    pub tree: Tree,
}

pub fn deadline() -> Instant {
    Instant::now() + PARSE_TIME
}

/// A file whose layers share one deadline.
pub struct TimedText<'a> {
    pub text: &'a str,
    pub lines: &'a Lines,
    pub deadline: Option<Instant>,
}

impl TimedText<'_> {
    pub fn parse(&self, language: &'static Language, span: Range<usize>, old: Option<&Tree>) -> Result<Layer, Skip> {
        let Parsing::Grammar(grammar) = language.parsing else { return Err(Skip::UnknownLanguage) };
        let part = tree_sitter::Range {
            start_byte: span.start,
            end_byte: span.end,
            start_point: point(self.lines, span.start),
            end_point: point(self.lines, span.end),
        };
        let part = if span.len() == self.text.len() { None } else { Some(part) };
        let tree = grammar
            .parse(self.text, part, old, |_| self.deadline.is_some_and(|deadline| Instant::now() >= deadline))?;
        Ok(Layer { language, span, tree })
    }
}

fn point(lines: &Lines, offset: usize) -> Point {
    let row = lines.line_at(offset);
    Point::new(row, if row == 0 { offset } else { offset - lines.start(row) })
}

fn advanced(from: Point, text: &str) -> Point {
    match text.rfind('\n') {
        Some(last) => Point::new(from.row + text.matches('\n').count(), text.len() - last - 1),
        None => Point::new(from.row, from.column + text.len()),
    }
}

/// The tree made ready for reuse on the spliced text. One with errors is not reused: recovery depends on the path taken.
pub fn edited(tree: &Tree, text: &str, lines: &Lines, splices: &[Splice]) -> Option<Tree> {
    if tree.root_node().has_error() || splices.len() > MOST_REPLAYED_SPLICES {
        return None;
    }
    let mut tree = tree.clone();
    for splice in splices.iter().rev() {
        let line_start = text[..splice.span.start].ends_with('\n') && splice.span.start == text.len();
        let start = if line_start { Point::new(lines.count(), 0) } else { point(lines, splice.span.start) };
        tree.edit(&InputEdit {
            start_byte: splice.span.start,
            old_end_byte: splice.span.end,
            new_end_byte: splice.new_span().end,
            start_position: start,
            old_end_position: advanced(start, &text[splice.span.clone()]),
            new_end_position: advanced(start, &splice.text),
        });
    }
    Some(tree)
}
