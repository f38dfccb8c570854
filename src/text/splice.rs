//! Replacing spans of a text.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Splice {
    pub span: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    /// The smallest single splice that turns `old` into `new`.
    pub fn between(old: &str, new: &str) -> Self {
        let mut head = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        while !old.is_char_boundary(head) {
            head -= 1;
        }
        let mut tail = old[head..].bytes().rev().zip(new[head..].bytes().rev()).take_while(|(a, b)| a == b).count();
        while !old.is_char_boundary(old.len() - tail) {
            tail -= 1;
        }
        Self::new(head..old.len() - tail, &new[head..new.len() - tail])
    }

    /// Where its text stands once it alone is applied.
    pub fn new_span(&self) -> Range<usize> {
        self.span.start..self.span.start + self.text.len()
    }

    pub fn growth(&self) -> isize {
        self.text.len() as isize - self.span.len() as isize
    }
}

/// `splices` must be in order and apart.
pub fn apply(text: &str, splices: &[Splice]) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for splice in splices {
        result.push_str(&text[copied..splice.span.start]);
        result.push_str(&splice.text);
        copied = splice.span.end;
    }
    result.push_str(&text[copied..]);
    result
}

pub fn in_order_and_apart(splices: &[Splice]) -> bool {
    splices.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start)
}

/// The same change as splices of whole lines, merged where they share a line.
pub fn by_whole_lines(text: &str, splices: &[Splice]) -> Vec<Splice> {
    let mut runs: Vec<(Range<usize>, Vec<&Splice>)> = Vec::new();
    for splice in splices {
        let mut lines = super::lines::whole_lines(text, splice.span.clone());
        let joins_next_line = lines.end == splice.span.end
            && !(splice.text.ends_with('\n') || splice.text.is_empty() && lines.start == splice.span.start);
        if joins_next_line {
            lines.end = super::lines::whole_lines(text, lines.end..lines.end).end;
        }
        match runs.last_mut() {
            Some((last, members)) if lines.start < last.end => {
                last.end = last.end.max(lines.end);
                members.push(splice);
            }
            _ => runs.push((lines, vec![splice])),
        }
    }
    runs.into_iter()
        .map(|(lines, members)| {
            let local = |s: &Splice| Splice::new(s.span.start - lines.start..s.span.end - lines.start, &s.text);
            let members: Vec<Splice> = members.into_iter().map(local).collect();
            Splice::new(lines.clone(), apply(&text[lines], &members))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_splice_between_texts_never_cuts_a_character() {
        let splice = Splice::between("aéb", "aèb");
        assert_eq!(splice, Splice::new(1..3, "è"));
        assert_eq!(Splice::between("aé", "aũ"), Splice::new(1..3, "ũ"));
    }

    #[test]
    fn splices_on_one_line_become_one() {
        let text = "a /*x*/ b /*y*/\nc\n";
        let whole = by_whole_lines(text, &[Splice::new(2..8, ""), Splice::new(9..15, "")]);
        assert_eq!(whole, [Splice::new(0..16, "a b\n")]);
    }
}
