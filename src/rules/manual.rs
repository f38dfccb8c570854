//! The rules in words for people: `explain`, SARIF's help and `docs/rules.md`.

use strum::VariantArray;

use super::{Definition, Rule, RuleTable, Style};

const KEEPING: &str = "To keep one comment, run `comment-judge keep <path:line>`, or write `judge:keep` in it.";

pub fn explanation(rule: Rule) -> String {
    let (name, summary, example) = (rule.name(), rule.summary(), with_example(rule));
    let in_style = |style: &Style| format!("{} when {style}", RuleTable::new(*style).severity(rule));
    let severities = Style::VARIANTS.iter().map(in_style).collect::<Vec<_>>().join(", ");
    let keeping = if rule.is_about_wording() || rule.is_ban() { format!("\n{KEEPING}\n") } else { String::new() };
    format!(
        "{name}: {summary}.

{example}

By `style`, it is {severities}. To turn it off, set this in `.comment-judge.toml`:

```toml
[rules]
{name} = \"off\"
```
{keeping}"
    )
}

fn with_example(rule: Rule) -> String {
    let Definition { why, found, better, .. } = rule.definition();
    let audited = if rule.is_only_audited() { " Only `audit` looks for this." } else { "" };
    format!("{why}{audited}\n\nFound:\n\n```diff\n{found}\n```\n\nBetter:\n\n```js\n{better}\n```")
}

/// The whole of `docs/rules.md`.
pub fn page() -> String {
    let mut page = format!(
        "<!-- Generated from src/rules by `comment-judge explain --markdown`. -->

# Rules

A [style](settings.md#rules-and-styles) gives each rule a severity, and `[rules]` in the settings changes single ones. {KEEPING}

| Rule | Finds | relaxed | standard | strict | minimal |
|---|---|---|---|---|---|
"
    );
    for rule in Rule::all() {
        let in_style = |style: &Style| RuleTable::new(*style).severity(rule).to_string();
        let (name, severities) = (rule.name(), Vec::from_iter(Style::VARIANTS.iter().map(in_style)).join(" | "));
        page += &format!("| [`{name}`](#{name}) | {} | {severities} |\n", rule.summary());
    }
    for rule in Rule::all() {
        page += &format!("\n## {}\n\n{}.\n\n{}\n", rule.name(), rule.summary(), with_example(rule));
    }
    page
}
