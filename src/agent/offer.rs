//! The tools and slash commands that we offer, in hosts that take them from a plugin.

use serde_json::Value;

use super::SessionContext;
use crate::system::failure::Result;

/// A tool that we offer the agent.
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// A JSON Schema for each argument. Hosts do not check a call against it.
    pub args: Value,
    pub run: fn(&SessionContext, &Value) -> Result<String>,
}

/// A command that we offer the user. `$ARGUMENTS` in the template stands for what they type after it.
pub struct SlashCommand {
    pub name: &'static str,
    pub description: &'static str,
    pub template: &'static str,
    /// False where we reply to the expanded template ourselves.
    pub needs_agent: bool,
}

/// A tool's list argument, which models also send as one string or not at all.
pub fn strings_in(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).filter(|item| !item.is_empty()).map(str::to_owned).collect()
}
