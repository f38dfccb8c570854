//! The `literals` of each row in the table of languages: everything inside which a comment marker means nothing.
//!
//! A longer opener stands before any that it starts with.

use super::languages::SCRIPT;
use super::lexer::Literal::{
    self, Escape, Expression, InWordUnlessAfter, Inert, Interpolation, Measured, Preamble, Quoted, RestOfLine, Walked,
};
use super::lexer::{Delimiters, Until, fenced, heredoc, jsx, line_based, markup, patterns, quote_like, words};

/// Closed by what opens it, on any line.
const fn long(quote: &'static str, inner: &'static [Literal]) -> Literal {
    between(quote, quote, inner)
}

/// Closed by what opens it, on the same line.
const fn short(quote: &'static str, inner: &'static [Literal]) -> Literal {
    short_between(quote, quote, inner)
}

const fn between(open: &'static str, close: &'static str, inner: &'static [Literal]) -> Literal {
    Quoted(Delimiters::new(open, close, inner))
}

const fn short_between(open: &'static str, close: &'static str, inner: &'static [Literal]) -> Literal {
    Quoted(Delimiters { spans_lines: false, ..Delimiters::new(open, close, inner) })
}

const fn nesting(open: &'static str, nested: &'static str, close: &'static str) -> Literal {
    Quoted(Delimiters { nested_opener: Some(nested), ..Delimiters::new(open, close, RAW) })
}

/// `quoted`, when the word that touches its opener passes the test.
const fn after(prefix: fn(&str) -> bool, quoted: Literal) -> Literal {
    let Quoted(quote) = quoted else { panic!("only a quote has a prefix") };
    Quoted(Delimiters { prefix: Some(prefix), ..quote })
}

const DOUBLE: &str = "\"";
const SINGLE: &str = "'";
const THREE_DOUBLE: &str = "\"\"\"";
const THREE_SINGLE: &str = "'''";

const BACKSLASH: Literal = Escape("\\");
const DOLLAR_BRACE: Literal = Interpolation("${", Until::Brace);
const HASH_BRACE: Literal = Interpolation("#{", Until::Brace);
const FORMAT_FIELD: Literal = Interpolation("{", Until::BraceOrFormat);
/// Of a run of quotes, the last three close the string.
const EXTRA_QUOTE: Literal = Measured("\"\"\"\"", |_, _| Some(1));

const RAW: &[Literal] = &[];
const ESCAPED: &[Literal] = &[BACKSLASH];
const WITH_DOLLAR_BRACE: &[Literal] = &[BACKSLASH, DOLLAR_BRACE];
const WITH_HASH_BRACE: &[Literal] = &[BACKSLASH, HASH_BRACE];

const STRING: Literal = short(DOUBLE, ESCAPED);
const SINGLE_QUOTED: Literal = short(SINGLE, ESCAPED);
const CHARACTER: Literal = Measured(SINGLE, words::character);
const QUOTED_NAME: Literal = short("`", RAW);

pub const STRINGS: &[Literal] = &[STRING, SINGLE_QUOTED];

const TEMPLATE: Literal = Quoted(Delimiters { holds_comments: true, ..Delimiters::new("`", "`", WITH_DOLLAR_BRACE) });
pub const TYPESCRIPT: &[Literal] = &[STRING, SINGLE_QUOTED, TEMPLATE, Walked("/", patterns::regex)];
pub const JAVASCRIPT: &[Literal] =
    &[STRING, SINGLE_QUOTED, TEMPLATE, Walked("/", patterns::regex), Walked("<", jsx::element)];

fn is_format_prefix(word: &str) -> bool {
    ["f", "fr", "rf", "t", "tr", "rt"].iter().any(|prefix| word.eq_ignore_ascii_case(prefix))
}

const FORMATTED: &[Literal] = &[Inert("{{"), Inert("\\{{"), BACKSLASH, FORMAT_FIELD];
pub const PYTHON: &[Literal] = &[
    after(is_format_prefix, long(THREE_DOUBLE, FORMATTED)),
    after(is_format_prefix, long(THREE_SINGLE, FORMATTED)),
    after(is_format_prefix, short(DOUBLE, FORMATTED)),
    after(is_format_prefix, short(SINGLE, FORMATTED)),
    long(THREE_DOUBLE, ESCAPED),
    long(THREE_SINGLE, ESCAPED),
    STRING,
    SINGLE_QUOTED,
];

