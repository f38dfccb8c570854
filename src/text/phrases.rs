//! Searching a text for any of a few dozen phrases at once, in any letter case.
//!
//! A hook searches only a few lines, in less time than an automaton would take to build.

use std::ops::Range;

/// Each phrase must be this long.
const OPENING: usize = 3;

pub struct Phrases {
    phrases: &'static [&'static str],
    /// For each place in an opening and each byte, one bit for each phrase that has that byte there.
    holders: [[u64; 256]; OPENING],
}

impl Phrases {
    pub const fn new(phrases: &'static [&'static str]) -> Self {
        let mut holders = [[0; 256]; OPENING];
        let mut step = 0;
        while step < OPENING * phrases.len() {
            let (index, place) = (step / OPENING, step % OPENING);
            let byte = phrases[index].as_bytes()[place];
            holders[place][byte.to_ascii_lowercase() as usize] |= 1 << index;
            holders[place][byte.to_ascii_uppercase() as usize] |= 1 << index;
            step += 1;
        }
        Self { phrases, holders }
    }

    /// Also those that overlap.
    pub fn within<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> {
        let bytes = text.as_bytes();
        let holders_of = |opening: &[u8]| {
            (0..OPENING).fold(u64::MAX, |all, place| all & self.holders[place][usize::from(opening[place])])
        };
        let starts = bytes.windows(OPENING).map(holders_of).enumerate().filter(|(_, holders)| *holders != 0);
        starts.flat_map(move |(start, holders)| {
            let candidates = self.phrases.iter().enumerate().filter(move |(index, _)| holders >> index & 1 == 1);
            candidates.filter_map(move |(_, phrase)| {
                let span = start..start + phrase.len();
                bytes.get(span.clone())?.eq_ignore_ascii_case(phrase.as_bytes()).then_some(span)
            })
        })
    }
}
