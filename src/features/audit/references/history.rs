//! Evidence from git that a missing name or path was once the project's own.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::names::runs;
use super::paths;
use crate::features::audit::inventory::{Inventory, ends_with_path};
use crate::features::audit::scope::Selection;
use crate::project::git;
use crate::rules::rot::citation::{Citation, Removal, is_documentation};
use crate::rules::rot::definition::{MAX_LINE_BYTES, defines};
use crate::rules::rot::mention::{Certainty, Mention, Target, is_compound};
use crate::syntax::{Language, Scope, skip};
use crate::system::paths::folders_above;

const MAX_COMMITS: usize = 3000;
/// An audit of changed files runs often, and those files' comments are mostly recent.
const MAX_COMMITS_FOR_CHANGES: usize = 300;
const MAX_COMMITS_OF_YOUNG_PROJECT: usize = 30;
const COMMITS_AT_ONCE: usize = 100;
const TIME: Duration = Duration::from_secs(10);
const ID_DIGITS: usize = 8;
const PATCH: &[&str] = &["-p", "-U0", "--no-renames", "--diff-filter=MD", "--no-ext-diff", "--no-textconv"];

#[derive(Default)]
pub struct History {
    /// With the file that defined each, newest first.
    names: HashMap<String, Vec<(String, Removal)>>,
    paths: BTreeMap<String, Removal>,
    /// Whole, but too short for its silence about a name to mean anything.
    pub is_young: bool,
}

impl History {
    /// Without git or a commit there is no evidence, which only means fewer findings.
    pub fn read(
        inventory: &Inventory,
        selection: &Selection,
        citations: &[(usize, Citation)],
        warnings: &mut Vec<String>,
    ) -> Self {
        let (mut history, base) = (Self::default(), selection.base.as_deref());
        if citations.is_empty() {
            return history;
        }
        let deadline = Instant::now() + TIME;
        let git = |args: &[&str], input: &str| git::run_offline(&inventory.root, args, input, deadline);
        let names: HashSet<&str> = citations.iter().filter_map(|(_, citation)| citation.mention.name()).collect();
        let sources = source_patterns(inventory);
        let sources: Vec<&str> = sources.iter().map(String::as_str).collect();
        let look = |command: &[&str], input: &str, wants_names: bool| {
            let deleted = git(&[command, &["--name-status", "--no-renames", "--diff-filter=D"]].concat(), input);
            let patch =
                if wants_names { git(&[command, PATCH, &["--"], &sources].concat(), input) } else { String::new() };
            Self::parse(&(deleted + &patch), &names)
        };
        history.extend(look(&["diff-index", base.unwrap_or("HEAD")], "", !names.is_empty()));
        let whole = || citations.iter().filter(|(file, _)| selection.files[*file].scope == Scope::AllComments);
        let wants_names = whole().any(|(_, citation)| citation.mention.name().is_some());
        let depth = if base.is_some() { MAX_COMMITS_FOR_CHANGES } else { MAX_COMMITS };
        if whole().next().is_some() {
            let commits = git(&["rev-list", "--no-merges", &format!("--max-count={depth}"), "HEAD", "--"], "");
            let commits: Vec<&str> = commits.split_inclusive('\n').collect();
            history.is_young = (1..=MAX_COMMITS_OF_YOUNG_PROJECT).contains(&commits.len())
                && git(&["rev-parse", "--is-shallow-repository"], "").trim() == "false";
            let read = |ids: &[&str]| look(&["diff-tree", "--stdin", "-r"], &ids.concat(), wants_names);
            let parts: Vec<Self> = commits.par_chunks(COMMITS_AT_ONCE).map(read).collect();
            parts.into_iter().for_each(|part| history.extend(part));
        }
        if Instant::now() >= deadline {
            warnings.push("git's history took too long to read, so some removed names may be missed".to_owned());
        }
        history
    }

    fn parse(output: &str, names: &HashSet<&str>) -> Self {
        let (mut history, mut removal, mut file) = (Self::default(), Removal::Change, None);
        let is_own = |path: &&str| skip::by_name(path).or(skip::by_folder(path, false, false)).is_none();
        for line in output.lines().filter(|line| line.len() <= MAX_LINE_BYTES) {
            if let Some(path) = line.strip_prefix("--- a/") {
                file = Some(path.trim_end()).filter(is_own);
            } else if let (Some(code), Some(file)) = (line.strip_prefix('-'), file) {
                let words = runs(code, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
                for (_, name) in words.filter(|(at, word)| names.contains(word) && defines(code, *at, word)) {
                    history.names.entry(name.to_owned()).or_default().push((file.to_owned(), removal.clone()));
                }
            } else if let Some(path) = line.strip_prefix("D\t").filter(is_own) {
                for path in folders_above(path).chain([path]) {
                    history.paths.entry(path.to_owned()).or_insert_with(|| removal.clone());
                }
            } else if line.len() >= 40 && line.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                removal = Removal::Commit(line[..ID_DIGITS].to_owned());
            }
        }
        history
    }

    fn extend(&mut self, older: Self) {
        for (name, removals) in older.names {
            self.names.entry(name).or_default().extend(removals);
        }
        for (path, removal) in older.paths {
            self.paths.entry(path).or_insert(removal);
        }
    }

    pub fn removal(&self, citing: &str, mention: &Mention) -> Option<&Removal> {
        match &mention.target {
            Target::Path { path, is_link, .. } => {
                let in_place = paths::places(citing, path, *is_link).iter().find_map(|place| self.paths.get(place));
                let may_be_tail = !is_link && path.contains('/') && mention.claim != Certainty::Foreign;
                let by_tail = || self.paths.iter().find(|(old, _)| may_be_tail && ends_with_path(old, path));
                in_place.or_else(|| Some(by_tail()?.1))
            }
            Target::Symbol { name, owner } => {
                // A short name, or a member of someone else's type, may match an unrelated old definition.
                let is_ambiguous = !is_compound(name) || mention.claim == Certainty::Foreign;
                let mut removals = self.names.get(name)?.iter();
                let module = owner.as_deref().filter(|owner| owner.starts_with(char::is_lowercase));
                let is_in_module =
                    |file: &str| module.is_none_or(|module| file.split(['/', '.']).any(|part| part == module));
                removals
                    .find(|(file, _)| !is_ambiguous && is_in_module(file) || file == citing)
                    .map(|(_, removal)| removal)
            }
        }
    }
}

/// Leaves data and documents out of the patches, of which they are often the larger part.
fn source_patterns(inventory: &Inventory) -> BTreeSet<String> {
    let mut extensions: HashMap<&str, &str> = HashMap::new();
    extensions.extend(inventory.files.iter().filter_map(|path| Some((path.rsplit_once('.')?.1, path.as_str()))));
    let is_source = |extension: &str, path: &str| {
        let is_data = matches!(extension, "json" | "yml" | "yaml" | "xml" | "svg" | "html" | "toml" | "css");
        Language::from_path(path).is_some() && !is_data && !is_documentation(path)
    };
    let sources = extensions.into_iter().filter(|(extension, path)| is_source(extension, path));
    let skipped = ["*.min.js", "dist/*", "vendor/*", "*node_modules/*"].map(|pattern| format!(":!{pattern}"));
    sources.map(|(extension, _)| format!("*.{extension}")).chain(skipped).collect()
}
