//! The lines of code that a change altered, and the values that it swapped in them.

use similar::{Algorithm, DiffTag};

use super::edited::{EditedLine, EditedText};
use super::tokens::{LineToken, LineTokenKind, likeness};

/// Below this, a new line is another line.
const LEAST_LIKENESS: f32 = 0.5;
/// The same, where one line took the place of one.
const LEAST_LIKENESS_IN_PLACE: f32 = 0.2;
const MAX_LINES_SEARCHED: usize = 20;
const MAX_LINES_PAIRED: usize = 2000;
const MAX_TOKENS: usize = 80;

pub struct AlteredLine<'a> {
    /// In the new text, counting from 0.
    pub number: usize,
    pub old: &'a str,
    pub new: &'a str,
    pub swaps: Vec<Swap<'a>>,
}

pub struct Swap<'a> {
    pub kind: LineTokenKind,
    pub old: &'a str,
    pub new: &'a str,
}

pub fn altered_lines<'a>(text: &'a EditedText) -> Vec<AlteredLine<'a>> {
    let is_code = |line: &EditedLine| (1..=MAX_TOKENS).contains(&line.tokens().len());
    let mut altered = Vec::new();
    let mut tried = 0;
    for (olds, news) in text.diff().changes().filter(|(olds, news)| !olds.is_empty() && !news.is_empty()) {
        let olds: Vec<&EditedLine> = text.old_lines()[olds].iter().filter(|line| is_code(line)).collect();
        let news: Vec<usize> = news.filter(|&number| is_code(&text.new_lines()[number])).collect();
        let least = if olds.len() == 1 && news.len() == 1 { LEAST_LIKENESS_IN_PLACE } else { LEAST_LIKENESS };
        let mut unpaired = &news[..];
        for old in olds.into_iter().take(MAX_LINES_PAIRED.saturating_sub(tried)) {
            tried += 1;
            let Some(at) = most_alike(old, unpaired, text, least) else { continue };
            let (number, new) = (unpaired[at], &text.new_lines()[unpaired[at]]);
            unpaired = &unpaired[at + 1..];
            if old.tokens() != new.tokens() {
                let swaps = swaps(old.tokens(), new.tokens());
                altered.push(AlteredLine { number, old: old.code, new: new.code, swaps });
            }
        }
    }
    altered
}

/// An index into `candidates`.
fn most_alike(old: &EditedLine, candidates: &[usize], text: &EditedText, least: f32) -> Option<usize> {
    let mut best = (least, None);
    for (at, &number) in candidates.iter().take(MAX_LINES_SEARCHED).enumerate() {
        let new = text.new_lines()[number].tokens();
        if old.tokens().iter().any(|token| token.is_word() && new.contains(token)) || candidates.len() == 1 {
            let score = likeness(old.tokens(), new);
            if score > best.0 {
                best = (score, Some(at));
            }
        }
    }
    best.1
}

fn swaps<'a>(old: &[LineToken<'a>], new: &[LineToken<'a>]) -> Vec<Swap<'a>> {
    let mut swaps = Vec::new();
    for step in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        if step.tag() != DiffTag::Replace {
            continue;
        }
        let mut arrivals = new[step.new_range()].iter().filter(|token| !old.contains(token));
        for gone in old[step.old_range()].iter().filter(|token| token.is_word() && !new.contains(token)) {
            if let Some(arrival) = arrivals.find(|token| token.kind == gone.kind) {
                swaps.push(Swap { kind: gone.kind, old: gone.text, new: arrival.text });
            }
        }
    }
    swaps
}
