use clap::builder::PossibleValuesParser;

use super::{Exit, print};
use crate::fix::Rule;
use crate::report::explanation;

/// Say what a rule finds, with an example, and how to turn it off
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  comment-judge explain           list the rules
  comment-judge explain history")]
pub struct Args {
    /// As a finding names it
    #[arg(value_parser = PossibleValuesParser::new(Rule::ALL.map(Rule::name)))]
    rule: Option<String>,
}

pub fn run(args: Args) -> Exit {
    match args.rule.as_deref().and_then(Rule::named) {
        Some(rule) => print(&explanation::markdown(rule)),
        None => {
            for rule in Rule::ALL {
                print(&format!("{:<17}{}\n", rule.name(), rule.summary()));
            }
            print("\n`comment-judge explain <rule>` gives an example, and how to turn it off.\n");
        }
    }
    Exit::Clean
}
