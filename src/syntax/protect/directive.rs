//! Lines that a tool reads: those we know, and those that open like one.

use std::ops::Range;

use crate::syntax::token::{Shape, Token};
use crate::text::phrases::Phrases;
use crate::text::{find_word, is_word_char};

const IN_EVERY_LANGUAGE: &[&str] = &[
    "noinspection",
    "language=",
    "vim:",
    "vi:",
    "ex: ",
    "-*-",
    "#region",
    "#endregion",
    "endregion",
    "MARK:",
    "%%",
    "renovate:",
    "cspell:",
    "cSpell:",
    "spell-checker:",
    "spellchecker:",
    "codespell:",
    "typos:",
    "editorconfig-checker",
    "deepcode ignore",
    "file deepcode",
    "skipcq",
    "lgtm[",
    "lgtm [",
    "codeql[",
    "codeql [",
    "DevSkim:",
    "trunk-ignore",
    "x-release-please",
    "keep-sorted",
    "LINT.",
    "ANCHOR:",
    "ANCHOR_END:",
    "[START ",
    "[END ",
    "tag::",
    "end::",
    "--8<--",
    "[!code",
    "RUN:",
    "CHECK:",
    "CHECK-",
    "REQUIRES:",
    "XFAIL:",
    "UNSUPPORTED:",
    "pragma:",
    "fmt:",
    "format: off",
    "format: on",
    "gazelle:",
    "REUSE-Ignore",
    "{{{",
    "}}}",
    "bumpversion",
    "sqlfmt:",
];

/// These take effect wherever in a comment they stand, in any letter case.
const AFTER_PROSE: &[&str] = &[
    "noqa",
    "nolint",
    "nolintnextline",
    "nolintbegin",
    "nolintend",
    "nosec",
    "nosonar",
    "nopmd",
    "nosemgrep",
    "nosem",
    "nocov",
    "nocover",
    "nodoc",
    "no cover",
    "no branch",
    "type: ignore",
    "pylint: disable",
    "eslint-disable",
    "eslint-enable",
    "@ts-ignore",
    "@ts-expect-error",
    "@ts-nocheck",
    "rubocop:disable",
    "rubocop:todo",
    "gitleaks:allow",
    "allowlist secret",
    "lcov_excl_line",
    "lcov_excl_start",
    "lcov_excl_stop",
    "gcovr_excl_line",
    "@generated",
    "@deprecated",
    "@internal",
    "__pure__",
    "@preserve",
    "x-release-please-version",
    "swiftlint:disable",
    "phpcs:ignore",
];

/// Tags that only document. Any other `@word` or `\word` is taken to be a tool's.
const PROSE_TAGS: &[&str] = &[
    "param",
    "params",
    "arg",
    "argument",
    "return",
    "returns",
    "throws",
    "throw",
    "exception",
    "raise",
    "raises",
    "see",
    "example",
    "description",
    "desc",
    "summary",
    "brief",
    "details",
    "remarks",
    "note",
    "notice",
    "dev",
    "title",
    "author",
    "since",
    "version",
    "todo",
    "file",
    "fileoverview",
    "link",
    "tparam",
    "typeParam",
    "property",
    "prop",
    "yield",
    "yields",
    "warning",
    "retval",
    "async",
    "function",
    "method",
    "class",
    "static",
    "constructor",
    "date",
];

const PROSE_LABELS: &[&str] = &[
    "todo",
    "fixme",
    "note",
    "nb",
    "hack",
    "xxx",
    "bug",
    "fix",
    "fixed",
    "warning",
    "important",
    "step",
    "example",
    "new",
    "old",
    "update",
    "updated",
    "change",
    "changed",
    "added",
    "removed",
    "before",
    "after",
    "default",
    "returns",
    "args",
    "see",
    "eg",
    "e.g.",
    "case",
    "test",
    "debug",
    "optional",
    "otherwise",
    "fallback",
    "mailto",
    "usage",
    "reason",
];

