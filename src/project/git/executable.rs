//! Reading a repository with the `git` executable, by plumbing commands that never refresh the index.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use super::{Changed, RepositoryAccess, Side};
use crate::system::failure::{Failure, Result};
use crate::system::paths;
use crate::system::process::{self, Finished};

pub struct Executable {
    root: PathBuf,
    /// Where the user ran us, to which paths in git's variables are relative.
    started_in: PathBuf,
    /// With one, git may fetch nothing either, or a partial clone would download its whole history.
    deadline: Option<Instant>,
}

pub fn is_installed() -> bool {
    std::env::var_os("PATH").is_none() || which::which("git").is_ok()
}

/// What git has printed by `deadline`, for evidence that we can do without.
pub fn run_offline(folder: &Path, args: &[&str], input: &str, deadline: Instant) -> String {
    let started_in = std::env::current_dir().unwrap_or_default();
    let git = Executable { deadline: Some(deadline), ..Executable::new(folder, &started_in) };
    let finished = (Instant::now() < deadline).then(|| git.run(args, input).ok()).flatten();
    finished.map(|finished| String::from_utf8_lossy(&finished.stdout).into_owned()).unwrap_or_default()
}

impl Executable {
    pub fn new(root: &Path, started_in: &Path) -> Self {
        Self { root: root.to_owned(), started_in: started_in.to_owned(), deadline: None }
    }

    pub fn root_of(folder: &Path) -> Result<PathBuf> {
        let outside = || {
            Failure::new(format!("{} is not in a git repository", folder.display()))
                .help("run this inside one, or run `git init`")
        };
        let has_git_folder = paths::project_root(folder).join(".git").exists();
        match Self::new(folder, folder).text(&["rev-parse", "--show-toplevel"]) {
            Ok(root) => Ok(PathBuf::from(root)),
            Err(failure) => Err(if has_git_folder { failure } else { outside() }),
        }
    }

    fn run(&self, args: &[&str], input: &str) -> Result<Finished<Vec<u8>>> {
        let mut git = Command::new("git");
        // A repository's settings can name a program as its file monitor, which reading the index would run.
        git.args(["-c", "core.quotePath=false", "-c", "core.fsmonitor=false"]).args(args).current_dir(&self.root);
        git.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_TERMINAL_PROMPT", "0").env("LC_ALL", "C");
        for name in ["GIT_DIR", "GIT_WORK_TREE"] {
            git.envs(paths::variable(name).map(|path| (name, self.started_in.join(path))));
        }
        if self.deadline.is_some() {
            git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
        }
        process::run_for_bytes(&mut git, input, self.deadline).map_err(|error| {
            Failure::new(format!("cannot run git: {error}"))
                .help("this repository needs the git executable; install it")
        })
    }

    fn bytes(&self, args: &[&str], input: &str) -> Result<Vec<u8>> {
        let finished = self.run(args, input)?;
        let cause = format!("git {}: {}", args[0], finished.stderr.trim());
        if finished.succeeded() { Ok(finished.stdout) } else { Err(Failure::new(cause)) }
    }

    fn text(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(args, "")?).trim_end_matches(['\r', '\n']).to_owned())
    }

    fn id_if_any(&self, args: &[&str]) -> Result<Option<String>> {
        let output = self.run(args, "")?;
        Ok(output.succeeded().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned()))
    }
}

