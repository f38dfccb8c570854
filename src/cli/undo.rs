use super::{Exit, cwd, print, print_error};
use crate::features::changes::undo::{Undone, undo};
use crate::system::failure::Result;

/// Put back comments that were removed or rewritten
#[derive(clap::Args)]
#[command(after_help = "\
It finds each place again after lines have moved, and never changes code.

Examples:
  comment-judge undo 3f9a01c2 77b0e4d1   two changes that `comment-judge last` lists
  comment-judge undo src/cart.ts         all the changes in that file
  comment-judge undo --edit 3f9a01c2     all the changes of that edit
  comment-judge undo --edit              all those of this project's latest edit, or run of --fix")]
pub struct Args {
    /// An id from `comment-judge last`, or a file or folder
    #[arg(value_name = "ID|PATH", required_unless_present = "edit")]
    targets: Vec<String>,
    /// Also undo what the same edit, or the same run of --fix, changed
    #[arg(long)]
    edit: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let Undone { lines, restored, failures } = undo(&args.targets, args.edit, &cwd()?, None)?;
    lines.iter().for_each(|line| print(&format!("{line}\n")));
    if let [only] = &restored[..] {
        print(&format!("To report the verdict: comment-judge eval add {}\n", only.id));
    }
    failures.iter().for_each(|failure| print_error(&format!("error: {failure}\n")));
    Ok(if failures.is_empty() { Exit::Clean } else { Exit::Failed })
}
