//! A hook's answer, in the shape that Claude Code and Codex share.

use serde::Serialize;
use serde_json::Value;

use super::event::EventName;
use super::profile::{HostProfile, Permission};
use crate::agent::{Answer, Decision, ToolCall};
use crate::text::escape::printable;

/// The default says nothing, and blocks nothing.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HookReply {
    #[serde(skip_serializing_if = "Option::is_none")]
    hook_specific_output: Option<EventOutput>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system_message: Option<String>,
    #[serde(flatten)]
    block: Option<BlockDecision>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct EventOutput {
    hook_event_name: EventName,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision: Option<Permission>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    updated_input: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_context: Option<String>,
}

/// It keeps a prompt from the agent and shows the person its reason, or keeps the agent from stopping.
#[derive(Serialize)]
#[serde(tag = "decision", rename = "block")]
struct BlockDecision {
    reason: String,
}

impl HookReply {
    /// `call` is the one that an amendment changes.
    pub fn new(host: &HostProfile, event: EventName, call: &ToolCall, answer: Answer) -> Self {
        let Decision::Amend(edit) = &answer.decision else { return Self::unamended(event, answer) };
        let input = host.tools.input_for(call, edit);
        Self::with(event, answer, host.permission_to_amend, Some(input))
    }

    /// Leaves out any amendment that `answer` holds.
    pub fn unamended(event: EventName, answer: Answer) -> Self {
        let permission = if answer.is_rejection() { Some(Permission::Deny) } else { None };
        Self::with(event, answer, permission, None)
    }

    fn with(
        event: EventName,
        answer: Answer,
        permission_decision: Option<Permission>,
        updated_input: Option<Value>,
    ) -> Self {
        let says_nothing_to_host = !answer.is_rejection() && updated_input.is_none() && answer.for_agent.is_empty();
        let permission_decision_reason = match answer.decision {
            Decision::Reject { message } => Some(message),
            Decision::Pass | Decision::Amend(_) => None,
        };
        let output = EventOutput {
            hook_event_name: event,
            permission_decision,
            permission_decision_reason,
            updated_input,
            additional_context: joined(answer.for_agent),
        };
        let for_person = answer.warnings.iter().chain(&answer.notices);
        Self {
            hook_specific_output: if says_nothing_to_host { None } else { Some(output) },
            system_message: joined(for_person.map(|line| printable(&format!("comment-judge: {line}"))).collect()),
            block: answer.reply.map(|reason| BlockDecision { reason }),
        }
    }

    /// Whatever is for the agent keeps it from stopping.
    pub fn at_stop(mut answer: Answer) -> Self {
        let block = joined(std::mem::take(&mut answer.for_agent)).map(|reason| BlockDecision { reason });
        Self { block, ..Self::unamended(EventName::Stop, answer) }
    }
}

fn joined(lines: Vec<String>) -> Option<String> {
    if lines.is_empty() { None } else { Some(lines.join("\n")) }
}
