//! Recognising a comment that stood somewhere else, whatever its wrapping.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::source::Source;
use crate::text::words::Wording;

/// The bodies of comments that left their place in a file.
#[derive(Debug, Default)]
pub struct Recall {
    whole: HashMap<Wording, Vec<usize>>,
    beginnings: HashSet<Wording>,
}

impl Recall {
    pub fn new<'a>(bodies: impl Iterator<Item = &'a str>) -> Self {
        let mut recall = Self::default();
        for (index, body) in bodies.enumerate() {
            let mut wording = Wording::default();
            recall.beginnings.insert(wording);
            for word in body.split_whitespace() {
                for c in word.chars() {
                    wording = wording.then(c.encode_utf8(&mut [0; 4]));
                    // Scripts written without spaces wrap at any character.
                    if !c.is_ascii() {
                        recall.beginnings.insert(wording);
                    }
                }
                recall.beginnings.insert(wording);
            }
            recall.whole.entry(wording).or_default().push(index);
        }
        recall
    }

    /// Finds the longest body that `tokens` start with, and forgets it. Gives where it ends, and which body it is.
    pub fn take_longest(&mut self, source: &Source, tokens: Range<usize>) -> Option<(usize, usize)> {
        let mut wording = Wording::default();
        let mut longest = None;
        for index in tokens.clone() {
            wording = source.tokens[index].body_lines(&source.text).into_iter().fold(wording, Wording::then);
            let opens_blank = wording == Wording::default() && index > tokens.start;
            if !self.beginnings.contains(&wording) || opens_blank {
                break;
            }
            if self.whole.get(&wording).is_some_and(|bodies| !bodies.is_empty()) {
                longest = Some((index + 1, wording));
            }
        }
        let (end, wording) = longest?;
        Some((end, self.whole.get_mut(&wording)?.pop()?))
    }
}
