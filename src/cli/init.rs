use std::io::IsTerminal;
use std::path::PathBuf;

use super::output::{agrees, print_lines};
use super::{Exit, JudgeFlags, cwd, print};
use crate::hosts;
use crate::hosts::setup::{self, Installer, SetupLevel};
use crate::system::failure::{Failure, Result};
use crate::system::paths;
use crate::text::escape::printable_line;

/// Set up your coding agents to use comment-judge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  comment-judge init                   every host found, for this project
  comment-judge init claude --global   Claude Code, for all your projects
  comment-judge init --remove          undo it")]
pub struct InitArgs {
    /// [default: every host found]
    #[arg(value_name = "HOST", value_parser = hosts::ALL.map(Installer::name))]
    hosts: Vec<String>,
    /// Edit your own settings instead of this project's
    #[arg(long, short)]
    global: bool,
    /// Take comment-judge out of the settings
    #[arg(long)]
    remove: bool,
}

pub fn run(args: InitArgs) -> Result<Exit> {
    let cwd = cwd()?;
    let level = if args.global { SetupLevel::User } else { SetupLevel::Project(&cwd) };
    let mut hosts = hosts::ALL.to_vec();
    if args.hosts.is_empty() {
        hosts.retain(|host| setup::is_present(*host, &cwd));
    } else {
        hosts.retain(|host| args.hosts.iter().any(|name| name == host.name()));
    }
    if hosts.is_empty() {
        return Err(Failure::new(format!("found none of {}", hosts::ALL.map(Installer::title).join(", ")))
            .help("install one, or name it: comment-judge init claude"));
    }
    if args.remove {
        print_lines(setup::remove(&hosts, level)?);
    } else {
        print_lines(setup::init(&hosts, level, &cwd, &JudgeFlags::default().settings()?)?);
        print("Restart the host, then run `comment-judge doctor` to see it work.\n");
    }
    if args.remove && args.global {
        offer_to_delete_state()?;
    }
    Ok(Exit::Clean)
}

fn offer_to_delete_state() -> Result<()> {
    let holds_anything = |folder: &PathBuf| folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    let stored = [paths::state_folder().ok(), paths::cache_folder()].into_iter().flatten().filter(holds_anything);
    let folders = setup::without_repeats(stored);
    if folders.is_empty() {
        return Ok(());
    }
    let named: Vec<String> = folders.iter().map(|folder| printable_line(&folder.to_string_lossy())).collect();
    print(&format!("Copies of your code, prompts and changes, which `undo` needs, are in {}.\n", named.join(" and ")));
    if !std::io::stdin().is_terminal() {
        print("To delete them, run this again in a terminal, or delete those folders.\n");
    } else if agrees("Delete them?") {
        for folder in folders {
            std::fs::remove_dir_all(&folder).map_err(|error| Failure::file("delete", &folder, error))?;
        }
    }
    Ok(())
}
