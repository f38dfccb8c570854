//! Tells commented-out code from prose, formulas and examples.

use crate::syntax::{Comment, Feature, Language};
use crate::text::{find_word, is_word_char};

const KEYWORDS: &[&str] = &[
    "if", "else", "elif", "for", "while", "in", "is", "not", "and", "or", "return", "await", "async", "const", "let",
    "var", "val", "new", "def", "fn", "func", "fun", "function", "class", "import", "from", "export", "as", "use",
    "pub", "mut", "static", "public", "private", "final", "void", "int", "try", "catch", "except", "finally", "with",
    "raise", "throw", "yield", "of", "defer", "go", "range", "lambda", "local", "then", "do", "end", "break",
    "continue", "pass", "assert", "echo", "puts", "using", "struct", "case", "default", "unsigned", "match",
    "debugger",
];

pub fn is_code(comment: &Comment) -> bool {
    let has_syntax = comment.language.has(Feature::BuildInstructions)
        || comment.body.bytes().any(|byte| b"(=;{<>:\"$-/".contains(&byte))
        || comment.body.contains("import ");
    has_syntax && reads_as_code(&comment.body, comment.language) && !explains(comment)
}

/// Looser than [`is_code`]: some of its lines may be prose, such as one that introduces the code.
pub fn is_half_code(comment: &Comment) -> bool {
    let lines: Vec<&str> = comment.body.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let is_code_line = |line: &&&str| {
        without_strings(line).is_some_and(|bare| {
            let is_setting = bare.ends_with("\"\"") || bare.strip_suffix(':').is_some_and(is_path);
            !reads_as_prose(&bare) && (is_setting || is_statement(&bare, comment.language) || is_fragment(&bare))
        })
    };
    lines.len() > 1 && 2 * lines.iter().filter(is_code_line).count() >= lines.len()
}

/// Pseudo-code or a sample call above a definition, a table of values, the name of a bare number, or a C prototype.
fn explains(Comment { body, language, context, .. }: &Comment) -> bool {
    let opens_definition = |code: &str| {
        let mut openers = code.lines().next().unwrap_or("").split([' ', '(']).take(3);
        code.starts_with("#[") || openers.any(|word| matches!(word, "fn" | "def" | "func" | "function"))
    };
    let is_table = !language.has(Feature::RunsOfAssignments)
        && body.lines().count() > 2
        && body.lines().all(|line| {
            line.contains(" = ") && !line.contains('(') && !line.split(' ').any(|word| KEYWORDS.contains(&word))
        });
    let is_definition_too = opens_definition(body) || body.contains("import ") || body.starts_with("use ");
    let names_a_number = body.split_once(" = ").is_some_and(|(name, value)| {
        value.starts_with(|c: char| c.is_ascii_digit())
            && find_word(&context.subject, value).next().is_some()
            && !context.subject.contains(name)
            && is_path(name)
    });
    let is_foreign = language.docstrings && body.ends_with(';');
    let is_labelled = body.split_once(": ").is_some_and(|(label, _)| {
        label.contains(' ')
            && label.chars().all(|c| c.is_alphabetic() || c == ' ')
            && !label.split(' ').next().is_some_and(|word| KEYWORDS.contains(&word))
    });
    is_table
        || names_a_number
        || is_foreign
        || is_labelled
        || body.contains(" := ") && !language.has(Feature::ShortDeclarations)
        || opens_definition(&context.subject) && !is_definition_too && !context.blank_line_below
}

fn reads_as_code(body: &str, language: &Language) -> bool {
    let mut statements = 0;
    for line in body.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let Some(bare) = without_strings(line) else { return false };
        let elides = bare.match_indices("...").any(|(at, _)| !bare[..at].ends_with(['(', '[']));
        if elides || [" // ", " # ", " -- ", "/*", "…", "e.g"].iter().any(|aside| bare.contains(aside)) {
            return false;
        }
        if is_command(&bare, language) {
            statements += 1;
        } else if reads_as_prose(&bare) {
            return false;
        } else if is_statement(&bare, language) {
            statements += 1;
        } else if !is_fragment(&bare) {
            return false;
        }
    }
    statements > 0
}

