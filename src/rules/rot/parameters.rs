//! A documented parameter that the signature lacks.

use std::sync::LazyLock;

use super::prose::{Pattern, compile, compile_quickly, words};
use super::signature;
use crate::syntax::{Comment, Feature, Language, Source};
use crate::text::clip;
use crate::text::lines::indent;
use crate::text::words::is_among;
use crate::text::words::on_one_line;

const MAX_SIGNATURE_CHARS: usize = 100;

static TAG: Pattern = LazyLock::new(|| compile(r"(?:^[-'\s]*|\s)[@\\](?:param|arg|argument)(?:\[[a-z, ]+\])?\s+(.*)"));
static OTHER_TAG: Pattern = LazyLock::new(|| {
    compile_quickly(
        r#"^(?::(?:param|arg|parameter) (?:[^:]*\s)?(\w+):|<param name=["'](\w+)|- [pP]arameter (\w+):|\.PARAMETER (\w+))"#,
    )
});
static HEADING: Pattern =
    LazyLock::new(|| compile(r"^(?:#+ |- )?(?:Args|Arguments|Parameters|Params|Keyword Args|Keyword Arguments):?$"));
static ITEM: Pattern =
    LazyLock::new(|| compile_quickly(r"^(?:[-*] +`(\w+)`|(?:[-*] +)?(\w+)(?: ?\(.*\))? ?(?::(?: |$)|- ))"));
/// These describe something other than the declaration below.
static DETACHED: Pattern = LazyLock::new(|| {
    compile(r"[@\\](abstract|callback|typedef|overload|event|name|function|method|fn|rdname|yield|type)(?-u:\b)")
});

/// Says what is wrong, if anything is.
pub fn check(source: &Source, comment: &Comment) -> Option<String> {
    let (names, signature) = undeclared(source, comment)?;
    Some(describe(&names, &signature))
}

pub fn describe(names: &[&str], signature: &str) -> String {
    let shown = clip(&on_one_line(signature), MAX_SIGNATURE_CHARS);
    format!("it documents `{}`, which `{shown}` does not take", names.join("`, `"))
}

/// Compiles no regular expression.
pub fn may_be_documented_in(text: &str) -> bool {
    ["aram", "Arg", "@arg", ":arg", "PARAM"].iter().any(|sign| text.contains(sign))
}

/// The documented names that the signature lacks, if there are any, and the signature.
pub fn undeclared<'a>(source: &Source, comment: &'a Comment) -> Option<(Vec<&'a str>, String)> {
    let body = &comment.body;
    if !may_be_documented_in(body) || DETACHED.is_match(body) {
        return None;
    }
    let mut names = documented(body, comment.language);
    let signature = names.first().and_then(|_| signature::documented_by(source, comment))?;
    let ignores_case = comment.language.has(Feature::CaseInsensitiveNames);
    let plain = |name: &str| if ignores_case { name.to_lowercase() } else { name.trim_matches('_').to_owned() };
    let parameters = &signature[signature.find('(').unwrap_or(0)..];
    let declared: Vec<String> = words(parameters).map(plain).collect();
    names.retain(|name| !declared.contains(&plain(name)) && !declared.contains(&String::new()));
    names.retain(|name| !signature::inner_function_takes(source, comment, name));
    names.dedup();
    if names.is_empty() { None } else { Some((names, signature)) }
}

fn documented<'a>(body: &'a str, language: &Language) -> Vec<&'a str> {
    let first_group = |found: regex::Captures<'a>| found.iter().skip(1).flatten().next().map(|name| name.as_str());
    let mut names = Vec::new();
    let mut lines = outside_examples(body).peekable();
    while let Some(line) = lines.next() {
        if let Some(rest) = TAG.captures(line).and_then(first_group) {
            names.extend(tagged_name(rest, language));
        } else if let Some(name) = OTHER_TAG.captures(line.trim()).and_then(first_group) {
            names.push(name);
        } else if HEADING.is_match(line.trim()) {
            let is_underlined = lines.next_if(|line| line.trim().starts_with("---")).is_some();
            while lines.next_if(|line| line.trim().is_empty()).is_some() {}
            let depth = lines.peek().map_or(0, |line| indent(line).len());
            let is_nested = depth > indent(line).len();
            let continues = |line: &&str| {
                if line.trim().is_empty() { is_nested } else { indent(line).len() >= depth && !line.starts_with('#') }
            };
            while let Some(item) = lines.next_if(continues) {
                let name = ITEM.captures(item.trim()).and_then(first_group).filter(|_| indent(item).len() == depth);
                names.extend(name.filter(|name| is_underlined || !is_prose_word(name)));
            }
        }
    }
    names
}

fn outside_examples(body: &str) -> impl Iterator<Item = &str> {
    let (mut in_fence, mut in_doctest) = (false, false);
    body.lines().filter(move |line| {
        let text = line.trim();
        in_fence ^= text.starts_with("```");
        in_doctest = text.starts_with(">>>") || in_doctest && !text.is_empty();
        !in_fence && !in_doctest
    })
}

