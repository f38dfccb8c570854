//! `tamer_remember` and `tamer_rules`, which opencode offers the agent.

use std::path::Path;

use serde_json::{Value, json};
use strum::{Display, VariantArray};

use super::amend::{self, NewRule, RuleRequest};
use super::coverage::{REMEMBER, RULES};
use super::folder::{Folder, Loaded};
use super::rules::{ACTIVE, Condition, InterceptLevel, named, names};
use super::{preview, projects};
use crate::agent::{Confirmation, SessionContext, Tool, ToolAction, ToolCall, strings_in};
use crate::system::failure::{Failure, Result};
use crate::text::words::digest;

#[derive(Clone, Copy, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
enum RulesAction {
    List,
    Enable,
    Disable,
    Archive,
}

pub enum Order {
    List,
    Remember(NewRule),
    SetStatus { id: String, status: &'static str },
}

impl Order {
    pub fn for_rules(action: &str, id: &str) -> Result<Self> {
        let action = if action.is_empty() { "list" } else { action };
        let status = match named("action", action).map_err(Failure::new)? {
            RulesAction::List => return Ok(Self::List),
            RulesAction::Enable => ACTIVE,
            RulesAction::Disable => "disabled",
            RulesAction::Archive => "archived",
        };
        if id.is_empty() {
            return Err(Failure::new(format!("`{action}` needs a rule's id")).help("`list` shows the ids"));
        }
        Ok(Self::SetStatus { id: id.to_owned(), status })
    }

    /// What it would do, if that waits for the user. Completes "it would …".
    pub(super) fn needing_consent(&self) -> Option<String> {
        match self {
            Self::List | Self::SetStatus { status: ACTIVE, .. } => None,
            Self::Remember(rule) => Some(format!("save the rule {}", rule.summary())),
            Self::SetStatus { id, status } => Some(format!("set {id} to {status}")),
        }
    }

    /// `root` is the project's.
    pub fn carry_out(&self, folder: &Folder, root: &Path) -> Result<OrderReport> {
        match self {
            Self::Remember(rule) => {
                let mut lines = vec![amend::remember(folder, rule)?];
                lines.extend(preview::fires_on(rule.level, &rule.trigger, folder, root));
                Ok(OrderReport { lines, warnings: preview::warnings(rule.level, &rule.trigger, root) })
            }
            Self::SetStatus { id, status } => Ok(OrderReport::line(amend::set_status(folder, id, status)?)),
            Self::List => {
                let Some(loaded) = Loaded::in_force(folder, projects::around(folder, root)) else {
                    return Ok(OrderReport::line(folder.no_rules().one_line()));
                };
                let mut lines = loaded.book.listing();
                if lines.is_empty() && loaded.faults.is_empty() {
                    lines.push("There are no rules.".to_owned());
                }
                Ok(OrderReport { lines, warnings: [loaded.unknown_tools(), loaded.faults, loaded.warnings].concat() })
            }
        }
    }
}

pub struct OrderReport {
    pub lines: Vec<String>,
    pub warnings: Vec<String>,
}

impl OrderReport {
    fn line(line: String) -> Self {
        Self { lines: vec![line], warnings: Vec::new() }
    }
}

/// `None` when the tool is not one of these.
pub fn order(tool: &str, args: &Value) -> Option<Result<Order>> {
    let text = |names: &[&str]| {
        names
            .iter()
            .filter_map(|name| args[name].as_str())
            .map(str::trim)
            .find(|text| !text.is_empty())
            .unwrap_or_default()
    };
    match tool {
        REMEMBER => {
            let request = RuleRequest {
                instruction: text(&["instruction"]).to_owned(),
                name: text(&["name"]).to_owned(),
                level: text(&["intercept_level", "level"]).to_owned(),
                tools: strings_in(&args["tool"]),
                condition: text(&["condition"]).to_owned(),
                commands: strings_in(&args["command"]),
                paths: strings_in(&args["path"]),
            };
            Some(NewRule::new(request).map(Order::Remember))
        }
        RULES => Some(Order::for_rules(text(&["action"]), text(&["rule_id", "id"]))),
        _ => None,
    }
}

pub fn tools() -> Vec<Tool> {
    vec![
        Tool {
            name: REMEMBER,
            description: "Save a correction from the user as a standing rule. Narrow an L1 rule with command, path or condition, or it blocks every call. The first call gives a code for the user to confirm.",
            args: json!({
                "name": {"type": "string", "description": "A few words"},
                "instruction": {"type": "string", "description": "What to do from now on, in a sentence or two"},
                "intercept_level": {"type": "string", "enum": names::<InterceptLevel>(), "description": "L1 blocks, L2 records, L3 warns (the default)"},
                "tool": {"type": "array", "items": {"type": "string"}, "description": "Any of write, edit, bash; empty for every tool"},
                "condition": {"type": "string", "enum": names::<Condition>(), "description": "When it applies (default: always)"},
                "command": {"type": "string", "description": "A regular expression for the shell commands that it is about, such as git commit.*--no-verify; or empty"},
                "path": {"type": "string", "description": "A glob for the files whose change it is about, such as migrations/**; or empty"},
            }),
            run: |session, args| run(session, REMEMBER, args),
        },
        Tool {
            name: RULES,
            description: "List the user's standing rules, or enable, disable or archive one. Disabling and archiving give a code for the user to confirm.",
            args: json!({
                "action": {"type": "string", "enum": names::<RulesAction>()},
                "rule_id": {"type": "string", "description": "Empty for list"},
            }),
            run: |session, args| run(session, RULES, args),
        },
    ]
}

/// Uses up the proof that the hook before the tool left, if the user confirmed `what`.
fn take_consent(session: &SessionContext, what: &str) -> bool {
    let proof = digest(&[what]);
    session.state.update(|state| state.guard_consents.extract_if(.., |own| *own == proof).count() > 0) == Ok(true)
}

/// Checks consent itself, since opencode runs a tool even when the hook before it broke down.
fn run(session: &SessionContext, name: &str, args: &Value) -> Result<String> {
    let order = order(name, args).unwrap_or(Ok(Order::List))?;
    if let Some(what) = order.needing_consent().filter(|what| !take_consent(session, what)) {
        let call = ToolCall::new(name, args.clone(), ToolAction::Other);
        let confirmation = Confirmation::new(session, &call);
        if !confirmation.is_given() {
            let code =
                confirmation.code().ok_or_else(|| Failure::new("nothing was changed: session state cannot be kept"))?;
            return Err(Failure::new(format!("nothing was changed: only the user can agree to {what}"))
                .help(format!("if they answer `confirm {code}`, send the same call again")));
        }
    }
    let OrderReport { mut lines, warnings } = order.carry_out(&Folder::find()?, &session.root)?;
    lines.extend(warnings.iter().map(|warning| format!("Warning: {warning}")));
    Ok(lines.join("\n"))
}
