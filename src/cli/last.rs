use super::output::print_json;
use super::{Exit, cwd, print};
use crate::analysis::rewrite::Action;
use crate::analysis::text::escape::printable_line;
use crate::system::failure::Result;
use crate::system::journal::{self, JournalEntry};
use crate::system::paths;

/// List the comments that were last removed or rewritten, and why
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  comment-judge last                 the latest changes in this project, newest first
  comment-judge undo 3f9a01c2        put one back
  comment-judge eval add 3f9a01c2    turn it into a case to report")]
pub struct Args {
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

pub fn run(args: Args) -> Result<Exit> {
    let here = cwd()?;
    let root = paths::real(&paths::project_root(&here));
    let is_wanted =
        |entry: &JournalEntry| args.all || entry.root == root || paths::real(&entry.root).starts_with(&root);
    let entries: Vec<JournalEntry> =
        journal::entries()?.into_iter().rev().filter(is_wanted).take(args.count as usize).collect();
    if args.json {
        print_json(&entries)?;
    } else if entries.is_empty() {
        print(if args.all {
            "No comment has been changed.\n"
        } else {
            "No comment has been changed in this project; --all lists every project.\n"
        });
    } else {
        entries.iter().for_each(|entry| print(&describe(entry, &here)));
        print("`comment-judge undo <id>` puts one back.\n");
    }
    Ok(Exit::Clean)
}

fn describe(entry: &JournalEntry, here: &std::path::Path) -> String {
    let path = paths::relative(here, &entry.root.join(&entry.revision.path));
    let time = entry.time.split('.').next().unwrap_or("").replace('T', " ");
    let mut lines = vec![format!("{}  {path}:{}  {time} UTC, by {}", entry.id, entry.revision.line, entry.by)];
    for comment in &entry.revision.comments {
        let done = if comment.action == Action::Remove { "removed" } else { "rewritten" };
        lines.push(format!("  {done}: {}", comment.reason));
        lines.extend(comment.text.lines().map(|line| format!("  - {}", line.trim())));
        lines.extend(comment.rewrite.iter().flat_map(|text| text.lines()).map(|line| format!("  + {line}")));
    }
    lines.iter().map(|line| printable_line(line) + "\n").collect::<String>() + "\n"
}
