//! Files that are not judged, and why.

use super::language::file_name;

pub const MAX_BYTES: usize = 4 << 20;
pub const MAX_COMMENTS: usize = 60_000;
/// About 3,000 separate comments with no code between them.
pub const MAX_STEPS_TO_CODE: usize = 10_000_000;
const MAX_INDENT_LEVELS: usize = 100;
const MAX_NESTING: usize = 1000;
const MAX_LINE_BYTES: usize = 100_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Skip {
    #[error("unknown language")]
    UnknownLanguage,
    #[error("binary")]
    Binary,
    #[error("not UTF-8")]
    NotUtf8,
    #[error("UTF-16, not UTF-8")]
    Utf16,
    #[error("lines end in a bare carriage return")]
    BareCarriageReturns,
    #[error("over 4 MiB")]
    TooLarge,
    #[error("over 60,000 comments")]
    TooManyComments,
    #[error("nested too deeply")]
    TooDeep,
    #[error("too slow to parse")]
    TooSlow,
    #[error("generated")]
    Generated,
    #[error("vendored")]
    Vendored,
    #[error("minified")]
    Minified,
    #[error("lock file")]
    LockFile,
    #[error("may hold credentials")]
    Credentials,
    #[error("under `ignore`")]
    Ignored,
    #[error("fixture or snapshot")]
    Fixture,
    #[error("existing migration")]
    Migration,
    #[error("template whose comments are its content")]
    Template,
    #[error("stored through a git filter")]
    Filtered,
    #[error("unreadable")]
    Unreadable,
}

const VENDORED_FOLDERS: &[&str] = &[
    "node_modules",
    "vendor",
    "vendored",
    "_vendor",
    "third_party",
    "third-party",
    "thirdparty",
    "bower_components",
    "site-packages",
    ".venv",
    ".yarn",
    "pods",
    ".git",
];
const GENERATED_FOLDERS: &[&str] =
    &["dist", "generated", "__generated__", ".next", ".nuxt", ".svelte-kit", ".terraform"];
const GENERATED_ENDINGS: &[&str] = &[
    ".pb.go",
    ".pb.cc",
    ".pb.h",
    "_pb2.py",
    "_pb2.pyi",
    "_pb2_grpc.py",
    ".g.dart",
    ".freezed.dart",
    ".g.cs",
    ".designer.cs",
    ".gen.go",
    ".gen.ts",
    "_generated.go",
];
const FIXTURE_FOLDERS: &[&str] = &[
    "fixtures",
    "fixture",
    "__fixtures__",
    "testdata",
    "test-data",
    "test_data",
    "__snapshots__",
    "snapshots",
    "golden",
];
const MIGRATION_FOLDERS: &[&str] = &["migrations", "migration", "migrate", "alembic", "drizzle", "changelog"];

/// What the file's name alone decides.
pub fn by_name(path: &str) -> Option<Skip> {
    let name = file_name(path).to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_data = matches!(extension, "json" | "yml" | "yaml" | "toml" | "xml" | "tfvars" | "ini" | "sh");
    let names_secrets = stem.split(['.', '-', '_']).any(|part| matches!(part, "secret" | "secrets" | "credentials"));
    if name.starts_with(".env")
        || matches!(extension, "env" | "pem" | "key" | "p12" | "pfx" | "keystore" | "jks")
        || matches!(name.as_str(), ".netrc" | ".npmrc" | ".pypirc" | ".pgpass" | "id_rsa" | "id_ed25519" | "id_ecdsa")
        || (is_data && names_secrets)
    {
        Some(Skip::Credentials)
    } else if extension == "lock"
        || (is_data || extension == "hcl") && (stem.ends_with("-lock") || stem.ends_with(".lock"))
    {
        Some(Skip::LockFile)
    } else if stem.ends_with(".min") || stem.ends_with(".bundle") {
        Some(Skip::Minified)
    } else if stem.ends_with(".generated") || GENERATED_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        Some(Skip::Generated)
    } else {
        None
    }
}

