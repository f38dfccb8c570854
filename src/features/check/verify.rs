//! Proving that a change touches only comments.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::BranchRequest;
use crate::agent::state::SessionState;
use crate::fix::difference;
use crate::project::git::{Repository, Side};
use crate::project::skipping;
use crate::syntax::{Policy, Skip, Source, skip};
use crate::system::failure::{Failure, Result};
use crate::system::files;
use crate::text::escape::printable_line;
use crate::text::words::digest;
use crate::text::{counted, starts_with_shebang, without_bom};

/// The files that differ from a commit, as they were at some time.
#[derive(Default, Serialize, Deserialize)]
struct Baseline {
    commit: Option<String>,
    files: BTreeMap<String, Content>,
    /// The links, submodules and modes among them.
    irregular: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Content {
    Absent,
    Source(String),
    /// Known by a digest alone, so that no file of credentials is ever copied.
    Other {
        why: String,
        digest: String,
    },
}

pub struct Verified {
    pub root: PathBuf,
    /// How many files differ in comments alone.
    in_comments: usize,
    /// For each other file that differs: its path, the line where there is one, and how.
    pub differences: Vec<(String, Option<usize>, String)>,
}

impl Verified {
    pub fn report(&self, shown_path: &dyn Fn(&str) -> String) -> String {
        let describe = |(path, line, how): &(String, Option<usize>, String)| {
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            printable_line(&format!("{}{line}: {how}", shown_path(path))) + "\n"
        };
        let outcome = match (self.differences.len(), self.in_comments) {
            (0, 0) => "Nothing has changed.\n".to_owned(),
            (0, files) => format!("Only comments and layout have changed, in {}.\n", counted(files, "file")),
            (files, _) => format!("More than comments has changed, in {}.\n", counted(files, "file")),
        };
        self.differences.iter().map(describe).chain([outcome]).collect()
    }
}

/// Remembers the working tree, so that a clean-up of uncommitted work can be verified too.
pub fn save(cwd: &Path) -> Result<()> {
    let repository = Repository::open(cwd)?;
    let commit = repository.commit("HEAD")?;
    let on_disk = |path: String| (path.clone(), Content::on_disk(&repository.root, &path));
    let files = repository.changed(commit.as_deref(), Side::WorkingTree)?.into_iter().map(|file| on_disk(file.path));
    let baseline = Baseline { files: files.collect(), irregular: irregular(&repository, commit.as_deref())?, commit };
    let file = saved_file(&repository.root)?;
    files::write_private(&file, &serde_json::to_vec(&baseline).unwrap_or_default())
        .map_err(|error| Failure::file("write", &file, error))
}

/// Compares the working tree with the request's base, or with what [`save`] remembered.
pub fn verify(request: &BranchRequest, is_since_saved: bool) -> Result<Verified> {
    let repository = Repository::open(&request.cwd)?;
    let root = &repository.root;
    let mut baseline = match is_since_saved {
        true => read_saved(root)?,
        false => Baseline { commit: repository.base(request.base.as_deref())?, ..Baseline::default() },
    };
    for file in repository.changed(baseline.commit.as_deref(), Side::WorkingTree)? {
        let blob = repository.blobs(&Vec::from_iter(file.old_blob.as_deref()))?.pop();
        let committed = blob.map_or(Content::Absent, |bytes| Content::of(&file.path, bytes));
        baseline.files.entry(file.path).or_insert(committed);
    }
    let wanted = request.paths_from(root)?;
    let is_wanted = |path: &String| wanted.is_empty() || wanted.iter().any(|named| skipping::holds(named, path));
    let [then, now] =
        [baseline.irregular, irregular(&repository, baseline.commit.as_deref())?].map(BTreeSet::from_iter);
    let irregular = BTreeSet::from_iter(then.symmetric_difference(&now).filter(|path| is_wanted(path)));
    baseline.files.retain(|path, _| is_wanted(path) && !irregular.contains(path));

    let compare = |(path, old): (&String, &Content)| {
        let new = Content::on_disk(root, path);
        (*old != new).then(|| difference(path, old, &new).map(|(line, how)| (path.clone(), line, how)))
    };
    let changed: Vec<_> = baseline.files.par_iter().filter_map(compare).collect();
    let in_comments = changed.iter().filter(|difference| difference.is_none()).count();
    let others = irregular.into_iter().map(|path| (path.clone(), None, "a link, submodule or mode differs".to_owned()));
    let mut differences = Vec::from_iter(changed.into_iter().flatten().chain(others));
    differences.sort();
    Ok(Verified { root: root.clone(), in_comments, differences })
}

fn irregular(repository: &Repository, commit: Option<&str>) -> Result<Vec<String>> {
    commit.map_or(Ok(Vec::new()), |commit| repository.irregular_changes(commit))
}

fn difference(path: &str, old: &Content, new: &Content) -> Option<(Option<usize>, String)> {
    let unreadable = |why: &dyn std::fmt::Display| Some((None, format!("it differs, and cannot be read: {why}")));
    let parse = |text: &String| Source::parse(path, text.clone(), &Policy::default());
    match (old, new) {
        (Content::Absent, _) => Some((None, "the file is new".to_owned())),
        (_, Content::Absent) => Some((None, "the file is deleted".to_owned())),
        (Content::Other { why, .. }, _) | (_, Content::Other { why, .. }) => unreadable(why),
        (Content::Source(old), Content::Source(new)) if shebang(old) != shebang(new) => {
            Some((Some(1), "the line that names its interpreter differs".to_owned()))
        }
        (Content::Source(old), Content::Source(new)) => match (parse(old), parse(new)) {
            (Ok(old), Ok(new)) => {
                difference::first_between(&old, &new).map(|(line, how)| (Some(line), how.to_string()))
            }
            (Err(why), _) | (_, Err(why)) => unreadable(&why),
        },
    }
}

/// With its byte order mark and line end, since either can keep a script from starting. Empty where none is read.
fn shebang(text: &str) -> &str {
    let is_read = cfg!(unix) && starts_with_shebang(without_bom(text));
    text.split_inclusive('\n').next().filter(|_| is_read).unwrap_or("")
}

impl Content {
    fn on_disk(root: &Path, path: &str) -> Self {
        let file = root.join(path);
        match file.symlink_metadata().map(|metadata| metadata.is_file().then(|| fs::read(&file))) {
            Ok(Some(Ok(bytes))) => Self::of(path, bytes),
            Ok(Some(Err(_))) => Self::Other { why: Skip::Unreadable.to_string(), digest: String::new() },
            Ok(None) | Err(_) => Self::Absent,
        }
    }

    /// git may store a file with other line ends than it has on disk.
    fn of(path: &str, bytes: Vec<u8>) -> Self {
        let digest = digest(&[&bytes.escape_ascii().to_string().replace("\\r\\n", "\\n")]);
        let unknown = || skipping::is_of_unknown_language(path).then_some(Skip::UnknownLanguage);
        match skip::by_name(path).or_else(unknown).map_or_else(|| skip::text_of(bytes), Err) {
            Ok(text) => {
                let (first, rest) = text.split_at(shebang(&text).len());
                Self::Source(first.to_owned() + &without_bom(rest).replace("\r\n", "\n"))
            }
            Err(why) => Self::Other { why: why.to_string(), digest },
        }
    }
}

/// Among the sessions' states, so that it expires as they do.
fn saved_file(root: &Path) -> Result<PathBuf> {
    Ok(SessionState::new(&format!("verify {}", root.display())).folder()?.join("baseline.json"))
}

fn read_saved(root: &Path) -> Result<Baseline> {
    let saved = files::read_text(&saved_file(root)?)?.and_then(|json| serde_json::from_str(&json).ok());
    saved.ok_or_else(|| {
        Failure::new("nothing is saved for this repository").help("run `comment-judge verify --save` before you edit")
    })
}
