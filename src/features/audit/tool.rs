//! `/comment-audit` and the tool behind it.

use serde_json::{Value, json};

use crate::agent::{SessionContext, SlashCommand, Tool, strings_in};
use crate::system::failure::Result;

pub fn command() -> SlashCommand {
    SlashCommand {
        name: "comment-audit",
        description: "Review comments, old ones too: [paths…] [--all]",
        template: super::COMMAND_TEMPLATE,
        needs_agent: true,
    }
}

pub fn tool() -> Tool {
    Tool {
        name: "audit_comments",
        description: "Reviews every comment in the given files, old ones too, for rot and noise, and reports with evidence. It edits nothing. Use it when the user asks for a comment audit.",
        args: json!({
            "paths": {"type": "array", "items": {"type": "string"}, "description": "Files or folders. Empty for the changed files."},
            "all": {"type": "boolean", "description": "The whole repository."},
            "confirmed": {"type": "boolean", "description": "True only after the user agreed to the number of model calls that this tool named."},
        }),
        run,
    }
}

fn run(session: &SessionContext, args: &Value) -> Result<String> {
    let (all, confirmed) = (args["all"] == true, args["confirmed"] == true);
    super::for_agent(&session.cwd, &strings_in(&args["paths"]), all, confirmed, &session.overrides, &*session.judge()?)
}
