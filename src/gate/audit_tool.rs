//! `/comment-audit` and the tool behind it.

use serde_json::{Value, json};

use crate::audit;
use crate::failure::Result;
use crate::host::{Situation, SlashCommand, Tool, strings_in};

pub fn command() -> SlashCommand {
    SlashCommand {
        name: "comment-audit",
        description: "Review comments, old ones too: [paths…] [--all]",
        template: audit::COMMAND_TEMPLATE,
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

fn run(situation: &Situation, args: &Value) -> Result<String> {
    let (all, confirmed) = (args["all"] == true, args["confirmed"] == true);
    audit::for_agent(&situation.cwd, &strings_in(&args["paths"]), all, confirmed, &situation.given, situation.model()?)
}
