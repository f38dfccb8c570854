//! A file that holds a marker, and whose voice each of its messages has.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use memchr::{memchr, memmem};

use super::marked_text::MarkedText;
use super::marker::MARKER;
use super::message::ChatMessage;
use crate::system::paths;
use crate::text::decode::{Encoding, decode};

const FIRST_READ: usize = 64 << 10;
const MAX_BYTES: u64 = 64 << 20;
/// As far as git looks to tell a binary file.
const BINARY_PROBE: usize = 8000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MessageOrigin {
    User,
    Agent,
    /// In a file that the user did not name.
    Committed,
}

pub struct MarkedFile {
    pub path: PathBuf,
    pub page: MarkedText,
    /// One for each message.
    pub origins: Vec<MessageOrigin>,
}

impl MarkedFile {
    /// `None` for a file without a marker, a binary file, or one that is gone.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let text = match marked_text(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            read => read?,
        };
        Ok(text.and_then(|text| Self::holding(path, text)))
    }

    pub fn holding(path: &Path, text: String) -> Option<Self> {
        let page = MarkedText::read(&paths::real(path).to_string_lossy(), text)?;
        Some(Self { path: path.to_owned(), origins: vec![MessageOrigin::User; page.messages.len()], page })
    }

    pub fn all_messages(&self) -> impl Iterator<Item = (&ChatMessage, MessageOrigin)> {
        self.page.messages.iter().zip(self.origins.iter().copied())
    }

    /// Those that speak with the user's voice.
    pub fn messages(&self) -> impl Iterator<Item = &ChatMessage> {
        self.all_messages().filter(|(_, origin)| *origin == MessageOrigin::User).map(|(message, _)| message)
    }
}

/// Bytes that are neither UTF-8 nor UTF-16 are read as Latin-1, which loses none of them.
pub fn text_of(bytes: &[u8]) -> String {
    decode(bytes).unwrap_or_else(|_| bytes.iter().copied().map(char::from).collect())
}

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::new(Vec::with_capacity(FIRST_READ));
}

/// The file's text if it holds the marker's bytes. `path` must be a regular file: opening a pipe would block.
pub fn marked_text(path: &Path) -> io::Result<Option<String>> {
    let file = File::open(path)?;
    BUFFER.with_borrow_mut(|bytes| {
        bytes.clear();
        bytes.shrink_to(FIRST_READ);
        (&file).take(FIRST_READ as u64).read_to_end(bytes)?;
        let is_wide = matches!(Encoding::detect(bytes), Encoding::Utf16Le | Encoding::Utf16Be);
        if !is_wide && memchr(0, &bytes[..bytes.len().min(BINARY_PROBE)]).is_some() {
            return Ok(None);
        }
        if bytes.len() == FIRST_READ {
            (&file).take(MAX_BYTES).read_to_end(bytes)?;
        }
        let may_hold = is_wide || memmem::find(bytes, MARKER.as_bytes()).is_some();
        Ok(may_hold.then(|| text_of(bytes)).filter(|text| super::marker::is_in(text)))
    })
}
