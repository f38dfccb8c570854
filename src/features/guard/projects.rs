//! Which projects' rules a call comes under.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::folder::Folder;
use crate::agent::{Call, SessionContext};
use crate::shell::FileEffect;
use crate::system::paths;

/// The projects with rules from `folder` up to the top of its repository, nearest first.
pub fn around(user: &Folder, folder: &Path) -> Vec<PathBuf> {
    let (top, home, temp) = (paths::repository_top(folder), paths::home(), std::env::temp_dir());
    let is_in_project = |above: &&Path| match top {
        Some(top) => above.starts_with(top),
        None => *above == folder || !home.iter().chain([&temp]).any(|shared| shared.starts_with(above)),
    };
    folder
        .ancestors()
        .take_while(is_in_project)
        .filter(|root| user.has_project_rules(root))
        .map(Path::to_owned)
        .collect()
}

/// The session's own projects, then the repositories in which `call` changes a file or runs a command.
pub fn in_force(user: &Folder, session: &SessionContext, call: Option<&Call>) -> Vec<PathBuf> {
    let seen = session.state.read();
    let mut own: BTreeSet<PathBuf> = around(user, &session.root).iter().map(|root| paths::real(root)).collect();
    let mut visited = call.map(|call| repositories_of(session, call)).unwrap_or_default();
    visited.retain(|root| seen.guarded_visits.contains(root) || user.has_project_rules(root));
    if !own.is_subset(&seen.guarded_roots) || !visited.is_subset(&seen.guarded_visits) {
        // Without the record, the rules still apply while their file is there.
        let _ = session.state.update(|state| {
            state.guarded_roots.extend(own.iter().cloned());
            state.guarded_visits.extend(visited.iter().cloned());
        });
    }
    own.extend(seen.guarded_roots.iter().cloned());
    own.iter().chain(visited.difference(&own)).cloned().collect()
}

/// For a call that has run. One that deletes a rules file by name had the user's consent, so those rules end.
pub fn forget_deleted(session: &SessionContext, call: &Call) {
    let removals: Vec<FileEffect> = (call.effects().iter().filter(|effect| effect.removes()))
        .map(|effect| FileEffect { path: paths::real(&effect.path), ..effect.clone() })
        .collect();
    if removals.is_empty() {
        return;
    }
    let is_left = |root: &PathBuf| {
        let folder = Folder::of_project(root);
        folder.has_rules() || !removals.iter().any(|effect| effect.covers(&folder.rules_file()))
    };
    let _ = session.state.update(|state| {
        state.guarded_roots.retain(is_left);
        state.guarded_visits.retain(is_left);
    });
}

fn repositories_of(session: &SessionContext, call: &Call) -> BTreeSet<PathBuf> {
    let mut places: BTreeSet<&Path> =
        call.effects().iter().filter(|effect| effect.changes()).map(|effect| effect.path.as_path()).collect();
    if let Some(reading) = call.shell() {
        places.extend(reading.folders.iter().map(PathBuf::as_path));
    }
    // `around` has covered it.
    places.remove(session.root.as_path());
    places.into_iter().filter_map(|place| paths::repository_top(&paths::real(place)).map(Path::to_owned)).collect()
}
