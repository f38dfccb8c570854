//! Whether a comment is in the one human language that the model was trained on.

use super::lexicon;

const MAX_WORDS_READ: usize = 16;
const LAST_LATIN_LETTER: char = '\u{24f}';

/// An accented or foreign word is taken for a name while more of the words are plainly English.
pub fn is_english(body: &str) -> bool {
    let (mut english, mut foreign) = (0, 0);
    // What stands in quotes is data, in whatever language.
    let words = body.split(['"', '`']).step_by(2).flat_map(str::split_whitespace);
    for word in words.take(MAX_WORDS_READ) {
        let word = word.trim_matches(|c: char| !c.is_alphabetic());
        if !word.is_ascii() {
            let other_script = word.chars().filter(|&c| c.is_alphabetic() && c > LAST_LATIN_LETTER).count();
            let is_accented = word.contains(|c: char| c.is_alphabetic() && !c.is_ascii());
            foreign += other_script.max(usize::from(is_accented && word.starts_with(char::is_lowercase)));
            continue;
        }
        match lexicon::class(&word.to_ascii_lowercase()) {
            Some(lexicon::FOREIGN) => foreign += 1,
            Some(_) if word.len() > 2 => english += 1,
            _ => {}
        }
    }
    foreign == 0 || english > foreign
}
