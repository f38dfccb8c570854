//! Docstrings that a Python program reads as it runs.

use std::collections::HashSet;

use memchr::memmem;

use crate::syntax::source::Source;
use crate::syntax::token::{Shape, Token};
use crate::text::{contains, find_word, is_word_char};

/// Decorators known to leave a docstring unread. Any other may turn it into help text, a schema or a prompt.
const INERT_DECORATORS: &[&str] = &[
    "staticmethod",
    "classmethod",
    "property",
    "setter",
    "getter",
    "deleter",
    "abstractmethod",
    "overload",
    "override",
    "final",
    "cache",
    "lru_cache",
    "cached_property",
    "contextmanager",
    "asynccontextmanager",
    "wraps",
    "dataclass",
    "total_ordering",
    "unique",
    "runtime_checkable",
    "patch",
    "fixture",
    "parametrize",
    "skip",
    "skipif",
    "skipIf",
    "skipUnless",
    "asyncio",
    "no_grad",
    "login_required",
    "atomic",
    "field_validator",
    "model_validator",
    "validator",
];

const READING_BASES: &[&str] = &[
    "BaseModel",
    "RootModel",
    "BaseSettings",
    "SQLModel",
    "Struct",
    "Schema",
    "Serializer",
    "View",
    "ViewSet",
    "APIView",
    "Resource",
    "Signature",
    "Tool",
    "BaseTool",
    "Command",
    "Cmd",
    "ObjectType",
    "Mutation",
    "FlowSpec",
];

/// Libraries that read every docstring in sight.
const READING_EVERYTHING: &[&str] = &["fire.Fire", "getdoc(", "ply.lex", "ply.yacc", "from ply ", "(cmd.Cmd)", "(Cmd)"];

pub struct Readers {
    module: bool,
    everything: bool,
    named: HashSet<String>,
    schemas: bool,
    /// Names that stand where a value does, a method's with its dot.
    values: HashSet<String>,
}

impl Readers {
    pub fn in_file(source: &Source) -> Self {
        let text = source.text.as_str();
        let mut readers = Self {
            module: contains(text, "docopt"),
            everything: READING_EVERYTHING.iter().any(|mark| contains(text, mark)),
            named: HashSet::new(),
            schemas: contains(text, "pydantic") || contains(text, "fastapi") || contains(text, "msgspec"),
            values: functions_used_as_values(source),
        };
        for at in memmem::find_iter(text.as_bytes(), "__doc__") {
            let before = &text[..at];
            match before.strip_suffix('.').map(|owner| &owner[owner.trim_end_matches(is_word_char).len()..]) {
                None if before.ends_with(['"', '\'']) => readers.everything = true,
                None => readers.module = true,
                Some(_) if readers.everything => {}
                Some(name) if readers.named.contains(name) => {}
                Some(name)
                    if ["def", "class"]
                        .iter()
                        .any(|word| find_word(text, &format!("{word} {name}")).next().is_some()) =>
                {
                    readers.named.insert(name.to_owned());
                }
                Some(_) => readers.everything = true,
            }
        }
        readers
    }

    pub fn read(&self, docstring: &Token, text: &str) -> bool {
        let Some(header) = docstring.subject.as_ref().and_then(|owner| text.get(owner.start..docstring.span.start))
        else {
            return self.module || self.everything;
        };
        let name = docstring.enclosing_name.clone().map_or("", |span| &text[span]);
        let lines = || header.lines().map(str::trim_start);
        let mut decorators = lines().filter_map(|line| line.strip_prefix('@'));
        let bases = header.split_once(&format!("class {name}")).map(|(_, bases)| bases);
        self.everything
            || self.named.contains(name)
            || decorators.any(|decorator| !is_inert(decorator))
            || match bases {
                Some(bases) => {
                    self.schemas && (bases.starts_with(['(', '[']) || header.starts_with('@'))
                        || bases
                            .split(|c| !is_word_char(c))
                            .any(|base| READING_BASES.iter().any(|known| base.ends_with(known)))
                }
                None => {
                    let is_method = header.contains("(self") || header.contains("(cls");
                    function_of(docstring, text).is_some()
                        && (self.values.contains(&format!(".{name}")) || !is_method && self.values.contains(name))
                }
            }
    }
}

/// The name of the function that a docstring documents. A property is none, as its name gives its result.
pub fn function_of<'a>(docstring: &Token, text: &'a str) -> Option<&'a str> {
    let header = text.get(docstring.subject.as_ref()?.start..docstring.span.start)?;
    let name = &text[docstring.enclosing_name.clone()?];
    let is_property = header.contains("property") && header.starts_with('@') || header.contains(".setter");
    let is_function = docstring.shape == Shape::Docstring && header.contains(&format!("def {name}"));
    if is_function && !is_property { Some(name) } else { None }
}

fn functions_used_as_values(source: &Source) -> HashSet<String> {
    let text = source.text.as_str();
    let documented: HashSet<&str> = source.tokens.iter().filter_map(|token| function_of(token, text)).collect();
    let mut values = HashSet::new();
    if documented.is_empty() {
        return values;
    }
    let code = source.code_in(0..text.len());
    let mut start = 0;
    for word in code.as_bytes().split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_') {
        let span = start..start + word.len();
        start = span.end + 1;
        let (before, name, after) = (&code[..span.start], &code[span.clone()], &code[span.end..]);
        if !name.is_empty() && !after.starts_with(['(', '.']) && documented.contains(name) && is_value(before, after) {
            values.insert(if before.ends_with('.') { format!(".{name}") } else { name.to_owned() });
        }
    }
    values
}

/// Whether the name between `before` and `after` is passed, listed, assigned or returned, and not called or imported.
pub fn is_value(before: &str, after: &str) -> bool {
    let rest = after.trim_start_matches(' ');
    if !rest.is_empty() && !rest.starts_with([',', ')', ']', '}', '\r', '\n', '#']) {
        return false;
    }
    let lead = before.trim_end_matches(|c| is_word_char(c) || c == '.').trim_end();
    if !lead.ends_with(['(', '[', '{', ',', '=', ':']) && !lead.ends_with("return") {
        return false;
    }
    let list_start = lead.trim_end_matches(|c: char| is_word_char(c) || c.is_whitespace() || c == ',').len();
    let opening_line = before[..list_start].rsplit('\n').next().unwrap_or("").trim_start();
    let own_line = before.rsplit('\n').next().unwrap_or("").trim_start();
    let is_import = |line: &str| line.starts_with("from ") || line.starts_with("import ");
    let is_parameter = opening_line.trim_start_matches("async ").starts_with("def ") && opening_line.ends_with('(');
    let is_imported = is_import(own_line) || is_import(opening_line) && opening_line.ends_with('(');
    !is_parameter && !is_imported
}

fn is_inert(decorator: &str) -> bool {
    let path = decorator.split(|c| !is_word_char(c) && c != '.').next().unwrap_or("");
    path.starts_with("pytest.")
        || path.contains("patch.")
        || path.rsplit('.').next().is_some_and(|name| INERT_DECORATORS.contains(&name))
}
