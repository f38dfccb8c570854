//! A repository's own instructions for the judge.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::agent_files;
use super::path_patterns::PathPatterns;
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
const AGENT_FILES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"];
/// Must match Claude Code, so that both read the same rules.
const MAX_IMPORT_DEPTH: usize = 5;
const MAX_CHARS: usize = 4000;
/// Of all the agents' files that one edit or branch comes under.
const MAX_CHARS_OF_AGENT_FILES: usize = 4 * MAX_CHARS;

/// The written rules for an edit or a branch, as one text.
#[derive(Debug, Clone, Default)]
pub struct WrittenRules {
    pub text: Option<String>,
    /// The files that `text` comes from.
    pub sources: Vec<String>,
    pub warning: Option<String>,
    /// About the agents' files, which the built-in judge never reads.
    pub warnings_for_a_model: Vec<String>,
}

impl WrittenRules {
    /// Those that were written for a judge, and that one which cannot follow them should warn of.
    pub fn files(&self) -> Vec<&str> {
        self.sources.iter().map(String::as_str).filter(|path| *path == FILE).collect()
    }

    /// Those at the root, and in the folders above each of `judged`.
    pub fn read<'a>(root: &Path, judged: impl IntoIterator<Item = &'a str>) -> Self {
        let agents = RuleFiles::read(root, &[], judged, |_, whole| passages_on_comments(&whole));
        let mut rules = Self { warnings_for_a_model: agents.warnings, ..Self::default() };
        let mut texts: Vec<String> = Vec::new();
        let has_scopes = agents.files.iter().any(|file| !file.scope.described().is_empty());
        for RuleFile { path, text, scope } in agents.files {
            let text = match scope.described().as_str() {
                "" => text,
                files => format!("Only for files {files}, where it outranks the above:\n{text}"),
            };
            // One of the two files is often a link to the other.
            if texts.contains(&text) {
                continue;
            }
            if texts.iter().chain([&text]).map(|text| text.chars().count()).sum::<usize>() > MAX_CHARS_OF_AGENT_FILES {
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
                texts.push(if has_scopes {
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

/// The files of instructions that stand in the folders above some source files, and those that they import.
#[derive(Default)]
pub struct RuleFiles {
    /// The weakest first.
    files: Vec<RuleFile>,
    pub warnings: Vec<String>,
}

struct RuleFile {
    path: String,
    text: String,
    scope: GovernedFiles,
}

/// The files under `folder`: all of them, or those that `globs` match from there.
#[derive(Clone, Default)]
struct GovernedFiles {
    folder: String,
    globs: PathPatterns,
}

impl GovernedFiles {
    fn covers(&self, path: &str) -> bool {
        let inside = if self.folder.is_empty() { Some(path) } else { path.strip_prefix(&format!("{}/", self.folder)) };
        inside.is_some_and(|inside| self.globs.written.is_empty() || self.globs.covers(inside))
    }

    /// Completes "only for files …". Empty for the whole project.
    fn described(&self) -> String {
        let under = (!self.folder.is_empty()).then(|| format!("under {}/", self.folder));
        let matching =
            (!self.globs.written.is_empty()).then(|| format!("matching {}", self.globs.written.join(" or ")));
        under.into_iter().chain(matching).collect::<Vec<_>>().join(" ")
    }
}

impl RuleFiles {
    /// The agents' files, then `own_names`, from the weakest to the strongest. `wanted_part` gets each path and text.
    pub fn read<'a>(
        root: &Path,
        own_names: &[&str],
        governed: impl IntoIterator<Item = &'a str>,
        wanted_part: fn(&str, String) -> String,
    ) -> Self {
        let governed: Vec<&str> = governed.into_iter().filter(|path| Path::new(path).is_relative()).collect();
        let folders: BTreeSet<&str> = governed.iter().copied().flat_map(folders_above).chain([""]).collect();
        let mut search = RuleFileSearch { root, wanted_part, found: Self::default(), seen: HashSet::new() };
        for folder in folders {
            let whole_folder = GovernedFiles { folder: folder.to_owned(), ..GovernedFiles::default() };
            let path_of = |name: &&str| if folder.is_empty() { (*name).to_owned() } else { format!("{folder}/{name}") };
            for path in AGENT_FILES.iter().map(path_of) {
                search.add(path, &whole_folder, 0);
            }
            for path in agent_files::in_rules_folder(root, folder) {
                let globs = agent_files::scope_of(&read_whole(root, &path).unwrap_or_default());
                match PathPatterns::new(&globs, "paths", &path)
                    .map(|globs| GovernedFiles { globs, ..whole_folder.clone() })
                {
                    Ok(scope) if globs.is_empty() || governed.iter().any(|file| scope.covers(file)) => {
                        search.add(path, &scope, 0);
                    }
                    Ok(_) => {}
                    Err(failure) => search.found.warnings.push(failure.one_line()),
                }
            }
            for path in own_names.iter().map(path_of) {
                search.add(path, &whole_folder, MAX_IMPORT_DEPTH);
            }
        }
        search.found
    }

    /// Paths with their text.
    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|file| (file.path.as_str(), file.text.as_str()))
    }

    /// The files that govern `path`, nearest last.
    pub fn over(&self, path: &str) -> Vec<(&str, &str)> {
        let governing = self.files.iter().filter(|file| file.scope.covers(path));
        governing.map(|file| (file.path.as_str(), file.text.as_str())).collect()
    }
}

struct RuleFileSearch<'a> {
    root: &'a Path,
    wanted_part: fn(&str, String) -> String,
    found: RuleFiles,
    /// Each path with its scope, so that imports cannot loop.
    seen: HashSet<(String, String)>,
}

impl RuleFileSearch<'_> {
    /// Adds the file and what it imports. `depth` is how many imports led to it.
    fn add(&mut self, path: String, scope: &GovernedFiles, depth: usize) {
        if !self.root.join(&path).exists() || !self.seen.insert((path.clone(), scope.described())) {
            return;
        }
        if agent_files::links_to_private_file(self.root, &path) {
            return self.found.warnings.push(format!("{path} is not read, since it links to a private file"));
        }
        let whole = match read_whole(self.root, &path) {
            Ok(whole) if whole.is_empty() => return,
            Ok(whole) => whole,
            Err(failure) => return self.found.warnings.push(failure.one_line()),
        };
        let imports =
            if depth < MAX_IMPORT_DEPTH { agent_files::imports(self.root, &path, &whole) } else { Vec::new() };
        let (text, warning) = for_a_model(&path, &(self.wanted_part)(&path, whole));
        self.found.warnings.extend(warning);
        if !text.is_empty() {
            self.found.files.push(RuleFile { path, text, scope: scope.clone() });
        }
        for import in imports.into_iter().filter(|import| is_agent_file(import)) {
            self.add(import, scope, depth + 1);
        }
    }
}

/// False for the files that are written for a judge.
pub fn is_agent_file(path: &str) -> bool {
    ![FILE, POLICY_FILE].iter().any(|name| Path::new(path).ends_with(name))
}

pub fn is_too_long(text: &str) -> bool {
    first_chars(text, MAX_CHARS).len() < text.len()
}

/// `whole` as it may be sent: masked, and cut at a line break, with a warning, if it is long.
fn for_a_model(path: &str, whole: &str) -> (String, Option<String>) {
    let whole = mask(whole.trim());
    let mut text = first_chars(&whole, MAX_CHARS);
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
