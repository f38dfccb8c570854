//! Reading files that people write for us, in the encodings their editors save.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is not UTF-8 or UTF-16 text; save the file as UTF-8")]
pub struct NotText {
    pub line: usize,
}

impl Encoding {
    pub fn detect(bytes: &[u8]) -> Self {
        match bytes {
            [0xef, 0xbb, 0xbf, ..] => Self::Utf8WithBom,
            [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Self::Utf16Le,
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithBom => [super::BOM, text].concat().into(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The text, without its byte order mark.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let text = match Encoding::detect(bytes) {
        Encoding::Utf16Le => from_utf16(bytes, u16::from_le_bytes)?,
        Encoding::Utf16Be => from_utf16(bytes, u16::from_be_bytes)?,
        Encoding::Utf8 | Encoding::Utf8WithBom => str::from_utf8(bytes)
            .map_err(|error| NotText { line: 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count() })?
            .to_owned(),
    };
    Ok(super::without_bom(&text).to_owned())
}

/// For comparing only. What is in an unknown encoding becomes U+FFFD. `None` for a binary file.
pub fn text_in_any_encoding(bytes: Vec<u8>) -> Option<String> {
    let text = match Encoding::detect(&bytes) {
        Encoding::Utf16Le | Encoding::Utf16Be => decode(&bytes).ok()?,
        // `from_utf8` checks many times faster, and makes no copy.
        Encoding::Utf8 | Encoding::Utf8WithBom => {
            String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
        }
    };
    memchr::memchr(0, text.as_bytes()).is_none().then_some(text)
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, NotText> {
    let mut text = String::new();
    for decoded in char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| NotText { line: 1 + text.matches('\n').count() })?);
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_back_what_it_wrote() {
        for encoding in [Encoding::Utf8, Encoding::Utf8WithBom, Encoding::Utf16Le, Encoding::Utf16Be] {
            let bytes = encoding.encode("é = 1\r\n😀");
            assert_eq!((Encoding::detect(&bytes), decode(&bytes).unwrap().as_str()), (encoding, "é = 1\r\n😀"));
        }
    }

    #[test]
    fn latin1_is_named_by_line() {
        assert_eq!(decode(b"a\nb\xe9\n"), Err(NotText { line: 2 }));
    }
}
