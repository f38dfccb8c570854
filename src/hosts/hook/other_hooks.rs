//! Other people's hooks. Of several that change one call, a host takes only the change of the last to finish.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{entries, lines};
use crate::system::files;

/// A settings file or a plugin's file, with what it holds.
pub type HookSource = (PathBuf, Value);

/// `None` for a file that is missing, or is neither JSON nor TOML.
pub fn read(path: PathBuf) -> Option<HookSource> {
    let text = files::read_text(&path).ok()??;
    let content = serde_json::from_str(&text).ok().or_else(|| toml::from_str(&text).ok())?;
    Some((path, content))
}

/// The manifest of the plugin in `folder`, the files of hooks that it names, and the usual such file.
pub fn of_plugin(folder: &Path, manifest_folder: &str) -> Vec<HookSource> {
    let manifest = read(folder.join(manifest_folder).join("plugin.json"));
    let named = manifest.as_ref().map_or(&Value::Null, |(_, manifest)| &manifest["hooks"]);
    let named = named.as_array().map_or(std::slice::from_ref(named), Vec::as_slice).iter().filter_map(Value::as_str);
    let files = named.chain(["hooks/hooks.json"]).filter_map(|file| read(folder.join(file)));
    files.chain(manifest.clone()).collect()
}

/// The first of `sources` with a hook that is not ours and may change a call of the tool that has these `names`.
pub fn changing<'a>(sources: &'a [HookSource], names: &[&str]) -> Option<&'a Path> {
    // A host does not wait for an `async` hook, and one that asks a model can only allow or deny.
    let may_change_input = |hook: &Value| {
        let is_ours = hook["command"].as_str().is_some_and(lines::is_ours);
        !is_ours && hook["async"] != true && hook["type"] != "prompt" && hook["type"] != "agent"
    };
    let competes = |group: &Value| {
        let matcher = group["matcher"].as_str().unwrap_or_default();
        names.iter().any(|name| entries::matches(matcher, name) != Some(false))
            && group["hooks"].as_array().is_some_and(|hooks| hooks.iter().any(may_change_input))
    };
    let found = sources.iter().find(|(_, content)| groups_before_tools(content).into_iter().any(competes));
    found.map(|(path, _)| path.as_path())
}

/// A plugin's manifest can nest its hooks in a list, and in a second `hooks`.
fn groups_before_tools(holder: &Value) -> Vec<&Value> {
    match holder {
        Value::Array(holders) => holders.iter().flat_map(groups_before_tools).collect(),
        Value::Object(_) => {
            let own = holder["PreToolUse"].as_array().into_iter().flatten();
            own.chain(groups_before_tools(&holder["hooks"])).collect()
        }
        _ => Vec::new(),
    }
}
