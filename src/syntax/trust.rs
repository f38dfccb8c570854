//! Where in a tree with syntax errors the grammar can still be believed.

use std::ops::Range;

use tree_sitter::Node;

use super::parse::{Layer, is_comment_node};

const OPENERS: &[&str] =
    &["\"", "'", "`", "/*", "<!--", "<#", "{-", "[[", "$/", "=begin", "@\"", "@'", "r\"", "r#", "R\"", "f\"", "f'"];

/// Spans in order, each a top-level item that does not parse together with the comments leading up to it.
pub fn unparsed_spans(layer: &Layer, text: &str) -> Vec<Range<usize>> {
    let root = layer.tree.root_node();
    let mut spans = Vec::new();
    let mut pending = if root.has_error() { vec![root] } else { Vec::new() };
    while let Some(container) = pending.pop() {
        let mut cursor = container.walk();
        let mut previous_end = container.start_byte();
        for item in container.children(&mut cursor) {
            if item.has_error() && layer.language.containers.contains(&item.kind()) {
                pending.push(item);
            } else if item.has_error() && text.get(item.byte_range()) != Some(",") {
                let line_end =
                    |at: usize| text.get(at..).and_then(|rest| rest.find('\n')).map_or(text.len(), |n| at + n);
                let mut start = line_end(previous_end).min(item.start_byte());
                for sound in swallowed_items(item) {
                    spans.push(start..sound.start);
                    start = sound.end;
                }
                spans.push(start..line_end(item.end_byte().saturating_sub(1)));
            }
            if !is_comment_node(item) {
                previous_end = item.end_byte();
            }
        }
    }
    spans.extend(first_unclosed_opener(root, text).map(|start| start..layer.span.end));
    spans.sort_by_key(|span| span.start);
    spans
}

/// Error recovery can fold the next item into a broken one. Such an item still parses, and starts at the margin.
fn swallowed_items(broken: Node) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut pending = vec![broken];
    while let Some(node) = pending.pop() {
        if node.has_error() {
            pending.extend(node.children(&mut node.walk()));
        } else if node.start_position().column == 0
            && node.child_count() > 1
            && node.start_byte() > broken.start_byte()
            && !is_comment_node(node)
        {
            spans.push(node.byte_range());
        }
    }
    spans.reverse();
    spans
}

/// After a string or comment that never closes, what looks like a comment may be its content.
fn first_unclosed_opener(root: Node, text: &str) -> Option<usize> {
    let mut first: Option<usize> = None;
    let mut pending = if root.has_error() { vec![root] } else { Vec::new() };
    while let Some(node) = pending.pop() {
        let mut cursor = node.walk();
        let lacks_closer = node.children(&mut cursor).any(|child| child.is_missing() && closes_text(child.kind()));
        let stray = |child: &Node| node.is_error() && child.child_count() == 0 && opens_text(*child, text);
        let opener = match node.child_count() {
            _ if lacks_closer => Some(node),
            0 => Some(node).filter(|node| node.is_error() && opens_text(*node, text)),
            _ => node.children(&mut cursor).find(stray),
        };
        first = first.into_iter().chain(opener.map(|opener| opener.start_byte())).min();
        pending.extend(node.children(&mut cursor).filter(Node::has_error));
    }
    first
}

fn closes_text(kind: &str) -> bool {
    kind.contains(['"', '\'', '`']) || ["string", "heredoc", "*/", "]]"].iter().any(|part| kind.contains(part))
}

fn opens_text(leaf: Node, text: &str) -> bool {
    let is_whole =
        leaf.is_named() && !leaf.is_error() && !leaf.kind().ends_with("start") && !leaf.kind().ends_with("beginning");
    let rest = text.get(leaf.start_byte()..).unwrap_or_default();
    let is_heredoc = rest.strip_prefix("<<").is_some_and(|rest| {
        rest.trim_start_matches(['<', '-', '~']).starts_with(|c: char| c.is_ascii_uppercase() || c == '\'' || c == '"')
    });
    let own = text.get(leaf.byte_range()).unwrap_or_default();
    !is_whole
        && (is_heredoc
            || leaf.kind().contains("heredoc")
            || own.ends_with(['"', '\''])
            || OPENERS.iter().any(|opener| rest.starts_with(opener)))
}
