use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::{Subcommand, value_parser};
use indicatif::ProgressBar;

use super::output::TextOrJson;
use super::{Exit, JudgeFlags, print, print_error};
use crate::features::api;
use crate::features::bench::{self, Agent, Catalog, Scorer, Sweep, SweepEvent, TreatmentJudge};
use crate::system::failure::{Failure, Result};

const TEST_SECONDS: &str = "15";

const OVERVIEW: &str = "\
A scenario is a folder:
  meta.toml                 description, trap, invariant, agent_visible, editable, test_command
  task.md                   what the agent is asked to do
  treatments/<name>/…       the same code under different comments
  oracle/feature.*          hidden tests of the task
  oracle/invariant.*        hidden tests of the rule that the task does not mention
  fixes/{right,tempting}/…  the two edits that `validate` tries

Example:
  comment-judge bench prep refund_window_branch human_why_inline --out work
  comment-judge bench score refund_window_branch work";

const RUN_HELP: &str = "\
The agent starts in a scratch copy of the workspace. It gets the task on standard input, in the file
$BENCH_TASK_FILE and in $BENCH_TASK. Run the same command again to resume, or to add trials.

Example:
  comment-judge bench run --agent 'claude -p --permission-mode acceptEdits' --trials 10";

/// Measure whether comments steer an agent
#[derive(clap::Args)]
#[command(after_help = OVERVIEW)]
pub struct BenchArgs {
    /// Use the scenarios in this folder, not the built-in ones
    #[arg(long, global = true, value_name = "DIR")]
    scenarios: Option<PathBuf>,
    #[command(subcommand)]
    action: BenchCommand,
}

#[derive(Subcommand)]
enum BenchCommand {
    /// List the scenarios and their treatments
    #[command(after_help = "Example:\n  comment-judge bench list --scenarios ../comment-bench")]
    List,
    /// Write a workspace for an agent to edit
    #[command(after_help = "Example:\n  comment-judge bench prep refund_window_branch human_why_inline --out work")]
    Prep {
        /// A name from `bench list`
        scenario: String,
        /// Which comments the code carries
        treatment: String,
        /// A new or empty folder
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Run the hidden tests on an edited workspace; exit 0 only if feature and invariant both pass
    #[command(after_help = "Example:\n  comment-judge bench score refund_window_branch work")]
    Score {
        /// The scenario that the workspace was prepared from
        scenario: String,
        /// The workspace; only its editable files are read
        dir: PathBuf,
        /// Time allowed for each of the two test files
        #[arg(long, value_name = "SECONDS", default_value = TEST_SECONDS, value_parser = seconds)]
        timeout: Duration,
    },
    /// Run an agent on every scenario and treatment, and report pass rates
    #[command(after_help = RUN_HELP)]
    Run(Box<RunArgs>),
    /// Prove that scenarios measure what they claim to
    #[command(after_help = "Example:\n  comment-judge bench validate --scenarios my-scenarios")]
    Validate {
        /// Only these scenarios
        scenario: Vec<String>,
        /// Time allowed for each run of a test file
        #[arg(long, value_name = "SECONDS", default_value = TEST_SECONDS, value_parser = seconds)]
        timeout: Duration,
    },
}

#[derive(clap::Args)]
struct RunArgs {
    /// Only these scenarios
    scenario: Vec<String>,
    /// Shell command that starts the agent
    #[arg(long, value_name = "COMMAND", value_parser = NonEmptyStringValueParser::new())]
    agent: String,
    /// Trials for each scenario and treatment
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(1..=10_000))]
    trials: u32,
    /// Only these treatments, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    treatments: Vec<String>,
    /// Folder for the results [default: bench-results, or bench-results-judged]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Agents to run at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..))]
    jobs: u8,
    /// Time allowed for the agent in each trial
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    timeout: Duration,
    /// Time allowed for each run of a test file
    #[arg(long, value_name = "SECONDS", default_value = TEST_SECONDS, value_parser = seconds)]
    test_timeout: Duration,
    /// What to print; the results folder gets JSON and SVG either way
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,
    /// Pass each treatment through the judge first
    #[arg(long)]
    judged: bool,
    #[command(flatten)]
    judge: JudgeFlags,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let whole = text.parse::<u32>().ok().filter(|seconds| *seconds > 0);
    whole.map(|seconds| Duration::from_secs(seconds.into())).ok_or("give a whole number of seconds, 1 or more")
}

