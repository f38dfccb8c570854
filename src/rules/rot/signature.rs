//! The declaration that a comment documents, read as text so that one reader serves every language.

use std::sync::LazyLock;

use super::prose::{Pattern, compile, words};
use crate::syntax::{Comment, Feature, Language, Place, Shape, Source};
use crate::text::words::is_among;

const MAX_BYTES: usize = 6000;
const STATEMENTS: &str = "if for foreach while switch return new await describe it test catch class";

static ANNOTATION: Pattern = LazyLock::new(|| compile(r"^(@[\w.:]+|#?\[|pub\()"));
static FUNCTION_VALUE: Pattern =
    LazyLock::new(|| compile(r"^\s*(static\s+)?(async\s*)?(function\b|fn\b|(<[^(]*>\s*)?\()"));
static BARE_ARROW: Pattern = LazyLock::new(|| compile(r"^[\w .]+= (?:async )?((?:\w+ => ?)+)[^(]"));
static TAKES_ANY_NAME: Pattern = LazyLock::new(|| compile(r"[(,]\s*(\*\*?\s*\w|\.\.\.|[{\[])|\.\.\.\s*\)|\.\.\.\$"));
static READS_ARGUMENTS: Pattern = LazyLock::new(|| compile(r"\b(arguments|func_get_args?)\b"));

/// The text up to the end of the parameters. `None` when it is no function, or takes names that it does not spell.
pub fn documented_by(source: &Source, comment: &Comment) -> Option<String> {
    let token = source.tokens.get(comment.tokens.end.checked_sub(1)?)?;
    let language = comment.language;
    let start = match token.shape {
        Shape::Docstring => token.subject.as_ref().filter(|owner| owner.start < token.span.start)?.start,
        _ if comment.place == Place::Trailing || comment.context.blank_line_below => return None,
        _ if is_stacked(source, comment.tokens.end) => return None,
        _ => token.between_code.end,
    };
    let owner_end = token.subject.as_ref().map_or(start, |owner| owner.end);
    let end = source.text.floor_char_boundary(owner_end.max(start + MAX_BYTES));
    let code = source.code_in(start..end);
    let mut declaration = without_annotations(&code)?;
    // A test framework, not the caller, fills a fixture's parameters.
    if code.starts_with("@pytest.fixture") {
        return None;
    }
    if language.has(Feature::ParamBlock) {
        let at = declaration.to_ascii_lowercase().find("param")?;
        return declaration.get(at..at + closing(&declaration[at..])?).map(str::to_owned);
    }
    if language.has(Feature::ClassDocumentsInit) && declaration.starts_with("class ") {
        let class = source.code_in(start..owner_end.max(start));
        declaration = code.get(class.rfind(&format!("\n{}def __init__(", source.lead(token)))?..)?.trim_start();
    }
    let header = header(declaration, language)?;
    let is_script = language.has(Feature::UndeclaredArguments);
    let is_loose = language.has(Feature::RestParameters);
    let reads_arguments = is_script && READS_ARGUMENTS.is_match(&comment.context.subject);
    let has_overloads = is_script && is_overloaded(&code, header);
    if is_loose && TAKES_ANY_NAME.is_match(header) || reads_arguments || has_overloads {
        return None;
    }
    Some(header.to_owned())
}

/// Doc blocks one above another describe a function's several ways of being called.
fn is_stacked(source: &Source, next: usize) -> bool {
    let Some([this, below]) = source.tokens.get(next.saturating_sub(1)..next + 1) else { return false };
    below.span.start < this.between_code.end
        && below.shape == Shape::Block
        && below.text(&source.text).contains("@param")
}

/// A factory's docstring may document the function that it returns.
pub fn inner_function_takes(source: &Source, comment: &Comment, name: &str) -> bool {
    let Some(token) = source.tokens.get(comment.tokens.start).filter(|token| token.shape == Shape::Docstring) else {
        return false;
    };
    let body = token.subject.as_ref().and_then(|owner| source.text.get(token.span.end..owner.end)).unwrap_or_default();
    let mut definitions =
        body.lines().map(str::trim).filter(|line| line.starts_with("def ") && !line.contains("(self"));
    definitions.any(|line| words(line).any(|word| word == name))
}

