use std::io::IsTerminal;

use super::output::{Format, TerminalProgress, print_findings, print_json};
use super::{Exit, JudgeFlags, cwd, print_error, warn};
use crate::features::audit::{Audit, AuditOptions, AuditRequest, MAX_CALLS_UNASKED};
use crate::hosts;
use crate::system::failure::{Failure, Result};

/// Review every comment in some files, old ones too
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 clean, 1 findings, 2 could not do the job.

Examples:
  comment-judge audit                          changed, untracked and this branch's files
  comment-judge audit src --fix                apply the safe deletions and updates under src/
  comment-judge audit --all --backend claude   also judge what each comment means")]
pub struct Args {
    /// Files or folders [default: the changed files]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Audit the whole repository
    #[arg(long)]
    all: bool,
    /// Write the safe deletions and updates into the working tree
    #[arg(long)]
    fix: bool,
    /// With --fix, also write the fixes that we cannot show to be harmless
    #[arg(long)]
    unsafe_fixes: bool,
    /// Make more than 50 model calls without asking
    #[arg(long, short)]
    yes: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    judge: JudgeFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let request = AuditRequest { cwd: cwd()?, paths: args.paths, all: args.all };
    let audit = Audit::find(&request, &args.judge.overrides().with_flag("unsafeFixes", args.unsafe_fixes))?;
    let judge = hosts::judge_at_terminal(&audit.project.settings)?;
    let progress = TerminalProgress::new();
    let consent = |cost: &str| if args.yes { Ok(()) } else { progress.suspend(|| confirm(cost)) };
    let lists_comments = args.format == Format::Json;
    let audited =
        audit.run(&judge, &AuditOptions { fix: args.fix, lists_comments, progress: &progress, consent: &consent });
    drop(progress);
    let audited = audited?;

    warn(&audited.warnings);
    if args.format == Format::Json {
        print_json(&audited.to_json())?;
    }
    let report = audited.report();
    print_findings(args.format, &report, &audit.project.root, &audited.summary(), &audited.problems)?;
    Ok(Exit::from_results(report.has_errors(), &audited.problems))
}

fn confirm(cost: &str) -> Result<()> {
    let mut answer = String::new();
    if std::io::stdin().is_terminal() {
        print_error(&format!("{cost} Go on? [y/N] "));
        let _ = std::io::stdin().read_line(&mut answer);
    } else {
        print_error(&format!("{cost}\n"));
    }
    if matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
        return Ok(());
    }
    Err(Failure::new(format!("more than {MAX_CALLS_UNASKED} model calls need your consent; nothing was sent"))
        .help("add --yes, name fewer paths, or use --backend builtin"))
}
