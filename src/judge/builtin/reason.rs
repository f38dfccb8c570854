//! Which sentences of an old comment would be missed.

use serde::{Deserialize, Serialize};

use super::features::features;
use super::sentences::sentences;
use super::weights::{Question, Weights};
use super::{convention, dead_code, language, lexicon};
use crate::judge::{clauses, constraints};
use crate::syntax::{Comment, Kind, Place, Protection};
use crate::text::words::on_one_line;

/// `AcceptsRemoval` must be below the first for a clear reason, and below the second for a likely one.
const MAX_REMOVABLE: (f32, f32) = (0.05, 0.2);
/// The same, for a sentence that opens with a verb, as narration does.
const MAX_REMOVABLE_WHEN_NARRATING: (f32, f32) = (0.02, 0.05);
/// The same, for a sentence that holds a rule, a quantity or a word that marks a reason.
const MAX_REMOVABLE_WHEN_MARKED: (f32, f32) = (0.14, 0.45);
/// The same, for a sentence that gives a cause or forbids something in so many words.
const MAX_REMOVABLE_WHEN_EXPLICIT: (f32, f32) = (0.14, 0.6);
/// The same, for any other sentence where the comment [`stands_in_doubt`].
const MAX_REMOVABLE_IN_DOUBT: (f32, f32) = (0.0, 0.02);
const MAX_STORY: f32 = 0.5;
const MIN_WORDS: usize = 3;
const MIN_WORDS_OF_REPLACEMENT: usize = 6;
const MAX_REMOVABLE_REPLACEMENT: f32 = 0.6;

const EXPLICIT: &str = "because, since, so, otherwise, without, avoid, avoids, prevent, prevents, must, never, always, \
    cannot, can't, intentional, intentionally, deliberately, on purpose, workaround, hack, bug, would, require, \
    requires, required, needed, needs, due to, doesn't support, does not support, instead, rather, in sync, \
    warning, important, http, https";
/// A comment with one of these in its first sentence notes a state that is meant to end, and goes when it has.
const PASSING: &str = "for now, not yet, for the time being, once fixed, re enable once, until we, in a follow up, \
    today, currently";
const PASSING_LABELS: &[&str] = &["future", "skip", "placeholder", "temporary", "temp", "follow-up", "wip"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    pub sentence: String,
    /// Otherwise it counts only where its code is intact: two doubts together make for silence.
    pub is_clear: bool,
}

/// The sentences that hold a reason, rule or anchor.
pub fn reasons_in(comment: &Comment) -> Vec<Reason> {
    // A note on work still to do goes when that is done.
    let body = comment.body.split("TODO").next().and_then(|before| before.split("FIXME").next()).unwrap_or("");
    if !comment.is_prose() || body.trim().is_empty() {
        return Vec::new();
    }
    if is_anchored(comment) {
        return vec![Reason { sentence: on_one_line(body), is_clear: true }];
    }
    if is_mostly_code(comment) || is_passing(body) {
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

/// Whether `text`, written in place of `comment`, is more than narration. Its author has then weighed the old words.
pub fn says_something(text: &str, comment: &Comment) -> bool {
    text.split_whitespace().count() >= MIN_WORDS_OF_REPLACEMENT
        && Weights::trained().answer(&features(text, comment))[Question::AcceptsRemoval] < MAX_REMOVABLE_REPLACEMENT
}

/// A test's comments mostly say what it expects, so they seldom outlast a change to it. An anchor is meant to.
pub fn walks_through_test(comment: &Comment) -> bool {
    convention::is_in_test(comment) && !is_anchored(comment)
}

fn is_anchored(comment: &Comment) -> bool {
    use Protection::{Anchor, Kept, MarkedKeep, Pattern};
    matches!(comment.protection, Some(Anchor | Pattern | MarkedKeep | Kept))
}

fn is_passing(body: &str) -> bool {
    let label = body.split_once(':').map_or("", |(label, _)| label);
    let notes_a_removal = body.split([' ', '\n']).take(4).any(|word| word.eq_ignore_ascii_case("removed"));
    let binds = || constraints::is_emphatic(body) || constraints::dropped_number(body, "").is_some();
    notes_a_removal
        || PASSING_LABELS.iter().any(|known| label.eq_ignore_ascii_case(known))
        || sentences(body).first().is_some_and(|first| clauses::holds_phrase(first, PASSING)) && !binds()
}

/// In a test most comments walk through its case, and one that a blank line sets apart may speak of no code at all.
fn stands_in_doubt(comment: &Comment) -> bool {
    let is_set_apart = comment.kind != Kind::Doc && comment.place == Place::Alone && comment.context.blank_line_below;
    is_set_apart || convention::is_in_test(comment)
}

/// A doc comment's code is an example, and a warning holds whatever code it quotes.
fn is_mostly_code(comment: &Comment) -> bool {
    let may_be_dead = comment.kind != Kind::Doc && !constraints::is_emphatic(&comment.body);
    may_be_dead && dead_code::is_half_code(comment) || dead_code::is_code(comment)
}

fn weigh(sentence: &str, comment: &Comment) -> Option<Reason> {
    let is_explicit = clauses::holds_phrase(sentence, EXPLICIT) || constraints::forbids(sentence);
    let answers = Weights::trained().answer(&features(sentence, comment));
    let is_marked = constraints::states_a_rule(sentence)
        || constraints::dropped_number(sentence, "").is_some()
        || lexicon::marks_reason(sentence);
    let first_word = sentence.split_whitespace().next()?.to_ascii_lowercase();
    let (clear, likely) = if is_explicit {
        MAX_REMOVABLE_WHEN_EXPLICIT
    } else if stands_in_doubt(comment) {
        MAX_REMOVABLE_IN_DOUBT
    } else if is_marked {
        MAX_REMOVABLE_WHEN_MARKED
    } else if lexicon::class(&first_word) == Some(lexicon::VERB) {
        MAX_REMOVABLE_WHEN_NARRATING
    } else {
        MAX_REMOVABLE
    };
    let removable = answers[Question::AcceptsRemoval];
    let is_fragment = sentence.split_whitespace().count() < MIN_WORDS;
    if removable >= likely || answers[Question::Story] >= MAX_STORY || is_fragment {
        return None;
    }
    let is_ban = constraints::is_emphatic(sentence) && constraints::forbids(sentence);
    Some(Reason { sentence: on_one_line(sentence), is_clear: removable < clear || is_ban })
}
