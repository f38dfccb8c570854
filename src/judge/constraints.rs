//! What a shorter wording must still say: the comment's numbers, rules, warnings, links and tags.

use std::collections::HashSet;

use super::clauses::{self, holds_any, holds_phrase, spaced};
use crate::text::telling::telling_words;
use crate::text::words::on_one_line;

/// A rule counts as kept when this share of its telling words is.
const KEPT_PERCENT: usize = 34;

const PROHIBITIONS: &str = "never, must not, mustn't, should not, shouldn't, cannot, can't, may not, not safe, \
    not thread safe, not atomic, not allowed, not supported, unsafe, forbidden";
/// These forbid only where they open a clause. Elsewhere they describe.
const FORBIDDING_OPENINGS: &str = "do not, don't, avoid, please do not, please don't";
const OBLIGATIONS: &str = "must, always, only, required, requires, require, has to, have to, needs to, need to, \
    at most, at least, no more than, unless, except, in sync, make sure, be sure, \
    dangerous, deprecated, panics, throws, raises, deadlock, deadlocks";
/// A rewrite must keep a clause with one of these. A milder rule may be put in other words, which only a model can see.
const STRICT_RULES: &str = "must, mustn't, should never, in sync, at most, at least, no more than, not safe, \
    not thread safe, not atomic, unsafe, forbidden, dangerous, deprecated, deadlock, deadlocks";
const NEGATIVES: &str = "never, not, no, none, nothing, nor, neither, cannot, without, avoid, avoids, only, instead, \
    rather, unsafe, forbidden, unsupported, prevent, prevents, non, else, otherwise, would";
/// Words for "must" and "never" in other languages. A rewrite has to keep one if the comment has one.
const FOREIGN_RULE_WORDS: &[&str] = &[
    "必须",
    "必須",
    "不要",
    "不能",
    "不得",
    "禁止",
    "必ず",
    "ないで",
    "반드시",
    "금지",
    "нельзя",
    "долж",
    "никогда",
    " muss ",
    " müssen ",
    " darf ",
    " niemals ",
    " doit ",
    " jamais ",
    " debe ",
    " nunca ",
    " deve ",
];
/// The numbers in an example are no limits.
const EXAMPLES: &[&str] = &["e.g", "for example", "for instance", "such as"];
const WARNINGS: &str = "warning, caution, careful, beware, important, danger";
const CHANGES: &str = "changed, raised, lowered, increased, decreased, reduced, bumped, updated, switched, moved, now";
/// The number after one of these is a label, not a quantity.
const LABELS: &str = "phase, step, stage, part, round, task, issue, issues, pr, ticket, bug, item, wave, milestone, \
    sprint, case, test, scenario, finding, review, section, line, lines, option, pass, fix, slice, story, tier, adr, \
    decision";
const MARKERS: &[&str] = &["TODO", "FIXME", "HACK", "XXX", "@throws", "@exception", "@deprecated", "Raises:"];

/// Which clauses count as rules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    /// Those that open with "never", "do not", "always" or a warning.
    Orders,
    /// Also those that hold a word such as "must".
    Rules,
    /// Also those that say what "never" happens.
    Claims,
}

/// The first constraint of `original` that `rewrite` lacks, in the original's words.
pub fn dropped(original: &str, rewrite: &str) -> Option<String> {
    dropped_number(original, rewrite)
        .or_else(|| dropped_literal(original, rewrite))
        .or_else(|| dropped_rule(original, rewrite, Force::Claims))
}

/// It forbids or requires something, or links to a source.
pub fn states_a_rule(text: &str) -> bool {
    let binds = |clause: &String| {
        let clause = spaced(clause);
        is_prohibition(&clause) || holds_any(&clause, OBLIGATIONS) || holds_any(&clause, WARNINGS)
    };
    dropped_literal(text, "").is_some() || clauses::binding(text).iter().any(binds)
}

/// It insists or warns in the strongest words.
pub fn is_emphatic(text: &str) -> bool {
    let text = spaced(text);
    holds_any(&text, "must, never, do not, keep in sync") || holds_any(&text, WARNINGS)
}

pub fn forbids(text: &str) -> bool {
    clauses::binding(text).iter().any(|clause| is_prohibition(&spaced(clause)))
}

