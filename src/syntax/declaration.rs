//! A file's declarations, each with whether it has a doc.

use std::ops::Range;

use tree_sitter::Node;

use super::feature::Feature;
use super::source::Source;
use super::statement::{code_children, is_attribute, is_definition, is_statement, unwrapped};
use super::token::{Kind, Place, Protection, Shape, Token};
use crate::text::{first_chars, is_word_char};

const VISIBILITY_WORDS: &[&str] =
    &["pub", "crate", "super", "public", "private", "protected", "internal", "export", "static", "open", "local"];
const MAX_HEADER_CHARS: usize = 200;

#[derive(Clone)]
pub struct Declaration {
    /// With its attributes.
    pub span: Range<usize>,
    pub name: Option<Range<usize>>,
    /// Equal for declarations of one kind and visibility, inside others that are alike too.
    pub class: String,
    /// Names of decorators, annotations and modifiers, for any of which a linter may waive a doc.
    pub attributes: Vec<String>,
    /// A directive on it counts too, since that may be what excuses a missing doc.
    pub is_documented: bool,
}

/// In the order of the file.
pub fn declarations(source: &Source) -> Vec<Declaration> {
    let mut found = Vec::new();
    for layer in source.layers() {
        let mut pending = vec![(layer.tree.root_node(), String::new())];
        while let Some((parent, outer)) = pending.pop() {
            let mut first_attribute = None;
            for node in code_children(parent) {
                let start = *first_attribute.get_or_insert(node.start_byte());
                if is_attribute(node) {
                    continue;
                }
                first_attribute = None;
                let mut class = outer.clone();
                if is_statement(node, parent, layer.language) {
                    found.push(Declaration::new(source, node, start, &outer));
                    class.clone_from(&found[found.len() - 1].class);
                }
                if node.start_position().row < node.end_position().row {
                    pending.push((node, class));
                }
            }
        }
    }
    found.sort_by_key(|declaration| declaration.span.start);
    found
}

impl Declaration {
    fn new(source: &Source, node: Node, start: usize, outer: &str) -> Self {
        let item = unwrapped(node);
        let name = name_of(item);
        let header = source.text.get(start..name.as_ref().map_or(item.start_byte(), |name| name.start)).unwrap_or("");
        let words = || header.rsplit(|c| !is_word_char(c)).take(MAX_HEADER_CHARS);
        let mut class = format!("{outer}/{}", item.kind());
        class.extend(words().filter(|word| VISIBILITY_WORDS.contains(word)).flat_map(|word| [" ", word]));
        if let Some(name) = name.clone().and_then(|name| source.text.get(name)) {
            class.push_str(visibility_of_name(name, source));
        }
        if source.language.has(Feature::DocsOpenWithName) {
            // A method is as public as its receiver.
            let receiver = item.child_by_field_name("receiver").and_then(|it| source.text.get(it.byte_range()));
            let owner = receiver.and_then(|it| it.split('[').next()?.rsplit([' ', '*', '(']).next());
            class.push_str(owner.map_or("", |owner| visibility_of_name(owner, source)));
        }
        let opens_attribute = |(at, mark): (usize, &str)| {
            let name = header[at + mark.len()..].split(|c| !is_word_char(c) && c != '.').next()?;
            Some(name.rsplit('.').next()?.to_owned())
        };
        let mut attributes: Vec<String> = header.match_indices(['@', '[']).filter_map(opens_attribute).collect();
        attributes.extend(words().filter(|word| *word == "override").map(str::to_owned));
        let span = start..node.end_byte();
        Self { is_documented: has_doc(source, &span, name.as_ref()), span, name, class, attributes }
    }
}

pub fn name_of(item: Node) -> Option<Range<usize>> {
    fn named(node: Node) -> Option<Node> {
        node.child_by_field_name("name").or_else(|| node.child_by_field_name("declarator"))
    }
    let is_name = |node: &Node| node.kind().ends_with("identifier");
    let in_children = || {
        let children = code_children(item);
        let own = children.iter().copied().find(is_name).filter(|_| is_definition(item));
        own.or_else(|| children.into_iter().take(2).find_map(named))
    };
    let mut name = named(item).or_else(in_children)?;
    while let Some(inner) = name.child_by_field_name("declarator") {
        name = inner;
    }
    Some(name.byte_range()).filter(|span| span.len() <= MAX_HEADER_CHARS)
}

fn visibility_of_name(name: &str, source: &Source) -> &'static str {
    if name.starts_with("__") && name.ends_with("__") {
        " special"
    } else if name.starts_with(['_', '#']) {
        " hidden"
    } else if first_chars(name, 4).eq_ignore_ascii_case("test") {
        " test"
    } else if source.language.has(Feature::DocsOpenWithName) && name.starts_with(char::is_uppercase) {
        " exported"
    } else {
        ""
    }
}

fn has_doc(source: &Source, span: &Range<usize>, name: Option<&Range<usize>>) -> bool {
    let first = source.tokens.partition_point(|token| token.between_code.end < span.start);
    let name_line = source.lines.line_at(name.map_or(span.start, |name| name.start));
    let counts = |token: &Token| {
        let is_doc = token.kind == Kind::Doc || token.language.has(Feature::CommentsAreDocs);
        let is_directive = token.protection == Some(Protection::Directive);
        match token.shape {
            Shape::Docstring => token.subject.as_ref() == Some(span),
            _ if token.place == Place::Alone => token.line < name_line && (is_doc || is_directive),
            _ => token.line == name_line && is_directive,
        }
    };
    let is_near = |token: &&Token| token.span.start < span.end && token.line <= name_line + MAX_HEADER_CHARS;
    source.tokens[first..].iter().take_while(is_near).any(counts)
}
