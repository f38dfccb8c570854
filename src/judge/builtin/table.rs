//! Word lists, hashed while compiling so that a hook pays nothing to load them.

use crate::analysis::text::stem::stem_length;

#[derive(Clone, Copy)]
pub enum Keys {
    Words,
    Stems,
    StemsBeforeColon,
    StemsAfterColon,
    /// The alternatives that can open each line's phrase.
    Openers,
}

/// Finds the lines of a list on which a word stands. A line that starts with `#` is a remark.
pub struct Table<const SLOTS: usize> {
    text: &'static str,
    stems: bool,
    hashes: [u64; SLOTS],
    line_starts: [u16; SLOTS],
}

impl<const SLOTS: usize> Table<SLOTS> {
    pub const fn new(text: &'static str, keys: Keys) -> Self {
        assert!(text.len() <= u16::MAX as usize);
        let stems = !matches!(keys, Keys::Words | Keys::Openers);
        let mut table = Self { text, stems, hashes: [0; SLOTS], line_starts: [0; SLOTS] };
        let bytes = text.as_bytes();
        let (mut at, mut start, mut line_start, mut count) = (0, 0, 0, 0);
        let (mut after_colon, mut after_opener) = (false, false);
        while at < bytes.len() {
            let byte = bytes[at];
            if matches!(byte, b' ' | b'\n' | b'\r') || byte == b'|' && matches!(keys, Keys::Openers) {
                let word = bytes.split_at(at).0.split_at(start).1;
                let wanted = match (keys, word) {
                    (_, [] | [b'^']) => false,
                    (Keys::StemsBeforeColon | Keys::StemsAfterColon, [b':']) => {
                        after_colon = true;
                        false
                    }
                    (Keys::StemsBeforeColon, _) => !after_colon,
                    (Keys::StemsAfterColon, _) => after_colon,
                    (Keys::Openers, _) => !after_opener,
                    (Keys::Words | Keys::Stems, _) => true,
                };
                if wanted && bytes[line_start] != b'#' {
                    count += 1;
                    assert!(count * 4 < SLOTS * 3, "the list has outgrown its table");
                    table.insert(word, line_start as u16);
                    after_opener = byte == b' ';
                }
                start = at + 1;
            }
            if byte == b'\n' {
                (line_start, after_colon, after_opener) = (at + 1, false, false);
            }
            at += 1;
        }
        table
    }

    const fn insert(&mut self, word: &[u8], line_start: u16) {
        let hash = self.hash(word);
        let mut slot = hash as usize % SLOTS;
        while self.hashes[slot] != 0 {
            slot = (slot + 1) % SLOTS;
        }
        (self.hashes[slot], self.line_starts[slot]) = (hash, line_start);
    }

    const fn hash(&self, word: &[u8]) -> u64 {
        let length = if self.stems { stem_length(word) } else { word.len() };
        let (mut hash, mut at) = (0xcbf2_9ce4_8422_2325_u64, 0);
        while at < length {
            hash = (hash ^ word[at] as u64).wrapping_mul(0x0000_0100_0000_01b3);
            at += 1;
        }
        hash >> 8 | 1 << 63
    }

    /// One for each line that holds `word`, which must be lowercase.
    pub fn slots(&self, word: &str) -> impl Iterator<Item = usize> {
        let hash = self.hash(word.as_bytes());
        let slots = (hash as usize % SLOTS..).map(|slot| slot % SLOTS).take_while(|&slot| self.hashes[slot] != 0);
        slots.filter(move |&slot| self.hashes[slot] == hash)
    }

    pub const fn place_in(&self, slot: usize) -> Option<usize> {
        if self.hashes[slot] == 0 { None } else { Some(self.line_starts[slot] as usize) }
    }

    pub fn text_from(&self, slot: usize) -> Option<&'static str> {
        self.text.get(self.place_in(slot)?..)
    }

    pub fn places(&self, word: &str) -> impl Iterator<Item = usize> {
        self.slots(word).filter_map(|slot| self.place_in(slot))
    }

    /// Whether `word` stands on a line that starts with `mark`.
    pub fn has_marked(&self, word: &str, mark: char) -> bool {
        self.slots(word).filter_map(|slot| self.text_from(slot)).any(|line| line.starts_with(mark))
    }

    /// The remark under which `line`, a slice of the list, stands.
    pub fn heading(&self, line: &str) -> Option<&'static str> {
        let above = self.text.get(..line.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?)?;
        above[above.rfind('#')?..].lines().next()
    }

    pub fn has(&self, word: &str) -> bool {
        self.slots(word).next().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_by_any_of_its_openers_only() {
        static PHRASES: Table<16> = Table::new("# remark\n^ a|b c|d\ne f\n", Keys::Openers);
        assert!(PHRASES.has_marked("b", '^'));
        assert!(PHRASES.has("e") && !PHRASES.has("d") && !PHRASES.has("remark"));
    }
}
