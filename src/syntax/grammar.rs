//! The one way into tree-sitter. A grammar's scanner is C, and a crash in it ends the process that we run in.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Range, Tree};

use super::scanner_guard;
use super::skip::Skip;
use crate::text::without_bom;

/// Scanners overrun, cut short or abort near tree-sitter's 1,024 bytes, and one token can add a name of 257.
const MOST_SCANNER_BYTES: usize = 750;
/// At about a hundred bytes a call, this is a quarter of a thread's stack.
const MOST_SCANNER_CALLS: usize = 5000;

#[derive(Clone, Copy)]
pub struct Grammar {
    pub(super) load: fn() -> tree_sitter::Language,
    /// What it is shown in place of the text, with every offset as it is.
    pub(super) view: fn(&str) -> Cow<'_, [u8]>,
    /// The parse stops when the scanner remembers more than this of what is still open.
    pub(super) most_scanner_bytes: usize,
    /// The scanner may go one call deeper at each of these in the text.
    pub(super) recurses_on: Option<&'static str>,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// Parsing spends an eighth of its time in the system's allocator.
///
/// # Safety
/// Nothing may have been parsed yet in this process, or it would be freed by the wrong allocator.
pub unsafe fn use_fast_allocator() {
    use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
    let allocator = tree_sitter::Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: the four functions are one allocator's, and the caller vouches that it is the first in use.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
}

impl Grammar {
    pub(super) const fn new(load: fn() -> tree_sitter::Language) -> Self {
        Self {
            load,
            view: |text| Cow::Borrowed(text.as_bytes()),
            most_scanner_bytes: MOST_SCANNER_BYTES,
            recurses_on: None,
        }
    }

    /// Parses `part` of the text, or all of it. `should_stop` is asked once in a hundred steps.
    pub fn parse(
        &self,
        text: &str,
        part: Option<Range>,
        old: Option<&Tree>,
        mut should_stop: impl FnMut(&ParseState) -> bool,
    ) -> Result<Tree, Skip> {
        if self.recurses_on.is_some_and(|opener| text.matches(opener).count() > MOST_SCANNER_CALLS) {
            return Err(Skip::TooDeep);
        }
        let bytes = (self.view)(text);
        let mut read = |offset: usize, _| bytes.get(offset..).unwrap_or_default();
        let mut progress = |state: &ParseState| {
            if scanner_guard::has_tripped() || should_stop(state) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let guarded = scanner_guard::arm((self.load)(), self.most_scanner_bytes);
        PARSER.with_borrow_mut(|parser| {
            parser.reset();
            parser.set_language(&guarded).map_err(|_| Skip::UnknownLanguage)?;
            parser.set_included_ranges(part.as_slice()).map_err(|_| Skip::UnknownLanguage)?;
            let options = ParseOptions::new().progress_callback(&mut progress);
            let tree = parser.parse_with_options(&mut read, old, Some(options));
            parser.reset();
            if scanner_guard::has_tripped() {
                return Err(Skip::TooDeep);
            }
            tree.ok_or(Skip::TooSlow)
        })
    }
}

/// `_` for each byte outside ASCII. A byte order mark stays, since tree-sitter skips it before any scanner looks.
pub(super) fn as_ascii(text: &str) -> Cow<'_, [u8]> {
    let mut bytes = Cow::Borrowed(text.as_bytes());
    let start = text.len() - without_bom(text).len();
    for (at, byte) in text.bytes().enumerate().skip(start) {
        if !byte.is_ascii() || byte == 0 {
            bytes.to_mut()[at] = b'_';
        }
    }
    bytes
}