fn without_annotations(code: &str) -> Option<&str> {
    let mut code = code.trim_start();
    while let Some(found) = ANNOTATION.find(code) {
        let is_bracketed = found.as_str().ends_with(['[', '(']) || code[found.end()..].starts_with('(');
        code = code[if is_bracketed { closing(code)? } else { found.end() }..].trim_start();
    }
    Some(code)
}

fn header<'a>(declaration: &'a str, language: &Language) -> Option<&'a str> {
    let first_line = declaration.lines().next()?;
    if language.has(Feature::LooseDefinitions) && first_line.starts_with("def ") && !first_line.contains('(') {
        return Some(first_line).filter(|line| !line.contains('*'));
    }
    if language.has(Feature::Selectors) && first_line.starts_with(['-', '+']) {
        return declaration.split(['{', ';']).next();
    }
    if let Some(arrow) = BARE_ARROW.captures(first_line).and_then(|found| found.get(1)) {
        return Some(arrow.as_str());
    }
    let open = declaration.find('(')?;
    let head = &declaration[..open];
    let mut end = open + closing(&declaration[open..])?;
    let is_constructor = language.has(Feature::PrimaryConstructors) && words(head).any(|word| word == "class");
    let is_statement = words(head).next().is_some_and(|word| is_among(word, STATEMENTS) && word.len() > 1);
    let is_block = |word| is_among(word, "class interface enum");
    let opens_block = !is_constructor && (is_statement && !head.contains("test ") || words(head).any(is_block));
    if head.contains([';', '{', '}']) || head.matches('\n').count() > 2 || opens_block {
        return None;
    }
    let after = declaration[end..].trim_start();
    let value = head.find("<-").map(|at| at + 2).or(head.rfind('=').filter(|_| !head.contains('<')).map(|at| at + 1));
    if let Some(value) = value.filter(|_| !head.contains("operator") && !language.has(Feature::LooseDefinitions)) {
        let is_function = head.contains("function") || after.starts_with("=>") || after.starts_with(':');
        if !FUNCTION_VALUE.is_match(&declaration[value..]) || !is_function {
            return None;
        }
    }
    let is_call = words(head).count() == 1 && !is_among(head.trim(), "func init constructor")
        || head.contains('.') && !head.trim().contains(' ');
    if is_call
        && !after.starts_with(['{', ':', '='])
        && !after.starts_with("throws")
        && !language.has(Feature::BareConstructors)
    {
        return None;
    }
    // A Go receiver, a curried function and a pointer to a function each have a further list.
    while let Some(next) = declaration[end..].find(['(', '{', ';', '\n', ':']).map(|at| end + at)
        && declaration[next..].starts_with('(')
    {
        end = next + closing(&declaration[next..])?;
    }
    Some(&declaration[..end])
}

/// One comment often documents all of a function's overloads.
fn is_overloaded(code: &str, header: &str) -> bool {
    let head = header.split_inclusive(['(', '<']).next().unwrap_or(header);
    let mut below = code.split_once(header).map_or("", |(_, rest)| rest).lines();
    below.next().is_some_and(|rest| !rest.contains('{'))
        && below.next().is_some_and(|line| line.trim().starts_with(head))
}

/// The offset past the bracket that closes the first one in `text`.
fn closing(text: &str) -> Option<usize> {
    let (mut depth, mut in_string) = (0_usize, false);
    for (at, c) in text.char_indices() {
        match c {
            '"' => in_string = !in_string,
            '(' | '[' if !in_string => depth += 1,
            ')' | ']' if !in_string && depth == 1 => return Some(at + 1),
            ')' | ']' if !in_string => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}
