//! Checks on a rewrite before it is used.

use std::collections::HashSet;

use super::builtin::{convention, language};
use super::constraints::{self, Force, numbers, spelled_numbers};
use super::sense;
use crate::syntax::Comment;
use crate::text::words::on_one_line;
use crate::text::{clip, is_word_char, secrets};

/// The code's first lines count as the statement under a comment.
const STATEMENT_LINES: usize = 4;
const MAX_WORDS_READ_CLOSELY: usize = 40;

/// What `rewrite` loses of `comment`, if words alone can show it.
fn loss(rewrite: &str, comment: &Comment, has_rules: bool) -> Option<String> {
    if is_translation(rewrite, comment, has_rules) {
        return None;
    }
    let fault = dropped_for_certain(rewrite, comment).map(|lost| format!("leaves out \"{lost}\""));
    let fault = fault.or_else(|| sense::turned(&comment.body, rewrite))?;
    Some(format!("the new wording {}", clip(&secrets::mask(&fault), 100)))
}

/// A long comment says things twice and gives examples, and a test's "must" is what its assertion shows. What goes
/// from those is left to the second look.
fn dropped_for_certain(rewrite: &str, comment: &Comment) -> Option<String> {
    let (body, code) = (&comment.body, &comment.context.excerpt);
    let asserts = convention::is_in_test(comment) || ["assert", "#[test]"].iter().any(|sign| code.contains(sign));
    let is_short = body.split_whitespace().count() <= MAX_WORDS_READ_CLOSELY;
    let force = match (asserts, is_short) {
        (true, _) => Force::Orders,
        (false, false) => Force::Rules,
        (false, true) => Force::Claims,
    };
    (constraints::dropped_literal(body, rewrite))
        .or_else(|| constraints::dropped_rule(body, rewrite, force))
        .or_else(|| is_short.then(|| dropped_detail(rewrite, comment))?)
}

fn dropped_detail(rewrite: &str, comment: &Comment) -> Option<String> {
    let subject = &comment.context.subject;
    let statement = Vec::from_iter(subject.lines().take(STATEMENT_LINES)).join("\n");
    constraints::dropped_number(&comment.body, &format!("{rewrite} {statement}"))
        .or_else(|| sense::cut_short(&comment.body, rewrite, subject))
}

/// Written rules may ask for one. Its words cannot be compared with the comment's.
fn is_translation(rewrite: &str, comment: &Comment, has_rules: bool) -> bool {
    let in_english = |text| is_latin(text) && language::is_english(text);
    has_rules && (is_latin(rewrite) != is_latin(&comment.body) || in_english(rewrite) != in_english(&comment.body))
}

/// Whether a model must confirm that `rewrite` loses nothing.
pub fn needs_second_look(rewrite: &str, comment: &Comment) -> bool {
    !sense::differs_only_in_filler(&comment.body, rewrite)
}

fn is_latin(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    2 * text.chars().filter(char::is_ascii_alphabetic).count() > letters
}

/// Why `rewrite` must not replace `comment`, if there is a reason.
pub fn rewrite_fault(rewrite: &str, comment: &Comment, has_rules: bool) -> Option<String> {
    let length =
        |text: &str| on_one_line(text.trim_matches(|c: char| c.is_whitespace() || "/*#".contains(c))).chars().count();
    if !has_rules && length(rewrite) > length(&comment.body) {
        return Some("the new wording is longer than the comment".to_owned());
    }
    let context = &comment.context;
    let known = [&comment.text, &context.excerpt, &context.subject, &comment.path].map(String::as_str).into_iter();
    let known =
        known.chain(context.enclosing.as_deref()).chain(comment.earlier.as_deref()).collect::<Vec<_>>().join("\n");
    match invention(rewrite, &known) {
        Some(fact) => Some(format!("`{fact}` in the new wording is in neither the comment nor its code")),
        None => loss(rewrite, comment, has_rules),
    }
}

/// The first number, link or identifier of `text` that `known` lacks.
fn invention(text: &str, known: &str) -> Option<String> {
    let known_numbers: HashSet<String> = numbers(known).chain(spelled_numbers(known)).collect();
    let known_words: HashSet<String> = known.split(|c| !is_word_char(c)).map(str::to_lowercase).collect();
    let is_link = |word: &&str| word.contains("://") || word.starts_with("www.");
    let bare = text.split_whitespace().map(|word| word.trim_matches(|c: char| "()<>[]\"'`.,;:".contains(c)));
    let is_known_link =
        |link: &str| known.match_indices(link).any(|(at, _)| !known[at + link.len()..].starts_with(is_word_char));
    let link = bare.filter(is_link).find(|link| !is_known_link(link)).map(str::to_owned);
    let spelled = spelled_numbers(text).filter(|number| number.len() > 1 || number.as_str() > "2");
    let number = numbers(text).chain(spelled).find(|number| !known_numbers.contains(number));
    let name = identifiers(text).find(|name| !known_words.contains(&name.to_lowercase())).map(str::to_owned);
    link.or(number).or(name)
}

/// Words written as code: in backticks, called, joined by dots, or in camel or snake case.
fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').enumerate().flat_map(|(index, part)| {
        part.split_whitespace().filter(|word| !word.contains("://")).flat_map(move |word| {
            let parts = || {
                word.split(|c| !is_word_char(c))
                    .filter(|part| part.len() > 1 && part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'))
            };
            let is_path = word.contains("::") || word.trim_matches('.').contains('.') && parts().count() > 1;
            let is_code = index % 2 == 1 || word.contains("()") || is_path;
            let is_camel = |part: &str| {
                part.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
            };
            parts().filter(move |part| is_code || part.contains('_') || is_camel(part))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_numbers_links_and_names_are_inventions() {
        let known = "// Raised from five: see https://a.example/12\nconst retryLimit = 30_000;";
        for (text, fact) in [
            ("Allows 300 tries.", Some("300")),
            ("Allows seven tries.", Some("7")),
            ("See https://a.example/1.", Some("https://a.example/1")),
            ("Mirrors maxRetries.", Some("maxRetries")),
            ("Set by `server`.", Some("server")),
            ("See config.yaml", Some("config")),
            ("retryLimit is 30,000, not 5 (https://a.example/12), e.g. for one user.", None),
        ] {
            assert_eq!(invention(text, known).as_deref(), fact, "{text}");
        }
    }
}
