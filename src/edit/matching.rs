//! How a host finds quoted text and applies a patch. Replaying a call by these rules gives the text that it will write.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Matching {
    pub quotes: QuoteRule,
    pub patches: PatchRules,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QuoteRule {
    /// Only line ends and curly quotes may differ. Deleted text takes the line break after it along, and an empty quote fills a blank file.
    Exact,
    /// Line ends, typographic punctuation and spaces at the end of a line may differ. An empty quote is refused.
    Forgiving,
    /// Indentation, escapes and some whole lines may differ. With `all`, `$&` and its kin expand as in JavaScript.
    Loose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PatchRules {
    /// A line that means nothing is refused, not passed over, and a carriage return that ends a line is dropped.
    pub strict_grammar: bool,
    /// Quoted lines stay as the file has them, and new ones get its line ends. Otherwise both are written as in the patch.
    pub keeps_quoted_lines: bool,
    /// A hunk that quotes nothing goes before the file's last blank line, not after it.
    pub appends_before_last_blank: bool,
    /// `…` matches three dots. Otherwise the minus sign and the wide spaces match their plain forms.
    pub folds_ellipsis: bool,
}

impl PatchRules {
    /// Finds every path that any host would.
    pub const LENIENT: Self = Self {
        strict_grammar: false,
        keeps_quoted_lines: false,
        appends_before_last_blank: true,
        folds_ellipsis: true,
    };

    pub const STRICT: Self = Self {
        strict_grammar: true,
        keeps_quoted_lines: true,
        appends_before_last_blank: false,
        folds_ellipsis: false,
    };
}

/// The ASCII character that a typographic dash, quote or space stands for.
pub fn plain_punctuation(c: char) -> char {
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201f}' => '"',
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        other => other,
    }
}
