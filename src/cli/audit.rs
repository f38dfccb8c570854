use std::io::IsTerminal;

use super::findings::{FindingFlags, Format, Reviewed};
use super::output::{TerminalProgress, agrees, print_json};
use super::{Exit, JudgeFlags, cwd, print_error, warn};
use crate::features::audit::{Audit, AuditOptions, AuditRequest, MAX_CALLS_UNASKED};
use crate::system::failure::{Failure, Result};

/// Review every comment in some files, old ones too
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 clean, 1 findings, 2 could not do the job.

Examples:
  comment-judge audit                          changed, untracked and this branch's files
  comment-judge audit src --fix                apply the safe deletions and updates under src/
  comment-judge audit --all --statistics       count the findings of each rule
  comment-judge audit --all --backend claude   also judge what each comment means")]
pub struct Args {
    /// Files or folders [default: the changed files]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Audit the whole repository
    #[arg(long)]
    all: bool,
    /// Make more than 50 model calls without asking
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    findings: FindingFlags,
    #[command(flatten)]
    judge: JudgeFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let flags = &args.findings;
    flags.validate()?;
    let request = AuditRequest { cwd: cwd()?, paths: args.paths, all: args.all };
    let audit = Audit::find(&request, &args.judge.overrides().with_flag("unsafeFixes", flags.unsafe_fixes))?;
    let (project, progress) = (&audit.project, TerminalProgress::new());
    let consent = |cost: &str| if args.yes { Ok(()) } else { progress.suspend(|| confirm(cost)) };
    let (fixing, lists_comments) = (flags.fixing(), flags.lists_comments());
    let options =
        AuditOptions { fixing, lists_comments, selected: &flags.select, progress: &progress, consent: &consent };
    let audited = audit.run(&flags.judge(project)?, &options);
    drop(progress);
    let mut audited = audited?;

    warn(&audited.warnings);
    if let Some(fixed) = flags.write_fixes("audit", project, &audited.documents, &mut audited.review) {
        audited.problems.extend(fixed.failures.iter().map(Failure::one_line));
        audited.warnings.extend(fixed.warnings.iter().cloned());
        audited.fixed = Some(fixed);
    }
    warn(audited.log());
    if flags.format == Format::Json {
        print_json(&audited.to_json())?;
    }
    let (report, reviewed) =
        (audited.report(), Reviewed { project, documents: &audited.documents, review: &audited.review });
    flags.print(reviewed, &report, &audited.summary(), &audited.problems)?;
    Ok(Exit::from_results(report.has_errors(), &audited.problems))
}

fn confirm(cost: &str) -> Result<()> {
    if !std::io::stdin().is_terminal() {
        print_error(&format!("{cost}\n"));
    } else if agrees(&format!("{cost} Go on?")) {
        return Ok(());
    }
    Err(Failure::new(format!("more than {MAX_CALLS_UNASKED} model calls need your consent; nothing was sent"))
        .help("add --yes, name fewer paths, or use --backend builtin"))
}
