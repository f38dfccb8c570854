//! A doc is safe to remove only where the project's old code shows that such a declaration needs none.

use std::collections::HashMap;

use super::Site;
use crate::engine::Job;
use crate::syntax::statement::is_definition;
use crate::syntax::{Declaration, Document, Feature, Kind, Scope, Shape, Source, declarations};

pub struct Precedents {
    own: Vec<Declaration>,
    /// By their class.
    old: HashMap<String, Vec<Declaration>>,
}

/// Also a plain comment, where the language takes that for the doc of what follows.
pub fn is_doc(site: &Site) -> bool {
    let language = site.comment.language;
    let is_above_declaration = site.below.as_ref().is_some_and(|below| {
        is_definition(below.item()) || below.is_top_level() && language.has(Feature::DocsOpenWithName)
    });
    site.comment.kind == Kind::Doc
        || language.has(Feature::CommentsAreDocs) && is_above_declaration && site.comment.end_line == site.line_below()
}

impl Precedents {
    pub fn new(job: &Job, document: &Document, source: &Source) -> Self {
        let found = match document.scope {
            Scope::AllComments => Vec::new(),
            _ if document.before.trim().is_empty() => job.surroundings.old_declarations_beside(&document.path),
            _ => document.old_source().map(declarations).unwrap_or_default(),
        };
        let mut old: HashMap<String, Vec<Declaration>> = HashMap::new();
        for declaration in found {
            old.entry(declaration.class.clone()).or_default().push(declaration);
        }
        Self { own: if old.is_empty() { Vec::new() } else { declarations(source) }, old }
    }

    /// One without a doc among many that have one is an exception, and no precedent.
    pub fn allow_dropping(&self, site: &Site) -> bool {
        let Some(documented) = self.documented_by(site) else { return false };
        let alike = || self.old.get(&documented.class).into_iter().flatten();
        let has_no_other_excuse =
            |old: &&Declaration| old.attributes.iter().all(|it| documented.attributes.contains(it));
        let without = alike().filter(|old| !old.is_documented).filter(has_no_other_excuse).count();
        without > 0 && without >= alike().filter(|old| old.is_documented).count()
    }

    /// `None` for the doc of a module.
    fn documented_by(&self, site: &Site) -> Option<&Declaration> {
        let start = match site.first.shape {
            Shape::Docstring => site.first.subject.as_ref()?.start,
            _ if site.first.opener(&site.source.text).ends_with('!') || site.comment.context.blank_line_below => {
                return None;
            }
            _ => site.first.between_code.end,
        };
        let found = self.own.partition_point(|declaration| declaration.span.start < start);
        self.own
            .get(found)
            .filter(|declaration| declaration.span.start == start && !declaration.class.contains("package"))
    }
}
