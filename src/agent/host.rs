//! What we need to know of the program that runs the agent.

use std::path::{Path, PathBuf};

use super::Message;
use crate::edit::{Matching, PatchRules, QuoteRule};
use crate::models::Judge;
use crate::project::settings::Settings;
use crate::system::failure::Result;

/// What a host lets us do.
pub struct Abilities {
    /// As the user types it, which is also the name of its executable. Never decide anything by it.
    pub name: &'static str,
    /// Whether replaying a call gives the very text that it writes. Otherwise the replay is a guess: no call is
    /// amended, and comments are fixed after the write.
    pub replays_exactly: bool,
    /// Whether the agent can be told something in the answer to a call that is about to run.
    pub hears_before_call: bool,
    /// The same, in the answer to a prompt.
    pub hears_at_prompt: bool,
    /// Whether the host refuses an edit of a file that the agent has not read, before it asks us.
    pub requires_reading_first: bool,
    /// What the person types before the name of one of our commands.
    pub command_prefix: char,
    /// Whether we can start a turn after the agent has fallen idle.
    pub can_be_woken: bool,
}

impl Abilities {
    /// All that a new host needs.
    pub const BASELINE: Self = Self {
        name: "none",
        replays_exactly: false,
        hears_before_call: false,
        hears_at_prompt: true,
        requires_reading_first: false,
        command_prefix: '/',
        can_be_woken: false,
    };
}

/// A running host, as far as one session needs it.
pub trait Host: Sync {
    fn abilities(&self) -> &Abilities;

    fn matching(&self) -> Matching;

    /// The judge that `settings` choose, else the host's own.
    fn judge(&self, settings: &Settings) -> Result<Judge>;

    /// The root session's last `most` messages with text in them, oldest first. Empty when the host cannot say.
    fn messages(&self, most: usize) -> Vec<Message>;

    /// Waits briefly, where `messages` can lag behind the call in hand.
    fn catch_up(&self) {}

    /// What the host's tools take `path` to mean, before they join it to the working directory.
    fn expand_path(&self, path: &str) -> PathBuf {
        path.into()
    }

    /// Whether another hook may change this tool's input too. The host would take only one of the two changes.
    fn has_rival_hook(&self, _tool: &str) -> bool {
        false
    }

    /// Whether the host's own rules keep the agent from reading or editing this file, where it asks us before them.
    fn denies(&self, _file: &Path) -> bool {
        false
    }
}

/// Stands in where a call is only tried out, with no agent behind it.
pub struct NoHost;

impl Host for NoHost {
    fn abilities(&self) -> &Abilities {
        &Abilities { replays_exactly: true, ..Abilities::BASELINE }
    }

    fn matching(&self) -> Matching {
        Matching { quotes: QuoteRule::Exact, patches: PatchRules::STRICT }
    }

    fn judge(&self, _: &Settings) -> Result<Judge> {
        Ok(Judge::Builtin)
    }

    fn messages(&self, _: usize) -> Vec<Message> {
        Vec::new()
    }
}
