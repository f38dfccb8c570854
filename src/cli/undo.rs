use super::{Exit, cwd, print};
use crate::analysis::edit::notebook;
use crate::analysis::text::escape::printable_line;
use crate::system::failure::{Failure, Result};
use crate::system::journal::{self, JournalEntry};
use crate::system::{files, paths};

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
    let entry = entry(&args.id)?;
    let file = entry.root.join(&entry.revision.path);
    let shown = printable_line(&paths::relative(&cwd()?, &file));
    let refuse = |cause: &dyn std::fmt::Display| {
        Failure::new(format!("cannot undo {} in {shown}: {cause}", entry.id))
            .help(format!("put it back by hand; the lines were:\n{}", entry.revision.sent.trim_end()))
    };
    let text = files::read_source(&file).map_err(|skip| refuse(&skip))?.ok_or_else(|| refuse(&"the file has gone"))?;
    let undone = if notebook::is_notebook(&entry.revision.path) {
        notebook::undone(&entry.revision, &text)
    } else {
        entry.revision.undone(&text)
    };
    match undone.map_err(|cause| refuse(&cause))? {
        Some(restored) => {
            files::replace_unchanged(&file, &text, &restored)?;
            print(&format!(
                "Put the comment back in {shown}.\nTo report the verdict: comment-judge eval add {}\n",
                entry.id
            ));
        }
        None => print(&format!("The comment is already in {shown}; nothing changed.\n")),
    }
    Ok(Exit::Clean)
}

pub fn entry(id: &str) -> Result<JournalEntry> {
    journal::entries()?.into_iter().rfind(|entry| entry.id.eq_ignore_ascii_case(id.trim())).ok_or_else(|| {
        Failure::new(format!("the journal has no change with the id {id:?}"))
            .help("`comment-judge last --all` lists the ids")
    })
}
