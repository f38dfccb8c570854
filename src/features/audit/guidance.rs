//! The policy and instruction files that govern a source file.

use std::collections::BTreeMap;
use std::path::Path;

use super::inventory::{folders_above, joined};
use crate::review::written_policy;
use crate::system::rules::{self, POLICY_FILE, Rules, passages_on_comments, speaks_of_comments};
use crate::system::settings::RuleScopes;

/// Weakest first.
const NAMES: &[&str] = &["CLAUDE.md", "AGENTS.md", POLICY_FILE, rules::FILE];

#[derive(Default)]
pub struct Guidance {
    texts: BTreeMap<String, String>,
    pub rules: RuleScopes,
    pub warnings: Vec<String>,
}

impl Guidance {
    pub fn for_files<'a>(root: &Path, paths: impl Iterator<Item = &'a str>) -> Self {
        let mut folders: Vec<&str> = paths.flat_map(folders_above).collect();
        folders.sort_unstable();
        folders.dedup();
        let mut guidance = Self::default();
        for path in folders.into_iter().flat_map(in_folder) {
            guidance.read(root, path);
        }
        guidance
    }

    fn read(&mut self, root: &Path, path: String) {
        let mut whole = match rules::read_whole(root, &path) {
            Ok(whole) => whole,
            Err(failure) => return self.warnings.push(failure.one_line()),
        };
        if rules::is_too_long(&whole) && !is_about_comments(&path) {
            whole = passages_on_comments(&whole);
        }
        let Rules { text, warning, .. } = Rules::for_a_model(&path, &whole);
        self.warnings.extend(warning);
        self.texts.extend(text.map(|text| (path, text)));
    }

    /// Paths with their text, nearest last.
    pub fn over(&self, path: &str) -> Vec<(&str, &str)> {
        let folders: Vec<&str> = folders_above(path).collect();
        let found = folders.into_iter().rev().flat_map(in_folder).filter_map(|path| self.texts.get_key_value(&path));
        found.map(|(path, text)| (path.as_str(), text.as_str())).collect()
    }

    /// The files whose rules on comments may differ from the built-in judge's.
    pub fn with_own_rules(&self) -> Vec<&str> {
        let differs = |path: &str, text: &str| {
            if is_about_comments(path) { !written_policy::is_ours(text, &self.rules) } else { speaks_of_comments(text) }
        };
        self.texts.iter().filter(|(path, text)| differs(path, text)).map(|(path, _)| path.as_str()).collect()
    }
}

fn in_folder(folder: &str) -> impl Iterator<Item = String> {
    NAMES.iter().filter_map(move |name| joined(folder, name))
}

fn is_about_comments(path: &str) -> bool {
    path.ends_with(POLICY_FILE) || path.ends_with(rules::FILE)
}
