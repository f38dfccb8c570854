//! Comments that a tool finds by their form, whichever tool it is: pairs, settings, bracketed labels and notebook cells.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::syntax::source::Source;
use crate::syntax::token::{Kind, Place, Shape, Token};
use crate::text::is_word_char;

const MAX_LABEL_BYTES: usize = 120;
const OPENING_WORDS: &[&str] = &["start", "begin", "starts", "begins"];
const CLOSING_WORDS: &[&str] = &["end", "ends", "stop"];
const CONDITIONALS: &[&str] = &["if", "ifdef", "ifndef", "elif", "elseif", "else", "endif"];

/// Whether one line of a paragraph is written for a program to read. `is_alone` says that no other holds words.
pub fn has_marker_form(line: &str, is_alone: bool, token: &Token) -> bool {
    let is_indented_example = !is_alone && line.starts_with([' ', '\t']);
    let line = line.trim();
    if token.shape == Shape::Docstring || line.is_empty() || is_indented_example {
        return false;
    }
    // Among other lines of a doc, brackets are links and settings are examples.
    let may_be_label = is_alone || token.kind != Kind::Doc;
    may_be_label && (is_in_square_brackets(line) || is_list_of_settings(line))
        || is_alone && (is_enclosed(line, token) || is_slot_name(line))
        || is_conditional(line)
        || is_shouted_boundary(line)
}

/// `[win]`, `[open file]`, but no list of values.
fn is_in_square_brackets(line: &str) -> bool {
    let inner = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or("");
    inner.contains(char::is_alphabetic) && !inner.contains(", ")
}

/// `<CreateClient>`, `{{ slot }}`, `$Id$`, and the callouts `<1>` and `(1)!`.
fn is_enclosed(line: &str, token: &Token) -> bool {
    let encloses = |open: char, close: char| {
        line.starts_with(open) && line.ends_with(close) && line.contains(char::is_alphanumeric)
    };
    let is_one_tag = encloses('<', '>') && line.matches('>').count() == 1;
    let is_object = line.contains(": ") && !line.starts_with("{\"");
    let number = line.trim_end_matches('!').strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    is_one_tag && token.kind != Kind::Doc
        || encloses('{', '}') && !is_object && !line.contains(';')
        || encloses('$', '$')
        || encloses('%', '%')
        || number.is_some_and(|number| number.parse::<u8>().is_ok())
}

/// `datasource=npm depName=left`, also after a tool's name. Code has spaces around its `=`, or a closing mark.
fn is_list_of_settings(line: &str) -> bool {
    if !line.contains('=') || line.ends_with([',', ';', ')']) {
        return false;
    }
    let is_setting = |word: &str| {
        let Some((key, value)) = word.split_once('=') else { return false };
        let is_key = key.chars().all(|c| is_word_char(c) || matches!(c, '-' | '.' | ':' | '/'));
        is_key && key.contains(char::is_alphabetic) && !value.is_empty() && !value.starts_with('=')
    };
    let outside_quotes: Vec<&str> = line.split('"').step_by(2).collect();
    let unquoted = outside_quotes.join("_");
    let mut words = unquoted.split_whitespace();
    let first = words.next().unwrap_or("");
    let is_tool = first.starts_with(char::is_lowercase) && !first.contains(['(', '=']);
    (is_setting(first) || is_tool) && words.all(is_setting)
}

/// `INJECT_ROUTES`, `__IMPORTS__`, `highlight-next-line`: a place for a tool to act on.
fn is_slot_name(line: &str) -> bool {
    let names_a_line = line.ends_with("-line") && line.matches('-').count() > 1 && !line.contains(' ');
    names_a_line
        || line.contains('_')
            && line.contains(char::is_uppercase)
            && line.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

/// `#ifdef H5`, for the preprocessors that languages without one are given.
fn is_conditional(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return false };
    let word = rest.trim_start_matches('!').split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
    CONDITIONALS.contains(&word)
}

/// `BEGIN MANAGED BLOCK` counts before its other half is written.
fn is_shouted_boundary(line: &str) -> bool {
    let first = line.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
    matches!(first, Some("BEGIN" | "START" | "END"))
}

/// A short comment, as one half of a pair.
struct MarkerLabel {
    token: usize,
    /// Lowercase, without the word that says which half it is.
    name: Vec<String>,
    half: Half,
}

#[derive(Clone, Copy, PartialEq)]
enum Half {
    Opening,
    Closing,
    /// `endregion`, which closes whatever starts with `region`.
    GluedClosing,
    Unmarked,
}

