//! What the user said in a prompt. Text that they only pasted or quoted gives no order.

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

#[derive(Debug, Default)]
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

fn sentences_in_line(line: &str, is_whole_prompt: bool) -> Vec<Sentence<'_>> {
    let (mut sentences, mut sentence) = (Vec::new(), Sentence::default());
    let mut in_quotes = false;
    for written in line.split_whitespace() {
        let opened = written.trim_start_matches(OPENERS);
        let unquoted = opened.trim_end_matches(['`', '"', '\'']);
        let text = if matches!(unquoted, "." | "..") { unquoted } else { opened.trim_end_matches(CLOSERS) };
        let (opening, punctuation) = (&written[..written.len() - opened.len()], &opened[text.len()..]);
        // A prompt that is all in quotation marks is meant: `opencode run` adds them itself.
        let is_whole_line = is_whole_prompt
            && line.starts_with(written)
            && line.trim_end_matches(['.', '!']).ends_with(['"', '”', '»', '\'', '’']);
        in_quotes |= opening.contains(['"', '“', '«', '\'', '‘']) && !is_whole_line;
        if !text.is_empty() {
            sentence.words.push(Word { text, ends_clause: punctuation.contains([',', ':']), is_quoted: in_quotes });
        }
        in_quotes &= !punctuation.contains(['"', '”', '»', '\'', '’']);
        if punctuation.contains(['.', '!', '?', ';']) {
            sentence.is_question = punctuation.contains('?');
            sentences.push(std::mem::take(&mut sentence));
        }
    }
    sentences.push(sentence);
    sentences
}