pub const GO: &[Literal] = &[STRING, SINGLE_QUOTED, long("`", RAW)];

pub const RUST: &[Literal] = &[
    Measured("#", fenced::hashed_after_r),
    Measured(DOUBLE, fenced::hashed_after_r),
    long(DOUBLE, ESCAPED),
    CHARACTER,
    Preamble(markup::front_matter),
];

const SUBSTITUTION: Literal = Interpolation("$(", Until::Parenthesis);
/// The shell finds the closing backtick before it reads what is inside, comments included.
const BACKTICKS: Literal = long("`", ESCAPED);
static IN_SHELL_STRING: [Literal; 5] =
    [BACKSLASH, Inert("$$"), SUBSTITUTION, BACKTICKS, between("${", "}", &IN_QUOTED_EXPANSION)];
static IN_QUOTED_EXPANSION: [Literal; 5] =
    [BACKSLASH, SUBSTITUTION, BACKTICKS, between("${", "}", &IN_QUOTED_EXPANSION), long(DOUBLE, &IN_SHELL_STRING)];
static IN_EXPANSION: [Literal; 7] = [
    BACKSLASH,
    SUBSTITUTION,
    BACKTICKS,
    between("${", "}", &IN_EXPANSION),
    long(DOUBLE, &IN_SHELL_STRING),
    between("$'", SINGLE, ESCAPED),
    long(SINGLE, RAW),
];
pub static SHELL: &[Literal] = &[
    BACKSLASH,
    Inert("$$"),
    between("$'", SINGLE, ESCAPED),
    between("${", "}", &IN_EXPANSION),
    nesting("$[", "[", "]"),
    long(DOUBLE, &IN_SHELL_STRING),
    long(SINGLE, RAW),
    BACKTICKS,
    Measured("((", words::arithmetic),
    Measured("(", words::extended_glob),
    Measured("=~", words::test_pattern),
    Inert("<<<"),
    Walked("<<", heredoc::shell),
    InWordUnlessAfter("#", &[';']),
];

/// Not the `'` of `1'000`.
fn is_no_number(word: &str) -> bool {
    !word.starts_with(|c: char| c.is_ascii_digit())
}

pub const C: &[Literal] = &[
    BACKSLASH,
    Measured(DOUBLE, fenced::tagged_parentheses),
    STRING,
    after(is_no_number, SINGLE_QUOTED),
    Measured("<", words::header_name),
    Walked("#", line_based::directive),
];

const VERBATIM_FORMATTED: &[Literal] = &[Inert("\"\""), Inert("{{"), FORMAT_FIELD];
pub const C_SHARP: &[Literal] = &[
    Measured(THREE_DOUBLE, fenced::run_of_quotes),
    Measured("$\"\"\"", |_, _| Some(1)),
    between("$@\"", DOUBLE, VERBATIM_FORMATTED),
    between("@$\"", DOUBLE, VERBATIM_FORMATTED),
    between("@\"", DOUBLE, &[Inert("\"\"")]),
    short_between("$\"", DOUBLE, FORMATTED),
    STRING,
    SINGLE_QUOTED,
    Measured("#", line_based::message_directive),
];

pub const JAVA: &[Literal] =
    &[long(THREE_DOUBLE, ESCAPED), STRING, SINGLE_QUOTED, Measured("\\u0022", |_, rest| Some(rest.len()))];

pub const KOTLIN: &[Literal] = &[
    between("$$\"\"\"", THREE_DOUBLE, &[EXTRA_QUOTE, Interpolation("$${", Until::Brace)]),
    short_between("$$\"", DOUBLE, &[BACKSLASH, Interpolation("$${", Until::Brace)]),
    long(THREE_DOUBLE, &[EXTRA_QUOTE, DOLLAR_BRACE]),
    short(DOUBLE, WITH_DOLLAR_BRACE),
    SINGLE_QUOTED,
    QUOTED_NAME,
];

fn is_interpolator(word: &str) -> bool {
    !word.is_empty()
}

pub const SCALA: &[Literal] = &[
    after(is_interpolator, long(THREE_DOUBLE, &[EXTRA_QUOTE, Inert("$$"), DOLLAR_BRACE])),
    after(is_interpolator, short(DOUBLE, &[BACKSLASH, Inert("$$"), Inert("$\""), DOLLAR_BRACE])),
    long(THREE_DOUBLE, &[EXTRA_QUOTE]),
    STRING,
    CHARACTER,
    QUOTED_NAME,
    Walked("<", jsx::element),
];

