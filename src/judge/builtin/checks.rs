//! From a reading to a verdict. The first check that finds a rule broken decides.

use super::code::Code;
use super::reading::{Fault, Reading, quoted};
use super::weights::Question;
use super::{convention, dead_code, decoration, length, lexicon, reference, thresholds, trim};
use crate::fix::{Action, Rule, Severity, Verdict};
use crate::judge::constraints;
use crate::syntax::{Kind, Place};

/// From this length on a comment's other words dilute the signs of a fault.
const LONG_BYTES: usize = 180;
const SUREST_OF_LONG: f32 = 0.9;
const FEWEST_WORDY_WORDS: usize = 15;

const CHECKS: &[fn(&Reading) -> Option<Verdict>] = &[
    commented_out,
    test_label,
    needless,
    trimmed,
    story,
    too_long,
    reference,
    probably_needless,
    faint_story,
    ruled_prose,
    wordy,
];

pub fn verdict(reading: &Reading) -> Verdict {
    if let Some(earlier) = &reading.comment.earlier {
        return on_changed(reading, earlier);
    }
    let why_needed = convention::why_needed(reading.comment);
    for check in CHECKS {
        let Some(verdict) = check(reading) else { continue };
        let is_removal = verdict.action == Action::Remove;
        if is_removal && why_needed.is_some() {
            continue;
        }
        // A comment that its rule excuses whole must not be faulted under another. The caller drops this verdict.
        let covers_all = is_removal || verdict.rule == Some(Rule::TestLabel);
        if covers_all || verdict.rule.is_some_and(|rule| reading.standard.enforces(rule)) {
            return verdict;
        }
    }
    keep(reading, why_needed.unwrap_or("it may say something that the code does not"))
}

fn keep(reading: &Reading, reason: &str) -> Verdict {
    let mut chance = reading.answers[Question::AcceptsKeeping] * (1.0 - reading.answers[Question::Story]);
    if reading.comment.body.len() >= LONG_BYTES {
        chance = chance.min(SUREST_OF_LONG);
    }
    Verdict { confidence: Some(percent(chance)), ..Verdict::new(&reading.comment.id, Action::Keep, reason) }
}

fn remove(reading: &Reading, rule: Rule, reason: &str) -> Verdict {
    let confidence = Some(percent(reading.answers[Question::AcceptsRemoval]));
    Verdict { rule: Some(rule), confidence, ..Verdict::new(&reading.comment.id, Action::Remove, reason) }
}

fn reword(reading: &Reading, rule: Rule, reason: &str) -> Verdict {
    Verdict { rule: Some(rule), ..Verdict::new(&reading.comment.id, Action::Rewrite, reason) }
}

/// A doubt never stops an edit, whatever the severity of its rule.
fn advise(reading: &Reading, fault: &Fault, remedy: &str) -> Verdict {
    let reason = format!("it probably {}; {remedy}", fault.words);
    Verdict { severity: Some(Severity::Warn), ..reword(reading, fault.rule, &reason) }
}

fn percent(chance: f32) -> u8 {
    (100.0 * chance) as u8
}

fn on_changed(reading: &Reading, earlier: &str) -> Verdict {
    match story(reading) {
        Some(verdict) if reading.answers_on(earlier)[Question::Story] < thresholds::FAINT_STORY => verdict,
        _ => keep(reading, "it is an old comment, brought up to date"),
    }
}

fn commented_out(reading: &Reading) -> Option<Verdict> {
    let comment = reading.comment;
    if comment.kind == Kind::Doc || comment.place != Place::Alone || !dead_code::is_code(comment) {
        return None;
    }
    Some(remove(reading, Rule::DeadCode, "it is commented-out code"))
}

fn test_label(reading: &Reading) -> Option<Verdict> {
    let description = decoration::after_test_label(&reading.comment.body)?;
    if description.is_empty() || is_needless(reading) {
        Some(remove(reading, Rule::TestLabel, "it only labels a part of the test"))
    } else {
        Some(reword(reading, Rule::TestLabel, "it labels a part of the test; say only what the code does not show"))
    }
}

fn is_needless(reading: &Reading) -> bool {
    let (comment, score) = (reading.comment, reading.answers[Question::Needless]);
    let scores_enough = score >= thresholds::REMOVE
        || score >= thresholds::REMOVE_HEADING && decoration::is_heading(&comment.body)
        || score >= thresholds::remove_echo(reading.is_doc()) && Code::beside(comment).says_all(&comment.body);
    scores_enough && !lexicon::marks_reason(&comment.body) && !convention::may_explain(comment)
}

