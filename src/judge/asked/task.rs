//! How long a request for comments lasts.

use super::{Asked, Wish, is_listed, lower_case_words, wishes};
use crate::analysis::text::prompt::{Sentence, sentences};

/// A longer prompt brings work of its own, whatever its verbs.
const MOST_FOLLOW_UP_WORDS: usize = 25;

const NEW_WORK: &str = "fix implement add write create refactor rename make build change remove delete debug rewrite \
    replace move convert migrate optimize optimise extract introduce support port upgrade bump investigate solve \
    update handle split behebe implementiere schreibe corrige implémente arregla implementa исправь реализуй";
const NEW_WORK_UNSPACED: &[&str] = &["修复", "实现", "重构", "修正", "実装", "수정", "구현"];
const SAME_WORK: &str = "same likewise similarly rest remaining continue proceed missed forgot them those";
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
    for (index, prompt) in earlier.iter().enumerate() {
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

fn is_follow_up(prompt: &str) -> bool {
    let words: Vec<String> = sentences(prompt).iter().flat_map(lower_case_words).collect();
    let holds_any = |list: &str| words.iter().any(|word| is_listed(word, list));
    let names_new_work = holds_any(NEW_WORK) || NEW_WORK_UNSPACED.iter().any(|verb| prompt.contains(verb));
    let is_consent = words.windows(2).any(|pair| is_listed(&pair[0], NEW_WORK) && is_listed(&pair[1], "it more some"))
        && words.len() <= 4;
    words.len() <= MOST_FOLLOW_UP_WORDS && (!names_new_work || is_consent || holds_any(SAME_WORK))
}

fn is_standing(sentence: &Sentence) -> bool {
    let text = format!(" {} ", lower_case_words(sentence).join(" "));
    STANDING.iter().any(|phrase| text.contains(&format!(" {phrase} ")))
}

fn written_out(sentence: &Sentence) -> String {
    let words = sentence.words.iter().map(|word| format!("{}{}", word.text, if word.ends_clause { "," } else { "" }));
    words.collect::<Vec<_>>().join(" ") + if sentence.is_question { "?" } else { "." }
}
