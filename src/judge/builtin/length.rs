//! How much of a comment counts towards `maxWords` and `maxLines`.

use super::convention;
use super::sentences::sentences;
use crate::syntax::{Comment, Kind};

/// Headings under which a doc comment gives examples or its contract.
const SECTIONS: &[&str] = &[
    "args",
    "arguments",
    "parameters",
    "params",
    "attributes",
    "returns",
    "yields",
    "raises",
    "throws",
    "errors",
    "panics",
    "safety",
    "example",
    "examples",
    "usage",
];
const XML_TAGS: &[&str] = &["<param", "<typeparam", "<returns", "<exception", "<example", "<value", "<seealso"];
/// A sentence of a public doc that holds one tells callers what they must do or will get.
const CONTRACT_WORDS: &[&str] = &[
    "returns",
    "returned",
    "throws",
    "thrown",
    "raises",
    "panics",
    "rejects",
    "fails",
    "error",
    "errors",
    "must",
    "never",
    "always",
    "caller",
    "callers",
    "default",
    "defaults",
    "null",
    "none",
    "nil",
    "undefined",
    "unless",
];

/// The limit that `comment` exceeds, in words for its author.
pub fn excess(comment: &Comment, max_words: Option<usize>, max_lines: Option<usize>) -> Option<String> {
    if let Some(limit) = max_words
        && comment.body.len() > 2 * limit
    {
        let words = prose_words(comment);
        if words > limit {
            return Some(format!("it has {words} words of prose, and the limit is {limit}"));
        }
    }
    let limit = max_lines?;
    let lines = prose(comment).lines().filter(|line| line.contains(char::is_alphanumeric)).count();
    if lines > limit { Some(format!("it has {lines} lines of prose, and the limit is {limit}")) } else { None }
}

pub fn prose_words(comment: &Comment) -> usize {
    prose(comment).split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count()
}

/// Without examples, tags, a module's overview and a public contract.
fn prose(comment: &Comment) -> String {
    if is_overview(comment) {
        return String::new();
    }
    let text = without_examples_and_tags(&comment.body);
    // A Go test's name is exported, but nothing calls it.
    if !convention::documents_public_name(comment) || comment.path.ends_with("_test.go") {
        return text;
    }
    sentences(&text).into_iter().filter(|sentence| !states_contract(sentence)).collect()
}

fn is_overview(comment: &Comment) -> bool {
    let context = &comment.context;
    let is_set_apart = context.blank_line_below || comment.kind == Kind::Doc && context.subject.starts_with("import ");
    convention::documents_module(comment)
        || context.heads_file && is_set_apart
        || context.subject.starts_with("package ")
}

fn states_contract(sentence: &str) -> bool {
    let mut words = sentence.split(|c: char| !c.is_alphabetic());
    sentence.starts_with("If ")
        || sentence.starts_with("Return ")
        || words.any(|word| CONTRACT_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)))
}

fn without_examples_and_tags(body: &str) -> String {
    let mut text = String::new();
    let (mut in_fence, mut in_tag, mut in_sample) = (false, false, false);
    let mut follows_blank = false;
    for line in body.lines() {
        let trimmed = line.trim();
        let is_indented = line.starts_with("    ") || line.starts_with('\t');
        if trimmed.starts_with("```") || trimmed.starts_with("<pre>") || trimmed.ends_with("</pre>") {
            in_fence = !in_fence;
            continue;
        }
        in_sample = !trimmed.is_empty() && (in_sample || trimmed.starts_with(">>>") || is_indented && follows_blank);
        in_tag |= !in_fence && opens_tag(trimmed);
        follows_blank = trimmed.is_empty() || trimmed.ends_with(':');
        if !in_fence && !in_tag && !in_sample {
            text.push_str(trimmed.trim_start_matches("<summary>").trim_end_matches("</summary>"));
            text.push('\n');
        }
    }
    text
}

/// Tags and sections follow the prose, so all that comes after the first belongs to one.
fn opens_tag(line: &str) -> bool {
    let heading = line.trim_start_matches(['#', '-', ' ']).split(':').next().unwrap_or("");
    let is_section = line.starts_with(|c: char| !c.is_lowercase())
        && SECTIONS.iter().any(|known| heading.eq_ignore_ascii_case(known));
    let is_tag =
        line.starts_with(['@', '\\']) && !line[1..].starts_with("brief") && line[1..].starts_with(char::is_lowercase);
    let is_field = [":param", ":return", ":raises", "- Parameter "].iter().any(|field| line.starts_with(field));
    is_section || is_tag || is_field || XML_TAGS.iter().any(|tag| line.starts_with(tag))
}
