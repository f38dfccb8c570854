//! The manual's table and the shipped schema come from the declared settings.

use std::path::Path;

use comment_judge::project::settings::{self, DefaultValue, InProject, Setting};

const TABLE_HEAD: &str = "| Name | Values | Default | Variable | Meaning |\n";

/// With `UPDATE_SNAPSHOTS` set, it writes the file instead.
fn assert_current(file: &str, generate: impl Fn(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    let stored = std::fs::read_to_string(&path).unwrap();
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        return std::fs::write(path, generate(&stored)).unwrap();
    }
    assert!(stored == generate(&stored), "{file} is stale; run `UPDATE_SNAPSHOTS=1 npm test rust`");
}

fn values(setting: &Setting) -> String {
    let schema = setting.schema();
    let Some(choices) = schema["enum"].as_array() else {
        let kind = match schema["type"].as_str().unwrap() {
            "array" => "list",
            "object" => "table",
            "integer" => "number",
            "boolean" => "`true`, `false`",
            _ => "text",
        };
        return kind.to_owned();
    };
    let marked = choices.iter().filter_map(|choice| choice.as_str()).map(|choice| match setting.in_project {
        InProject::Only(allowed) if choice != allowed => format!("`{choice}` †"),
        _ => format!("`{choice}`"),
    });
    marked.collect::<Vec<_>>().join(", ")
}

fn row(setting: &Setting) -> String {
    let mark = if setting.in_project == InProject::Never { " †" } else { "" };
    let default = match setting.default {
        DefaultValue::Unset => "none",
        DefaultValue::Fixed(text) | DefaultValue::Varies(text) => text,
    };
    let variable = setting.variable.map(|name| format!("`{name}`")).unwrap_or_default();
    format!("| `{}`{mark} | {} | {default} | {variable} | {} |\n", setting.name, values(setting), setting.description)
}

#[test]
fn the_manual_lists_the_declared_settings() {
    assert_current("docs/settings.md", |page| {
        let start = page.find(TABLE_HEAD).unwrap();
        let end = start + page[start..].find("\n\n").unwrap() + 1;
        let rows: String = settings::all().map(row).collect();
        [&page[..start], TABLE_HEAD, "|---|---|---|---|---|\n", &rows, &page[end..]].concat()
    });
}

#[test]
fn the_shipped_schema_has_the_declared_settings() {
    assert_current("comment-judge.schema.json", |_| format!("{:#}\n", settings::project_file_schema()));
}