/// The tokens that open or close a named stretch of the file.
pub fn paired(source: &Source) -> HashSet<usize> {
    let may_close = |token: &Token| label_text(token, source).is_some_and(could_close);
    let Some(last) = source.tokens.iter().rposition(may_close) else { return HashSet::new() };
    let mut by_name: HashMap<Vec<String>, usize> = HashMap::new();
    let mut by_first_word: HashMap<String, Vec<usize>> = HashMap::new();
    let mut last_opening = None;
    let mut pairs = HashSet::new();
    for label in (0..=last).filter_map(|index| MarkerLabel::read(source, index)) {
        let opening = match label.half {
            Half::Closing if label.name.is_empty() => last_opening.take(),
            Half::Closing => by_name.get(&label.name).copied(),
            Half::GluedClosing => by_first_word.get_mut(&label.name[0]).and_then(Vec::pop),
            Half::Opening | Half::Unmarked => None,
        };
        // Tags that open and close within one comment are code that was commented out.
        let encloses_code = |opening: &usize| {
            opening + 1 == label.token
                || source.tokens[*opening].between_code != source.tokens[label.token].between_code
        };
        if let Some(opening) = opening.filter(encloses_code) {
            pairs.extend([opening, label.token]);
        } else if label.half != Half::Closing {
            if label.half == Half::Opening {
                last_opening = Some(label.token);
            }
            if let Some(first) = label.name.first() {
                by_first_word.entry(first.clone()).or_default().push(label.token);
            }
            by_name.insert(label.name, label.token);
        }
    }
    pairs
}

fn label_text<'a>(token: &Token, source: &'a Source) -> Option<&'a str> {
    let text = source.text[token.inner.clone()].trim();
    let is_short = text.len() <= MAX_LABEL_BYTES && !text.contains('\n');
    if is_short && token.kind != Kind::Doc { Some(text) } else { None }
}

/// A quick test, which spares most files the reading of every label.
fn could_close(text: &str) -> bool {
    let bare = text.trim_matches(|c: char| !c.is_alphanumeric()).as_bytes();
    let at_either_end = |word: &&str| {
        bare.len() >= word.len()
            && (bare[..word.len()].eq_ignore_ascii_case(word.as_bytes())
                || bare[bare.len() - word.len()..].eq_ignore_ascii_case(word.as_bytes()))
    };
    has_closing_mark(text) || CLOSING_WORDS.iter().any(at_either_end)
}

fn has_closing_mark(text: &str) -> bool {
    text.starts_with("</") || text.starts_with("<<<") || text.starts_with("[/") || text.starts_with('/')
}

impl MarkerLabel {
    fn read(source: &Source, index: usize) -> Option<Self> {
        let token = &source.tokens[index];
        let text = label_text(token, source)?;
        let mut name = words_of(text);
        let (first, last) = (name.first()?.clone(), name.last()?.clone());
        if name.iter().any(|word| matches!(word.as_str(), "the" | "a" | "an")) && !text.starts_with(&first) {
            return None;
        }
        let is_boundary = |word: &str| OPENING_WORDS.contains(&word) || CLOSING_WORDS.contains(&word);
        let mut half = Half::Unmarked;
        if is_boundary(&first) || is_boundary(&last) {
            let word = name.remove(if is_boundary(&first) { 0 } else { name.len() - 1 });
            if narrates(&word, text, token, source) {
                return None;
            }
            half = if OPENING_WORDS.contains(&word.as_str()) { Half::Opening } else { Half::Closing };
            name.retain(|word| word != "of");
        } else if has_closing_mark(text) {
            half = Half::Closing;
        } else if first.len() > "end".len() && first.starts_with("end") && text.contains(&first) {
            name[0] = first["end".len()..].to_owned();
            half = Half::GluedClosing;
        }
        Some(Self { token: index, name, half })
    }
}

/// `Start time` above `startTime = now()` speaks of that code, and `Stop server` is a sentence.
fn narrates(boundary: &str, text: &str, token: &Token, source: &Source) -> bool {
    if !text.starts_with(char::is_alphabetic) {
        return false;
    }
    let code = match token.place {
        Place::Trailing => source.lead(token),
        _ => source.text[token.between_code.end..].lines().next().unwrap_or(""),
    };
    let is_in_code = words_of(code).iter().any(|word| word == boundary) && code.trim() != boundary;
    text.starts_with("Stop ") || is_in_code && text.starts_with(char::is_uppercase)
}

/// Lowercase, and also cut where a capital follows a small letter.
fn words_of(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in text.chars() {
        if c.is_alphanumeric() {
            if !previous.is_alphanumeric() || previous.is_lowercase() && c.is_uppercase() {
                words.push(String::new());
            }
            if let Some(word) = words.last_mut() {
                word.extend(c.to_lowercase());
            }
        }
        previous = c;
    }
    words
}

/// In a notebook kept as a script, the comments from a text cell's marker up to the next code are its text.
pub fn text_cells(source: &Source) -> Vec<Range<usize>> {
    let mut cells: Vec<Range<usize>> = Vec::new();
    for (index, token) in source.tokens.iter().enumerate() {
        let line = source.text[token.inner.clone()].trim();
        let opens_cell = line.starts_with("%%") || line.starts_with("+ [") || line.starts_with("<markdowncell>");
        let is_text =
            ["[markdown]", "[md]", "[raw]", "<markdowncell>"].iter().any(|tag| opens_cell && line.contains(tag));
        if is_text {
            cells.push(index..index + 1);
        } else if let Some(cell) = cells.last_mut()
            && cell.end == index
            && !opens_cell
            && source.tokens[cell.start].between_code == token.between_code
        {
            cell.end += 1;
        }
    }
    cells
}
