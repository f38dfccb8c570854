//! A line of code as names, numbers, paths and signs, and how much of one run of them another holds.

use crate::syntax::origin::KEYWORDS;
use crate::text::is_word_char;

const SIGN_WEIGHT: f32 = 1.0;
const WORD_WEIGHT: f32 = 3.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum LineTokenKind {
    Name,
    Number,
    /// Also a version, a date, or a quoted file name or flag.
    Path,
    Sign,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LineToken<'a> {
    pub kind: LineTokenKind,
    pub text: &'a str,
}

impl LineToken<'_> {
    pub fn is_word(&self) -> bool {
        self.kind != LineTokenKind::Sign
    }

    fn weight(&self) -> f32 {
        if self.is_word() { WORD_WEIGHT } else { SIGN_WEIGHT }
    }
}

pub fn is_path_char(c: char) -> bool {
    is_word_char(c) || matches!(c, '.' | '/' | '-')
}

/// Without what code gains or loses when it is moved or formatted: keywords, quotes and semicolons.
pub fn tokens(code: &str) -> Vec<LineToken<'_>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = code[at..].chars().next() {
        let (before, rest) = code.split_at(at);
        let token = if !before.ends_with(is_path_char)
            && let Some(text) = path_at(before, rest)
        {
            LineToken { kind: LineTokenKind::Path, text }
        } else if first.is_ascii_digit() {
            LineToken { kind: LineTokenKind::Number, text: number_at(rest) }
        } else if is_word_char(first) {
            LineToken { kind: LineTokenKind::Name, text: run_of(rest, is_word_char) }
        } else {
            LineToken { kind: LineTokenKind::Sign, text: &rest[..first.len_utf8()] }
        };
        at += token.text.len();
        let is_incidental = match token.kind {
            LineTokenKind::Sign => first.is_whitespace() || matches!(first, ';' | '"' | '\'' | '`'),
            LineTokenKind::Name => KEYWORDS.split_ascii_whitespace().any(|keyword| keyword == token.text),
            LineTokenKind::Number | LineTokenKind::Path => false,
        };
        if !is_incidental {
            tokens.push(token);
        }
    }
    tokens
}

fn run_of(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())]
}

fn number_at(text: &str) -> &str {
    let whole = run_of(text, is_word_char);
    match text[whole.len()..].strip_prefix('.') {
        Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => {
            &text[..whole.len() + 1 + run_of(rest, is_word_char).len()]
        }
        _ => whole,
    }
}

fn path_at<'a>(before: &str, rest: &'a str) -> Option<&'a str> {
    let run = run_of(rest, is_path_char);
    if !run.contains(['/', '.', '-']) {
        return None;
    }
    let has_letters = run.contains(char::is_alphabetic);
    let is_quoted = before.ends_with(['"', '\'', '`']) && run.starts_with(|c| c != '.');
    let is_version = run.matches('.').count() > 1 && !run.contains("..");
    let is_date = run.split('-').take(2).map(str::len).eq([4, 2]) && run.matches('-').count() > 1;
    if run.starts_with(|c: char| c.is_ascii_digit()) && (is_version || is_date)
        || has_letters && (is_quoted || run.contains('/'))
    {
        Some(run)
    } else {
        None
    }
}

/// The share of `old` that `new` holds in the same order. A word that another took the place of counts for
/// `renamed`, which is between 0 and 1.
pub fn share_kept(old: &[LineToken], new: &[LineToken], renamed: f32) -> f32 {
    let is_fresh: Vec<bool> = new.iter().map(|token| token.is_word() && !old.contains(token)).collect();
    let mut best = vec![0.0_f32; new.len() + 1];
    for token in old {
        let is_gone = token.is_word() && !new.contains(token);
        let mut diagonal = 0.0;
        for (at, other) in new.iter().enumerate() {
            let gain = if token == other {
                token.weight()
            } else if is_gone && is_fresh[at] && token.kind == other.kind {
                renamed * token.weight()
            } else {
                0.0
            };
            let score = (diagonal + gain).max(best[at]).max(best[at + 1]);
            diagonal = std::mem::replace(&mut best[at + 1], score);
        }
    }
    best[new.len()] / old.iter().map(LineToken::weight).sum::<f32>().max(SIGN_WEIGHT)
}

/// From 0 to 1, whichever of the two is the longer.
pub fn likeness(a: &[LineToken], b: &[LineToken]) -> f32 {
    f32::midpoint(share_kept(a, b, 0.0), share_kept(b, a, 0.0))
}
