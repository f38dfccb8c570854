//! The settings of Python's formatters, linters and documentation builders.

use std::path::Path;

use ignore::gitignore::GitignoreBuilder;
use toml::{Table, Value};

use super::files::{SettingsFile, SettingsFiles};
use super::reading::{holds, listed, numbers, sections, turns_on};
use crate::fix::advice::checks::{Checks, Habit, Item, Reach};
use crate::system::paths;

const MAX_EXTENDED: usize = 8;
const SHARED_FILES: &[&str] = &["pyproject.toml", "setup.cfg", "tox.ini"];
const RUFF_FILES: &[&str] = &[".ruff.toml", "ruff.toml", "pyproject.toml"];
const DEFINITIONS: &[Item] = &[Item::Module, Item::Type, Item::Function];

/// pydocstyle's codes, which Ruff and flake8 share, with Ruff's name for each.
const MISSING_DOCSTRING: &[(&str, &str, Item)] = &[
    ("D100", "undocumented-public-module", Item::Module),
    ("D101", "undocumented-public-class", Item::Type),
    ("D102", "undocumented-public-method", Item::Function),
    ("D103", "undocumented-public-function", Item::Function),
    ("D104", "undocumented-public-package", Item::Module),
    ("D105", "undocumented-magic-method", Item::Function),
    ("D106", "undocumented-public-nested-class", Item::Type),
    ("D107", "undocumented-public-init", Item::Function),
];
const DOCSTRING_STYLE: &[&str] = &["D200", "D205", "D212", "D213", "D400", "D401", "D415", "D417", "DOC201"];

/// `ruff format` lays code out the same way.
pub fn black(settings: &SettingsFiles, checks: &mut Checks) {
    let files = settings.above(RUFF_FILES);
    let tool = "a formatter such as Black";
    checks.add(tool, &[Habit::JoinsInBrackets, Habit::SpacesDefinitions, Habit::TrimsBlocks]);
    checks.add("an import sorter", &[Habit::GroupsImports]);
    if !turns_on(&files, &["skip-magic-trailing-comma", "skip_magic_trailing_comma"]) {
        checks.add(tool, &[Habit::HonoursTrailingComma]);
    }
    checks.width = numbers(&files, &["line-length", "line_length"]).into_iter().fold(88, usize::max);
}

/// One layer of `select` and `ignore`.
#[derive(Default)]
struct Selection {
    /// It has a `select`, so what the layers below selected no longer counts.
    replaces: bool,
    selected: Vec<String>,
    ignored: Vec<String>,
}

/// The longest prefix decides within a layer, and the last layer that speaks of the rule decides in all.
fn is_selected(layers: &[Selection], code: &str, name: &str) -> bool {
    let precision = |prefixes: &[String]| {
        let length = |prefix: &String| match prefix.as_str() {
            "ALL" => Some(0),
            "D" if code.starts_with("DOC") => None,
            own if own == name => Some(code.len()),
            own if code.starts_with(own) => Some(own.len()),
            _ => None,
        };
        prefixes.iter().filter_map(length).max()
    };
    let mut is_on = false;
    for layer in layers {
        let (selected, ignored) = (precision(&layer.selected), precision(&layer.ignored));
        if layer.replaces || selected.is_some() || ignored.is_some() {
            is_on = selected > ignored;
        }
    }
    is_on
}

fn add_docstring_rules(tool: &'static str, layers: &[Selection], path: &str, checks: &mut Checks) {
    let other_kind_of_module = if path.ends_with("__init__.py") { "D100" } else { "D104" };
    let mut items = Vec::new();
    for (code, name, item) in MISSING_DOCSTRING {
        if *code != other_kind_of_module && is_selected(layers, code, name) {
            items.push(*item);
        }
    }
    checks.require_docs(tool, &items, Reach::NoLeadingUnderscore);
    if DOCSTRING_STYLE.iter().any(|code| is_selected(layers, code, code)) {
        checks.add(tool, &[Habit::ChecksDocStyle]);
    }
}

fn owned(words: Vec<&str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}

