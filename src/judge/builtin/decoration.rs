//! Banners, separators, step numbers and the labels of a test's parts.

const SHORTEST_RULE: usize = 3;
const MAX_HEADING_WORDS: usize = 4;

pub fn is_ruling(c: char) -> bool {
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

/// Prose that opens with a ruled line, and is no table.
pub fn is_framed(body: &str) -> bool {
    let first_line = body.lines().next().unwrap_or("").trim();
    let is_frame = first_line.starts_with(['=', '-', '*', '#', '─', '━', '═']) && banner_title(first_line).is_some();
    is_frame && !is_heading(body) && !body.contains(['|', '│'])
}

pub fn is_heading(body: &str) -> bool {
    banner_title(body).is_some_and(|title| title.split_whitespace().count() <= MAX_HEADING_WORDS)
}

/// What follows "Step 2:", "3." or "(4)".
pub fn after_step_number(text: &str) -> Option<&str> {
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

/// What follows "Arrange", "Act & Assert:" or "given -".
pub fn after_test_label(text: &str) -> Option<&str> {
    let (label, rest) = text.split_once([':', '-', '–', '—']).unwrap_or((text, ""));
    let is_label = |word: &str| {
        ["arrange", "act", "assert", "given", "when", "then"].iter().any(|known| word.eq_ignore_ascii_case(known))
    };
    let mut words =
        label.split([' ', '&', '/', '+', ',', '.']).filter(|word| !word.is_empty() && *word != "and").peekable();
    if words.peek().is_some() && words.all(is_label) { Some(rest.trim()) } else { None }
}
