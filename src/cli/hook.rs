use std::io::Read;

use super::{Exit, print};
use crate::edit::HostKind;

/// Answer one hook event from standard input
#[derive(clap::Args)]
#[command(after_help = "\
`comment-judge init` wires this up. It always exits 0 and answers in JSON.

Example:
  echo '{\"hook_event_name\":\"Stop\"}' | comment-judge hook claude")]
pub struct Args {
    #[arg(value_parser = ["claude", "codex"])]
    pub host: String,
}

pub fn run(host: &str) -> Exit {
    let mut input = Vec::new();
    let _ = std::io::stdin().lock().read_to_end(&mut input);
    let kind = if host == "codex" { HostKind::Codex } else { HostKind::Claude };
    print(&format!("{}\n", crate::hook::respond(kind, &input)));
    Exit::Clean
}

/// The host, when this process is a hook. Told without building the argument parser, since it runs on every tool call.
pub fn invoked_for(args: &[std::ffi::OsString]) -> Option<&'static str> {
    let program = std::path::Path::new(args.first()?).file_stem()?;
    let asks_for_help = args.iter().any(|arg| ["-h", "--help", "-V", "--version"].iter().any(|flag| arg == flag));
    match &args[1..] {
        _ if asks_for_help => None,
        _ if program == "comment-judge-claude" => Some("claude"),
        [command, host, ..] if command == "hook" => ["claude", "codex"].into_iter().find(|known| host == known),
        _ => None,
    }
}
