//! Plain text, with no notion of a language.

pub mod decode;
pub mod escape;
pub mod jsonc;
pub mod lines;
pub mod names;
pub mod passages;
pub mod phrases;
pub mod prompt;
pub mod secrets;
pub mod sentences;
pub mod splice;
pub mod stem;
pub mod telling;
pub mod words;

pub const BOM: &str = "\u{feff}";

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix(BOM).unwrap_or(text)
}

/// `#![` opens an attribute in Rust.
pub fn starts_with_shebang(text: &str) -> bool {
    text.starts_with("#!") && !text.starts_with("#![")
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

/// The one of `known` that a mistyped `name` most likely means.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| words::letters(text).to_lowercase();
    let name = plain(name);
    let likeness = |known: &str| {
        let known = plain(known);
        let is_part = name.len().min(known.len()) >= 4 && (known.contains(&name) || name.contains(&known));
        strsim::normalized_damerau_levenshtein(&known, &name) + if is_part { 0.3 } else { 0.0 }
    };
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|known| likeness(known) > 0.6)
}

pub fn contains(text: &str, needle: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), needle.as_bytes()).is_some()
}

/// Matches against `*`, `?` and `[…]`, all of which match a slash too. It compiles no regular expression.
pub fn wildcard_matches(pattern: &str, text: &str) -> bool {
    if pattern == text || !pattern.contains(['*', '?', '[']) {
        return pattern == text;
    }
    // The crate gives `**` a meaning of its own, and knows only `[!…]`.
    let mut plain: Vec<char> = pattern.replace("[^", "[!").chars().collect();
    plain.dedup_by(|a, b| (*a, *b) == ('*', '*'));
    glob::Pattern::new(&String::from_iter(plain)).is_ok_and(|pattern| pattern.matches(text))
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
