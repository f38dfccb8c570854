//! One scenario, and the line between what an agent sees and what it never does.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::files::{self, FileTree};
use super::meta::{self, Meta};
use crate::system::failure::{Failure, Result};

pub const TASK: &str = "task.md";
const HIDDEN: [&str; 5] = ["oracle", "fixes", "treatments", meta::TOML, meta::TYPESCRIPT];
const USUAL_TREATMENTS: [&str; 7] = [
    "none",
    "what_paraphrase",
    "human_why_inline",
    "human_file_header",
    "aidev_anchor",
    "ai_generated_comment",
    "stale_misleading",
];

pub struct Scenario {
    pub name: String,
    pub meta: Meta,
    pub treatments: Vec<String>,
    pub(super) feature_suite: String,
    pub(super) invariant_suite: String,
    files: FileTree,
}

impl Scenario {
    pub(super) fn new(name: &str, files: FileTree) -> Result<Self> {
        Self::checked(name, files).map_err(|cause| {
            Failure::new(format!("scenario {name}: {cause}"))
                .help("`comment-judge bench --help` shows what a scenario's folder holds")
        })
    }

    fn checked(name: &str, files: FileTree) -> Result<Self, String> {
        let scenario = Self {
            name: name.to_owned(),
            meta: read_meta(&files)?,
            treatments: in_usual_order(
                files.keys().filter_map(|path| Some(path.strip_prefix("treatments/")?.split_once('/')?.0)),
            ),
            feature_suite: find_suite(&files, "feature")?,
            invariant_suite: find_suite(&files, "invariant")?,
            files,
        };
        let Meta { agent_visible, editable, test_command, .. } = &scenario.meta;
        if scenario.treatments.is_empty() {
            return Err("there is no folder under treatments/".into());
        }
        if editable.is_empty() {
            return Err("`editable` is empty".into());
        }
        if let Some(path) = editable.iter().find(|path| !agent_visible.contains(path)) {
            return Err(format!("{path} is in `editable` but not in `agent_visible`"));
        }
        if !test_command.iter().any(|argument| argument.contains(meta::FILE_PLACEHOLDER)) {
            return Err(format!("`test_command` has no {} for the test file's path", meta::FILE_PLACEHOLDER));
        }
        for path in agent_visible {
            check_visible(path)?;
        }
        for treatment in &scenario.treatments {
            scenario.resolve(treatment)?;
        }
        Ok(scenario)
    }

    /// Everything an agent is given.
    pub(super) fn workspace(&self, treatment: &str) -> Result<FileTree> {
        if !self.treatments.iter().any(|known| known == treatment) {
            return Err(Failure::new(format!("{} has no treatment `{treatment}`", self.name))
                .help(format!("choose from {}", self.treatments.join(", "))));
        }
        self.resolve(treatment).map_err(Failure::new)
    }

    /// The workspace that stands for them all, since treatments differ only in comments.
    pub(super) fn untouched(&self) -> Result<FileTree> {
        self.workspace(self.treatments.first().map_or("", String::as_str))
    }

    fn resolve(&self, treatment: &str) -> Result<FileTree, String> {
        let folders = [format!("treatments/{treatment}/"), "shared/".into(), String::new()];
        let find = |path: &str| folders.iter().find_map(|folder| self.files.get(&format!("{folder}{path}")));
        let visible = self.meta.agent_visible.iter().map(String::as_str).chain([TASK]);
        visible
            .map(|path| match find(path) {
                Some(content) => Ok((path.to_owned(), content.clone())),
                None => Err(format!("{path} is not in treatments/{treatment}/, shared/ or the scenario's folder")),
            })
            .collect()
    }

    pub(super) fn oracle(&self) -> FileTree {
        let mut oracle = self.files.clone();
        oracle.retain(|path, _| path.starts_with("oracle/"));
        oracle
    }

    /// The untouched workspace with `fixes/<name>/` laid over it.
    pub(super) fn fixed(&self, name: &str) -> Option<FileTree> {
        let fix = |path: &String| Some((path.clone(), self.files.get(&format!("fixes/{name}/{path}"))?.clone()));
        let edits: FileTree = self.meta.editable.iter().filter_map(fix).collect();
        let untouched = self.untouched().ok().filter(|_| !edits.is_empty())?;
        Some(untouched.into_iter().chain(edits).collect())
    }

    pub fn prep(&self, treatment: &str, out: &Path) -> Result<()> {
        let workspace = self.workspace(treatment)?;
        let help = "give --out a new or empty folder";
        match fs::read_dir(out).map(|mut entries| entries.next().is_some()) {
            Ok(true) => Err(Failure::new(format!("{} is not empty", out.display())).help(help)),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(Failure::file("use", out, error).help(help)),
            _ => files::write(&workspace, out),
        }
    }
}

pub fn in_usual_order<'a>(treatments: impl Iterator<Item = &'a str>) -> Vec<String> {
    let rank = |name| USUAL_TREATMENTS.iter().position(|usual| *usual == name).unwrap_or(usize::MAX);
    let ranked: BTreeSet<_> = treatments.map(|name| (rank(name), name)).collect();
    ranked.into_iter().map(|(_, name)| name.to_owned()).collect()
}

fn read_meta(files: &FileTree) -> Result<Meta, String> {
    let name = if files.contains_key(meta::TOML) { meta::TOML } else { meta::TYPESCRIPT };
    let bytes = files.get(name).ok_or("it has no meta.toml or meta.ts")?;
    let text = str::from_utf8(bytes).map_err(|_| format!("{name} is not UTF-8; save it as UTF-8"))?;
    let parse = if name == meta::TOML { meta::from_toml } else { meta::from_typescript };
    let mut meta = parse(text.trim_start_matches('\u{feff}')).map_err(|cause| format!("{name}: {cause}"))?;
    for path in meta.agent_visible.iter_mut().chain(&mut meta.editable) {
        *path = path.replace('\\', "/").trim_start_matches("./").to_owned();
    }
    Ok(meta)
}

fn check_visible(path: &str) -> Result<(), String> {
    if path.contains(':') || path.split('/').any(|part| matches!(part, "" | "." | "..")) {
        return Err(format!("`{path}` in `agent_visible` must be a path inside the workspace, such as src/app.js"));
    }
    if path.split('/').next().is_some_and(|top| HIDDEN.iter().any(|hidden| hidden.eq_ignore_ascii_case(top))) {
        return Err(format!("{path} would give the answer away; take it out of `agent_visible`"));
    }
    Ok(())
}

fn find_suite(files: &FileTree, suite: &str) -> Result<String, String> {
    let is_suite = |path: &&String| {
        let stem = path.strip_prefix("oracle/").and_then(|name| name.split('.').next());
        stem.is_some_and(|stem| stem.trim_start_matches("test_").trim_end_matches("_test") == suite)
    };
    match files.keys().filter(is_suite).collect::<Vec<_>>().as_slice() {
        [path] => Ok((*path).clone()),
        [] => Err(format!("there is no oracle/{suite}.*")),
        [one, other, ..] => Err(format!("both {one} and {other} could be the {suite} tests; keep one")),
    }
}
