//! Checks on a verdict before it is used. One that fails becomes `keep`.

use std::collections::HashSet;

use super::Brief;
use crate::analysis::rewrite::{Action, Verdict};
use crate::analysis::syntax::Comment;
use crate::analysis::text::words::on_one_line;
use crate::analysis::text::{is_word_char, secrets};

pub fn vet(verdict: Verdict, comment: &Comment, brief: Brief) -> Verdict {
    let fault = verdict.text().and_then(|rewrite| rewrite_fault(rewrite, comment, brief.rules.is_some()));
    match fault {
        Some(fault) => Verdict::new(&verdict.id, Action::Keep, fault),
        None => honour_task(verdict, comment, brief),
    }
}

/// A comment whose words the user dictated is never removed.
fn honour_task(verdict: Verdict, comment: &Comment, brief: Brief) -> Verdict {
    let dictated = |task: &str| {
        let (task, body) = (on_one_line(task).to_lowercase(), on_one_line(&comment.body).to_lowercase());
        let body = body.trim_end_matches('.');
        let is_quoted = task
            .match_indices(body)
            .any(|(at, _)| task[..at].trim_end().ends_with(['"', '\'', '`', '“', '/', '#', '*']));
        !body.is_empty() && (is_quoted || task.contains("comment") && task.contains(body))
    };
    if verdict.action == Action::Remove && brief.task.is_some_and(dictated) {
        return Verdict::new(&verdict.id, Action::Keep, "the user's prompt asked for this comment");
    }
    verdict
}

/// Why `rewrite` must not replace `comment`, if there is a reason.
pub fn rewrite_fault(rewrite: &str, comment: &Comment, has_rules: bool) -> Option<String> {
    let length =
        |text: &str| on_one_line(text.trim_matches(|c: char| c.is_whitespace() || "/*#".contains(c))).chars().count();
    if rewrite.contains(secrets::MASK) {
        return Some("the rewrite was dropped: the comment holds a value that the judge was not shown".to_owned());
    }
    if !has_rules && length(rewrite) > length(&comment.body) {
        return Some("the rewrite was dropped: it is longer than the comment".to_owned());
    }
    let context = &comment.context;
    let known = [&comment.text, &context.excerpt, &context.subject, &comment.path].map(String::as_str).into_iter();
    let known =
        known.chain(context.enclosing.as_deref()).chain(comment.earlier.as_deref()).collect::<Vec<_>>().join("\n");
    invention(rewrite, &known)
        .map(|fact| format!("the rewrite was dropped: `{fact}` is in neither the comment nor its code"))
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

/// Without digit separators, so that `30_000` and `30,000` are one number.
fn numbers(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_ascii_digit() && !"._,".contains(c)).flat_map(|run| {
        let run = run.trim_matches(['.', '_', ',']);
        let groups_thousands = run.split(',').skip(1).all(|group| group.len() == 3);
        let parts: Vec<&str> = if groups_thousands { vec![run] } else { run.split(',').collect() };
        parts.into_iter().filter(|part| !part.is_empty()).map(|part| part.replace(['_', ','], ""))
    })
}

fn spelled_numbers(text: &str) -> impl Iterator<Item = String> {
    const NAMES: &[&str] =
        &["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
    let value = |word: &str| NAMES.iter().position(|name| name.eq_ignore_ascii_case(word));
    text.split(|c: char| !c.is_alphabetic()).filter_map(value).map(|value| value.to_string())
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
