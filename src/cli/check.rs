use std::ffi::OsString;

use super::findings::{FindingFlags, Format, Reviewed};
use super::output::{TerminalProgress, path_from_here, print_json};
use super::{Exit, JudgeFlags, cwd, print_error, warn};
use crate::features::check::{Branch, BranchRequest, Purpose};
use crate::report::next::Reruns;
use crate::report::{self, Report};
use crate::system::failure::{Failure, Result};
use crate::text::counted;

/// Judge the comments that a branch adds
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 clean, 1 findings that are errors, 2 could not do the job.

Examples:
  comment-judge check                  everything since the default branch
  comment-judge check HEAD src --fix   fix uncommitted comments under src/
  comment-judge check --interactive    decide on each finding
  comment-judge check --staged HEAD    what the next commit adds")]
pub struct Args {
    /// The base, if any, then files or folders
    #[arg(value_name = "REF|PATH")]
    words: Vec<String>,
    /// Files or folders, even if named like a ref
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<String>,
    /// Read the index instead of the working tree
    #[arg(long, conflicts_with = "interactive")]
    staged: bool,
    #[command(flatten)]
    findings: FindingFlags,
    #[command(flatten)]
    judge: JudgeFlags,
}

/// `typed` is the whole command line.
pub fn run(args: Args, typed: &[OsString]) -> Result<Exit> {
    let flags = &args.findings;
    flags.validate()?;
    let mut request = BranchRequest::from_words(&cwd()?, &args.words)?;
    request.paths.extend(args.paths);
    request.staged = args.staged;
    let branch = Branch::find(&request, &args.judge.overrides().with_flag("unsafeFixes", flags.unsafe_fixes))?;
    let (project, progress) = (&branch.project, TerminalProgress::new());
    let (fixing, lists_comments) = (flags.fixing(), flags.lists_comments());
    let purpose = Purpose { by: "check", fixing, lists_comments, selected: &flags.select, progress: &progress };
    let mut checked = branch.check(&flags.judge(project)?, purpose);
    drop(progress);
    warn(&checked.warnings);

    let (mut summary, mut problems) = (checked.summary(), checked.problems());
    if args.staged && flags.fix {
        problems.extend(checked.leave_files_with_unstaged_changes().iter().map(Failure::one_line));
    }
    let fixed = flags.write_fixes("check", project, &checked.documents, &mut checked.review);
    warn(checked.log(fixed.as_ref()));
    // The JSON gives the lines as they were judged, also after a fix.
    if flags.format == Format::Json {
        print_json(&checked.to_json())?;
    }
    if let Some(fixed) = &fixed {
        // The counts are of what was judged, and the person has just been through that.
        if flags.interactive {
            summary.clear();
        }
        problems.extend(fixed.failures.iter().map(Failure::one_line));
        if let count @ 1.. = fixed.count() {
            let next = if args.staged { "stage them with `git add`" } else { "`comment-judge last` lists the changes" };
            summary += &format!("Fixed {}; {next}.\n", counted(count, "comment"));
        } else if flags.interactive {
            summary += "No comment was changed.\n";
        }
    }
    let report = match &fixed {
        Some(fixed) => Report { findings: fixed.left.iter().collect(), is_after_fixing: true },
        None => checked.report(),
    };
    let host = report.findings.iter().any(|finding| finding.lacks_wording()).then(crate::hosts::installed_backend);
    let reruns = Reruns {
        fixing: (fixed.is_none() && checked.has_fixable_error()).then(|| rerun(typed, &["--format"], &["--fix"])),
        takes_unsafe_fixes: project.settings.unsafe_fixes,
        wording: host.flatten().map(|name| rerun(typed, &["--format", "--backend"], &["--backend", name, "--fix"])),
    };
    if !flags.diff {
        summary += &report::next::render(&report, &reruns, &path_from_here(&project.root));
    }
    let reviewed = Reviewed { project, documents: &checked.documents, review: &checked.review };
    flags.print(reviewed, &report, &summary, &problems)?;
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
    words.retain(|word| !["--fix", "--diff", "--interactive", "-i", "--statistics"].contains(&word.as_str()));
    words.into_iter().chain(added.iter().map(|word| (*word).to_owned())).chain(paths).collect()
}
