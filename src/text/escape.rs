//! Keeping other people's text from acting as anything but text.

/// Characters that move the cursor, start an escape sequence or reorder what is shown.
pub fn is_invisible_control(c: char) -> bool {
    (c.is_control() && c != '\t' && c != '\n')
        || matches!(c, '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Safe on a terminal; keeps line breaks and tabs.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").replace(is_invisible_control, "\u{fffd}")
}

/// Safe on a terminal and in a CI log, where a line that opens with `::` or holds `##[` is a command.
pub fn printable_line(text: &str) -> String {
    let line = printable(text).replace('\n', " ").replace("##[", "## [");
    if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
}

/// One line that Markdown shows as it is, with no link, tag, mention or table cell of its own.
pub fn markdown_line(text: &str) -> String {
    let escaped = |c: char| match c {
        // Forges find mentions and references after they have undone escapes, so a word joiner parts those.
        '@' | '#' => format!("\\{c}&#8288;"),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '$' | '!' => format!("\\{c}"),
        _ => c.to_string(),
    };
    String::from_iter(printable_line(text).chars().map(escaped)).replace("://", ":&#8288;//")
}

/// `text` in a Markdown fence that nothing in it can close.
pub fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.trim_end_matches(['\r', '\n']))
}

/// Quoted for a POSIX shell, so that each word stays one argument.
pub fn shell_command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).expect("only a zero byte can be refused")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fence_outgrows_the_backticks_inside() {
        assert_eq!(fenced("a ```` b\n"), "`````\na ```` b\n`````");
    }

    #[test]
    fn a_line_holds_no_escape_or_workflow_command() {
        assert_eq!(printable_line("::error::\x1b[2J\n##[group]"), ": :error::\u{fffd}[2J ## [group]");
    }
}
