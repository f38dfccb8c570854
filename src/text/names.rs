//! Splitting a name in camel, snake or any other case into its words.

use std::ops::Range;

/// Where each word of each name in `text` stands. A run of digits is a word of its own.
pub fn name_parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|&byte| is_letter(byte) || byte.is_ascii_digit())?;
        end = start + 1;
        while end < bytes.len() && continues_word(bytes, end) {
            end += 1;
        }
        Some(start..end)
    })
}

pub fn lowercase_parts(text: &str) -> Vec<String> {
    name_parts(text).map(|part| text[part].to_lowercase()).collect()
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

fn continues_word(bytes: &[u8], at: usize) -> bool {
    let (before, byte) = (bytes[at - 1], bytes[at]);
    if before.is_ascii_digit() {
        return byte.is_ascii_digit();
    }
    if !byte.is_ascii_uppercase() {
        return is_letter(byte);
    }
    let opens_next_word = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase) && !is_plural(bytes, at + 1);
    before.is_ascii_uppercase() && !opens_next_word
}

/// The `s` of `IDs`.
fn is_plural(bytes: &[u8], at: usize) -> bool {
    bytes.get(at) == Some(&b's') && !bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_in_every_case_style() {
        let parts = lowercase_parts("parseHTTPHeader user_IDs sha256 größe");
        assert_eq!(parts, ["parse", "http", "header", "user", "ids", "sha", "256", "größe"]);
    }
}
