//! The statement or item that a comment stands above.

use tree_sitter::Node;

use super::language::Language;
use super::parse::is_comment_node;
use super::source::Source;
use super::token::Token;

/// The words of which grammars make their node kinds.
const TYPE_WORDS: &[&str] =
    &["class", "struct", "interface", "enum", "trait", "impl", "object", "record", "protocol", "contract", "extension"];
const FUNCTION_WORDS: &[&str] = &["function", "method", "constructor", "init", "subroutine"];
const MODULE_WORDS: &[&str] = &["module", "mod", "namespace"];
const USE_WORDS: &[&str] = &["call", "invocation", "expression", "creation"];
const MEMBER_WORDS: &[&str] = &["field", "variant", "enumerator"];
const ATTRIBUTE_KINDS: &[&str] = &["attribute_item", "decorator", "annotation"];

/// A node of code, with the nodes that hold it.
#[derive(Clone)]
pub struct Statement<'a> {
    pub node: Node<'a>,
    /// From the root down to its parent.
    pub ancestors: Vec<Node<'a>>,
    /// False for a part of an expression, a list or a piece of data.
    pub is_in_block: bool,
}

pub fn kind_has(node: Node, words: &[&str]) -> bool {
    node.kind().split('_').any(|word| words.contains(&word))
}

pub fn is_attribute(node: Node) -> bool {
    ATTRIBUTE_KINDS.contains(&node.kind())
}

/// The function, class or other declaration inside an export, or under its decorators.
pub fn unwrapped(node: Node) -> Node {
    let inner = node.child_by_field_name("definition").or_else(|| node.child_by_field_name("declaration"));
    let is_wrapper = matches!(node.kind(), "member_declaration" | "template_declaration");
    inner.or_else(|| code_children(node).pop().filter(|_| is_wrapper)).map_or(node, unwrapped)
}

/// Whether it defines a function, a type or a module.
pub fn is_definition(node: Node) -> bool {
    let node = unwrapped(node);
    [TYPE_WORDS, FUNCTION_WORDS, MODULE_WORDS].iter().any(|words| kind_has(node, words)) && !kind_has(node, USE_WORDS)
}

pub fn code_children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !is_comment_node(*child)).collect()
}

/// Whether `node` is one of the statements or items that `parent` lists.
pub fn is_statement(node: Node, parent: Node, language: &Language) -> bool {
    let is_bare_body = language.blocks.contains(&node.kind()) && node.child(0).is_some_and(|first| first.is_named());
    language.blocks.contains(&parent.kind()) && node.is_named() && !is_bare_body
}

impl<'a> Statement<'a> {
    /// The code that follows `token`. `None` at the end of a file or a block, and in Markdown.
    pub fn below(source: &'a Source, token: &Token) -> Option<Self> {
        let offset = token.between_code.end;
        let layer = source.layers().iter().rev().find(|layer| layer.span.contains(&token.span.start))?;
        let (mut cursor, mut ancestors, mut outermost) = (layer.tree.walk(), Vec::new(), None);
        loop {
            let parent = cursor.node();
            ancestors.push(parent);
            if cursor.goto_first_child_for_byte(offset).is_none() {
                return outermost;
            }
            let node = cursor.node();
            if node.start_byte() != offset || !node.is_named() {
                continue;
            }
            if is_statement(node, parent, layer.language) {
                return Some(Self { node, ancestors, is_in_block: true });
            }
            outermost.get_or_insert_with(|| Self { node, ancestors: ancestors.clone(), is_in_block: false });
        }
    }

    pub fn block(&self) -> Node<'a> {
        self.ancestors[self.ancestors.len() - 1]
    }

    /// The function, loop or other construct whose block this is.
    pub fn owner(&self) -> Option<Node<'a>> {
        self.ancestors.iter().rev().nth(1).copied()
    }

    pub fn is_top_level(&self) -> bool {
        self.ancestors.len() == 1
    }

    /// Its node and those that follow it in its block.
    pub fn onwards(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let mut cursor = self.block().walk();
        let first = cursor.goto_first_child_for_byte(self.node.start_byte()).map(|_| cursor.node());
        let all = std::iter::successors(first, move |_| cursor.goto_next_sibling().then(|| cursor.node()));
        all.filter(|node| node.is_named() && !is_comment_node(*node))
    }

    /// Its node, or what follows where that is only an attribute.
    pub fn item(&self) -> Node<'a> {
        self.onwards().find(|node| !is_attribute(*node)).unwrap_or(self.node)
    }

    /// The statement before it in its block.
    pub fn previous(&self, token: &Token) -> Option<Node<'a>> {
        let mut cursor = self.block().walk();
        cursor.goto_first_child_for_byte(token.between_code.start.checked_sub(1)?)?;
        Some(cursor.node()).filter(|node| node.is_named() && node.start_byte() < token.between_code.start)
    }

    pub fn is_in_type(&self) -> bool {
        self.ancestors.iter().rev().take(2).any(|node| kind_has(*node, TYPE_WORDS))
    }

    /// A field, a property, a variant or a constant of a type.
    pub fn is_member(&self) -> bool {
        let item = self.item();
        kind_has(item, MEMBER_WORDS) || self.is_in_type() && !is_definition(item)
    }
}
