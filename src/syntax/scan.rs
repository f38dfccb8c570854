//! Collecting the comment tokens of a tree.

use std::ops::Range;

use memchr::memmem;
use tree_sitter::Node;

use super::embedded;
use super::feature::Feature;
use super::language::Language;
use super::parse::{Layer, is_comment_node};
use super::protect::{Protection, working};
use super::token::{Shape, Token};
use super::trust;
use crate::text::lines::is_gap;

pub struct Scanned {
    pub tokens: Vec<Token>,
    pub embedded: Vec<(&'static Language, Range<usize>)>,
}

struct OpenNode<'tree> {
    /// Where this node's children stand in the shared stack of siblings.
    children: Range<usize>,
    next: usize,
    next_code: usize,
    name: Option<Range<usize>>,
    node: Node<'tree>,
    /// How many brackets the children before `next` left open.
    open_brackets: usize,
    starts_in_brackets: bool,
}

impl<'tree> OpenNode<'tree> {
    fn new(node: Node<'tree>, children: Range<usize>, name: Option<Range<usize>>) -> Self {
        Self {
            next: children.start,
            next_code: children.start,
            children,
            name,
            node,
            open_brackets: 0,
            starts_in_brackets: false,
        }
    }

    fn count_bracket(&mut self, child: Node, text: &str) {
        match text.as_bytes().get(child.start_byte()) {
            Some(b'(' | b'[' | b'{') if !child.is_named() => self.open_brackets += 1,
            Some(b')' | b']' | b'}') if !child.is_named() => self.open_brackets = self.open_brackets.saturating_sub(1),
            _ => {}
        }
    }
}

/// Visits only the nodes whose text holds a comment marker, which is a small part of most trees.
pub fn scan(layer: &Layer, text: &str) -> Scanned {
    let language = layer.language;
    let marks = marks(language, text, layer.span.clone());
    let mut upcoming = marks.iter().copied().peekable();
    let mut found = Scanned { tokens: Vec::new(), embedded: Vec::new() };
    let root = layer.tree.root_node();
    let mut cursor = root.walk();
    let mut siblings: Vec<Node> = root.children(&mut cursor).collect();
    let mut ancestors = vec![root];
    let mut frames = vec![OpenNode::new(root, 0..siblings.len(), None)];
    while let Some(frame) = frames.last_mut() {
        let index = frame.next;
        if index == frame.children.end {
            siblings.truncate(frame.children.start);
            frames.pop();
            ancestors.pop();
            continue;
        }
        frame.next += 1;
        let node = siblings[index];
        frame.count_bracket(node, text);
        while upcoming.next_if(|&mark| mark < node.start_byte()).is_some() {}
        if upcoming.peek().is_none_or(|&mark| mark >= node.end_byte()) {
            continue;
        }
        let (first, in_brackets) = (found.tokens.len(), frame.starts_in_brackets || frame.open_brackets > 0);
        if is_comment_node(node) {
            read_comment(text, node.byte_range(), language, &mut found.tokens);
        } else if let Some(token) = braced_comment(node, frame.node, text, language) {
            found.tokens.push(token);
        } else if let Some(token) =
            docstring(&siblings[frame.children.clone()], index - frame.children.start, &ancestors, text, language)
        {
            found.tokens.push(token);
        } else if embedded::is_embedding(node) {
            found
                .embedded
                .extend(embedded::content(node, text, language).map(|(language, raw)| (language, raw.byte_range())));
        } else if node.child_count() > 0 {
            let name = declared_name(node).or_else(|| frame.name.clone());
            let start = siblings.len();
            siblings.extend(node.children(&mut cursor));
            frames
                .push(OpenNode { starts_in_brackets: in_brackets, ..OpenNode::new(node, start..siblings.len(), name) });
            ancestors.push(node);
            continue;
        }
        frame.next_code = frame.next_code.max(index + 1);
        while frame.next_code < frame.children.end && is_comment_node(siblings[frame.next_code]) {
            frame.next_code += 1;
        }
        let subject =
            siblings[..frame.children.end].get(frame.next_code).map(|next| first_statement(*next).byte_range());
        let name = frame.name.clone();
        for token in &mut found.tokens[first..] {
            (token.enclosing_name, token.in_brackets) = (name.clone(), in_brackets);
            token.subject = token.subject.take().or_else(|| subject.clone());
            token.protection = token.protection.or_else(|| working::among(&ancestors, token, text));
        }
    }
    mark_within(&mut found.tokens, &trust::unparsed_spans(layer, text), |_| true, Protection::Unparsed);
    let documented = working::spans_whose_docs_are_read(layer, text);
    mark_within(&mut found.tokens, &documented, |token| token.kind == super::Kind::Doc, Protection::Working);
    found
}

/// `spans` must be ordered by start.
fn mark_within(tokens: &mut [Token], spans: &[Range<usize>], applies: fn(&Token) -> bool, protection: Protection) {
    let (mut spans, mut covered_until) = (spans.iter().peekable(), 0);
    for token in tokens {
        while let Some(span) = spans.next_if(|span| span.start <= token.span.start) {
            covered_until = covered_until.max(span.end);
        }
        if token.span.start < covered_until && applies(token) {
            token.protection.get_or_insert(protection);
        }
    }
}

