use std::ffi::OsString;

use super::output::{Format, TerminalProgress, path_from_here, print_diff, print_findings, print_json};
use super::{Exit, JudgeFlags, cwd, print_error, warn};
use crate::engine::Fixing;
use crate::features::check::{Branch, BranchRequest, Purpose};
use crate::project::fixing;
use crate::project::journal::Author;
use crate::report::next::Reruns;
use crate::report::{self, Report};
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
    /// Write the safe fixes into the working tree
    #[arg(long, conflicts_with = "diff")]
    fix: bool,
    /// With --fix, also write the fixes that we cannot show to be harmless
    #[arg(long)]
    unsafe_fixes: bool,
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
    let branch = Branch::find(&request, &args.judge.overrides().with_flag("unsafeFixes", args.unsafe_fixes))?;
    let judge = crate::hosts::judge_at_terminal(&branch.project.settings)?;
    let lists_comments = args.format == Format::Json;
    let fixing = Fixing::for_report(args.fix || args.diff, lists_comments);
    let checked =
        branch.check(&judge, Purpose { by: "check", fixing, lists_comments, progress: &TerminalProgress::new() });
    warn(&checked.warnings);

    let (root, mut summary, mut problems) = (&branch.project.root, checked.summary(), checked.problems());
    // The JSON gives the lines as they were judged, so it comes before any fix.
    if args.format == Format::Json {
        print_json(&checked.to_json())?;
    }
    let fixed = args.fix.then(|| fixing::write(root, Author::command("check"), &checked.documents, &checked.review));
    if let Some(fixed) = &fixed {
        warn(&fixed.warnings);
        for failure in fixed.failures.iter().cloned() {
            let failure = if args.staged { failure.help("stage or stash its other changes first") } else { failure };
            problems.push(failure.one_line());
        }
        if let count @ 1.. = fixed.count() {
            let next = if args.staged { "stage them with `git add`" } else { "`comment-judge last` lists the changes" };
            summary += &format!("Fixed {}; {next}.\n", counted(count, "comment"));
        }
    }
    if args.diff {
        print_diff(&checked.diff());
        print_error(&summary);
    }
    let report = match &fixed {
        Some(fixed) => Report { findings: fixed.left.iter().collect(), is_after_fixing: true },
        None => checked.report(),
    };
    let host = report.findings.iter().any(|finding| finding.lacks_wording()).then(crate::hosts::installed_backend);
    let reruns = Reruns {
        fixing: (!args.fix && checked.has_fixable_error()).then(|| rerun(typed, &["--format"], &["--fix"])),
        wording: host.flatten().map(|name| rerun(typed, &["--format", "--backend"], &["--backend", name, "--fix"])),
    };
    summary += &report::next::render(&report, &reruns, &path_from_here(root)?);
    print_findings(if args.diff { Format::Json } else { args.format }, &report, root, &summary, &problems)?;
    print_error(&checked.how_to_share(&request.cwd).unwrap_or_default());
    Ok(Exit::from_results(report.has_errors(), &problems))
}

/// The typed command for a person to run, without the `dropped` flags and their values. Every other flag may decide
/// what is found.
fn rerun(typed: &[OsString], dropped: &[&str], added: &[&str]) -> Vec<String> {
    let mut words: Vec<String> = typed.iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let paths = words.split_off(words.iter().position(|word| word == "--").unwrap_or(words.len()));
    for flag in dropped {
        if let Some(at) = words.iter().position(|word| word == flag) {
            words.drain(at..at + 2);
        }
        words.retain(|word| !word.starts_with(&format!("{flag}=")));
    }
    words.retain(|word| word != "--fix" && word != "--diff");
    words.into_iter().chain(added.iter().map(|word| (*word).to_owned())).chain(paths).collect()
}
