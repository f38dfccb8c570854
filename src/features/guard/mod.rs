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
mod patterns;
mod preview;
pub mod projects;
mod protection;
mod question;
mod rehearsal;
mod rules;
mod ruling;
mod tools;

pub use amend::{NewRule, RuleRequest, init};
pub use folder::{FOLDER_NAME, Folder, Loaded};
pub use rehearsal::rehearse;
pub use tools::{Order, tools};

use std::path::Path;

use self::evaluation::{CheckedCall, Evaluation};
use crate::agent::{Answer, Call, Fails, SessionContext, Stage};
use crate::text::counted;

#[derive(Default)]
pub struct Guard {
    /// `None` unless it has checked the call.
    decided: Option<CheckedCall>,
}

impl Stage for Guard {
    fn name(&self) -> &'static str {
        "the guard"
    }

    fn fails(&self) -> Fails {
        Fails::Closed
    }

    fn denier(&self) -> String {
        match &self.decided {
            Some(decided) if !decided.deniers.is_empty() => format!("the guard's {}", decided.deniers.join(" and ")),
            _ => self.name().to_owned(),
        }
    }

    fn check(&mut self, session: &SessionContext, call: &Call) -> Answer {
        let Ok(folder) = Folder::find() else { return Answer::default() };
        if call.tool.was_cleared {
            return Answer::default();
        }
        let loaded = match Loaded::in_force(&folder, projects::in_force(&folder, session, Some(call))) {
            Some(loaded) => loaded,
            None if protection::is_hinted_at(session, call.tool, &folder) => Loaded::default(),
            None => return Answer::default(),
        };
        session.deadline.watch();
        let (answer, decided) = Evaluation::new(session, call, &folder, &loaded).decide();
        self.decided = Some(decided);
        answer
    }

    fn commit(&mut self, session: &SessionContext, call: &Call) -> Answer {
        let Some(CheckedCall { mut reminders, .. }) = self.decided.take() else { return Answer::default() };
        let _ = activity::note_new_files(session, call);
        reminders.retain(|reminder| session.state.first_time(&format!("{:?} {reminder}", session.turn())));
        Answer { for_agent: reminders, ..Answer::default() }
    }

    fn roll_back(&mut self, session: &SessionContext) {
        if let Some(decided) = &self.decided {
            session.state.release(&decided.claim);
        }
    }

    /// Without state, every file would count as unread.
    fn after(&mut self, session: &SessionContext, call: &Call) -> Answer {
        projects::forget_deleted(session, call);
        if call.effects().is_empty() || !is_on(&session.root) {
            return Answer::default();
        }
        Answer::warning_unless_ok(session.state.folder().map(drop))
    }

    /// Repeats, once a turn, that a rules file is broken.
    fn on_prompt(&mut self, session: &SessionContext, _: &str) -> Answer {
        let Ok(folder) = Folder::find() else { return Answer::default() };
        let loaded = Loaded::in_force(&folder, projects::in_force(&folder, session, None)).unwrap_or_default();
        Answer { warnings: loaded.faults, ..Answer::default() }
    }
}

/// Whether the user, or the project at `root`, has a rules file. It opens neither.
pub fn is_on(root: &Path) -> bool {
    Folder::find().is_ok_and(|folder| folder.has_rules() || !projects::around(&folder, root).is_empty())
}

/// Whether the call comes under any rules, or hints at a change to the guard, which waits for the user even without.
pub fn may_object_to(session: &SessionContext, call: &Call) -> bool {
    Folder::find().is_ok_and(|folder| {
        folder.has_rules()
            || protection::is_hinted_at(session, call.tool, &folder)
            || !projects::in_force(&folder, session, Some(call)).is_empty()
    })
}

/// For `doctor`: off, or the files and what is active in them; then each fault.
pub fn status(root: &Path) -> Vec<String> {
    let own = match Folder::find() {
        Ok(folder) => folder,
        Err(failure) => return vec![format!("the guard is off: {}", failure.one_line())],
    };
    let projects: Vec<Folder> = projects::around(&own, root).iter().map(|root| Folder::of_project(root)).collect();
    let mut lines = Vec::new();
    for folder in [&own].into_iter().chain(&projects).filter(|folder| folder.has_rules()) {
        let loaded = folder.load();
        if !loaded.has_gap {
            let rules = counted(loaded.book.active_rules().count(), "active rule");
            let judges = counted(loaded.book.active_judges().count(), "active judge");
            lines.push(format!("the guard is on: {rules} and {judges} in {}", folder.rules_file().display()));
        }
        lines.extend([loaded.unknown_tools(), loaded.faults, loaded.warnings].concat());
    }
    if lines.is_empty() { vec![own.no_rules().one_line()] } else { lines }
}
