//! The user's own words: only what a person typed in the root session.

use serde::{Deserialize, Serialize};

use super::SessionContext;
use crate::analysis::text::first_chars;
use crate::system::failure::Result;

const PART: &str = "prompts.json";
const MOST_PROMPTS: usize = 20;
const MOST_PROMPT_CHARS: usize = 8000;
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

impl SessionContext<'_> {
    pub fn record_prompt(&self, text: &str) -> Result<()> {
        self.state.update(PART, |prompts: &mut Vec<Prompt>| {
            let number = prompts.last().and_then(|last| last.id.parse::<u64>().ok()).map_or(1, |last| last + 1);
            prompts.push(Prompt { id: number.to_string(), text: first_chars(text, MOST_PROMPT_CHARS).to_owned() });
            prompts.drain(..prompts.len().saturating_sub(MOST_PROMPTS));
        })
    }

    /// The latest ones, oldest first: those the host announced, else those in its record of the session.
    pub fn prompts(&self) -> Vec<Prompt> {
        let recorded: Vec<Prompt> = self.state.read(PART);
        if !recorded.is_empty() {
            return recorded;
        }
        let typed =
            self.host.messages(MESSAGES_SEARCHED).into_iter().filter(|message| message.speaker == Speaker::User);
        typed.map(|message| Prompt { id: message.id, text: message.text }).collect()
    }
}
