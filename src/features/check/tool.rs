//! `/judge-comments` and the tool behind it.

use serde_json::{Value, json};

use super::{Branch, BranchRequest, Purpose, verify};
use crate::agent::judging::Memory;
use crate::agent::{SessionContext, SlashCommand, Tool, strings_in};
use crate::engine::Fixing;
use crate::models::Silent;
use crate::project::settings::Mode;
use crate::system::failure::Result;

pub fn command() -> SlashCommand {
    SlashCommand {
        name: "judge-comments",
        description: "Judge and fix the comments this branch adds: [ref] [paths…]",
        template: include_str!("command.md"),
        needs_agent: true,
    }
}

pub fn tool() -> Tool {
    Tool {
        name: "judge_comments",
        description: "Judges every comment that the current branch adds, committed or not, and lists the lines to delete or rewrite. It edits nothing. Use it when the user asks for a review of comments.",
        args: json!({
            "base": {"type": "string", "description": "Branch or commit to compare with. Empty for the default branch."},
            "paths": {"type": "array", "items": {"type": "string"}, "description": "Files or folders to judge. Empty for all."},
            "verify": {"type": "boolean", "description": "True to judge nothing, and prove that only comments have changed since the last call."},
        }),
        run: judge_comments,
    }
}

fn judge_comments(session: &SessionContext, args: &Value) -> Result<String> {
    let settings = &session.project()?.settings;
    if settings.mode == Mode::Off {
        return Ok("comment-judge judges nothing while its `mode` is off.".to_owned());
    }
    if args["verify"] == true {
        let request = BranchRequest { cwd: session.cwd.clone(), ..BranchRequest::default() };
        return Ok(verify::verify(&request, true)?.report(&str::to_owned));
    }
    let named = [&args["base"], &args["ref"]].into_iter().flat_map(strings_in).next();
    let mut request = BranchRequest::from_words(&session.cwd, named.as_slice())?;
    request.paths.extend(strings_in(&args["paths"]));
    let branch = Branch::find(&request, &session.overrides)?;
    verify::save(&session.cwd)?;
    let purpose = Purpose {
        by: session.host.abilities().name,
        fixing: Fixing::ProveAll,
        lists_comments: true,
        selected: &[],
        progress: &Silent,
    };
    let mut checked = branch.check(&session.judge(&branch.project)?, purpose);
    checked.log(None);
    Memory::settle(session, &branch.project, &checked.review, |_| false, |_| false);
    Ok(checked.for_agent())
}
