//! `/comment-audit` and the tool behind it.

use std::cell::OnceCell;

use serde_json::{Value, json};

use super::{Audit, AuditOptions, AuditRequest};
use crate::agent::{SessionContext, SlashCommand, Tool, strings_in};
use crate::engine::Fixing;
use crate::models::Silent;
use crate::system::failure::{Failure, Result};

pub fn command() -> SlashCommand {
    SlashCommand {
        name: "comment-audit",
        description: "Review comments, old ones too: [paths…] [--all]",
        template: include_str!("command.md"),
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
    let request =
        AuditRequest { cwd: session.cwd.clone(), paths: strings_in(&args["paths"]), all: args["all"] == true };
    let audit = Audit::find(&request, &session.overrides)?;
    let cost_to_confirm = OnceCell::new();
    let consent = |cost: &str| match args["confirmed"] == true {
        true => Ok(()),
        false => Err(Failure::new(cost_to_confirm.get_or_init(|| cost.to_owned()))),
    };
    let options = AuditOptions {
        fixing: Fixing::Plan,
        lists_comments: false,
        selected: &[],
        progress: &Silent,
        consent: &consent,
    };
    let audited = audit.run(&session.judge(&audit.project)?, &options);
    match cost_to_confirm.get() {
        Some(cost) => Ok(format!(
            "{cost} Nothing was sent. Ask the user whether to go on; if they agree, call again with `confirmed` set. \
             Fewer `paths` need fewer calls."
        )),
        None => audited.map(|mut audited| {
            audited.log();
            audited.for_agent()
        }),
    }
}