fn needless(reading: &Reading) -> Option<Verdict> {
    let comment = reading.comment;
    if !comment.body.contains(char::is_alphanumeric) {
        let is_separator = comment.place == Place::Alone && decoration::banner_title(&comment.body).is_some();
        return if is_separator { Some(remove(reading, Rule::Banner, "it is only a separator")) } else { None };
    }
    if !is_needless(reading) {
        return None;
    }
    let fault = if is_story(reading) { reading.as_story() } else { reading.as_narration() };
    Some(remove(reading, fault.rule, &format!("it {}", fault.words)))
}

fn trimmed(reading: &Reading) -> Option<Verdict> {
    if may_be_needless(reading) {
        return None;
    }
    let trim = trim::trim(reading)?;
    let fault = match trim.rule {
        Rule::History => "tells of the change",
        Rule::Reference => "explains nothing to a later reader",
        _ => "only says what the code says",
    };
    let reason = format!("{} {fault}", quoted(&trim.dropped));
    Some(Verdict { rewrite: Some(trim.text), ..reword(reading, trim.rule, &reason) })
}

fn is_story(reading: &Reading) -> bool {
    reading.answers[Question::Story] >= thresholds::STORY && !convention::quotes_an_example(&reading.comment.body)
}

fn story(reading: &Reading) -> Option<Verdict> {
    if !is_story(reading) {
        return None;
    }
    let fault = reading.as_story();
    Some(reword(reading, fault.rule, &format!("it {}; state only what will stay true, or delete it", fault.words)))
}

fn too_long(reading: &Reading) -> Option<Verdict> {
    let excess = length::excess(reading.comment, reading.standard)?;
    Some(reword(reading, Rule::TooLong, &format!("{excess}; keep every rule, number and warning, and drop the rest")))
}

fn reference(reading: &Reading) -> Option<Verdict> {
    let reference = quoted(&reference::find(&reading.comment.body)?);
    let reason = format!("{reference} explains nothing to a later reader; drop it, or say what it stands for");
    Some(reword(reading, Rule::Reference, &reason))
}

fn may_be_needless(reading: &Reading) -> bool {
    let (comment, score) = (reading.comment, reading.answers[Question::Needless]);
    score >= thresholds::advise(reading.standard.is_strict, reading.is_doc())
        && (score >= thresholds::REMOVE || !lexicon::marks_reason(&comment.body))
        && !convention::may_explain(comment)
}

fn probably_needless(reading: &Reading) -> Option<Verdict> {
    let has_words = reading.comment.body.contains(char::is_alphanumeric);
    if !has_words || !may_be_needless(reading) || convention::why_needed(reading.comment).is_some() {
        return None;
    }
    Some(advise(reading, &reading.as_narration(), "delete it, or say what the code cannot"))
}

fn faint_story(reading: &Reading) -> Option<Verdict> {
    let is_long = reading.comment.body.len() >= LONG_BYTES;
    if !is_long || reading.answers[Question::Story] < thresholds::FAINT_STORY {
        return None;
    }
    Some(advise(reading, &reading.as_story(), "state only what will stay true"))
}

fn ruled_prose(reading: &Reading) -> Option<Verdict> {
    let comment = reading.comment;
    if comment.kind == Kind::Doc || !decoration::is_framed(&comment.body) || constraints::is_emphatic(&comment.body) {
        return None;
    }
    let fault = Fault { rule: Rule::Banner, words: "is a banner".to_owned() };
    Some(advise(reading, &fault, "drop the ruled lines, and any words that only name the section"))
}

/// Within the limit, but scored as a comment that a maintainer might not leave as it is.
fn wordy(reading: &Reading) -> Option<Verdict> {
    let doubts = reading.answers[Question::AcceptsKeeping] < thresholds::wordy(reading.standard.is_strict);
    let fewest_words = FEWEST_WORDY_WORDS.max(reading.standard.max_words? / 3);
    if !doubts
        || length::prose_words(reading.comment) <= fewest_words
        || constraints::is_emphatic(&reading.comment.body)
    {
        return None;
    }
    let fault = Fault { rule: Rule::TooLong, words: "needs fewer words".to_owned() };
    Some(advise(reading, &fault, "keep every rule, number and warning, and drop the rest"))
}
