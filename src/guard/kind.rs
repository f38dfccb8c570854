//! Which of a trigger's tool names cover a call, in any host.

use super::protection;
use crate::host::Call;

const WRITES: &str = "write write_file";
const EDITS: &str = "edit multiedit notebookedit str_replace str_replace_editor string_replace";
const PATCHES: &str = "apply_patch patch";
const SHELLS: &str = "bash shell powershell terminal run_terminal_cmd shell_command exec_command local_shell monitor";
/// They read this machine or keep the agent's own notes.
const LOOKUPS: &str = "read notebookread glob grep list ls lsp view_image todoread todowrite update_plan taskcreate \
    taskupdate tasklist taskget taskoutput bashoutput toolsearch tool_search question askuserquestion request_user_input \
    enterplanmode exitplanmode skill judge_comments comment_chat";
/// A subagent's own calls are guarded one by one.
const OTHERS_THAT_CHANGE_NOTHING: &str = "webfetch websearch web_search codesearch task agent spawn_agent wait_agent";

fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known.eq_ignore_ascii_case(name))
}

pub fn is_covered(call: &Call, tools: &[String]) -> bool {
    tools.iter().any(|tool| tool == "*") || is_named(call, tools)
}

pub fn is_named(call: &Call, tools: &[String]) -> bool {
    let own = call.tool.tool.as_str();
    let is_patch = || is_among(PATCHES, own) || call.shell().is_some_and(|reading| !reading.patches.is_empty());
    tools.iter().any(|tool| {
        tool.eq_ignore_ascii_case(own)
            || [WRITES, EDITS, SHELLS].iter().any(|family| is_among(family, tool) && is_among(family, own))
            || [WRITES, EDITS, PATCHES].iter().any(|family| is_among(family, tool)) && is_patch()
    })
}

pub fn is_lookup(call: &Call) -> bool {
    is_among(LOOKUPS, &call.tool.tool) || protection::only_lists_rules(call.tool)
}

/// A tool that we do not know may.
pub fn may_change(call: &Call) -> bool {
    match call.shell() {
        Some(reading) => !reading.read_only,
        None => !is_lookup(call) && !is_among(OTHERS_THAT_CHANGE_NOTHING, &call.tool.tool),
    }
}
