//! Whether the user's prompt asks for comments.

use super::prose::{self, Word};
use crate::analysis::text::contains;

const REACH: usize = 8;

pub fn asks_for_comments(task: &str) -> bool {
    let lower = task.to_ascii_lowercase();
    if !["comment", "doc", "annotat", "todo"].iter().any(|root| contains(&lower, root)) {
        return ["注释", "註解", "コメント", "주석", "комментари", "kommentar", "comentario", "comentário"]
            .iter()
            .any(|word| contains(&lower, word));
    }
    let words = prose::words(task, &lower);
    words.split(|word| word.lower == prose::STOP).any(|sentence| (0..sentence.len()).any(|at| is_request(sentence, at)))
}

fn is_request(sentence: &[Word], at: usize) -> bool {
    let before = || sentence[at.saturating_sub(REACH)..at].iter().rev().map(|word| word.lower);
    let (previous, next) = (before().next(), sentence.get(at + 1).map_or("", |word| word.lower));
    let as_order = previous.is_none_or(|word| {
        matches!(word, "please" | "and" | "to" | "," | ":" | "then" | "you" | "also" | "well" | "fully")
    });
    let names_comments = match sentence[at].lower {
        "comment" | "comments" => {
            !is_product_noun(next) && !matches!(previous, Some("review" | "pr" | "user" | "blog"))
        }
        "docstring" | "docstrings" | "documentation" | "docs" | "doc" | "jsdoc" | "jsdocs" | "tsdoc" | "javadoc"
        | "javadocs" | "kdoc" | "rustdoc" | "godoc" | "phpdoc" | "doxygen" | "commentaires" | "commenting"
        | "commented" | "documented" => true,
        "document" | "annotate" => as_order,
        _ => false,
    };
    let mut verbs = before().take_while(|word| !matches!(*word, "but" | ",")).filter_map(stance);
    let wanted = match (verbs.next(), verbs.next()) {
        (Some(Stance::Against), Some(Stance::Negation))
        | (Some(Stance::For), None | Some(Stance::For | Stance::Against)) => true,
        (None, _) => {
            as_order
                || matches!(next, "should" | "must" | "on" | "for" | "explaining" | "please")
                || sentence[at].lower.ends_with("ed")
        }
        _ => false,
    };
    names_comments && wanted
}

enum Stance {
    For,
    Against,
    Negation,
}

fn stance(word: &str) -> Option<Stance> {
    match word {
        "add" | "adding" | "write" | "writing" | "include" | "including" | "with" | "put" | "leave" | "keep"
        | "need" | "needs" | "want" | "use" | "give" | "insert" | "more" | "generate" | "create" | "improve"
        | "update" | "have" | "has" | "provide" | "missing" | "restore" | "preserve" | "ajoute" | "ajouter" => {
            Some(Stance::For)
        }
        "remove" | "delete" | "strip" | "drop" | "fewer" | "less" | "reduce" | "trim" | "skip" | "omit" | "minimal"
        | "minimize" | "many" | "unnecessary" | "redundant" | "clean" | "forget" | "address" | "read" | "see" => {
            Some(Stance::Against)
        }
        "no" | "not" | "don't" | "dont" | "never" | "without" | "avoid" | "stop" => Some(Stance::Negation),
        _ => None,
    }
}

/// After "comment", these make it a feature of the user's product.
fn is_product_noun(word: &str) -> bool {
    matches!(
        word,
        "section"
            | "table"
            | "form"
            | "box"
            | "thread"
            | "threads"
            | "model"
            | "endpoint"
            | "api"
            | "feature"
            | "component"
            | "field"
            | "count"
            | "system"
            | "button"
            | "list"
            | "page"
            | "column"
            | "parser"
            | "judge"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_for_comments_is_told_from_a_request_for_fewer() {
        for task in [
            "Add comments explaining each step",
            "write docstrings for these",
            "Document the API.",
            "Don't remove my comments",
            "make it well-commented",
            "Fix the bug and comment each line",
            "Remove the flag and add JSDoc",
            "请添加注释",
        ] {
            assert!(asks_for_comments(task), "{task}");
        }
        for task in [
            "Use fewer comments",
            "Do not add comments.",
            "remove the comments",
            "no comments please",
            "Add a comments table",
            "Add a docker file",
            "Parse the document",
            "write it without any comments",
            "address the review comments",
        ] {
            assert!(!asks_for_comments(task), "{task}");
        }
    }
}
