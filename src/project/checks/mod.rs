//! What a project's own tools need of its comments, read from its files. None of its programs is ever run.

mod files;
mod formatters;
mod linters;
mod python;
mod reading;
mod search;

use std::path::Path;

use files::{ProjectFiles, SettingsFiles};

use crate::engine::ProjectChecks;
use crate::fix::Caution;
use crate::fix::advice::checks::{Checks, Habit};
use crate::fix::advice::mentions::{Search, Sought};
use crate::syntax::{Language, Tool};

pub struct ChecksOnDisk {
    files: ProjectFiles,
}

impl ChecksOnDisk {
    /// Reads nothing yet.
    pub fn new(root: &Path) -> Self {
        Self { files: ProjectFiles::new(root) }
    }
}

impl ProjectChecks for ChecksOnDisk {
    fn for_file(&self, path: &str, language: &Language) -> Checks {
        checks_for(language, &self.files.settings_for(path))
    }

    fn dependents(&self, changed: &[&str], sought: Vec<Sought>) -> Vec<(usize, Caution)> {
        search::dependents(&self.files, changed, &Search::new(sought))
    }
}

fn checks_for(language: &Language, settings: &SettingsFiles) -> Checks {
    let mut checks = Checks::default();
    for tool in language.tools {
        match tool {
            Tool::Black => python::black(settings, &mut checks),
            Tool::Buf => linters::buf(settings, &mut checks),
            Tool::Checkstyle => linters::checkstyle(settings, &mut checks),
            Tool::ClangFormat => formatters::clang_format(settings, &mut checks),
            Tool::Clippy => linters::clippy(settings, &mut checks),
            Tool::DartAnalyzer => linters::dart_analyzer(settings, &mut checks),
            Tool::Detekt => linters::detekt(settings, &mut checks),
            Tool::DotNet => linters::dot_net(settings, &mut checks),
            Tool::Doxygen => linters::doxygen(settings, &mut checks),
            Tool::Eslint => linters::eslint(settings, &mut checks),
            Tool::Flake8 => python::flake8(settings, &mut checks),
            Tool::Gofmt => formatters::gofmt(settings, &mut checks),
            Tool::MixFormat => formatters::mix_format(settings, &mut checks),
            Tool::Named(formatter) => formatters::named(formatter, settings, &mut checks),
            Tool::Phpcs => linters::phpcs(settings, &mut checks),
            Tool::Prettier => formatters::prettier(settings, &mut checks),
            Tool::Pylint => python::pylint(settings, &mut checks),
            Tool::Revive => linters::revive(settings, &mut checks),
            Tool::Rubocop => linters::rubocop(settings, &mut checks),
            Tool::Ruff => python::ruff(settings, &mut checks),
            Tool::Rustfmt => formatters::rustfmt(settings, &mut checks),
            Tool::Shfmt => checks.add("shfmt", &[Habit::AlignsTrailingComments]),
            Tool::Solhint => linters::solhint(settings, &mut checks),
            Tool::Sphinx => python::sphinx(settings, &mut checks),
            Tool::Stylelint => linters::stylelint(settings, &mut checks),
            Tool::SwiftLint => linters::swift_lint(settings, &mut checks),
            Tool::TerraformFmt => {
                checks.add("terraform fmt", &[Habit::AlignsAssignments, Habit::AlignsTrailingComments])
            }
        }
    }
    checks
}
