//! A repository's own instructions for the judge.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::syntax::skip;
use crate::system::failure::{Failure, Result};
use crate::system::files;
use crate::system::paths::{self, folders_above};
use crate::text::first_chars;
use crate::text::passages::passages_on_comments;
use crate::text::secrets::mask;

pub const FILE: &str = ".comment-judge.md";
pub const POLICY_FILE: &str = "comment-policy.md";
/// Instructions for agents, of which only the passages on comments are rules for us. Weakest first.
const AGENT_FILES: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];
const MOST_CHARS: usize = 4000;
/// Of all the agents' files that one edit or branch comes under.
const MOST_CHARS_OF_AGENT_FILES: usize = 4 * MOST_CHARS;

/// The written rules for an edit or a branch, as one text.
#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub text: Option<String>,
    /// The files that `text` comes from.
    pub sources: Vec<String>,
    pub warning: Option<String>,
    /// About the agents' files, which the built-in judge never reads.
    pub warnings_for_a_model: Vec<String>,
}

impl Rules {
    /// Those that were written for a judge, and that one which cannot follow them should warn of.
    pub fn files(&self) -> Vec<&str> {
        self.sources.iter().map(String::as_str).filter(|path| *path == FILE).collect()
    }

    /// Those at the root, and in the folders above each of `judged`.
    pub fn read<'a>(root: &Path, judged: impl IntoIterator<Item = &'a str>) -> Self {
        let agents = RuleFiles::read(root, &AGENT_FILES, judged, |_, whole| passages_on_comments(&whole));
        let mut rules = Self { warnings_for_a_model: agents.warnings, ..Self::default() };
        let mut texts: Vec<String> = Vec::new();
        for (path, passages) in agents.texts.into_values() {
            let text = match path.rsplit_once('/') {
                Some((folder, _)) => {
                    format!("Only for files under {folder}/, where it outranks the above:\n{passages}")
                }
                None => passages,
            };
            // One of the two files is often a link to the other.
            if texts.contains(&text) {
                continue;
            }
            if texts.iter().chain([&text]).map(|text| text.chars().count()).sum::<usize>() > MOST_CHARS_OF_AGENT_FILES {
                let warning = format!("the judge is not given {path}, since other files' rules have used up the room");
                rules.warnings_for_a_model.push(warning);
                continue;
            }
            texts.push(text);
            rules.sources.push(path);
        }
        match read_whole(root, FILE).map(|whole| for_a_model(FILE, &whole)) {
            Ok((text, _)) if text.is_empty() => {}
            Ok((text, warning)) => {
                let has_folders = rules.sources.iter().any(|path| path.contains('/'));
                texts.push(if has_folders {
                    format!("For every file, and outranking all the above:\n{text}")
                } else {
                    text
                });
                rules.sources.push(FILE.to_owned());
                rules.warning = warning;
            }
            Err(failure) => rules.warning = Some(format!("{}; using the default standard", failure.cause)),
        }
        rules.text = (!texts.is_empty()).then(|| texts.join("\n\n"));
        rules
    }
}

/// The files of instructions that stand in the folders above some source files.
#[derive(Default)]
pub struct RuleFiles {
    /// Each one's path and text, by its folder and its place among the names. So the weakest comes first.
    texts: BTreeMap<(String, usize), (String, String)>,
    pub warnings: Vec<String>,
}

impl RuleFiles {
    /// `names` go from the weakest to the strongest. `wanted_part` gets each file's path and text.
    pub fn read<'a>(
        root: &Path,
        names: &[&str],
        governed: impl IntoIterator<Item = &'a str>,
        wanted_part: fn(&str, String) -> String,
    ) -> Self {
        let inside = governed.into_iter().filter(|path| Path::new(path).is_relative());
        let folders: BTreeSet<&str> = inside.flat_map(folders_above).chain([""]).collect();
        let mut found = Self::default();
        for folder in folders {
            for (rank, name) in names.iter().enumerate() {
                let path = if folder.is_empty() { (*name).to_owned() } else { format!("{folder}/{name}") };
                match read_whole(root, &path) {
                    Ok(whole) if whole.is_empty() => {}
                    Ok(whole) => {
                        let (text, warning) = for_a_model(&path, &wanted_part(&path, whole));
                        found.warnings.extend(warning);
                        if !text.is_empty() {
                            found.texts.insert((folder.to_owned(), rank), (path, text));
                        }
                    }
                    Err(failure) => found.warnings.push(failure.one_line()),
                }
            }
        }
        found
    }

    /// Paths with their text.
    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts.values().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    /// Those that govern `path`, nearest last.
    pub fn over(&self, path: &str) -> Vec<(&str, &str)> {
        let governing = self.texts.iter().filter(|((folder, _), _)| folders_above(path).any(|above| above == folder));
        governing.map(|(_, (path, text))| (path.as_str(), text.as_str())).collect()
    }
}

pub fn is_agent_file(path: &str) -> bool {
    AGENT_FILES.iter().any(|name| path.ends_with(name))
}

pub fn is_too_long(text: &str) -> bool {
    first_chars(text, MOST_CHARS).len() < text.len()
}

/// `whole` as it may be sent: masked, and cut at a line break, with a warning, if it is long.
fn for_a_model(path: &str, whole: &str) -> (String, Option<String>) {
    let whole = mask(whole.trim());
    let mut text = first_chars(&whole, MOST_CHARS);
    if text.len() == whole.len() {
        return (text.to_owned(), None);
    }
    if !whole[text.len()..].starts_with('\n') {
        text = text.rsplit_once('\n').map_or(text, |(lines, _)| lines);
    }
    let what = if is_agent_file(path) { format!("what {path} says of comments") } else { path.to_owned() };
    let warning =
        format!("{what} is over 4,000 characters; the judge reads only its first {} lines", text.lines().count());
    (text.to_owned(), Some(warning))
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
