//! What `check` and `audit` share: choosing findings, acting on them and printing them.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::interactive;
use super::output::{
    path_from_here, print, print_diff, print_error, print_json, print_problems, print_styled, wants_colour, warn,
};
use crate::engine::{Fixing, Review};
use crate::models::Judge;
use crate::project::Project;
use crate::project::fixing::{self, Fixed};
use crate::project::journal::Author;
use crate::report::suggestions::Suggestions;
use crate::report::{self, Report};
use crate::rules::Rule;
use crate::syntax::Documents;
use crate::system::failure::{Failure, Result};

/// A report of this many findings ends with its counts by rule.
const LONG_REPORT: usize = 10;
/// The whole text of a large report would take more memory than its review.
const RENDERED_AT_ONCE: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Short,
    Json,
    Sarif,
    Github,
    Rdjson,
}

#[derive(clap::Args)]
pub struct FindingFlags {
    /// Write the safe fixes into the working tree
    #[arg(long, conflicts_with = "diff")]
    pub fix: bool,
    /// With --fix, also write the fixes that we cannot show to be harmless
    #[arg(long)]
    pub unsafe_fixes: bool,
    /// Print what --fix would change, as a patch
    #[arg(long, conflicts_with = "format")]
    pub diff: bool,
    /// Go through the findings one by one, as `git add -p` does
    #[arg(long, short, conflicts_with_all = ["fix", "diff", "format", "statistics"])]
    pub interactive: bool,
    /// Report and fix only these rules
    #[arg(long, value_name = "RULE,…", value_delimiter = ',', hide_possible_values = true, value_parser = rule_parser())]
    pub select: Vec<Rule>,
    /// Show only errors
    #[arg(long, short)]
    quiet: bool,
    /// Show only a count for each rule
    #[arg(long, conflicts_with_all = ["diff", "format"])]
    statistics: bool,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Also append the findings to this file, as Markdown
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
}

/// A review, with the texts that it was made of.
#[derive(Clone, Copy)]
pub struct Reviewed<'a> {
    pub project: &'a Project,
    pub documents: &'a Documents<'a>,
    pub review: &'a Review,
}

fn rule_parser() -> impl TypedValueParser<Value = Rule> {
    PossibleValuesParser::new(Rule::all().map(Rule::name)).try_map(|name| name.parse::<Rule>())
}

impl FindingFlags {
    /// Fails before any work is done, or any model is paid.
    pub fn validate(&self) -> Result<()> {
        if self.quiet && self.format == Format::Json {
            return Err(Failure::new("--quiet does not apply to JSON, which lists every comment")
                .help("filter it by `severity`, or choose another format"));
        }
        if self.interactive { interactive::require_terminal() } else { Ok(()) }
    }

    /// No model is asked where it could find nothing that is selected.
    pub fn judge(&self, project: &Project) -> Result<Judge> {
        let is_judged = |rule: &Rule| rule.is_about_wording() || *rule == Rule::Meaning;
        let needs_judge = self.select.is_empty() || self.select.iter().any(is_judged);
        if needs_judge { crate::hosts::judge_at_terminal(&project.settings) } else { Ok(Judge::Builtin) }
    }

    pub fn lists_comments(&self) -> bool {
        self.format == Format::Json || self.interactive
    }

    pub fn fixing(&self) -> Fixing {
        Fixing::for_report(self.fix || self.diff, self.lists_comments())
    }

    /// Writes what `--fix` or the person chooses. `None` where neither was asked for.
    pub fn write_fixes(
        &self,
        command: &'static str,
        project: &Project,
        documents: &Documents,
        review: &mut Review,
    ) -> Option<Fixed> {
        if self.interactive {
            interactive::choose(project, documents, review, self.quiet);
        }
        let write = || fixing::write(&project.root, Author::command(command), documents, review);
        (self.fix || self.interactive).then(write).inspect(|fixed| warn(&fixed.warnings))
    }

    /// Prints any format but JSON, whose shape is each command's own. `problems` kept the run from being whole.
    pub fn print(&self, reviewed: Reviewed, report: &Report, summary: &str, problems: &[String]) -> Result<()> {
        let Reviewed { project, documents, review } = reviewed;
        let shown = report.findings.iter().copied().filter(|finding| !self.quiet || finding.is_error());
        let report = &Report { findings: shown.collect(), ..*report };
        let shown_path = path_from_here(&project.root);
        // After a fix, the review's lines are no longer those of the files.
        let suggestions =
            || if report.is_after_fixing { Suggestions::default() } else { Suggestions::new(documents, review) };
        match self.format {
            _ if self.diff => {
                print_diff(&report::diff::of_review(documents, review));
                print_error(summary);
            }
            Format::Text => {
                match report.is_after_fixing {
                    _ if self.statistics || self.interactive || report.findings.is_empty() => {}
                    true => print(&(report::short::render(report, &shown_path) + "\n")),
                    false => {
                        for part in report.errors_first().chunks(RENDERED_AT_ONCE) {
                            let part = Report { findings: part.to_vec(), ..*report };
                            print_styled(&report::text::render(&part, wants_colour(), &shown_path));
                        }
                    }
                }
                let has_counts = self.statistics || self.interactive || report.findings.len() >= LONG_REPORT;
                let counts = if has_counts { report::statistics::render(report) } else { String::new() };
                print_styled(&(counts + summary));
            }
            Format::Short => {
                print(&report::short::render(report, &shown_path));
                print_error(summary);
            }
            Format::Github => print(&(report::github::render(report) + summary)),
            Format::Sarif => {
                print(&report::sarif::render(report, &suggestions(), problems));
                warn(report::sarif::cut_warning(report).as_slice());
            }
            Format::Rdjson => print_json(&report::rdjson::render(report, &suggestions()))?,
            Format::Json => {}
        }
        print_problems(problems);
        self.summary.as_ref().map_or(Ok(()), |file| append(file, &report::markdown::render(report, problems)))
    }
}

fn append(file: &Path, text: &str) -> Result<()> {
    let opened = std::fs::File::options().create(true).append(true).open(file);
    opened.and_then(|mut opened| opened.write_all(text.as_bytes())).map_err(|error| {
        Failure::new(format!("cannot write the summary to {}: {error}", file.display()))
            .help("give --summary a file in a folder that exists")
    })
}
