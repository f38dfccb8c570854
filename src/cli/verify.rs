use super::output::path_from_here;
use super::{Exit, cwd, print};
use crate::features::check::{BranchRequest, verify};
use crate::system::failure::Result;

/// Prove that a change touches only comments
#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 only comments differ, 1 something else does, 2 could not do the job.

Examples:
  comment-judge verify                 everything since the default branch
  comment-judge verify HEAD src        uncommitted changes under src/
  comment-judge verify --save          before a clean-up of uncommitted work
  comment-judge verify --saved         after it")]
pub struct Args {
    /// The base, if any, then files or folders
    #[arg(value_name = "REF|PATH")]
    words: Vec<String>,
    /// Files or folders, even if named like a ref
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<String>,
    /// Remember the working tree as it is now
    #[arg(long, exclusive = true)]
    save: bool,
    /// Compare with what --save remembered, instead of a base
    #[arg(long)]
    saved: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    if args.save {
        verify::save(&cwd()?)?;
        print("Saved. After your edits, run `comment-judge verify --saved`.\n");
        return Ok(Exit::Clean);
    }
    let mut request = match args.saved {
        true => BranchRequest { cwd: cwd()?, paths: args.words, ..BranchRequest::default() },
        false => BranchRequest::from_words(&cwd()?, &args.words)?,
    };
    request.paths.extend(args.paths);
    let verified = verify::verify(&request, args.saved)?;
    print(&verified.report(&path_from_here(&verified.root)));
    Ok(Exit::from_results(!verified.differences.is_empty(), &[]))
}
