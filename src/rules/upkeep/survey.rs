//! A whole change, for the rules that look across its files.

use super::deleted::Deleted;
use super::edited::EditedText;
use crate::rules::{Fault, Rule, RuleTables};
use crate::syntax::{Document, Documents};

pub struct Survey<'a> {
    pub documents: &'a Documents<'a>,
    /// Reasons that earlier changes took away with their code.
    pub departed: &'a [Deleted],
    tables: &'a dyn RuleTables,
    /// Where the documents are held, their lines are split and compared only once.
    texts: Option<Vec<Option<EditedText<'a>>>>,
}

/// What one rule found in a change.
#[derive(Default)]
pub struct Surveyed {
    pub faults: Vec<Fault>,
    /// Those that count only if a model confirms them.
    pub doubted: Vec<Fault>,
    /// Reasons that left with their code, which may yet turn up in another file.
    pub departed: Vec<Deleted>,
}

fn edited(document: &Document) -> Option<EditedText<'_>> {
    let language =
        document.known_language().filter(|_| document.skip.is_none() && document.before != document.after)?;
    Some(EditedText::new(&document.path, language, &document.before, &document.after))
}

impl<'a> Survey<'a> {
    pub fn new(documents: &'a Documents<'a>, tables: &'a dyn RuleTables, departed: &'a [Deleted]) -> Self {
        Self { documents, departed, tables, texts: documents.as_slice().map(|held| held.iter().map(edited).collect()) }
    }

    pub fn enforces(&self, rule: Rule, path: &str) -> bool {
        self.tables.for_path(path).enforces(rule)
    }

    /// The results that `work` has for the changed source files, in order.
    pub fn map<R: Send>(&self, work: impl Fn(usize, &Document, &EditedText) -> Option<R> + Sync) -> Vec<R> {
        self.map_some(&Vec::from_iter(0..self.documents.count()), work)
    }

    pub fn map_some<R: Send>(
        &self,
        indices: &[usize],
        work: impl Fn(usize, &Document, &EditedText) -> Option<R> + Sync,
    ) -> Vec<R> {
        let results = self.documents.map_some(indices, |index, document| match &self.texts {
            Some(texts) => work(index, document, texts[index].as_ref()?),
            None => work(index, document, &edited(document)?),
        });
        results.into_iter().flatten().collect()
    }
}
