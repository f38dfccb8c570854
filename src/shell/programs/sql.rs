//! Finds the statements that lose data in SQL text.

use crate::shell::word::listed;
use crate::text::is_word_char;

const DROPPED_WITH_DATA: &str = "table database schema keyspace tablespace owned user role collection";
const DROPPED_WITHOUT_DATA: &str = "constraint index default not key foreign primary check trigger identity expression";

pub fn loss(sql: &str) -> Option<&'static str> {
    let statements = statements(sql);
    let begins = |statement: Option<&Vec<String>>, verbs| {
        statement.and_then(|words| words.first()).is_some_and(|verb| listed(verbs, verb))
    };
    let commits = statements.iter().any(|statement| begins(Some(statement), "commit end"));
    if begins(statements.first(), "begin start") && begins(statements.last(), "rollback") && !commits {
        return None;
    }
    statements.iter().find_map(|statement| statement_loss(&statement.iter().map(String::as_str).collect::<Vec<_>>()))
}

fn statement_loss(words: &[&str]) -> Option<&'static str> {
    let condition = words.splitn(2, |word| *word == "where").nth(1);
    let every_row = matches!(condition, None | Some(["true" | "1"] | ["1", "1"])) && !words.contains(&"limit");
    let drops_column = |pair: &[&str]| matches!(pair, ["drop", what] if !listed(DROPPED_WITHOUT_DATA, what));
    match words {
        ["drop", what, ..] if listed(DROPPED_WITH_DATA, what) => Some("a database or its tables"),
        ["truncate", _, ..] => Some("every row of a table"),
        ["delete", _, ..] if every_row => Some("every row of a table"),
        ["update", ..] if every_row && words.contains(&"set") => Some("a column's value in every row"),
        ["alter", "table", ..] if words.windows(2).any(drops_column) => Some("a column or partition"),
        ["match", ..] if every_row && words.contains(&"delete") => Some("a graph's nodes"),
        _ => None,
    }
}

/// The lower-case words of each statement, with strings and comments left out.
fn statements(sql: &str) -> Vec<Vec<String>> {
    let (mut statements, mut words) = (Vec::new(), Vec::new());
    let mut rest = sql;
    while let Some(first) = rest.chars().next() {
        let after = rest.get(first.len_utf8()..).unwrap_or_default();
        let past = |end: &str| after.split_once(end).map_or("", |(_, tail)| tail);
        rest = match first {
            '\'' | '"' | '`' => {
                words.push(first.to_string());
                past(first.encode_utf8(&mut [0; 4]))
            }
            '-' if after.starts_with('-') => past("\n"),
            '/' if after.starts_with('*') => past("*/"),
            // The client's own commands end with the line and need no semicolon.
            '\\' | '.' if words.is_empty() => past("\n"),
            ';' => {
                statements.push(std::mem::take(&mut words));
                after
            }
            _ if first.is_alphanumeric() => {
                let (word, tail) = rest.split_at(rest.find(|c| !is_word_char(c)).unwrap_or(rest.len()));
                words.push(word.to_lowercase());
                tail
            }
            _ => after,
        };
    }
    statements.push(words);
    statements.retain(|words| !words.is_empty());
    statements
}