impl RepositoryAccess for Executable {
    fn commit(&self, name: &str) -> Result<Option<String>> {
        if name.starts_with('-') {
            Ok(None)
        } else {
            self.id_if_any(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")])
        }
    }

    fn commits(&self, names: &[String]) -> Result<Vec<Option<String>>> {
        let input: String = names.iter().map(|name| format!("{name}^{{commit}}\n")).collect();
        let output = self.bytes(&["cat-file", "--batch-check=%(objectname)"], &input)?;
        Ok(String::from_utf8_lossy(&output).lines().map(|id| (!id.contains(' ')).then(|| id.to_owned())).collect())
    }

    fn merge_base(&self, a: &str, b: &str) -> Result<Option<String>> {
        self.id_if_any(&["merge-base", a, b])
    }

    fn is_shallow(&self) -> Result<bool> {
        Ok(self.text(&["rev-parse", "--is-shallow-repository"])? == "true")
    }

    fn changed(&self, base: Option<&str>, side: Side) -> Result<Vec<Changed>> {
        let base =
            base.map_or_else(|| self.text(&["hash-object", "-t", "tree", "--stdin"]), |base| Ok(base.to_owned()))?;
        let mut diff = vec!["diff-index", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules"];
        diff.extend((side == Side::Index).then_some("--cached").into_iter().chain([base.as_str(), "--"]));
        let (tracked, untracked) = std::thread::scope(|scope| {
            let untracked = (side == Side::WorkingTree)
                .then(|| scope.spawn(|| self.text(&["ls-files", "-z", "--others", "--exclude-standard"])));
            (self.text(&diff), untracked.and_then(|listing| listing.join().ok()).transpose())
        });
        let (tracked, untracked) = (tracked?, untracked?.unwrap_or_default());
        let fields: Vec<&str> = tracked.split('\0').collect();
        let mut changed: Vec<Changed> =
            fields.as_chunks().0.iter().filter_map(|[status, path]| raw_entry(status, path, side)).collect();
        let is_file = |path: &&str| {
            !path.is_empty() && self.root.join(path).symlink_metadata().is_ok_and(|metadata| metadata.is_file())
        };
        let new = |path: &str| Changed { path: path.to_owned(), old_blob: None, staged_blob: None, deleted: false };
        changed.extend(untracked.split('\0').filter(is_file).map(new));
        Ok(changed)
    }

    fn irregular_changes(&self, base: &str) -> Result<Vec<String>> {
        let tracked = self.text(&["diff-index", "--raw", "-z", "--no-renames", base, "--"])?;
        let fields: Vec<&str> = tracked.split('\0').collect();
        let is_irregular = |status: &str| {
            let modes = Vec::from_iter(status[1..].split(' ').take(2).filter(|mode| *mode != "000000"));
            modes.iter().any(|mode| !mode.starts_with("100") || *mode != modes[0])
        };
        let changed = fields.as_chunks().0.iter().filter(|[status, _]| is_irregular(status)).map(|[_, path]| *path);
        let untracked = self.text(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        let is_special = |path: &&str| self.root.join(path).symlink_metadata().is_ok_and(|found| !found.is_file());
        Ok(changed.chain(untracked.split_terminator('\0').filter(is_special)).map(str::to_owned).collect())
    }

    fn git_folder(&self) -> Result<PathBuf> {
        Ok(PathBuf::from(self.text(&["rev-parse", "--absolute-git-dir"])?))
    }

    fn attribute(&self, name: &str, paths: &[&str]) -> Result<Vec<(String, String)>> {
        let output = self.bytes(&["check-attr", "-z", "--stdin", name], &(paths.join("\0") + "\0"))?;
        let output = String::from_utf8_lossy(&output);
        let fields: Vec<&str> = output.split('\0').collect();
        let named = fields.as_chunks().0.iter().filter(|[_, _, value]| !matches!(*value, "unspecified" | "unset"));
        Ok(named.map(|[path, _, value]| ((*path).to_owned(), (*value).to_owned())).collect())
    }

    fn tracked(&self) -> Result<Vec<String>> {
        let listing = self.text(&["ls-files", "-z"])?;
        Ok(listing.split_terminator('\0').map(str::to_owned).collect())
    }

    fn blobs(&self, ids: &[&str]) -> Result<Vec<Vec<u8>>> {
        let output = self.bytes(&["cat-file", "--batch"], &(ids.join("\n") + "\n"))?;
        let mut rest = output.as_slice();
        let mut next = || {
            let header_end = memchr::memchr(b'\n', rest)?;
            let size: usize = str::from_utf8(&rest[..header_end]).ok()?.rsplit(' ').next()?.parse().ok()?;
            let blob = rest.get(header_end + 1..header_end + 1 + size)?.to_owned();
            rest = rest.get(header_end + size + 2..)?;
            Some(blob)
        };
        let missing = |id| Failure::new(format!("git has no object {id}")).help("run `git fetch`, then `git fsck`");
        ids.iter().map(|id| next().ok_or_else(|| missing(id))).collect()
    }
}

/// `status` reads `:<old mode> <new mode> <old id> <new id> <letter>`.
fn raw_entry(status: &str, path: &str, side: Side) -> Option<Changed> {
    let [old_mode, new_mode, old, new, letter] = status.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let is_regular = |mode: &str| mode.starts_with("100");
    let blob = |mode: &str, id: &str| (is_regular(mode) && id.contains(|c| c != '0')).then(|| id.to_owned());
    let deleted = letter == "D" || letter == "T" && !is_regular(new_mode);
    is_regular(if deleted { old_mode } else { new_mode }).then(|| Changed {
        path: path.to_owned(),
        old_blob: blob(old_mode, old),
        staged_blob: blob(new_mode, new).filter(|_| side == Side::Index),
        deleted,
    })
}
