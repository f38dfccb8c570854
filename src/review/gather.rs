//! Collecting the comments that a branch adds, file by file.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::analysis::syntax::{self, Added, Comment, Known, Language, Recall, Skip, skip};
use crate::analysis::text::decode::decode;
use crate::review::finding::Skipped;
use crate::system::failure::Result;
use crate::system::files;
use crate::system::git::renames::Origins;
use crate::system::git::{Changed, Repository, Side};
use crate::system::project::Project;

const LFS_POINTER: &str = "version https://git-lfs";

pub struct Gathered {
    pub path: String,
    pub text: String,
    pub comments: Vec<Comment>,
}

struct Version<'a> {
    file: &'a Changed,
    before: String,
    after: String,
    wanted: bool,
}

/// `wanted` holds paths from the root; empty means all. Files outside it still show which comments only moved.
pub fn gather(
    repository: &Repository,
    project: &Project,
    base: Option<&str>,
    side: Side,
    wanted: &[String],
) -> Result<(Vec<Gathered>, Vec<Skipped>)> {
    let changed = repository.changed(base, side)?;
    let named = |path: &str| {
        wanted.iter().find(|folder| {
            folder.is_empty()
                || path.strip_prefix(folder.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    };
    let is_wanted = |file: &Changed| !file.deleted && (wanted.is_empty() || named(&file.path).is_some());
    let by_path = |file: &Changed| {
        let asked_for = named(&file.path)
            .is_some_and(|name| skip::by_folder(&format!("{name}/"), true, false).is_some() || *name == file.path);
        let has_extension = syntax::language::file_name(&file.path).contains('.');
        let unknown = (has_extension && Language::of_path(&file.path).is_none()).then_some(Skip::UnknownLanguage);
        project.skip(&file.path, file.old_blob.is_some(), asked_for).filter(|_| !file.deleted).or(unknown)
    };
    let mut skipped = Vec::new();
    let mut note_skip =
        |file: &Changed, reason| skipped.extend(is_wanted(file).then(|| Skipped { path: file.path.clone(), reason }));
    let readable: Vec<&Changed> =
        changed.iter().filter(|file| by_path(file).map(|reason| note_skip(file, reason)).is_none()).collect();

    let ids: Vec<&str> =
        readable.iter().flat_map(|file| [&file.old_blob, &file.staged_blob]).flatten().map(String::as_str).collect();
    let blobs: HashMap<&str, Vec<u8>> = ids.iter().copied().zip(repository.blobs(&ids)?).collect();
    let texts: Vec<_> = readable.par_iter().map(|file| read(file, project, side, &blobs)).collect();
    drop(blobs);
    let mut versions = Vec::new();
    for (file, texts) in readable.into_iter().zip(texts) {
        match texts {
            Ok((before, after)) if before == after => {}
            Ok((before, after)) => versions.push(Version { file, before, after, wanted: is_wanted(file) }),
            Err(reason) => note_skip(file, reason),
        }
    }
    follow_renames(&mut versions);

    let nowhere = Recall::default();
    let found: Vec<_> = versions.par_iter().with_max_len(1).map(|version| version.added(project, &nowhere)).collect();
    let departed: Vec<&Known> = found.iter().flatten().flat_map(|added| &added.departed).collect();
    let elsewhere = Recall::new(departed);
    let settle = |(version, added): (Version<'_>, Result<Added, Skip>)| {
        let may_have_moved = |added: &Added| {
            !elsewhere.is_empty() && added.comments.iter().any(|comment| elsewhere.may_know(&comment.body))
        };
        let added =
            added.and_then(|added| if may_have_moved(&added) { version.added(project, &elsewhere) } else { Ok(added) });
        let path = version.file.path.clone();
        match added {
            Ok(added) => Ok(Gathered { path, text: version.after, comments: added.comments }),
            Err(reason) => Err(Skipped { path, reason }),
        }
    };
    let settled: Vec<_> =
        versions.into_par_iter().zip(found).filter(|(version, _)| version.wanted).map(settle).collect();
    let gathered = settled.into_iter().filter_map(|file| file.map_err(|file| skipped.push(file)).ok()).collect();
    skipped.sort_by(|a, b| a.path.cmp(&b.path));
    Ok((gathered, skipped))
}

fn read(
    file: &Changed,
    project: &Project,
    side: Side,
    blobs: &HashMap<&str, Vec<u8>>,
) -> Result<(String, String), Skip> {
    let blob = |id: &Option<String>| id.as_deref().and_then(|id| blobs.get(id));
    let after = match side {
        _ if file.deleted => String::new(),
        Side::Index => skip::text_of(blob(&file.staged_blob).cloned().unwrap_or_default())?,
        Side::WorkingTree => files::read_source(&project.root.join(&file.path))?.unwrap_or_default(),
    };
    Ok((blob(&file.old_blob).map_or(Ok(String::new()), |bytes| old_text(bytes))?, after))
}

/// A file that the branch converted to UTF-8 still has its old comments; one stored by a git filter cannot be compared.
fn old_text(bytes: &[u8]) -> Result<String, Skip> {
    let text =
        String::from_utf8(bytes.to_owned()).ok().filter(|text| !text.contains('\0')).or_else(|| decode(bytes).ok());
    let text = text.unwrap_or_else(|| bytes.iter().copied().map(char::from).collect());
    if text.contains('\0') || text.starts_with(LFS_POINTER) { Err(Skip::Binary) } else { Ok(text) }
}

fn follow_renames(versions: &mut [Version]) {
    let (deleted, present): (Vec<&mut Version>, Vec<&mut Version>) =
        versions.iter_mut().partition(|version| version.file.deleted);
    let origins = Origins::among(deleted.iter().map(|version| version.before.as_str()));
    for version in present.into_iter().filter(|version| version.file.old_blob.is_none()) {
        if let Some(origin) = origins.closest_to(&version.after) {
            version.before.clone_from(&deleted[origin].before);
        }
    }
}

impl Version<'_> {
    fn added(&self, project: &Project, elsewhere: &Recall) -> Result<Added, Skip> {
        if self.file.deleted {
            let source = project.parse(&self.file.path, self.before.clone())?;
            let departed = source.groups().iter().map(|group| Known::anywhere(&source, group)).collect();
            return Ok(Added { comments: Vec::new(), departed });
        }
        if !self.wanted && self.file.old_blob.is_none() {
            return Ok(Added::default());
        }
        syntax::added_comments(&self.before, &project.parse(&self.file.path, self.after.clone())?, elsewhere)
    }
}
