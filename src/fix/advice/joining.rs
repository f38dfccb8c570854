//! Line breaks that a formatter keeps only because a comment stands there.

use tree_sitter::Node;

use super::checks::Habit;
use super::site::{Site, members, parent_kind, sole_member};
use crate::syntax::{Kind, Place, Shape};
use crate::text::lines::indent;

/// Formatters fill lines with items up to this long, rather than give each its own.
const LONGEST_PACKED_ITEM: usize = 10;
const MAX_INSPECTED_ITEMS: usize = 200;

pub fn tool_that_would_join(site: &Site) -> Option<&'static str> {
    let checks = site.checks;
    if let Some(tool) = checks.tool_that(Habit::JoinsInBrackets) {
        let is_above_stub = site.before.ends_with(':') && site.after.starts_with("...");
        let would_close = |holder| is_in_brackets(site, holder) && !list_stays_open(site, holder);
        let joins = site.first.in_brackets && site.holder().is_some_and(would_close)
            || is_above_stub
            || splits_what_it_follows(site);
        return if joins { Some(tool) } else { None };
    }
    let tool = checks.tool_that(Habit::JoinsLines)?;
    let holder = site.holder()?;
    let joins = if holds_statements(site, holder) {
        block_would_fold(site, holder)
    } else {
        !list_stays_open(site, holder) && !chain_stays_open(site, holder)
    };
    if joins || splits_what_it_follows(site) { Some(tool) } else { None }
}

/// For a comment that shares its line with code, and so counts towards that line's length.
pub fn tool_that_would_rewrap(site: &Site, new_lines: &str) -> Option<&'static str> {
    let tool = site.checks.tool_that(Habit::JoinsInBrackets).or(site.checks.tool_that(Habit::JoinsLines))?;
    let old_width = site.source.line(site.first.line).chars().count();
    let new_width = new_lines.trim_end().chars().count();
    let crosses_the_limit = old_width <= site.checks.width && new_width > site.checks.width;
    if crosses_the_limit || splits_what_it_follows(site) { Some(tool) } else { None }
}

/// Whether each member of the node gets a line of its own, with or without comments.
fn holds_statements(site: &Site, node: Node) -> bool {
    const ENDINGS: &[&str] = &["block", "body", "statements", "statement_list", "_case", "_default", "variant_list"];
    const KINDS: &[&str] = &[
        "compound_statement",
        "case_statement",
        "labeled_statement",
        "declaration_list",
        "switch_section",
        "switch_block_statement_group",
        "switch_statement_case",
        "stylesheet",
        "document",
        "table",
        "table_array_element",
        "binding_set",
        "jsx_element",
        "element",
        "script_element",
        "style_element",
    ];
    let kind = node.kind();
    let is_braced_macro = kind == "token_tree" && site.text_of(node).starts_with('{');
    node.parent().is_none()
        || KINDS.contains(&kind)
        || ENDINGS.iter().any(|ending| kind.ends_with(ending))
        || kind.starts_with("preproc_")
        || kind.starts_with("block_")
        || kind == "field_declaration_list" && parent_kind(node) != "enum_variant"
        || is_braced_macro
        || kind == "macro_definition"
        || site.first.in_text
}

