//! The copy of a plugin that `init` puts under the user's home, with the addon beside it.

use std::path::Path;

use super::installed;
use crate::system::failure::{Failure, Result};
use crate::system::files;

const ADDON: &str = "comment-judge.node";
/// In place of the package's loader, which would look for a platform package.
const LOADER: &str = r#"import { createRequire } from "node:module";
export const loadAddon = () => createRequire(import.meta.url)("./comment-judge.node");
"#;
const MANIFEST: &str = concat!(
    r#"{"name":"comment-judge","version":""#,
    env!("CARGO_PKG_VERSION"),
    r#"","type":"module","exports":{"./server":"./plugin.js"}}"#
);

pub struct LocalCopy {
    pub folder_name: &'static str,
    pub script_name: &'static str,
    pub script: &'static str,
}

impl LocalCopy {
    pub fn under_home(&self) -> String {
        format!("{}/{}", installed::FOLDER, self.folder_name)
    }

    pub fn install(&self) -> Result<()> {
        let folder = installed::under_home(&self.under_home())?;
        installed::link_or_copy(&installed::addon()?, &folder.join(ADDON))
            .map_err(|error| Failure::file("install", &folder, error))?;
        for (name, text) in [(self.script_name, self.script), ("native.js", LOADER), ("package.json", MANIFEST)] {
            files::replace(&folder.join(name), text.as_bytes())?;
        }
        Ok(())
    }

    /// Whether another build left the script in `folder`.
    pub fn is_outdated(&self, folder: &Path) -> bool {
        files::read_text(&folder.join(self.script_name)).is_ok_and(|text| text.is_some_and(|text| text != self.script))
    }
}

/// The plugin in `folder` loads, but judges as another build does.
pub fn has_another_addon(folder: &Path) -> bool {
    let size = |addon: &Path| Some(addon.metadata().ok()?.len());
    let own = installed::addon().ok().and_then(|addon| size(&addon));
    own.zip(size(&folder.join(ADDON))).is_some_and(|(own, installed)| own != installed)
}
