//! Our own reports and log quote comments and cite their lines, but nothing depends on them.

use std::sync::LazyLock;

use regex::Regex;

use crate::rules::Rule;

static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
    let rule = format!("(?:{})", Vec::from_iter(Rule::all().map(Rule::name)).join("|"));
    let text_or_github = format!(r"rule: {rule} \((?:error|warning)\)");
    let short = format!(r": (?:error|warning): .* \[{rule}\]$");
    let json = format!(r#""rule": "{rule}",\s+"(?:severity|fix)""#);
    let (sarif_or_rdjson, summary) = (r#"^ {4,}"name": "comment-judge""#, "^## comment-judge$");
    let log = r#"^\{"version":[0-9]+,"time":.*"modelCalls":"#;
    let signs = [&text_or_github, &short, &json, sarif_or_rdjson, summary, log].join("|");
    Regex::new(&format!("(?mR){signs}")).expect("it is a valid pattern")
});

pub fn is_own_output(text: &str) -> bool {
    SIGNS.is_match(text)
}
