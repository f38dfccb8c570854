//! Reads from the user's words whether chat mode goes on or off, and for which files.

use std::path::PathBuf;

use super::prompt;
use crate::agent::{SessionContext, SlashCommand};
use crate::text::prompt::{Sentence, Word, is_negated, sentences};

const TEMPLATE: &str = include_str!("command.md");
const COMMANDS: &[&str] = &["/comment-chat", "/agent-comment-chat", "$agent-comment-chat", "/skill:agent-comment-chat"];
const NAMES: &[&str] = &["comment chat", "comment-chat", "agent-comment-chat", "comment chat mode"];
const MESSAGES: &[&str] = &["@agent comments", "@agent comment", "@agent messages", "@agent requests", "@agent notes"];
/// These mean comment chat only while it is on.
const NAMES_WHILE_ON: &[&str] = &["chat mode", "watching", "chat"];
const STARTS: &[&str] = &["start", "begin", "enable", "enter", "use", "run", "resume", "activate", "do"];
const HANDLES: &[&str] =
    &["watch", "watching", "handle", "process", "answer", "address", "resolve", "check", "scan", "monitor", "follow"];
const ENDS: &[&str] = &["stop", "end", "exit", "quit", "leave", "disable", "cancel", "pause", "off", "done"];
const FILLERS: &[&str] = &[
    "the", "my", "a", "an", "any", "all", "for", "of", "with", "new", "agent", "one", "single", "pass", "using", "up",
];
const SINGLE_PASS: &[&str] = &["once", "--once", "single pass", "one pass", "single-pass", "one-shot", "one time"];
const ASKS_ABOUT_IT: &[&str] = &["how", "what", "why", "when", "whether", "if", "does", "should"];
const BEFORE_A_TARGET: &[&str] = &["in", "on", "for", "under", "over", "watch"];

#[derive(Default)]
pub struct Switch {
    pub on: bool,
    pub targets: Vec<PathBuf>,
    pub missing: Vec<String>,
    pub single_pass: bool,
}

pub fn command() -> SlashCommand {
    SlashCommand {
        name: "comment-chat",
        description: "Act on your @agent comments as you save them: [files or folders…] [once | off]",
        template: TEMPLATE,
        needs_agent: true,
    }
}

/// What the user typed after the command, if `text` is its expansion.
pub fn arguments_in(text: &str) -> Option<&str> {
    let (opening, _) = TEMPLATE.split_once("$ARGUMENTS")?;
    Some(text.trim_start().strip_prefix(opening)?.split_once("</arguments>")?.0)
}

pub fn read(session: &SessionContext, text: &str, is_on: bool) -> Option<Switch> {
    let command = arguments_in(text).map(|arguments| format!("{} {arguments}", COMMANDS[0]));
    let sentences = sentences(command.as_deref().unwrap_or(text));
    let (at, turns_on) =
        sentences.iter().enumerate().rev().find_map(|(at, sentence)| Some((at, wants_it_on(sentence, is_on)?)))?;
    if !turns_on {
        return Some(Switch::default());
    }
    let words = &sentences[at].words;
    let asks_single_pass = |sentence: &Sentence| {
        (0..sentence.words.len())
            .any(|at| phrase_at(&sentence.words[at..], SINGLE_PASS).is_some() && !is_negated(&sentence.words[..at]))
    };
    let arguments = words.iter().position(is_command).map_or(&[][..], |at| &words[at + 1..]);
    let is_missing =
        |word: &&Word| looks_like_path(word) && prompt::path_at(session, std::slice::from_ref(word)).is_none();
    let targets = targets(session, words);
    let missing = arguments.iter().filter(is_missing).filter(|_| targets.is_empty());
    Some(Switch {
        on: true,
        missing: missing.map(|word| word.text.to_owned()).collect(),
        targets,
        single_pass: sentences[at..].iter().any(asks_single_pass),
    })
}

fn wants_it_on(sentence: &Sentence, is_on: bool) -> Option<bool> {
    let words = &sentence.words;
    (0..words.len()).find_map(|at| {
        let (before, rest) = words.split_at(at);
        let command = is_command(&rest[0]).then_some(1);
        let name = command.or_else(|| phrase_at(rest, NAMES));
        let messages = phrase_at(rest, MESSAGES);
        let length = name.or(messages).or_else(|| phrase_at(rest, NAMES_WHILE_ON).filter(|_| is_on))?;
        let mut earlier = before.iter().rev().filter(|word| !word.is_in(FILLERS));
        let (verb, next) = (earlier.clone().next(), rest.get(length));
        let is = |word: Option<&Word>, list| word.is_some_and(|word| word.is_in(list));
        let ends = is(earlier.find(|word| !word.is_in(HANDLES)), ENDS)
            || is(next, &["off"])
            || is(next, ENDS) && rest[length + 1..].iter().all(|word| word.is_in(&["now", "please"]));
        let is_about_it = before.iter().any(|word| word.is_in(ASKS_ABOUT_IT));
        if is_about_it || is_negated(before) {
            return None;
        }
        if name.is_none() && messages.is_none() {
            return (ends && (next.is_none() || is(next, &["off", "now", "please", "for", "and"]))).then_some(false);
        }
        let starts = match name {
            Some(_) => {
                let is_invoked = command.is_some() && (at == 0 || !rest[0].text.starts_with('/'));
                let is_turned_on = is(verb, &["on"]) && before.iter().any(|word| word.is_in(&["turn", "switch"]));
                is_invoked || is_turned_on || is(verb, STARTS) || is(next, &["on"]) || length == words.len()
            }
            None => is(verb, HANDLES),
        };
        (ends || starts).then_some(!ends)
    })
}

/// Codex's app writes a skill's mention as a Markdown link.
fn is_command(word: &Word) -> bool {
    word.is_in(COMMANDS) || word.text.starts_with("[$agent-comment-chat]")
}

/// The length of the longest of `phrases` that `words` start with.
fn phrase_at(words: &[Word], phrases: &[&str]) -> Option<usize> {
    let length = |phrase: &&str| {
        let fits =
            phrase.split(' ').enumerate().all(|(at, part)| words.get(at).is_some_and(|word| word.is_in(&[part])));
        fits.then(|| phrase.split(' ').count())
    };
    phrases.iter().filter_map(length).max()
}

fn looks_like_path(word: &Word) -> bool {
    word.text.contains(['/', '.', '\\']) && !is_command(word)
}

/// A plain word such as "tests" names a folder only where a target is expected.
pub fn targets(session: &SessionContext, words: &[Word]) -> Vec<PathBuf> {
    let mut targets = Vec::new();
    for (at, word) in words.iter().enumerate() {
        if is_command(word) || word.is_in(BEFORE_A_TARGET) || word.is_in(SINGLE_PASS) {
            targets.extend(prompt::leading_paths(session, &words[at + 1..]));
        } else if looks_like_path(word) {
            targets.extend(prompt::path_at(session, &words[at..]).map(|(path, _)| path));
        }
    }
    targets.sort();
    targets.dedup();
    targets
}
