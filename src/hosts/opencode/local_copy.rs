//! The copy of the plugin that `init` puts under the user's home, for a build that is not on npm.

use std::path::Path;

use crate::hosts::setup::installed;
use crate::system::failure::{Failure, Result};
use crate::system::files;

pub const PINNED: &str = concat!("comment-judge@", env!("CARGO_PKG_VERSION"));
const ADDON: &str = "comment-judge.node";
const PLUGIN: &str = include_str!("../../../plugin.js");
/// In place of the package's loader, which would look for a platform package.
const LOADER: &str = r#"import { createRequire } from "node:module";
export const loadAddon = () => createRequire(import.meta.url)("./comment-judge.node");
"#;
const MANIFEST: &str = concat!(
    r#"{"name":"comment-judge","version":""#,
    env!("CARGO_PKG_VERSION"),
    r#"","type":"module","exports":{"./server":"./plugin.js"}}"#
);

pub fn under_home() -> String {
    format!("{}/{PINNED}", installed::FOLDER)
}

pub fn install() -> Result<()> {
    let folder = installed::under_home(&under_home())?;
    installed::link_or_copy(&installed::addon()?, &folder.join(ADDON))
        .map_err(|error| Failure::file("install", &folder, error))?;
    for (name, text) in [("plugin.js", PLUGIN), ("native.js", LOADER), ("package.json", MANIFEST)] {
        files::replace(&folder.join(name), text.as_bytes())?;
    }
    Ok(())
}

/// Whether another build left the plugin in `folder`.
pub fn is_outdated(folder: &Path) -> bool {
    files::read_text(&folder.join("plugin.js")).is_ok_and(|text| text.is_some_and(|text| text != PLUGIN))
}

/// The plugin in `folder` loads, but judges as another build does.
pub fn has_another_addon(folder: &Path) -> bool {
    let size = |addon: &Path| Some(addon.metadata().ok()?.len());
    let own = installed::addon().ok().and_then(|addon| size(&addon));
    own.zip(size(&folder.join(ADDON))).is_some_and(|(own, installed)| own != installed)
}
