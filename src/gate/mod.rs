//! Takes each event of any host through the jobs, in order: guard, locks, then comment judging.

mod audit_tool;

use crate::edit::{HostKind, ToolCall};
use crate::host::{Answer, Call, Decision, Situation, SlashCommand, Tool};
use crate::text::words::digest;
use crate::{chat, guard, review};

pub use crate::chat::Idle;

/// Before a tool runs.
pub fn before(situation: &Situation, tool: &ToolCall) -> Answer {
    let call = Call::new(situation, tool);
    let was_checked = call.shell().is_none() && take_patch_passes(situation, &call);
    let mut answer = if was_checked {
        Answer::default()
    } else {
        guard::before(situation, &call).and(chat::before(situation, &call))
    };
    if let Decision::Reject { message } = &mut answer.decision {
        call.confirmation.give_back();
        if let Some(code) = call.confirmation.code() {
            message.push_str(&format!(
                "\n\nDo not work around this. Tell the user why the call was blocked. If they answer `confirm {code}`, send exactly the same call again and it goes through once."
            ));
            answer.warnings.push(format!("blocked a {} call; to allow it once, answer: confirm {code}", tool.tool));
        }
        return answer;
    }
    if call.shell().is_some() {
        patch_passes(situation, &call).iter().for_each(|pass| drop(situation.session.put(pass, &true)));
    }
    answer = answer.and(review::edit::before(situation, &call));
    if answer.is_rejection() {
        call.confirmation.give_back();
    } else if situation.host.kind() == HostKind::Opencode && !answer.for_agent.is_empty() {
        // opencode has no way to tell the agent anything until the tool has run.
        let _ = situation.session.put(&part("held", &tool.id), &std::mem::take(&mut answer.for_agent));
    }
    answer
}

/// After a tool has run.
pub fn after(situation: &Situation, tool: &ToolCall) -> Answer {
    let call = Call::new(situation, tool);
    if call.shell().is_some() {
        take_patch_passes(situation, &call);
    }
    let held = (situation.host.kind() == HostKind::Opencode)
        .then(|| situation.session.take(&part("held", &tool.id)))
        .flatten();
    Answer { for_agent: held.unwrap_or_default(), ..Answer::default() }
        .and(guard::after(situation, &call))
        .and(chat::after(situation, &call))
        .and(review::edit::after(situation, &call))
}

fn part(what: &str, key: &str) -> String {
    format!("{what}-{}.json", digest(&[key]))
}

/// Codex announces a patch in a shell command a second time. A pass keeps it from being checked, or confirmed, twice.
fn patch_passes(situation: &Situation, call: &Call) -> Vec<String> {
    let patches = if situation.host.kind() == HostKind::Codex { call.patches() } else { Vec::new() };
    patches.into_iter().map(|patch| part("checked", patch.trim())).collect()
}

fn take_patch_passes(situation: &Situation, call: &Call) -> bool {
    patch_passes(situation, call).iter().filter_map(|pass| situation.session.take::<bool>(pass)).count() > 0
}

/// When a person has typed `text` in the root session.
pub fn prompt(situation: &Situation, text: &str) -> Answer {
    let recorded = situation
        .record_prompt(text)
        .map_or_else(|failure| Answer::warning(failure.one_line()), |()| Answer::default());
    recorded.and(guard::on_prompt(situation, text)).and(chat::on_prompt(situation, text))
}

/// When the agent ends its turn: what to hand it next, if anything.
pub fn stop(situation: &Situation) -> Option<String> {
    chat::on_stop(situation)
}

/// Asked again and again while an opencode session is idle.
pub fn idle(situation: &Situation) -> Idle {
    chat::while_idle(situation)
}

pub fn tools() -> Vec<Tool> {
    [review::tool::tools(), vec![audit_tool::tool()], guard::tools(), chat::tools()].into_iter().flatten().collect()
}

pub fn commands() -> Vec<SlashCommand> {
    [review::tool::commands(), vec![audit_tool::command()], chat::commands()].into_iter().flatten().collect()
}
