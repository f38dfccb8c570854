//! Checks each tool call against the user's rules and judges.

mod activity;
mod amend;
mod conditions;
mod evaluation;
mod folder;
mod guessing;
pub mod hits;
mod judges;
mod kind;
mod parse;
mod protection;
mod question;
mod rehearsal;
mod rules;
mod tools;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use amend::{NewRule, init};
pub use folder::{Folder, Loaded};
pub use rehearsal::rehearse;
pub use tools::{Order, tools};

use self::evaluation::Evaluation;
use crate::failure::Failure;
use crate::host::{Answer, Call, Situation};
use crate::text::counted;

/// How opencode's judges hand in their answer. Guarding it would have a judge judge itself.
const ANSWERING_TOOL: &str = "StructuredOutput";

pub fn before(situation: &Situation, call: &Call) -> Answer {
    let Ok(folder) = Folder::find() else { return Answer::default() };
    let is_on = folder.has_rules();
    if call.tool.tool == ANSWERING_TOOL || !is_on && !protection::is_hinted_at(situation, call.tool, &folder) {
        return Answer::default();
    }
    failing_closed(call, || {
        let loaded = if is_on { folder.load() } else { Loaded::off() };
        Evaluation::of(situation, call, &folder, &loaded).decide()
    })
}

fn failing_closed(call: &Call, check: impl FnOnce() -> Answer) -> Answer {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| {
        let cause = "an internal error kept the guard from checking this call; please report it";
        let may_change = catch_unwind(AssertUnwindSafe(|| kind::may_change(call))).unwrap_or(true);
        let is_blocked = may_change && !call.confirmation.is_given();
        let answer = if is_blocked { Answer::reject(format!("comment-judge: {cause}.")) } else { Answer::default() };
        answer.and(Answer::warning(cause))
    })
}

pub fn after(situation: &Situation, call: &Call) -> Answer {
    if !Folder::find().is_ok_and(|folder| folder.has_rules()) {
        return Answer::default();
    }
    activity::remember_files(situation, call)
        .map_or_else(|failure| Answer::warning(failure.one_line()), |()| Answer::default())
}

/// Repeats, once a turn, that the rules file is broken.
pub fn on_prompt(_: &Situation, _: &str) -> Answer {
    let folder = Folder::find().ok().filter(Folder::has_rules);
    folder.and_then(|folder| folder.load().fault).map(Answer::warning).unwrap_or_default()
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::edit::{HostKind, ToolCall};
    use crate::store::session::Session;
    use crate::store::settings::Given;

    #[test]
    fn an_internal_error_blocks_changes_and_lets_reading_through() {
        let scratch = tempfile::tempdir().unwrap();
        let (place, session) = (scratch.path(), Session::under(scratch.path(), ""));
        let situation = Situation::new(&rehearsal::NoConversation, session, place, place, Given::default());
        for (command, is_blocked) in [("touch a", true), ("ls", false)] {
            let tool = ToolCall::read(HostKind::Claude, "", "Bash", json!({"command": command}));
            let answer = failing_closed(&Call::new(&situation, &tool), || panic!("a bug"));
            assert_eq!((answer.is_rejection(), answer.warnings.len()), (is_blocked, 1), "{command}");
        }
    }
}
