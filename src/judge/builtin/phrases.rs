//! Lists of phrases, and finding them in a comment.
//!
//! In a line of a list, `a|b` is either word, `!a|b` any other, `9` a number, `-ed` a word with that ending,
//! `*` any word, `~` a few words of the same clause, and a leading `^` the start of a clause.

use super::prose::Word;
use super::table::{Keys, Table};

const MOST_GAP_WORDS: usize = 5;
const OPENS_CLAUSE: u64 = 1 << 63;

pub struct Phrases<const SLOTS: usize> {
    table: Table<SLOTS>,
    /// For each slot, the [`bit`] of every word that can come second. "The" opens many lines, and this rules most out unread.
    guards: [u64; SLOTS],
}

impl<const SLOTS: usize> Phrases<SLOTS> {
    pub const fn new(text: &'static str) -> Self {
        let (table, mut guards, mut slot) = (Table::new(text, Keys::Openers), [0; SLOTS], 0);
        while slot < SLOTS {
            if let Some(start) = table.place_in(slot) {
                guards[slot] = guard(text.as_bytes().split_at(start).1);
            }
            slot += 1;
        }
        Self { table, guards }
    }

    pub fn opens_with(&self, word: &str) -> bool {
        self.table.has(word)
    }

    /// The remark under which the line that `phrase` matched stands.
    pub fn heading(&self, phrase: &Phrase) -> Option<&'static str> {
        self.table.heading(phrase.pattern)
    }

    pub fn within<'a>(&'static self, words: &'a [Word<'a>]) -> impl Iterator<Item = Phrase<'a>> {
        (0..words.len()).filter(|&at| !words[at].quoted).filter_map(move |at| {
            let opens_clause = at == 0 || words[at - 1].is_break() && words[at - 1].written != ")";
            let may_match = |slot: &usize| {
                let (guard, next) = (self.guards[*slot], words.get(at + 1));
                (opens_clause || guard & OPENS_CLAUSE == 0)
                    && next.is_none_or(|next| guard & bit(next.lower.as_bytes()) != 0)
            };
            self.table.slots(words[at].lower).filter(may_match).find_map(|slot| {
                let pattern = self.table.text_from(slot)?;
                let slots = pattern.strip_prefix("^ ").unwrap_or(pattern).as_bytes();
                let rest = &slots[slots.iter().position(u8::is_ascii_whitespace)?..];
                let length = 1 + matched(rest, &words[at + 1..])?;
                Some(Phrase {
                    words: words.get(at..at + length)?,
                    lead: words[..at].rsplit(Word::is_break).next()?,
                    pattern,
                })
            })
        })
    }
}

const fn bit(word: &[u8]) -> u64 {
    match word {
        [first, ..] => 1 << ((*first as usize * 11 + word.len()) % 63),
        [] => 0,
    }
}

/// Of the line with which `text` starts.
const fn guard(text: &[u8]) -> u64 {
    let (mut guard, mut at) = if text[0] == b'^' { (OPENS_CLAUSE, 2) } else { (0, 0) };
    while !text[at].is_ascii_whitespace() {
        at += 1;
    }
    let mut is_open = text[at] != b' ';
    while !is_open {
        let start = at + 1;
        at = start;
        while !text[at].is_ascii_whitespace() && text[at] != b'|' {
            at += 1;
        }
        guard |= bit(text.split_at(at).0.split_at(start).1);
        is_open = matches!(text[start], b'~' | b'*' | b'!' | b'9' | b'-');
        if text[at] != b'|' {
            break;
        }
    }
    if is_open { guard | !OPENS_CLAUSE } else { guard }
}

pub struct Phrase<'a> {
    pub words: &'a [Word<'a>],
    /// The words of its clause that come before it.
    pub lead: &'a [Word<'a>],
    /// The list, from the line that it matched on.
    pub pattern: &'static str,
}

impl Phrase<'_> {
    pub fn spell(&self) -> String {
        self.words.iter().filter(|word| !word.is_break()).map(|word| word.written).collect::<Vec<_>>().join(" ")
    }
}

fn has_ending(word: &str, ending: &[u8]) -> bool {
    word.len() > ending.len() + 1
        && word.as_bytes().ends_with(ending)
        && !word.ends_with("eed")
        && !word.ends_with("thing")
        && word != "string"
}

/// How many of `words` match the slots with which `pattern` starts, up to its line's end.
fn matched(pattern: &[u8], words: &[Word]) -> Option<usize> {
    let [b' ', slots @ ..] = pattern else { return Some(0) };
    let (slot, rest) = slots.split_at(slots.iter().position(u8::is_ascii_whitespace)?);
    if slot == b"~" {
        let gap = words.iter().take(MOST_GAP_WORDS).take_while(|word| !word.is_break()).count();
        return (0..=gap).find_map(|skipped| Some(skipped + matched(rest, &words[skipped..])?));
    }
    let (word, after) = words.split_first()?;
    let is_word = |choice: &[u8]| match choice {
        b"*" => !word.is_break(),
        b"9" => word.is_number(),
        [b'-', ending @ ..] => has_ending(word.lower, ending),
        _ => choice == word.lower.as_bytes(),
    };
    let (choices, wanted) = slot.strip_prefix(b"!").map_or((slot, true), |choices| (choices, false));
    (choices.split(|&byte| byte == b'|').any(is_word) == wanted).then(|| Some(1 + matched(rest, after)?))?
}
