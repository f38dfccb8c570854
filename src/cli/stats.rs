use std::path::PathBuf;

use super::output::print_json;
use super::{Exit, print};
use crate::features::eval::stats::Stats;
use crate::system::failure::{Failure, Result};

/// Sum up a verdict log: counts, rejections, latency, cost and reasons
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  comment-judge check --log verdicts.jsonl
  comment-judge stats verdicts.jsonl")]
pub struct StatsArgs {
    /// The file that the `log` setting names
    log: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: StatsArgs) -> Result<Exit> {
    let stats = Stats::read(&args.log)?;
    if args.json {
        print_json(&stats)?;
    } else {
        print(&stats.text());
    }
    if stats.read_nothing() {
        return Err(Failure::new(format!("no line of {} is a record that this version can read", args.log.display()))
            .help("name the file that the `log` setting or --log wrote"));
    }
    Ok(Exit::Clean)
}
