//! Comparing two parsed files with their comments left out.

use tree_sitter::{Node, TreeCursor};

use crate::syntax::{Feature, Source, embedded, is_comment_node, markdown};
use crate::text::lines::is_gap;

enum Part<'tree> {
    Node(Node<'tree>),
    /// Text between elements, as it is shown.
    Text(String),
}

pub fn same_code(a: &Source, b: &Source) -> bool {
    if !a.has_grammar() {
        return markdown::outline(&a.text, &a.tokens) == markdown::outline(&b.text, &b.tokens);
    }
    a.layers().len() == b.layers().len()
        && a.layers()
            .iter()
            .zip(b.layers())
            .all(|(x, y)| x.language == y.language && same_nodes(a, x.tree.root_node(), b, y.tree.root_node()))
}

fn same_nodes<'a, 'b>(a: &Source, root_a: Node<'a>, b: &Source, root_b: Node<'b>) -> bool {
    let (mut cursor_a, mut cursor_b) = (root_a.walk(), root_b.walk());
    let (mut parts_a, mut parts_b) = (Vec::new(), Vec::new());
    let mut pending = vec![(root_a, root_b)];
    while let Some((x, y)) = pending.pop() {
        if x.kind_id() != y.kind_id() || x.is_missing() != y.is_missing() || x.has_error() != y.has_error() {
            return false;
        }
        if x.child_count() == 0 && y.child_count() == 0 {
            if !is_embedded(a, x) && leaf_text(a, x) != leaf_text(b, y) {
                return false;
            }
            continue;
        }
        // YAML's grammar gives a scalar's content no node of its own.
        if is_scalar_without_comments(a, x)
            && is_scalar_without_comments(b, y)
            && leaf_text(a, x).trim_ascii_end() != leaf_text(b, y).trim_ascii_end()
        {
            return false;
        }
        read_parts(a, x, &mut cursor_a, &mut parts_a);
        read_parts(b, y, &mut cursor_b, &mut parts_b);
        if parts_a.len() != parts_b.len() {
            return false;
        }
        for pair in parts_a.drain(..).zip(parts_b.drain(..)) {
            match pair {
                // A node has the same id in both trees only where the parser reused its parent unchanged.
                (Part::Node(x), Part::Node(y)) if x.id() == y.id() => {}
                (Part::Node(x), Part::Node(y)) => pending.push((x, y)),
                (Part::Text(x), Part::Text(y)) if x == y => {}
                _ => return false,
            }
        }
    }
    true
}

fn is_scalar_without_comments(source: &Source, node: Node) -> bool {
    let kind = node.kind();
    let next_comment =
        || source.tokens.get(source.tokens.partition_point(|token| token.span.start < node.start_byte()));
    matches!(kind, "block_scalar" | "double_quote_scalar" | "single_quote_scalar")
        && next_comment().is_none_or(|token| token.span.start >= node.end_byte())
}

fn is_embedded(source: &Source, node: Node) -> bool {
    source.layers()[1..].binary_search_by_key(&node.start_byte(), |layer| layer.span.start).is_ok()
        && embedded::is_content(node)
}

fn leaf_text<'a>(source: &'a Source, node: Node) -> &'a [u8] {
    let text = source.text.as_bytes().get(node.byte_range()).unwrap_or_default();
    if node.is_named() && node.kind() != "preproc_arg" { text } else { text.trim_ascii() }
}

fn is_left_out(source: &Source, node: Node) -> bool {
    let span = node.byte_range();
    let first = source.tokens.partition_point(|token| token.span.start < span.start);
    let is_token = source.tokens.get(first).is_some_and(|token| {
        token.span.start < span.end
            && (is_comment_node(node) || token.span == span && node.child_count() > 0 && !is_body(node))
    });
    let is_line_break =
        !node.is_named() && !node.is_missing() && source.text.get(span).is_some_and(|text| text.trim().is_empty());
    is_token || is_line_break
}

fn is_body(node: Node) -> bool {
    node.kind() == "block"
}

/// In markup, whether what stands between its children is shown.
pub(super) fn holds_shown_text(source: &Source, node: Node) -> bool {
    let kind = node.kind();
    let is_template_block = || {
        (kind.ends_with("_statement") || kind.ends_with("_block"))
            && node.child(0).is_some_and(|first| first.kind().ends_with("_start"))
    };
    source.language.has(Feature::Markup)
        && (matches!(kind, "document" | "element" | "content" | "prolog") || is_template_block())
}

fn read_parts<'tree>(source: &Source, node: Node<'tree>, cursor: &mut TreeCursor<'tree>, parts: &mut Vec<Part<'tree>>) {
    let shown: Option<fn(&str) -> String> = match node.kind() {
        "jsx_element" => Some(shown_by_jsx),
        _ if holds_shown_text(source, node) => Some(shown_by_html),
        _ => None,
    };
    let Some(shown) = shown else {
        parts.extend(node.children(cursor).filter(|child| !is_left_out(source, *child)).map(Part::Node));
        return;
    };
    let is_jsx = node.kind() == "jsx_element";
    let (mut run, mut from) = (String::new(), node.start_byte());
    let flush = |run: &mut String, parts: &mut Vec<Part>| {
        let text = if is_jsx { std::mem::take(run) } else { shown(&std::mem::take(run)) };
        if !text.is_empty() && (is_jsx || text != " ") {
            parts.push(Part::Text(text));
        }
    };
    let append = |run: &mut String, from: usize, to: usize| {
        let raw = source.text.get(from..to).unwrap_or_default();
        if is_jsx { run.push_str(&shown(raw)) } else { run.push_str(raw) }
    };
    for child in node.children(cursor) {
        if matches!(child.kind(), "jsx_text" | "html_character_reference" | "text" | "CharData" | "entity") {
            continue;
        }
        append(&mut run, from, child.start_byte());
        from = child.end_byte();
        if !is_left_out(source, child) {
            flush(&mut run, parts);
            parts.push(Part::Node(child));
        }
    }
    append(&mut run, from, node.end_byte());
    flush(&mut run, parts);
}

/// JSX drops whitespace that touches a line break, and joins what is left of the lines with a space.
fn shown_by_jsx(raw: &str) -> String {
    let lines: Vec<&str> = raw.split('\n').map(|line| line.trim_end_matches('\r')).collect();
    let trimmed = lines.iter().enumerate().map(|(index, line)| {
        let line = if index > 0 { line.trim_start_matches(is_gap) } else { line };
        if index + 1 < lines.len() { line.trim_end_matches(is_gap) } else { line }
    });
    trimmed.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

fn shown_by_html(raw: &str) -> String {
    raw.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