/// `None` when a quote is left open, as by an apostrophe.
fn without_strings(line: &str) -> Option<String> {
    let (mut bare, mut quote, mut escaped) = (String::with_capacity(line.len()), None, false);
    for c in line.chars() {
        match quote {
            Some(_) if escaped => escaped = false,
            Some(open) if c != open => escaped = c == '\\',
            Some(_) => quote = None,
            None if matches!(c, '"' | '\'' | '`') => {
                quote = Some(c);
                bare.push_str("\"\"");
            }
            None => bare.push(c),
        }
    }
    quote.is_none().then_some(bare)
}

/// Two plain words in a row, which code has only in a declaration, or a closing full stop.
fn reads_as_prose(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_plain = |word: &str| word.chars().all(char::is_alphabetic) && !KEYWORDS.contains(&word);
    let in_a_row = if line.ends_with([';', '{', '>']) { 3 } else { 2 };
    let leads_in =
        words.iter().take_while(|word| word.chars().all(char::is_alphabetic)).filter(|word| is_plain(word)).count()
            >= 2
            && words.iter().any(|word| matches!(*word, "as" | "to" | "is" | "than" | "of" | "like"));
    leads_in
        || line.ends_with(['.', '?']) && !line.ends_with(")?")
        || words.windows(in_a_row).any(|run| run.iter().all(|word| is_plain(word.trim_end_matches([',', ';']))))
}

fn is_statement(line: &str, language: &Language) -> bool {
    let (opener, rest) = line.split_once([' ', '(']).unwrap_or((line, ""));
    let needs_semicolon = language.has(Feature::Semicolons);
    if line.starts_with('<') && line.ends_with('>') {
        return language.has(Feature::Tags) && (line.contains(['/', '=']));
    }
    if line.ends_with([';', '{']) {
        let is_style = language.has(Feature::StyleProperties) && line.contains(':');
        return is_style
            || line.contains(['(', '=']) && !is_formula(line)
            || KEYWORDS.contains(&opener.trim_end_matches(';'));
    }
    if line
        .strip_prefix('.')
        .is_some_and(|link| link.contains("=>") && link.ends_with(')') && link.split('(').next().is_some_and(is_path))
        || is_property(line, language)
    {
        return true;
    }
    let opens_block = language.docstrings && line.ends_with(':') && matches!(opener, "def" | "class" | "with" | "try:");
    let imports = matches!(opener, "import" | "require")
        && (!rest.contains(' ') && language.docstrings || rest.contains('"'))
        || opener == "from" && rest.contains(" import ");
    let returns = opener == "return" && rest.contains(['(', '[', '.']) && !reads_as_call_with_words(rest);
    !needs_semicolon && (opens_block || imports || returns || is_call(line) || is_assignment(line) && !is_formula(line))
}

/// A lone `name: 5000,` of an object, or a switch in YAML.
fn is_property(line: &str, language: &Language) -> bool {
    let Some((name, value)) = line.split_once(": ") else { return false };
    let is_switch = |value: &str| matches!(value, "true" | "false" | "True" | "False");
    let is_literal = |value: &str| is_switch(value) || value == "\"\"" || value.parse::<u64>().is_ok();
    name.starts_with(char::is_lowercase)
        && is_path(name)
        && !matches!(name, "default" | "example" | "was")
        && (value.strip_suffix(',').is_some_and(is_literal) || language.has(Feature::Mappings) && is_switch(value))
}

fn reads_as_call_with_words(text: &str) -> bool {
    text.split(['(', '[']).next().is_some_and(|callee| callee.contains(' '))
}

fn is_path(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || "_$@".contains(c))
        && text.chars().all(|c| is_word_char(c) || ".$@[]\"-!".contains(c))
}

/// A bare `name(a, b)` is more often a signature or a complexity than a statement.
fn is_call(line: &str) -> bool {
    let line = line.trim_start_matches("await ").trim_start_matches("defer ");
    let Some((callee, _)) = line.split_once('(') else { return false };
    line.ends_with(')')
        && is_path(callee)
        && (callee.contains(['.', '_'])
            || callee.contains(char::is_uppercase) && callee.len() > 4
            || matches!(callee, "print" | "println" | "pprint" | "breakpoint"))
}

