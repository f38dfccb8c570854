//! Shortens a comment by dropping whole sentences and parentheses. It adds no word.

use super::Reading;
use crate::fix::paragraphs;
use crate::judge::builtin::code::Code;
use crate::judge::builtin::sentences::sentences;
use crate::judge::builtin::weights::Question;
use crate::judge::builtin::{convention, lexicon, reference, thresholds};
use crate::judge::{clauses, constraints};
use crate::rules::Rule;
use crate::text::words::on_one_line;

const MAX_OPENER_WORDS: usize = 14;
const MIN_WORDS_LEFT: usize = 3;
/// A sentence that opens with one leans on the sentence before it.
const CONNECTIVES: &[&str] = &[
    "but",
    "so",
    "otherwise",
    "then",
    "also",
    "and",
    "or",
    "instead",
    "however",
    "now",
    "because",
    "since",
    "which",
    "thus",
    "hence",
    "therefore",
    "that",
    "that's",
    "these",
    "those",
    "they",
    "it",
    "it's",
    "its",
    "this",
    "such",
    "both",
    "same",
    "each",
    "without",
    "needed",
    "required",
    "should",
];

/// With one of these, what is left would point at the history or the ticket that went.
const POINTERS: &str = "as before, fix, the bug, this bug, the issue, this issue, that issue, the regression, \
    current implementation, currently, previously, no longer";

pub struct Trim {
    pub text: String,
    /// The first part that was dropped, and its fault.
    pub dropped: String,
    pub rule: Rule,
}

/// `None` unless what is left is free of the faults that a trim is for, and has every constraint.
pub fn trim(reading: &Reading) -> Option<Trim> {
    let body = &reading.comment.body;
    if !body.contains(['.', '(', '\n', '!', '?']) || !is_plain_prose(body) {
        return None;
    }
    let mut dropped = Vec::new();
    let mut text = String::new();
    let sentences = sentences(body);
    for (index, sentence) in sentences.iter().enumerate() {
        if let Some(rule) = fault_of_sentence(reading, &sentences, index) {
            dropped.push((on_one_line(sentence), rule));
            if sentence.ends_with("\n\n") {
                text = format!("{}\n\n", text.trim_end());
            }
        } else {
            text.push_str(&without_faulty_asides(reading, sentence, &mut dropped));
        }
    }
    let (dropped, rule) = dropped.into_iter().next()?;
    let text = paragraphs::unwrapped(text.trim());
    let is_sound = text.split_whitespace().count() >= MIN_WORDS_LEFT
        && reading.answers_on(&text)[Question::Story] < thresholds::STORY
        && !clauses::holds_phrase(&text, POINTERS)
        && (rule != Rule::Reference
            || reference::find_ticket(&text).or_else(|| reference::find_plan_label(&text)).is_none())
        && constraints::dropped(body, &text).is_none();
    if is_sound { Some(Trim { text, dropped, rule }) } else { None }
}

/// Lists, tags, tables and samples would not survive being wrapped anew.
fn is_plain_prose(body: &str) -> bool {
    let is_prose = |line: &str| {
        let is_item = line.split_once(['.', ')']).is_some_and(|(number, _)| number.parse::<u8>().is_ok());
        let opens_with_word = line.starts_with(|c: char| c.is_alphanumeric() || "`(\"#".contains(c));
        let is_markup = line.starts_with("```") || line.starts_with("# ") || line.contains("   ");
        line.is_empty() || opens_with_word && !is_item && !is_markup && !line.ends_with([':', '-', '=', '─'])
    };
    body.lines().all(is_prose)
}

fn stands_alone(sentence: &str) -> bool {
    let first_word = sentence.split([' ', ',', '\n']).next().unwrap_or("").to_ascii_lowercase();
    let answers_question = ["If so", "If not", "If it", "If the"].iter().any(|start| sentence.starts_with(start));
    sentence.starts_with(char::is_uppercase) && !answers_question && !CONNECTIVES.contains(&first_word.as_str())
}

fn fault_of_sentence(reading: &Reading, sentences: &[&str], index: usize) -> Option<Rule> {
    let (sentence, is_opener) = (sentences[index], index == 0);
    let is_leaned_on = sentences.get(index + 1).is_some_and(|next| !stands_alone(next));
    // Without a stop, the sentence may only have been wrapped before a capital.
    let is_cut_short = !is_opener && index + 1 < sentences.len() && !sentence.trim_end().ends_with(['.', '!']);
    if sentences.len() == 1 || is_cut_short || is_leaned_on || is_opener && reading.is_doc() {
        return None;
    }
    if let Some(rule) = label_or_history(reading, sentence) {
        return Some(rule);
    }
    (is_opener && reading.table.enforces(Rule::Restatement) && restates(reading, sentence)).then_some(Rule::Restatement)
}

fn restates(reading: &Reading, opener: &str) -> bool {
    let is_echo = Code::beside(reading.comment).says_all(opener);
    let threshold = if is_echo { thresholds::DROP_ECHOING_OPENER } else { thresholds::DROP_OPENER };
    opener.split_whitespace().count() <= MAX_OPENER_WORDS
        && !holds_fact(opener)
        && reading.answers_on(opener)[Question::Needless] >= threshold
}

fn label_or_history(reading: &Reading, part: &str) -> Option<Rule> {
    if reference::is_label(part) {
        let may_go = reading.table.enforces(Rule::Reference)
            && (reading.is_strict() || reference::is_plan_label(part))
            && !reference::cites_source(&reading.comment.body);
        return if may_go { Some(Rule::Reference) } else { None };
    }
    let may_be_history = reading.answers[Question::Story] >= thresholds::FAINT_STORY;
    if !may_be_history || !reading.table.enforces(Rule::History) || holds_fact(part) {
        return None;
    }
    let answers = reading.answers_on(part);
    let is_only_history = answers[Question::Story] >= thresholds::DROP_STORY
        && answers[Question::Needless] >= thresholds::DROP_STORY_NEEDLESS;
    if is_only_history { Some(Rule::History) } else { None }
}

fn holds_fact(text: &str) -> bool {
    convention::holds_link(text) || lexicon::marks_reason(text)
}

fn without_faulty_asides(reading: &Reading, sentence: &str, dropped: &mut Vec<(String, Rule)>) -> String {
    let mut pieces = sentence.split('(');
    let mut text = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let is_in_code = text.matches(['`', '"']).count() % 2 == 1;
        if let Some((aside, rest)) = piece.split_once(')')
            && !is_in_code
            && text.ends_with(char::is_whitespace)
            && let Some(rule) = label_or_history(reading, aside)
        {
            dropped.push((format!("({})", on_one_line(aside)), rule));
            text.truncate(text.trim_end().len());
            text.push_str(rest);
        } else {
            text.push('(');
            text.push_str(piece);
        }
    }
    text
}
