//! Comparing texts by their words, whatever the wrapping.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

pub const NEGATIONS: &[&str] = &[
    "not", "no", "don't", "don’t", "dont", "never", "won't", "won’t", "cannot", "can't", "can’t", "didn't", "without",
];

/// A running hash of everything but whitespace. Session state and the trained weights store it, so it must not vary between runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Wording(u64);

impl Default for Wording {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Wording {
    pub fn new(text: &str) -> Self {
        Self::default().then(text)
    }

    /// The same for a comment with and without its markers. A ruled line, which has no letters, is taken whole.
    pub fn of_letters(text: &str) -> Self {
        let letters = letters(text);
        Self::new(if letters.is_empty() { text } else { &letters })
    }

    pub fn number(self) -> u64 {
        self.0
    }

    #[must_use]
    pub fn then(self, text: &str) -> Self {
        text.bytes().filter(|byte| !byte.is_ascii_whitespace()).fold(self, Self::then_byte)
    }

    #[must_use]
    pub fn then_byte(self, byte: u8) -> Self {
        Self((self.0 ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3))
    }
}

/// `list` holds words between spaces. Letter case does not count.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Each run of whole `lines`, by its letters. A comment is still one of them when it has got neighbours.
pub fn runs_of_lines(lines: &[&str]) -> Vec<(std::ops::Range<usize>, Wording)> {
    const MAX_LINES_ABOVE: usize = 40;
    let lines: Vec<String> = lines.iter().map(|line| letters(line)).collect();
    let mut runs = Vec::new();
    for start in (0..lines.len().min(MAX_LINES_ABOVE + 1)).filter(|&start| !lines[start].is_empty()) {
        let mut wording = Wording::default();
        for (last, line) in lines.iter().enumerate().skip(start).filter(|(_, line)| !line.is_empty()) {
            wording = wording.then(line);
            runs.push((start..last + 1, wording));
        }
    }
    runs
}

pub fn without_whitespace(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Its letters and digits, which outlast any wrapping and any comment markers.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Lowercase words. In scripts written without spaces, each character counts as one.
pub fn word_set(text: &str) -> HashSet<String> {
    let mut words = HashSet::new();
    for run in text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        if run.chars().any(is_unspaced_script) {
            words.extend(run.chars().map(String::from));
        } else {
            words.insert(run.to_lowercase());
        }
    }
    words
}

fn is_unspaced_script(c: char) -> bool {
    matches!(c, '\u{0e00}'..='\u{0eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// 32 hex digits of SHA-256 over `parts`, for names and keys that others' text must not be able to collide.
pub fn digest(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
