//! The files that the words of a prompt name.

use std::path::PathBuf;

use crate::agent::SessionContext;
use crate::system::paths;
use crate::text::prompt::Word;

const BETWEEN_PATHS: &[&str] = &["and", "the", "file", "files", "folder", "both"];
const MAX_WORDS_IN_A_PATH: usize = 6;

/// The existing file or folder that `words` start with, and how many of them it takes.
pub fn path_at(session: &SessionContext, words: &[Word]) -> Option<(PathBuf, usize)> {
    (1..=words.len().min(MAX_WORDS_IN_A_PATH)).rev().find_map(|count| {
        let spelled = words[..count].iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
        let spellings = [Some(spelled.as_str()), spelled.strip_prefix('@')].into_iter().flatten();
        let mut paths = spellings.filter(|spelled| !spelled.is_empty()).flat_map(|spelled| {
            [&session.cwd, &session.root].map(|folder| paths::absolute(folder, paths::expand_home(spelled)))
        });
        paths.find(|path| path.exists()).map(|path| (path, count))
    })
}

/// The list of files and folders that `words` start with.
pub fn leading_paths(session: &SessionContext, mut words: &[Word]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    while let Some(first) = words.first() {
        match path_at(session, words) {
            Some((path, count)) => {
                paths.push(path);
                words = &words[count..];
            }
            None if first.is_in(BETWEEN_PATHS) => words = &words[1..],
            None => break,
        }
    }
    paths
}
