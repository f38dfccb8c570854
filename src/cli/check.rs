use super::output::{Format, print_diff, print_findings, print_json, progress_bar};
use super::report;
use super::{Exit, JudgeFlags, cwd, print_error, warn};
use crate::analysis::text::counted;
use crate::review::branch::{Branch, Scope};
use crate::system::failure::Result;

/// Judge the comments that a branch adds
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 clean, 1 findings, 2 could not do the job.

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
    let mut scope = Scope::from_words(&cwd()?, &args.words)?;
    scope.paths.extend(args.paths);
    scope.staged = args.staged;
    let branch = Branch::find(&scope, &args.judge.overrides())?;
    let judge = crate::hosts::judge_at_terminal(&branch.project.settings)?;
    let bar = judge.as_model().is_some().then(|| progress_bar("Judging", branch.comment_count()));
    bar.iter().for_each(indicatif::ProgressBar::tick);
    let review = branch.judge(&*judge, "check", &|done| bar.iter().for_each(|bar| bar.set_position(done as u64)));
    drop(bar);
    warn(&review.warnings);

    let (mut summary, mut problems) = (review.summary(), review.problems());
    let findings = if args.fix {
        let fixed = review.write_fixes(args.staged);
        warn(fixed.warning.as_slice());
        problems.extend(fixed.problems);
        let next = if args.staged { "stage them with `git add`" } else { "`comment-judge last` lists the changes" };
        summary.extend((fixed.count > 0).then(|| format!("Fixed {}; {next}.\n", counted(fixed.count, "comment"))));
        fixed.left
    } else {
        review.findings()
    };
    if args.diff {
        print_diff(
            &review.fixes(|fix| report::diff::render(&fix.file.path, &fix.file.text, &fix.outcome.splices)).concat(),
        );
        print_error(&summary);
    } else if args.format == Format::Json {
        print_json(&review)?;
    }
    let format = if args.diff { Format::Json } else { args.format };
    print_findings(format, &findings, &review.branch.project.root, &summary, &problems)?;
    Ok(Exit::from_results(&findings, &problems))
}
