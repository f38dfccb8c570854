//! Whether the user asked for comments to go. Asking for no new ones is not that.

use super::task::is_follow_up;
use super::{Wish, is_listed, lower_case_words, names_comments, other_languages};
use crate::text::prompt::{Sentence, is_negated, sentences};

const REMOVING: &str = "remove removing delete deleting strip stripping drop trim cut prune purge clean cleanup tidy \
    rid erase wipe kill nuke reduce shorten condense tighten compress fewer less many without minimize minimise audit";
/// After "comments", as in "the comments can go".
const LEAVING: &str = "go gone out removed deleted stripped dropped cleanup";
const KEEPING: &str = "keep keeping preserve preserving leave retain but except touching losing changing";
/// Our own commands and tools, which have the agent delete comments.
const OUR_REVIEWS: [&str; 4] = ["/judge-comments", "/comment-audit", "judge_comments", "audit_comments"];
const MAX_WORDS_BETWEEN: usize = 8;

/// A request lasts until a prompt brings new work.
pub fn wants_comments_gone(prompts: &[String]) -> bool {
    let task_start = prompts.iter().rposition(|prompt| !is_follow_up(prompt)).unwrap_or(0);
    let starts_review = |prompt: &str| OUR_REVIEWS.iter().any(|name| prompt.contains(name));
    prompts[task_start..].iter().any(|prompt| starts_review(prompt) || sentences(prompt).iter().any(asks_for_removal))
}

fn asks_for_removal(sentence: &Sentence) -> bool {
    if other_languages::wishes(sentence).iter().any(|wish| matches!(wish, Wish::Against(_))) {
        return other_languages::orders_removal(sentence);
    }
    let words = lower_case_words(sentence);
    for (at, _) in words.iter().enumerate().filter(|(_, word)| names_comments(word)) {
        let start = at.saturating_sub(MAX_WORDS_BETWEEN);
        let verb =
            (start..at).rev().find(|&index| is_listed(&words[index], REMOVING) || is_listed(&words[index], KEEPING));
        let is_ordered = match verb {
            Some(verb) if words[verb] == "without" => at - verb <= 3 && !words[..verb].iter().any(|word| word == "add"),
            Some(verb) => {
                let follows_without = verb > 0 && words[verb - 1] == "without";
                let adds = words[verb..at].iter().any(|word| is_listed(word, "add write update"));
                is_listed(&words[verb], REMOVING) && !is_negated(&sentence.words[..verb]) && !follows_without && !adds
            }
            None => false,
        };
        let leaves = (at + 1..words.len().min(at + 4)).find(|&index| is_listed(&words[index], LEAVING));
        let is_wished = leaves.is_some_and(|end| {
            !is_negated(&sentence.words[..end]) && words.get(end + 1).is_none_or(|next| next == "from")
        });
        if is_ordered || is_wished {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::wants_comments_gone;

    fn wants(prompts: &[&str]) -> bool {
        wants_comments_gone(&prompts.iter().map(|prompt| (*prompt).to_owned()).collect::<Vec<_>>())
    }

    #[test]
    fn only_an_order_to_take_comments_out_counts() {
        for prompt in [
            "remove all comments from a.js",
            "Can you get rid of the docstrings?",
            "There are too many comments here.",
            "Rewrite it without comments",
            "These comments can go.",
            "Tighten the guard's comments",
            "Trim the cruft from comment-heavy files",
            "Entferne alle Kommentare",
            "删除所有注释",
        ] {
            assert!(wants(&[prompt]), "{prompt}");
        }
        for prompt in [
            "Don't add comments.",
            "Do not remove any comments",
            "Remove the retry, but keep the comments.",
            "Refactor this without removing comments",
            "Remove the cache and add a comment",
            "Keine Kommentare hinzufügen",
        ] {
            assert!(!wants(&[prompt]), "{prompt}");
        }
    }

    #[test]
    fn it_lasts_until_new_work_comes() {
        assert!(wants(&["Strip the comments in a.js", "Now the same for b.js"]));
        assert!(!wants(&["Strip the comments in a.js", "Implement retries in the client"]));
    }
}
