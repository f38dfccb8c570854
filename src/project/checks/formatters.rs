//! Formatters. A language's usual one needs no settings, so it is taken to be in use wherever it could be.

use super::files::SettingsFiles;
use super::reading::{is_off, numbers, turns_on, value, yaml_block};
use crate::fix::advice::checks::{Checks, Habit};
use crate::syntax::tool::Formatter;

const WIDTH_KEYS: &[&str] = &[
    "printWidth",
    "print-width",
    "lineWidth",
    "max_line_length",
    "max_width",
    "ColumnLimit",
    "line_length",
    "page_width",
    "column_width",
    "maxColumn",
];

/// The widest counts: the more fits on a line, the more comments may be what holds a line open.
fn set_width(settings: &SettingsFiles, files: &[&str], default: usize, checks: &mut Checks) {
    let widest = numbers(&settings.above(files), WIDTH_KEYS).into_iter().max();
    checks.width = widest.unwrap_or(default).max(default);
}

/// Biome, dprint and `deno fmt` lay code out much the same way.
pub fn prettier(settings: &SettingsFiles, checks: &mut Checks) {
    let files = [
        ".prettierrc*",
        "prettier.config.*",
        "package.json",
        "biome.json*",
        "*dprint.json*",
        "deno.json*",
        ".editorconfig",
    ];
    set_width(settings, &files, 80, checks);
    let tool = "a formatter such as Prettier";
    checks.add(tool, &[Habit::JoinsLines, Habit::KeepsObjectsOpen]);
    checks.add("an import sorter", &[Habit::GroupsImports]);
    if turns_on(&settings.above(&files), &["\"collapse\"", "'collapse'", ": collapse"]) {
        checks.habits.retain(|(habit, _)| *habit != Habit::KeepsObjectsOpen);
    }
}

pub fn rustfmt(settings: &SettingsFiles, checks: &mut Checks) {
    let names = ["rustfmt.toml", ".rustfmt.toml"];
    set_width(settings, &names, 100, checks);
    let habits = [
        Habit::JoinsLines,
        Habit::FoldsExpressionBlocks,
        Habit::OpensVariantsAlike,
        Habit::AlignsTrailingComments,
        Habit::SortsImportRuns,
    ];
    checks.add("rustfmt", &habits);
    let files = settings.above(&names);
    if turns_on(&files, &["fn_single_line"]) {
        checks.add("rustfmt", &[Habit::FoldsShortFunctions]);
    }
    if turns_on(&files, &["align_threshold"]) {
        checks.add("rustfmt", &[Habit::AlignsEverything]);
    }
    if turns_on(&files, &["group_imports", "imports_granularity"]) {
        checks.add("rustfmt", &[Habit::GroupsImports]);
    }
}

pub fn gofmt(settings: &SettingsFiles, checks: &mut Checks) {
    let habits = [Habit::AlignsTrailingComments, Habit::AlignsColumns, Habit::SortsImportRuns, Habit::TrimsBlocks];
    checks.add("gofmt", &habits);
    if turns_on(&settings.above(&[".golangci.*"]), &["gci", "gofumpt"]) {
        checks.add("golangci-lint", &[Habit::GroupsImports]);
    }
}

pub fn clang_format(settings: &SettingsFiles, checks: &mut Checks) {
    let (tool, names) = ("clang-format", [".clang-format", "_clang-format"]);
    set_width(settings, &names, 80, checks);
    checks.add(tool, &[Habit::JoinsLines, Habit::PacksLists, Habit::AlignsTrailingComments, Habit::SortsImportRuns]);
    checks.add(tool, &[Habit::IndentsItsOffSwitch]);
    let files = settings.above(&names);
    if files.is_empty() {
        checks.add(tool, &[Habit::FoldsShortFunctionsByDefault]);
        return;
    }
    // A key that no file sets comes from a base style, and some of those turn it on.
    let nearest = |key: &'static str| files.iter().find_map(|file| value(&file.text, key));
    let is_on = |key| nearest(key).is_some_and(|value| !is_off(&format!(":{value}")) && value != "Empty");
    if nearest("AllowShortFunctionsOnASingleLine").is_none() || is_on("AllowShortFunctionsOnASingleLine") {
        checks.add(tool, &[Habit::FoldsShortFunctions]);
    }
    if ["AllowShortBlocksOnASingleLine", "AllowShortCaseLabelsOnASingleLine", "RemoveBracesLLVM"].into_iter().any(is_on)
    {
        checks.add(tool, &[Habit::FoldsShortBlocks]);
    }
    let aligns = |key: &&str| {
        let block = files.iter().find_map(|file| yaml_block(&file.text, key));
        block.is_some_and(|block| !is_off(block) && value(block, "Enabled") != Some("false"))
    };
    let keys = [
        "AlignConsecutiveAssignments",
        "AlignConsecutiveDeclarations",
        "AlignConsecutiveMacros",
        "AlignConsecutiveBitFields",
    ];
    if keys.iter().any(aligns) {
        checks.add(tool, &[Habit::AlignsEverything]);
    }
    if nearest("IncludeBlocks") != Some("Preserve") {
        checks.add(tool, &[Habit::GroupsImports]);
    }
    if nearest("ColumnLimit") == Some("0") {
        checks.width = usize::MAX;
    }
}

pub fn mix_format(settings: &SettingsFiles, checks: &mut Checks) {
    set_width(settings, &[".formatter.exs"], 98, checks);
    checks.add("mix format", &[Habit::JoinsInBrackets]);
}

/// We do not know their widths and habits one by one, so the widest and the most eager count.
pub fn named(formatter: &Formatter, settings: &SettingsFiles, checks: &mut Checks) {
    if settings.above(formatter.files).is_empty() && !turns_on(&settings.tasks(), formatter.names_in_scripts) {
        return;
    }
    set_width(settings, &[formatter.files, &[".editorconfig", "analysis_options.yaml"]].concat(), 140, checks);
    let habits = [
        Habit::JoinsLines,
        Habit::PacksLists,
        Habit::FoldsShortFunctions,
        Habit::GroupsImports,
        Habit::AlignsTrailingComments,
    ];
    checks.add(formatter.name, &habits);
}
