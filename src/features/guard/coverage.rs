//! Which calls a trigger's tool names cover. In a rules file, any name of a family stands for all of it.

use super::protection;
use crate::session::{Call, Reach};

const WRITES: &str = "write write_file";
const EDITS: &str = "edit multiedit notebookedit str_replace str_replace_editor string_replace";
const PATCHES: &str = "apply_patch patch";
const SHELLS: &str = "bash shell powershell terminal run_terminal_cmd shell_command exec_command local_shell monitor";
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
    call.tool.reach == Reach::LooksUp || protection::only_lists_rules(call.tool)
}

pub fn may_change(call: &Call) -> bool {
    call.may_change() && !protection::only_lists_rules(call.tool)
}
