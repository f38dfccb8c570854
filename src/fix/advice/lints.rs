//! Lints that stay quiet only while a comment stands there.

use tree_sitter::Node;

use super::checks::Habit;
use super::site::{HabitTest, Site, members, parent_kind, sole_member};
use crate::fix::{Caution, edges};
use crate::syntax::{Place, Protection, Shape};
use crate::text::words::without_whitespace;

const MAX_INSPECTED_ARMS: usize = 50;
const MAX_INSPECTED_DIRECTIVES: usize = 20;
const NARROWEST_LIMIT: usize = 72;

/// Rules that a comment's own text can break.
const ABOUT_CHARACTERS: &[&str] = &["RUF002", "RUF003", "AsciiComments", "no-irregular-whitespace"];
const ABOUT_LENGTH: &[&str] = &["E501", "W505", "line-too-long", "max-len", "LineLength"];
const ABOUT_WORDING: &[&str] = &["ERA0", "TD0", "FIX0", " D2", " D3", " D4", "-comments", "-comment ", "jsdoc/"];

pub fn against_removal(site: &Site) -> Option<Caution> {
    if is_only_content(site) {
        return Some(Caution::OnlyContent);
    }
    if may_be_excused_for_whole_file(site) {
        return Some(Caution::Excused);
    }
    let tests: [HabitTest; 4] = [
        (Habit::SimplifiesBranches, is_in_branch_with_shorter_form),
        (Habit::PrefersModifiers, is_in_statement_with_shorter_form),
        (Habit::GroupsAccessors, |site| site.after.starts_with("attr") && site.comment.place == Place::Alone),
        (Habit::WantsBlankImportExplained, explains_blank_import),
    ];
    for (habit, applies) in tests {
        if site.checks.has(habit) && applies(site) {
            return site.checks.tool_that(habit).map(Caution::QuietsLint);
        }
    }
    None
}

/// Linters report a suppression that nothing needs any more.
fn may_be_excused_for_whole_file(site: &Site) -> bool {
    let source = site.source;
    let is_long = (site.first.line..site.comment.end_line).any(|line| source.line(line).len() > NARROWEST_LIMIT);
    let head = source.tokens.iter().take(MAX_INSPECTED_DIRECTIVES);
    for token in head.filter(|token| token.protection == Some(Protection::Directive) && token.place == Place::Alone) {
        let directive = token.text(&source.text);
        let names = |rules: &[&str]| rules.iter().any(|rule| directive.contains(rule));
        let is_excused = names(ABOUT_WORDING)
            || names(ABOUT_LENGTH) && is_long
            || names(ABOUT_CHARACTERS) && !site.comment.text.is_ascii();
        if is_excused && !directive.contains("next") {
            return true;
        }
    }
    false
}

fn is_only_content(site: &Site) -> bool {
    if !site.source.has_grammar() || site.first.shape == Shape::Docstring {
        return false;
    }
    let is_empty_file = site.before.is_empty() && site.after.is_empty() && !site.checks.habits.is_empty();
    let is_between_braces = site.before.ends_with('{') && site.after.starts_with('}');
    let fills_lines = site.comment.place == Place::Alone
        && edges::opens_block(site.source, site.first)
        && edges::closes_block(site.source, site.first);
    (is_empty_file || is_between_braces || fills_lines)
        && site.staying_in(site.first.between_code.clone()).next().is_none()
}

fn is_in_branch_with_shorter_form(site: &Site) -> bool {
    let Some(holder) = site.holder() else { return false };
    match holder.kind() {
        "match_block" => is_simple_match(site, holder),
        "block" => is_simple_branch(site, holder) || has_twin_branch(site, holder) || parts_let_from_return(site),
        _ => site.after.starts_with("else"),
    }
}

/// `matches!`, `if let`, `?` or a method of `Option` could stand for it.
fn is_simple_match(site: &Site, arms: Node) -> bool {
    let arms = members(arms, MAX_INSPECTED_ARMS);
    let gives_truth = |arm: &Node| arm.child_by_field_name("value").is_some_and(|it| it.kind() == "boolean_literal");
    let is_short = |arm: &Node| !site.text_of(*arm).contains('\n');
    arms.iter().all(gives_truth) || arms.len() <= 2 && arms.iter().any(is_short)
}

fn is_simple_branch(site: &Site, block: Node) -> bool {
    let Some(only) = sole_member(block) else { return false };
    let text = site.text_of(only);
    let is_nested_branch = text.starts_with("if ") || text.starts_with("match ");
    let is_plain_result = ["return None;", "return true;", "return false;", "continue;"].contains(&text)
        || text.ends_with("= true;")
        || text.ends_with("= false;");
    match parent_kind(block) {
        "if_expression" | "else_clause" | "match_arm" | "let_declaration" => is_nested_branch || is_plain_result,
        "for_expression" => text.starts_with("if let "),
        _ => false,
    }
}

/// Two branches with the same code pass while their comments differ.
fn has_twin_branch(site: &Site, block: Node) -> bool {
    let code = |node: Node| without_whitespace(&site.source.code_in(node.byte_range()));
    let Some(mut branch) = block.parent() else { return false };
    while matches!(parent_kind(branch), "if_expression" | "else_clause") {
        branch = branch.parent().unwrap_or(branch);
    }
    if branch.kind() != "if_expression" {
        return false;
    }
    let own = code(block);
    let mut pending = vec![branch];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "if_expression" | "else_clause" => pending.extend(members(node, 3)),
            "block" if node != block && code(node) == own => return true,
            _ => {}
        }
    }
    false
}

fn parts_let_from_return(site: &Site) -> bool {
    let name = site.after.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
    let last_statement = site.node_around(site.before.len().saturating_sub(1)..site.before.len());
    let binding = last_statement.and_then(|end| end.parent()).and_then(|node| node.child_by_field_name("pattern"));
    site.after[name.len()..].trim_start().starts_with('}') && binding.is_some_and(|it| site.text_of(it) == name)
}

fn is_in_statement_with_shorter_form(site: &Site) -> bool {
    let Some(mut statement) = site.holder() else { return false };
    if matches!(statement.kind(), "then" | "do") {
        statement = statement.parent().unwrap_or(statement);
    }
    let body = statement.child_by_field_name("consequence").or(statement.child_by_field_name("body"));
    let is_condition = |node: Node| ["if", "unless"].iter().any(|word| node.kind().starts_with(word));
    match statement.kind() {
        "array" => members(statement, 2).iter().all(|item| matches!(item.kind(), "string" | "simple_symbol")),
        "else" => sole_member(statement).is_some_and(is_condition),
        "if" | "unless" | "while" | "until" if statement.child_by_field_name("alternative").is_none() => {
            body.and_then(sole_member).is_some_and(|only| is_condition(only) || site.fits_on_one_line(statement))
        }
        _ => false,
    }
}

fn explains_blank_import(site: &Site) -> bool {
    let line = if site.comment.place == Place::Trailing { site.first.line } else { site.line_below() };
    let import = site.source.line(line).trim_start();
    import.strip_prefix("import ").unwrap_or(import).starts_with("_ \"")
}