fn is_in_brackets(site: &Site, holder: Node) -> bool {
    let gap = &site.first.between_code;
    let mut ancestor = Some(holder);
    while let Some(node) = ancestor.filter(|node| !holds_statements(site, *node)) {
        if node.child(0).is_some_and(|first| matches!(first.kind(), "(" | "[" | "{")) {
            return true;
        }
        let mut depth = 0;
        for child in node.children(&mut node.walk()).take_while(|child| child.end_byte() <= gap.start) {
            match child.kind() {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
        }
        if depth > 0 {
            return true;
        }
        ancestor = node.parent();
    }
    false
}

/// Whether the comment stands between the items of a list that keeps one item a line anyway.
fn list_stays_open(site: &Site, list: Node) -> bool {
    let (checks, text) = (site.checks, site.text_of(list));
    let is_between_items = site.before.ends_with([',', ';', '(', '[', '{']) || site.after.starts_with([')', ']', '}']);
    let shares_line = matches!(site.comment.place, Place::Inline | Place::Leading);
    if shares_line {
        return !text.contains('\n');
    }
    let is_object = matches!(list.kind(), "object" | "object_type") && parent_kind(list) != "formal_parameters";
    if checks.has(Habit::KeepsObjectsOpen) && is_object {
        return list.named_children(&mut list.walk()).next().is_some_and(|first| {
            first.start_position().row > list.start_position().row || first.start_byte() == site.first.span.start
        });
    }
    let keeps_blank_lines = checks.has(Habit::KeepsObjectsOpen) && list.kind() == "array";
    if !is_between_items || !text.ends_with([')', ']', '}']) || site.has_blank_line() && !keeps_blank_lines {
        return false;
    }
    let items = members(list, MAX_INSPECTED_ITEMS);
    if list.kind().starts_with("parenthesized") {
        // Parentheses that were added for the comment's sake go with it, except around markup.
        return items.iter().any(|item| item.kind() == "jsx_element" && site.text_of(*item).contains('\n'));
    }
    let ends_in_comma = ends_in_comma(site, list);
    if checks.has(Habit::PacksLists) {
        return ends_in_comma && list.kind() == "enumerator_list";
    }
    if checks.has(Habit::HonoursTrailingComma) {
        let needs_its_comma = items.len() == 1 && matches!(list.kind(), "tuple" | "tuple_pattern" | "subscript");
        return ends_in_comma && !needs_its_comma;
    }
    let is_array = text.ends_with(']');
    let is_packed = |item: &Node| {
        let is_number = site.text_of(*item).trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        is_number || item.byte_range().len() <= LONGEST_PACKED_ITEM && !checks.has(Habit::KeepsObjectsOpen)
    };
    // The first or last argument can stay on the call's line and open up by itself.
    let could_hug = |item: &Node| site.text_of(*item).ends_with([')', ']', '}', '`']);
    let is_hugged = !text.ends_with('}')
        && (items.len() == 1 || !is_array)
        && items.first().into_iter().chain(items.last()).any(could_hug);
    let is_held_open = site.staying_in(list.byte_range()).any(|token| token.shape == Shape::Line);
    let is_flat_macro = list.kind() == "token_tree" && !is_array;
    !items.iter().all(is_packed)
        && !is_hugged
        && !is_flat_macro
        && !checks.has(Habit::JoinsInBrackets)
        && (is_held_open || !site.fits_on_one_line(list))
}

fn ends_in_comma(site: &Site, list: Node) -> bool {
    let closer = list.end_byte().saturating_sub(1);
    let tokens = &site.source.tokens;
    let last_comment = tokens[..tokens.partition_point(|token| token.span.start < closer)].last();
    let code_end = match last_comment {
        Some(token) if token.between_code.end == closer => token.between_code.start,
        _ => closer,
    };
    site.source.text.get(..code_end).is_some_and(|code| code.trim_end().ends_with(','))
}

/// Whether the comment stands in a chain of calls whose links above it are already too long for one line.
fn chain_stays_open(site: &Site, holder: Node) -> bool {
    let is_link = |line: usize| site.source.line(line).trim_start().starts_with('.');
    let lines_above = holder.start_position().row + 1..site.line_above() + 1;
    site.after.starts_with('.')
        && !site.checks.has(Habit::PacksLists)
        && lines_above.filter(|line| is_link(*line)).take(3).count() == 3
        && site.width_on_one_line(holder.start_byte()..site.before.len()) > site.checks.width
}

/// A comment after code counts towards the line's length, so a formatter may have split that code to make room.
fn splits_what_it_follows(site: &Site) -> bool {
    if site.comment.place == Place::Alone || site.before.ends_with('{') {
        return false;
    }
    if site.first.line > 0 && site.source.line(site.first.line - 1).ends_with('\\') {
        return true;
    }
    // Such a formatter splits a line only at its brackets.
    let has_closer = site.source.lead(site.first).contains([')', ']', '}', '"', '\'']);
    if site.checks.has(Habit::JoinsInBrackets) && !site.first.in_brackets && !has_closer {
        return false;
    }
    let end = site.before.trim_end_matches([',', ';', ':']).len();
    let mut ancestor = site.node_around(end.saturating_sub(1)..end);
    while let Some(node) = ancestor {
        let goes_on_below = node.end_byte() > site.source.lines.start(site.first.end_line + 1);
        if holds_statements(site, node) || goes_on_below && site.comment.place == Place::Trailing {
            return false;
        }
        if goes_on_below {
            return site.fits_on_one_line(node);
        }
        if node.start_position().row < site.first.line {
            return site.fits_on_one_line(node) || site.checks.has(Habit::PacksLists);
        }
        ancestor = node.parent();
    }
    false
}

fn block_would_fold(site: &Site, block: Node) -> bool {
    let checks = site.checks;
    if matches!(block.kind(), "jsx_element" | "element") {
        return !members(block, MAX_INSPECTED_ITEMS).iter().any(|child| {
            matches!(
                child.kind(),
                "jsx_element" | "jsx_self_closing_element" | "element" | "script_element" | "style_element"
            )
        });
    }
    if checks.has(Habit::OpensVariantsAlike) && block.kind() == "enum_variant_list" {
        let has_fields = |variant: &Node| site.text_of(*variant).ends_with('}');
        return site.comment.kind == Kind::Doc && members(block, MAX_INSPECTED_ITEMS).iter().any(has_fields);
    }
    if checks.has(Habit::FoldsShortBlocks) && block.kind() == "case_statement" {
        return site.fits_on_one_line(block);
    }
    let (Some(only), Some(owner)) = (sole_member(block), block.parent()) else { return false };
    let is_function = ["function", "method", "lambda"].iter().any(|part| owner.kind().contains(part));
    let own_indent = indent(site.source.line(only.start_position().row)).len();
    let is_default_indent = own_indent == indent(site.source.line(owner.start_position().row)).len() + 2;
    let folds_functions =
        checks.has(Habit::FoldsShortFunctions) || checks.has(Habit::FoldsShortFunctionsByDefault) && is_default_indent;
    if is_function && folds_functions || checks.has(Habit::FoldsShortBlocks) {
        return site.fits_on_one_line(owner);
    }
    if !checks.has(Habit::FoldsExpressionBlocks) || block.kind() != "block" || site.text_of(only).ends_with(';') {
        return false;
    }
    match owner.kind() {
        "function_item" | "for_expression" | "while_expression" | "loop_expression" => false,
        "if_expression" => site.fits_on_one_line(owner),
        "else_clause" => owner.parent().is_some_and(|whole| site.fits_on_one_line(whole)),
        _ => true,
    }
}
