//! A repository's own instructions for the judge.

use std::path::Path;

use super::files;
use crate::analysis::text::first_chars;

pub const FILE: &str = ".comment-judge.md";
const MOST_CHARS: usize = 4000;

#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub text: Option<String>,
    pub warning: Option<String>,
}

impl Rules {
    pub fn files(&self) -> Vec<&'static str> {
        if self.text.is_some() { vec![FILE] } else { Vec::new() }
    }

    pub fn read(root: &Path) -> Self {
        let whole = match files::read_text(&root.join(FILE)) {
            Ok(text) => text.unwrap_or_default().replace("\r\n", "\n").replace('\r', "\n"),
            Err(failure) => {
                return Self { text: None, warning: Some(format!("{}; using the default standard", failure.cause)) };
            }
        };
        let whole = whole.trim();
        let head = first_chars(whole, MOST_CHARS);
        let is_cut = head.len() < whole.len();
        let ends_a_line = whole[head.len()..].starts_with('\n');
        let text = if is_cut && !ends_a_line { head.rsplit_once('\n').map_or(head, |(lines, _)| lines) } else { head };
        Self {
            text: (!text.is_empty()).then(|| text.to_owned()),
            warning: is_cut.then(|| {
                format!(
                    "{FILE} is over 4,000 characters; the judge reads only its first {} lines",
                    text.lines().count()
                )
            }),
        }
    }
}