fn is_prohibition(spaced: &str) -> bool {
    holds_any(spaced, PROHIBITIONS) && !tells_of_a_bug(spaced) || opens_with_ban(spaced)
}

fn opens_with_ban(spaced: &str) -> bool {
    let opens_with = |opening| spaced[1..].strip_prefix(opening).is_some_and(|rest| rest.starts_with(' '));
    FORBIDDING_OPENINGS.split(", ").any(opens_with)
}

/// As in "it never fired".
fn tells_of_a_bug(spaced: &str) -> bool {
    spaced.split_once(" never ").is_some_and(|(lead, rest)| {
        let is_present = [" is", " are", " be", " must"].iter().any(|verb| lead.ends_with(verb));
        !is_present && rest.split(' ').next().is_some_and(|verb| verb.ends_with("ed") && !verb.ends_with("eed"))
    })
}

pub fn dropped_number(original: &str, rewrite: &str) -> Option<String> {
    let kept: HashSet<String> = numbers(rewrite).chain(spelled_numbers(rewrite)).collect();
    let is_example = |clause: &String| EXAMPLES.iter().any(|opening| clause.starts_with(opening));
    let mut clauses = clauses::binding(original).into_iter().filter(|clause| !is_example(clause));
    clauses.find(|clause| quantities(clause).iter().any(|number| !kept.contains(number)))
}

pub fn dropped_literal(original: &str, rewrite: &str) -> Option<String> {
    if let Some(marker) = MARKERS.iter().find(|marker| original.contains(*marker) && !rewrite.contains(*marker)) {
        return Some((*marker).to_owned());
    }
    for word in original.split_whitespace().filter(|word| word.contains("://")) {
        let link = word.trim_matches(|c: char| "()<>[]\"'`.,;:".contains(c));
        if !rewrite.contains(link) {
            return Some(link.to_owned());
        }
    }
    let rule_word = |text: &str| {
        let text = format!(" {} ", on_one_line(text).to_lowercase());
        FOREIGN_RULE_WORDS.iter().find(|word| text.contains(*word))
    };
    match (rule_word(original), rule_word(rewrite)) {
        (Some(word), None) => Some(word.trim().to_owned()),
        _ => None,
    }
}

pub fn dropped_rule(original: &str, rewrite: &str, force: Force) -> Option<String> {
    let kept = telling_words(rewrite);
    let rewrite = spaced(rewrite);
    let still_negates = holds_any(&rewrite, NEGATIVES) || rewrite.contains("n't ");
    let mut follows_label = false;
    for clause in clauses::binding(original) {
        let text = spaced(&clause);
        let is_order = opens_with_ban(&text) || [" never ", " always "].iter().any(|opening| text.starts_with(opening));
        let is_strict = (is_order
            || force >= Force::Rules && holds_any(&text, STRICT_RULES)
            || force == Force::Claims && holds_any(&text, "never"))
            && !tells_of_a_bug(&text);
        let forbids = is_strict && is_prohibition(&text);
        let warns =
            text.split_whitespace().take(2).any(|word| holds_phrase(word, WARNINGS)) && !clause.contains(['!', '/']);
        let binds = is_strict || warns || follows_label;
        let words = telling_words(&clause);
        // "Warning:" alone says nothing; the next clause is the warning.
        follows_label = warns && words.is_empty();
        let shared = words.intersection(&kept).count();
        let is_said = 100 * shared >= KEPT_PERCENT * words.len() || shared > 1 && still_binds(&text, &rewrite);
        if binds && !is_said || forbids && !still_negates {
            return Some(clause);
        }
    }
    None
}

/// Whether the rewrite has the clause's word of force, before the same two words.
fn still_binds(clause: &str, rewrite: &str) -> bool {
    let words = Vec::from_iter(clause.split_whitespace());
    let mut phrases = words.windows(3).filter(|run| holds_phrase(run[0], STRICT_RULES));
    phrases.any(|run| rewrite.contains(&format!(" {} ", run.join(" "))))
}

