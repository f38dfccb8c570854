//! The command line: one file a command.

mod audit;
mod bench;
mod chat;
mod check;
mod completions;
mod doctor;
mod eval;
mod explain;
mod findings;
mod flags;
mod groups;
mod guard;
mod hook;
mod init;
mod interactive;
mod keep;
mod last;
mod lsp;
mod output;
mod policy;
mod stats;
mod undo;
mod verify;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::flags::JudgeFlags;
use self::output::{print, print_error, warn};
use crate::system::failure::{Failure, Result};
use crate::system::trace;

/// Keeps, removes or rewrites the comments that a change adds.
#[derive(Parser)]
#[command(name = "comment-judge", version, after_help = "Example:\n  comment-judge init && comment-judge doctor")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Say on standard error why a file or comment was skipped
    #[arg(long, short, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a run makes exactly one")]
enum Command {
    Check(check::Args),
    Verify(verify::Args),
    Explain(explain::ExplainArgs),
    Init(init::InitArgs),
    Doctor(doctor::DoctorArgs),
    Hook(hook::HookArgs),
    Bench(bench::BenchArgs),
    Audit(audit::Args),
    Policy(policy::PolicyArgs),
    Chat(chat::ChatArgs),
    Guard(guard::GuardArgs),
    Eval(eval::EvalArgs),
    Stats(stats::StatsArgs),
    Last(last::LastArgs),
    Undo(undo::Args),
    Keep(keep::Args),
    Lsp(lsp::Args),
    Completions(completions::CompletionsArgs),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Clean = 0,
    Findings = 1,
    Failed = 2,
}

impl Exit {
    fn from_results(has_errors: bool, problems: &[String]) -> Self {
        match (has_errors, problems) {
            (false, []) => Self::Clean,
            (true, []) => Self::Findings,
            _ => Self::Failed,
        }
    }
}

/// Gives the exit status.
pub fn main(args: Vec<OsString>) -> u8 {
    let exit = match hook::invoked_for(&args) {
        Some(host) => {
            trace::start(args.iter().any(|arg| arg == "--verbose" || arg == "-v"));
            hook::run(host)
        }
        None => run(&args).unwrap_or_else(|failure| {
            print_error(&format!("error: {failure}\n"));
            Exit::Failed
        }),
    };
    // Nothing else flushes it when we run inside the addon.
    let _ = std::io::stdout().flush();
    exit as u8
}

fn run(typed: &[OsString]) -> Result<Exit> {
    let matches = groups::with_grouped_help(Cli::command()).get_matches_from(typed);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    trace::start(cli.verbose);
    match cli.command {
        Command::Init(args) => init::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Completions(args) => Ok(completions::run(args)),
        Command::Hook(args) => Ok(hook::host_named(args.host.as_ref()).map_or(Exit::Clean, hook::run)),
        Command::Check(args) => check::run(args, typed),
        Command::Verify(args) => verify::run(args),
        Command::Explain(args) => Ok(explain::run(args)),
        Command::Bench(args) => bench::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Policy(args) => policy::run(args),
        Command::Chat(args) => chat::run(args),
        Command::Guard(args) => guard::run(args),
        Command::Eval(args) => eval::run(args),
        Command::Stats(args) => stats::run(args),
        Command::Last(args) => last::run(args),
        Command::Undo(args) => undo::run(args),
        Command::Keep(args) => keep::run(args),
        Command::Lsp(args) => lsp::run(args),
    }
}

fn cwd() -> Result<PathBuf> {
    std::env::current_dir().map_err(|error| Failure::new(format!("cannot read the working directory: {error}")))
}
