use std::io::IsTerminal;

use super::Exit;
use crate::system::failure::{Failure, Result};

/// Show findings in an editor, as a language server
#[derive(clap::Args)]
#[command(after_help = "\
It judges unsaved text against the branch's base with the built-in judge, and calls no model.

Example:
  comment-judge lsp    as the command that your editor starts")]
pub struct Args {
    /// Talk over standard input and output, which is the only way
    #[arg(long)]
    stdio: bool,
}

pub fn run(_: Args) -> Result<Exit> {
    if std::io::stdin().is_terminal() {
        return Err(Failure::new("`lsp` talks to an editor, not to a terminal")
            .help("have your editor start it, or run `comment-judge check`"));
    }
    crate::lsp::serve().map(|()| Exit::Clean)
}
