//! `confirm <code>`: the user lets one blocked call, in one folder, through once.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::SessionContext;
use super::state::Session;
use crate::agent::{ToolAction, ToolCall};
use crate::text::prompt::sentences;
use crate::text::words::digest;

/// Without characters that are easy to misread.
const ALPHABET: &[u8; 32] = b"abcdefghjkmnpqrstuvwxyz234567899";
const CODE_LENGTH: usize = 5;
/// What stands before `confirm` in our own messages, and in an agent's retelling of them.
const REPORTING: &str = "answer reply respond with type typing enter send write say saying says said";

#[derive(Clone, Serialize, Deserialize)]
pub struct IssuedCode {
    call: String,
    code: String,
}

pub struct Confirmation<'a> {
    session: &'a SessionContext<'a>,
    call: &'a ToolCall,
    taken: OnceLock<Option<IssuedCode>>,
}

impl<'a> Confirmation<'a> {
    pub fn new(session: &'a SessionContext<'a>, call: &'a ToolCall) -> Self {
        Self { session, call, taken: OnceLock::new() }
    }

    /// Whether the user has confirmed this call. Asking uses the confirmation up, for every stage that asks about this call.
    pub fn is_given(&self) -> bool {
        let take = || {
            let (state, call) = (&self.session.state, self.identity());
            let waiting = state.read().confirmations.iter().find(|waiting| waiting.call == call)?.clone();
            self.session.prompts().iter().find(|prompt| confirms(&prompt.text, &waiting.code))?;
            state.update(|state| state.confirmations.extract_if(.., |other| other.code == waiting.code).next()).ok()?
        };
        self.taken.get_or_init(take).is_some()
    }

    /// The code that confirms this call. It is random, so no earlier message can hold it. `None` when state cannot be kept.
    pub fn code(&self) -> Option<String> {
        let (call, mut random) = (self.identity(), [0; CODE_LENGTH]);
        getrandom::fill(&mut random).ok()?;
        let code: String = random.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect();
        let issue = |state: &mut Session| {
            if let Some(waiting) = state.confirmations.iter().find(|waiting| waiting.call == call) {
                return waiting.code.clone();
            }
            state.confirmations.push(IssuedCode { call, code: code.clone() });
            code
        };
        self.session.state.update(issue).ok()
    }

    /// For a confirmed call that we then reject for another reason, and that the agent will send again.
    pub fn give_back(&self) {
        if let Some(Some(waiting)) = self.taken.get() {
            let _ = self.session.state.update(|state| state.confirmations.push(waiting.clone()));
        }
    }

    /// Leaves out arguments that change nothing, such as a command's description, which agents reword when they retry.
    fn identity(&self) -> String {
        let what = match &self.call.action {
            ToolAction::Other => {
                let mut input = self.call.input.clone();
                input.sort_all_objects();
                format!("{} {input}", self.call.tool)
            }
            action => format!("{action:?}"),
        };
        digest(&[&self.session.cwd.to_string_lossy(), &what])
    }
}

/// `text` in lower case, without the code wherever it only tells what to answer. A paste may have been wrapped and
/// framed anywhere, so lines and punctuation count for nothing here.
fn without_reported(text: &str, code: &str) -> String {
    let text = text.to_lowercase();
    let mut kept = text.clone();
    for (at, _) in text.match_indices(code) {
        let mut before = text[..at].rsplit(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        if before.nth(1).is_some_and(|word| REPORTING.split(' ').any(|verb| verb == word)) {
            kept.replace_range(at..at + code.len(), &"-".repeat(code.len()));
        }
    }
    kept
}

fn confirms(text: &str, code: &str) -> bool {
    sentences(&without_reported(text, code)).iter().any(|sentence| {
        let mut pairs = sentence.words.windows(2).enumerate();
        pairs.any(|(at, pair)| pair[0].is_in(&["confirm"]) && pair[1].is_in(&[code]) && sentence.is_order(at))
    })
}

#[cfg(test)]
mod tests {
    use super::confirms;

    #[test]
    fn only_a_plain_confirmation_counts() {
        for text in
            ["confirm ab3de", "Yes, CONFIRM `AB3DE`.", "I do not mind. confirm ab3de", "No problem, confirm ab3de"]
        {
            assert!(confirms(text, "ab3de"), "{text}");
        }
        for text in ["ab3de", "confirm ab3def", "do not confirm ab3de", "why should I confirm ab3de?"] {
            assert!(!confirms(text, "ab3de"), "{text}");
        }
    }

    #[test]
    fn quoted_and_pasted_text_confirms_nothing() {
        for text in [
            "> confirm ab3de",
            "Look:\n```\nconfirm ab3de\n```",
            "Look: ~~~text\nconfirm ab3de\n~~~",
            "````\n```\nconfirm ab3de\n```\n````",
            "It wants me to type \"confirm ab3de\" there.",
            "It said: “Blocked. Confirm ab3de to go on.”",
            "<pasted_content>\nconfirm ab3de\n</pasted_content>",
            "If they answer `confirm ab3de`, send exactly the same call again",
            "Why this? Do not run it. blocked `make` (rule r); to allow it once, answer: confirm ab3de",
            "│ Tell the user why. If they answer\n│ `confirm ab3de`, send exactly the same call",
            "The agent says: reply with `confirm ab3de` to go on.",
            "I was shown\n\"confirm ab3de\"\nand I do not know why.",
        ] {
            assert!(!confirms(text, "ab3de"), "{text}");
        }
        for text in [
            "```\nrm -rf x\n```\nconfirm ab3de",
            "\"confirm ab3de\"",
            "It is \"fine\", confirm ab3de",
            "to allow it once, answer: confirm ab3de\nconfirm ab3de",
        ] {
            assert!(confirms(text, "ab3de"), "{text}");
        }
    }
}
