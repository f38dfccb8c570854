//! Splitting text into sentences.

const ABBREVIATIONS: &[&str] = &["e.g.", "E.g.", "eg.", "i.e.", "etc.", "vs.", "cf.", "approx.", "no."];

/// Cuts wherever `ends` says so, given the sentence so far and the rest. It is asked once after each word and the
/// whitespace that follows it, which stays with the sentence.
pub fn split<'a>(text: &'a str, mut ends: impl FnMut(&'a str, &'a str) -> bool) -> Vec<&'a str> {
    let mut sentences = Vec::new();
    let (mut start, mut end) = (0, 0);
    for piece in text.split_inclusive(char::is_whitespace) {
        end += piece.len();
        let rest = &text[end..];
        if !rest.starts_with(char::is_whitespace) && ends(&text[start..end], rest) {
            sentences.push(&text[start..end]);
            start = end;
        }
    }
    if start < text.len() {
        sentences.push(&text[start..]);
    }
    sentences
}

/// The sentences of written prose. A stop inside brackets or quotes ends none. `ends_without_stop` is asked as in
/// [`split`], at each word that has no stop.
pub fn in_prose(text: &str, ends_without_stop: impl Fn(&str, &str) -> bool) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0_usize, false);
    split(text, |sentence, rest| {
        let word = last_word(sentence);
        for byte in word.bytes() {
            match byte {
                b'(' | b'[' | b'{' if !is_quoted => depth += 1,
                b')' | b']' | b'}' if !is_quoted => depth = depth.saturating_sub(1),
                b'`' | b'"' => is_quoted = !is_quoted,
                _ => {}
            }
        }
        if depth > 0 || is_quoted {
            return false;
        }
        if !word.ends_with(['.', '!', '?']) {
            return ends_without_stop(sentence, rest);
        }
        let is_list_number = word.len() == sentence.trim().len() && word.starts_with(|c: char| c.is_ascii_digit());
        !ABBREVIATIONS.contains(&word) && !word.ends_with("..") && !is_list_number
    })
}

pub fn last_word(text: &str) -> &str {
    text.split_whitespace().next_back().unwrap_or("")
}