pub const GROOVY: &[Literal] = &[
    long(THREE_DOUBLE, WITH_DOLLAR_BRACE),
    long(THREE_SINGLE, ESCAPED),
    short(DOUBLE, WITH_DOLLAR_BRACE),
    SINGLE_QUOTED,
    between("$/", "/$", &[Inert("$$"), Inert("$/")]),
    Walked("/", patterns::slashy_string),
];

const IN_SWIFT_STRING: &[Literal] = &[Interpolation("\\(", Until::Parenthesis), BACKSLASH];
pub const SWIFT: &[Literal] = &[
    Measured("#", fenced::hashed),
    long(THREE_DOUBLE, IN_SWIFT_STRING),
    short(DOUBLE, IN_SWIFT_STRING),
    QUOTED_NAME,
    Walked("/", patterns::unspaced_regex),
];

fn is_raw_prefix(word: &str) -> bool {
    word == "r"
}

pub const DART: &[Literal] = &[
    after(is_raw_prefix, long(THREE_DOUBLE, RAW)),
    after(is_raw_prefix, long(THREE_SINGLE, RAW)),
    after(is_raw_prefix, short(DOUBLE, RAW)),
    after(is_raw_prefix, short(SINGLE, RAW)),
    long(THREE_DOUBLE, WITH_DOLLAR_BRACE),
    long(THREE_SINGLE, WITH_DOLLAR_BRACE),
    short(DOUBLE, WITH_DOLLAR_BRACE),
    short(SINGLE, WITH_DOLLAR_BRACE),
];

pub const ZIG: &[Literal] = &[RestOfLine("\\\\"), STRING, SINGLE_QUOTED];

const IN_PHP_STRING: &[Literal] = &[BACKSLASH, Interpolation("{$", Until::Brace), DOLLAR_BRACE];
pub const PHP: &[Literal] = &[
    Preamble(markup::page_before_code),
    Measured("?>", markup::page_between_code),
    Inert("#["),
    Walked("#", markup::comment_before_page),
    Walked("//", markup::comment_before_page),
    long(DOUBLE, IN_PHP_STRING),
    long("`", IN_PHP_STRING),
    long(SINGLE, ESCAPED),
    Walked("<<<", heredoc::within_statement),
    Measured("__halt_compiler", line_based::rest_of_file),
    Measured("__HALT_COMPILER", line_based::rest_of_file),
];

pub const RUBY: &[Literal] = &[
    BACKSLASH,
    // `$"`, `$'` and `$/` are variables.
    Escape("$"),
    long(DOUBLE, WITH_HASH_BRACE),
    long(SINGLE, ESCAPED),
    Walked("`", patterns::command),
    Walked("/", patterns::interpolated_regex),
    Walked("%", patterns::percent_literal),
    Walked("?", patterns::character),
    Walked("<<", heredoc::or_operator),
    Measured("__END__", line_based::data_section),
];

pub const LUA: &[Literal] = &[Measured("[", fenced::long_bracket), long(DOUBLE, ESCAPED), long(SINGLE, ESCAPED)];

pub const LUAU: &[Literal] = &[
    Measured("[", fenced::long_bracket),
    long(DOUBLE, ESCAPED),
    long(SINGLE, ESCAPED),
    long("`", &[BACKSLASH, Interpolation("{", Until::Brace)]),
];

pub const PERL: &[Literal] = &[
    // `$#`, `$"` and `$'` open variables.
    Escape("$"),
    long(DOUBLE, ESCAPED),
    long(SINGLE, ESCAPED),
    BACKTICKS,
    Walked("q", quote_like::operator),
    Walked("m", quote_like::operator),
    Walked("s", quote_like::operator),
    Walked("tr", quote_like::operator),
    Walked("y", quote_like::operator),
    Walked("/", quote_like::bare_match),
    Walked("<<", heredoc::never_joined),
    Walked("<", quote_like::glob),
    Measured("=", line_based::pod),
    Measured("format", line_based::report_format),
    Measured("__END__", line_based::rest_of_file),
    Measured("__DATA__", line_based::rest_of_file),
];

fn is_macro_prefix(word: &str) -> bool {
    !word.is_empty() && !["return", "in", "if", "else", "elseif"].contains(&word)
}

