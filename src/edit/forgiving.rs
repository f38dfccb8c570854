//! Finding a quote whose line ends, punctuation or trailing spaces differ from the file's.

use std::ops::Range;

use super::matching::plain_punctuation;
use crate::text::lines::without_line_end;

/// Every place that `quote` stands for, by the strictest comparison that finds one.
pub fn find(text: &str, quote: &str) -> Vec<Range<usize>> {
    let quote = quote.replace("\r\n", "\n");
    let mut found = by_characters(text, &quote, |c| c);
    if found.is_empty() {
        found = by_characters(text, &quote, plain_punctuation);
    }
    if found.is_empty() {
        found = by_lines(text, &quote);
    }
    found
}

pub fn by_characters(text: &str, quote: &str, fold: fn(char) -> char) -> Vec<Range<usize>> {
    let mut folded = String::with_capacity(text.len());
    let mut offsets_in_text = Vec::with_capacity(text.len() + 1);
    for (at, c) in text.char_indices() {
        if c == '\n' && text[..at].ends_with('\r') {
            folded.pop();
        }
        folded.push(fold(c));
        offsets_in_text.resize(folded.len(), at);
    }
    offsets_in_text.push(text.len());
    let quote: String = quote.chars().map(fold).collect();
    folded.match_indices(&quote).map(|(at, _)| offsets_in_text[at]..offsets_in_text[at + quote.len()]).collect()
}

fn by_lines(text: &str, quote: &str) -> Vec<Range<usize>> {
    let plain = |line: &str| line.trim_end().chars().map(plain_punctuation).collect::<String>();
    let wanted: Vec<String> = quote.lines().map(plain).collect();
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    for block in lines.windows(wanted.len().max(1)) {
        let overlaps = found.last().is_some_and(|earlier| earlier.end > start);
        if !overlaps && block.iter().zip(&wanted).all(|(line, wanted)| plain(line) == *wanted) {
            let whole = block.concat();
            if !quote.ends_with('\n') {
                found.push(start..start + without_line_end(&whole).len());
            } else if whole.ends_with('\n') {
                found.push(start..start + whole.len());
            }
        }
        start += block[0].len();
    }
    found
}

#[cfg(test)]
mod tests {
    use super::find;

    #[test]
    fn line_ends_punctuation_and_trailing_spaces_are_forgiven_but_indentation_is_not() {
        let text = "say(“hi”);\r\nif (a) {  \r\n  b();\r\n}\r\n";
        let found = |quote| find(text, quote).into_iter().map(|span| &text[span]).collect::<Vec<_>>();
        assert_eq!(found("b();\n}"), ["b();\r\n}"]);
        assert_eq!(found("\n}\n"), ["\r\n}\r\n"]);
        assert_eq!(found("say(\"hi\")"), ["say(“hi”)"]);
        assert_eq!(found("if (a) {\n  b();"), ["if (a) {  \r\n  b();"]);
        assert!(found("if (a) {\n    b();").is_empty());
    }
}
