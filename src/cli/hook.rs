use std::ffi::{OsStr, OsString};
use std::io::{Read, Write};

use super::{Exit, print};
use crate::hosts::WITH_HOOKS;
use crate::hosts::hook::{self, HookHost};

/// Answer one hook event from standard input
#[derive(clap::Args)]
#[command(after_help = "\
`comment-judge init` wires this up. It always exits 0 and answers in JSON.

Example:
  echo '{\"hook_event_name\":\"Stop\"}' | comment-judge hook claude")]
pub struct HookArgs {
    #[arg(value_parser = WITH_HOOKS.map(|host| host.profile().name()))]
    pub host: String,
}

pub fn run(host: &'static dyn HookHost) -> Exit {
    let mut input = Vec::with_capacity(16 << 10);
    let _ = std::io::stdin().lock().read_to_end(&mut input);
    answer(&hook::respond(host, &input, answer_and_exit));
    Exit::Clean
}

fn answer(reply: &str) {
    print(&format!("{reply}\n"));
}

fn answer_and_exit(reply: &str) -> ! {
    answer(reply);
    let _ = std::io::stdout().flush();
    std::process::exit(Exit::Clean as i32)
}

pub fn host_named(name: &OsStr) -> Option<&'static dyn HookHost> {
    WITH_HOOKS.into_iter().find(|host| name == host.profile().name())
}

/// The host, when this process is a hook. Told without building the argument parser, since it runs on every tool call.
pub fn invoked_for(args: &[OsString]) -> Option<&'static dyn HookHost> {
    let program = std::path::Path::new(args.first()?).file_stem()?.to_string_lossy();
    if args.iter().any(|arg| ["-h", "--help", "-V", "--version"].iter().any(|flag| arg == flag)) {
        return None;
    }
    if let Some(host) = program.strip_prefix("comment-judge-").and_then(|name| host_named(name.as_ref())) {
        return Some(host);
    }
    match &args[1..] {
        [command, host, ..] if command == "hook" => host_named(host),
        _ => None,
    }
}
