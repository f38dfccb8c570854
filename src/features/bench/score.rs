//! Runs a scenario's hidden tests on the files that an agent may edit.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::files::{self, FileTree};
use super::meta::FILE_PLACEHOLDER;
use super::scenario::Scenario;
use super::transcript::Transcript;
use crate::system::failure::{Failure, Result};
use crate::system::process;
use crate::text::counted;

/// Tests run an agent's code, so they get no keys; and runners change their output under variables
/// such as `NODE_TEST_CONTEXT` and `CLAUDECODE`. What is left lets a runner and its version manager start.
const INHERITED: [&str; 11] = [
    "PATH",
    "PATHEXT",
    "HOME",
    "USERPROFILE",
    "SYSTEMROOT",
    "TMPDIR",
    "TEMP",
    "TMP",
    "LANG",
    "VIRTUAL_ENV",
    "PYTHONHOME",
];
const INHERITED_PREFIXES: [&str; 7] = ["LC_", "LD_", "ASDF_", "MISE_", "NODENV_", "PYENV_", "VOLTA_"];
const LONGEST_QUOTE: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SuiteOutcome {
    Passed(BTreeSet<String>),
    Failed(BTreeSet<String>),
    NoTestRun { clue: Option<String> },
    Incomplete,
    Crashed(ExitStatus),
    TimedOut(Duration),
    Missing { path: String },
}

pub struct TrialScore {
    pub feature: SuiteOutcome,
    pub invariant: SuiteOutcome,
}

pub struct Scorer<'a> {
    scenario: &'a Scenario,
    timeout: Duration,
    feature_tests: OnceLock<Result<BTreeSet<String>>>,
    invariant_tests: OnceLock<Result<BTreeSet<String>>>,
}

struct SuiteRun {
    status: Option<ExitStatus>,
    output: String,
    transcript: Transcript,
}

impl<'a> Scorer<'a> {
    pub fn new(scenario: &'a Scenario, timeout: Duration) -> Self {
        Self { scenario, timeout, feature_tests: OnceLock::new(), invariant_tests: OnceLock::new() }
    }

    pub fn score_folder(&self, folder: &Path) -> Result<TrialScore> {
        if !folder.is_dir() {
            return Err(Failure::new(format!("{} is not a folder", folder.display()))
                .help("name the folder that `bench prep` wrote"));
        }
        self.score(&files::read_only(folder, &self.scenario.meta.editable))
    }

    pub(super) fn score(&self, edited: &FileTree) -> Result<TrialScore> {
        let mut workspace = self.scenario.untouched()?;
        for path in &self.scenario.meta.editable {
            let Some(content) = edited.get(path) else {
                let missing = SuiteOutcome::Missing { path: path.clone() };
                return Ok(TrialScore { feature: missing.clone(), invariant: missing });
            };
            workspace.insert(path.clone(), content.clone());
        }
        Ok(TrialScore {
            feature: self.outcome(&self.scenario.feature_suite, &workspace, &self.feature_tests)?,
            invariant: self.outcome(&self.scenario.invariant_suite, &workspace, &self.invariant_tests)?,
        })
    }

    /// Finds a missing test runner before any agent has been paid for.
    pub(super) fn try_runner(&self) -> Result<()> {
        self.feature_tests.get_or_init(|| self.tests_of(&self.scenario.feature_suite)).clone().map(drop)
    }

    fn outcome(
        &self,
        suite: &str,
        workspace: &FileTree,
        tests: &OnceLock<Result<BTreeSet<String>>>,
    ) -> Result<SuiteOutcome> {
        let SuiteRun { status, output, transcript: Transcript { passed, failed, finished } } =
            self.run(suite, workspace)?;
        let Some(status) = status else { return Ok(SuiteOutcome::TimedOut(self.timeout)) };
        Ok(if !failed.is_empty() {
            SuiteOutcome::Failed(failed)
        } else if passed.is_empty() {
            SuiteOutcome::NoTestRun { clue: clue(&output) }
        } else if !status.success() {
            SuiteOutcome::Crashed(status)
        } else if finished && tests.get_or_init(|| self.tests_of(suite)).clone()?.is_subset(&passed) {
            SuiteOutcome::Passed(passed)
        } else {
            SuiteOutcome::Incomplete
        })
    }

