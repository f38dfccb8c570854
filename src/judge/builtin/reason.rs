//! Which sentences of an old comment would be missed.

use super::features::features;
use super::sentences::sentences;
use super::weights::{Question, Weights};
use super::{dead_code, language, lexicon};
use crate::analysis::rot::is_prose;
use crate::analysis::syntax::{Comment, Protection};
use crate::analysis::text::words::on_one_line;
use crate::analysis::upkeep::Reason;
use crate::judge::constraints;

/// `AcceptsRemoval` must be below the first for a clear reason, and below the second for a likely one.
const MOST_REMOVABLE: (f32, f32) = (0.05, 0.2);
/// The same, for a sentence that opens with a verb, as narration does.
const MOST_REMOVABLE_WHEN_NARRATING: (f32, f32) = (0.02, 0.05);
/// The same, for a sentence that holds a rule, a quantity or a word that marks a reason.
const MOST_REMOVABLE_WHEN_MARKED: (f32, f32) = (0.14, 0.45);
const MOST_STORY: f32 = 0.5;
const FEWEST_WORDS: usize = 3;

/// The sentences that hold a reason, rule or anchor. Work still to do is none: its note goes when it is done.
pub fn reasons_in(comment: &Comment) -> Vec<Reason> {
    let body = &comment.body;
    if !is_prose(comment) || body.contains("TODO") || body.contains("FIXME") {
        return Vec::new();
    }
    if matches!(
        comment.protection,
        Some(Protection::Anchor | Protection::Pattern | Protection::MarkedKeep | Protection::Kept)
    ) {
        return vec![Reason { sentence: on_one_line(body), is_clear: true }];
    }
    if is_mostly_code(comment) {
        return Vec::new();
    }
    let is_english = language::is_english(body);
    let mut reasons = Vec::new();
    for sentence in sentences(body).into_iter().map(str::trim) {
        if is_english {
            reasons.extend(weigh(sentence, comment));
        } else if constraints::states_a_rule(sentence) {
            reasons.push(Reason { sentence: on_one_line(sentence), is_clear: false });
        }
    }
    reasons
}

/// Commented-out code often comes under a line that introduces it.
fn is_mostly_code(comment: &Comment) -> bool {
    let (_, rest) = comment.body.split_once('\n').unwrap_or_default();
    let is_introduced =
        rest.contains('\n') && dead_code::is_code(&Comment { body: rest.to_owned(), ..comment.clone() });
    is_introduced || dead_code::is_code(comment)
}

fn weigh(sentence: &str, comment: &Comment) -> Option<Reason> {
    let answers = Weights::trained().answer(&features(sentence, comment));
    let is_marked = constraints::states_a_rule(sentence)
        || constraints::dropped_number(sentence, "").is_some()
        || lexicon::marks_reason(sentence);
    let first_word = sentence.split_whitespace().next()?.to_ascii_lowercase();
    let (clear, likely) = if is_marked {
        MOST_REMOVABLE_WHEN_MARKED
    } else if lexicon::class(&first_word) == Some(lexicon::VERB) {
        MOST_REMOVABLE_WHEN_NARRATING
    } else {
        MOST_REMOVABLE
    };
    let removable = answers[Question::AcceptsRemoval];
    let is_fragment = sentence.split_whitespace().count() < FEWEST_WORDS;
    if removable >= likely || answers[Question::Story] >= MOST_STORY || is_fragment {
        return None;
    }
    Some(Reason { sentence: on_one_line(sentence), is_clear: removable < clear })
}