const WITH_SUBSTITUTION: &[Literal] = &[BACKSLASH, SUBSTITUTION];
const PRIMED_CHARACTER: Literal = Measured(SINGLE, words::character_outside_name);
pub const JULIA: &[Literal] = &[
    after(is_macro_prefix, long(THREE_DOUBLE, ESCAPED)),
    after(is_macro_prefix, long(DOUBLE, ESCAPED)),
    long(THREE_DOUBLE, WITH_SUBSTITUTION),
    long(DOUBLE, WITH_SUBSTITUTION),
    long("```", ESCAPED),
    BACKTICKS,
    PRIMED_CHARACTER,
];

pub const CLOJURE: &[Literal] = &[BACKSLASH, long(DOUBLE, ESCAPED)];

const IN_ERLANG_STRING: &[Literal] = &[Escape("\\^"), BACKSLASH];
pub const ERLANG: &[Literal] = &[
    Escape("$\\^"),
    Escape("$\\"),
    Escape("$"),
    Measured(THREE_DOUBLE, fenced::quotes_closed_on_own_line),
    long(DOUBLE, IN_ERLANG_STRING),
    long(SINGLE, IN_ERLANG_STRING),
    Walked("~", patterns::plain_sigil),
];

pub const OCAML: &[Literal] = &[long(DOUBLE, ESCAPED), PRIMED_CHARACTER, Measured("{", fenced::tagged_bars)];

pub const ELIXIR: &[Literal] = &[
    long(THREE_DOUBLE, WITH_HASH_BRACE),
    long(THREE_SINGLE, WITH_HASH_BRACE),
    long(DOUBLE, WITH_HASH_BRACE),
    long(SINGLE, WITH_HASH_BRACE),
    Walked("~", patterns::sigil),
    Walked("?", patterns::character),
];

pub const HASKELL: &[Literal] = &[
    long(THREE_DOUBLE, ESCAPED),
    long(DOUBLE, &[Measured("\\", words::string_gap), BACKSLASH]),
    PRIMED_CHARACTER,
    Measured("[", fenced::quasi_quote),
    Measured("--", words::dashed_operator),
];

pub const R: &[Literal] = &[
    Measured(DOUBLE, fenced::dashed_brackets),
    Measured(SINGLE, fenced::dashed_brackets),
    long(DOUBLE, ESCAPED),
    long(SINGLE, ESCAPED),
    long("`", ESCAPED),
    short("%", RAW),
];

pub const SQL: &[Literal] = &[
    Measured(SINGLE, fenced::chosen_delimiter),
    Measured(SINGLE, fenced::dialect_string),
    long(THREE_DOUBLE, ESCAPED),
    Measured(DOUBLE, fenced::dialect_string),
    long("`", RAW),
    short_between("[", "]", &[Inert("]]"), short(SINGLE, RAW)]),
    Measured("$", fenced::dollar_quoted),
    Measured(";", line_based::copied_rows),
    // A command to the client, such as `\! ls --all`.
    RestOfLine("\\"),
    Measured("{{", markup::template_tag),
    Measured("{%", markup::template_tag),
];

const BACKTICK: Literal = Escape("`");
const IN_POWERSHELL_STRING: &[Literal] = &[BACKTICK, SUBSTITUTION, between("${", "}", &[BACKTICK])];
const TOKEN_ENDS: &[char] = &[';', '(', '{', '|'];
pub const POWERSHELL: &[Literal] = &[
    BACKTICK,
    between("@\"", "\n\"@", RAW),
    between("@'", "\n'@", RAW),
    long(DOUBLE, IN_POWERSHELL_STRING),
    long(SINGLE, RAW),
    between("“", "”", IN_POWERSHELL_STRING),
    between("„", "“", IN_POWERSHELL_STRING),
    long("”", IN_POWERSHELL_STRING),
    between("‘", "’", RAW),
    long("’", RAW),
    between("${", "}", &[BACKTICK]),
    RestOfLine("--%"),
    InWordUnlessAfter("<#", TOKEN_ENDS),
    InWordUnlessAfter("#", TOKEN_ENDS),
];

pub const NIX: &[Literal] = &[
    long(DOUBLE, &[BACKSLASH, Inert("$$"), DOLLAR_BRACE]),
    after(str::is_empty, long("''", &[Inert("'''"), Inert("''$"), Escape("''\\"), Inert("$$"), DOLLAR_BRACE])),
    Measured(":", words::bare_uri),
];

pub const TERRAFORM: &[Literal] = &[
    short(DOUBLE, &[BACKSLASH, Inert("$${"), Inert("%%{"), DOLLAR_BRACE, Interpolation("%{", Until::Brace)]),
    Walked("<<", heredoc::at_any_indent),
];

