//! Finding the commit at which the current branch's own work starts.

use std::fs;
use std::path::Path;

use super::Repository;
use crate::system::failure::{Failure, Result};

/// The usual names of the branches that others are made from.
const TRUNKS: &[&str] = &["main", "master", "develop", "development", "dev", "trunk"];
const REMOTES: &[&str] = &["origin", "upstream"];

impl Repository {
    /// The merge base of HEAD with `name`, or else the nearest one with a trunk. `None` before the first commit.
    pub fn base(&self, name: Option<&str>) -> Result<Option<String>> {
        let head = self.commit("HEAD")?;
        if head.is_none() && name.is_none_or(|name| name == "HEAD") {
            return Ok(None);
        }
        let candidates = match name {
            Some(name) => Vec::from_iter(self.commit(name)?.map(|commit| (name.to_owned(), commit))),
            None => self.trunks()?,
        };
        let Some(head) = head else {
            return candidates.first().map(|(_, commit)| Some(commit.clone())).ok_or_else(|| self.no_base(name, None));
        };
        let mut nearest: Option<String> = None;
        for (_, commit) in &candidates {
            let Some(base) = self.merge_base(&head, commit)? else { continue };
            if nearest.is_none() || self.merge_base(nearest.as_ref().unwrap_or(&base), &base)? == nearest {
                nearest = Some(base);
            }
        }
        nearest.map(Some).ok_or_else(|| self.no_base(name, candidates.first().map(|(name, _)| name.as_str())))
    }

    fn merge_base(&self, a: &str, b: &str) -> Result<Option<String>> {
        if a == b { Ok(Some(a.to_owned())) } else { self.read(|git| git.merge_base(a, b)) }
    }

    /// The branches that the current one may have been made from, each with its commit.
    fn trunks(&self) -> Result<Vec<(String, String)>> {
        let folder = self.read(|git| git.git_folder())?;
        let head = fs::read_to_string(folder.join("HEAD")).unwrap_or_default();
        let current = head.trim().strip_prefix("ref: refs/heads/").unwrap_or_default();
        let mut names = vec!["origin/HEAD".to_owned()];
        for trunk in TRUNKS {
            names.extend(REMOTES.iter().map(|remote| format!("{remote}/{trunk}")).chain([(*trunk).to_owned()]));
        }
        if !TRUNKS.contains(&current) {
            names.extend(made_from(&self.root, &folder, current));
        }
        let commits = self.read(|git| git.commits(&names))?;
        let mut found: Vec<(String, String)> =
            names.into_iter().zip(commits).filter_map(|(name, commit)| Some((name, commit?))).collect();
        // On a trunk, the work is what has not been pushed.
        if found.iter().any(|(name, _)| name.strip_prefix("origin/") == Some(current)) {
            found.retain(|(name, _)| name != current);
        }
        found.dedup_by(|a, b| a.1 == b.1);
        Ok(found)
    }

    fn no_base(&self, name: Option<&str>, unrelated: Option<&str>) -> Failure {
        let (cause, help) = match (unrelated, name) {
            (Some(other), _) => {
                (format!("no merge base between HEAD and {other}"), "name a base commit that HEAD descends from")
            }
            (None, Some(name)) => {
                (format!("unknown ref `{name}`"), "name a branch, tag or commit; fetch it first if it is remote")
            }
            (None, None) => (
                format!("no base branch: none of origin/HEAD, {} exists", TRUNKS.join(", ")),
                "name a base, or HEAD for uncommitted changes only",
            ),
        };
        let shallow = "this clone is shallow; run `git fetch --unshallow`, or name a base commit";
        Failure::new(cause).help(if self.read(|git| git.is_shallow()) == Ok(true) { shallow } else { help })
    }
}

/// The other branch from which `branch` was made on this machine, as far as git's logs remember.
fn made_from(root: &Path, git_folder: &Path, branch: &str) -> Option<String> {
    let log = fs::read_to_string(crate::system::paths::shared_git_folder(root).join("logs/refs/heads").join(branch));
    let mut start = log.ok()?.lines().next()?.split_once("\tbranch: Created from ")?.1.to_owned();
    if start == "HEAD" {
        let (moves, arrival) = (fs::read_to_string(git_folder.join("logs/HEAD")).ok()?, format!(" to {branch}"));
        let mut departures = moves.lines().filter_map(|line| line.split_once("\tcheckout: moving from "));
        start = departures.find_map(|(_, rest)| rest.strip_suffix(&arrival))?.to_owned();
    }
    // A relative name such as `HEAD~3` means another commit by now.
    let is_other_branch =
        !start.contains(['~', '^', '@']) && start != branch && !start.ends_with(&format!("/{branch}"));
    is_other_branch.then_some(start)
}
