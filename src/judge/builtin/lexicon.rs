//! Classes of words, from `word-classes.txt`.

use std::sync::LazyLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Words that carry nothing by themselves.
pub const FILLER: &str = "filler";
/// Words that mark a reason, rule or warning.
pub const REASON: &str = "reason";
/// Verbs and nouns that fit almost any code.
pub const VERB: &str = "verb";
pub const NOUN: &str = "noun";
/// Common words of other languages in Latin letters.
pub const FOREIGN: &str = "foreign";

static CLASSES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let mut classes = FxHashMap::with_capacity_and_hasher(1500, FxBuildHasher);
    for (class, words) in include_str!("word-classes.txt").lines().filter_map(|line| line.split_once(" : ")) {
        classes.extend(words.split(' ').map(|word| (word, class)));
    }
    classes
});

pub fn class(lowercase_word: &str) -> Option<&'static str> {
    if let Some(class) = CLASSES.get(lowercase_word) {
        return Some(class);
    }
    let class = *CLASSES.get(lowercase_word.strip_suffix('s')?)?;
    if class == VERB || class == NOUN { Some(class) } else { None }
}

pub fn marks_reason(text: &str) -> bool {
    let lowercase = text.to_ascii_lowercase();
    let words = lowercase.split(|c: char| !c.is_alphanumeric() && c != '\'' && c != '_');
    words.filter_map(class).any(|class| class == REASON)
}

/// As narration does.
pub fn opens_with_verb(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| class(&word.to_ascii_lowercase()) == Some(VERB))
}