/// The numbers in a clause, other than labels, parts of names and the value before a change.
fn quantities(clause: &str) -> Vec<String> {
    let tells_of_change = holds_phrase(clause, CHANGES);
    let (mut found, mut previous) = (Vec::new(), String::new());
    for written in clause.split_whitespace() {
        let word = written.trim_start_matches(|c: char| "([{\"'`~<>=≤≥±+-$".contains(c));
        let is_former = previous == "was" || tells_of_change && matches!(previous.as_str(), "from" | "of");
        if !is_former && !holds_phrase(&previous, LABELS) && !is_date(word) {
            if word.starts_with(|c: char| c.is_ascii_digit()) && !is_name(word) {
                found.extend(numbers(word));
            }
            // "One", "two" and "the three" mostly count things that the comment or its code names.
            let only_counts = |number: &String| {
                matches!(number.as_str(), "0" | "1" | "2") || holds_phrase(&previous, "the, all, these, those")
            };
            found.extend(spelled_numbers(word).filter(|number| !only_counts(number)));
        }
        previous = word.to_lowercase();
    }
    found
}

/// As in "3D", "2FA", "4xx" and "4th".
fn is_name(word: &str) -> bool {
    let letters = word.trim_matches(|c: char| !c.is_alphabetic());
    matches!(letters, "D" | "FA" | "xx" | "XX" | "st" | "nd" | "rd" | "th")
}

fn is_date(word: &str) -> bool {
    word.starts_with("20") && word.split('-').take(2).map(str::len).eq([4, 2])
}

/// Without digit separators, so that `30_000` and `30,000` are one number.
pub(super) fn numbers(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_ascii_digit() && !"._,".contains(c)).flat_map(|run| {
        let run = run.trim_matches(['.', '_', ',']);
        let groups_thousands = run.split(',').skip(1).all(|group| group.len() == 3);
        let parts: Vec<&str> = if groups_thousands { vec![run] } else { run.split(',').collect() };
        parts.into_iter().filter(|part| !part.is_empty()).map(|part| part.replace(['_', ','], ""))
    })
}

pub(super) fn spelled_numbers(text: &str) -> impl Iterator<Item = String> {
    const NAMES: &[&str] =
        &["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
    let value = |word: &str| NAMES.iter().position(|name| name.eq_ignore_ascii_case(word));
    text.split(|c: char| !c.is_alphabetic()).filter_map(value).map(|value| value.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewrite_that_leaves_out_a_constraint_is_caught() {
        for (original, rewrite) in [
            ("The bank rejects over 50 rows, which we learned the hard way.", "Batches are capped."),
            ("Raised from 5 to 30 seconds because the proxy is slow.", "The proxy is slow."),
            ("Retries the request. Never retry a POST: it charges twice.", "Retries the request."),
            ("Do not call this from the UI thread.", "Call this from the UI thread."),
            ("Sorts the rows. The caller must hold the lock.", "Rows are sorted."),
            ("Clears the cache. Warning: this blocks every reader.", "Clears the cache."),
            ("Saves the file. Not atomic on NFS.", "Saves the file."),
            ("The parser is lenient. Keep in sync with schema.sql.", "The parser is lenient."),
            ("Polls the queue. TODO: use the webhook.", "Polls the queue."),
            ("Safari drops the event, see https://a.example/9.", "Safari drops the event."),
            ("Gives up after three tries, since the host bans more.", "The host bans retries."),
            ("先排序。调用前必须加锁。", "先排序。"),
        ] {
            assert!(dropped(original, rewrite).is_some(), "{original}");
        }
    }

    #[test]
    fn history_labels_and_filler_may_go() {
        for (original, rewrite) in [
            ("Changed this from five, since the server caps this at three.", "The server caps this at 3."),
            ("Previously we always waited 10 s. The proxy closes idle sockets.", "The proxy closes idle sockets."),
            (
                "Lock first (phase 2, #418, ABC-77): the sweeper reads this map.",
                "Lock first: the sweeper reads this map.",
            ),
            ("1. Sort by date\n2. Ties go to the older row", "Ties go to the older row."),
            (
                "Note that you must never, ever retry a POST here, as it charges twice.",
                "Never retry a POST: it charges twice.",
            ),
            ("The timer never fired in the 3D view, as its tab was hidden.", "A hidden tab would stop the timer."),
            ("The limit is 30,000 rows, found on 2025-03-01 in utf8 mode.", "At most 30000 rows."),
        ] {
            assert_eq!(dropped(original, rewrite), None, "{original}");
        }
    }
}
