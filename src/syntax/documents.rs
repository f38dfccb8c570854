//! All the files of one review. A few are held in memory; many are loaded when needed and dropped again.

use std::borrow::Cow;
use std::collections::HashMap;

use rayon::prelude::*;

use super::document::{Document, Scope};
use super::lineage::Lineage;

/// A tree takes some thirty times the memory of its text.
const MAX_HELD: usize = 16;
/// Up to this many files are done sooner than a thread pool starts.
const MAX_WITHOUT_THREADS: usize = 2;

type Loader<'a> = Box<dyn Fn(usize) -> Document + Send + Sync + 'a>;

enum Store<'a> {
    Held(Vec<Document>),
    Loaded(Loader<'a>),
}

pub struct Documents<'a> {
    store: Store<'a>,
    count: usize,
    /// The files that have an old text, in order.
    with_old_text: Vec<usize>,
    /// For a new file, the deleted one that it takes the place of.
    renamed_from: HashMap<usize, usize>,
}

impl<'a> Documents<'a> {
    pub fn held(documents: Vec<Document>) -> Self {
        let with_old_text = (0..documents.len()).filter(|&index| !documents[index].before.is_empty()).collect();
        Self::following_renames(documents.len(), with_old_text, Store::Held(documents))
    }

    /// `with_old_text` lists the files that may have one.
    pub fn streamed(
        count: usize,
        with_old_text: Vec<usize>,
        load: impl Fn(usize) -> Document + Send + Sync + 'a,
    ) -> Self {
        if count <= MAX_HELD {
            return Self::held(in_parallel(&Vec::from_iter(0..count), load));
        }
        Self::following_renames(count, with_old_text, Store::Loaded(Box::new(load)))
    }

    /// Reads every text now, for a review that waits for a model while the files may change.
    pub fn read_at_once(self) -> Self {
        if self.as_slice().is_some() {
            return self;
        }
        let unparsed = self.map(|_, document| document.clone());
        Self { store: Store::Loaded(Box::new(move |index| unparsed[index].clone())), ..self }
    }

    fn following_renames(count: usize, with_old_text: Vec<usize>, store: Store<'a>) -> Self {
        let mut documents = Self { store, count, with_old_text, renamed_from: HashMap::new() };
        let deleted = documents.map_with_old_text(|index, old| old.is_deleted().then(|| (index, old.before.clone())));
        let deleted: Vec<(usize, String)> = deleted.into_iter().flatten().collect();
        if deleted.is_empty() {
            return documents;
        }
        let lineage = Lineage::among(deleted.iter().map(|(_, text)| text.as_str()));
        let renames = documents.map(|index, new| {
            let is_new_file = new.before.is_empty() && new.scope != Scope::Unwanted;
            Some((index, is_new_file.then(|| lineage.renamed_to(&new.after))??))
        });
        for (new, old) in renames.into_iter().flatten() {
            documents.renamed_from.insert(new, deleted[old].0);
            documents.with_old_text.push(new);
            if let Store::Held(held) = &mut documents.store {
                held[new].before.clone_from(&deleted[old].1);
            }
        }
        documents.with_old_text.sort_unstable();
        documents.with_old_text.dedup();
        documents
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// `None` unless they are held.
    pub fn as_slice(&self) -> Option<&[Document]> {
        match &self.store {
            Store::Held(documents) => Some(documents),
            Store::Loaded(_) => None,
        }
    }

    pub fn get(&self, index: usize) -> Cow<'_, Document> {
        match &self.store {
            Store::Held(documents) => Cow::Borrowed(&documents[index]),
            Store::Loaded(load) => {
                let mut document = load(index);
                if let Some(&old) = self.renamed_from.get(&index) {
                    document.before = load(old).before;
                }
                Cow::Owned(document)
            }
        }
    }

    pub fn with_old_text(&self) -> &[usize] {
        &self.with_old_text
    }

    /// Whether a new file took the place of this deleted one.
    pub fn was_renamed(&self, index: usize) -> bool {
        self.renamed_from.values().any(|old| *old == index)
    }

    /// Whether this new file is one of several that took the place of the same deleted one.
    pub fn is_part_of_split(&self, index: usize) -> bool {
        let Some(origin) = self.renamed_from.get(&index) else { return false };
        self.renamed_from.values().filter(|old| *old == origin).count() > 1
    }

    pub fn map<R: Send>(&self, work: impl Fn(usize, &Document) -> R + Sync) -> Vec<R> {
        self.map_some(&Vec::from_iter(0..self.count), work)
    }

    pub fn map_with_old_text<R: Send>(&self, work: impl Fn(usize, &Document) -> R + Sync) -> Vec<R> {
        self.map_some(&self.with_old_text, work)
    }

    /// One result for each of `indices`, in order.
    pub fn map_some<R: Send>(&self, indices: &[usize], work: impl Fn(usize, &Document) -> R + Sync) -> Vec<R> {
        in_parallel(indices, |index| work(index, &self.get(index)))
    }
}

fn in_parallel<R: Send>(indices: &[usize], work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    if indices.len() <= MAX_WITHOUT_THREADS {
        return indices.iter().map(|&index| work(index)).collect();
    }
    indices.par_iter().with_max_len(1).map(|&index| work(index)).collect()
}
