//! The verdict on a comment that is neither documentation nor a story.

use super::echo::{self, Scene, Weight};
use super::prose::{self, Word};
use super::{Finding, dead_code, decoration, keep, kept_for, remove, signalled, with_scene};
use crate::analysis::rewrite::Rule;
use crate::analysis::syntax::{Comment, Place};
use crate::analysis::text::find_word;

const MOST_RESTATING_WORDS: usize = 22;
const MOST_TITLE_WORDS: usize = 6;
const NOTATION: &[char] = &['=', '<', '>', '?', '!', '^', '*', '%', '|', '[', '{', '§', '#', '+', '→'];

pub fn find(comment: &Comment, words: &[Word]) -> Finding {
    let stands_alone = comment.place == Place::Alone;
    if stands_alone && dead_code::is_code(comment) {
        return remove(Rule::DeadCode, "it is commented-out code");
    }
    if let Some(word) = words.iter().find(|word| echo::marks_reason(word) && !echo::may_spell_a_branch(word.lower)) {
        return signalled(word.written);
    }
    if stands_alone && decoration::is_section_label(words)
        || !stands_alone && decoration::labels_an_end(words, &comment.context.subject)
    {
        return remove(Rule::Banner, "it only labels a part of the file");
    }
    let title = decoration::banner_title(&comment.body).filter(|_| stands_alone);
    let step = decoration::after_step_number(title.as_deref().unwrap_or(&comment.body));
    let text = step.or(title.as_deref()).unwrap_or(&comment.body);
    if text.is_empty() && (title.is_some() || step.is_some()) {
        return remove(Rule::Banner, "it is only a separator");
    }
    if words.len() > MOST_RESTATING_WORDS {
        return keep("it says more than a restatement would");
    }
    if text.contains(NOTATION) {
        return keep("it holds notation, which the built-in judge does not read");
    }
    let lower = text.to_ascii_lowercase();
    let words = prose::words(text, &lower);
    with_scene(comment, |scene| {
        let weight = echo::weigh(&words, scene);
        let shares_a_word = || words.iter().any(|word| scene.subject.spells(word.lower));
        let sets_up_a_case = stands_alone && words.first().is_some_and(|word| matches!(word.lower, "test" | "try"));
        let glosses = || (sets_up_a_case || scene.subject.is_terse()) && words.iter().any(|word| is_news(word, scene));
        if title.is_some() && is_heading(text, &words, &weight) && (comment.context.blank_line_below || !glosses()) {
            remove(Rule::Banner, "it is a banner")
        } else if step.is_some()
            && is_plain(text, &weight)
            && weight.novel.len() <= 1 + usize::from(weight.echoed > 0 && !weight.qualified)
        {
            remove(Rule::Banner, "it numbers a step that the code shows")
        } else if restates(&weight, stands_alone, || scene.subject.is_cryptic(text))
            && !names_a_case(comment, &words, &weight)
            && (stands_alone || weight.narrates || shares_a_word())
            && !glosses()
        {
            remove(Rule::Restatement, "it only says what the code beside it says")
        } else {
            kept_for(&weight)
        }
    })
}

fn is_news(word: &Word, scene: &Scene) -> bool {
    !word.is_break()
        && !echo::is_filler(word.lower)
        && !scene.subject.spells(word.lower)
        && !scene.subject.text.contains(word.written)
}

fn is_one_phrase(text: &str, weight: &Weight) -> bool {
    let has_figure = weight.novel.iter().any(|word| word.contains(|c: char| c.is_ascii_digit()));
    weight.clauses == 1 && !text.contains('\n') && !has_figure
}

fn is_plain(text: &str, weight: &Weight) -> bool {
    weight.signal.is_none() && is_one_phrase(text, weight)
}

fn is_heading(text: &str, words: &[Word], weight: &Weight) -> bool {
    let is_capitalised = words.len() <= 4
        && words.iter().all(|word| {
            !word.written.starts_with(char::is_lowercase) && word.lower != "not" && !echo::marks_reason(word)
        });
    let gives_an_order = weight.narrates && weight.qualified && !weight.novel.is_empty();
    let reads_as_title = is_plain(text, weight) || is_capitalised && is_one_phrase(text, weight);
    let names_an_agent =
        words.windows(2).any(|pair| pair[0].lower.ends_with("ed") && matches!(pair[1].lower, "by" | "from" | "in"));
    reads_as_title && !names_an_agent && !gives_an_order && !text.ends_with('.') && words.len() <= MOST_TITLE_WORDS
}

/// A phrase with no verb of narration can tell which case a branch, a value or an assertion stands for.
fn names_a_case(comment: &Comment, words: &[Word], weight: &Weight) -> bool {
    let (above, subject) = (&comment.context.code_above, &comment.context.subject);
    let branches = |keyword: &&str| find_word(above, keyword).next().is_some();
    let opens_branch =
        above.ends_with([':', '{']) && ["else", "if", "elif", "case", "except", "catch"].iter().any(branches);
    let is_state = words.iter().rev().nth(1).is_some_and(|last| last.lower.ends_with("ed"));
    let is_listed = subject.ends_with(',') && !subject.contains([':', '=', '\n']);
    let is_asserted = (subject.starts_with("assert") || subject.starts_with("expect("))
        && !words.iter().any(|word| word.lower == "should");
    let is_one_word =
        words.len() <= 2 && (comment.place != Place::Alone || !comment.body.chars().all(char::is_alphabetic));
    let may_be_adjective =
        words.first().is_some_and(|word| matches!(word.lower, "empty" | "zero" | "clean" | "open" | "close" | "total"));
    let labels = !weight.narrates || may_be_adjective && (is_listed || is_asserted);
    let first_line = subject.lines().next().unwrap_or("");
    let heads_a_row = comment.place == Place::Alone
        && (first_line == "{" || first_line.starts_with(['{', '[', '(']) && first_line.ends_with(','));
    comment.body.ends_with("...")
        || comment.body.ends_with(':') && !weight.narrates
        || heads_a_row
        || is_one_word
        || labels && (opens_branch || is_state || is_listed || is_asserted)
}

fn restates(weight: &Weight, stands_alone: bool, is_cryptic: impl Fn() -> bool) -> bool {
    if weight.signal.is_some() || weight.clauses > 1 {
        return false;
    }
    match weight.novel.len() {
        0 if weight.narrates => weight.echoed > 0 || weight.generic > 1 && stands_alone && !is_cryptic(),
        0 => weight.echoed > 0 && weight.generic <= weight.echoed + usize::from(stands_alone),
        novel @ (1 | 2) => {
            let outweighed = weight.echoed >= novel + usize::from(!stands_alone || novel > 1);
            weight.narrates && !weight.qualified && outweighed && !is_cryptic()
        }
        _ => false,
    }
}
