use super::{Exit, print};
use crate::features::audit::POLICY;
use crate::system::failure::Result;

/// Print a comment policy to import from AGENTS.md or CLAUDE.md
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  comment-judge policy > comment-policy.md   then add the line @comment-policy.md to CLAUDE.md")]
pub struct Args {}

pub fn run(_: Args) -> Result<Exit> {
    print(POLICY);
    Ok(Exit::Clean)
}
