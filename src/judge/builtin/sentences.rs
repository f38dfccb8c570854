//! The sentences of a comment, whose lines often go without stops.

use super::lexicon;
use crate::text::sentences::{in_prose, last_word};

/// Each ends with the whitespace that follows it.
pub fn sentences(text: &str) -> Vec<&str> {
    in_prose(text, |sentence, rest| {
        let ends_line = sentence.ends_with('\n') && !last_word(sentence).ends_with([',', ':']);
        sentence.ends_with("\n\n") || ends_line && opens_sentence(rest)
    })
}

/// A capital shows a new sentence only on a word that is never a name.
fn opens_sentence(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or("");
    word.starts_with(char::is_uppercase)
        && word.ends_with(char::is_lowercase)
        && lexicon::class(&word.to_ascii_lowercase()).is_some()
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
