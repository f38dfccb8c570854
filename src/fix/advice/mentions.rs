//! Other files that depend on a comment: they quote it, copy it, count its line, or hand its function on.

use std::collections::{HashMap, HashSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::fix::Caution;
use crate::syntax::language::file_name;
use crate::syntax::obligation::Obligation;
use crate::syntax::protect::python;
use crate::syntax::{Comment, Kind, Language, Place, Source};
use crate::text::lines::whole_lines;
use crate::text::{contains, find_word, first_chars, is_word_char};

const MAX_LINES_SOUGHT: usize = 4;
const MAX_CONSTANTS: usize = 1000;
const SHORTEST_SOUGHT: usize = 3;
/// How much of a line before a match says whether it is quoted. Minified files have very long lines.
const LEAD_BYTES: usize = 80;
const QUOTES: [char; 3] = ['"', '\'', '`'];
const EXPECTED_OUTPUT: &[&str] = &["stderr", "stdout", "snap", "expected", "golden", "out", "err", "fixed", "ambr"];

/// What a text is sought as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Words,
    /// The words of a doc, which generators copy.
    Doc,
    Function,
    FileName,
    GeneratorFlag,
}

/// The texts whose presence in another file could tie a comment down.
pub struct Sought {
    path: String,
    language: &'static Language,
    marker: String,
    texts: Vec<(Role, String)>,
}

impl Sought {
    pub fn new(source: &Source, comment: &Comment) -> Self {
        let token = &source.tokens[comment.tokens.start];
        let is_above_declaration = comment.place == Place::Alone && !source.lead(token).starts_with("\t\t");
        let is_doc = comment.kind == Kind::Doc || is_above_declaration;
        let lines = comment.body.lines().map(str::trim);
        let mut texts = Vec::new();
        for line in lines.filter(|line| line.len() >= SHORTEST_SOUGHT && line.contains(char::is_alphanumeric)) {
            if texts.len() >= MAX_LINES_SOUGHT {
                break;
            }
            texts.push((Role::Words, line.to_owned()));
            if is_doc && line.split(' ').count() >= 3 {
                texts.push((Role::Doc, line.to_owned()));
            }
        }
        if comment.place == Place::Alone {
            texts.push((Role::FileName, file_name(&comment.path).to_owned()));
        }
        if let Some(name) = python::function_of(token, &source.text) {
            texts.push((Role::Function, name.to_owned()));
        }
        let above = &source.text[..token.span.start];
        let opens_declaration = |line: &&str| line.starts_with(char::is_alphabetic);
        let is_among_constants = || {
            above.rsplit('\n').take(MAX_CONSTANTS).find(opens_declaration).is_some_and(|line| line.starts_with("const"))
        };
        let can_name = comment.language.obligations.contains(&Obligation::NamesConstant);
        if can_name && comment.place == Place::Trailing && is_among_constants() {
            texts.push((Role::GeneratorFlag, "-linecomment".to_owned()));
        }
        let marker = token.opener(&source.text).trim_start_matches('{').to_owned();
        Self { path: comment.path.clone(), language: comment.language, marker, texts }
    }
}

/// Looks for many comments at once, so that each file is read one time.
pub struct Search {
    sought: Vec<Sought>,
    /// For each pattern of `automaton`, its role and the indices of those that seek it.
    patterns: Vec<(Role, Vec<usize>)>,
    automaton: Option<AhoCorasick>,
}

impl Search {
    pub fn new(sought: Vec<Sought>) -> Self {
        let mut seekers: HashMap<&(Role, String), Vec<usize>> = HashMap::new();
        for (index, one) in sought.iter().enumerate() {
            for text in &one.texts {
                seekers.entry(text).or_default().push(index);
            }
        }
        let (mut texts, mut patterns) = (Vec::new(), Vec::new());
        for ((role, text), indices) in seekers {
            texts.push(text);
            patterns.push((*role, indices));
        }
        let automaton = AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(texts).ok();
        Self { sought, patterns, automaton }
    }

