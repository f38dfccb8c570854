//! A fix on disk is safe only if no other file quotes the comment, or pins its file by a line number or a hash.

use std::collections::HashMap;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::Regex;

use super::Caution;
use crate::syntax::Comment;
use crate::syntax::language::file_name;
use crate::text::{contains, is_word_char};

/// A hash or a line number stands this near to the name that it belongs to.
const NEAR_BYTES: usize = 200;
/// So much of a comment's opening is enough to pass over most files.
const TELLING_BYTES: usize = 24;

/// A string or pattern that holds a comment's marker, and then its first words.
static QUOTATION: LazyLock<Regex> = LazyLock::new(|| {
    let opening = r#"(?:["'`^|/]|\\n|(?:after|before|-at):) *"#;
    let (marker, gap) = (r"(?:\\?[/#*;%-])+", r"(?:\\[nst][*+?]?|[ *?])*");
    Regex::new(&format!(r#"{opening}{marker}{gap}([A-Za-z0-9][^"'`/\\$|\n]*)"#)).expect("it is a valid pattern")
});
/// What follows a file's name where a line of it is cited.
static LINE_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^(?:::?|#L|", line |\()[0-9]"#).expect("it is a valid pattern"));
/// A hash, or a field that gives a line.
static PIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[0-9a-fA-F]{32}|sha[0-9]+[-=][0-9A-Za-z+/_-]{20}|(?m:^)[ "]*:?(?:[a-z]+_?)?[lL]ines?(?:_?[nN]umber|no)?"?: *[0-9]"#)
        .expect("it is a valid pattern")
});

/// A comment that is to change.
pub struct Sought {
    path: String,
    /// Its first line that has words.
    opening: String,
}

/// Looks for many comments at once, so that each file is read one time.
pub struct Search {
    sought: Vec<Sought>,
    by_first_word: HashMap<String, Vec<usize>>,
    /// For each pattern of `names`, the comments in files of that name.
    by_name: Vec<Vec<usize>>,
    names: Option<AhoCorasick>,
    /// A file that depends on a comment holds one of these: its file's name, or its opening.
    traces: Option<AhoCorasick>,
}

impl Sought {
    pub fn new(comment: &Comment) -> Self {
        let mut lines = comment.body.lines().map(|line| line.trim_matches(|c: char| !c.is_alphanumeric()));
        Self { path: comment.path.clone(), opening: lines.find(|line| !line.is_empty()).unwrap_or("").to_owned() }
    }
}

fn first_word(text: &str) -> &str {
    text.split(|c| !is_word_char(c)).next().unwrap_or("")
}

impl Search {
    pub fn new(sought: Vec<Sought>) -> Self {
        let (mut by_first_word, mut by_name) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (index, one) in sought.iter().enumerate() {
            by_first_word.entry(first_word(&one.opening).to_owned()).or_default().push(index);
            by_name.entry(file_name(&one.path)).or_default().push(index);
        }
        let (names, by_name): (Vec<&str>, _) = by_name.into_iter().unzip();
        let openings = sought.iter().map(|one| &one.opening[..one.opening.floor_char_boundary(TELLING_BYTES)]);
        let traces = AhoCorasick::new(openings.filter(|opening| !opening.is_empty()).chain(names.clone())).ok();
        Self { names: AhoCorasick::new(names).ok(), traces, sought, by_first_word, by_name }
    }

    /// Each comment, by its index among those sought, that the file at `path` depends on.
    pub fn dependents_in(&self, path: &str, text: &str) -> Vec<(usize, Caution)> {
        if self.traces.as_ref().is_some_and(|traces| !traces.is_match(text)) {
            return Vec::new();
        }
        let quoted = self.quoted_in(text).into_iter().map(|index| (index, Caution::Quoted(path.to_owned())));
        let mut found: Vec<(usize, Caution)> = quoted.collect();
        let mut seen = std::collections::HashSet::new();
        for hit in self.names.iter().flat_map(|names| names.find_overlapping_iter(text)) {
            let (before, after) = (&text[..hit.start()], &text[hit.end()..]);
            if before.ends_with(|c| is_word_char(c) || c == '-' || c == '.') || after.starts_with(is_word_char) {
                continue;
            }
            let folders = &before[before.trim_end_matches(|c| is_word_char(c) || "-/.".contains(c)).len()..];
            let near = text.floor_char_boundary(hit.start().saturating_sub(NEAR_BYTES))
                ..text.floor_char_boundary(hit.end() + NEAR_BYTES);
            let is_pinned = LINE_NUMBER.is_match(after) || PIN.is_match(&text[near]);
            if !seen.insert((hit.pattern(), folders, is_pinned)) {
                continue;
            }
            for &index in &self.by_name[hit.pattern().as_usize()] {
                let sought = &self.sought[index];
                if sought.path == path || !could_be_in(folders, &sought.path) {
                    continue;
                }
                if is_pinned {
                    found.push((index, Caution::Pinned(path.to_owned())));
                } else if quotes_words(text, &sought.opening) {
                    found.push((index, Caution::Quoted(path.to_owned())));
                }
            }
        }
        found
    }

    /// A few words with a marker could be anyone's, so they count only in a file that also names the comment's.
    fn quoted_in(&self, text: &str) -> Vec<usize> {
        let mut found = Vec::new();
        for quotation in QUOTATION.captures_iter(text) {
            let whole = quotation.get_match();
            let ends_a_string = text[..whole.start()].ends_with(is_word_char) && whole.as_str()[1..].starts_with(' ');
            let is_own_comment = whole.as_str().starts_with("//") || whole.as_str().starts_with("/*") || ends_a_string;
            let words = quotation[1].trim_end_matches(|c: char| !c.is_alphanumeric());
            for &index in self.by_first_word.get(first_word(words)).into_iter().flatten().filter(|_| !is_own_comment) {
                let Sought { path, opening } = &self.sought[index];
                if words == opening || opening.starts_with(words) && contains(text, file_name(path)) {
                    found.push(index);
                }
            }
        }
        found
    }
}

/// Whether the folder that stands before a file's name, if any does, is the one that holds `path`.
fn could_be_in(folders: &str, path: &str) -> bool {
    let written = folders.trim_end_matches('/').rsplit('/').next().unwrap_or("");
    let is_placeholder = !written.contains(char::is_lowercase);
    is_placeholder || path.rsplit('/').nth(1).is_none_or(|own| own == written)
}

/// In a string or an option, as opposed to another comment with the same words.
fn quotes_words(text: &str, words: &str) -> bool {
    let opens_quotation = |(at, _): (usize, &str)| {
        let before = text[..at].trim_end_matches(' ');
        before.ends_with(['"', '\'', '`', '^', ':', '=']) && !before.ends_with("\"\"\"")
    };
    words.len() > 2 && contains(text, words) && text.match_indices(words).any(opens_quotation)
}
