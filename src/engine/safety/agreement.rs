//! A removal is safe only if no judge doubts it.

use super::Caution;
use crate::judge::builtin::{convention, lexicon, reason};
use crate::judge::clauses::holds_phrase;
use crate::judge::constraints::states_a_rule;
use crate::rules::{JudgeKind, meaning};
use crate::syntax::Comment;
use crate::text::is_word_char;

const ORDER: &str = "before, first, beforehand, prior to, in this order, in that order, order matters, only after";
const TIMES: &str = "when, whenever, once, while, after";
const CONSEQUENCE: &str = "because, otherwise, or else, so that, would, without this, without it, until";

pub fn against_removal(comment: &Comment, by: JudgeKind) -> Option<Caution> {
    let body = comment.body.as_str();
    let held = if holds_phrase(body, ORDER) {
        "an order"
    } else if says_when(body) {
        "a fact on when something happens"
    } else if points_elsewhere(comment) || ends_in_too(body) {
        "the only pointer to other code"
    } else if has_unit_symbol(comment) {
        "a unit"
    } else if names_a_quality_sought(body) {
        "a purpose"
    } else if meaning::contradiction(comment).is_some() {
        "the opposite of what the code does"
    } else if by == JudgeKind::Builtin {
        return None;
    } else if states_a_rule(body) || convention::is_marker(body) {
        "a rule"
    } else if holds_phrase(body, CONSEQUENCE) {
        "a consequence"
    } else if reason::holds_a_reason(comment) {
        "a reason"
    } else {
        return None;
    };
    Some(Caution::Doubted(held))
}

/// Narration gives orders. "The files are deleted when it drops" states a fact, however many of its words the code has.
fn says_when(body: &str) -> bool {
    !lexicon::opens_with_verb(body) && holds_phrase(body, "is, are") && holds_phrase(body, TIMES)
}

fn ends_in_too(body: &str) -> bool {
    [" too", " as well"].iter().any(|ending| body.trim_end_matches(['.', '!']).ends_with(ending))
}

/// The built-in judge reads words, and takes a symbol for punctuation. One in front of a name is code.
fn has_unit_symbol(comment: &Comment) -> bool {
    let is_unit = |c: char| matches!(c, '$' | '%' | '‰' | '¢'..='¥' | '\u{20a0}'..='\u{20cf}' | '°' | '℃' | '℉');
    comment.body.split_whitespace().any(|word| {
        let mut symbols = word.match_indices(is_unit).map(|(at, symbol)| (symbol, &word[at + symbol.len()..]));
        let Some((symbol, rest)) = symbols.next() else { return false };
        let is_sigil = symbol.is_ascii() && rest.starts_with(|c: char| c.is_alphabetic() || "_{(".contains(c));
        !is_sigil && symbols.next().is_none()
    })
}

/// As in "for testability".
fn names_a_quality_sought(body: &str) -> bool {
    let lowercase = body.to_ascii_lowercase();
    let mut sought = lowercase.split(" for ").skip(1).flat_map(|rest| rest.split(|c| !is_word_char(c)).take(2));
    sought.any(|word| word.ends_with("bility"))
}

/// It names a constant or a member by its full name, which the code around it lacks.
fn points_elsewhere(comment: &Comment) -> bool {
    let is_constant =
        |word: &str| word.contains('_') && word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    let words = comment.body.split(|c| !is_word_char(c) && c != ':').map(|word| word.trim_matches(':'));
    let mut names =
        words.filter(|word| word.contains("::") || is_constant(word)).filter_map(|word| word.rsplit(':').next());
    let context = &comment.context;
    names.any(|name| !context.subject.contains(name) && context.excerpt.matches(name).count() == 1)
}
