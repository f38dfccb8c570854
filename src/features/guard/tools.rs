//! `tamer_remember` and `tamer_rules`, which opencode offers the agent.

use serde_json::{Value, json};

use super::amend::{self, NewRule};
use super::folder::Folder;
use super::rules::{ACTIVE, CONDITIONS, LEVELS, Rulebook, named};
use crate::analysis::text::words::digest;
use crate::session::{Confirmation, SessionContext, Tool, ToolAction, ToolCall, strings_in};
use crate::system::failure::{Failure, Result};

pub const REMEMBER: &str = "tamer_remember";
pub const RULES: &str = "tamer_rules";
/// With the status that each sets.
const ACTIONS: &[(&str, Option<&str>)] =
    &[("list", None), ("enable", Some(ACTIVE)), ("disable", Some("disabled")), ("archive", Some("archived"))];

pub enum Order {
    List,
    Remember(NewRule),
    SetStatus { id: String, status: &'static str },
}

impl Order {
    pub fn for_rules(action: &str, id: &str) -> Result<Self> {
        let action = if action.is_empty() { "list" } else { action };
        match named("action", ACTIONS, action).map_err(Failure::new)? {
            None => Ok(Self::List),
            Some(_) if id.is_empty() => {
                Err(Failure::new(format!("`{action}` needs a rule's id")).help("`list` shows the ids"))
            }
            Some(status) => Ok(Self::SetStatus { id: id.to_owned(), status }),
        }
    }

    /// What it would do, if that waits for the user. Completes "it would …".
    pub(super) fn needing_consent(&self) -> Option<String> {
        match self {
            Self::List | Self::SetStatus { status: ACTIVE, .. } => None,
            Self::Remember(rule) => Some(format!("save the rule {}", rule.summary())),
            Self::SetStatus { id, status } => Some(format!("set {id} to {status}")),
        }
    }

    pub fn carry_out(&self, folder: &Folder) -> Result<String> {
        match self {
            Self::Remember(rule) => amend::remember(folder, rule),
            Self::SetStatus { id, status } => amend::set_status(folder, id, status),
            Self::List if !folder.has_rules() => Ok(super::no_rules(folder).one_line()),
            Self::List => {
                let loaded = folder.load();
                let mut lines = loaded.book.as_ref().map(Rulebook::listing).unwrap_or_default();
                lines.extend(loaded.fault.into_iter().chain(loaded.warnings));
                Ok(if lines.is_empty() { "There are no rules.".to_owned() } else { lines.join("\n") })
            }
        }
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
            let (level, tools) = (text(&["intercept_level", "level"]), strings_in(&args["tool"]));
            Some(
                NewRule::new(text(&["instruction"]), text(&["name"]), level, &tools, text(&["condition"]))
                    .map(Order::Remember),
            )
        }
        RULES => Some(Order::for_rules(text(&["action"]), text(&["rule_id", "id"]))),
        _ => None,
    }
}

pub fn tools() -> Vec<Tool> {
    let levels: Vec<&str> = LEVELS.iter().map(|level| level.0).collect();
    let conditions: Vec<&str> = CONDITIONS.iter().map(|condition| condition.0).collect();
    let actions: Vec<&str> = ACTIONS.iter().map(|action| action.0).collect();
    vec![
        Tool {
            name: REMEMBER,
            description: "Save a correction from the user as a standing rule. The first call gives a code for the user to confirm.",
            args: json!({
                "name": {"type": "string", "description": "A few words"},
                "instruction": {"type": "string", "description": "What to do from now on, in at most 300 characters"},
                "intercept_level": {"type": "string", "enum": levels, "description": "L1 blocks, L2 records, L3 warns (the default)"},
                "tool": {"type": "array", "items": {"type": "string"}, "description": "Any of write, edit, bash; empty for every tool"},
                "condition": {"type": "string", "enum": conditions, "description": "When it applies (default: always)"},
            }),
            run: |session, args| run(session, REMEMBER, args),
        },
        Tool {
            name: RULES,
            description: "List the user's standing rules, or enable, disable or archive one. Disabling and archiving give a code for the user to confirm.",
            args: json!({
                "action": {"type": "string", "enum": actions},
                "rule_id": {"type": "string", "description": "Empty for list"},
            }),
            run: |session, args| run(session, RULES, args),
        },
    ]
}

/// The hook before a tool uses the confirmation up, and leaves this part as proof for the tool.
pub fn receipt(consented: &str) -> String {
    format!("guard-receipt-{}.json", digest(&[consented]))
}

/// Checks consent itself, since opencode runs a tool even when the hook before it broke down.
fn run(session: &SessionContext, name: &str, args: &Value) -> Result<String> {
    let order = order(name, args).unwrap_or(Ok(Order::List))?;
    if let Some(what) = order.needing_consent().filter(|what| session.state.take::<bool>(&receipt(what)).is_none()) {
        let call = ToolCall::new(name, args.clone(), ToolAction::Other);
        let confirmation = Confirmation::new(session, &call);
        if !confirmation.is_given() {
            let code =
                confirmation.code().ok_or_else(|| Failure::new("nothing was changed: session state cannot be kept"))?;
            return Err(Failure::new(format!("nothing was changed: only the user can agree to {what}"))
                .help(format!("if they answer `confirm {code}`, send the same call again")));
        }
    }
    order.carry_out(&Folder::find()?)
}