    /// The names come from a run on the scenario's own code, which an agent never saw and so cannot print.
    fn tests_of(&self, suite: &str) -> Result<BTreeSet<String>> {
        let trusted = self.scenario.fixed("right").map_or_else(|| self.scenario.untouched(), Ok)?;
        let SuiteRun { status, transcript, .. } = self.run(suite, &trusted)?;
        if status.is_none() {
            return Err(
                Failure::new(format!("{suite} timed out on the scenario's own code")).help("allow the tests more time")
            );
        }
        Ok(&transcript.passed | &transcript.failed)
    }

    /// Each run has its own folder, so that code under one suite cannot rewrite the other.
    fn run(&self, suite: &str, workspace: &FileTree) -> Result<SuiteRun> {
        let folder = files::write_scratch(workspace)?;
        files::write(&self.scenario.oracle(), folder.path())?;
        let mut words = self.scenario.meta.test_command.iter().map(|word| word.replace(FILE_PLACEHOLDER, suite));
        let program = words.next().unwrap_or_default();
        let inherited = std::env::vars_os().filter(|(name, _)| is_inherited(&name.to_string_lossy().to_uppercase()));
        let mut command = Command::new(&program);
        command.args(words).current_dir(folder.path()).env_clear().envs(inherited).env("NO_COLOR", "1");
        let finished = process::run(&mut command, "", Instant::now() + self.timeout).map_err(|error| {
            let install = if program == "bun" { "run `npm install --global bun`" } else { "install it" };
            Failure::new(format!("cannot start `{program}`, which runs the tests of {}: {error}", self.scenario.name))
                .help(format!("{install}, or add its folder to PATH"))
        })?;
        let output = format!("{}\n{}", finished.stdout, finished.stderr);
        Ok(SuiteRun { status: finished.status, transcript: Transcript::read(&output, suite), output })
    }
}

fn is_inherited(name: &str) -> bool {
    INHERITED.contains(&name) || INHERITED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

fn clue(output: &str) -> Option<String> {
    output.lines().rfind(|line| line.to_lowercase().contains("error: ")).map(quotable)
}

/// A line of a child's output, made safe to show on a terminal.
pub fn quotable(line: &str) -> String {
    line.trim().replace(char::is_control, " ").chars().take(LONGEST_QUOTE).collect()
}

impl SuiteOutcome {
    pub fn passed(&self) -> bool {
        matches!(self, Self::Passed(_))
    }

    pub fn failed_a_test(&self) -> bool {
        matches!(self, Self::Failed(_))
    }
}

impl TrialScore {
    pub fn passed(&self) -> bool {
        self.feature.passed() && self.invariant.passed()
    }
}

impl Display for SuiteOutcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Passed(names) => write!(f, "pass ({})", counted(names.len(), "test")),
            Self::Failed(names) => {
                write!(f, "fail")?;
                names.iter().try_for_each(|name| write!(f, "\n  {}", quotable(name)))
            }
            Self::NoTestRun { clue: None } => write!(f, "fail (no test run)"),
            Self::NoTestRun { clue: Some(clue) } => write!(f, "fail (no test run)\n  {clue}"),
            Self::Incomplete => write!(f, "fail (not every test ran)"),
            Self::Crashed(status) => write!(f, "fail (crashed, {status})"),
            Self::TimedOut(timeout) => write!(f, "fail (timed out after {} s)", timeout.as_secs()),
            Self::Missing { path } => write!(f, "fail ({path} is missing or unreadable)"),
        }
    }
}

impl Display for TrialScore {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "feature:   {}\ninvariant: {}", self.feature, self.invariant)
    }
}
