//! Whether a cited path is in the project.

use crate::features::audit::inventory::{Inventory, ends_with_path, joined};
use crate::project::git::checkout::is_covered_by_gitignore;
use crate::rules::rot::instructions;
use crate::rules::rot::mention::{Certainty, Mention, Target};
use crate::syntax::skip;
use crate::system::files;
use crate::system::paths::folders_above;
use crate::text::words::is_among;

const USUAL_FOLDERS: &str = "src lib app docs scripts test tests internal pkg cmd packages config tools utils";
const BUILD_FOLDERS: &str = "target build out coverage tmp";
/// A module is named without its extension or with that of the compiled file, and an archive by what it holds.
const IMPLIED_EXTENSIONS: &[&str] =
    &["ts", "tsx", "js", "jsx", "mjs", "mts", "py", "rb", "rs", "go", "md", "rst", "gz"];

/// Also weighs the claim by whether the path starts in a folder of ours.
pub fn is_missing(inventory: &Inventory, citing: &str, mention: &mut Mention) -> bool {
    let Target::Path { path, is_link, .. } = &mention.target else { return false };
    let places = places(citing, path, *is_link);
    let exists = |place: &String| inventory.root.join(place).symlink_metadata().is_ok();
    let tail = path.trim_start_matches(['.', '/']);
    let stem = tail.strip_suffix(".js").unwrap_or(tail);
    let is_module = || IMPLIED_EXTENSIONS.iter().any(|extension| inventory.has_ending(&format!("{stem}.{extension}")));
    let is_elsewhere = || inventory.has_ending(tail) || inventory.has_ending(path) || is_module();
    if places.is_empty() || places.iter().any(exists) || !is_link && is_elsewhere() {
        return false;
    }
    let first = path.trim_start_matches("./").split('/').next().unwrap_or_default();
    let is_built = is_among(first, BUILD_FOLDERS) || skip::by_folder(&format!("{path}/"), false, true).is_some();
    let is_private = skip::by_name(path).is_some();
    let is_not_listed =
        |place: &String| is_covered_by_gitignore(&inventory.root, place) || is_in_submodule(inventory, place);
    if is_built || is_private || places.iter().any(is_not_listed) {
        return false;
    }
    let has = |folder: &str| folders_above(citing).any(|above| inventory.root.join(above).join(folder).is_dir());
    if *is_link || !path.contains('/') {
        return true;
    }
    let is_own_file = mention.key().contains('.') && !instructions::is_readme(citing);
    if !has(first) {
        let is_plausible =
            is_among(first, USUAL_FOLDERS) || is_own_file && (path.starts_with('.') || !first.contains('.'));
        mention.weaken(if is_plausible { Certainty::Plain } else { Certainty::Faint });
    } else if mention.claim == Certainty::Plain && is_own_file {
        mention.claim = Certainty::Certain;
    }
    true
}

/// The length of the one file that `mention` can mean, if it cites a line past that.
pub fn too_few_lines(inventory: &Inventory, mention: &Mention) -> Option<usize> {
    let Target::Path { path, line: Some(line), .. } = &mention.target else { return None };
    let tail = path.trim_start_matches(['.', '/']);
    let mut meant = inventory.named(mention.key()).iter().filter(|known| ends_with_path(known, tail));
    let file = meant.next().filter(|_| meant.next().is_none() && mention.claim != Certainty::Foreign)?;
    Some(files::read_in_any_encoding(&inventory.root.join(file))?.lines().count()).filter(|count| count < line)
}

/// Where `path` could be, from the root.
pub fn places(citing: &str, path: &str, is_link: bool) -> Vec<String> {
    let mut folders: Vec<&str> = folders_above(citing).collect();
    if is_link && path.starts_with('/') {
        folders = vec![""];
    } else if is_link || path.starts_with("../") {
        folders.truncate(1);
    }
    folders.into_iter().filter_map(|folder| joined(folder, path)).collect()
}

/// A submodule that is not checked out is an empty folder.
fn is_in_submodule(inventory: &Inventory, path: &str) -> bool {
    let modules = std::fs::read_to_string(inventory.root.join(".gitmodules")).unwrap_or_default();
    let mut folders = modules.lines().filter_map(|line| line.trim().strip_prefix("path = "));
    folders.any(|folder| folders_above(path).any(|above| above == folder))
}
