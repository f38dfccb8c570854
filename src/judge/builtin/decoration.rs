//! Banners, separators, section labels and step numbers.

use super::prose::Word;
use super::table::{Keys, Table};

static SECTIONS: Table<256> = Table::new(include_str!("lists/sections.txt"), Keys::Words);
const SHORTEST_RULE: usize = 3;

fn is_ruling(c: char) -> bool {
    matches!(c, '=' | '-' | '*' | '#' | '/' | '~' | '_' | '+' | '>' | '<' | '─' | '━' | '═' | '—' | '•')
}

/// The text between ruled lines, if `body` has any.
pub fn banner_title(body: &str) -> Option<String> {
    let is_ruled = |line: &str| {
        let (opening, closing) = (
            line.chars().take_while(|&c| is_ruling(c)).count(),
            line.chars().rev().take_while(|&c| is_ruling(c)).count(),
        );
        let is_prompt_or_arrow =
            line.starts_with(['>', '<']) && closing < SHORTEST_RULE || line.ends_with('>') && opening < SHORTEST_RULE;
        !is_prompt_or_arrow && (opening >= SHORTEST_RULE || opening >= 2 && closing >= 2 || closing > SHORTEST_RULE)
    };
    let lines = || body.lines().map(str::trim);
    let bare = lines().map(|line| line.trim_matches(|c: char| is_ruling(c) || c.is_whitespace()));
    lines().any(is_ruled).then(|| bare.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"))
}

/// What follows "Step 2:", "3." or "(4)".
pub fn after_step_number(text: &str) -> Option<&str> {
    after_spelled_step(text).or_else(|| after_digits(text))
}

/// "First step:" or "Step two -".
fn after_spelled_step(text: &str) -> Option<&str> {
    let (label, title) = text.split_once([':', ',', '-', '–', '—'])?;
    let (first, second) = label.trim_end().split_once(' ')?;
    let is_any = |word: &str, known: &str| known.split(' ').any(|known| word.eq_ignore_ascii_case(known));
    let is_step = |word| is_any(word, "step phase stage");
    let counts = is_step(second) && is_any(first, "first second third fourth fifth next last final")
        || is_step(first) && is_any(second, "one two three four five six a b c d");
    counts.then(|| title.trim_start())
}

fn after_digits(text: &str) -> Option<&str> {
    let labelled = text.split_once(' ').filter(|(label, _)| {
        ["step", "phase", "stage", "part", "test"].iter().any(|known| label.eq_ignore_ascii_case(known))
    });
    let numbered = labelled.map_or(text.trim_start_matches(['(', '[']), |(_, rest)| rest);
    let digits = numbered.bytes().take_while(u8::is_ascii_digit).count();
    let rest = numbered[digits..]
        .strip_prefix(" of ")
        .or(numbered[digits..].strip_prefix('/'))
        .map_or(&numbered[digits..], |total| total.trim_start_matches(|c: char| c.is_ascii_digit()));
    let rest = rest.strip_prefix(['a', 'b', 'c', 'd']).unwrap_or(rest);
    if let Some(title) = rest.strip_prefix("\u{fe0f}\u{20e3}") {
        return Some(title.trim_start());
    }
    let marks: &[char] = if labelled.is_some() { &['.', ':', ')', '-', '–', '—'] } else { &['.', ')', ']'] };
    let title = if labelled.is_some() { rest.trim_start() } else { rest }
        .strip_prefix(marks)
        .filter(|title| title.starts_with(' '));
    title
        .or(rest.is_empty().then_some("").filter(|_| labelled.is_some()))
        .filter(|_| (1..=2).contains(&digits))
        .map(str::trim_start)
}

pub fn is_section_label(words: &[Word]) -> bool {
    let mut named = words.iter().filter(|word| !word.is_break() && word.lower != "and");
    let is_head = |word: &Word| !SECTIONS.has_marked(word.lower, '*');
    words.len() <= 5 && named.clone().all(|word| SECTIONS.has(word.lower)) && named.next_back().is_some_and(is_head)
}

/// "end for" after a closing brace.
pub fn labels_an_end(words: &[Word], code: &str) -> bool {
    let closes = code.trim_matches(['}', ')', ';', ']', ' ']);
    matches!(closes, "" | "end" | "fi" | "done" | "esac")
        && words.len() <= 5
        && words.first().is_some_and(|word| matches!(word.lower, "end" | "endif" | "endfor"))
}
