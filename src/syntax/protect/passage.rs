//! Protected passages that run over several lines of a comment.

use super::Protection;
use crate::syntax::source::Source;
use crate::syntax::token::{Kind, Token};
use crate::text::phrases::Phrases;
use crate::text::{find_word, is_word_char};

const LICENCE_PHRASES: &[&str] = &[
    "spdx-license-identifier",
    "spdx-filecopyrighttext",
    "@license",
    "@copyright",
    "licensed under",
    "licensed to the",
    "all rights reserved",
    "permission is hereby granted",
    "permission to use, copy",
    "is free software",
    "redistribution and use in source",
    "use of this source code is governed",
    "subject to the terms of the",
    "general public license",
    "mit license",
    "mit licence",
    "apache license",
    "bsd license",
    "the software is provided",
    "this software is provided",
    "without any warranty",
    "the above copyright notice",
    "license file",
    "unless required by applicable law",
    "released under the",
    "distributed under the",
    "public domain",
    "proprietary and confidential",
    "this file is part of",
];

/// Openers of blocks that a tool reads or regenerates as a whole.
const DELIMITED_BLOCKS: &[&str] = &[
    "[[[",
    "/// script",
    "/// pyproject",
    "BEGIN INIT INFO",
    "== Schema Information",
    "== Route Map",
    "==UserScript==",
    "Local Variables:",
    "@schema",
    "@swagger",
    "@openapi",
    "swagger:",
    "<licence",
    "<license",
    "<copyright",
];

/// Each passage as the index of its first token; it runs to the end of the paragraph. `lines` are the paragraph's.
pub fn passages<'a>(
    lines: &'a [(usize, &str)],
    first: &'a Token,
    source: &'a Source,
) -> impl Iterator<Item = (usize, Protection)> {
    let paragraph_start = lines.first().map_or(0, |line| line.0);
    let heads_the_file = first.between_code.start == 0;
    let mut seen = Vec::new();
    lines.iter().filter_map(move |&(index, line)| {
        let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '#' || c == '*');
        let passage = if has_chat_marker(line) {
            (index, Protection::Chat)
        } else if is_anchor(line) {
            (index, Protection::Anchor)
        } else if is_licence(line, heads_the_file) {
            (index, Protection::Licence)
        } else if heads_the_file && is_byline(line) {
            (paragraph_start, Protection::Licence)
        } else if DELIMITED_BLOCKS.iter().any(|opener| line.starts_with(opener)) || is_for_translators(line) {
            (index, Protection::Directive)
        } else if is_doctest(line, first) {
            (paragraph_start, Protection::Working)
        } else if super::working::opens_working_passage(line, first, source) {
            (index, Protection::Working)
        } else {
            return None;
        };
        if seen.contains(&passage.1) {
            return None;
        }
        seen.push(passage.1);
        Some(passage)
    })
}

/// gettext and its kin copy the comment from here on into the catalogue.
fn is_for_translators(line: &str) -> bool {
    let Some((tag, _)) = line.split_once(':') else { return false };
    ["translators", "translator", "note to translators", "l10n", "i18n", "xgettext"]
        .iter()
        .any(|known| tag.eq_ignore_ascii_case(known))
}

pub fn has_keep_marker(text: &str) -> bool {
    let holds = |mark: &str| text.match_indices(mark).any(|(at, _)| !text[at + mark.len()..].starts_with(is_word_char));
    text.contains("keep") && (holds("~keep") || holds("judge:keep"))
}

fn has_chat_marker(line: &str) -> bool {
    line.contains('@')
        && line.match_indices("@agent").any(|(at, marker)| {
            !line[..at].ends_with(is_word_char)
                && !line[at + marker.len()..].starts_with(|c| is_word_char(c) || c == '/')
        })
}

fn is_anchor(line: &str) -> bool {
    ["SAFETY:", "Safety:", "safety:", "SAFETY(", "AIDEV-"].iter().any(|anchor| line.starts_with(anchor))
        || line.contains("AIDEV-")
        || line.contains(" SAFETY:")
}

fn is_licence(line: &str, heads_the_file: bool) -> bool {
    static SEARCH: Phrases = Phrases::new(LICENCE_PHRASES);
    let after = |opening: &str| {
        line.split_at_checked(opening.len())
            .filter(|(head, _)| head.eq_ignore_ascii_case(opening))
            .map(|(_, rest)| rest)
    };
    let names_one = || {
        ["license", "licence", "copyright"]
            .iter()
            .any(|word| find_word(&line.to_ascii_lowercase(), word).next().is_some())
    };
    after("copyright").is_some_and(|rest| {
        rest.contains(|c: char| c.is_ascii_digit() || c == '©' || c == '(')
            || rest.trim_start().starts_with(char::is_uppercase)
    }) || line.starts_with('©')
        || after("(c) ").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        || heads_the_file && names_one()
        || SEARCH.within(line).next().is_some()
}

/// Editors put one into the header of each new file.
fn is_byline(line: &str) -> bool {
    line.starts_with("Created by ") && line.contains(" on ") && line.contains(|c: char| c.is_ascii_digit())
}

fn is_doctest(line: &str, first: &Token) -> bool {
    [">>> ", "prop> ", "iex> "].iter().any(|prompt| line.starts_with(prompt))
        || first.kind == Kind::Doc && !first.language.docstrings && (line.starts_with("```") || line.starts_with("~~~"))
}

/// A line of comment chat's test outline, approved or not.
pub fn is_test_outline(line: &str) -> bool {
    let line = line.trim_start();
    let line = line.strip_prefix("ok").filter(|rest| rest.starts_with([' ', '>'])).unwrap_or(line).trim_start();
    let nested = line.trim_start_matches(['>', ' ']);
    nested.starts_with("describe ")
        || line.starts_with('>') && (nested.starts_with("test ") || nested.starts_with("it "))
}

pub fn has_generated_marker(source: &Source) -> bool {
    source.tokens.iter().take_while(|token| token.line < 40 && token.between_code.start < 200).any(|token| {
        let lower = token.text(&source.text).to_ascii_lowercase();
        let body = lower.trim_start_matches(|c: char| !c.is_ascii_alphabetic() && c != '@');
        let body = body.trim_start_matches("code ").trim_start_matches("auto").trim_start_matches("matically ");
        let opens_with_it = body.trim_start_matches(['-', ' ']).strip_prefix("generated").is_some_and(|rest| {
            let names_its_source = [" by", " from", " with", " using", " file", " code"];
            lower.contains("auto") || names_its_source.iter().any(|source| rest.starts_with(source))
        });
        let says_it_of_the_file = ["file is ", "file was ", "file has been "].iter().any(|lead| {
            let mut after = lower.split(lead).skip(1).flat_map(|rest| rest.split_whitespace().take(2));
            after.any(|word| word.trim_end_matches(['.', ',']).ends_with("generated") && !word.starts_with("re"))
        });
        lower.contains("@generated")
            || opens_with_it && token.between_code.start == 0
            || says_it_of_the_file
            || lower.contains("generated")
                && ["do not edit", "do not modify", "don't edit"].iter().any(|warning| lower.contains(warning))
    })
}