    /// Each comment, by its index among those sought, that the file at `path` depends on.
    pub fn dependents_in(&self, path: &str, text: &str) -> Vec<(usize, Caution)> {
        let Some(automaton) = &self.automaton else { return Vec::new() };
        let file = OtherFile { path, text, language: Language::from_path(path), is_generated: says_generated(text) };
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        for hit in automaton.find_overlapping_iter(text) {
            let (role, seekers) = &self.patterns[hit.pattern().as_usize()];
            let (before, after) = (&text[..hit.start()], &text[hit.end()..]);
            let Some(mention) = file.mention(*role, before, after) else { continue };
            if !seen.insert((hit.pattern(), mention)) {
                continue;
            }
            for &index in seekers {
                if let Some(caution) = file.caution(mention, &text[hit.range()], &self.sought[index]) {
                    found.push((index, caution));
                }
            }
        }
        found
    }
}

/// How a file uses a text that it holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mention<'a> {
    /// In a string, a pattern or an option, after this comment marker.
    QuotedWithMarker(&'a str),
    /// As the whole of a string, a pattern or an option.
    QuotedAlone,
    Copy,
    Value,
    /// With the name of the folder that stands before the file's, if any.
    LineNumber(&'a str),
    GeneratorFlag,
}

struct OtherFile<'a> {
    path: &'a str,
    text: &'a str,
    language: Option<&'static Language>,
    is_generated: bool,
}

