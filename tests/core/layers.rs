//! Holds the source to the layers of `docs/architecture.md`.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

/// From the top. A module may use its own folder, and those in later rows.
const LAYERS: &[&str] = &[
    "addon", "cli", "lsp", "hosts", "gate", "features", "report", "agent", "models", "project", "system", "engine",
    "rules", "judge", "edit", "fix", "shell", "syntax", "text",
];
/// This layer and those below it only turn values into values.
const FIRST_PURE_LAYER: &str = "engine";

struct SourceFile {
    /// Its path under `src/`, without the extension.
    module: Vec<String>,
    /// Without comment lines and unit tests.
    code: String,
}

fn source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    for entry in ignore::Walk::new(&root).flatten() {
        let path = entry.path().strip_prefix(&root).unwrap();
        if path.extension().is_none_or(|extension| extension != "rs") || path.ends_with("tests.rs") {
            continue;
        }
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        let module = path.with_extension("").iter().map(|part| part.to_string_lossy().into_owned()).collect();
        files.push(SourceFile { module, code });
    }
    assert!(files.len() > 100);
    files
}

fn row_of(folder: &str) -> Option<usize> {
    LAYERS.iter().position(|row| *row == folder)
}

impl SourceFile {
    fn new(module: &str, code: &str) -> Self {
        Self { module: module.split('/').map(str::to_owned).collect(), code: code.to_owned() }
    }

    /// Each path that starts at the crate's root or climbs with `super`.
    fn used_paths(&self) -> Vec<Vec<String>> {
        let own = self.module.strip_suffix(&["mod".to_owned()]).unwrap_or(&self.module);
        let path = Regex::new(r"\b(crate::|(?:super::)+)((?:\w+::)*)(\w+|\{[^;]*\})").unwrap();
        let name = Regex::new(r"[{,]\s*(\w+)").unwrap();
        let mut used = Vec::new();
        for found in path.captures_iter(&self.code) {
            let climbs = if &found[1] == "crate::" { own.len() } else { found[1].matches("super").count() };
            let mut start = own[..own.len().saturating_sub(climbs)].to_vec();
            start.extend(found[2].split_terminator("::").map(str::to_owned));
            for end in name.captures_iter(&format!(",{}", &found[3])) {
                used.push([start.clone(), vec![end[1].to_owned()]].concat());
            }
        }
        used
    }

    fn upward_uses(&self) -> Vec<String> {
        let Some(own_row) = row_of(&self.module[0]) else { return Vec::new() };
        let is_other_feature = |used: &[String]| {
            self.module[0] == "features"
                && used[0] == "features"
                && used.get(1).is_some_and(|name| *name != self.module[1])
        };
        let used = self.used_paths().into_iter();
        used.filter(|used| row_of(&used[0]).is_some_and(|row| row < own_row) || is_other_feature(used))
            .map(|used| format!("{} uses {}", self.module.join("/"), used.join("::")))
            .collect()
    }
}

fn matches_of(pattern: &str, is_held: impl Fn(&[String]) -> bool) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let mut matches = Vec::new();
    for file in source_files().iter().filter(|file| is_held(&file.module)) {
        matches.extend(
            pattern.find_iter(&file.code).map(|found| format!("{}: {}", file.module.join("/"), found.as_str())),
        );
    }
    matches
}

/// Each two folders, with one parent, that use each other directly or by way of their siblings.
fn circles_between_folders(files: &[SourceFile]) -> Vec<String> {
    let mut uses: BTreeSet<(String, String)> = BTreeSet::new();
    for file in files {
        for used in file.used_paths() {
            let parting = file.module.iter().zip(&used).position(|(own, other)| own != other);
            if let Some(depth) = parting.filter(|&depth| file.module[depth] != "mod") {
                uses.insert((file.module[..=depth].join("/"), used[..=depth].join("/")));
            }
        }
    }
    let reaches = |from: &String, to: &String| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![from]);
        while let Some(user) = pending.pop() {
            pending.extend(uses.iter().filter(|(a, b)| a == user && seen.insert(b)).map(|(_, b)| b));
        }
        seen.contains(to)
    };
    let folders: BTreeSet<String> = files.iter().map(|file| file.module[..file.module.len() - 1].join("/")).collect();
    let pairs = folders.iter().flat_map(|a| folders.iter().filter(move |b| a < *b).map(move |b| (a, b)));
    pairs.filter(|(a, b)| reaches(a, b) && reaches(b, a)).map(|(a, b)| format!("{a} and {b}")).collect()
}

#[test]
fn no_folders_use_each_other_in_a_circle() {
    assert_eq!(circles_between_folders(&source_files()), [""; 0]);
}

#[test]
fn a_circle_is_seen_also_by_way_of_a_file() {
    let files = [
        ("hosts/claude/mod", "use super::tools::Toolset;"),
        ("hosts/tools", "use crate::hosts::hook::Event;"),
        ("hosts/hook/event", "use super::super::claude::Claude;"),
    ];
    let files = files.map(|(module, code)| SourceFile::new(module, code));
    assert_eq!(circles_between_folders(&files), ["hosts/claude and hosts/hook"]);
    assert_eq!(circles_between_folders(&files[..2]), [""; 0]);
}

#[test]
fn every_folder_has_a_layer() {
    for file in source_files().iter().filter(|file| file.module.len() > 1 && file.module[0] != "bin") {
        assert!(row_of(&file.module[0]).is_some(), "{} has no row in LAYERS", file.module[0]);
    }
}

#[test]
fn imports_point_down_and_features_do_not_use_each_other() {
    let faults: Vec<String> = source_files().iter().flat_map(SourceFile::upward_uses).collect();
    assert_eq!(faults, [""; 0]);
}

#[test]
fn each_way_to_spell_an_upward_import_is_seen() {
    for (module, code) in [
        ("system/files", "use crate::models::Judge;"),
        ("system/files", "use crate::{syntax, gate};"),
        ("system/mod", "super::agent::run()"),
        ("features/chat/lock", "use super::super::guard::Guard;"),
        ("features/chat/mod", "use crate::features::{\n    chat,\n    audit,\n};"),
    ] {
        assert_eq!(SourceFile::new(module, code).upward_uses().len(), 1, "{code}");
    }
}

#[test]
fn the_engine_and_all_below_it_do_no_input_or_output_and_read_no_clock() {
    let io = r"\b(Instant|SystemTime|jiff)::|\b(fs|env|process|net|io)::|std::\{|\b(git2|ureq|tempfile|which|etcetera)::|\be?print(ln)?!|\.(exists|is_dir|is_file|is_symlink|canonicalize|metadata|read_dir|read_link)\(\)";
    assert_eq!(matches_of(io, |module| row_of(&module[0]) >= row_of(FIRST_PURE_LAYER)), [""; 0]);
}

#[test]
fn only_hosts_tells_the_hosts_apart() {
    let asks = r#"(?i)"(opencode|claude|codex|copilot|gemini)"|Backend::(Claude|Codex|Gemini)|hosts::(claude|codex)\b|abilities\(\)\.name *[=!]="#;
    // The command line lists the hosts by name for the user to choose from.
    assert_eq!(matches_of(asks, |module| module[0] != "hosts" && module[0] != "cli"), [""; 0]);
}

#[test]
fn only_the_addon_knows_node() {
    assert_eq!(matches_of(r"\bnapi(_derive)?::", |module| module[0] != "addon"), [""; 0]);
}
