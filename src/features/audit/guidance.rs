//! The policy and instruction files that govern a source file.

use crate::project::settings::RuleScopes;
use crate::project::written_rules::{self, POLICY_FILE, RuleFiles, is_agent_file};
use crate::project::{Project, written_policy};
use crate::text::passages::passages_on_comments;

/// Weakest first.
const NAMES: &[&str] = &[POLICY_FILE, written_rules::FILE];

pub struct Guidance {
    pub files: RuleFiles,
    pub rules: RuleScopes,
}

impl Guidance {
    /// An agents' file that fits is sent whole, since its facts can show that a comment is false.
    pub fn for_files<'a>(project: &Project, paths: impl Iterator<Item = &'a str>) -> Self {
        let wanted_part = |path: &str, whole: String| {
            if is_agent_file(path) && written_rules::is_too_long(&whole) { passages_on_comments(&whole) } else { whole }
        };
        Self { files: RuleFiles::read(&project.root, NAMES, paths, wanted_part), rules: project.settings.rules.clone() }
    }

    /// The files whose rules on comments may differ from the built-in judge's.
    pub fn with_own_rules(&self) -> Vec<&str> {
        let differs = |(path, text): &(&str, &str)| {
            if is_agent_file(path) {
                !passages_on_comments(text).is_empty()
            } else {
                !written_policy::is_ours(text, &self.rules)
            }
        };
        self.files.all().filter(differs).map(|(path, _)| path).collect()
    }
}
