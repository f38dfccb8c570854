use clap::CommandFactory;

use super::{Cli, Exit, print};

/// Print a completion script for your shell
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  comment-judge completions zsh > ~/.zfunc/_comment-judge")]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub fn run(args: CompletionsArgs) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "comment-judge", &mut script);
    print(&String::from_utf8_lossy(&script));
    Exit::Clean
}
