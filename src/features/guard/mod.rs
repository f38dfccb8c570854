//! Checks each tool call against the user's rules and judges.

mod activity;
mod amend;
mod conditions;
mod coverage;
mod evaluation;
mod folder;
mod guessing;
pub mod hits;
mod judges;
mod parse;
mod protection;
mod question;
mod rehearsal;
mod rules;
mod tools;

pub use amend::{NewRule, init};
pub use folder::{Folder, Loaded};
pub use rehearsal::rehearse;
pub use tools::{Order, tools};

use self::evaluation::Evaluation;
use crate::analysis::text::counted;
use crate::session::{Answer, Call, Fails, SessionContext, Stage};
use crate::system::failure::Failure;
use crate::system::tracker::{Claim, FileTracker};

#[derive(Default)]
pub struct Guard {
    claim: Claim,
}

impl Stage for Guard {
    fn name(&self) -> &'static str {
        "the guard"
    }

    fn fails(&self) -> Fails {
        Fails::Closed
    }

    fn check(&mut self, session: &SessionContext, call: &Call) -> Answer {
        let Ok(folder) = Folder::find() else { return Answer::default() };
        let is_on = folder.has_rules();
        if call.tool.was_cleared || !is_on && !protection::is_hinted_at(session, call.tool, &folder) {
            return Answer::default();
        }
        let loaded = if is_on { folder.load() } else { Loaded::off() };
        let mut evaluation = Evaluation::new(session, call, &folder, &loaded);
        let answer = evaluation.decide();
        self.claim = evaluation.take_claim();
        answer
    }

    fn roll_back(&mut self, session: &SessionContext) {
        FileTracker(&session.state).release(&self.claim);
    }

    /// Without state, every file would count as unread.
    fn after(&mut self, session: &SessionContext, call: &Call) -> Answer {
        if call.effects().is_empty() || !Folder::find().is_ok_and(|folder| folder.has_rules()) {
            return Answer::default();
        }
        Answer::warning_unless_ok(session.state.folder().map(drop))
    }

    /// Repeats, once a turn, that the rules file is broken.
    fn on_prompt(&mut self, _: &SessionContext, _: &str) -> Answer {
        let folder = Folder::find().ok().filter(Folder::has_rules);
        folder.and_then(|folder| folder.load().fault).map(Answer::warning).unwrap_or_default()
    }
}

pub fn no_rules(folder: &Folder) -> Failure {
    Failure::new(format!("the guard is off: there is no {}", folder.rules_file().display()))
        .help("`comment-judge guard init` writes starter rules")
}

/// For `doctor`: off, or the file and what is active in it; then each fault.
pub fn status() -> Vec<String> {
    let folder = match Folder::find() {
        Ok(folder) if folder.has_rules() => folder,
        Ok(folder) => return vec![no_rules(&folder).one_line()],
        Err(failure) => return vec![format!("the guard is off: {}", failure.one_line())],
    };
    let loaded = folder.load();
    let summary = loaded.book.as_ref().map(|book| {
        let (rules, judges) = (book.active_rules().count(), book.active_judges().count());
        let (rules, judges) = (counted(rules, "active rule"), counted(judges, "active judge"));
        format!("the guard is on: {rules} and {judges} in {}", folder.rules_file().display())
    });
    summary.into_iter().chain(loaded.fault).chain(loaded.warnings).collect()
}
