use super::{Exit, cwd, print};
use crate::analysis::text::escape::printable_line;
use crate::review::undo;
use crate::system::failure::Result;
use crate::system::paths;

/// Put back a comment that was removed or rewritten
#[derive(clap::Args)]
#[command(after_help = "\
It finds the place again after lines have moved, and never changes code.

Example:
  comment-judge last
  comment-judge undo 3f9a01c2")]
pub struct Args {
    /// From `comment-judge last`
    id: String,
}

pub fn run(args: Args) -> Result<Exit> {
    let entry = undo::entry(&args.id)?;
    let shown = printable_line(&paths::relative(&cwd()?, &entry.root.join(&entry.revision.path)));
    if undo::put_back(&entry)? {
        print(&format!(
            "Put the comment back in {shown}.\nTo report the verdict: comment-judge eval add {}\n",
            entry.id
        ));
    } else {
        print(&format!("The comment is already in {shown}; nothing changed.\n"));
    }
    Ok(Exit::Clean)
}
