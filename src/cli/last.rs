use std::path::PathBuf;

use super::output::print_json;
use super::{Exit, cwd, print};
use crate::features::changes::history::{self, Filter};
use crate::project::journal::{self, JournalEntry};
use crate::system::failure::Result;
use crate::system::paths;

/// Show the comments that were last removed or rewritten, in their code, and why
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  comment-judge last                 the latest changes in this project, newest first
  comment-judge last src --session   those under src/, of the latest session
  comment-judge undo 3f9a01c2        put one back
  comment-judge eval add 3f9a01c2    turn it into a case to report")]
pub struct LastArgs {
    /// Only those in these files or folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only those of one agent session, by any part of its id [default: the latest]
    #[arg(long, value_name = "ID")]
    session: Option<Option<String>>,
    /// How many changes to list
    #[arg(short = 'n', long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// List those of every project
    #[arg(long)]
    all: bool,
    /// Print a JSON array of journal entries
    #[arg(long)]
    json: bool,
}

pub fn run(args: LastArgs) -> Result<Exit> {
    let (here, journal) = (cwd()?, journal::entries()?);
    let root = paths::project_root(&here);
    let mut filter = Filter { project: (!args.all).then_some(&root), ..Filter::default() };
    let is_empty = filter.choose(&journal).next().is_none();
    filter.session = args.session.map(|named| {
        let latest = || filter.choose(&journal).find_map(|entry| entry.session.clone());
        named.or_else(latest).unwrap_or_default()
    });
    filter.paths = args.paths.iter().map(|path| paths::absolute(&here, path)).collect();

    let mut chosen = filter.choose(&journal);
    let entries: Vec<&JournalEntry> = chosen.by_ref().take(args.count as usize).collect();
    if args.json {
        print_json(&entries)?;
    } else if is_empty && args.all {
        print("No comment has been changed.\n");
    } else if is_empty {
        print("No comment has been changed in this project; --all lists every project.\n");
    } else if entries.is_empty() {
        print("No change matches; `comment-judge last` lists those of every file and session.\n");
    } else {
        history::describe(&entries, &here).iter().for_each(|entry| print(&format!("{entry}\n")));
        if chosen.next().is_some() {
            print("There are older changes; -n lists more.\n");
        }
        print("`comment-judge undo <id>…` puts comments back; with --edit, all those of the same edit.\n");
    }
    Ok(Exit::Clean)
}
