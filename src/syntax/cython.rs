//! Cython has no grammar, so Python's is shown the text with what only Cython has blanked out.
//!
//! Every offset stays as it is. No comment is blanked, so the grammar still finds those by itself.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::text::is_word_char;
use crate::text::lines::indent;

/// The prefixes of `<int>value` and `&value`, then the stars of `sizeof(char *)`.
static OPERATORS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m-u)(\B<[A-Za-z_][\w .*?]*>(?: *&)?)|(?:^|[(\[,=]) *(&)|(\*+)\)").expect("the pattern is valid")
});

pub fn as_python(text: &str) -> Cow<'_, [u8]> {
    let mut shown = text.as_bytes().to_vec();
    for found in OPERATORS.captures_iter(text.as_bytes()) {
        if let Some(prefix) = found.get(1).or(found.get(2)) {
            show_as(&mut shown[prefix.range()], "-", "");
        } else if let Some(stars) = found.get(3) {
            blank(&mut shown[stars.range()]);
        }
    }
    let (mut line_start, mut blanked_until) = (0, 0);
    // The indent of the `cdef:`, `struct` or `extern` whose lines are all declarations.
    let mut block: Option<usize> = None;
    for line in text.split_inclusive('\n') {
        let (depth, code) = (indent(line).len(), line.trim());
        let start = line_start + depth;
        line_start += line.len();
        if code.is_empty() || code.starts_with('#') || start < blanked_until {
            continue;
        }
        block = block.filter(|outer| depth > *outer);
        let words: Vec<&str> = code.split(|c| !is_word_char(c) && c != '.').take(3).collect();
        let declares = matches!(words[..], ["cdef" | "cpdef" | "ctypedef" | "cimport", ..] | ["from", _, "cimport"]);
        if !declares && block.is_none() && words[0] != "def" {
            continue;
        }
        let Some(span) = declaration_at(text, start) else { continue };
        let (written, target) = (&text[span.clone()], &mut shown[span.clone()]);
        blanked_until = span.end;
        if words[0] == "def" {
            let parameters = written.find('(').zip(written.rfind(')')).filter(|(open, close)| open < close);
            parameters.into_iter().for_each(|(open, close)| blank(&mut target[open + 1..close]));
        } else if written.ends_with(':') {
            show_as(target, "if(", "):");
            block = block.or(Some(depth).filter(|_| !written.contains('(') && !words.contains(&"class")));
        } else {
            show_as(target, "(", ")");
        }
    }
    Cow::Owned(shown)
}

/// Up to its `=`, its comment or its line's end. `None` where blanking could hide a comment or half of a string.
fn declaration_at(text: &str, start: usize) -> Option<Range<usize>> {
    const LONGEST: usize = 2000;
    let (mut depth, mut quote) = (0_usize, None);
    for (at, c) in text[start..].char_indices().take(LONGEST) {
        match c {
            '\n' | '#' | '=' if depth == 0 && quote.is_none() => {
                return Some(start..start + text[start..start + at].trim_end().len());
            }
            '#' | '\\' => return None,
            '"' | '\'' if text[start + at + 1..].starts_with(c) => return None,
            _ if quote == Some(c) => quote = None,
            '\n' if quote.is_some() => return None,
            _ if quote.is_some() => {}
            '"' | '\'' => quote = Some(c),
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

fn show_as(target: &mut [u8], open: &str, close: &str) {
    let Some(close_at) = target.len().checked_sub(close.len()).filter(|at| *at >= open.len()) else { return };
    blank(target);
    target[..open.len()].copy_from_slice(open.as_bytes());
    target[close_at..].copy_from_slice(close.as_bytes());
}

fn blank(target: &mut [u8]) {
    target.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}
