//! Every comment marker, planted inside every kind of literal of every language, is left alone.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use comment_judge::syntax::Language;
use comment_judge::syntax::languages::ALL;
use serde::Deserialize;

use crate::*;

const REAL_COMMENT: &str = "Real words here";

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Literal {
    code: String,
    #[serde(default)]
    without: String,
    #[serde(default)]
    extra: String,
    #[serde(default)]
    ends_comments: bool,
}

fn literals() -> Vec<(String, Literal)> {
    let table: BTreeMap<String, Vec<Literal>> = toml::from_str(include_str!("cases/literals.toml")).unwrap();
    let mut literals = Vec::new();
    for (paths, kinds) in table {
        for path in paths.split(' ') {
            literals.extend(kinds.iter().map(|literal| (path.to_owned(), literal.clone())));
        }
    }
    literals
}

fn listed(list: &str) -> Vec<String> {
    list.split_whitespace().map(|item| item.replace('␠', " ")).collect()
}

fn markers<'a>(languages: impl IntoIterator<Item = &'a Language>) -> Vec<String> {
    let mut markers = BTreeSet::new();
    for form in languages.into_iter().flat_map(|language| language.forms) {
        markers.extend([form.open, form.close].map(str::to_owned));
        markers.insert(format!("{} Some words {}", form.open, form.close));
    }
    markers.into_iter().filter(|marker| !marker.is_empty()).collect()
}

/// What goes wrong when `planted` stands in the literal, with a real comment below.
fn fault(path: &str, literal: &Literal, planted: &str, line_end: &str) -> Option<String> {
    let (head, tail) = literal.code.split_once(['§', '¶']).unwrap();
    let form = Language::from_path(path).unwrap().forms.iter().find(|form| !form.doc).unwrap();
    let code = [head, planted, tail].concat().replace('\n', line_end);
    let text = format!("{code}{line_end}{line_end}{} {REAL_COMMENT} {}{line_end}", form.open, form.close);
    let start = head.replace('\n', line_end).len();
    let span = start..start + planted.replace('\n', line_end).len();

    let (source, comments) = added(path, "", &text);
    if source.lexed.comments.iter().any(|comment| comment.start < span.end && span.start < comment.end) {
        return Some(format!("{path}: the lexer finds a comment inside {text:?}"));
    }
    let finds_real_one = source.lexed.comments.iter().any(|comment| text[comment.clone()].contains(REAL_COMMENT));
    if finds_real_one == literal.ends_comments {
        return Some(format!("{path}: the lexer is wrong about the last comment of {text:?}"));
    }
    for (action, wording) in [(Action::Remove, None), (Action::Rewrite, Some("Other words."))] {
        let result = give_all(&source, &comments, action, wording).text;
        if !result.starts_with(&text[..span.end]) {
            return Some(format!("{path}: {text:?} became {result:?}"));
        }
    }
    None
}

/// Whether `planted` leaves the literal open. The extras do, whatever they hold.
fn fits(literal: &Literal, planted: &str) -> bool {
    !listed(&literal.without).iter().any(|closer| planted.contains(closer))
}

#[test]
fn every_language_has_its_literals_listed() {
    let listed: Vec<_> = literals().iter().map(|(path, _)| Language::from_path(path).unwrap()).collect();
    let missing: Vec<_> = ALL.iter().filter(|language| !listed.contains(language)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn no_marker_in_any_literal_is_a_comment() {
    let markers = markers(ALL);
    let mut faults = Vec::new();
    for (path, literal) in literals() {
        let planted = markers.iter().filter(|marker| fits(&literal, marker));
        faults.extend(planted.filter_map(|marker| fault(&path, &literal, marker, "\n")).take(1));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_mix_of_markers_and_escapes_in_any_literal_is_a_comment() {
    let faults = RefCell::new(BTreeMap::new());
    for (path, literal) in literals() {
        let extras = listed(&literal.extra);
        let mut pieces = markers(Language::from_path(&path));
        pieces.extend([" ", " ", "word", "é😀"].map(str::to_owned));
        if literal.code.contains('¶') {
            pieces.extend(["\n", "\n", "\n\n"].map(str::to_owned));
        }
        pieces.retain(|piece| fits(&literal, piece));
        pieces.extend(extras.clone());
        let mix = prop::collection::vec(prop::sample::select(pieces), 1..7);
        check(rounds(12), (mix, prop::sample::select(&["\n", "\n", "\r\n"][..])), |(mix, line_end)| {
            let is_extra = |piece: &String| extras.contains(piece);
            let extras_touch = mix.windows(2).any(|pair| is_extra(&pair[0]) && is_extra(&pair[1]));
            let is_blank = mix.concat().trim().is_empty();
            if !extras_touch && !is_blank && mix.split(is_extra).all(|run| fits(&literal, &run.concat())) {
                let found = fault(&path, &literal, &mix.concat(), line_end);
                faults.borrow_mut().extend(found.map(|fault| (literal.code.clone(), fault)));
            }
        });
    }
    let faults: Vec<String> = faults.into_inner().into_values().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
