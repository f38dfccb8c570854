//! Comments that no grammar vouches for: those in a CI file's scripts, and in templated SQL.

use std::ops::Range;

use tree_sitter::Node;

use super::feature::Feature;
use super::language::Language;
use super::lexer;
use super::parse::text_of;
use super::source::Source;
use super::token::{Protection, Token};

/// Adds those that the grammar took for text, and marks those that it read through a template's tags.
pub(super) fn find(source: &mut Source) {
    let is_tag = |span: &Range<usize>| ["{{", "{%"].iter().any(|tag| source.text[span.clone()].starts_with(tag));
    if source.language.has(Feature::OftenTemplated) && source.lexed.literals.iter().any(is_tag) {
        for token in &mut source.tokens {
            token.is_unprovable = true;
            token.protection.take_if(|why| *why == Protection::Unparsed);
        }
    }
    if source.language.has(Feature::ScriptBlocks) {
        let found: Vec<Token> =
            source.lexed.literals.iter().flat_map(|span| in_script(source, span)).flatten().collect();
        source.tokens.extend(found);
        source.tokens.sort_by_key(|token| token.span.start);
    }
}

/// `None` unless the literal at `span` is a script.
fn in_script(source: &Source, span: &Range<usize>) -> Option<Vec<Token>> {
    let (text, script) = (source.text.as_str(), &source.text[span.clone()]);
    if !script.contains(['#', '/']) {
        return None;
    }
    let first = span.end - script.trim_start().len();
    let scalar = source.layers().first()?.tree.root_node().descendant_for_byte_range(first, first + 1)?;
    if scalar.kind() != "block_scalar" || !text_of(scalar, text).starts_with('|') {
        return None;
    }
    let key_of = |node: Node| Some(text_of(node.child_by_field_name("key")?, text));
    let keys: Vec<&str> = std::iter::successors(scalar.parent(), Node::parent).filter_map(key_of).collect();
    let is_javascript = match keys[..] {
        // As an action's input, it is that of actions/github-script, or of one that runs a shell.
        ["script", "with", ..] => script.lines().any(|line| line.trim_start().starts_with("//")),
        ["script" | "before_script" | "after_script", ..] => false,
        ["run", ..] | ["command", "run", ..] if keys.contains(&"steps") => false,
        _ => return None,
    };
    let language = Language::named(if is_javascript { "js" } else { "sh" })?;
    let read = |found: Range<usize>| Token::read(text, span.start + found.start..span.start + found.end, language);
    let tokens = lexer::lex(language, script).ok()?.comments.into_iter().filter_map(read);
    Some(tokens.map(|token| Token { is_unprovable: true, ..token }).collect())
}
