use super::{Exit, JudgeFlags, cwd, print};
use crate::hosts::setup::doctor;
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
    let checkup = Checkup { project: &project, cwd: &cwd, may_run_any_hook: args.run_project_hooks };
    let mut lines = doctor::examine(&checkup);
    lines.push(Diagnosis::Heading("Guard".to_owned()));
    lines.extend(crate::features::guard::status(&project.root).into_iter().map(Diagnosis::Fact));

    let (mut faults, mut warnings, mut details, mut heading) = (Vec::new(), Vec::new(), Vec::new(), String::new());
    for line in lines {
        match line {
            Diagnosis::Heading(text) => heading = text,
            Diagnosis::Fact(text) => details.push((heading.clone(), text)),
            Diagnosis::Ok(text) => details.push((heading.clone(), format!("ok: {text}"))),
            Diagnosis::Warning(text) => warnings.push((heading.clone(), format!("warning: {text}"))),
            Diagnosis::Fault(text) => faults.push((heading.clone(), format!("error: {text}"))),
        }
    }
    let parts = [&faults, &warnings, &details].map(|lines| under_headings(lines));
    print(&Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n"));
    Ok(Exit::from_results(!faults.is_empty(), &[]))
}

/// Each of `lines` comes with its heading.
fn under_headings(lines: &[(String, String)]) -> String {
    let section = |lines: &[(String, String)]| {
        let items: String = lines.iter().map(|(_, text)| format!("  {}\n", printable_line(text))).collect();
        format!("{}\n{items}", lines[0].0)
    };
    lines.chunk_by(|a, b| a.0 == b.0).map(section).collect()
}
