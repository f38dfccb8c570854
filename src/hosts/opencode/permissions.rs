//! opencode's permission rules, which it applies only after our hook has seen the call.

use std::path::Path;

use serde_json::Value;

use crate::text::wildcard_matches;

struct PermissionRule {
    permission: String,
    pattern: String,
    action: String,
}

/// The rules of a session's agent, which include those of every settings file, and then the session's own.
pub struct Permissions(Vec<PermissionRule>);

impl Permissions {
    /// `fields` are what this version of opencode calls a rule's permission, pattern and action.
    pub fn read(lists: [&Value; 2], fields: [&str; 3]) -> Self {
        let read = |rule: &Value| {
            let [permission, pattern, action] = fields.map(|name| rule[name].as_str().map(str::to_owned));
            Some(PermissionRule { permission: permission?, pattern: pattern?, action: action? })
        };
        Self(lists.into_iter().filter_map(Value::as_array).flatten().filter_map(read).collect())
    }

    /// `name` is how opencode spells `file` to its rules.
    pub fn deny_file(&self, file: &Path, name: &Path, is_in_project: bool) -> bool {
        self.deny("read", name)
            || self.deny("edit", name)
            || !is_in_project && self.deny("external_directory", &file.with_file_name("*"))
    }

    /// The last rule that matches decides.
    fn deny(&self, permission: &str, path: &Path) -> bool {
        let path = path.to_string_lossy();
        let deciding =
            self.0.iter().rfind(|rule| matches(&rule.permission, permission) && matches(&rule.pattern, &path));
        deciding.is_some_and(|rule| rule.action == "deny")
    }
}

/// Only `*` and `?` are special, and both match a slash too.
fn matches(pattern: &str, text: &str) -> bool {
    wildcard_matches(&pattern.replace('\\', "/").replace('[', "[[]"), &text.replace('\\', "/"))
}
