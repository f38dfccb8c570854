//! Comments that stay for what they are or where they stand, whatever they say.

use super::code::Code;
use super::decoration;
use crate::syntax::{Comment, Feature, Kind, Place};
use crate::text::names::lowercase_parts;
use crate::text::{find_word, is_word_char};

/// It names work still to do, or is an anchor that agents search for.
pub fn is_marker(body: &str) -> bool {
    let opens_with_todo = body.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("todo"));
    let mut words = body.split(|c| !is_word_char(c));
    opens_with_todo || words.any(|word| matches!(word, "TODO" | "FIXME" | "XXX" | "HACK" | "AIDEV"))
}

/// A quoted address is an example, not a source.
pub fn holds_link(body: &str) -> bool {
    body.contains("://") && body.split_whitespace().any(|word| word.contains("://") && !word.starts_with(['"', '\'']))
}

/// Why the comment may be reworded but not removed, if that is so.
pub fn why_needed(comment: &Comment) -> Option<&'static str> {
    if documents_module(comment) {
        Some("it documents the module")
    } else if comment.language.has(Feature::DocsOpenWithName) && documents_go_export(comment) {
        Some("Go expects a doc comment on an exported name")
    } else if holds_link(&comment.body) {
        Some("it holds a link")
    } else if fills_empty_block(comment) {
        Some("it is all that its block holds")
    } else {
        None
    }
}

/// Its opening words are in quotes, so they are data and not the author's own.
pub fn quotes_an_example(body: &str) -> bool {
    body.strip_prefix('"').is_some_and(|rest| rest.contains('"'))
}

/// A formula, the label of a table's row, or plain words for terse code can repeat the code and still explain it.
pub fn may_explain(comment: &Comment) -> bool {
    let body = &comment.body;
    let holds_notation = [" = ", "==", "->", "=>", "→", ");"].iter().any(|sign| body.contains(sign));
    let line = comment.context.subject.lines().next().unwrap_or("");
    let heads_row = line == "{" || line.starts_with(['{', '[', '(']) && line.ends_with(',');
    decoration::banner_title(body).is_none()
        && (holds_notation || quotes_an_example(body) || heads_row || Code::beside(comment).is_terse())
}

pub fn is_in_test(comment: &Comment) -> bool {
    is_test_path(&comment.path)
}

pub fn is_test_path(path: &str) -> bool {
    let names = ["test", "tests", "testing", "conftest", "spec", "specs"];
    path.contains("e2e") || lowercase_parts(path).iter().any(|part| names.contains(&part.as_str()))
}

pub fn documents_module(comment: &Comment) -> bool {
    let heads_module = comment.language.docstrings && comment.kind == Kind::Doc && comment.context.heads_file;
    heads_module || comment.text.starts_with("//!") || comment.text.starts_with("/*!")
}

/// A doc comment in a language that has no marker for one.
pub fn documents_by_name(comment: &Comment) -> bool {
    if !comment.language.has(Feature::DocsOpenWithName) {
        return false;
    }
    let line = comment.context.subject.lines().next().unwrap_or("");
    let name = comment.body.split(' ').next().unwrap_or("");
    !name.is_empty() && find_word(line, name).next().is_some()
}

/// The declaration says that it is public, or in a language with docstrings, does not say that it is private.
pub fn documents_public_name(comment: &Comment) -> bool {
    if comment.language.has(Feature::DocsOpenWithName) {
        return documents_go_export(comment);
    }
    if comment.kind != Kind::Doc {
        return false;
    }
    let mut lines = comment.context.subject.lines().map(str::trim);
    let declaration = lines.find(|line| !line.starts_with(['@', '#', '['])).unwrap_or("");
    let mut words = declaration.split(' ');
    if comment.language.docstrings {
        let name = words.find(|word| !matches!(*word, "async" | "def" | "class")).unwrap_or("");
        return !name.starts_with('_') && !name.to_ascii_lowercase().starts_with("test");
    }
    matches!(words.next(), Some("pub" | "public" | "export" | "open" | "protected"))
}

fn documents_go_export(comment: &Comment) -> bool {
    let line = comment.context.subject.lines().next().unwrap_or("");
    let (keyword, rest) = line.split_once(' ').unwrap_or((line, ""));
    let declared = match keyword {
        "package" => return true,
        "func" if rest.starts_with('(') => rest.split_once(") ").map_or("", |(_, name)| name),
        "type" | "var" | "const" if rest.starts_with('(') => {
            comment.context.subject.lines().nth(1).unwrap_or("").trim()
        }
        "func" | "type" | "var" | "const" => rest,
        _ => {
            let name = comment.body.split(' ').next().unwrap_or("");
            if name.is_empty() || find_word(line, name).next() != Some(0) { "" } else { name }
        }
    };
    declared.starts_with(char::is_uppercase) && !comment.context.blank_line_below
}

fn fills_empty_block(comment: &Comment) -> bool {
    if comment.kind == Kind::Doc {
        return false;
    }
    let (above, subject) = (comment.context.code_above.as_str(), comment.context.subject.as_str());
    if comment.place != Place::Alone {
        return subject == "pass" || above.ends_with('{') && subject.ends_with('}');
    }
    above.ends_with(['{', '(', '[']) && subject.starts_with(['}', ')', ']'])
        || above.ends_with(':') && subject == "pass"
}