fn is_assignment(line: &str) -> bool {
    let line = ["export ", "const ", "let ", "var ", "val ", "local "]
        .iter()
        .fold(line, |line, keyword| line.trim_start_matches(keyword));
    let Some((target, value)) = line.split_once('=') else { return false };
    let (target, value) = (target.trim_end_matches([':', '+', '-', ' ']), value.trim());
    let is_one_word = value.chars().all(char::is_alphabetic)
        && !matches!(value.to_lowercase().as_str(), "true" | "false" | "none" | "nil" | "null");
    target.split(", ").all(is_path) && !value.starts_with(['=', '>']) && !is_one_word && !value.contains(" = ")
}

/// Arithmetic on plain names explains the code more often than it was code.
fn is_formula(line: &str) -> bool {
    let has_member = line.split('.').skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
    let short_target = line.split_once('=').is_some_and(|(target, _)| target.trim().len() <= 2 && !has_member);
    let is_declared = line.split(' ').next().is_some_and(|opener| KEYWORDS.contains(&opener));
    !is_declared
        && (short_target
            || !line.is_ascii()
            || line.contains(['*', '^', '/']) && !has_member && !line.contains(['"', ';']))
}

fn is_command(line: &str, language: &Language) -> bool {
    let (opener, rest) = line.split_once(' ').unwrap_or((line, ""));
    let has_syntax = rest.starts_with(['-', '"', '$', '/', '.'])
        && !rest
            .split(' ')
            .any(|word| matches!(word, "is" | "the" | "to" | "so" | "because" | "would" | "a" | "for" | "if" | "on"));
    language.features.iter().any(|feature| match feature {
        Feature::Commands => {
            has_syntax
                && matches!(
                    opener,
                    "echo" | "rm" | "cp" | "mv" | "cd" | "mkdir" | "curl" | "source" | "chmod" | "set" | "cat" | "ls"
                )
                && rest.split(' ').count() <= 3
        }
        Feature::BuildInstructions => {
            matches!(opener, "RUN" | "COPY" | "ENV" | "EXPOSE" | "CMD" | "FROM" | "WORKDIR")
                && !rest.is_empty()
                && !rest.split(' ').any(|word| matches!(word, "is" | "the" | "so" | "because" | "not" | "must"))
                && !rest.ends_with('.')
                && !rest.contains([';', ','])
        }
        Feature::Queries => {
            matches!(
                opener,
                "SELECT"
                    | "WHERE"
                    | "AND"
                    | "OR"
                    | "HAVING"
                    | "CREATE"
                    | "INSERT"
                    | "TRUNCATE"
                    | "DROP"
                    | "DELETE"
                    | "UPDATE"
                    | "ALTER"
            ) && (line.ends_with(';')
                || [" = ", " > ", " < ", " >= ", " <= ", " <> ", " != "].iter().any(|sign| rest.contains(sign))
                    && !reads_as_prose(rest))
        }
        Feature::Mappings => line
            .strip_prefix("- ")
            .and_then(|item| item.split_once(": "))
            .is_some_and(|(key, _)| matches!(key, "run" | "uses" | "name")),
        Feature::Includes => opener == "#include" && !rest.contains(' '),
        Feature::InlineImports => opener == "import" && rest.split_once("; ").is_some_and(|(_, call)| is_call(call)),
        Feature::CallsWithoutParentheses => {
            matches!(opener, "puts" | "pp" | "binding.pry" | "byebug")
                && !reads_as_prose(rest)
                && rest.split(' ').count() <= 1
        }
        _ => false,
    })
}

fn is_fragment(line: &str) -> bool {
    let opener = line.split([' ', '(', ':']).next().unwrap_or("");
    let is_keyword_line = KEYWORDS.contains(&opener) && (line.ends_with(':') || line.split(' ').count() <= 2);
    is_keyword_line || line.ends_with([',', '(', '[', ';', '}', '>']) || line.starts_with(['}', ')', ']', '.', '@'])
}