pub fn ruff(settings: &SettingsFiles, checks: &mut Checks) {
    let chain = ruff_chain(settings);
    let file = settings.project.root.join(settings.path);
    let (mut layers, mut ignored_here) = (Vec::new(), Vec::new());
    for (settings_file, table) in chain.iter().rev() {
        let mut layer = Selection::default();
        for table in [Some(table), table.get("lint").and_then(Value::as_table)].into_iter().flatten() {
            layer.replaces |= table.contains_key("select");
            layer.selected.extend(["select", "extend-select"].iter().flat_map(|key| strings(table.get(*key))));
            layer.ignored.extend(["ignore", "extend-ignore"].iter().flat_map(|key| strings(table.get(*key))));
            let by_file = ["per-file-ignores", "extend-per-file-ignores"].map(|key| table.get(key));
            for (glob, codes) in by_file.into_iter().flatten().filter_map(Value::as_table).flatten() {
                let codes = strings(Some(codes));
                if codes.iter().any(|code| code.starts_with('D') || code == "ALL")
                    && glob_matches(settings_file.folder(), glob, &file)
                {
                    ignored_here.extend(codes);
                }
            }
        }
        layers.push(layer);
    }
    layers.push(Selection { selected: selected_by_flag(settings, "ruff"), ..Selection::default() });
    layers.push(Selection { ignored: ignored_here, ..Selection::default() });
    add_docstring_rules("Ruff", &layers, settings.path, checks);
    let files: Vec<SettingsFile> = chain.into_iter().map(|(file, _)| file).collect();
    if let Some(limit) = numbers(&files, &["max-doc-length", "line-length"]).into_iter().min() {
        checks.comment_width = Some((limit, "Ruff"));
    }
}

/// The nearest settings, then those that they extend.
fn ruff_chain(settings: &SettingsFiles) -> Vec<(SettingsFile, Table)> {
    let read = |file: SettingsFile| {
        let is_shared = file.name() == "pyproject.toml";
        if is_shared && !file.text.contains("ruff") {
            return None;
        }
        let whole: Table = file.text.parse().ok()?;
        let table = if is_shared { whole.get("tool")?.get("ruff")?.as_table()?.clone() } else { whole };
        Some((file, table))
    };
    let mut chain = Vec::new();
    let mut next = settings.above(RUFF_FILES).into_iter().find_map(read);
    while let Some((file, table)) = next.filter(|_| chain.len() < MAX_EXTENDED) {
        let extended = table.get("extend").and_then(Value::as_str);
        next = extended.and_then(|path| read(settings.open(paths::absolute(file.folder(), path))));
        chain.push((file, table));
    }
    chain
}

fn strings(list: Option<&Value>) -> Vec<String> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}

fn glob_matches(folder: &Path, glob: &str, file: &Path) -> bool {
    let mut builder = GitignoreBuilder::new(folder);
    if !file.starts_with(folder) || builder.add_line(None, glob).is_err() {
        return false;
    }
    builder.build().is_ok_and(|globs| globs.matched_path_or_any_parents(file, false).is_ignore())
}

/// The codes after `--select` or `--extend-select`, in scripts that run `program`.
fn selected_by_flag(settings: &SettingsFiles, program: &str) -> Vec<String> {
    let mut codes = Vec::new();
    for file in settings.tasks().iter().filter(|file| file.text.contains(program)) {
        for after in file.text.split("-select").skip(1) {
            let list = after.trim_start_matches(['=', ' ', ',', '"', '\'']);
            let list = list.split(|c: char| !c.is_ascii_alphanumeric() && c != ',').next().unwrap_or("");
            codes.extend(list.split(',').filter(|code| !code.is_empty()).map(str::to_owned));
        }
    }
    codes
}

/// The whole of files that only `tool` reads, and its sections of those that tools share.
fn own_settings(settings: &SettingsFiles, tool: &str, own_files: &[&str]) -> Option<String> {
    let mut texts: Vec<String> = settings.above(own_files).iter().map(|file| file.text.to_string()).collect();
    let shared = settings.above(SHARED_FILES);
    texts.extend(shared.iter().map(|file| sections(&file.text, tool)).filter(|text| !text.is_empty()));
    texts.into_iter().next()
}