/// Offsets, in order, at which a comment could start.
fn marks(language: &Language, text: &str, span: Range<usize>) -> Vec<usize> {
    let bytes = &text.as_bytes()[span.clone()];
    let mut openers: Vec<&str> = language.forms.iter().map(|form| form.open.get(..2).unwrap_or(form.open)).collect();
    if language.has(Feature::Markup) {
        openers.extend(["<s", "<S"]);
    }
    if language.has(Feature::ScriptFrontMatter) {
        openers.push("--");
    }
    openers.sort_unstable();
    openers.dedup();
    let mut marks: Vec<usize> = openers.iter().flat_map(|opener| memmem::find_iter(bytes, opener)).collect();
    if language.docstrings {
        marks.extend(memchr::memchr2_iter(b'"', b'\'', bytes).filter(|&at| {
            let before = &text[..span.start + at];
            let before = before.strip_suffix(['r', 'R', 'u', 'U']).unwrap_or(before).trim_end_matches(is_gap);
            before.ends_with(['\n', '\u{feff}'])
                || before.is_empty()
                || before.ends_with(':') && bytes[at..].starts_with(b"\"\"\"")
        }));
    }
    marks.iter_mut().for_each(|mark| *mark += span.start);
    marks.sort_unstable();
    marks
}

/// Some grammars give a run of line comments as one node.
fn read_comment(text: &str, span: Range<usize>, language: &'static Language, tokens: &mut Vec<Token>) {
    let Some(written) = text.get(span.clone()) else { return };
    let span = span.end - written.trim_start().len()..span.end;
    let Some(token) = Token::read(text, span, language) else { return };
    if token.shape != Shape::Line || !token.text(text).contains('\n') {
        tokens.push(token);
        return;
    }
    let mut start = token.span.start;
    let lines: Option<Vec<Token>> = token
        .text(text)
        .split_inclusive('\n')
        .map(|line| {
            start += line.len();
            start - line.trim_start().len()..start
        })
        .filter(|span| !span.is_empty())
        .map(|span| Token::read(text, span, language).filter(|line| line.shape == Shape::Line))
        .collect();
    tokens.extend(lines.unwrap_or_else(|| vec![Token { protection: Some(Protection::Unparsed), ..token }]));
}

fn braced_comment(node: Node, parent: Node, text: &str, language: &'static Language) -> Option<Token> {
    if node.kind() != "jsx_expression" || node.child_count() != 3 || parent.kind() != "jsx_element" {
        return None;
    }
    let comment = node.child(1).filter(|child| is_comment_node(*child))?;
    let token = Token::read(text, comment.byte_range(), language).filter(|token| token.shape == Shape::Block)?;
    Some(Token { span: node.byte_range(), in_text: true, ..token })
}

fn docstring(
    siblings: &[Node],
    index: usize,
    ancestors: &[Node],
    text: &str,
    language: &'static Language,
) -> Option<Token> {
    let node = siblings[index];
    if !language.docstrings || node.kind() != "expression_statement" || node.child_count() != 1 {
        return None;
    }
    let owner = match ancestors {
        [module] if module.kind() == "module" => None,
        [.., outer, definition, body] if body.kind() == "block" && definition.kind().ends_with("_definition") => {
            Some(if outer.kind() == "decorated_definition" { outer } else { definition })
        }
        _ => return None,
    };
    if node.child(0)?.kind() != "string" || !siblings[..index].iter().rev().all(|before| is_comment_node(*before)) {
        return None;
    }
    let mut token = Token::read_docstring(text, node.byte_range(), language)?;
    token.only_statement = owner.is_some() && siblings[index + 1..].iter().all(|after| is_comment_node(*after));
    token.subject = owner.map(Node::byte_range);
    Some(token)
}

/// In Python and Ruby, a body's first comment stands before the body's node, not inside it.
fn first_statement(node: Node) -> Node {
    let is_bare_body =
        matches!(node.kind(), "block" | "body_statement" | "statement_list" | "statements" | "declarations" | "body");
    node.child(0).filter(|first| is_bare_body && first.is_named()).unwrap_or(node)
}

fn declared_name(node: Node) -> Option<Range<usize>> {
    const DECLARING: &[&str] = &[
        "function",
        "method",
        "class",
        "struct",
        "interface",
        "enum",
        "trait",
        "impl",
        "module",
        "type_spec",
        "type_alias",
        "message",
        "constructor",
    ];
    let kind = node.kind();
    let is_named_closure = kind == "variable_declarator"
        && node.child_by_field_name("value").is_some_and(|value| value.kind().contains("function"));
    if !is_named_closure
        && (kind.contains("call") || kind.contains("invocation") || !DECLARING.iter().any(|part| kind.contains(part)))
    {
        return None;
    }
    let mut name = ["name", "declarator", "type"].iter().find_map(|field| node.child_by_field_name(field))?;
    while let Some(inner) = name.child_by_field_name("declarator") {
        name = inner;
    }
    Some(name.byte_range()).filter(|span| span.len() <= 80)
}