/// The name in what follows `@param`, past any type.
fn tagged_name<'a>(rest: &'a str, language: &Language) -> Option<&'a str> {
    let rest = match rest.chars().next()? {
        _ if language.has(Feature::DollarParameters) => rest.split_once('$')?.1,
        '{' => after_type(rest, '{', '}')?,
        '[' if language.has(Feature::BracketedDocTypes) => after_type(rest, '[', ']')?,
        _ => rest,
    };
    let rest = rest.trim_start().trim_start_matches(['[', '$', '`']);
    words(rest).next().filter(|name| rest.starts_with(name) && !is_prose_word(name))
}

fn after_type(text: &str, open: char, close: char) -> Option<&str> {
    let mut depth = 0;
    let (at, _) = text.char_indices().find(|&(_, c)| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    })?;
    text.get(at + 1..)
}

/// Some authors leave the name out, or go on with a sentence or another section.
fn is_prose_word(word: &str) -> bool {
    word.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit()) || is_among(word, "the an none void http https")
}

#[cfg(test)]
mod tests {
    use crate::rules::rot::reasons;

    const DOCUMENTED: &[(&str, &str)] = &[
        ("a.js", "/**\n * @param {{a: string}} [NAME=1] x\n */\nexport async function f(id) {}\n"),
        ("a.ts", "/** @param NAME - x */\nconst f = async (id: string): Promise<void> => {};\n"),
        ("a.ts", "class A {\n  /** @param NAME x */\n  @Get(':x')\n  find(id: string) {}\n}\n"),
        (
            "a.py",
            "def f(id):\n    \"\"\"Do.\n\n    Args:\n        NAME (int): x\n            more: y\n\n    Returns:\n        z: w\n    \"\"\"\n",
        ),
        ("a.py", "@app.route('/')\ndef f(id):\n    \"\"\":param int NAME: x\"\"\"\n"),
        (
            "a.py",
            "class A:\n    \"\"\"A.\n\n    Parameters\n    ----------\n    NAME : int\n    \"\"\"\n    def __init__(self, id): pass\n",
        ),
        ("A.java", "class A {\n  /** @param NAME x */\n  @Override\n  public <T> void f(int id) {}\n}\n"),
        ("A.cs", "class A {\n  /// <param name=\"NAME\">x</param>\n  [Pure]\n  public void F(int id) {}\n}\n"),
        ("a.php", "<?php\n/** @param int $NAME x */\nfunction f($id) {}\n"),
        ("a.rb", "# @param [Integer] NAME x\ndef f id\nend\n"),
        ("a.c", "/** \\param[in] NAME x */\nint f(int id);\n"),
        ("a.rs", "/// # Arguments\n///\n/// * `NAME` - x\n#[inline]\npub(crate) fn f(id: u8) {}\n"),
        ("a.swift", "/// - Parameter NAME: x\nfunc f(with id: Int) {}\n"),
        ("a.swift", "/// - Parameters:\n///   - NAME: x\nfunc f(id: Int) {}\n"),
        ("a.kt", "/** @param NAME x */\nclass A(val id: Int)\n"),
        ("a.lua", "---@param NAME string\nlocal function f(id) end\n"),
        ("a.R", "#' @param NAME x\nf <- function(id) id\n"),
        ("a.js", "/** @param NAME x */\nconst limit = id => id;\n"),
        ("a.ts", "/** @param NAME x */\nfunction limit(id: Limit) {}\n"),
        ("a.ps1", "function F {\n  <#\n  .PARAMETER NAME\n  x\n  #>\n  [CmdletBinding()]\n  param([int]$Id)\n}\n"),
        ("a.go", "package a\n\n// @param NAME x\nfunc (a *A) F(id int) {}\n"),
    ];

    #[test]
    fn each_convention_is_held_against_its_signature() {
        for (path, text) in DOCUMENTED {
            assert_eq!(reasons(path, &text.replace("NAME", "id")), [""; 0], "{text}");
            let found = reasons(path, &text.replace("NAME", "limit"));
            assert!(matches!(&found[..], [reason] if reason.starts_with("it documents `limit`,")), "{text}{found:?}");
        }
    }

    #[test]
    fn a_signature_that_does_not_spell_its_names_is_left_alone() {
        for (path, text) in [
            ("a.py", "def f(text):\n    \"\"\"Convert.\n\n    >>> f(doc)\n    :param id: x\n    \"\"\"\n"),
            ("a.js", "/** @param {object} options */\n/** @param {number} count */\nfunction f(count) {}\n"),
            ("a.py", "class A:\n    \"\"\":param id: x\"\"\"\n    class B:\n        def __init__(self): pass\n"),
            ("a.js", "/** @param {object} options */\nfunction f({ id }) {}\n"),
            ("a.js", "/** @param {string} id */\nfunction f() { return arguments[0]; }\n"),
            ("a.js", "/** @param {string} id */\nconst f = memoize(load);\n"),
            ("a.js", "/** @callback Done\n * @param {string} id */\nfunction f(done) {}\n"),
            ("a.py", "def f(**options):\n    \"\"\":param id: x\"\"\"\n"),
        ] {
            assert_eq!(reasons(path, text), [""; 0], "{text}");
        }
    }
}
