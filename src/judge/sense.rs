//! Whether what a rewrite keeps of a comment still means the same: each clause's negation, condition, order and
//! consequence. Clauses are matched by their telling words, so a paraphrase is left to the second look.

use std::collections::HashSet;

use super::clauses::{self, holds_any, spaced};
use crate::text::stem::stem;
use crate::text::telling::telling_words;
use crate::text::words::is_among;

type Words = HashSet<String>;

const NEGATIONS: &str = "not, cannot, never, no";
/// A clause with one of these may say "not" in other words.
const HEDGES: &str = "none, nothing, nor, neither, without, avoid, avoids, avoiding, only, instead, rather, prevent, \
    prevents, preventing, non, else, otherwise, would, unless, until, unlike, fail, fails, skip, skips, stop, stops, \
    keep, keeps, lack, lacks, missing, absent, except, before, against, from";
const FILLER: &str = "a an the any this that it we is are here now note please just simply basically actually really";
/// A consequence of fewer telling words, such as "so skip it", mostly says what the code does.
const MIN_WORDS_OF_CONSEQUENCE: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Before,
    After,
    If,
    Unless,
    Consequence,
}

const RELATIONS: &[(&str, Relation)] = &[
    ("before", Relation::Before),
    ("after", Relation::After),
    ("if", Relation::If),
    ("when", Relation::If),
    ("unless", Relation::Unless),
    ("except", Relation::Unless),
    ("so", Relation::Consequence),
    ("because", Relation::Consequence),
    ("otherwise", Relation::Consequence),
];

/// "`main` `relation` `tail`".
struct Link {
    relation: Relation,
    main: Words,
    tail: Words,
    is_tail_negated: bool,
    /// From the relation's word on.
    quote: String,
}

/// How `rewrite` says the opposite of `original`, in words that follow "the new wording".
pub fn turned(original: &str, rewrite: &str) -> Option<String> {
    if let Some(clause) = negation_lost(original, rewrite).or_else(|| negation_lost(rewrite, original)) {
        return Some(format!("turns a negation round at \"{clause}\""));
    }
    let new_links = links(rewrite);
    let reversed = binding_links(original).find(|link| link.is_reversed_in(&new_links))?;
    Some(format!("reverses \"{}\"", reversed.quote))
}

/// A condition, order or consequence that `rewrite` drops from a clause that it keeps. `code` stands under it.
pub fn cut_short(original: &str, rewrite: &str, code: &str) -> Option<String> {
    let (kept, shown) = (telling_words(rewrite), telling_words(code));
    let statements = Vec::from_iter(clauses::sentences(rewrite).iter().map(|sentence| telling_words(sentence)));
    binding_links(original).find(|link| link.is_cut_short(&statements, &kept, &shown)).map(|link| link.quote)
}

fn binding_links(text: &str) -> impl Iterator<Item = Link> {
    let sentences = clauses::sentences(text).into_iter().filter(|sentence| !clauses::tells_of_the_past(sentence));
    sentences.flat_map(|sentence| links(&sentence))
}

/// Whether both have the same words and signs in the same order, but for filler. One word can turn a fact round.
pub fn differs_only_in_filler(original: &str, rewrite: &str) -> bool {
    let words = |text: &str| {
        let text = text.to_lowercase();
        let bare = text.split_whitespace().map(|word| word.trim_matches(['(', ')', '.', ',', ';', ':']));
        Vec::from_iter(bare.filter(|word| !is_among(word, FILLER)).map(|word| stem(word).to_owned()))
    };
    words(original) == words(rewrite)
}

fn percent_in(words: &Words, others: &Words) -> usize {
    100 * words.intersection(others).count() / words.len().max(1)
}

fn is_negation(word: &str) -> bool {
    NEGATIONS.split(", ").any(|negation| negation == word) || word.ends_with("n't")
}

/// A clause of `text` that denies something, where the same clause of `other` affirms it.
fn negation_lost(text: &str, other: &str) -> Option<String> {
    // The longer text may affirm one thing and deny the like of it, and the shorter keep only the denial.
    let negations = |text: &str| spaced(text).split(' ').filter(|word| is_negation(word)).count();
    if negations(text) <= negations(other) && other.len() > text.len() {
        return None;
    }
    let others = Vec::from_iter(clauses::all(other).iter().map(|clause| (spaced(clause), telling_words(clause))));
    let may_deny = |clause: &str| clause.split(' ').any(is_negation) || holds_any(clause, HEDGES);
    clauses::binding(text).into_iter().find(|clause| {
        let (spaced, words) = (spaced(clause), telling_words(clause));
        let mut denied = spaced.split(' ').skip_while(|word| !is_negation(word)).skip(1).flat_map(telling_words);
        // "Not the general form" only sets one thing off against another.
        let Some(denied) = denied.next().filter(|_| words.len() > 1 && !spaced.starts_with(" not ")) else {
            return false;
        };
        let least = if holds_any(&spaced, "no") { 80 } else { 60 };
        let is_same =
            |own: &Words| own.contains(&denied) && percent_in(&words, own) >= least && percent_in(own, &words) >= 40;
        let mut same = others.iter().filter(|(_, own)| is_same(own)).peekable();
        same.peek().is_some() && same.all(|(clause, _)| !may_deny(clause))
    })
}