pub const YAML: &[Literal] = &[
    Walked(DOUBLE, words::yaml_quoted),
    Walked(SINGLE, words::yaml_quoted),
    Walked("|", heredoc::block_scalar),
    Walked(">", heredoc::block_scalar),
    Measured("{{", markup::template_tag),
    InWordUnlessAfter("#", &[]),
];

pub const GRAPHQL: &[Literal] = &[long(THREE_DOUBLE, &[Inert("\\\"\"\"")]), STRING];
pub const PRISMA: &[Literal] = &[STRING, between("/*", "*/", RAW)];

pub const CMAKE: &[Literal] = &[
    // A bracket comment usually holds code or reStructuredText, so it is left alone.
    Measured("#[", |before, rest| Some(1 + fenced::long_bracket(before, &rest[1..])?)),
    Measured("[", fenced::long_bracket),
    long(DOUBLE, ESCAPED),
    BACKSLASH,
    InWordUnlessAfter("#", &['(', ')']),
];

pub const TOML: &[Literal] = &[
    long(THREE_DOUBLE, &[BACKSLASH, EXTRA_QUOTE]),
    long(THREE_SINGLE, &[Measured("''''", |_, _| Some(1))]),
    STRING,
    short(SINGLE, RAW),
];

/// Most readers know no quotes. PHP's and ConfigObj let them span lines.
pub const INI: &[Literal] = &[
    long(THREE_DOUBLE, RAW),
    long(THREE_SINGLE, RAW),
    long(DOUBLE, ESCAPED),
    after(str::is_empty, long(SINGLE, RAW)),
    Measured(";", line_based::marker_after_code),
    Measured("#", line_based::marker_after_code),
];

pub const DOCKERFILE: &[Literal] = &[
    short_between("$((", "))", RAW),
    Inert("<<<"),
    Walked("<<", heredoc::shell),
    Measured("#", line_based::marker_after_code),
];

pub const MAKEFILE: &[Literal] = &[
    BACKSLASH,
    Inert("$$"),
    Inert("$#"),
    nesting("$(", "(", ")"),
    nesting("${", "{", "}"),
    Measured("define", line_based::define_block),
    Measured("\t", line_based::recipe),
    Measured(";", line_based::recipe),
    Measured(".RECIPEPREFIX", line_based::rest_of_file),
];

const URL: Literal = Walked("(", words::bare_url);
pub const CSS: &[Literal] = &[BACKSLASH, STRING, SINGLE_QUOTED, URL];
pub const SCSS: &[Literal] = &[BACKSLASH, short(DOUBLE, WITH_HASH_BRACE), short(SINGLE, WITH_HASH_BRACE), URL];
pub const LESS: &[Literal] = &[BACKSLASH, long(DOUBLE, ESCAPED), long(SINGLE, ESCAPED), long("`", RAW), URL];

const CDATA: Literal = between("<![CDATA[", "]]>", RAW);
const ELEMENT: Literal = Walked("<", markup::element);
pub const HTML: &[Literal] = &[
    CDATA,
    Measured("{{", markup::template_tag),
    Measured("{%", markup::template_tag),
    Measured("<%", markup::template_tag),
    Measured("<?", markup::template_tag),
    ELEMENT,
];
pub const SVELTE: &[Literal] = &[ELEMENT, Expression(&SCRIPT)];
pub const ASTRO: &[Literal] = &[Walked("---", markup::script_front_matter), ELEMENT, Expression(&SCRIPT)];
pub const XML: &[Literal] = &[CDATA, between("<?", "?>", RAW), Walked("<", markup::tag)];

pub const MARKDOWN: &[Literal] = &[
    Preamble(markup::front_matter),
    BACKSLASH,
    Measured("`", markup::markdown_code),
    Measured("~~~", markup::markdown_code),
    Measured("    ", markup::indented_code),
    Measured("\t", markup::indented_code),
    CDATA,
    Measured("{{", markup::template_tag),
    Measured("{%", markup::template_tag),
    Measured("<?", markup::template_tag),
    ELEMENT,
];

pub const MDX: &[Literal] = &[
    Preamble(markup::front_matter),
    BACKSLASH,
    Measured("`", markup::markdown_code),
    Measured("~~~", markup::markdown_code),
    Walked("<", jsx::tag),
    Expression(&SCRIPT),
];
