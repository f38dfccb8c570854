//! Reading settings line by line, which serves INI, TOML, YAML, XML and scripts alike. No settings file is ever run.

use super::files::SettingsFile;
use crate::text::contains;

/// The lines that hold `word` and are not commented out, each as the text before and after it.
fn around<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    memchr::memmem::find_iter(text.as_bytes(), word).filter_map(move |at| {
        let before = text[..at].rsplit('\n').next().unwrap_or("").trim_start();
        let after = text[at + word.len()..].lines().next().unwrap_or("");
        let is_comment = ["#", "//", "<!--", ";"].iter().any(|marker| before.starts_with(marker));
        if is_comment { None } else { Some((before, after)) }
    })
}

/// Whether a file names one of `words`, other than to turn it off.
pub fn turns_on(files: &[SettingsFile], words: &[&str]) -> bool {
    let is_on = |file: &SettingsFile, word: &&str| around(&file.text, word).any(|(_, after)| !is_off(after));
    files.iter().any(|file| words.iter().any(|word| is_on(file, word)))
}

pub fn holds(files: &[SettingsFile], word: &str) -> bool {
    files.iter().any(|file| contains(&file.text, word))
}

/// `": "off"`, `= { level = "allow" }`, `: false`, `>false<`.
pub fn is_off(after_name: &str) -> bool {
    let value = after_name.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '-');
    let mut words = value.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && *word != "level");
    let first = words.next().unwrap_or("").to_ascii_lowercase();
    let is_assigned = value.trim_start_matches(['"', '\'', ' ']).starts_with([':', '=', '>']);
    is_assigned && matches!(first.as_str(), "off" | "0" | "false" | "no" | "allow" | "none" | "never" | "ignore")
}

/// What follows the first `key` on its line, without the `:` or `=` and the quotes.
pub fn value<'a>(text: &'a str, key: &'a str) -> Option<&'a str> {
    let is_key = |(before, after): &(&str, &str)| {
        !before.ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && after.trim_start_matches(['"', '\'', ' ', '\t']).starts_with([':', '='])
    };
    let (_, after) = around(text, key).find(is_key)?;
    let value = after.split('#').next().unwrap_or("");
    Some(value.trim_matches(['"', '\'', ' ', '\t', ':', '=', ',', '\r']))
}

/// Every number that one of `keys` is set to, also as a flag.
pub fn numbers(files: &[SettingsFile], keys: &[&str]) -> Vec<usize> {
    let mut numbers = Vec::new();
    for file in files {
        for (_, after) in keys.iter().flat_map(|key| around(&file.text, key)) {
            let value = after.trim_start_matches(['"', '\'', ' ', '\t', ':', '=']);
            numbers.extend(value.split(|c: char| !c.is_ascii_digit()).next().and_then(|it| it.parse::<usize>().ok()));
        }
    }
    numbers
}

/// The sections of an INI or TOML file whose header holds `name`.
pub fn sections(text: &str, name: &str) -> String {
    let mut kept = String::new();
    let mut is_inside = false;
    for line in text.lines() {
        if line.starts_with('[') {
            is_inside = line.contains(name);
        }
        if is_inside {
            kept.extend([line, "\n"]);
        }
    }
    kept
}

/// The words of every list under one of `keys`, which may go on over indented lines.
pub fn listed<'a>(text: &'a str, keys: &[&str]) -> Vec<&'a str> {
    let mut words = Vec::new();
    let mut is_inside = false;
    for line in text.lines() {
        let mut list = line.split(['#', ';']).next().unwrap_or("");
        if !list.is_empty() && !list.starts_with([' ', '\t', '"', '\'']) {
            let (key, value) = list.split_once(['=', ':']).unwrap_or(("", ""));
            is_inside = keys.contains(&key.trim().replace('_', "-").as_str());
            list = value;
        }
        if is_inside {
            words.extend(list.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty()));
        }
    }
    words
}

/// The lines indented under the first YAML key or list item that holds `name`, after the rest of its own line.
pub fn yaml_block<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut matches = text.match_indices(name).map(|(at, _)| (at, text[..at].rsplit('\n').next().unwrap_or("")));
    let (at, lead) = matches.find(|(_, lead)| !lead.contains('#'))?;
    let rest = &text[at + name.len()..];
    let mut lines = rest.split_inclusive('\n');
    let mut length = lines.next().map_or(0, str::len);
    for line in lines {
        let depth = line.len() - line.trim_start().len();
        if !line.trim().is_empty()
            && depth < lead.len().max(1) + usize::from(lead.trim().is_empty() && !lead.is_empty())
        {
            break;
        }
        length += line.len();
    }
    Some(&rest[..length])
}
