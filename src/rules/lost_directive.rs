use std::collections::{HashMap, HashSet};

use super::Severity::{Error, Warn};
use super::upkeep::{self, Deleted, EditedText, Survey, Surveyed};
use super::{Briefing, Check, Definition, Detail, Fault, Rule};
use crate::judge::builtin::convention;
use crate::syntax::protect::directive;
use crate::syntax::{Comment, Document, Kind, Protection, Scope, Source};
use crate::text::is_word_char;
use crate::text::splice::Splice;

pub const RULE: Definition = Definition {
    summary: "A marker, directive or doc that a tool reads, deleted while its code stays",
    severities: [Warn, Warn, Error],
    check: Check::Change(check),
    help: "put it back, unless you mean to change what the tool does",
    briefing: Briefing::Nothing,
    why: "A generator, bundler or compiler now treats the same code differently, and no test may notice. \
          A suppression does not count, since people remove those on purpose.",
    found: "\
-/* @__PURE__ */
 const registry = createRegistry(defaults);",
    better: "\
/* @__PURE__ */
const registry = createRegistry(defaults);",
};

/// Only an editor reads these, to outline a file.
const HEADINGS: &[&str] = &["mark", "region", "endregion"];
const MAX_LINES_COMPARED: usize = 6;
/// Whoever takes the same directive out of more files than this means to.
const MAX_FILES_BY_ACCIDENT: usize = 2;

fn check(survey: &Survey) -> Surveyed {
    let by_file = survey.map_some(survey.documents.with_old_text(), |_, document, text| {
        let is_wanted = matches!(document.scope, Scope::NewComments | Scope::OldComments) && !document.is_deleted();
        (is_wanted && survey.enforces(Rule::LostDirective, text.path)).then(|| lost_from(document, text))?
    });
    let mut files_losing: HashMap<&str, HashSet<&str>> = HashMap::new();
    for Fault { at, .. } in by_file.iter().flatten() {
        files_losing.entry(&at.comment).or_default().insert(&at.path);
    }
    let faults =
        by_file.iter().flatten().filter(|fault| files_losing[fault.at.comment.as_str()].len() <= MAX_FILES_BY_ACCIDENT);
    Surveyed { faults: faults.cloned().collect(), ..Surveyed::default() }
}

fn lost_from(document: &Document, text: &EditedText) -> Option<Vec<Fault>> {
    let added = HashSet::from_iter(text.added_lines().map(|line| text.new_lines()[line].comment));
    let lines = text.lines_losing_comments(&added);
    let source = (!lines.is_empty()).then(|| document.old_source().ok())??;
    let added_keys: HashSet<&str> = added.iter().filter_map(|comment| key_of(comment)).collect();
    let lost = |comment: Comment| {
        let is_all_gone = (comment.line - 1..comment.end_line).all(|line| text.diff().same_line(line).is_none());
        let is_reworded = comment.kind == Kind::Doc
            && (text.after.contains(comment.body.lines().next()?)
                || !upkeep::written_in_place_of(text, comment.line - 1..comment.end_line).is_empty());
        let is_code_unchanged = text.diff().same_line(comment.end_line).is_some()
            && comment.context.subject.lines().take(MAX_LINES_COMPARED).all(|line| text.after.contains(line.trim()));
        let is_revised = key_of(&comment.text).is_some_and(|key| added_keys.contains(key));
        let above = (0..comment.line - 1).rfind(|&line| !source.line(line).trim().is_empty());
        let left_with_its_block = (comment.protection == Some(Protection::Marker) || is_one_label(&comment.body))
            && above.is_some_and(|above| text.diff().same_line(above).is_none());
        let is_meant = is_reworded || is_revised || left_with_its_block;
        let deleted = (is_all_gone && !is_meant && is_read_by_a_tool(&comment, source, is_code_unchanged))
            .then(|| Deleted::new(text, source, &comment, Vec::new()))?;
        let code = upkeep::follow_in_place(&deleted, text)?;
        let is_replaced = !upkeep::new_comment_lines_beside(text, code.line, comment.kind != Kind::Doc).is_empty();
        let is_doc = comment.protection == Some(Protection::Working);
        (!is_replaced).then(|| (is_doc, upkeep::loss(Rule::LostDirective, &deleted, text, code.line)))
    };
    let comments = upkeep::comments_on_lines(source, &lines).into_iter();
    let found = Vec::from_iter(comments.filter(|comment| comment.protection.is_some()).filter_map(lost));
    let still_read = read_if_put_back(document, found.iter().filter(|(is_doc, _)| *is_doc).map(|(_, fault)| fault));
    let counts = |(is_doc, fault): &(bool, Fault)| !is_doc || still_read.contains(first_line(&fault.at.comment));
    Some(found.into_iter().filter(counts).map(|(_, fault)| fault).collect())
}

/// The first lines of those `docs` that a tool would read again. The same change may have taken the tool away.
fn read_if_put_back<'a>(document: &Document, docs: impl Iterator<Item = &'a Fault>) -> HashSet<String> {
    let put_back = |fault: &Fault| {
        let (Detail::Lost { restoration, .. }, Ok(new)) = (&fault.detail, document.new_source()) else { return None };
        let at = new.lines.start(restoration.line - 1);
        Some(Splice::new(at..at, &restoration.sent))
    };
    let mut splices = Vec::from_iter(docs.filter_map(put_back));
    splices.sort_by_key(|splice| splice.span.start);
    let restored = (!splices.is_empty()).then(|| document.new_source().ok()?.spliced(&splices).ok()).flatten();
    let Some(restored) = restored else { return HashSet::new() };
    let read = restored.tokens.iter().filter(|token| token.protection == Some(Protection::Working));
    read.map(|token| first_line(token.text(&restored.text)).to_owned()).collect()
}

fn is_one_label(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

fn first_line(comment: &str) -> &str {
    comment.lines().next().unwrap_or("").trim()
}

/// The first word of a directive such as `go:build linux`, which its arguments follow.
fn key_of(comment: &str) -> Option<&str> {
    let word = comment.split_whitespace().find(|word| word.contains(char::is_alphabetic))?;
    word.trim_end_matches(':').contains(':').then_some(word)
}

/// Protection also covers what only may be a tool's, which is no ground for a warning.
fn is_read_by_a_tool(comment: &Comment, source: &Source, is_code_unchanged: bool) -> bool {
    let (token, line) = (&source.tokens[comment.tokens.start], comment.body.lines().next().unwrap_or(""));
    let first_word = line.split_whitespace().next().unwrap_or("");
    let is_tag = first_word.strip_prefix(['@', '+', '!']).is_some_and(|name| name.starts_with(is_word_char));
    let is_commented_out_decorator = comment.kind == Kind::Line && first_word.contains('(');
    let is_keyed = is_tag && !is_commented_out_decorator || first_word.trim_end_matches(':').contains([':', '=']);
    match comment.protection {
        Some(Protection::Working) => comment.kind == Kind::Doc && is_code_unchanged && !convention::is_in_test(comment),
        Some(Protection::Directive | Protection::Marker) => {
            let is_heading = HEADINGS.iter().any(|word| first_word.trim_matches([':', '#']).eq_ignore_ascii_case(word));
            (directive::is_known(line, token) || is_keyed || is_one_label(line))
                && !is_heading
                && !line.starts_with(['<', '[', '/', '#'])
                && !directive::is_suppression(&comment.body)
        }
        _ => false,
    }
}
