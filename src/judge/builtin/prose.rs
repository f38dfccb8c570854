//! A comment as a row of words and punctuation.

/// Stands for any punctuation that ends a clause, but for a colon or a comma.
pub const STOP: &str = ".";

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub written: &'a str,
    pub lower: &'a str,
    pub quoted: bool,
    /// Written as `name(`.
    pub is_called: bool,
}

impl Word<'_> {
    pub fn is_break(&self) -> bool {
        matches!(self.lower, STOP | ":" | ",")
    }

    /// `SHOP-142`, but not `SHA-256`.
    pub fn is_ticket(&self) -> bool {
        let is_standard = |name| {
            matches!(
                name,
                "rfc"
                    | "iso"
                    | "utf"
                    | "ucs"
                    | "sha"
                    | "aes"
                    | "rsa"
                    | "crc"
                    | "cve"
                    | "cwe"
                    | "pep"
                    | "ecma"
                    | "ieee"
                    | "fips"
                    | "bip"
                    | "eip"
                    | "erc"
                    | "tls"
                    | "http"
                    | "gpt"
            )
        };
        self.lower.split_once('-').is_some_and(|(name, _)| name.len() > 1 && !is_standard(name))
    }

    pub fn is_number(&self) -> bool {
        self.lower.starts_with(|c: char| c.is_ascii_digit())
    }
}

/// `lower` must be `text` in ASCII lowercase. The last word is always a [`STOP`].
pub fn words<'a>(text: &'a str, lower: &'a str) -> Vec<Word<'a>> {
    let bytes = lower.as_bytes();
    let in_word = |at: usize| match bytes.get(at) {
        Some(byte) if byte.is_ascii() => byte.is_ascii_alphanumeric() || *byte == b'_',
        _ => lower.get(at..).is_some_and(|rest| rest.starts_with(char::is_alphanumeric)),
    };
    let mut words: Vec<Word> = Vec::with_capacity(text.len() / 4 + 1);
    let (mut at, mut quote, mut in_aside) = (0, None, false);
    let spaced = |at: usize| bytes.get(at).is_none_or(u8::is_ascii_whitespace);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at = lower.ceil_char_boundary(at + 1);
        if byte == b' ' {
            continue;
        }
        if in_word(start) {
            at += bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            let is_reference = |at: usize| {
                bytes.get(at) == Some(&b'-')
                    && bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
                    && text[start..at].bytes().all(|byte| byte.is_ascii_uppercase())
            };
            while in_word(at) || is_reference(at) || matches!(bytes.get(at), Some(b'\'' | b'.')) && in_word(at + 1) {
                at = lower.ceil_char_boundary(at + 1);
            }
            words.push(Word {
                written: &text[start..at],
                lower: &lower[start..at],
                quoted: quote.is_some(),
                is_called: bytes.get(at) == Some(&b'('),
            });
            continue;
        }
        let mark = match byte {
            b'"' | b'`' => {
                quote = if quote == Some(byte) { None } else { quote.or(Some(byte)) };
                continue;
            }
            b':' if spaced(at) => ":",
            b',' => ",",
            b'.' | b';' | b'!' | b'?' if spaced(at) => STOP,
            b'(' if start > 0 && spaced(start - 1) => {
                in_aside = true;
                STOP
            }
            b')' if std::mem::take(&mut in_aside) => STOP,
            b'-' if spaced(at) && start > 0 && (spaced(start - 1) || bytes[start - 1] == b'-') => STOP,
            _ if matches!(&lower[start..at], "—" | "–") => STOP,
            _ => continue,
        };
        if quote.is_none() && words.last().is_some_and(|last| !last.is_break()) {
            let written = if byte == b')' { ")" } else { mark };
            words.push(Word { written, lower: mark, quoted: false, is_called: false });
        }
    }
    words.pop_if(|last| last.is_break());
    words.push(Word { written: STOP, lower: STOP, quoted: false, is_called: false });
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_inside_a_name_ends_no_clause() {
        let text = "call os.path — don't wait; it's slow.";
        let found: Vec<&str> = words(text, text).iter().map(|word| word.lower).collect();
        assert_eq!(found, ["call", "os.path", STOP, "don't", "wait", STOP, "it's", "slow", STOP]);
    }
}
