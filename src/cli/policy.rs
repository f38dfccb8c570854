use super::output::print_json;
use super::{Exit, JudgeFlags, print, warn};
use crate::project::settings;
use crate::project::written_policy;
use crate::system::failure::Result;

/// Print a comment policy to import from AGENTS.md or CLAUDE.md
#[derive(clap::Args)]
#[command(after_help = "\
It ends with what the project's settings change.

Example:
  comment-judge policy > comment-policy.md   then add the line @comment-policy.md to CLAUDE.md")]
pub struct PolicyArgs {
    /// Print the JSON Schema of .comment-judge.toml instead
    #[arg(long)]
    schema: bool,
}

pub fn run(args: PolicyArgs) -> Result<Exit> {
    if args.schema {
        print_json(&settings::project_file_schema())?;
        return Ok(Exit::Clean);
    }
    let settings = JudgeFlags::default().settings().unwrap_or_else(|failure| {
        warn(&[format!("this is the standard policy, since the settings cannot be read: {}", failure.one_line())]);
        settings::Settings::default()
    });
    print(&written_policy::for_project(&settings.rules));
    Ok(Exit::Clean)
}
