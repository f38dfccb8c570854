//! Doc comments that a linter demands, checks the wording of, or counts as the use of an import.

use super::checks::{Habit, Item, Reach};
use super::site::{Site, parent_kind};
use crate::syntax::{Kind, Place, Shape};
use crate::text::{find_word, first_chars, is_word_char};

const TYPE_WORDS: &[&str] = &["class", "module", "struct", "interface", "enum", "trait", "type"];
const FUNCTION_WORDS: &[&str] = &["def", "func", "fn", "fun", "function"];
const LINK_MARKS: &[&str] = &["@link", "@see", "@throws", "@exception", "@value", "@inheritDoc", "cref=", "["];

pub fn required_by(site: &Site) -> Option<&'static str> {
    if site.checks.doc_rules.is_empty() {
        return None;
    }
    let declaration = declaration(site);
    let item = item(site, declaration);
    let applies = |reach| is_doc(site, reach) && (item == Item::Module || reaches(site, declaration, reach));
    let rule = site.checks.doc_rules.iter().find(|rule| rule.items.contains(&item) && applies(rule.reach))?;
    Some(rule.tool)
}

/// The first line of what the comment documents, past any attributes.
fn declaration<'a>(site: &Site<'a>) -> &'a str {
    let code = match (site.first.shape, &site.first.subject) {
        (Shape::Docstring, Some(owner)) => &site.source.text[owner.clone()],
        (Shape::Docstring, None) => "",
        _ => site.after,
    };
    let is_attribute = |line: &&str| {
        line.is_empty() || line.starts_with(['@', '#', '/']) || line.starts_with('[') && line.ends_with(']')
    };
    code.lines().map(str::trim).find(|line| !is_attribute(line)).unwrap_or("")
}

fn words(declaration: &str) -> impl Iterator<Item = &str> {
    declaration.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}

fn item(site: &Site, declaration: &str) -> Item {
    let is_module_docstring = site.first.shape == Shape::Docstring && site.first.subject.is_none();
    if is_module_docstring || declaration.starts_with("package ") || site.first.opener(&site.source.text).ends_with('!')
    {
        return Item::Module;
    }
    for word in words(declaration.split(['(', '=', '.', ':']).next().unwrap_or("")) {
        if TYPE_WORDS.contains(&word) {
            return Item::Type;
        }
        if FUNCTION_WORDS.contains(&word) {
            return Item::Function;
        }
    }
    // A decorator that runs over several lines hides the `def`.
    if site.first.shape == Shape::Docstring { Item::Function } else { Item::Other }
}

fn is_doc(site: &Site, reach: Reach) -> bool {
    match reach {
        Reach::Capitalised | Reach::EverythingUnmarked => {
            site.comment.place == Place::Alone
                && !site.after.is_empty()
                && !site.has_blank_line_in(site.comment.end_line..site.line_below())
        }
        _ => site.comment.kind == Kind::Doc,
    }
}

fn reaches(site: &Site, declaration: &str, reach: Reach) -> bool {
    match reach {
        Reach::Everything | Reach::EverythingUnmarked => true,
        Reach::NoLeadingUnderscore => {
            let name = site.first.enclosing_name.clone().map_or("", |span| &site.source.text[span]);
            !name.starts_with('_') || name.ends_with("__")
        }
        Reach::Capitalised => is_exported(site, declaration),
        Reach::DeclaredPub => {
            let is_member = |holder| parent_kind(holder) == "trait_item" || parent_kind(holder).starts_with("enum_");
            let is_private_item = ["fn ", "struct ", "enum ", "const ", "static ", "type ", "mod ", "async ", "pub("]
                .iter()
                .any(|word| declaration.starts_with(word));
            !is_private_item || site.holder().is_some_and(is_member)
        }
        Reach::NotDeclaredPrivate => !declaration.starts_with("private "),
    }
}

fn is_exported(site: &Site, declaration: &str) -> bool {
    let Some(holder) = site.holder() else { return false };
    let group = if holder.kind().ends_with("spec_list") { holder.parent().unwrap_or(holder) } else { holder };
    let is_top_level = holder.parent().is_none();
    let is_in_group = group.parent().is_some_and(|file| file.parent().is_none())
        && matches!(group.kind(), "const_declaration" | "var_declaration" | "type_declaration");
    if !is_top_level && !is_in_group {
        return false;
    }
    let opens_group = ["const (", "var (", "type ("].contains(&declaration);
    opens_group || declared_name(declaration).starts_with(char::is_uppercase)
}

/// `Total` in `func (c *Cart) Total()`, `type Total int` and `Total = 1`.
fn declared_name(declaration: &str) -> &str {
    let mut rest = declaration;
    for keyword in ["func ", "type ", "const ", "var ", "package "] {
        rest = rest.strip_prefix(keyword).unwrap_or(rest);
    }
    if rest.starts_with('(') {
        rest = rest.split_once(')').map_or("", |(_, name)| name);
    }
    words(rest).next().unwrap_or("")
}

/// `new_lines` are the whole lines that would hold `wording`.
pub fn tool_against_wording(site: &Site, wording: &str, new_lines: &str) -> Option<&'static str> {
    let (checks, body) = (site.checks, site.comment.body.as_str());
    if checks.has(Habit::ChecksDocStyle) && site.comment.kind == Kind::Doc {
        return checks.tool_that(Habit::ChecksDocStyle);
    }
    if checks.has(Habit::WantsDocToOpenWithName) && required_by(site).is_some() {
        let name = declared_name(declaration(site));
        let opening = |text: &str| words(text).take(2).position(|word| word == name);
        let drops_name = opening(body).is_some() && opening(wording) != opening(body);
        if drops_name || body.starts_with("Package ") && !wording.starts_with("Package ") {
            return checks.tool_that(Habit::WantsDocToOpenWithName);
        }
    }
    if checks.has(Habit::WantsFullStop) && body.ends_with('.') && !wording.ends_with('.') {
        return checks.tool_that(Habit::WantsFullStop);
    }
    let (limit, tool) = checks.comment_width?;
    if new_lines.lines().any(|line| line.chars().count() > limit) { Some(tool) } else { None }
}

/// Whether the comment links to an imported name that neither the code nor `new_wording` uses.
pub fn holds_only_use_of_import(site: &Site, new_wording: &str) -> bool {
    if site.comment.kind != Kind::Doc || site.first.shape == Shape::Docstring {
        return false;
    }
    let body = site.comment.body.as_str();
    for mark in LINK_MARKS {
        for (at, _) in body.match_indices(mark) {
            let link = body[at + mark.len()..].trim_start_matches(char::is_lowercase);
            let link = if *mark == "[" { &body[at + 1..] } else { link };
            let target = first_chars(link, 200).split(['}', ']', '\n', '>']).next().unwrap_or("");
            let is_lost = |name: &str| find_word(new_wording, name).next().is_none() && is_only_imported(site, name);
            if words(target).take(4).any(is_lost) {
                return true;
            }
        }
    }
    false
}

fn is_only_imported(site: &Site, name: &str) -> bool {
    let source = site.source;
    let mut is_imported = false;
    for at in find_word(&source.text, name) {
        let next_comment = source.tokens.get(source.tokens.partition_point(|token| token.span.end <= at));
        if next_comment.is_some_and(|token| token.span.start <= at) {
            continue;
        }
        let mut ancestor = site.node_around(at..at + 1);
        while let Some(node) =
            ancestor.filter(|node| !node.kind().contains("import") && node.kind() != "using_directive")
        {
            ancestor = node.parent();
        }
        if ancestor.is_none() {
            return false;
        }
        is_imported = true;
    }
    is_imported
}
