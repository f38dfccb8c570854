//! Our answer to a hook, before a codec puts it in its host's words.

use serde_json::{Value, json};

use super::{EventName, HostProfile};
use crate::agent::{Answer, Decision};
use crate::models::without_nulls;
use crate::text::escape::printable;

const SIGNATURE: &str = "comment-judge: ";

/// The default says nothing, and blocks nothing.
#[derive(Default)]
pub struct HookReply {
    /// Why the call must not run.
    pub denial: Option<String>,
    /// The call's new arguments.
    pub input: Option<Value>,
    pub for_agent: Option<String>,
    pub for_person: Option<String>,
    /// It keeps a prompt from the agent, and is shown to the person. At a turn's end, it is the agent's next work.
    pub instead: Option<String>,
}

impl HookReply {
    /// Leaves out any amendment that `answer` holds.
    pub fn new(event: EventName, answer: Answer) -> Self {
        let for_person = answer.warnings.iter().chain(&answer.notices);
        let for_person = joined(for_person.map(|line| printable(&format!("{SIGNATURE}{line}"))).collect());
        let for_agent = joined(answer.for_agent);
        if event == EventName::Stop {
            // Some hosts send it back as a prompt, which must not pass for the person's.
            let signed = |work: String| if work.starts_with(SIGNATURE) { work } else { format!("{SIGNATURE}{work}") };
            return Self { for_person, instead: for_agent.map(signed), ..Self::default() };
        }
        let denial = if let Decision::Reject { message } = answer.decision { Some(message) } else { None };
        Self { denial, input: None, for_agent, for_person, instead: answer.reply }
    }

    /// In Claude Code's shape, from which the other hosts' differ in a few fields.
    pub fn into_json(self, host: &HostProfile, event: EventName) -> Value {
        let is_about_event = self.denial.is_some() || self.input.is_some() || self.for_agent.is_some();
        let about_event = without_nulls(json!({
            "hookEventName": host.spelling(event),
            "permissionDecision": self.denial.as_ref().map(|_| "deny"),
            "permissionDecisionReason": self.denial,
            "updatedInput": self.input,
            "additionalContext": self.for_agent,
        }));
        without_nulls(json!({
            "hookSpecificOutput": is_about_event.then_some(about_event),
            "systemMessage": self.for_person,
            "decision": self.instead.as_ref().map(|_| "block"),
            "reason": self.instead,
        }))
    }
}

fn joined(lines: Vec<String>) -> Option<String> {
    if lines.is_empty() { None } else { Some(lines.join("\n")) }
}
