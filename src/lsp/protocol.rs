//! Our values in the shapes of the Language Server Protocol.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::engine::Finding;
use crate::text::escape::printable_line;
use crate::text::lines::Lines;
use crate::text::splice::Splice;

pub const KEEP_COMMAND: &str = "comment-judge.keep";
pub const QUICK_FIX: &str = "quickfix";
pub const FIX_ALL: &str = "source.fixAll.comment-judge";
const ERROR: u8 = 1;
pub const WARNING: u8 = 2;
const WHOLE_TEXT: u8 = 1;

pub fn introduction() -> Value {
    json!({
        "serverInfo": {"name": "comment-judge", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT, "save": {}},
            "codeActionProvider": {"codeActionKinds": [QUICK_FIX, FIX_ALL]},
            "executeCommandProvider": {"commands": [KEEP_COMMAND]},
        },
    })
}

/// `None` for a buffer that is no file on this machine.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file:///")?).decode_utf8().ok()?;
    Some(if cfg!(windows) { PathBuf::from(&*path) } else { PathBuf::from(format!("/{path}")) })
}

/// Turns offsets in bytes into lines and UTF-16 columns.
pub struct Positions<'a> {
    text: &'a str,
    lines: Lines,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, lines: Lines::new(text) }
    }

    pub fn diagnostic(&self, finding: &Finding) -> Value {
        let Finding { at, remedy, message, rule, .. } = finding;
        let lines = [format!("{remedy}: {message}"), finding.help(false)];
        // A lost comment has no place in the text, so its code is marked.
        let is_in_text = self.text.get(at.span.clone()).is_some_and(|text| !text.is_empty() && text == at.comment);
        let start = self.lines.start(at.line.saturating_sub(1));
        let line = start..start + self.lines.text(self.text, at.line.saturating_sub(1)).len();
        json!({
            "range": self.range(if is_in_text { &at.span } else { &line }),
            "severity": if finding.is_error() { ERROR } else { WARNING },
            "code": rule.name(),
            "source": "comment-judge",
            "message": lines.map(|line| printable_line(&line)).join("\n"),
        })
    }

    pub fn edit(&self, splice: &Splice) -> Value {
        json!({"range": self.range(&splice.span), "newText": splice.text})
    }

    fn range(&self, span: &std::ops::Range<usize>) -> Value {
        json!({"start": self.position(span.start), "end": self.position(span.end)})
    }

    fn position(&self, offset: usize) -> Value {
        let line = self.lines.line_at(offset);
        let before = &self.text[if line == 0 { 0 } else { self.lines.start(line) }..offset];
        match before.ends_with('\n') {
            true => json!({"line": line + 1, "character": 0}),
            false => json!({"line": line, "character": before.encode_utf16().count()}),
        }
    }
}