/// With pydocstyle, alone or as its plugin, and the other checkers of docstrings.
pub fn flake8(settings: &SettingsFiles, checks: &mut Checks) {
    let tasks = settings.tasks();
    let flake8 = own_settings(settings, "flake8]", &[".flake8"]).unwrap_or_default();
    // The plugin's rules are on as soon as it is installed, so settings that speak of one show that it is.
    let speaks_of_docstrings = flake8.contains("docstring-convention")
        || flake8.contains("docstring_convention")
        || listed(&flake8, &["select", "extend-select", "ignore", "extend-ignore", "per-file-ignores"])
            .iter()
            .any(|code| code.strip_prefix('D').is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit())));
    if speaks_of_docstrings || turns_on(&tasks, &["flake8-docstrings", "flake8_docstrings", "wemake-python"]) {
        add_docstring_rules("flake8", &pydocstyle_layers(&flake8), settings.path, checks);
    }
    let own_files = [".pydocstyle*", ".pep257"];
    let pydocstyle = own_settings(settings, "[pydocstyle]", &own_files)
        .or_else(|| own_settings(settings, "tool.pydocstyle]", &own_files));
    let is_run = |file: &SettingsFile| file.text.replace(".pydocstyle", "").contains("pydocstyle");
    if pydocstyle.is_some() || tasks.iter().any(|file| is_run(file) && file.name() != "pyproject.toml") {
        add_docstring_rules("pydocstyle", &pydocstyle_layers(&pydocstyle.unwrap_or_default()), settings.path, checks);
    }
    if turns_on(&tasks, &["interrogate", "docstr-coverage", "numpydoc_validation", "numpydoc-validation"]) {
        checks.require_docs("the project's docstring coverage", DEFINITIONS, Reach::Everything);
    }
    if turns_on(&tasks, &["pydoclint", "darglint", "docformatter", "docsig"]) {
        checks.add("the project's docstring linter", &[Habit::ChecksDocStyle]);
    }
    let files = settings.above(&[".flake8", "setup.cfg", "tox.ini"]);
    let limits = numbers(&files, &["max-doc-length", "max_doc_length", "max-line-length", "max_line_length"]);
    let default = if flake8.is_empty() { None } else { Some(79) };
    if let Some(limit) = limits.into_iter().min().or(default) {
        checks.comment_width = Some((limit, "flake8"));
    }
}

fn pydocstyle_layers(text: &str) -> [Selection; 2] {
    let mut selected = owned(listed(text, &["select"]));
    if selected.is_empty() {
        selected.push("D".to_owned());
    }
    selected.extend(owned(listed(text, &["extend-select", "add-select"])));
    let ignored = owned(listed(text, &["ignore", "extend-ignore", "add-ignore"]));
    [Selection::default(), Selection { replaces: true, selected, ignored }]
}

pub fn pylint(settings: &SettingsFiles, checks: &mut Checks) {
    let own = own_settings(settings, "pylint", &["pylintrc*", ".pylintrc*"]);
    let runs_it = |file: &SettingsFile| file.text.lines().any(|line| line.contains("pylint") && !line.contains('#'));
    if own.is_none() && !settings.tasks().iter().any(runs_it) {
        return;
    }
    let text = own.unwrap_or_default();
    let (disabled, enabled) = (listed(&text, &["disable"]), listed(&text, &["enable"]));
    let messages = [
        ("missing-module-docstring", "C0114", Item::Module),
        ("missing-class-docstring", "C0115", Item::Type),
        ("missing-function-docstring", "C0116", Item::Function),
    ];
    let mut items = Vec::new();
    for (name, code, item) in messages {
        let is_in = |list: &[&str], names: &[&str]| names.iter().any(|name| list.contains(name));
        let (exact, broad) = ([name, code, "missing-docstring", "C0111"], ["all", "C", "basic"]);
        let is_broadly_on = !is_in(&disabled, &broad) || is_in(&enabled, &["C", "basic"]);
        if is_in(&enabled, &exact) || is_broadly_on && !is_in(&disabled, &exact) {
            items.push(item);
        }
    }
    let exempts_others = super::reading::value(&text, "no-docstring-rgx").is_some_and(|pattern| pattern != "^_");
    checks.require_docs("Pylint", &items, if exempts_others { Reach::Everything } else { Reach::NoLeadingUnderscore });
}

/// These leave out what has no docstring, which breaks every reference to it.
pub fn sphinx(settings: &SettingsFiles, checks: &mut Checks) {
    if turns_on(&settings.anywhere(&["conf.py"]), &["autodoc", "autosummary", "autoapi", "ext.coverage"]) {
        checks.require_docs("Sphinx", DEFINITIONS, Reach::NoLeadingUnderscore);
    }
    if holds(&settings.anywhere(&["mkdocs.y*ml"]), "mkdocstrings") {
        checks.require_docs("mkdocstrings", DEFINITIONS, Reach::NoLeadingUnderscore);
    }
}
