//! Files that the session has read or changed. Agents move code in two calls, and its comments are old in both.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde::{Deserialize, Serialize};

use crate::analysis::edit::notebook::Notebook;
use crate::analysis::syntax::{Comment, Known, Language, Policy, Source};
use crate::analysis::text::words::digest;
use crate::system::files;
use crate::system::state::SessionState;

const PART: &str = "seen.json";
const MOST_PATHS: usize = 200;
const MOST_COPIES: usize = 64;
const MOST_COPY_BYTES: usize = 512 << 10;
/// Few enough that re-wrapping seldom parts them.
const WORDS_SEARCHED: usize = 4;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Seen {
    paths: Vec<PathBuf>,
    /// Texts that their file may no longer hold, each with the name of its copy.
    copies: Vec<(PathBuf, String)>,
}

/// `text` is what the file holds now, where that may be about to go.
pub fn note(session: &SessionState, path: &Path, text: Option<&str>) {
    let Ok(folder) = session.folder() else { return };
    let copy =
        text.filter(|text| text.len() <= MOST_COPY_BYTES).map(|text| (format!("copy-{}", digest(&[text])), text));
    let _ = session.update(PART, |seen: &mut Seen| {
        if !seen.paths.iter().any(|known| known == path) {
            seen.paths.drain(..(seen.paths.len() + 1).saturating_sub(MOST_PATHS));
            seen.paths.push(path.to_owned());
        }
        if let Some((name, text)) = copy.filter(|(name, _)| seen.copies.iter().all(|(_, known)| known != name)) {
            for (_, oldest) in seen.copies.drain(..(seen.copies.len() + 1).saturating_sub(MOST_COPIES)) {
                let _ = std::fs::remove_file(folder.join(oldest));
            }
            seen.copies
                .extend(files::write_private(&folder.join(&name), text.as_bytes()).map(|()| (path.to_owned(), name)));
        }
    });
}

/// The comments of those files, and of `also`, that share words with `comments`.
pub fn comments_like<'a>(
    session: &SessionState,
    comments: impl Iterator<Item = &'a Comment>,
    also: Vec<(PathBuf, String)>,
) -> Vec<Known> {
    let seen: Seen = session.read(PART);
    if seen.paths.is_empty() && also.is_empty() {
        return Vec::new();
    }
    let openings: HashSet<&str> = comments
        .flat_map(|comment| comment.body.lines())
        .map(opening)
        .filter(|words| words.contains(char::is_alphanumeric))
        .collect();
    let (Ok(folder), Ok(search)) =
        (session.folder(), AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(&openings))
    else {
        return Vec::new();
    };
    let stored = seen
        .paths
        .iter()
        .map(|path| (path, path.clone()))
        .chain(seen.copies.iter().map(|(path, name)| (path, folder.join(name))));
    let texts = stored.filter_map(|(path, file)| Some((path.clone(), files::read_source(&file).ok()??))).chain(also);
    let mut parsed = HashSet::new();
    let sources = texts
        .filter(|(_, text)| search.is_match(text) && parsed.insert(digest(&[text])))
        .filter_map(|(path, text)| parse(&path, text));
    sources
        .flat_map(|source| {
            source.groups().iter().map(|group| Known::beside_its_code(&source, group)).collect::<Vec<_>>()
        })
        .collect()
}

fn opening(line: &str) -> &str {
    let line = line.trim();
    line.match_indices(' ').nth(WORDS_SEARCHED - 1).map_or(line, |(end, _)| &line[..end])
}

fn parse(path: &Path, text: String) -> Option<Source> {
    let path = path.to_string_lossy();
    let (language, text) = match Notebook::parse(&text).filter(|_| path.ends_with(".ipynb")) {
        Some(notebook) => (notebook.language()?, notebook.code()),
        None => (Language::detect(&path, &text)?, text),
    };
    Source::parse_as(language, &path, text, &Policy::default()).ok()
}
