//! Splitting prose into sentences.

use super::lexicon;

const ABBREVIATIONS: &[&str] = &["e.g.", "i.e.", "etc.", "vs.", "cf.", "approx.", "no."];

/// Each ends with the whitespace that follows it. A stop inside brackets or quotes ends none.
pub fn sentences(text: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let (mut start, mut end) = (0, 0);
    let (mut depth, mut is_quoted) = (0_usize, false);
    for piece in text.split_inclusive(char::is_whitespace) {
        end += piece.len();
        for byte in piece.bytes() {
            match byte {
                b'(' | b'[' | b'{' if !is_quoted => depth += 1,
                b')' | b']' | b'}' if !is_quoted => depth = depth.saturating_sub(1),
                b'`' | b'"' => is_quoted = !is_quoted,
                _ => {}
            }
        }
        let rest = &text[end..];
        if depth == 0 && !is_quoted && !rest.starts_with(char::is_whitespace) && is_break(&text[start..end], rest) {
            sentences.push(&text[start..end]);
            start = end;
        }
    }
    if start < text.len() {
        sentences.push(&text[start..]);
    }
    sentences
}

fn is_break(before: &str, after: &str) -> bool {
    let last_word = before.split_whitespace().next_back().unwrap_or("");
    let is_list_number = last_word.len() == before.trim().len() && last_word.starts_with(|c: char| c.is_ascii_digit());
    if last_word.ends_with(['.', '!', '?']) {
        return !ABBREVIATIONS.contains(&last_word) && !last_word.ends_with("..") && !is_list_number;
    }
    // Lines of a comment often go without stops. A capital shows a new sentence only on a word that is never a name.
    let next_word = after.split_whitespace().next().unwrap_or("");
    let opens_sentence = next_word.starts_with(char::is_uppercase)
        && next_word.ends_with(char::is_lowercase)
        && lexicon::class(&next_word.to_ascii_lowercase()).is_some();
    before.ends_with("\n\n") || before.ends_with('\n') && !last_word.ends_with([',', ':']) && opens_sentence
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stop_outside_brackets_or_a_new_line_of_thought_ends_a_sentence() {
        let text = "Sorts, e.g. by name (stable. Fast). Uses\nRedis\nThis is slow";
        assert_eq!(sentences(text), ["Sorts, e.g. by name (stable. Fast). ", "Uses\nRedis\n", "This is slow"]);
    }
}
