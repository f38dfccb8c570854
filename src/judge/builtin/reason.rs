//! Which sentences of an old comment would be missed.

use super::features::features;
use super::sentences::sentences;
use super::weights::{Question, Weights};
use super::{convention, dead_code, language, lexicon};
use crate::judge::{clauses, constraints};
use crate::syntax::{Comment, Kind, Place, Protection};
use crate::text::words::on_one_line;

/// `AcceptsRemoval` must be below this for a sentence to be a reason.
const MAX_REMOVABLE: f32 = 0.05;
/// The same, for a sentence that opens with a verb, as narration does.
const MAX_REMOVABLE_WHEN_NARRATING: f32 = 0.02;
/// The same, for a sentence that holds a cause, a rule, a quantity or a word that marks a reason.
const MAX_REMOVABLE_WHEN_MARKED: f32 = 0.2;
/// The same, for one that states a quantity. Its code has the same number, which makes it look like narration.
const MAX_REMOVABLE_QUANTITY: f32 = 0.45;
/// The same, for a sentence that forbids something in the strongest words.
const MAX_REMOVABLE_BAN: f32 = 0.6;
const MAX_NEEDLESS_WHOLE: f32 = 0.05;
const MAX_STORY: f32 = 0.5;
const MIN_WORDS: usize = 3;
const MIN_WORDS_OF_REPLACEMENT: usize = 6;
const MAX_REMOVABLE_REPLACEMENT: f32 = 0.6;

const EXPLICIT: &str = "because, since, so, otherwise, without, avoid, avoids, prevent, prevents, must, never, always, \
    cannot, can't, intentional, intentionally, deliberately, on purpose, workaround, hack, bug, would, require, \
    requires, required, needed, needs, due to, doesn't support, does not support, instead, rather, in sync, \
    warning, important, http, https";
/// A comment with one of these in its first sentence notes a state that is meant to end, and goes when it has.
const PASSING: &str = "for now, yet, for the time being, once fixed, re enable, until we, in a follow up, today, \
    currently, stub, skipped, disabled for";
/// A note on work still to do goes when that is done.
const TO_DO: &[&str] = &["TODO", "FIXME"];
const PASSING_LABELS: &[&str] = &["future", "skip", "placeholder", "temporary", "temp", "follow-up", "wip"];

/// The sentences that hold a reason, rule or anchor.
pub fn reasons_in(comment: &Comment) -> Vec<String> {
    let body =
        &comment.body[..TO_DO.iter().filter_map(|label| comment.body.find(label)).min().unwrap_or(comment.body.len())];
    if !comment.is_prose() || body.trim().is_empty() {
        return Vec::new();
    }
    if is_anchored(comment) {
        return vec![on_one_line(body)];
    }
    if is_mostly_code(comment) || is_passing(body) {
        return Vec::new();
    }
    let is_english = language::is_english(body);
    let counts = |sentence: &&str| {
        if is_english {
            is_plain(sentence, comment) && is_reason(sentence, comment)
        } else {
            constraints::states_a_rule(sentence)
        }
    };
    sentences(body).into_iter().map(str::trim).filter(counts).map(on_one_line).collect()
}

/// Whether the comment as a whole reads like a reason that is meant to stay, whatever its single sentences do.
pub fn reads_like_a_reason(comment: &Comment) -> bool {
    let body = &comment.body;
    let is_lasting = !TO_DO.iter().any(|label| body.contains(label)) && !is_passing(body);
    let is_english_prose = comment.is_prose() && !is_mostly_code(comment) && language::is_english(body);
    let needless = || Weights::trained().answer(&features(body, comment))[Question::Needless];
    is_lasting && is_english_prose && needless() < MAX_NEEDLESS_WHOLE
}

/// Whether a word in it gives a cause or a rule.
pub fn is_explicit(text: &str) -> bool {
    clauses::holds_phrase(text, EXPLICIT)
}

/// Also counts a note on a passing state, which may go unreported but not be removed unseen.
pub fn holds_a_reason(comment: &Comment) -> bool {
    let is_english = language::is_english(&comment.body);
    !is_mostly_code(comment) && is_english && sentences(&comment.body).iter().any(|it| is_reason(it.trim(), comment))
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
    let notes_a_removal = body.lines().any(|line| {
        let words = Vec::from_iter(line.split_whitespace());
        words.iter().take(4).chain(words.last()).any(|word| clauses::holds_phrase(word, "removed"))
    });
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

/// Without a word that marks it, only a statement beside code counts. A doc or an order is mostly a description.
fn is_plain(sentence: &str, comment: &Comment) -> bool {
    is_explicit(sentence)
        || constraints::states_a_rule(sentence)
        || constraints::dropped_number(sentence, "").is_some()
        || comment.kind != Kind::Doc && !lexicon::opens_with_verb(sentence)
}

fn is_reason(sentence: &str, comment: &Comment) -> bool {
    if sentence.split_whitespace().count() < MIN_WORDS || sentence.starts_with("e.g") {
        return false;
    }
    let may_narrate = lexicon::opens_with_verb(sentence);
    let most = if constraints::is_emphatic(sentence) && constraints::forbids(sentence) {
        MAX_REMOVABLE_BAN
    } else if is_explicit(sentence) || constraints::forbids(sentence) {
        MAX_REMOVABLE_WHEN_MARKED
    } else if stands_in_doubt(comment) {
        return false;
    } else if constraints::dropped_number(sentence, "").is_some() {
        if may_narrate { MAX_REMOVABLE_WHEN_MARKED } else { MAX_REMOVABLE_QUANTITY }
    } else if constraints::states_a_rule(sentence) || lexicon::marks_reason(sentence) {
        MAX_REMOVABLE_WHEN_MARKED
    } else if may_narrate {
        MAX_REMOVABLE_WHEN_NARRATING
    } else {
        MAX_REMOVABLE
    };
    let answers = Weights::trained().answer(&features(sentence, comment));
    answers[Question::AcceptsRemoval] < most && answers[Question::Story] < MAX_STORY
}
