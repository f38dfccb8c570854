//! Which calls a trigger's tool names cover. In a rules file, any name of a family stands for all of it.

use super::rules::{EVERY_TOOL, Trigger};
use crate::agent::{Call, Capability, ToolAction};
use crate::shell::FileEffect;
use crate::text::words::is_among;

pub const REMEMBER: &str = "tamer_remember";
pub const RULES: &str = "tamer_rules";
const WRITES: &str = "write write_file";
const EDITS: &str = "edit replace multiedit notebookedit str_replace str_replace_editor string_replace";
const PATCHES: &str = "apply_patch patch";
const SHELLS: &str =
    "bash shell powershell terminal run_terminal_cmd run_shell_command shell_command exec_command local_shell monitor";
/// Every other tool that one of the hosts has, or that we give it.
const OTHERS: &str = "read notebookread glob grep ls list lsp view_image webfetch websearch web_search codesearch task \
    agent subagent spawn_agent wait_agent close_agent resume_agent send_input sendmessage todo todoread todowrite \
    update_plan taskcreate taskupdate tasklist taskget taskoutput taskstop bashoutput killshell killbash write_stdin \
    toolsearch tool_search question askuserquestion request_user_input enterplanmode exitplanmode enterworktree \
    exitworktree croncreate crondelete cronlist skill slashcommand batch execute listmcpresourcestool \
    readmcpresourcetool list_mcp_resources read_mcp_resource judge_comments audit_comments comment_chat \
    tamer_remember tamer_rules";
const MIN_LIKENESS: f64 = 0.8;

pub fn is_shell(tool: &str) -> bool {
    is_among(tool, SHELLS)
}

pub fn includes_a_shell(tools: &[String]) -> bool {
    tools.iter().any(|tool| tool == EVERY_TOOL || is_shell(tool))
}

/// A warning, unless a host has `tool` or it is named as an MCP server's.
pub fn unknown_tool(tool: &str) -> Option<String> {
    let known = || [WRITES, EDITS, PATCHES, SHELLS, OTHERS].into_iter().flat_map(str::split_whitespace);
    if tool == EVERY_TOOL || tool.starts_with("mcp__") && !tool.contains('*') || known().any(|name| name == tool) {
        return None;
    }
    let likeness = |name: &&str| strsim::jaro_winkler(name, tool);
    let advice = match known().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(name) if likeness(&name) >= MIN_LIKENESS => format!("did you mean `{name}`?"),
        _ => "the usual ones are `write`, `edit` and `bash`".to_owned(),
    };
    Some(format!("no host has a tool named `{tool}`, unless a plugin or an MCP server adds it; {advice}"))
}

pub fn has_unreadable_command(call: &Call) -> bool {
    let tool = call.tool;
    tool.action == ToolAction::Other && is_among(&tool.usual_name, "bash shell powershell")
}

pub fn is_covered(call: &Call, trigger: &Trigger) -> bool {
    trigger.is_for_every_tool() || is_named(call, &trigger.tools)
}

pub fn is_named(call: &Call, tools: &[String]) -> bool {
    let own = call.tool.usual_name.as_str();
    let is_patch = || is_among(own, PATCHES) || call.shell().is_some_and(|reading| !reading.patches.is_empty());
    let is_other_edit = || call.tool.action == ToolAction::Other && call.effects().iter().any(FileEffect::changes);
    tools.iter().any(|tool| {
        tool.eq_ignore_ascii_case(own)
            || tool.eq_ignore_ascii_case(&call.tool.tool)
            || is_same_mcp_tool(tool, own)
            || [WRITES, EDITS, SHELLS].iter().any(|family| is_among(tool, family) && is_among(own, family))
            || [WRITES, EDITS, PATCHES].iter().any(|family| is_among(tool, family)) && is_patch()
            || [WRITES, EDITS].iter().any(|family| is_among(tool, family)) && is_other_edit()
    })
}

/// A rule writes `mcp__server__tool`. Hosts join those parts in their own ways, and one leaves the server out.
fn is_same_mcp_tool(named: &str, own: &str) -> bool {
    let Some((server, tool)) = named.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")) else { return false };
    [format!("mcp_{server}_{tool}"), format!("{server}_{tool}"), format!("{server}-{tool}"), format!("mcp:{tool}")]
        .iter()
        .any(|spelled| spelled.eq_ignore_ascii_case(own))
}

fn only_lists_rules(call: &Call) -> bool {
    let action = call.tool.input["action"].as_str().unwrap_or_default().trim();
    call.tool.tool == RULES && (action.is_empty() || action.eq_ignore_ascii_case("list"))
}

pub fn is_lookup(call: &Call) -> bool {
    call.tool.capability == Capability::LooksUp || only_lists_rules(call)
}

pub fn may_change(call: &Call) -> bool {
    call.may_change() && !only_lists_rules(call)
}