impl<'a> OtherFile<'a> {
    fn mention(&self, role: Role, before: &'a str, after: &str) -> Option<Mention<'a>> {
        let is_part_of_word = before.ends_with(is_word_char) && role != Role::GeneratorFlag;
        if is_part_of_word || after.starts_with(is_word_char) {
            return None;
        }
        match role {
            Role::Words if self.is_expected_output() => Some(Mention::QuotedAlone),
            Role::Words => quotation(before, after),
            Role::Doc if self.is_generated => Some(Mention::Copy),
            Role::Function if python::is_value(before, after) => Some(Mention::Value),
            Role::FileName if self.counts_lines(before, after) => {
                let lead = before.strip_suffix('/').unwrap_or("");
                Some(Mention::LineNumber(&lead[lead.trim_end_matches(|c| is_word_char(c) || c == '-').len()..]))
            }
            Role::GeneratorFlag => Some(Mention::GeneratorFlag),
            _ => None,
        }
    }

    /// `a.rs:3` in a test's expected output, or lines picked by an include. Prose that cites a line fails no check.
    fn counts_lines(&self, before: &str, after: &str) -> bool {
        let line = self.text[whole_lines(self.text, before.len()..before.len())].to_ascii_lowercase();
        let is_include = line.contains("include") && !line.contains("#include <") || line.contains("--8<--");
        let has_number = [":", "::", "#L", "\", line ", "("].iter().any(|separator| {
            after.strip_prefix(separator).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        });
        let options = first_chars(after, 300).split("\n\n").next().unwrap_or("");
        is_include && (has_number || options.contains("lines:")) || has_number && self.is_expected_output()
    }

    fn is_expected_output(&self) -> bool {
        self.path.rsplit('.').next().is_some_and(|extension| EXPECTED_OUTPUT.contains(&extension))
    }

    fn caution(&self, mention: Mention, found: &str, sought: &Sought) -> Option<Caution> {
        let path = self.path.to_owned();
        let name = file_name(&sought.path);
        let is_other = self.path != sought.path;
        match mention {
            Mention::QuotedWithMarker(marker) if same_marker(marker, &sought.marker) => Some(Caution::Quoted(path)),
            Mention::QuotedAlone if is_other && contains(self.text, name) => Some(Caution::Quoted(path)),
            Mention::Copy if is_other && self.could_be_made_from(sought) => Some(Caution::Copied(path)),
            Mention::Value if is_other && self.language == Some(sought.language) && self.imports(found, sought) => {
                Some(Caution::HandedOn(path))
            }
            Mention::LineNumber(parent) if ["", "DIR", file_name(folder(&sought.path))].contains(&parent) => {
                Some(Caution::LineNumbers(path))
            }
            Mention::GeneratorFlag
                if self.language != Some(sought.language) || folder(&path) == folder(&sought.path) =>
            {
                Some(Caution::NamesConstant(path))
            }
            _ => None,
        }
    }

    fn could_be_made_from(&self, sought: &Sought) -> bool {
        self.language != Some(sought.language) || contains(self.text, file_name(&sought.path))
    }

    /// By the function's module, by its package, or by its own name through a package that exports it again.
    fn imports(&self, function: &str, sought: &Sought) -> bool {
        let module = file_name(&sought.path).split('.').next().unwrap_or("");
        let package = file_name(folder(&sought.path));
        let names_it = |line: &str| {
            find_word(line, module).next().is_some()
                || line.contains("from ") && find_word(line, function).next().is_some()
        };
        self.text.lines().any(|line| line.contains("import ") && names_it(line))
            || contains(self.text, &format!("\n    {function},")) && contains(self.text, "import (")
            || !package.is_empty() && contains(self.text, &format!("{package}.{function}"))
            || contains(self.text, "import *")
    }
}

fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn says_generated(text: &str) -> bool {
    let head = first_chars(text, 600).to_ascii_lowercase();
    ["do not edit", "@generated", "generated by", "auto-generated", "autogenerated", "controller-gen"]
        .iter()
        .any(|mark| head.contains(mark))
}

/// A pattern may escape the marker, as in `/\/\/ Routes/`.
fn same_marker(written: &str, marker: &str) -> bool {
    written.replace('\\', "").ends_with(marker)
}

fn quotation<'a>(before: &'a str, after: &str) -> Option<Mention<'a>> {
    let start = before.ceil_char_boundary(before.len().saturating_sub(LEAD_BYTES));
    let mut lead = before[start..].rsplit('\n').next().unwrap_or("").trim_end_matches(' ');
    let is_option = ends_with_option(lead);
    let is_snippet = lead.contains("snippet");
    let rest = after.lines().next().unwrap_or("").trim_end();
    let is_docstring = lead.ends_with("\"\"\"");
    let opens = lead.ends_with(QUOTES) && !is_docstring
        || lead.ends_with('^')
        || lead.ends_with('/') && !lead.ends_with("//") && !lead.ends_with("\\/");
    if opens && (rest.starts_with(QUOTES) || rest.starts_with(['/', '$']))
        || (is_option || is_snippet) && rest.is_empty()
    {
        return Some(Mention::QuotedAlone);
    }
    for spacing in ["\\s*", "\\s+", "\\s?", "\\s", " *", " ?"] {
        lead = lead.strip_suffix(spacing).unwrap_or(lead);
    }
    let outside = lead.trim_end_matches(['/', '*', '#', '-', '<', '!', '\\', '{', ';']);
    let marker = &lead[outside.len()..];
    let is_pattern =
        marker.starts_with('/') && marker.len() > 1 && !marker.starts_with("//") && !marker.starts_with("/*");
    let outside = outside.trim_end_matches(' ');
    let is_quoted = outside.ends_with(QUOTES) && opens_a_string(outside)
        || outside.ends_with('^')
        || outside.ends_with("s|")
        || outside.ends_with("\\n")
        || ends_with_option(outside);
    if !marker.is_empty() && (is_quoted || is_pattern) { Some(Mention::QuotedWithMarker(marker)) } else { None }
}

/// `:start-after:` and its kin, by which documents include a part of a file.
fn ends_with_option(lead: &str) -> bool {
    ["after:", "before:", "-at:"].iter().any(|option| lead.ends_with(option))
}

/// Whether the quote that ends `lead` opens a string, unlike the one in `name = "a"  # Name`.
fn opens_a_string(lead: &str) -> bool {
    lead.chars().next_back().is_some_and(|quote| lead.matches(quote).count() % 2 == 1)
}
