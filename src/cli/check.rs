use std::ffi::OsString;

use super::output::{Format, path_from_here, print_diff, print_findings, print_json, progress_bar};
use super::{Exit, JudgeFlags, cwd, print_error, warn};
use crate::judge::Waiting;
use crate::project::journal::Author;
use crate::report;
use crate::review::branch::{Branch, BranchRequest};
use crate::review::finding::Finding;
use crate::system::failure::Result;
use crate::text::counted;

/// Judge the comments that a branch adds
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 clean, 1 findings that are errors, 2 could not do the job.

Examples:
  comment-judge check                  everything since the default branch
  comment-judge check HEAD src --fix   fix uncommitted comments under src/
  comment-judge check --staged HEAD    what the next commit adds")]
pub struct Args {
    /// The base, if any, then files or folders
    #[arg(value_name = "REF|PATH")]
    words: Vec<String>,
    /// Files or folders, even if named like a ref
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<String>,
    /// Read the index instead of the working tree
    #[arg(long)]
    staged: bool,
    /// Write the verdicts into the working tree
    #[arg(long, conflicts_with = "diff")]
    fix: bool,
    /// Print what --fix would change, as a patch
    #[arg(long, conflicts_with = "format")]
    diff: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    judge: JudgeFlags,
}

/// `typed` is the whole command line.
pub fn run(args: Args, typed: &[OsString]) -> Result<Exit> {
    let mut request = BranchRequest::from_words(&cwd()?, &args.words)?;
    request.paths.extend(args.paths);
    request.staged = args.staged;
    let mut branch = Branch::find(&request, &args.judge.overrides())?;
    let judge = crate::hosts::judge_at_terminal(&branch.project.settings)?;
    let bar = judge.as_model().map(|_| progress_bar("Judging", branch.review.comments().count()));
    bar.iter().for_each(indicatif::ProgressBar::tick);
    let progress = |done: usize| bar.iter().for_each(|bar| bar.set_position(done as u64));
    branch.judge(&*judge, "check", Waiting::Person { progress: &progress });
    drop(bar);
    warn(&branch.warnings);

    let (mut summary, mut problems) = (branch.summary(), branch.problems());
    // The JSON gives the lines as they were judged, so it comes before any fix.
    if args.format == Format::Json {
        print_json(&branch)?;
    }
    if args.fix {
        let fixed = branch.review.write_fixes(&branch.project, Author::command("check"));
        for failure in fixed.failures {
            let failure = if args.staged { failure.help("stage or stash its other changes first") } else { failure };
            problems.push(failure.one_line());
        }
        if fixed.count > 0 {
            let next = if args.staged { "stage them with `git add`" } else { "`comment-judge last` lists the changes" };
            summary += &format!("Fixed {}; {next}.\n", counted(fixed.count, "comment"));
        }
    }
    if args.diff {
        let mut diff = String::new();
        for fix in branch.review.prove(&branch.project) {
            let file = &branch.review.files[fix.file];
            diff += &report::diff::render(&file.path, &file.text, &fix.rewritten.splices);
        }
        print_diff(&diff);
        print_error(&summary);
    }
    let (format, findings) = (if args.diff { Format::Json } else { args.format }, branch.findings());
    let fixing = (!args.fix && branch.has_fixable_error()).then(|| with_fix(typed));
    summary += &report::next::render(&findings, fixing.as_deref(), &path_from_here(&branch.project.root)?);
    print_findings(format, &findings, &branch.project.root, &summary, &problems)?;
    print_error(&branch.how_to_share(&request.cwd).unwrap_or_default());
    Ok(Exit::from_results(findings.iter().any(Finding::is_error), &problems))
}

/// Drops `--format`, since a person will run it. Every other flag may decide what is found.
fn with_fix(typed: &[OsString]) -> Vec<String> {
    let mut words: Vec<String> = typed.iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let paths = words.split_off(words.iter().position(|word| word == "--").unwrap_or(words.len()));
    if let Some(at) = words.iter().position(|word| word == "--format") {
        words.drain(at..at + 2);
    }
    words.retain(|word| !word.starts_with("--format="));
    [words, vec!["--fix".to_owned()], paths].concat()
}
