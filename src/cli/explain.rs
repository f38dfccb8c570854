use clap::builder::PossibleValuesParser;

use super::{Exit, print};
use crate::rules::{Rule, manual};

/// Say what a rule finds, with an example, and how to turn it off
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  comment-judge explain           list the rules
  comment-judge explain history")]
pub struct ExplainArgs {
    /// As a finding names it
    #[arg(value_parser = PossibleValuesParser::new(Rule::all().map(Rule::name)))]
    rule: Option<String>,
    /// Print every rule, as a page of Markdown
    #[arg(long, conflicts_with = "rule")]
    markdown: bool,
}

pub fn run(args: ExplainArgs) -> Exit {
    match args.rule.as_deref().and_then(Rule::named) {
        Some(rule) => print(&manual::explanation(rule)),
        None if args.markdown => print(&manual::page()),
        None => {
            for rule in Rule::all() {
                print(&format!("{:<17}{}\n", rule.name(), rule.summary()));
            }
            print("\n`comment-judge explain <rule>` gives an example, and how to turn it off.\n");
        }
    }
    Exit::Clean
}
