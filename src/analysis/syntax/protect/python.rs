//! Docstrings that a Python program reads as it runs.

use std::collections::HashSet;

use memchr::memmem;

use crate::analysis::syntax::token::Token;
use crate::analysis::text::{contains, find_word, is_word_char};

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

/// Calls that read the docstring of a function handed to them.
const READING_CALLS: &[&str] = &[
    "typer.",
    "tools=",
    "tools =",
    "bind_tools",
    "from_function",
    "from_defaults",
    "add_tool",
    "add_api_route",
    "argh.",
    "defopt.",
    "FunctionTool",
    "register_function",
];

/// Libraries that read every docstring in sight.
const READING_EVERYTHING: &[&str] = &["fire.Fire", "getdoc(", "ply.lex", "ply.yacc", "from ply ", "(cmd.Cmd)", "(Cmd)"];

pub struct Readers {
    module: bool,
    everything: bool,
    named: HashSet<String>,
    schemas: bool,
    passed_functions: bool,
}

impl Readers {
    pub fn in_file(text: &str) -> Self {
        let mut readers = Self {
            module: contains(text, "docopt"),
            everything: READING_EVERYTHING.iter().any(|mark| contains(text, mark)),
            named: HashSet::new(),
            schemas: contains(text, "pydantic") || contains(text, "fastapi") || contains(text, "msgspec"),
            passed_functions: READING_CALLS.iter().any(|mark| contains(text, mark)),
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
                    self.passed_functions && find_word(text, name).any(|at| !text[at + name.len()..].starts_with('('))
                }
            }
    }
}

fn is_inert(decorator: &str) -> bool {
    let path = decorator.split(|c| !is_word_char(c) && c != '.').next().unwrap_or("");
    path.starts_with("pytest.")
        || path.contains("patch.")
        || path.rsplit('.').next().is_some_and(|name| INERT_DECORATORS.contains(&name))
}