fn links(text: &str) -> Vec<Link> {
    let mut links = Vec::new();
    for sentence in clauses::sentences(text) {
        let words: Vec<&str> = sentence.split(' ').collect();
        for (at, word) in words.iter().enumerate() {
            let bare = word.trim_matches(['(', ',']).to_lowercase();
            let Some(&(_, relation)) = RELATIONS.iter().find(|(known, _)| *known == bare) else { continue };
            let (lead, rest) = (words[..at].join(" "), words[at + 1..].join(" "));
            let mut following = clauses::all(&rest).into_iter();
            let tail = following.next().unwrap_or_default();
            let main = clauses::all(&lead).pop().or_else(|| following.next()).unwrap_or_default();
            links.push(Link {
                relation,
                main: telling_words(&main),
                tail: telling_words(&tail),
                is_tail_negated: spaced(&tail).split(' ').any(is_negation),
                quote: format!("{bare} {}", tail.trim_end_matches('.')),
            });
        }
    }
    links
}

impl Link {
    /// One of the rewrite's `statements` is its main clause, and neither the rewrite nor the code shows the rest.
    fn is_cut_short(&self, statements: &[Words], kept: &Words, shown: &Words) -> bool {
        let least = if self.relation == Relation::Consequence { MIN_WORDS_OF_CONSEQUENCE } else { 2 };
        self.main.len() > 1
            && statements.iter().any(|words| percent_in(&self.main, words) >= 70 && percent_in(words, &self.main) >= 50)
            && self.tail.len() >= least
            && percent_in(&self.tail, kept) < 20
            && percent_in(&self.tail, shown) < 50
    }

    fn is_reversed_in(&self, others: &[Self]) -> bool {
        let is_alike = |own: &Words, other: &Words| percent_in(own, other).min(percent_in(other, own)) >= 50;
        let on_same_tail = || others.iter().filter(|other| is_alike(&self.tail, &other.tail));
        let says_the_opposite = |other: &Self| match (self.relation, other.relation) {
            (Relation::Before, Relation::After) | (Relation::After, Relation::Before) => {
                is_alike(&self.main, &other.main)
            }
            (Relation::If, Relation::Unless) | (Relation::Unless, Relation::If) => {
                self.is_tail_negated == other.is_tail_negated && is_alike(&self.main, &other.main)
            }
            _ => false,
        };
        let swaps_its_sides = |other: &Self| {
            matches!(self.relation, Relation::Before | Relation::After)
                && other.relation == self.relation
                && is_alike(&self.main, &other.tail)
                && is_alike(&self.tail, &other.main)
        };
        !on_same_tail().any(|other| other.relation == self.relation)
            && (on_same_tail().any(says_the_opposite) || others.iter().any(swaps_its_sides))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(original: &str, rewrite: &str, code: &str) -> Option<String> {
        turned(original, rewrite).or_else(|| Some(format!("leaves out \"{}\"", cut_short(original, rewrite, code)?)))
    }

    #[test]
    fn a_clause_keeps_its_negation_condition_order_and_consequence() {
        for (original, rewrite, fault) in [
            (
                "A closed socket cannot get here, so we do not test.",
                "A closed socket can get here, so we do not test.",
                "turns",
            ),
            ("Well, the pool is shared between threads.", "The pool is not shared between threads.", "turns"),
            ("We flush the log before the lock is released.", "Flush the log after the lock is released.", "reverses"),
            (
                "We flush the log before the lock is released.",
                "Release the lock before the log is flushed.",
                "reverses",
            ),
            ("The row is hidden unless its owner asks.", "The row is hidden if its owner asks.", "reverses"),
            ("The row is hidden unless its owner asks.", "The row is hidden.", "leaves out \"unless its owner asks\""),
            (
                "If the proxy is cold, the first call times out.",
                "The first call times out.",
                "leaves out \"if the proxy",
            ),
            (
                "Pings bypass the queue, so a stuck worker still looks healthy.",
                "Pings bypass the queue.",
                "leaves out \"so",
            ),
        ] {
            assert!(changed(original, rewrite, "").is_some_and(|found| found.starts_with(fault)), "{rewrite}");
        }
    }

    #[test]
    fn other_words_for_the_same_and_what_the_code_shows_pass() {
        for (original, rewrite, code) in [
            ("The cache does not hold the key yet.", "The cache lacks the key.", ""),
            ("We flush the log before the lock is released.", "Release the lock after the log is flushed.", ""),
            ("The row is hidden unless its owner asks.", "The row is hidden if its owner does not ask.", ""),
            ("Safari drops the event, so we poll.", "Safari drops the event.", "poll();"),
            (
                "The bank locks the card when the status is declined.",
                "The bank locks the card.",
                "if (status === DECLINED)",
            ),
            ("Previously the row was hidden unless asked for. Rows are public.", "Rows are public.", ""),
        ] {
            assert_eq!(changed(original, rewrite, code), None, "{rewrite}");
        }
    }

    #[test]
    fn a_clause_is_more_than_filler() {
        assert!(differs_only_in_filler("Note that the bank just rejects the batch.", "The bank rejects the batch."));
        assert!(!differs_only_in_filler(
            "The bank rejects the batch, and charges a fee.",
            "The bank rejects the batch."
        ));
    }
}
