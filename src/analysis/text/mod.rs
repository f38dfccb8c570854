//! Plain text, with no notion of a language.

pub mod decode;
pub mod escape;
pub mod jsonc;
pub mod lines;
pub mod names;
pub mod phrases;
pub mod prompt;
pub mod secrets;
pub mod splice;
pub mod stem;
pub mod telling;
pub mod words;

pub const BOM: &str = "\u{feff}";

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix(BOM).unwrap_or(text)
}

/// `path` without `.`, `..` and doubled slashes, by its text alone. Slashes point forward on every system.
pub fn clean_path(path: &str) -> String {
    path_clean::clean(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn first_chars(text: &str, most: usize) -> &str {
    text.char_indices().nth(most).map_or(text, |(end, _)| &text[..end])
}

/// The first `most` characters, with an ellipsis if any were cut.
pub fn clip(text: &str, most: usize) -> String {
    let kept = first_chars(text, most);
    if kept.len() == text.len() { text.to_owned() } else { format!("{kept}…") }
}

/// "1 comment", "2 comments".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn contains(text: &str, needle: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), needle.as_bytes()).is_some()
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Offsets at which `word` stands with no letter, digit or underscore beside it.
pub fn find_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    text.match_indices(word)
        .map(|(at, _)| at)
        .filter(move |&at| !text[..at].ends_with(is_word_char) && !text[at + word.len()..].starts_with(is_word_char))
}
