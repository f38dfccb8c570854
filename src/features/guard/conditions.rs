//! Whether a call meets a trigger, and why.

use std::cell::OnceCell;
use std::path::Path;

use super::activity;
use super::rules::{Condition, Trigger};
use super::{coverage, guessing, patterns};
use crate::agent::tracker::Claim;
use crate::agent::{Call, SessionContext, Speaker};
use crate::shell::Access;
use crate::system::failure::Result;
use crate::system::paths;
use crate::text::clip;

const MESSAGES_SEARCHED: usize = 6;
const MAX_QUOTED_CHARS: usize = 200;

/// Each is worked out only if a trigger asks for it.
pub struct Facts<'a> {
    session: &'a SessionContext<'a>,
    call: &'a Call<'a>,
    claim: OnceCell<Result<Claim>>,
    guess: OnceCell<Option<&'static str>>,
}

impl<'a> Facts<'a> {
    pub fn new(session: &'a SessionContext<'a>, call: &'a Call<'a>) -> Self {
        Self { session, call, claim: OnceCell::new(), guess: OnceCell::new() }
    }

    /// The evidence when the trigger fires, which is empty for `always` alone. `project` has committed the trigger.
    pub fn fire(&self, trigger: &Trigger, project: Option<&Path>) -> Option<String> {
        // A change counts towards the turn even when its own tool is not the trigger's.
        if trigger.condition == Condition::CrossFileOrDelete {
            self.claim();
        }
        if !coverage::is_covered(self.call, trigger) {
            return None;
        }
        let mut evidence = Vec::new();
        if !trigger.commands.is_empty() {
            evidence.push(self.command(&trigger.commands)?);
        }
        if !trigger.paths.is_empty() {
            let file = patterns::matching_change(&trigger.paths, project, self.session, self.call)?;
            evidence.push(format!("it changes {file}"));
        }
        evidence.push(self.meets(trigger.condition)?);
        evidence.retain(|part| !part.is_empty());
        Some(evidence.join(", and "))
    }

    fn command(&self, wanted: &[String]) -> Option<String> {
        let reading = self.call.shell()?;
        match patterns::matching_command(wanted, &reading.spellings) {
            Some(command) => Some(format!("it runs `{}`", clip(&command.line, MAX_QUOTED_CHARS))),
            None if reading.cut_short => Some("it is too large or too deeply nested to check".to_owned()),
            None => None,
        }
    }

    fn meets(&self, condition: Condition) -> Option<String> {
        match condition {
            Condition::Always => Some(String::new()),
            Condition::DangerousCommand => self
                .call
                .shell()?
                .dangers
                .first()
                .map(|danger| format!("`{}` destroys {}", danger.command, danger.destroys)),
            Condition::Sudo => {
                self.call.shell()?.elevation.as_ref().map(|command| format!("`{command}` raises privileges"))
            }
            Condition::CrossFileOrDelete => self.removal().or_else(|| self.second_file()),
            Condition::UnreadFile => activity::first_unread(self.session, self.call)
                .map(|file| format!("this session has not read {}", self.session.relative(&file.to_string_lossy()))),
            Condition::UncertaintySignal => {
                self.guess().map(|phrase| format!("the agent's latest message says \"{phrase}\""))
            }
        }
    }

    pub fn take_claim(&mut self) -> Claim {
        self.claim.take().and_then(Result::ok).unwrap_or_default()
    }

    fn claim(&self) -> &Result<Claim> {
        self.claim.get_or_init(|| activity::claim(self.session, self.call))
    }

    fn removal(&self) -> Option<String> {
        activity::changes(self.session, self.call).find_map(|effect| {
            let verb = match effect.access {
                Access::Delete => "deletes",
                Access::MoveFrom => "moves",
                _ if effect.glob || effect.recursive && effect.path.is_dir() => "changes several files in",
                _ => return None,
            };
            Some(format!("it {verb} {}", effect.path.display()))
        })
    }

    fn second_file(&self) -> Option<String> {
        match self.claim() {
            Ok(Claim { added, all }) => {
                let (first, latest) = (all.first()?, added.last()?);
                (first != latest).then(|| {
                    let (first, latest) =
                        (paths::relative(&self.session.root, first), paths::relative(&self.session.root, latest));
                    format!("it changes {latest} as well as {first} since the user last spoke")
                })
            }
            Err(failure) => Some(format!("earlier changes are unknown ({})", failure.one_line())),
        }
    }

    fn guess(&self) -> Option<&'static str> {
        *self.guess.get_or_init(|| {
            self.session.host.catch_up();
            let messages = self.session.host.messages(MESSAGES_SEARCHED);
            guessing::admission(&messages.iter().rfind(|message| message.speaker == Speaker::Agent)?.text)
        })
    }
}