/// What its folders decide. `path` is relative to the project, whose own location says nothing.
pub fn by_folder(path: &str, existed: bool, named: bool) -> Option<Skip> {
    let path = path.to_lowercase();
    let under = |folders: &[&str]| path.rsplit(['/', '\\']).skip(1).any(|folder| folders.contains(&folder));
    if under(VENDORED_FOLDERS) {
        Some(Skip::Vendored)
    } else if under(GENERATED_FOLDERS) {
        Some(Skip::Generated)
    } else if named {
        None
    } else if under(FIXTURE_FOLDERS) || path.contains(".snap.") {
        Some(Skip::Fixture)
    } else if existed && is_migration(&path) {
        Some(Skip::Migration)
    } else if path.ends_with(".md") && (path.contains("pull_request_template") || path.contains("issue_template")) {
        Some(Skip::Template)
    } else {
        None
    }
}

/// By a folder, or by a name that orders it: `V1__init.sql`, `002_users.up.sql`, `20240131120000_add_users.rb`.
pub fn is_migration(path: &str) -> bool {
    let path = path.to_lowercase();
    if path.rsplit(['/', '\\']).skip(1).any(|folder| MIGRATION_FOLDERS.contains(&folder)) {
        return true;
    }
    let name = file_name(&path);
    let digits = name.bytes().take_while(u8::is_ascii_digit).count();
    let is_flyway = name.split_once("__").is_some_and(|(version, _)| {
        let number = version.strip_prefix(['v', 'u', 'b', 'r']);
        number.is_some_and(|number| number.chars().all(|c| c.is_ascii_digit() || c == '.' || c == '_'))
    });
    let is_step = name.split(['.', '_', '-']).any(|part| matches!(part, "up" | "down" | "migration"));
    let has_timestamp = digits >= "yyyymmddhhmm".len();
    has_timestamp || is_flyway || name.ends_with(".sql") && (digits > 0 || is_step)
}

pub fn text_of(bytes: Vec<u8>) -> Result<String, Skip> {
    use crate::text::decode::Encoding;
    if matches!(Encoding::detect(&bytes), Encoding::Utf16Le | Encoding::Utf16Be) {
        return Err(Skip::Utf16);
    }
    if memchr::memchr(0, &bytes).is_some() {
        return Err(Skip::Binary);
    }
    String::from_utf8(bytes).map_err(|_| Skip::NotUtf8)
}

/// Checked before parsing: on deep nesting a grammar's C scanner can abort the process, which nothing catches.
pub fn by_content(text: &str) -> Option<Skip> {
    if text.len() > MAX_BYTES {
        return Some(Skip::TooLarge);
    }
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return Some(Skip::Binary);
    }
    if text.contains('\r') && !text.contains('\n') {
        return Some(Skip::BareCarriageReturns);
    }
    let mut indents: Vec<usize> = Vec::new();
    for line in text.split('\n') {
        if line.len() > MAX_LINE_BYTES {
            return Some(Skip::Minified);
        }
        let bytes = line.as_bytes();
        let width = bytes.len() - bytes.trim_ascii_start().len();
        if width < bytes.len() {
            while indents.pop_if(|outer| *outer >= width).is_some() {}
            indents.push(width);
        }
        // YAML nests with `- - -` and `? ?` as well as with spaces.
        let marks = bytes[width..].iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'-' | b'?' | b':'));
        let nested_on_line = marks
            .clone()
            .zip(marks.skip(1))
            .filter(|(mark, next)| !mark.is_ascii_whitespace() && next.is_ascii_whitespace())
            .count();
        if indents.len() + nested_on_line > MAX_INDENT_LEVELS {
            return Some(Skip::TooDeep);
        }
    }
    // Counted a chunk at a time, which the compiler vectorises.
    let depths = text.as_bytes().chunks(128).scan(0_usize, |depth, chunk| {
        let count = |[a, b, c]: [u8; 3]| {
            chunk.iter().map(|&byte| u8::from(byte == a) | u8::from(byte == b) | u8::from(byte == c)).sum::<u8>()
        };
        *depth = (*depth + usize::from(count(*b"([{"))).saturating_sub(count(*b")]}").into());
        Some(*depth)
    });
    depths.max().is_some_and(|depth| depth > MAX_NESTING).then_some(Skip::TooDeep)
}
