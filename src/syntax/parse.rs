//! Running a grammar over a text, or over part of one, within the budget.

use std::ops::Range;

use tree_sitter::{InputEdit, Node, Point, Tree};

use super::language::{Language, Parsing};
use super::skip::Skip;
use crate::text::lines::Lines;
use crate::text::splice::Splice;

/// Past this, telling the old tree of each splice costs more than parsing afresh.
const MAX_REPLAYED_SPLICES: usize = 2000;

/// A stretch of a file in one language: the whole file, or a `<script>` or `<style>` in it.
pub struct Layer {
    pub language: &'static Language,
    pub span: Range<usize>,
    pub tree: Tree,
}

impl Layer {
    pub(super) fn parse(
        language: &'static Language,
        text: &str,
        lines: &Lines,
        span: Range<usize>,
        old: Option<&Tree>,
    ) -> Result<Self, Skip> {
        let Parsing::Grammar(grammar) = language.parsing else { return Err(Skip::UnknownLanguage) };
        let part = (span.len() < text.len()).then(|| tree_sitter::Range {
            start_byte: span.start,
            end_byte: span.end,
            start_point: point(lines, span.start),
            end_point: point(lines, span.end),
        });
        let tree = grammar.parse_part(text, part, old, |_| false)?;
        Ok(Self { language, span, tree })
    }
}

pub fn is_comment_node(node: Node) -> bool {
    let kind = node.kind();
    node.is_named()
        && (kind.ends_with("comment")
            || matches!(kind, "Comment" | "haddock" | "marginalia" | "shebang" | "hash_bang_line" | "shebang_line"))
}

/// Without comments.
pub fn named_children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

pub fn text_of<'a>(node: Node, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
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
    if tree.root_node().has_error() || splices.len() > MAX_REPLAYED_SPLICES {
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
