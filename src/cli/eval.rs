use std::path::PathBuf;

use super::output::{TerminalProgress, TextOrJson, print_json, print_problems};
use super::{Exit, JudgeFlags, print, print_error};
use crate::features::changes::undo;
use crate::features::eval::cases::{self, EvalCase};
use crate::features::eval::offline;
use crate::features::eval::score::Score;
use crate::fix::Action;
use crate::models::{Judge, ModelJudge};
use crate::project::settings::Settings;
use crate::system::failure::{Failure, Result};
use crate::text::counted;
use crate::text::escape::printable;

/// Replay labelled cases, and count the reasons lost and the noise caught
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "\
Exit status: 0 when 99% of reasons are kept and 75% of noise is caught, 1 when not, 2 when a case is unjudged.

Examples:
  comment-judge eval --held-out                    the built-in judge on cases it was not tuned on
  comment-judge eval --backend claude --trials 3   a model, and how stable it is
  comment-judge eval --requests ask.jsonl          write the requests, answer them anywhere, then
  comment-judge eval --replies answers.jsonl       score the answers"
)]
pub struct EvalArgs {
    #[command(subcommand)]
    command: Option<EvalCommand>,
    /// JSON Lines files of cases [default: the built-in tuning set]
    #[arg(value_name = "CASES")]
    files: Vec<PathBuf>,
    /// Use the built-in held-out set, and list no misses
    #[arg(long, conflicts_with = "files")]
    held_out: bool,
    /// Judge every case this many times
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    trials: u16,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    /// Write the exact model requests to this file, and ask no judge
    #[arg(long, value_name = "FILE", conflicts_with_all = ["replies", "trials"])]
    requests: Option<PathBuf>,
    /// Score this file's answers to those requests: one {"id", "reply"} a line
    #[arg(long, value_name = "FILE", conflicts_with = "trials")]
    replies: Option<PathBuf>,
    #[command(flatten)]
    judge: JudgeFlags,
}

#[derive(clap::Subcommand)]
enum EvalCommand {
    /// Turn a change that `last` lists into a case
    #[command(after_help = "\
The case holds a few lines of your code. Read it before you share it.

Example:
  comment-judge eval add 3f9a01c2 --to cases.jsonl")]
    Add {
        /// From `comment-judge last`
        id: String,
        /// The verdicts that would have been right
        #[arg(long, value_delimiter = ',', default_value = "keep", value_parser = action, value_name = "keep|remove|rewrite")]
        accept: Vec<Action>,
        /// Append to this file instead of printing
        #[arg(long, value_name = "FILE")]
        to: Option<PathBuf>,
    },
}

fn action(name: &str) -> Result<Action, &'static str> {
    serde_json::from_value(name.into()).map_err(|_| "a verdict is keep, remove or rewrite")
}

pub fn run(args: EvalArgs) -> Result<Exit> {
    if let Some(EvalCommand::Add { id, accept, to }) = args.command {
        return add(&id, &accept, to);
    }
    let cases = args.cases()?;
    let settings = Settings { cache: false, ..args.judge.settings()? };
    if let Some(path) = &args.requests {
        if args.files.iter().any(|file| file.canonicalize().ok() == path.canonicalize().ok()) {
            return Err(Failure::file("write", path, "it holds the cases").help("give --requests a new file"));
        }
        let written = counted(offline::write_requests(&cases::groups(&cases, &settings), path)?, "request");
        print_error(&format!("Wrote {written} to {}; score the answers with --replies.\n", path.display()));
        return Ok(Exit::Clean);
    }
    let score = args.score(&cases, &settings)?;
    match args.format {
        TextOrJson::Json => print_json(&score)?,
        TextOrJson::Text => print(&score.text()),
    }
    print_problems(&score.failures);
    if args.files.is_empty() && !args.held_out && score.judge == "builtin" {
        print_error("note: the built-in judge was tuned on these cases; --held-out gives a fair figure\n");
    }
    if score.unjudged > 0 {
        return Err(Failure::new(format!(
            "{} missing, so the figures are partial",
            counted(score.unjudged, "verdict")
        )));
    }
    Ok(if score.meets_bar { Exit::Clean } else { Exit::Findings })
}

impl EvalArgs {
    fn cases(&self) -> Result<Vec<EvalCase>> {
        if self.files.is_empty() {
            return if self.held_out { cases::held_out() } else { cases::tuning() };
        }
        let mut all = Vec::new();
        for file in &self.files {
            all.extend(cases::read(file)?);
        }
        Ok(all)
    }

    fn score(&self, cases: &[EvalCase], settings: &Settings) -> Result<Score> {
        let judge = match &self.replies {
            Some(path) => Judge::Model(ModelJudge::uncached(
                offline::read_replies(&cases::groups(cases, settings), path)?,
                settings,
            )),
            None => crate::hosts::judge_at_terminal(settings)?,
        };
        let trials = usize::from(self.trials);
        let mut score = Score::measure(cases, settings, &judge, trials, &TerminalProgress::new());
        if let Some(path) = &self.replies {
            score.judge = format!("the replies in {}", path.display());
            score.latency_ms.clear();
        }
        if self.held_out {
            score.misses.clear();
        }
        Ok(score)
    }
}

fn add(id: &str, accept: &[Action], to: Option<PathBuf>) -> Result<Exit> {
    let labels = cases::from_journal(&undo::entry(id)?, accept)?;
    match to {
        Some(path) => {
            let added = counted(cases::append(&path, &labels)?, "new case");
            print(&printable(&format!("Added {added} to {}.\n", path.display())));
        }
        None => print(&printable(&cases::as_lines(&labels)?)),
    }
    Ok(Exit::Clean)
}
