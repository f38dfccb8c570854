//! A prompt as sentences of words, some of which name files.

use std::path::PathBuf;

use crate::session::SessionContext;
use crate::system::paths;

pub use crate::analysis::text::words::NEGATIONS;

const BETWEEN_PATHS: &[&str] = &["and", "the", "file", "files", "folder", "both"];
const MOST_WORDS_IN_A_PATH: usize = 6;

#[derive(Debug, Clone)]
pub struct Word<'a> {
    /// Without the quotes and punctuation around it.
    pub text: &'a str,
    pub ends_clause: bool,
}

impl Word<'_> {
    pub fn is_in(&self, list: &[&str]) -> bool {
        list.iter().any(|word| word.eq_ignore_ascii_case(self.text))
    }
}

#[derive(Debug, Default)]
pub struct Sentence<'a> {
    pub words: Vec<Word<'a>>,
    pub is_question: bool,
}

/// Leaves out fenced and quoted blocks, which the user pasted and did not say.
pub fn sentences(text: &str) -> Vec<Sentence<'_>> {
    let (mut sentences, mut is_fenced) = (Vec::new(), false);
    for line in text.lines().map(str::trim_start) {
        is_fenced ^= line.starts_with("```");
        if is_fenced || line.starts_with('>') {
            continue;
        }
        let mut sentence = Sentence::default();
        for written in line.split_whitespace() {
            let opened = written.trim_start_matches(['`', '"', '\'', '(', '“', '‘']);
            let closed = opened.trim_end_matches(['`', '"', '\'', ')', '”', '’', ',', ':', ';', '!', '?', '.']);
            let is_folder = matches!(opened.trim_end_matches(['`', '"', '\'']), "." | "..");
            let text = if is_folder { opened.trim_end_matches(['`', '"', '\'']) } else { closed };
            let punctuation = &opened[text.len()..];
            if !text.is_empty() {
                sentence.words.push(Word { text, ends_clause: punctuation.contains([',', ':']) });
            }
            if punctuation.contains(['.', '!', '?', ';']) {
                sentence.is_question = punctuation.contains('?');
                sentences.push(std::mem::take(&mut sentence));
            }
        }
        sentences.push(sentence);
    }
    sentences
}

/// The existing file or folder that `words` start with, and how many of them it takes.
pub fn path_at(session: &SessionContext, words: &[Word]) -> Option<(PathBuf, usize)> {
    (1..=words.len().min(MOST_WORDS_IN_A_PATH)).rev().find_map(|count| {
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
