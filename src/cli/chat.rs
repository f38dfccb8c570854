use std::path::PathBuf;

use super::output::{TextOrJson, print_json, print_problems};
use super::{Exit, cwd, print, print_error};
use crate::features::chat::{self, ChatScan};
use crate::system::failure::{Failure, Result};
use crate::system::paths;
use crate::text::escape::printable;

/// List the @agent messages in comments; exit 1 while a request or an approval waits
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
#[command(after_help = "Example:\n  comment-judge chat src --context 3")]
pub struct ChatArgs {
    #[command(subcommand)]
    command: Option<ChatCommand>,
    /// Files or folders [default: the changed and untracked files]
    targets: Vec<PathBuf>,
    /// Lines to show above and below each message
    #[arg(long, short = 'C', value_name = "N", default_value_t = chat::DEFAULT_CONTEXT)]
    context: usize,
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,
}

#[derive(clap::Subcommand)]
enum ChatCommand {
    /// Delete one message, and leave the documentation around it
    #[command(after_help = "Example:\n  comment-judge chat resolve src/retry.js:4")]
    Resolve {
        #[arg(value_name = "PATH:LINE")]
        location: String,
    },
}

pub fn run(args: ChatArgs) -> Result<Exit> {
    if let Some(ChatCommand::Resolve { location }) = &args.command {
        return resolve(location);
    }
    let cwd = cwd()?;
    let targets: Vec<PathBuf> = args.targets.iter().map(|target| paths::absolute(&cwd, target)).collect();
    let scan = ChatScan::run(&paths::project_root(&cwd), &targets, &|_| !targets.is_empty())?;
    match args.format {
        TextOrJson::Json => print_json(&scan.json(&cwd))?,
        TextOrJson::Text => {
            print(&scan.windows(&cwd, args.context));
            print_error(&scan.remarks(&cwd));
        }
    }
    print_problems(&scan.problems);
    Ok(Exit::from_results(scan.has_work(), &scan.problems))
}

fn resolve(location: &str) -> Result<Exit> {
    let parsed = location.rsplit_once(':').and_then(|(path, line)| Some((PathBuf::from(path), line.parse().ok()?)));
    let (path, line) = parsed.ok_or_else(|| {
        Failure::new(format!("`{location}` names no line")).help("write it as path:line, such as src/app.js:12")
    })?;
    let deleted = chat::resolve(&path, line)?;
    print(&printable(&format!("{location}: deleted {deleted}\n")));
    Ok(Exit::Clean)
}
