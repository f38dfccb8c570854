//! What is particular to a language stands in its row. Other code asks the row, and never which language it is.

use std::path::Path;

use comment_judge::analysis::syntax::languages::ALL;
use regex::Regex;

const TABLE: [&str; 2] = ["analysis/syntax/language.rs", "analysis/syntax/languages.rs"];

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
    for entry in ignore::Walk::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        let path = entry.unwrap().into_path();
        let is_exempt = path.ends_with("tests.rs") || TABLE.iter().any(|table| path.ends_with(table));
        if is_exempt || path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        found.extend(pattern.find_iter(code).map(|hit| format!("{}: {}", path.display(), hit.as_str())));
    }
    assert!(found.is_empty(), "give the language's row a `Feature` instead:\n{}", found.join("\n"));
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
