use super::{Exit, cwd, print, warn};
use crate::features::changes::keep;
use crate::project::Project;
use crate::project::keep_file::KeepFile;
use crate::project::settings::SettingOverrides;
use crate::system::failure::Result;
use crate::system::paths;

/// Record comments in .comment-judge.keep, so that no judge faults them
#[derive(clap::Args)]
#[command(after_help = "\
An entry holds while the comment's words and its file's path are unchanged. Commit the file.

Examples:
  comment-judge keep src/pay.js:12 api/user.py:3,20
  comment-judge keep 3f9a01c2    put back a comment that `last` lists, and keep it")]
pub struct Args {
    /// A line of the comment, or an id from `comment-judge last`
    #[arg(value_name = "PATH:LINE|ID", required_unless_present = "tidy")]
    targets: Vec<String>,
    /// Drop the entries whose comment has gone, and resolve merge conflicts by taking both sides
    #[arg(long, conflicts_with = "targets")]
    tidy: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let cwd = cwd()?;
    let project = Project::open(&paths::project_root(&cwd), &SettingOverrides::default())?;
    print(&if args.tidy { keep::tidy(&project)? } else { keep::keep(&project, &cwd, &args.targets)? });
    warn(&KeepFile::read(&project.root)?.warnings);
    Ok(Exit::Clean)
}
