//! What the user said in a prompt. Text that they only pasted or quoted gives no order.

use super::sentences::{last_word, split};
use super::words::NEGATIONS;

const FENCES: &[&str] = &["```", "~~~"];
const CONDITIONS: &[&str] = &["if", "when", "until", "unless", "before", "after", "how", "why", "whether", "should"];
const OPENERS: &[char] = &['`', '"', '\'', '(', '“', '‘', '«'];
const CLOSERS: &[char] = &['`', '"', '\'', ')', '”', '’', '»', ',', ':', ';', '!', '?', '.'];

#[derive(Debug, Clone)]
pub struct Word<'a> {
    /// Without the quotes and punctuation around it.
    pub text: &'a str,
    pub ends_clause: bool,
    /// It stands in quotation marks, among words that do not.
    is_quoted: bool,
}

impl Word<'_> {
    pub fn is_in(&self, list: &[&str]) -> bool {
        list.iter().any(|word| word.eq_ignore_ascii_case(self.text))
    }
}

#[derive(Debug)]
pub struct Sentence<'a> {
    pub words: Vec<Word<'a>>,
    pub is_question: bool,
}

impl Sentence<'_> {
    /// Whether the verb at `at` is an order of the user's own: not asked, quoted, negated or under a condition.
    pub fn is_order(&self, at: usize) -> bool {
        let before = &self.words[..at];
        let is_conditional = before.iter().any(|word| word.is_in(CONDITIONS));
        !(self.is_question || self.words[at].is_quoted || is_negated(before) || is_conditional)
    }
}

/// Whether the clause that `before` ends with holds a negation.
pub fn is_negated(before: &[Word]) -> bool {
    before.iter().rev().take_while(|word| !word.ends_clause).any(|word| word.is_in(NEGATIONS))
}

pub fn sentences(text: &str) -> Vec<Sentence<'_>> {
    let is_one_line = !text.trim().contains('\n');
    own_lines(text).into_iter().flat_map(|line| sentences_in_line(line, is_one_line)).collect()
}

/// Leaves out fenced and quoted blocks, and what a host marks as pasted.
fn own_lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut closer: Option<&str> = None;
    for line in text.lines().map(str::trim) {
        let fence = FENCES.iter().filter_map(|fence| line.find(fence)).min().map(|at| &line[at..]);
        match (closer, fence) {
            (Some(end), _) if line.starts_with(end) || line.ends_with(end) => closer = None,
            (Some(_), _) => {}
            (None, _) if line.starts_with('>') => {}
            (None, _) if line.starts_with("<pasted") && !line.contains("</pasted") => closer = Some("</pasted"),
            (None, _) if line.starts_with("<pasted") => {}
            (None, Some(rest)) => {
                lines.push(&line[..line.len() - rest.len()]);
                let (fence, inside) = rest.split_at(rest.len() - rest.trim_start_matches(['`', '~']).len());
                closer = if inside.contains(fence) { None } else { Some(fence) };
            }
            (None, None) => lines.push(line),
        }
    }
    lines
}

/// People type loosely, so any stop ends a sentence, and so does a semicolon.
fn sentences_in_line(line: &str, is_whole_prompt: bool) -> Vec<Sentence<'_>> {
    let mut sentences = Vec::new();
    let mut in_quotes = false;
    for part in split(line, |part, _| around_word(last_word(part)).2.contains(['.', '!', '?', ';'])) {
        let mut words = Vec::new();
        for written in part.split_whitespace() {
            let (opening, text, punctuation) = around_word(written);
            // A prompt that is all in quotation marks is meant: `opencode run` adds them itself.
            let is_whole_line = is_whole_prompt
                && line.starts_with(written)
                && line.trim_end_matches(['.', '!']).ends_with(['"', '”', '»', '\'', '’']);
            in_quotes |= opening.contains(['"', '“', '«', '\'', '‘']) && !is_whole_line;
            if !text.is_empty() {
                words.push(Word { text, ends_clause: punctuation.contains([',', ':']), is_quoted: in_quotes });
            }
            in_quotes &= !punctuation.contains(['"', '”', '»', '\'', '’']);
        }
        sentences.push(Sentence { words, is_question: around_word(last_word(part)).2.contains('?') });
    }
    sentences
}

/// The marks before the word, the word, and the marks after it. `.` and `..` are paths.
fn around_word(written: &str) -> (&str, &str, &str) {
    let opened = written.trim_start_matches(OPENERS);
    let unquoted = opened.trim_end_matches(['`', '"', '\'']);
    let text = if matches!(unquoted, "." | "..") { unquoted } else { opened.trim_end_matches(CLOSERS) };
    (&written[..written.len() - opened.len()], text, &opened[text.len()..])
}
