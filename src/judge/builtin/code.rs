//! What the code beside a comment says by itself.

use std::cell::OnceCell;

use super::table::{Keys, Table};
use crate::analysis::text::find_word;
use crate::analysis::text::names::name_parts;
use crate::analysis::text::stem::stem;

const SYNONYMS: &str = include_str!("lists/synonyms.txt");
static SAID: Table<4096> = Table::new(SYNONYMS, Keys::StemsBeforeColon);
static SHOWN: Table<4096> = Table::new(SYNONYMS, Keys::StemsAfterColon);
/// These start longer words without being short for them.
static KEYWORDS: Table<128> = Table::new(
    "for let var new not def pub mut use try end and the get set add con out all has key map log run put pre any \
     self this else case const over with from per min can off one non res int\n",
    Keys::Words,
);

pub struct Code<'a> {
    pub text: &'a str,
    lower: String,
    parts: Vec<std::ops::Range<usize>>,
    meanings: OnceCell<Vec<usize>>,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut parts = Vec::with_capacity(text.len() / 4);
        parts.extend(name_parts(text));
        Self { text, lower: text.to_ascii_lowercase(), parts, meanings: OnceCell::new() }
    }

    /// Lines of the synonym list that its words and operators are on.
    fn meanings(&self) -> &[usize] {
        self.meanings.get_or_init(|| {
            let runs = self.text.as_bytes().chunk_by(|a, b| is_operator(*a) && is_operator(*b));
            let operators = runs.filter(|run| is_operator(run[0])).filter_map(|run| str::from_utf8(run).ok());
            self.words().chain(operators).flat_map(|word| SHOWN.places(word)).collect()
        })
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().map(|part| &self.lower[part.clone()])
    }

    /// In any inflection.
    pub fn spells(&self, word: &str) -> bool {
        let root = stem(word);
        self.words().any(|own| own.starts_with(root) && stem(own) == root)
    }

    pub fn calls(&self, name: &str) -> bool {
        find_word(self.text, name).any(|at| self.text[at + name.len()..].starts_with('('))
    }

    /// Spelled, shortened, as part of a name, or by an operator or a call that means it.
    pub fn says(&self, word: &str) -> bool {
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            return self.spells(word);
        }
        let root = stem(word);
        let is_kin = |own: &str| {
            let shared = own.bytes().zip(word.bytes()).take_while(|(a, b)| a == b).count();
            let shortens = shared >= 3 && shared >= stem(own).len() && !KEYWORDS.has(own);
            shortens || shared >= 6 || root.len() >= 4 && (shared >= root.len() || is_compound(own, word))
        };
        self.spells(word) || SAID.places(word).any(|line| self.meanings().contains(&line)) || self.words().any(is_kin)
    }

    /// Holds a bare number, a pattern or bit arithmetic, whose meaning one word of `comment` may be giving.
    pub fn is_cryptic(&self, comment: &str) -> bool {
        let is_magic =
            |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) && word != "0" && !comment.contains(word);
        let stands_alone = |part: &&std::ops::Range<usize>| {
            !self.lower[..part.start].ends_with(|c: char| c.is_alphabetic() || c == '-')
        };
        self.parts.iter().filter(stands_alone).any(|part| is_magic(&self.lower[part.clone()]))
            || self.text.contains('\\')
            || self.is_terse()
    }

    /// Holds a pattern or bit arithmetic, which plain words explain even when they add no fact.
    pub fn is_terse(&self) -> bool {
        let shifts = self.text.contains(" << ") && !self.text.contains('"')
            || self.text.contains(" >> ") && !self.text.contains('"');
        shifts
            || [" & ", " ^ ", "|=", "&=", "^=", "0x", "[^", "(/", "= /", "(r\"", "(r'", "(br'", "re.compile"]
                .iter()
                .any(|sign| self.text.contains(sign))
    }
}

/// `fclose` holds "close", and `unlock` does not hold "lock".
fn is_compound(name: &str, word: &str) -> bool {
    name.strip_suffix(word).is_some_and(|start| !matches!(start, "un" | "in" | "non" | "dis" | "de"))
}

fn is_operator(byte: u8) -> bool {
    byte.is_ascii_punctuation()
        && !matches!(byte, b'(' | b')' | b',' | b';' | b'_' | b'"' | b'\'' | b'`' | b'$' | b'@' | b'#' | b'\\')
}
