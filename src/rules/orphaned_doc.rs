use std::ops::Range;

use super::Severity::{Error, Warn};
use super::upkeep::{EditedText, Survey, Surveyed, comments_on_lines};
use super::{Briefing, Check, Definition, Detail, Fault, Location, Remedy, Rule};
use crate::judge::builtin::decoration;
use crate::syntax::declaration::name_of;
use crate::syntax::statement::{is_definition, unwrapped};
use crate::syntax::{Comment, Document, Feature, Kind, Place, Scope, Source, Statement, declarations};
use crate::text::find_word;

pub const RULE: Definition = Definition {
    summary: "New code put between an old doc and its declaration",
    severities: [Warn, Warn, Error],
    check: Check::Change(check),
    help: "move the doc back to its declaration",
    briefing: Briefing::Nothing,
    why: "The doc now describes the wrong code, and its own declaration has none. \
          An edit that is anchored on a declaration's first line does this.",
    found: " /** Later hooks override earlier ones. */
+export function countRules(list) {
+  return list.length;
+}
+
 export function mergeHooks(a, b) {
   return [...a, ...b];
 }",
    better: "\
export function countRules(list) {
  return list.length;
}

/** Later hooks override earlier ones. */
export function mergeHooks(a, b) {
  return [...a, ...b];
}",
};

/// Attributes may stand between a doc and the line on which new code first differs from the old.
const MAX_LINES_TO_DOC: usize = 4;

/// What stands under a comment.
struct Documented<'a> {
    name: &'a str,
    span: Range<usize>,
    is_definition: bool,
}

fn check(survey: &Survey) -> Surveyed {
    let by_file = survey.map_some(survey.documents.with_old_text(), |_, document, text| {
        let is_wanted = matches!(document.scope, Scope::NewComments | Scope::OldComments);
        let lines = (is_wanted && survey.enforces(Rule::OrphanedDoc, text.path)).then(|| suspected_lines(text))?;
        (!lines.is_empty()).then(|| orphans(document, text, &lines))?
    });
    Surveyed { faults: by_file.into_iter().flatten().collect(), ..Surveyed::default() }
}

/// The old lines of comments that now have other code under them, while their own is still there. Parses nothing.
pub fn suspected_lines(text: &EditedText) -> Vec<usize> {
    let grown = text.diff().changes().filter(|(olds, news)| news.len() > olds.len());
    let suspected = grown.filter_map(|(olds, news)| {
        let (old, new) = (text.old_lines(), text.new_lines());
        if text.language.docstrings {
            let is_docstring = old.get(olds.start)?.is_only_comment() && !old[olds.start].comment.starts_with('#');
            return (is_docstring && olds.is_empty() && old[..olds.start].last()?.code.ends_with(':'))
                .then_some(olds.start);
        }
        let above = old[..olds.start].iter().rev().take(MAX_LINES_TO_DOC).position(|line| line.is_only_comment())?;
        let is_attached = old[olds.start - above..olds.start].iter().all(|line| line.code.starts_with(['@', '#', '[']));
        let own = old[olds.start..].iter().find(|line| !line.is_only_comment())?.code;
        let mut now = new[news.start..].iter().map(|line| line.code).filter(|code| !code.is_empty());
        let is_displaced = now.next()? != own && now.any(|code| code.split('(').next() == own.split('(').next());
        (is_attached && is_displaced).then_some(olds.start - above - 1)
    });
    suspected.collect()
}

fn orphans(document: &Document, text: &EditedText, lines: &[usize]) -> Option<Vec<Fault>> {
    let (old, new) = (document.old_source().ok()?, document.new_source().ok()?);
    let (old_declarations, new_declarations) = (declarations(old), declarations(new));
    let orphan = |doc: Comment| {
        let own = Documented::below(old, &doc).filter(|own| is_doc_of(&doc, own))?;
        let moved = comments_on_lines(new, &[text.diff().same_line(doc.line - 1)?]).pop()?;
        let intruder = Documented::below(new, &moved).filter(|_| moved.text.contains(&doc.text))?;
        let is_named = |source: &Source, name: &Option<Range<usize>>, wanted: &str| {
            name.clone().is_some_and(|name| source.text[name] == *wanted)
        };
        let is_new = !old_declarations.iter().any(|it| is_named(old, &it.name, intruder.name));
        let mut later = new_declarations.iter().filter(|it| it.span.start >= intruder.span.end);
        let bereft = later.find(|it| is_named(new, &it.name, own.name))?;
        // Where the new name has the old body, the doc went with it on purpose.
        let lines_kept = |span: &Range<usize>| {
            let body = old.text[own.span.clone()].lines().skip(1).map(str::trim).filter(|line| line.len() > 3);
            body.filter(|line| new.text[span.clone()].contains(line)).count()
        };
        let is_renamed = lines_kept(&intruder.span) > lines_kept(&bereft.span)
            || names(&doc, intruder.name) && !names(&doc, own.name);
        (is_new && !bereft.is_documented && !is_renamed).then(|| {
            let message = format!("it documents `{}`, but now stands above `{}`", own.name, intruder.name);
            let code = new.text[moved.span.start..intruder.span.start].to_owned()
                + new.text[intruder.span].lines().next().unwrap_or("");
            let detail = Detail::Stale { value: own.name.to_owned(), code };
            Fault { detail, ..Fault::new(Rule::OrphanedDoc, Remedy::Update, &moved, message) }
        })
    };
    let docs = comments_on_lines(old, lines).into_iter();
    Some(if text.language.docstrings {
        docs.filter_map(|doc| plain_string(doc, new, text)).collect()
    } else {
        docs.filter_map(orphan).collect()
    })
}

/// A docstring that is no longer its body's first statement.
fn plain_string(doc: Comment, new: &Source, text: &EditedText) -> Option<Fault> {
    let line = text.diff().same_line(doc.line - 1).filter(|_| doc.kind == Kind::Doc)?;
    let code = format!("{}\n{}", new.line(line - 1), doc.text);
    comments_on_lines(new, &[line]).is_empty().then(|| Fault {
        rule: Rule::OrphanedDoc,
        remedy: Remedy::Update,
        message: "code now stands above it, so it is no docstring any more".to_owned(),
        at: Location { comment: doc.text, ..Location::of_line(text.path, text.after, line + 1) },
        detail: Detail::Stale { value: doc.context.enclosing.unwrap_or_default(), code },
    })
}

fn names(doc: &Comment, name: &str) -> bool {
    find_word(&doc.body, name).next().is_some()
}

/// Where a language has no marker for docs, a comment above a definition may also head a section.
fn is_doc_of(comment: &Comment, own: &Documented) -> bool {
    let is_doc = match comment.kind {
        Kind::Doc => !comment.text.starts_with("//!"),
        _ if comment.language.has(Feature::DocsOpenWithName) => names(comment, own.name),
        _ => comment.language.has(Feature::CommentsAreDocs) && own.is_definition && comment.body.split(' ').count() > 3,
    };
    is_doc && !comment.context.blank_line_below && decoration::banner_title(&comment.body).is_none()
}

impl<'a> Documented<'a> {
    fn below(source: &'a Source, comment: &Comment) -> Option<Self> {
        let item = Statement::below(source, &source.tokens[comment.tokens.end - 1])
            .filter(|_| comment.place == Place::Alone)?
            .item();
        let name = source.text.get(name_of(unwrapped(item))?)?;
        Some(Self { name, span: item.byte_range(), is_definition: is_definition(item) })
    }
}
