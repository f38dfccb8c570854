//! What is particular to a language stands in its row. Other code asks the row, and never which language it is.

use std::path::{Path, PathBuf};

use comment_judge::syntax::languages::ALL;
use regex::Regex;

const TABLE: [&str; 3] = ["syntax/language.rs", "syntax/languages.rs", "syntax/detect.rs"];

/// Each Rust file under `src`, without its tests.
fn sources() -> Vec<(PathBuf, String)> {
    let mut sources = Vec::new();
    for entry in ignore::Walk::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            sources.push((path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()));
        }
    }
    sources
}

/// A language's name beside a comparison, a look-up by a written name, or a test of a row's markers or extensions.
fn telling_a_language() -> Regex {
    let names: Vec<String> = ALL.iter().map(|language| regex::escape(&language.to_string())).collect();
    let name = format!("\"(?:{})\"", names.join("|"));
    let ways = [
        format!(r"language\b[^;{{}}]*(?:[=!]=|,|\||\(|\[)\s*{name}"),
        r"language\.name\b".to_owned(),
        r"language\.to_string\(\)\s*(?:[=!]=|\.as_str|\.starts_with|\.contains)".to_owned(),
        r#"Language::named\(""#.to_owned(),
        r#"\.(?:hazards|extensions|interpreters|file_names)\.contains\(&""#.to_owned(),
        r#"form\.(?:open|close)\s*[=!]=\s*""#.to_owned(),
    ];
    Regex::new(&ways.join("|")).unwrap()
}

#[test]
fn no_code_outside_the_table_asks_which_language_it_has() {
    let pattern = telling_a_language();
    let mut found = Vec::new();
    for (path, code) in sources() {
        if !TABLE.iter().any(|table| path.ends_with(table)) {
            found.extend(pattern.find_iter(&code).map(|hit| format!("{}: {}", path.display(), hit.as_str())));
        }
    }
    assert!(found.is_empty(), "give the language's row a `Feature` instead:\n{}", found.join("\n"));
}

#[test]
fn one_file_starts_a_parser() {
    let starts_one = |(_, code): &(PathBuf, String)| code.contains(".set_language(");
    let files: Vec<PathBuf> = sources().into_iter().filter(starts_one).map(|(path, _)| path).collect();
    assert!(matches!(&files[..], [file] if file.ends_with("syntax/grammar.rs")), "{files:?}");
}

#[test]
fn each_way_of_asking_is_noticed() {
    let pattern = telling_a_language();
    for code in [
        r#"comment.language.name == name"#,
        r#"matches!(language, "Kotlin" | "Scala")"#,
        r#"language.to_string() == wanted"#,
        r#"Some(language) == Language::named("go")"#,
        r#"language.hazards.contains(&"--")"#,
        r##"forms.iter().any(|form| form.open == "<#")"##,
    ] {
        assert!(pattern.is_match(code), "{code}");
    }
    assert!(!pattern.is_match("language.has(Feature::Markup)"));
}
