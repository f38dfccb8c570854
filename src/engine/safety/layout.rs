//! A removal is safe only if the code around it is laid out the same without it.

use tree_sitter::Node;

use super::{Caution, Site};
use crate::fix::edges;
use crate::syntax::statement::{is_attribute, is_definition, kind_has};
use crate::syntax::{Feature, Shape, Statement};
use crate::text::is_word_char;
use crate::text::lines::is_blank;

const IMPORT_KINDS: &[&str] = &["import", "use", "using", "include", "extern", "require"];
const IMPORT_WORDS: &[&str] = &["import", "use", "require", "require_relative", "alias", "library"];

pub fn against_removal(site: &Site) -> Option<Caution> {
    let below = site.below.as_ref().filter(|_| site.first.shape != Shape::Docstring)?;
    let above = below.previous(site.first);
    if above
        .is_some_and(|above| is_import(site, above) && is_import(site, below.item()) || is_alike(site, above, below))
    {
        return Some(Caution::BetweenImports);
    }
    let moves = match above {
        Some(above) => would_align(site, above, below) || would_shorten(site, below) || would_space(site, above, below),
        None => would_fold(site, below) || would_space_first(site, below),
    };
    moves.then_some(Caution::Layout)
}

fn text_of<'a>(site: &Site<'a>, node: Node) -> &'a str {
    site.source.text.get(node.byte_range()).unwrap_or("").trim_end()
}

fn first_word(code: &str) -> &str {
    code.split(|c| !is_word_char(c) && c != '.').next().unwrap_or("")
}

fn is_import(site: &Site, node: Node) -> bool {
    let text = text_of(site, node);
    let is_one_line = !text.contains('\n');
    kind_has(node, IMPORT_KINDS) && (is_one_line || !kind_has(node, &["statement"]) || text.starts_with(['i', 'f']))
        || IMPORT_WORDS.contains(&first_word(text))
        || node.child_by_field_name("source").is_some()
        || is_one_line && (text.contains("require(") || kind_has(node, &["mod"]))
}

/// Whether the lines above and below come to touch.
fn is_wedged(site: &Site) -> bool {
    !(site.line_above() + 1..site.line_below()).any(|line| is_blank(site.source.line(line)))
}

/// Dependency lines: calls of one function, each on a line and with a name in quotes.
fn is_alike(site: &Site, above: Node, below: &Statement) -> bool {
    let callee = |node: Node| {
        let text = text_of(site, node);
        let argument = text[first_word(text).len()..].trim_start_matches(['(', ' ']).strip_prefix(['"', '\''])?;
        let is_name = !argument.split(['"', '\'']).next()?.contains(' ');
        (is_name && !text.contains('\n')).then(|| first_word(text))
    };
    is_wedged(site) && callee(above).is_some() && callee(above) == callee(below.node)
}

fn would_align(site: &Site, above: Node, below: &Statement) -> bool {
    let (above, own) = (text_of(site, above), text_of(site, below.node));
    let has_columns = site.comment.language.has(Feature::AlignsColumns)
        && !above.contains('\n')
        && !own.contains('\n')
        && (below.is_top_level() || above.contains(" = ") && own.contains(" = "));
    let have_comments = site.has_trailing_comment(site.line_above()) && site.has_trailing_comment(site.line_below());
    is_wedged(site) && (has_columns || have_comments)
}

fn is_last(below: &Statement) -> bool {
    below.onwards().filter(|node| !is_attribute(*node)).nth(1).is_none()
}

fn would_fold(site: &Site, below: &Statement) -> bool {
    let folds = |owner: Node| site.comment.language.folding_owners.contains(&owner.kind());
    let is_stub = matches!(text_of(site, below.node), "..." | "pass" | ";" | ":");
    (is_stub || below.owner().is_some_and(folds)) && is_last(below)
}

/// Linters ask to return a value at once, where it is named only to be returned.
fn would_shorten(site: &Site, below: &Statement) -> bool {
    below.node.kind() == "identifier" && !site.comment.language.folding_owners.is_empty() && is_last(below)
}

/// After imports, only a definition may have two blank lines above it.
fn would_space(site: &Site, above: Node, below: &Statement) -> bool {
    site.comment.language.has(Feature::SpacesDefinitions)
        && is_import(site, above)
        && !is_definition(below.node)
        && site.line_below() > site.comment.end_line + 1
}

/// At the start of a block, a comment can excuse a blank line, or stand in for the one that a definition needs.
fn would_space_first(site: &Site, below: &Statement) -> bool {
    let follows_blank_line =
        edges::opens_block(site.source, site.first) && is_blank(site.source.line(site.first.line.saturating_sub(1)));
    let needs_blank_line = site.comment.language.has(Feature::SpacesDefinitions)
        && is_definition(below.node)
        && below.owner().is_some_and(|owner| !is_definition(owner));
    follows_blank_line && !below.is_in_type() || needs_blank_line
}
