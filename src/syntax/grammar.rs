//! The one way into tree-sitter. A grammar's scanner is C, and a crash in it ends the process that we run in.

use std::borrow::Cow;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Range, Tree};

use super::skip::Skip;
use super::{allocator, budget, scanner_guard};
use crate::text::without_bom;

/// Scanners overrun, cut short or abort near tree-sitter's 1,024 bytes, and one token can add a name of 257.
const MAX_SCANNER_BYTES: usize = 750;
/// At about a hundred bytes a call, this is a quarter of a thread's stack.
const MAX_SCANNER_CALLS: usize = 5000;
/// The parser gets the text in pieces of this size, so that we see how much a scanner reads again.
const CHUNK_BYTES: usize = 256;
const WORK_FOR_A_CHUNK: usize = 8 * CHUNK_BYTES;
/// The parser reports progress once in a hundred steps.
const WORK_FOR_A_REPORT: usize = 4000;

#[derive(Clone, Copy)]
pub struct Grammar {
    pub(super) load: fn() -> tree_sitter::Language,
    /// What it is shown in place of the text, with every offset as it is.
    pub(super) view: fn(&str) -> Cow<'_, [u8]>,
    /// The parse stops when the scanner remembers more than this of what is still open.
    pub(super) max_scanner_bytes: usize,
    /// The scanner may go one call deeper at each of these in the text.
    pub(super) recurses_on: Option<&'static str>,
}

impl Grammar {
    pub(super) const fn new(load: fn() -> tree_sitter::Language) -> Self {
        Self {
            load,
            view: |text| Cow::Borrowed(text.as_bytes()),
            max_scanner_bytes: MAX_SCANNER_BYTES,
            recurses_on: None,
        }
    }

    /// Parses a whole text on a budget of its own. `should_stop` is asked once in a hundred steps.
    pub fn parse(&self, text: &str, should_stop: impl FnMut(&ParseState) -> bool) -> Result<Tree, Skip> {
        budget::start();
        self.parse_part(text, None, None, should_stop)
    }

    /// Parses `part` of the text, or all of it, on what is left of the budget.
    pub(super) fn parse_part(
        &self,
        text: &str,
        part: Option<Range>,
        old: Option<&Tree>,
        mut should_stop: impl FnMut(&ParseState) -> bool,
    ) -> Result<Tree, Skip> {
        if self.recurses_on.is_some_and(|opener| text.matches(opener).count() > MAX_SCANNER_CALLS) {
            return Err(Skip::TooDeep);
        }
        let bytes = (self.view)(text);
        let mut read = |offset: usize, _| next_chunk(bytes.get(offset..).unwrap_or_default());
        let mut progress = |state: &ParseState| {
            budget::spend(WORK_FOR_A_REPORT);
            if scanner_guard::has_tripped() || budget::is_exhausted() || should_stop(state) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        allocator::install();
        // A used parser has memory in stock, so its work would depend on the files before this one.
        let mut parser = Parser::new();
        let guarded = scanner_guard::arm((self.load)(), self.max_scanner_bytes);
        parser.set_language(&guarded).map_err(|_| Skip::UnknownLanguage)?;
        parser.set_included_ranges(part.as_slice()).map_err(|_| Skip::UnknownLanguage)?;
        let tree =
            parser.parse_with_options(&mut read, old, Some(ParseOptions::new().progress_callback(&mut progress)));
        if scanner_guard::has_tripped() {
            return Err(Skip::TooDeep);
        }
        budget::check()?;
        tree.ok_or(Skip::TooSlow)
    }
}

/// Past the budget the text seems to end, which stops a scanner that reads far between two reports.
fn next_chunk(rest: &[u8]) -> &[u8] {
    budget::spend(WORK_FOR_A_CHUNK);
    // Tree-sitter asks again for a character that a chunk cut in two, and crashes if it then gets nothing.
    if budget::is_exhausted() && rest.first().is_some_and(u8::is_ascii) {
        return &[];
    }
    &rest[..rest.len().min(CHUNK_BYTES)]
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
