//! Finds scenarios: those compiled in, or those in a folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::files::{self, FileTree};
use super::meta;
use super::scenario::Scenario;
use crate::system::failure::{Failure, Result};

static BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/scenarios.rs"));

enum ScenarioSource {
    BuiltIn(FileTree),
    Folder(PathBuf),
}

pub struct Catalog(BTreeMap<String, ScenarioSource>);

impl Catalog {
    pub fn built_in() -> Self {
        let mut scenarios = BTreeMap::<&str, FileTree>::new();
        for (path, content) in BUILT_IN {
            if let Some((name, path)) = path.split_once('/') {
                scenarios.entry(name).or_default().insert(path.to_owned(), content.to_vec());
            }
        }
        Self(scenarios.into_iter().map(|(name, files)| (name.to_owned(), ScenarioSource::BuiltIn(files))).collect())
    }

    /// `folder` is one scenario, a folder of them, or a checkout that has them in `scenarios/`.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let help = "give --scenarios a folder of scenarios, each with a meta.toml or meta.ts";
        let unreadable = |error| Failure::file("read", folder, error).help(help);
        let root = folder.canonicalize().map_err(unreadable)?;
        let inside = |parent: &Path| -> std::io::Result<Vec<PathBuf>> {
            Ok(fs::read_dir(parent)?.flatten().map(|entry| entry.path()).filter(|path| is_scenario(path)).collect())
        };
        let mut found = if is_scenario(&root) { vec![root.clone()] } else { inside(&root).map_err(unreadable)? };
        if found.is_empty() {
            found = inside(&root.join("scenarios")).unwrap_or_default();
        }
        if found.is_empty() {
            return Err(Failure::new(format!("no scenario in {}", folder.display())).help(help));
        }
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self(found.into_iter().map(|path| (name(&path), ScenarioSource::Folder(path))).collect()))
    }

    pub fn load(&self, name: &str) -> Result<Scenario> {
        match self.0.get(name) {
            Some(ScenarioSource::BuiltIn(files)) => Scenario::new(name, files.clone()),
            Some(ScenarioSource::Folder(folder)) => Scenario::new(name, files::read(folder)?),
            None => {
                let known: Vec<_> = self.0.keys().map(String::as_str).collect();
                Err(Failure::new(format!("no scenario `{name}`")).help(format!("choose from {}", known.join(", "))))
            }
        }
    }

    /// With no names, loads every scenario.
    pub fn load_all(&self, names: &[String]) -> Result<Vec<Scenario>> {
        let mut names: Vec<_> = if names.is_empty() { self.0.keys().collect() } else { names.iter().collect() };
        names.sort();
        names.dedup();
        names.into_iter().map(|name| self.load(name)).collect()
    }
}

fn is_scenario(folder: &Path) -> bool {
    [meta::TOML, meta::TYPESCRIPT].iter().any(|name| folder.join(name).is_file())
}
