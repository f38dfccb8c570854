//! A comment as clauses, and the phrases in one.

use crate::text::words::on_one_line;

/// A clause with one of these tells of the past, so nothing in it binds.
const PAST: &str = "previously, used to, formerly, originally, the old, before this, before the fix, as requested, \
    pre fix, earlier version, the former";
const SENTENCE_BREAKS: &[&str] = &[". ", "; ", "! ", "? "];
const CLAUSE_BREAKS: &[&str] =
    &[": ", " — ", "—", " – ", " -- ", " - ", ", ", " (", ") ", " because ", " so ", " since "];

pub fn sentences(text: &str) -> Vec<String> {
    let of_paragraph = |paragraph: &str| {
        let lines: Vec<String> = paragraph.lines().map(with_list_marker_as_break).collect();
        let joined = on_one_line(&lines.join(" ")).replace("e.g.,", "e.g").replace("e.g.", "e.g");
        cut_at(SENTENCE_BREAKS, joined.replace("i.e.", "i.e"))
    };
    text.split("\n\n").flat_map(of_paragraph).collect()
}

pub fn all(text: &str) -> Vec<String> {
    sentences(text).into_iter().flat_map(|sentence| cut_at(CLAUSE_BREAKS, sentence)).collect()
}

/// Without those that tell of the past.
pub fn binding(text: &str) -> Vec<String> {
    let mut clauses = Vec::new();
    for sentence in sentences(text) {
        let mut is_past = false;
        for clause in cut_at(CLAUSE_BREAKS, sentence) {
            // "Previously it doubled, inflating each sum" goes on in the past.
            let goes_on = clause.split(' ').next().is_some_and(|word| word.ends_with("ing") || word == "which");
            is_past = tells_of_the_past(&clause) || is_past && goes_on;
            clauses.extend((!is_past).then_some(clause));
        }
    }
    clauses
}

pub fn tells_of_the_past(text: &str) -> bool {
    holds_phrase(text, PAST)
}

fn cut_at(marks: &[&str], text: String) -> Vec<String> {
    marks.iter().fold(text, |text, mark| text.replace(mark, "\n")).lines().map(str::to_owned).collect()
}

fn with_list_marker_as_break(line: &str) -> String {
    let item = line.trim_start().trim_start_matches('(').trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = line.trim_start().trim_start_matches('(').len() - item.len();
    match item.strip_prefix(". ").or_else(|| item.strip_prefix(") ")) {
        Some(item) if (1..=2).contains(&digits) => format!("; {item}"),
        _ => line.to_owned(),
    }
}

/// `phrases` is in lower case, with a comma and a space between them.
pub fn holds_phrase(text: &str, phrases: &str) -> bool {
    holds_any(&spaced(text), phrases)
}

/// Lower-case words, each with a space on both sides, so that a phrase can be found whole.
pub(super) fn spaced(text: &str) -> String {
    let text = text.to_lowercase().replace('’', "'");
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '\'' && c != '_').filter(|word| !word.is_empty());
    format!(" {} ", words.collect::<Vec<_>>().join(" "))
}

pub(super) fn holds_any(spaced: &str, phrases: &str) -> bool {
    phrases.split(", ").any(|phrase| spaced.contains(&format!(" {phrase} ")))
}