const SWITCHES: &[&str] = &["disable", "enable", "ignore", "suppress", "skip", "nocheck", "expect", "allow", "exclude"];
const WORD_PREFIXES: &[&str] = &["re", "un", "auto", "force", "soft", "hard", "pre", "fast", "self", "git", "opt"];

/// `line` is a line of the token's body, and `opens_token` says that the marker stands right before it.
pub fn is_directive(line: &str, opens_token: bool, token: &Token, text: &str) -> bool {
    let language = token.language;
    let line = line.trim();
    let marked = token.text(text).trim_start_matches(|c| c == '{' && token.opener(text).starts_with("{/"));
    let is_cell_option = token.shape == Shape::Line && text[token.inner.clone()].starts_with("| ");
    if opens_token
        && (marked.starts_with("#!")
            || is_cell_option
            || language.marked_directives.iter().any(|known| opens_with(marked, known)))
    {
        return true;
    }
    if token.shape == Shape::Docstring {
        return line.starts_with(":meta ") || line.starts_with(".. ") || line == "---";
    }
    let opens_like_one = |part: &str| {
        IN_EVERY_LANGUAGE.iter().chain(language.directives).any(|known| opens_with(part, known))
            || has_directive_shape(part)
    };
    let unmarked = line.trim_start_matches(['#', '/', '*', '!', ' ']);
    let after_inner_marker = |marker: &&str| line.contains(*marker) && line.split(marker).skip(1).any(opens_like_one);
    opens_like_one(line)
        || unmarked.len() < line.len() && opens_like_one(unmarked)
        || [" # ", " // ", " -- "].iter().any(after_inner_marker)
        || has_directive_after_prose(line)
}

/// Whether a tool that we know reads the line, as opposed to one that we only suspect from its shape.
pub fn is_known(line: &str, token: &Token) -> bool {
    let line = line.trim();
    IN_EVERY_LANGUAGE.iter().chain(token.language.directives).any(|known| opens_with(line, known))
        || has_directive_after_prose(line)
}

/// Whether the line is a tool's whatever stands above it: it hugs its marker, or opens with a switch.
pub fn is_unmistakable(line: &str, token: &Token, text: &str) -> bool {
    if token.shape != Shape::Line || !text[token.inner.clone()].starts_with([' ', '\t']) {
        return true;
    }
    let opening: Vec<&str> = line.split_whitespace().take(2).collect();
    let Some(first) = opening.first().filter(|first| first.contains([':', '-', '_', '='])) else { return false };
    let holds_switch = |word: &str| word.split(|c: char| !c.is_ascii_alphabetic()).any(|part| SWITCHES.contains(&part));
    holds_switch(first) || first.ends_with(':') && opening.iter().any(|word| holds_switch(word))
}

/// `tool off`, `tool ignore next`: a name and a word that switches it.
pub fn is_switch(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().take(4).collect();
    match words[..] {
        [_, "on" | "off" | "start" | "stop" | "begin" | "end" | "restore"] => true,
        [_, second, ..] => SWITCHES.contains(&second),
        _ => false,
    }
}

/// Whether a directive silences a check or a formatter, or ends such a silence.
pub fn is_suppression(body: &str) -> bool {
    let body = body.to_ascii_lowercase();
    let mut words = body.split(|c: char| !c.is_ascii_alphabetic());
    let silences = |word: &str| {
        SWITCHES.iter().any(|switch| word.starts_with(switch))
            || word.starts_with("no") && !word.starts_with("note")
            || matches!(word, "off" | "on" | "excl" | "todo" | "fixme" | "lgtm" | "codeql" | "unused" | "restore")
    };
    words.any(silences)
}

/// `total = 1  # noqa`, as the text of a comment.
pub fn follows_other_text(line: &str) -> bool {
    let Some((text, directive)) = line.split_once(" # ") else { return false };
    !text.trim().is_empty() && !has_directive_after_prose(text) && has_directive_after_prose(directive)
}

