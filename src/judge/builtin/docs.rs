//! The parts of a doc comment, and the signature that it describes.

use super::prose::Word;
use crate::analysis::syntax::{Comment, Kind};
use crate::analysis::text::find_word;

const MOST_SIGNATURE_LINES: usize = 12;
/// A body this short is read at the same glance as its signature.
const SHORT_DEFINITION_LINES: usize = 3;

/// The summary and each parameter's description, a sentence apiece. `None` when a tag carries more than that.
pub fn descriptions(body: &str) -> Option<String> {
    let mut text = String::new();
    for line in body.lines() {
        let line = without_markup(line)?;
        let line = line.trim().trim_start_matches(['*', '-', ' ']);
        let (tag, rest) = line.split_once(' ').unwrap_or((line, ""));
        let described = match tag.trim_end_matches(':') {
            _ if rest.starts_with('{') || rest.starts_with('[') => return None,
            "@param" | "@return" | "@returns" | "@brief" | "@description" | "@property" | ":param" | ":return"
            | ":returns" => rest,
            "Args" | "Arguments" | "Parameters" | "Params" | "Returns" | "Attributes"
                if tag.ends_with(':') || rest.is_empty() =>
            {
                rest
            }
            "Parameter" if rest.contains(':') => rest,
            "#" if matches!(rest, "Arguments" | "Returns" | "Parameters") => "",
            "Raises" | "Throws" | "Example" | "Examples" | "#" => return None,
            _ if tag.starts_with(['@', ':', '\\']) => return None,
            _ => line,
        };
        text.extend([described, ". "]);
    }
    Some(text)
}

pub fn holds_notation(text: &str) -> bool {
    text.contains(['=', '~', '^', '%', '+'])
        || [" * ", " ** ", " / ", " // ", " > ", " >> ", " & ", " | ", "`/`"].iter().any(|sign| text.contains(sign))
}

fn without_markup(line: &str) -> Option<String> {
    let mut pieces = line.split('<');
    let mut text = pieces.next()?.to_owned();
    for piece in pieces {
        let (tag, rest) = piece.split_once('>')?;
        matches!(tag.trim_start_matches('/').split(' ').next()?, "summary" | "param" | "returns" | "p").then_some(())?;
        text.push_str(rest);
    }
    Some(text)
}

/// Callers read the signature and not the body, so a doc that repeats only the body still informs them.
pub fn signature_and_short_body(subject: &str) -> (&str, &str) {
    let mut end = 0;
    for line in subject.split_inclusive('\n').take(MOST_SIGNATURE_LINES) {
        end += line.len();
        if line.trim_end().ends_with(['{', ':', ';']) {
            break;
        }
    }
    let is_short = subject.lines().filter(|line| !line.trim().is_empty()).count() <= SHORT_DEFINITION_LINES;
    (&subject[..end], if is_short { &subject[end..] } else { "" })
}

/// Why the language's convention calls for this comment, if it does.
pub fn convention(comment: &Comment) -> Option<&'static str> {
    let context = &comment.context;
    let heads_module = comment.language.docstrings && comment.kind == Kind::Doc && context.heads_file;
    if heads_module || comment.text.starts_with("//!") || comment.text.starts_with("/*!") {
        return Some("it documents the module");
    }
    (comment.language.has(crate::analysis::syntax::Feature::DocsOpenWithName) && documents_go_export(comment))
        .then_some("Go expects a doc comment on an exported name")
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

/// Even where the signature allows it, callers need telling when it happens.
pub fn contract_word<'a>(words: &[Word<'a>]) -> Option<&'a str> {
    let marks = |(at, word): &(usize, &Word)| match word.lower {
        "if" => !words[..*at]
            .last()
            .is_some_and(|before| matches!(before.lower, "true" | "check" | "checks" | "determine" | "determines")),
        "that"
            if words[..*at].last().is_some_and(|before| {
                matches!(
                    before.lower,
                    "test" | "tests" | "verify" | "check" | "function" | "class" | "component" | "method"
                )
            }) =>
        {
            false
        }
        "," => words.get(at + 1).is_some_and(|next| next.lower.ends_with("ing")),
        "or" => words[..*at].last().is_none_or(|before| before.lower != "gets"),
        lower => matches!(
            lower,
            "that"
                | "without"
                | "none"
                | "null"
                | "nil"
                | "undefined"
                | "empty"
                | "throws"
                | "raises"
                | "raise"
                | "panics"
                | "mutates"
                | "when"
                | "default"
                | "defaults"
                | "copy"
        ),
    };
    words
        .iter()
        .enumerate()
        .find(marks)
        .and_then(|(at, _)| words[at..].iter().find(|word| !word.is_break()))
        .map(|word| word.written)
}
