use std::path::Path;

use super::output::{print_json, print_lines, print_problems};
use super::{Exit, cwd, print, warn};
use crate::features::guard::{self, Folder, Loaded, NewRule, Order, RuleRequest, hits};
use crate::system::failure::Result;
use crate::system::paths;

/// Keep the rules that stand in front of an agent's tool calls
#[derive(clap::Args)]
#[command(after_help = "\
Rules live in ~/.tamer/rules.json, or in $TAMER_DIR. A project may add its own in .tamer/rules.json.
Without either file the guard is off.

Examples:
  comment-judge guard init
  comment-judge guard test 'git reset --hard'
  comment-judge guard rules disable rule_002
  comment-judge guard remember 'Use pnpm, never npm.' --level L1 --command '^npm\\b'")]
pub struct GuardArgs {
    #[command(subcommand)]
    command: GuardCommand,
}

#[derive(clap::Subcommand)]
enum GuardCommand {
    /// Write starter rules; files that exist are left alone
    #[command(after_help = "Example:\n  comment-judge guard init")]
    Init,
    /// List rules and judges, or change the status of one
    #[command(after_help = "Example:\n  comment-judge guard rules disable rule_002")]
    Rules {
        #[arg(default_value = "list", value_parser = ["list", "enable", "disable", "archive"])]
        action: String,
        /// The id of a rule or a judge
        id: Option<String>,
    },
    /// Save a correction as a rule
    #[command(after_help = "\
The instruction is only what the agent is told. The options decide when the rule fires.

Examples:
  comment-judge guard remember 'Ask before adding a dependency'
  comment-judge guard remember 'Never skip the hooks' --level L1 --command 'git commit.*--no-verify'
  comment-judge guard remember 'Never edit a migration' --level L1 --path 'migrations/**'")]
    Remember {
        /// What the agent should do
        instruction: String,
        /// A few words [default: the start of the instruction]
        #[arg(long)]
        name: Option<String>,
        /// L1 blocks, L2 records, L3 warns
        #[arg(long, default_value = "L3")]
        level: String,
        /// write, edit, bash or a tool's own name; may be repeated
        #[arg(long, default_value = "*")]
        tool: Vec<String>,
        /// always, dangerous_command, sudo, cross_file_or_delete, unread_file or uncertainty_signal
        #[arg(long, default_value = "always")]
        condition: String,
        /// Only for a shell command that matches this regular expression; may be repeated
        #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
        command: Vec<String>,
        /// Only for a change to a file that matches this glob; may be repeated
        #[arg(long, value_name = "GLOB")]
        path: Vec<String>,
    },
    /// Show the latest evaluations
    #[command(after_help = "Example:\n  comment-judge guard hits --blocked")]
    Hits {
        /// How many
        #[arg(short = 'n', long, default_value_t = 20)]
        limit: usize,
        /// Only calls that were blocked
        #[arg(long)]
        blocked: bool,
        /// Print them as a JSON list
        #[arg(long)]
        json: bool,
    },
    /// Explain what would happen to a shell command, without running it; exit 1 if it would be blocked
    #[command(after_help = "Example:\n  comment-judge guard test 'git reset --hard'")]
    Test {
        /// The command, quoted as one argument
        command: String,
        /// Read it as PowerShell
        #[arg(long)]
        powershell: bool,
    },
}

pub fn run(args: GuardArgs) -> Result<Exit> {
    let (folder, cwd) = (Folder::find()?, cwd()?);
    let root = paths::project_root(&cwd);
    match args.command {
        GuardCommand::Init => {
            let written = guard::init(&folder)?;
            if !written.contains(&folder.rules_file()) {
                print_lines([format!("{} exists and was left alone.", folder.rules_file().display())]);
            }
            print_lines(written.iter().map(|path| format!("Wrote {}", path.display())));
            return Ok(list(&folder, &root));
        }
        GuardCommand::Rules { action, id } => match Order::for_rules(&action, id.as_deref().unwrap_or_default())? {
            Order::List => return Ok(list(&folder, &root)),
            order => carry_out(&order, &folder, &root)?,
        },
        GuardCommand::Remember { instruction, name, level, tool: tools, condition, command: commands, path: paths } => {
            let request =
                RuleRequest { instruction, name: name.unwrap_or_default(), level, tools, condition, commands, paths };
            carry_out(&Order::Remember(NewRule::new(request)?), &folder, &root)?;
        }
        GuardCommand::Hits { limit, blocked, json } => {
            let hits = hits::latest(&folder, limit, |hit| !blocked || hit["decision"] == "block")?;
            match hits.as_slice() {
                _ if json => print_json(&hits)?,
                [] => print("No hits.\n"),
                hits => print_lines(hits.iter().map(hits::describe)),
            }
        }
        GuardCommand::Test { command, powershell } => {
            let (loaded, tool) = (load(&folder, &root), if powershell { "powershell" } else { "bash" });
            let rehearsal = guard::rehearse(&folder, &loaded, &cwd, tool, &command)?;
            print_lines(rehearsal.lines);
            return Ok(report_faults(&loaded, if rehearsal.is_blocked { Exit::Findings } else { Exit::Clean }));
        }
    }
    Ok(Exit::Clean)
}

fn carry_out(order: &Order, folder: &Folder, root: &Path) -> Result<()> {
    let outcome = order.carry_out(folder, root)?;
    print_lines(outcome.lines);
    warn(&outcome.warnings);
    Ok(())
}

fn load(folder: &Folder, root: &Path) -> Loaded {
    if let Some(loaded) = Loaded::in_force(folder, guard::projects::around(folder, root)) {
        return loaded;
    }
    print_lines([folder.no_rules().one_line()]);
    Loaded::default()
}

fn list(folder: &Folder, root: &Path) -> Exit {
    let loaded = load(folder, root);
    print_lines(loaded.book.listing());
    report_faults(&loaded, if loaded.warnings.is_empty() { Exit::Clean } else { Exit::Findings })
}

fn report_faults(loaded: &Loaded, otherwise: Exit) -> Exit {
    warn(&loaded.warnings);
    warn(&loaded.unknown_tools());
    print_problems(&loaded.faults);
    if loaded.faults.is_empty() { otherwise } else { Exit::Failed }
}
