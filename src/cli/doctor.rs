use super::{Exit, JudgeFlags, cwd, print};
use crate::hosts::setup::doctor::{self};
use crate::hosts::setup::{Checkup, Diagnosis};
use crate::project::Project;
use crate::system::failure::Result;
use crate::system::paths;
use crate::text::escape::printable_line;

/// Show the settings in force, and try each hook and the judge
#[derive(clap::Args)]
#[command(after_help = "\
Sends one sample comment to the back end. Exits 1 unless an edit made from this folder would be judged.

Example:
  comment-judge doctor --backend openai --endpoint http://localhost:11434/v1 --model qwen3:4b-instruct")]
pub struct DoctorArgs {
    #[command(flatten)]
    judge: JudgeFlags,
    /// Also run the hook commands that this project's own settings spell out; read them first
    #[arg(long)]
    run_project_hooks: bool,
}

pub fn run(args: DoctorArgs) -> Result<Exit> {
    let cwd = cwd()?;
    let project = Project::open(&paths::project_root(&cwd), &args.judge.overrides())?;
    let mut exit = Exit::Clean;
    let mut say = |line| {
        let (label, text) = match line {
            Diagnosis::Heading(text) => ("", text),
            Diagnosis::Fact(text) => ("  ", text),
            Diagnosis::Ok(text) => ("  ok: ", text),
            Diagnosis::Warning(text) => ("  warning: ", text),
            Diagnosis::Fault(text) => {
                exit = Exit::Findings;
                ("  error: ", text)
            }
        };
        print(&format!("{label}{}\n", printable_line(&text)));
    };
    doctor::examine(&Checkup { project: &project, cwd: &cwd, may_run_any_hook: args.run_project_hooks }, &mut say);
    say(Diagnosis::Heading("Guard".to_owned()));
    crate::features::guard::status(&project.root).into_iter().map(Diagnosis::Fact).for_each(say);
    Ok(exit)
}
