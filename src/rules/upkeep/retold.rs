//! Whether another comment says what a deleted one said.

use std::collections::HashSet;
use std::ops::Range;

use super::deleted::Deleted;
use super::edited::EditedText;
use crate::rules::rot::prose::sentences;
use crate::text::telling::telling_words;

const NEAR_LINES: usize = 25;
/// A comment within this many lines of the code may have been written in place of the deleted one.
const BESIDE_LINES: usize = 4;
const OWN_LINES: usize = 1;
/// The share of a reason's words that says it again: in a comment written in its place, near its code, and anywhere.
const REWORDED_PERCENT: usize = 34;
const NEAR_PERCENT: usize = 50;
const FAR_PERCENT: usize = 55;
/// The same for an old comment on that very code.
const OLD_PERCENT: usize = 85;
const OPENING_WORDS: usize = 4;
const MIN_WORDS_OF_LINE: usize = 3;

/// The words by which a reason is known again.
pub struct Gist {
    pub sentence: String,
    opening: String,
    words: HashSet<String>,
    /// Those that its code lacks. Narration of that code shares the others.
    own_words: HashSet<String>,
}

impl Gist {
    pub fn new(reason: &str, deleted: &Deleted) -> Self {
        let words = telling_words(reason);
        let own_words = &words - &telling_words(&deleted.code.join(" "));
        let opening = reason.split_inclusive(' ').take(OPENING_WORDS).collect();
        Self { sentence: reason.to_owned(), opening, words, own_words }
    }

    fn is_in(&self, passage: &str, least_percent: usize) -> bool {
        self.is_among(&telling_words(passage), least_percent)
    }

    fn is_among(&self, said: &HashSet<String>, least_percent: usize) -> bool {
        let holds = |words: &HashSet<String>, percent| 100 * words.intersection(said).count() >= percent * words.len();
        !self.words.is_empty() && holds(&self.words, least_percent) && holds(&self.own_words, REWORDED_PERCENT)
    }

    /// Whoever keeps a sentence's opening and ends it anew has corrected it.
    pub fn is_reworded_in(&self, replacement: &str) -> bool {
        let ends_anew =
            |sentence: &String| sentence.starts_with(&self.opening) && !telling_words(sentence).is_subset(&self.words);
        self.is_in(replacement, REWORDED_PERCENT) || sentences(replacement).iter().any(ends_anew)
    }
}

/// Near the code that starts on `line`: in a comment that it still has, in a new one, or in a message of its own.
pub fn is_said_again(reason: &Gist, text: &EditedText, line: usize) -> bool {
    let own_lines = text.new_lines().iter().skip(line).take(BESIDE_LINES);
    let strings = own_lines.flat_map(|line| line.code.split(['"', '\'', '`']).skip(1).step_by(2));
    let messages: Vec<&str> = strings.filter(|string| string.contains(' ')).collect();
    if reason.is_in(&messages.join(" "), FAR_PERCENT) {
        return true;
    }
    text.passages().filter(|passage| is_within(passage, line, NEAR_LINES)).any(|passage| {
        let is_new = text.adds_a_line_in(&passage);
        let is_its_own = is_within(&passage, line, OWN_LINES) || is_docstring_of(&passage, text, line);
        (is_new || is_its_own)
            && reason.is_in(&words_of(text, passage), if is_new { NEAR_PERCENT } else { OLD_PERCENT })
    })
}

/// For each of `reasons`, whether a comment that the change wrote in `text` says it. An old comment on other code
/// excuses no loss.
pub fn is_said_in_a_new_comment(reasons: &[&Gist], text: &EditedText) -> Vec<bool> {
    let new = text.passages().filter(|passage| text.adds_a_line_in(passage));
    let said = Vec::from_iter(new.map(|passage| telling_words(&words_of(text, passage))));
    reasons.iter().map(|reason| said.iter().any(|words| reason.is_among(words, FAR_PERCENT))).collect()
}

fn words_of(text: &EditedText, passage: Range<usize>) -> String {
    text.comments_in(passage).collect::<Vec<_>>().join(" ")
}

/// The comment lines that the change wrote right where it took away the old lines `lines`.
pub fn written_in_place_of(text: &EditedText, lines: Range<usize>) -> String {
    let mut written = Vec::new();
    for (_, news) in text.diff().changes().filter(|(olds, _)| lines.contains(&olds.start) && !olds.is_empty()) {
        let news = text.new_lines().get(news).unwrap_or_default();
        let comments = news.iter().take_while(|line| line.code.is_empty()).map(|line| line.comment);
        written.extend(comments.map(|comment| comment.trim_matches(|c: char| !c.is_alphanumeric())));
    }
    written.join(" ")
}

pub fn has_a_line_left(comment: &str, text: &EditedText) -> bool {
    comment.lines().map(str::trim).any(|line| line.split(' ').count() > MIN_WORDS_OF_LINE && text.has_comment(line))
        && comment.contains('\n')
}

/// The lines of the comments that the change wrote or reworded around the code that starts on `line`, or only on it.
pub fn new_comment_lines_beside(text: &EditedText, line: usize, only_its_own: bool) -> Vec<usize> {
    let distance = if only_its_own { 0 } else { BESIDE_LINES };
    let lines = text.passages().filter(|passage| is_within(passage, line, distance)).flatten();
    lines.filter(|&line| !text.had_comment(text.new_lines()[line].comment)).collect()
}

/// A long signature may stand between the two.
fn is_docstring_of(passage: &Range<usize>, text: &EditedText, line: usize) -> bool {
    let signature = text.new_lines().get(line..passage.start).unwrap_or_default();
    text.language.docstrings
        && signature.iter().position(|line| line.code.ends_with(':')).is_some_and(|last| last + 1 == signature.len())
}

fn is_within(passage: &Range<usize>, line: usize, distance: usize) -> bool {
    passage.start <= line + distance && line <= passage.end + distance
}
