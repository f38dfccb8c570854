//! The user's own words: only what a person typed in the root session.

use serde::{Deserialize, Serialize};

use super::SessionContext;
use crate::engine::asked::task_in_force;
use crate::system::failure::Result;
use crate::text::first_chars;
use crate::text::secrets::mask;
use crate::text::words::on_one_line;

const MAX_PROMPT_CHARS: usize = 8000;
const MESSAGES_SEARCHED: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    User,
    Agent,
    /// Delivered as a user's message but typed by nobody: a wake-up, a hook's feedback, a summary.
    Host,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    pub id: String,
    pub speaker: Speaker,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompt {
    /// Differs between two prompts with the same text.
    pub id: String,
    pub text: String,
}

/// What the user wrote to the agent in comments, and the agent was then shown.
#[derive(Serialize, Deserialize)]
pub struct ShownMessages {
    /// The id of the prompt that was then the latest.
    after: Option<String>,
    text: String,
}

/// Masked before it is cut, so that no half of a key is left.
fn as_stored(text: &str) -> String {
    first_chars(&mask(first_chars(text, 2 * MAX_PROMPT_CHARS)), MAX_PROMPT_CHARS).to_owned()
}

impl SessionContext<'_> {
    /// They count towards the task, but are no prompts: they confirm and unlock nothing.
    pub fn record_chat_messages(&self, messages: &[&str]) {
        if messages.is_empty() {
            return;
        }
        let lines: Vec<String> = messages.iter().map(|message| on_one_line(message)).collect();
        let text = as_stored(&lines.join("\n"));
        let after = self.prompts().pop().map(|prompt| prompt.id);
        // Without the record, the comments that they ask for are judged like any others.
        let _ = self.state.update(|state| state.shown_messages.push(ShownMessages { after, text }));
    }

    /// The user's words that the agent is acting on.
    pub fn task(&self) -> Option<String> {
        let shown = &self.state.read().shown_messages;
        let shown_after = |id: Option<String>| {
            shown.iter().filter(move |messages| messages.after == id).map(|messages| messages.text.clone())
        };
        let mut turns: Vec<String> = shown_after(None).collect();
        for prompt in self.prompts() {
            turns.push(prompt.text);
            turns.extend(shown_after(Some(prompt.id)));
        }
        task_in_force(&turns)
    }

    pub fn record_prompt(&self, text: &str) -> Result<()> {
        let text = as_stored(text);
        self.state.update(|state| {
            let number = state.prompts.last().and_then(|last| last.id.parse::<u64>().ok()).map_or(1, |last| last + 1);
            state.prompts.push(Prompt { id: number.to_string(), text });
        })
    }

    /// Changes each time that the user speaks.
    pub fn turn(&self) -> Option<String> {
        Some(self.prompts().pop()?.id)
    }

    /// The latest ones, oldest first: those the host announced, else those in its record of the session.
    pub fn prompts(&self) -> Vec<Prompt> {
        let recorded = self.state.read().prompts.clone();
        if !recorded.is_empty() {
            return recorded;
        }
        let typed =
            self.host.messages(MESSAGES_SEARCHED).into_iter().filter(|message| message.speaker == Speaker::User);
        typed.map(|message| Prompt { id: message.id, text: message.text }).collect()
    }
}
