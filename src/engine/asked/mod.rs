//! Which comments the user asked for. No judge may take those for noise.

mod english;
mod other_languages;
mod removal;
mod task;
#[cfg(test)]
mod tests;

pub use self::removal::wants_comments_gone;
pub use self::task::task_in_force;
use crate::rules::Rule;
use crate::syntax::{Comment, Kind, Place};
use crate::text::prompt::{Sentence, sentences};
use crate::text::words::on_one_line;

/// Every name for comments in the word lists holds one of these.
const ROOTS: &[&str] = &[
    "omment",
    "oment",
    "doc",
    "dok",
    "doxy",
    "annotat",
    "section",
    "opmerk",
    "yorum",
    "thích",
    "оммент",
    "омент",
    "док",
    "注",
    "註",
    "文",
    "メント",
    "주석",
    "문서",
    "독스",
];
const DECLARING_WORDS: &str = "class def defp defmodule enum fn func function fun impl interface module namespace \
    object package proc protocol record struct sub trait type typedef union";
const MODIFIERS: &str = "abstract async data default export extern final inline internal local open override private \
    protected pub pub(crate) public sealed static";

const SWEEPING_WORDS: &str = "every each all everything everywhere liberally generously heavily extensively plenty";
const SPARING_WORDS: &str =
    "complex tricky non-trivial non-obvious unclear necessary needed appropriate update english";

/// What a request or a prohibition speaks of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Topic {
    /// Plain "comments", which are docs and remarks alike.
    Comments,
    Docs,
    /// Comments among statements.
    Remarks,
    Sections,
    TestLabels,
    /// Notes on what was changed.
    History,
    References,
    /// Code left in comments, as examples or to switch on later.
    Code,
}

/// One thing that the user said about comments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Wish {
    For(Topic),
    Against(Topic),
}

/// The topics asked for, one bit each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Asked(u8);

impl Asked {
    /// A later sentence overrules an earlier one.
    pub fn read(task: &str) -> Self {
        let mut asked = Self::default();
        for wish in sentences(task).iter().flat_map(wishes) {
            match wish {
                Wish::For(topic) => asked.set(topic, true),
                Wish::Against(topic) => asked.withdraw(topic),
            }
        }
        asked
    }

    /// Nearly every project asks for "comments on tricky code", which any judge keeps. So a written request for
    /// plain comments counts only if it asks for them everywhere.
    pub fn in_written_rules(rules: &str) -> Self {
        let mut asked = Self::default();
        for sentence in sentences(&rules.replace("\n- ", "\n").replace("\n* ", "\n")) {
            let holds = |list: &str| lower_case_words(&sentence).iter().any(|word| is_listed(word, list));
            let is_sweeping = holds(SWEEPING_WORDS) && !holds(SPARING_WORDS);
            for wish in wishes(&sentence) {
                match wish {
                    Wish::For(Topic::Comments | Topic::Remarks | Topic::History | Topic::Code) if !is_sweeping => {}
                    Wish::For(topic) => asked.set(topic, true),
                    Wish::Against(_) => {}
                }
            }
        }
        asked
    }

    fn has(self, topic: Topic) -> bool {
        self.0 & (1 << topic as u8) != 0
    }

    fn set(&mut self, topic: Topic, is_asked: bool) {
        if is_asked {
            self.0 |= 1 << topic as u8;
        } else {
            self.0 &= !(1 << topic as u8);
        }
    }

    fn withdraw(&mut self, topic: Topic) {
        match topic {
            // "Docstrings, but no comments" leaves the docstrings.
            Topic::Comments => self.0 &= 1 << Topic::Docs as u8,
            Topic::Docs | Topic::Remarks if self.has(Topic::Comments) => {
                self.set(Topic::Comments, false);
                self.set(Topic::Docs, topic != Topic::Docs);
                self.set(Topic::Remarks, topic != Topic::Remarks);
            }
            _ => self.set(topic, false),
        }
    }

    /// The rules that would fault `comment` for being what was asked for.
    pub fn rules_waived(self, comment: &Comment) -> Vec<Rule> {
        let mut waived = Vec::new();
        let is_asked_for = self.has(Topic::Comments)
            || self.has(Topic::Docs) && documents_a_declaration(comment)
            || self.has(Topic::Remarks) && comment.kind != Kind::Doc;
        if is_asked_for {
            waived.extend([Rule::Restatement, Rule::DocRestatement, Rule::Banner, Rule::TestLabel]);
            waived.extend([Rule::Chatter, Rule::TooLong]);
        }
        for (topic, rule) in [
            (Topic::Sections, Rule::Banner),
            (Topic::TestLabels, Rule::TestLabel),
            (Topic::History, Rule::History),
            (Topic::References, Rule::Reference),
            (Topic::Code, Rule::DeadCode),
        ] {
            if self.has(topic) {
                waived.push(rule);
            }
        }
        waived
    }
}

fn wishes(sentence: &Sentence) -> Vec<Wish> {
    if !sentence.words.iter().any(|word| may_name_comments(word.text)) {
        return Vec::new();
    }
    let foreign = other_languages::wishes(sentence);
    if foreign.is_empty() { english::wishes(sentence) } else { foreign }
}

fn names_comments(word: &str) -> bool {
    is_listed(word.trim_end_matches('s'), "comment docstring jsdoc javadoc docblock doc-comment comment-heavy")
}

/// A quick test, which spares most prompts the word lists.
fn may_name_comments(text: &str) -> bool {
    let lower = text.to_lowercase();
    ROOTS.iter().any(|root| lower.contains(root))
}

/// Many languages write their docs as plain comments above the declaration.
fn documents_a_declaration(comment: &Comment) -> bool {
    if comment.kind == Kind::Doc {
        return true;
    }
    if comment.place != Place::Alone || comment.language.docstrings {
        return false;
    }
    let line = comment.context.subject.lines().next().unwrap_or("");
    let first = line.split_whitespace().next().unwrap_or("");
    let is_top_level_function = comment.context.enclosing.is_none()
        && line.split_once('(').is_some_and(|(head, _)| !head.contains(['=', '.']))
        && !is_listed(first, "if for while switch")
        && line.ends_with(['{', ')']);
    is_listed(first, DECLARING_WORDS) || is_listed(first, MODIFIERS) || is_top_level_function
}

/// Whether the user spelled out the comment's words.
pub fn dictates(task: &str, comment: &Comment) -> bool {
    let (task, body) = (on_one_line(task).to_lowercase(), on_one_line(&comment.body).to_lowercase());
    let body = body.trim_end_matches('.');
    let is_quoted =
        task.match_indices(body).any(|(at, _)| task[..at].trim_end().ends_with(['"', '\'', '`', '“', '/', '#', '*']));
    !body.is_empty() && (is_quoted || task.contains("comment") && task.contains(body))
}

/// `list` holds words between spaces.
fn is_listed(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

fn lower_case_words(sentence: &Sentence) -> Vec<String> {
    sentence.words.iter().map(|word| word.text.trim_matches(['*', '_']).to_lowercase().replace('’', "'")).collect()
}
