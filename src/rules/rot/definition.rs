//! Telling from one line, in any language, that a name is being defined.

use std::sync::LazyLock;

use super::prose::{Pattern, compile};

pub const MAX_LINE_BYTES: usize = 300;

static KEYWORD: Pattern = LazyLock::new(|| {
    compile(concat!(
        r"^\s*(?:[a-z()]+ )*(?:function\*?|defp?|fn|func(?: \([^)]*\))?|fun|class|struct|type|interface|enum|trait|module",
        r"|#define|macro_rules!) (?:self\.)?$|^(?:[a-z()]+ )*(?:const|let|var|val|static) $|^\s*(?:pub\S* )?const $",
    ))
});
static TYPED_HEAD: Pattern = LazyLock::new(|| compile(r"^\s*(?:[A-Za-z_][\w<>\[\],:*&?]* +)*[*&]?$"));

/// Whether the `word` at offset `at` is being defined, going by its line alone.
pub fn defines(text: &str, at: usize, word: &str) -> bool {
    let window = &text[text.floor_char_boundary(at.saturating_sub(MAX_LINE_BYTES))..at];
    let before = window.rsplit('\n').next().unwrap_or(window);
    let rest = &text[at + word.len()..];
    let after = rest[..rest.floor_char_boundary(MAX_LINE_BYTES)].lines().next().unwrap_or_default().trim_end();
    let is_import = after.contains("require(") || after.contains("import(");
    let is_statement = ["return", "new ", "if ", "else", "await ", "throw ", "for ", "switch "]
        .iter()
        .any(|word| before.contains(word));
    let is_function =
        after.starts_with('(') && after.ends_with('{') && !after.contains("=>") && !after.contains("func");
    let is_constant = after.starts_with(" = ") && (before.is_empty() || !word.contains(char::is_lowercase));
    !is_import
        && (KEYWORD.is_match(before) || (is_function || is_constant) && !is_statement && TYPED_HEAD.is_match(before))
}
