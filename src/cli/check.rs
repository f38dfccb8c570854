use super::output::{Format, print_diff, print_findings, print_json, progress_bar};
use super::report;
use super::{Exit, JudgeFlags, cwd, print_error, warn};
use crate::analysis::text::counted;
use crate::judge::Waiting;
use crate::review::branch::{Branch, BranchRequest};
use crate::review::finding::Finding;
use crate::system::failure::Result;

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

pub fn run(args: Args) -> Result<Exit> {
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
        let fixed = branch.review.write_fixes(&branch.project, "check");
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
    print_findings(format, &findings, &branch.project.root, &summary, &problems)?;
    print_error(&branch.how_to_share(&request.cwd).unwrap_or_default());
    Ok(Exit::from_results(findings.iter().any(Finding::is_error), &problems))
}
