//! Reading a comment's words.

use std::sync::LazyLock;

use regex::Regex;

use crate::syntax::{Comment, Feature, Place};
use crate::text::is_word_char;
use crate::text::lines::indent;
use crate::text::sentences::in_prose;

pub type Pattern = LazyLock<Regex>;

/// For patterns written in this program, each of which the tests compile.
pub fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a built-in pattern is valid")
}

/// For a pattern that edits may need. Unicode's `\w` takes a millisecond to compile each time it appears, so the
/// blocks that hold the letters stand in for it.
pub fn compile_quickly(pattern: &str) -> Regex {
    compile(&pattern.replace(r"\w", r"[0-9A-Za-z_\u{C0}-\u{1FFF}\u{3040}-\u{FDFF}]").replace(r"\d", "[0-9]"))
}

/// Anything longer is data, and each name in it would cost a pass over the whole.
const MAX_SENTENCE_BYTES: usize = 2000;
const CHANGE_NOTES: &[&str] = &[".. versionchanged", ".. versionadded", ".. deprecated"];

static CODE_LINE: Pattern = LazyLock::new(|| {
    compile(concat!(
        r"(?x) [{}]$ | ^(class|def)\ \w+.*: | \);$ | ^[)\]}] | ^(>>>|\.\.\.\ |\$\ |iex>) | ^[\w.$\[\]:*&\ ,]{1,50}\ ?[:+]?=\ ?[^=\ ]",
        r"| ^(await\ |return\ |new\ )?[\w.:$!>-]+\(.*[(),;]$ | ^(import|from|use|\#include|def|if|for)\ .*[;:\x22'>]$",
    ))
});
static GO_DECLARATION: Pattern = LazyLock::new(|| compile(r"^(?:func(?: \([^)]*\))?|type|var|const|package) (\w+)"));

/// The sentences of `body`, each on one line, without examples, commented-out code and change notes.
pub fn sentences(body: &str) -> Vec<String> {
    let (mut prose, mut in_fence, mut in_example) = (String::new(), false, false);
    let mut code_indent: Option<usize> = None;
    let mut previous = "";
    for line in body.lines().take_while(|line| !CHANGE_NOTES.iter().any(|note| line.trim_start().starts_with(note))) {
        let (text, depth) = (line.trim(), indent(line).replace('\t', "    ").len());
        let is_fence = ["```", "~~~", "<pre", "</pre", "@code", "@endcode"].iter().any(|mark| text.starts_with(mark));
        in_fence ^= is_fence;
        in_example = text.starts_with("@example") || in_example && !text.starts_with('@');
        if !text.is_empty() {
            let opens_block =
                depth >= indent(previous).len() + 2 && (prose.ends_with("\n\n") || line.starts_with('\t'));
            code_indent = code_indent.filter(|&least| depth >= least).or(opens_block.then_some(depth));
            previous = line;
        }
        let is_code = CODE_LINE.is_match(text) && !text.contains("{@");
        if text.is_empty() || is_fence || in_fence || in_example || code_indent.is_some() || is_code {
            prose.push_str("\n\n");
        } else {
            prose.push(if text.starts_with(['@', '-', '*']) { '\n' } else { ' ' });
            prose.push_str(text);
        }
    }
    prose.lines().flat_map(split_sentences).map(str::to_owned).collect()
}

pub fn split_sentences(paragraph: &str) -> Vec<&str> {
    let sentences = in_prose(paragraph, |_, _| false).into_iter().map(str::trim);
    sentences.filter(|sentence| (1..=MAX_SENTENCE_BYTES).contains(&sentence.len())).collect()
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}

/// The top-level name that a Go comment documents.
pub fn documented_go_name(comment: &Comment) -> Option<&str> {
    let context = &comment.context;
    if !comment.language.has(Feature::DocsOpenWithName) || comment.place != Place::Alone || context.blank_line_below {
        return None;
    }
    let name = GO_DECLARATION.captures(&context.subject)?.get(1)?.as_str();
    let is_local = context.enclosing.is_some() && !context.subject.starts_with("func");
    (!is_local).then_some(name)
}
