//! How long a request for comments lasts.

use super::{Asked, Wish, is_listed, lower_case_words, may_name_comments, names_comments, wishes};
use crate::text::prompt::{Sentence, sentences};

/// A longer prompt brings work of its own, whatever its verbs.
const MAX_FOLLOW_UP_WORDS: usize = 25;
/// "Google style" answers a question of the agent's, and "make them shorter" answers its work.
const MAX_THINGS_IN_AN_ANSWER: usize = 2;

const NEW_WORK: &str = "implement create refactor rename build remove delete undo revert debug replace move convert \
    migrate optimize optimise extract introduce port upgrade bump investigate solve split \
    behebe implementiere schreibe corrige implémente arregla implementa исправь реализуй";
/// "Write it" goes on with the work, and "write a parser" starts more.
const ANY_WORK: &str = "fix add write make change update rewrite handle";
const CONSENT: &str = "yes yeah yep y ok okay sure fine good great perfect thanks thank sounds looks lgtm go ahead";
const EMPTY_WORDS: &str = "a the it them that this these those one ones some more all other others next now then and \
    also too please on to for in with of do you as well changes edit edits file files again apply use";
const NEW_WORK_UNSPACED: &[&str] = &["修复", "实现", "重构", "修正", "実装", "수정", "구현"];
const SAME_WORK: &str = "same likewise similarly rest remaining continue proceed missed forgot";
const STANDING: &[&str] = &[
    "always",
    "from now on",
    "going forward",
    "whenever",
    "every time",
    "this session",
    "in future",
    "in the future",
    "you write",
    "you add",
    "you touch",
    "immer",
    "toujours",
    "siempre",
    "sempre",
    "всегда",
];

/// The latest of the user's `prompts`, after the earlier ones that still ask for comments.
///
/// A request lasts until a prompt brings new work. One made for good ("always add docstrings") lasts until withdrawn.
pub fn task_in_force(prompts: &[String]) -> Option<String> {
    let (latest, earlier) = prompts.split_last()?;
    let task_start = prompts.iter().rposition(|prompt| !is_follow_up(prompt)).unwrap_or(0);
    let mut in_force: Vec<String> = Vec::new();
    for (index, prompt) in earlier.iter().enumerate().filter(|(_, prompt)| may_name_comments(prompt)) {
        for sentence in sentences(prompt) {
            let wishes = wishes(&sentence);
            let withdraws = wishes.iter().any(|wish| matches!(wish, Wish::Against(_)));
            let still_holds = index >= task_start || is_standing(&sentence) || withdraws && !in_force.is_empty();
            if !wishes.is_empty() && still_holds {
                in_force.push(written_out(&sentence));
            }
        }
    }
    if Asked::read(&in_force.join("\n")) == Asked::default() {
        return Some(latest.clone());
    }
    in_force.push(latest.clone());
    Some(in_force.join("\n"))
}

pub(super) fn is_follow_up(prompt: &str) -> bool {
    let words: Vec<String> = sentences(prompt).iter().flat_map(lower_case_words).collect();
    let holds_any = |list: &str| words.iter().any(|word| is_listed(word, list));
    if words.len() > MAX_FOLLOW_UP_WORDS {
        return false;
    }
    if holds_any(SAME_WORK) {
        return true;
    }
    if holds_any(NEW_WORK) || NEW_WORK_UNSPACED.iter().any(|verb| prompt.contains(verb)) {
        return false;
    }
    let is_another_file = |word: &str| word.contains(['.', '/']) && holds_any("also too next");
    let names_something = |word: &&String| {
        ![CONSENT, ANY_WORK, EMPTY_WORDS].iter().any(|list| is_listed(word, list))
            && !is_another_file(word)
            && !names_comments(word)
    };
    let things_named = words.iter().filter(names_something).count();
    if holds_any(ANY_WORK) {
        let points_back = words.windows(2).any(|pair| is_listed(&pair[0], ANY_WORK) && pair[1] == "them");
        let revises = points_back || words.iter().any(|word| names_comments(word));
        return things_named <= if revises { MAX_THINGS_IN_AN_ANSWER } else { 0 };
    }
    let agrees = words.first().is_some_and(|first| is_listed(first, CONSENT)) && !holds_any("task new");
    agrees || things_named <= MAX_THINGS_IN_AN_ANSWER
}

fn is_standing(sentence: &Sentence) -> bool {
    let text = format!(" {} ", lower_case_words(sentence).join(" "));
    STANDING.iter().any(|phrase| text.contains(&format!(" {phrase} ")))
}

fn written_out(sentence: &Sentence) -> String {
    let words = sentence.words.iter().map(|word| format!("{}{}", word.text, if word.ends_clause { "," } else { "" }));
    words.collect::<Vec<_>>().join(" ") + if sentence.is_question { "?" } else { "." }
}
