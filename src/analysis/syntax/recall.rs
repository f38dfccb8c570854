//! Recognising a comment that stood somewhere else, however it is wrapped now.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::source::Source;
use crate::analysis::text::words::Wording;

/// A comment that is known from elsewhere.
#[derive(Debug, Clone)]
pub struct Known {
    pub body: String,
    /// The code it must stand beside to count as the same comment, if any.
    pub beside: Option<Wording>,
}

impl Known {
    pub fn anywhere(source: &Source, tokens: &Range<usize>) -> Self {
        Self { body: source.body_of(tokens), beside: None }
    }

    pub fn beside_its_code(source: &Source, tokens: &Range<usize>) -> Self {
        Self { body: source.body_of(tokens), beside: Some(code_beside(source, tokens)) }
    }
}

/// Code that moves to another file tends to gain or lose these.
const VISIBILITY: &[&str] =
    &["export", "default", "pub", "pub(crate)", "pub(super)", "public", "private", "internal", "static"];

fn code_beside(source: &Source, tokens: &Range<usize>) -> Wording {
    let first = &source.tokens[tokens.start];
    let at = match first.place {
        super::Place::Alone => source.tokens[tokens.end - 1].between_code.end,
        _ => first.span.start,
    };
    let code = source.code_in(source.lines.span(source.lines.line_at(at)));
    code.split_whitespace().skip_while(|word| VISIBILITY.contains(word)).fold(Wording::default(), Wording::then)
}

#[derive(Debug, Default)]
pub struct Recall {
    whole: HashMap<Wording, Vec<(usize, Option<Wording>)>>,
    beginnings: HashSet<Wording>,
}

impl Recall {
    pub fn new<'a>(known: impl IntoIterator<Item = &'a Known>) -> Self {
        let mut recall = Self::default();
        for (index, known) in known.into_iter().enumerate() {
            let mut wording = Wording::default();
            recall.beginnings.insert(wording);
            for word in known.body.split_whitespace() {
                wording = word.chars().fold(wording, |wording, c| {
                    let wording = wording.then(c.encode_utf8(&mut [0; 4]));
                    // Scripts written without spaces wrap at any character.
                    recall.beginnings.extend((!c.is_ascii()).then_some(wording));
                    wording
                });
                recall.beginnings.insert(wording);
            }
            recall.whole.entry(wording).or_default().push((index, known.beside));
        }
        recall
    }

    pub fn is_empty(&self) -> bool {
        self.whole.is_empty()
    }

    /// Whether some line of `body` could open a known comment.
    pub fn may_know(&self, body: &str) -> bool {
        body.lines().filter(|line| !line.trim().is_empty()).any(|line| self.beginnings.contains(&Wording::new(line)))
    }

    /// The longest run of `tokens`, from their start, that is a known comment: its end, and its wording.
    pub fn longest(&self, source: &Source, tokens: Range<usize>) -> Option<(usize, Wording)> {
        let mut wording = Wording::default();
        let mut longest = None;
        for index in tokens.clone() {
            wording = source.tokens[index].body_lines(&source.text).into_iter().fold(wording, Wording::then);
            let opens_blank = wording == Wording::default() && index > tokens.start;
            if !self.beginnings.contains(&wording) || opens_blank {
                break;
            }
            let fits = |beside: &Option<Wording>| {
                beside.is_none_or(|code| code == code_beside(source, &(tokens.start..index + 1)))
            };
            if self.whole.get(&wording).is_some_and(|known| known.iter().any(|(_, beside)| fits(beside))) {
                longest = Some((index + 1, wording));
            }
        }
        longest
    }

    /// Forgets one comment with this wording, and gives its place among those recalled.
    pub fn take(&mut self, wording: Wording) -> Option<usize> {
        self.whole.get_mut(&wording)?.pop().map(|(index, _)| index)
    }
}