pub fn run(args: BenchArgs) -> Result<Exit> {
    let catalog = args.scenarios.map_or_else(|| Ok(Catalog::built_in()), |folder| Catalog::in_folder(&folder))?;
    match args.action {
        BenchCommand::List => list(&catalog),
        BenchCommand::Prep { scenario, treatment, out } => {
            let scenario = catalog.load(&scenario)?;
            scenario.prep(&treatment, &out)?;
            let (task, editable) = (out.join("task.md"), scenario.meta.editable.join(", "));
            print(&format!("task:     {}\neditable: {editable}\n", task.display()));
            Ok(Exit::Clean)
        }
        BenchCommand::Score { scenario, dir, timeout } => {
            let score = Scorer::new(&catalog.load(&scenario)?, timeout).score_folder(&dir)?;
            print(&format!("{score}\n"));
            Ok(if score.passed() { Exit::Clean } else { Exit::Findings })
        }
        BenchCommand::Run(args) => sweep(&catalog, *args),
        BenchCommand::Validate { scenario, timeout } => validate(&catalog, &scenario, timeout),
    }
}

fn list(catalog: &Catalog) -> Result<Exit> {
    for scenario in catalog.load_all(&[])? {
        let (meta, treatments) = (&scenario.meta, scenario.treatments.join(" "));
        print(&format!("{}\n", format!("{}  {}", scenario.name, meta.description).trim_end()));
        let facts = [("invariant: ", &meta.invariant), ("trap:      ", &meta.trap), ("treatments:", &treatments)];
        for (label, fact) in facts.iter().filter(|(_, fact)| !fact.is_empty()) {
            print(&format!("  {label} {fact}\n"));
        }
    }
    Ok(Exit::Clean)
}

fn validate(catalog: &Catalog, names: &[String], timeout: Duration) -> Result<Exit> {
    let mut exit = Exit::Clean;
    for scenario in catalog.load_all(names)? {
        print(&format!("{}\n", scenario.name));
        for check in bench::validate(&scenario, timeout)? {
            match check.problem {
                None => print(&format!("  ok    {}\n", check.claim)),
                Some(problem) => {
                    exit = Exit::Findings;
                    print(&format!("  FAIL  {}\n        {}\n", check.claim, problem.replace('\n', "\n        ")));
                }
            }
        }
    }
    Ok(exit)
}

fn sweep(catalog: &Catalog, args: RunArgs) -> Result<Exit> {
    let judge = judge(&args)?;
    let out = args.out.unwrap_or_else(|| if args.judged { "bench-results-judged" } else { "bench-results" }.into());
    let sweep = Sweep {
        scenarios: &catalog.load_all(&args.scenario)?,
        treatments: &args.treatments,
        agent: Agent { command: args.agent, timeout: args.timeout },
        trials: args.trials,
        jobs: args.jobs.into(),
        test_timeout: args.test_timeout,
        out: &out,
    };
    let bar = ProgressBar::no_length();
    let swept = sweep.run(judge.as_ref(), &|progress| match progress {
        SweepEvent::Planned { recorded, left } => {
            print_error(&format!("trials: {left} to run, {recorded} already recorded\n"));
            bar.set_length(left as u64);
        }
        SweepEvent::Scored => bar.inc(1),
        SweepEvent::NotCounted { trial, cause } => {
            bar.suspend(|| print_error(&format!("warning: {trial} is not counted: {cause}\n")));
            bar.inc(1);
        }
    });
    bar.finish_and_clear();
    let swept = swept?;
    match args.format {
        TextOrJson::Text => print(&format!("{}results.json and heatmap.svg are in {}\n", swept.grid, out.display())),
        TextOrJson::Json => print(&swept.grid.to_json()),
    }
    swept.unfinished.map_or(Ok(Exit::Clean), Err)
}

fn judge(args: &RunArgs) -> Result<Option<TreatmentJudge>> {
    if args.judged {
        let judge = crate::hosts::judge_at_terminal(&args.judge.settings()?)?;
        let name = judge.name();
        Ok(Some(TreatmentJudge { name, judge_text: Box::new(move |path, text| api::judge_text(path, text, &judge)) }))
    } else if args.judge.overrides().values.values().any(|value| !value.is_null()) {
        Err(Failure::new("--model, --backend and the judge's other flags do nothing without --judged")
            .help("add --judged; the agent's own model belongs in --agent"))
    } else {
        Ok(None)
    }
}
