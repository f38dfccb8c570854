//! A repository's own instructions for the judge.

use std::path::Path;

use super::{files, paths};
use crate::analysis::syntax::skip;
use crate::analysis::text::first_chars;
use crate::analysis::text::secrets::mask;
use crate::system::failure::{Failure, Result};

pub const FILE: &str = ".comment-judge.md";
pub const POLICY_FILE: &str = "comment-policy.md";
/// Instructions for agents, of which only the passages on comments are rules for us. Weakest first.
const AGENT_FILES: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];
const MOST_CHARS: usize = 4000;

#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub text: Option<String>,
    pub warning: Option<String>,
    has_own_file: bool,
}

impl Rules {
    /// Those that were written for a judge, and that one which cannot follow them should warn of.
    pub fn files(&self) -> Vec<&'static str> {
        if self.has_own_file { vec![FILE] } else { Vec::new() }
    }

    pub fn read(root: &Path) -> Self {
        let mut rules = match read_whole(root, FILE) {
            Ok(whole) => Self::for_a_model(FILE, &whole),
            Err(failure) => {
                Self { warning: Some(format!("{}; using the default standard", failure.cause)), ..Self::default() }
            }
        };
        rules.has_own_file = rules.text.is_some();
        let mut texts = Vec::new();
        for path in AGENT_FILES {
            let passages = passages_on_comments(&read_whole(root, path).unwrap_or_default());
            // One of the two files is often a link to the other.
            texts.extend(Self::for_a_model(path, &passages).text.filter(|text| !texts.contains(text)));
        }
        texts.extend(rules.text.take());
        if !texts.is_empty() {
            rules.text = Some(texts.join("\n\n"));
        }
        rules
    }

    /// `whole` as it may be sent: masked, and cut at a line break if it is long.
    pub fn for_a_model(path: &str, whole: &str) -> Self {
        let whole = mask(whole.trim());
        let mut text = first_chars(&whole, MOST_CHARS);
        let mut warning = None;
        if text.len() < whole.len() {
            if !whole[text.len()..].starts_with('\n') {
                text = text.rsplit_once('\n').map_or(text, |(lines, _)| lines);
            }
            let lines = text.lines().count();
            warning = Some(format!("{path} is over 4,000 characters; the judge reads only its first {lines} lines"));
        }
        Self { text: (!text.is_empty()).then(|| text.to_owned()), warning, has_own_file: false }
    }
}

pub fn is_too_long(text: &str) -> bool {
    first_chars(text, MOST_CHARS).len() < text.len()
}

/// A file of instructions in the project. Empty when there is none.
pub fn read_whole(root: &Path, path: &str) -> Result<String> {
    let file = root.join(path);
    if !file.exists() {
        return Ok(String::new());
    }
    // A link in a cloned repository must not send a file from elsewhere to a model, and a pipe would block for ever.
    let target = paths::real(&file);
    if !target.starts_with(paths::real(root)) || target.starts_with(paths::real(&root.join(".git"))) {
        return Err(Failure::new(format!("{path} is not read, since it links outside the project's files")));
    }
    if !file.is_file() || skip::by_name(&target.to_string_lossy()).is_some() {
        return Err(Failure::new(format!("{path} is not read, since it is not an ordinary text file")));
    }
    Ok(files::read_text(&file)?.unwrap_or_default().replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn speaks_of_comments(text: &str) -> bool {
    let text = text.to_lowercase().replace(POLICY_FILE, "").replace("comment-judge", "");
    ["comment", "docstring", "jsdoc", "javadoc", "rustdoc", "godoc"].iter().any(|word| text.contains(word))
}

/// Paragraphs that speak of comments, or stand under a heading that does.
pub fn passages_on_comments(text: &str) -> String {
    let mut in_section = false;
    let is_wanted = |paragraph: &&str| {
        if paragraph.starts_with('#') {
            in_section = paragraph.lines().next().is_some_and(speaks_of_comments);
        }
        in_section || speaks_of_comments(paragraph)
    };
    text.split("\n\n").filter(is_wanted).collect::<Vec<_>>().join("\n\n")
}
