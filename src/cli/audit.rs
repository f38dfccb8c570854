use std::io::IsTerminal;

use super::output::{Format, print_findings, print_json, progress_bar};
use super::{Exit, JudgeFlags, cwd, print_error, warn};
use crate::features::audit::{Audit, AuditRequest, MOST_CALLS_UNASKED};
use crate::hosts;
use crate::judge::Waiting;
use crate::review::finding::Finding;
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
    /// Make more than 50 model calls without asking
    #[arg(long, short)]
    yes: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    judge: JudgeFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut audit =
        Audit::find(&AuditRequest { cwd: cwd()?, paths: args.paths, all: args.all }, &args.judge.overrides())?;
    let judge = hosts::judge_at_terminal(&audit.project.settings)?;
    let questions = audit.questions(&*judge);
    if questions.calls() > MOST_CALLS_UNASKED && !args.yes {
        confirm(&questions.cost())?;
    }
    let bar = (questions.calls() > 0).then(|| progress_bar("Auditing", questions.comments()));
    bar.iter().for_each(indicatif::ProgressBar::tick);
    questions.ask(Waiting::Person { progress: &|done| bar.iter().for_each(|bar| bar.set_position(done as u64)) });
    drop(bar);
    if args.fix {
        audit.fix();
    }
    warn(&audit.warnings);
    if args.format == Format::Json {
        print_json(&audit.to_json())?;
    }
    let findings = audit.findings();
    print_findings(args.format, &findings, &audit.project.root, &audit.summary(), &audit.problems)?;
    Ok(Exit::from_results(findings.iter().any(Finding::is_error), &audit.problems))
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
    Err(Failure::new(format!("more than {MOST_CALLS_UNASKED} model calls need your consent; nothing was sent"))
        .help("add --yes, name fewer paths, or use --backend builtin"))
}