fn opens_with(text: &str, known: &str) -> bool {
    text.as_bytes().first() == known.as_bytes().first()
        && text.strip_prefix(known).is_some_and(|rest| {
            !known.ends_with(|c: char| c.is_ascii_alphanumeric()) || !rest.starts_with(|c: char| c.is_ascii_lowercase())
        })
}

fn has_directive_after_prose(line: &str) -> bool {
    static SEARCH: Phrases = Phrases::new(AFTER_PROSE);
    let stands_alone = |found: Range<usize>| {
        !line[..found.start].ends_with(|c: char| c.is_ascii_alphanumeric())
            && !line[found.end..].starts_with(|c: char| c.is_ascii_alphabetic())
    };
    SEARCH.within(line).any(stands_alone)
        || line.contains(" vim:")
        || line.contains('*') && line.matches("-*-").count() == 2
}

fn has_directive_shape(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let (first, second) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
    let starts_with_letter = |text: &str| text.starts_with(|c: char| c.is_ascii_alphabetic());
    if let Some(tag) = first.strip_prefix(['@', '\\']) {
        let name = tag.split(|c: char| !is_word_char(c) && c != '-').next().unwrap_or("");
        let groups_docs = tag == "{" || tag == "}";
        return groups_docs || !name.is_empty() && !PROSE_TAGS.contains(&name);
    }
    if let Some(marker) = first.strip_prefix('+') {
        return starts_with_letter(marker);
    }
    if !starts_with_letter(first) {
        return false;
    }
    let is_name = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    let is_switch =
        |text: &str| SWITCHES.contains(&text.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or(""));
    let is_toggle = matches!(second, "on" | "off") && words.next().is_none();
    if let Some((tool, word)) = first.split_once(':')
        && is_name(tool)
        && !PROSE_LABELS.contains(&tool.to_ascii_lowercase().as_str())
    {
        let is_tool = !tool.contains(|c: char| c.is_ascii_uppercase());
        let takes_setting = word.is_empty() && is_tool && (is_switch(second) || is_toggle || second.contains('='));
        if starts_with_letter(word) || takes_setting {
            return true;
        }
    }
    let name = first.split([':', '(', '[', '=']).next().unwrap_or(first);
    let mut parts = name.split(['-', '_']);
    let tool = parts.next().unwrap_or("").to_ascii_lowercase();
    let is_hyphenated_switch = is_name(name) && name.contains('-') && parts.any(|part| SWITCHES.contains(&part));
    let is_shouted = name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    (is_hyphenated_switch && !WORD_PREFIXES.contains(&tool.as_str()))
        || (is_shouted && name.contains("_EXCL_"))
        || (is_name(first) && second.contains('=') && is_switch(second))
        || (is_name(first) && first.contains('-') && is_toggle)
}

/// Whether it governs the line below, so that deleting that line would hand it another.
pub fn governs_next_line(body: &str) -> bool {
    let body = body.to_ascii_lowercase();
    let names_a_wider_scope = ["@ts-", "file", "-start", "-end", "begin"].iter().any(|scope| body.contains(scope));
    body.contains("next")
        || !names_a_wider_scope
            && ["ignore", "suppress", "noinspection", "nosem"].iter().any(|word| body.contains(word))
}

pub fn governs_previous_line(body: &str) -> bool {
    find_word(body, "previous").next().is_some()
}

/// Whether it works only on a file's first lines or as its first comment.
pub fn depends_on_position(written: &str) -> bool {
    const MARKS: &[&str] = &[
        "coding:",
        "coding=",
        "syntax=",
        "syntax =",
        "escape=",
        "escape =",
        "check=",
        "check =",
        "swift-tools-version",
        "cloud-config",
        "-*-",
        "vim:",
        "@jest-",
        "@vitest-",
        "@flow",
        "@format",
        "@prettier",
        "@jsx",
        "#%",
        "#compdef",
        "Databricks notebook",
        "liquibase",
    ];
    written.starts_with("#!") || MARKS.iter().any(|mark| written.contains(mark))
}
