//! The files of instructions that hosts give their agents, found as the hosts find them but only inside the project.

use std::collections::HashSet;
use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};

use super::git::checkout;
use crate::syntax::{Skip, skip};
use crate::system::paths;
use crate::text::clean_path;

const RULES_FOLDER: &str = ".claude/rules";
const MAX_RULES_FOLDER_ENTRIES: usize = 500;
/// An import of anything else is data or code, which gives no rules and may hold secrets.
const DOCUMENT_EXTENSIONS: &[&str] = &["md", "mdx", "mdc", "markdown", "txt", "rst", "adoc"];

/// Paths from `root` of the Markdown files in the `.claude/rules` of `folder`, in order.
pub fn in_rules_folder(root: &Path, folder: &str) -> Vec<String> {
    let (rules, real_root) = (root.join(folder).join(RULES_FOLDER), paths::real(root));
    if !rules.is_dir() || !paths::real(&rules).starts_with(&real_root) {
        return Vec::new();
    }
    let mut walk = ignore::WalkBuilder::new(rules);
    walk.standard_filters(false).follow_links(true).sort_by_file_name(Ord::cmp);
    walk.filter_entry(move |entry| paths::real(entry.path()).starts_with(&real_root));
    let entries = walk.build().flatten().take(MAX_RULES_FOLDER_ENTRIES);
    entries.map(|entry| paths::relative(root, entry.path())).filter(|path| path.ends_with(".md")).collect()
}

/// The globs under `paths:` in a rules file's front matter. Without any, it is for every file.
pub fn scope_of(text: &str) -> Vec<String> {
    let front_matter = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---")).unwrap_or_default().0;
    let mut lines = front_matter.lines().skip_while(|line| !line.starts_with("paths:"));
    let first = lines.next().and_then(|line| line.strip_prefix("paths:"));
    let items = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '-', '#', ']']));
    let mut globs = Vec::new();
    for line in first.into_iter().chain(items).filter(|line| !line.trim_start().starts_with('#')) {
        let line = line.split(" #").next().unwrap_or_default().trim_matches([' ', '[', ']']).trim_start_matches("- ");
        let mut open_braces = 0;
        let is_separator = |letter| {
            open_braces += i32::from(letter == '{') - i32::from(letter == '}');
            letter == ',' && open_braces == 0
        };
        globs.extend(line.split(is_separator).map(|glob| glob.trim_matches([' ', '"', '\'']).to_owned()));
    }
    globs.retain(|glob| !glob.is_empty());
    globs
}

/// Paths from `root` of the documents that the file at `path` imports as `@name`, outside code.
pub fn imports(root: &Path, path: &str, text: &str) -> Vec<String> {
    let (mut prose, mut is_code) = (String::new(), false);
    for event in Parser::new(text) {
        match event {
            Event::Text(text) if !is_code => prose.push_str(&text),
            Event::Text(_) => {}
            other => {
                is_code = matches!(other, Event::Start(Tag::CodeBlock(_)));
                prose.push(' ');
            }
        }
    }
    let folder = root.join(path).with_file_name("");
    let names = prose.split([' ', '(']).filter_map(|word| word.strip_prefix('@')?.split('#').next());
    let files = names.map(|name| paths::absolute(&folder, name.trim_end_matches(['.', ',', ';', ':', ')', '!', '?'])));
    let mut seen = HashSet::new();
    let inside = files.filter_map(|file| Some(clean_path(&file.strip_prefix(root).ok()?.to_string_lossy())));
    inside.filter(|path| seen.insert(path.clone()) && is_shared_document(root, path)).collect()
}

/// Whether the file is a link to something that may not be imported.
pub fn links_to_private_file(root: &Path, path: &str) -> bool {
    let (real_root, file) = (paths::real(root), root.join(path));
    let target = paths::real(&file);
    file.is_file() && target != real_root.join(path) && target.starts_with(&real_root) && is_private(&target)
}

fn is_shared_document(root: &Path, path: &str) -> bool {
    let (file, real_root) = (root.join(path), paths::real(root));
    let target = paths::real(&file);
    file.is_file() && target.starts_with(&real_root) && is_document(&target) && !is_private(&real_root.join(path))
}

/// By its extension, or by a name such as `README` or `.cursorrules`.
fn is_document(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    match file.extension() {
        Some(extension) => DOCUMENT_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)),
        None => !name.contains(char::is_lowercase) || name.ends_with("rules"),
    }
}

fn is_private(file: &Path) -> bool {
    // `secrets.txt` is as private as `secrets.json`.
    let is_credentials = |file: &Path| skip::by_name(&file.to_string_lossy()) == Some(Skip::Credentials);
    is_credentials(file) || is_credentials(&file.with_extension("json")) || checkout::is_ignored(file)
}
