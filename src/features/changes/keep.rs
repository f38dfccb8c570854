//! `comment-judge keep`: recording comments in the keep file.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::undo;
use crate::edit::notebook;
use crate::project::Project;
use crate::project::git::{Repository, Side};
use crate::project::journal::JournalEntry;
use crate::project::keep_file::{KEEP_FILE, KeepFile, Kept};
use crate::project::skipping;
use crate::syntax::{Comment, Protection, comment_holding};
use crate::system::failure::{Failure, Result};
use crate::system::paths;
use crate::text::escape::printable_line;
use crate::text::words::letters;
use crate::text::{clip, counted};

const MAX_QUOTED_CHARS: usize = 80;

/// Each of `targets` is `path:line`, `path:line,line` or an id from the journal, whose comment is first put back.
/// Gives what to tell the person. A target that names nothing stops it before any file is written.
pub fn keep(project: &Project, cwd: &Path, targets: &[String]) -> Result<String> {
    project.keep_file()?;
    let (mut comments, mut changes) = (Vec::new(), Vec::new());
    for target in targets {
        match target.rsplit_once(':') {
            Some((path, lines)) => comments.extend(on_lines(project, cwd, path, lines)?),
            None => changes.push(change_named(project, cwd, target)?),
        }
    }
    let mut said = Vec::new();
    for (path, entry) in changes {
        if undo::put_back(&entry)? {
            said.push(format!("Put the comment of {} back in {path}.", entry.id));
        }
        if notebook::is_notebook(&path) {
            said.push(format!("{path} needs no entry, since `check` reads no notebook."));
            continue;
        }
        let on_disk = comments_in(project, &path)?;
        let restored = entry.revision.comments.iter();
        comments.extend(restored.filter_map(|one| comment_holding(&on_disk, &one.text, entry.revision.line)).cloned());
    }
    Ok(as_text(&said) + &record(project, &comments)?)
}

/// Gives what to tell the person.
pub fn record(project: &Project, comments: &[Comment]) -> Result<String> {
    let _turn = KeepFile::lock(&project.root)?;
    let mut file = KeepFile::read(&project.root)?;
    let (entries_before, mut said) = (file.entries().len(), Vec::new());
    for comment in comments {
        let kept = Kept::new(&comment.path, &comment.body);
        let place = format!("{}:{}", comment.path, comment.line);
        let words = clip(&kept.words, MAX_QUOTED_CHARS);
        said.push(match comment.protection {
            Some(protection) if !needs_entry(comment) => format!("{place} stays already: {protection}."),
            _ if file.add(kept) => format!("Keeping {place}: {words}"),
            _ => format!("{place} stays already: {}.", Protection::Kept),
        });
    }
    if file.entries().len() > entries_before {
        file.write(&project.root)?;
        said.push(format!("Commit {KEEP_FILE}, so that this holds on every machine."));
    }
    Ok(as_text(&said))
}

/// Sorts the file, resolves its merge conflicts, and drops the entries whose comment has gone.
pub fn tidy(project: &Project) -> Result<String> {
    if !project.root.join(KEEP_FILE).exists() {
        return Ok(format!("This project has no {KEEP_FILE}.\n"));
    }
    let tracked = still_tracked(&project.root)?;
    let _turn = KeepFile::lock(&project.root)?;
    let mut file = KeepFile::read(&project.root)?;
    let mut by_path: BTreeMap<String, Vec<Kept>> = BTreeMap::new();
    for kept in file.entries() {
        by_path.entry(kept.path.clone()).or_default().push(kept.clone());
    }
    let mut said = Vec::new();
    for (path, entries) in by_path {
        let comments = match comments_in(project, &path) {
            Ok(comments) => comments,
            Err(_) if project.root.join(&path).exists() => continue,
            Err(_) if Path::new(&path).ancestors().any(|part| tracked.contains(part)) => continue,
            Err(_) => Vec::new(),
        };
        let is_gone = |kept: &&Kept| {
            let mut still_kept = comments.iter().filter(|comment| comment.protection.is_some());
            !still_kept.any(|comment| letters(&comment.body).contains(&letters(&kept.words)))
        };
        for kept in entries.iter().filter(is_gone) {
            said.push(format!("Dropped {path}: {}", clip(&kept.words, MAX_QUOTED_CHARS)));
            file.remove(kept);
        }
    }
    file.write(&project.root)?;
    said.push(format!("{KEEP_FILE} keeps {}.", counted(file.entries().len(), "comment")));
    Ok(as_text(&said))
}

/// The tracked paths that nobody has deleted. One that is missing is outside a sparse checkout, or an empty submodule.
fn still_tracked(root: &Path) -> Result<HashSet<PathBuf>> {
    if paths::repository_top(root).is_none() {
        return Ok(HashSet::new());
    }
    let git = Repository::open(root)?;
    let mut tracked: HashSet<PathBuf> = git.tracked()?.into_iter().map(PathBuf::from).collect();
    for deleted in git.changed(git.commit("HEAD")?.as_deref(), Side::WorkingTree)?.iter().filter(|file| file.deleted) {
        tracked.remove(Path::new(&deleted.path));
    }
    Ok(tracked)
}

fn as_text(lines: &[String]) -> String {
    lines.iter().map(|line| printable_line(line) + "\n").collect()
}

/// Code that does not parse today may parse tomorrow, and then its comments are judged.
fn needs_entry(comment: &Comment) -> bool {
    matches!(comment.protection, None | Some(Protection::Placeholder | Protection::Unparsed))
}

fn change_named(project: &Project, cwd: &Path, id: &str) -> Result<(String, JournalEntry)> {
    if cwd.join(id).exists() {
        return Err(Failure::new(format!("{id} needs the line of a comment"))
            .help(format!("write it as {id}:12; to leave a whole file alone, use the `ignore` setting")));
    }
    let entry = undo::entry(id)?;
    let file = entry.file();
    let path = skipping::typed_path(&project.root, &file, &file.to_string_lossy(), "project")?;
    Ok((path, entry))
}

/// `typed` is from `cwd`, or from the root, as a git hook and CI print it.
fn on_lines(project: &Project, cwd: &Path, typed: &str, lines: &str) -> Result<Vec<Comment>> {
    let has_column = typed.rsplit_once(':').filter(|(_, line)| line.parse::<usize>().is_ok());
    let (typed, lines) = has_column.unwrap_or((typed, lines));
    let numbers: BTreeSet<usize> = lines.split(',').map(str::parse).collect::<Result<_, _>>().map_err(|_| {
        Failure::new(format!("{lines:?} is no line number")).help(format!("write it as {typed}:12 or {typed}:12,40"))
    })?;
    let places = [cwd, &project.root].map(|folder| paths::absolute(folder, typed));
    let file = places.iter().find(|file| file.exists()).ok_or_else(|| skipping::no_such_path(typed))?;
    let all = comments_in(project, &skipping::typed_path(&project.root, file, typed, "project")?)?;
    let mut comments = Vec::new();
    for number in numbers {
        let count_before = comments.len();
        comments.extend(all.iter().filter(|comment| (comment.line..=comment.end_line).contains(&number)).cloned());
        if comments.len() == count_before {
            let nearest = all.iter().map(|comment| comment.line).min_by_key(|line| line.abs_diff(number));
            let help = nearest.map_or("the file has none".to_owned(), |line| format!("the nearest is {typed}:{line}"));
            return Err(Failure::new(format!("there is no comment at {typed}:{number}")).help(help));
        }
    }
    Ok(comments)
}

fn comments_in(project: &Project, path: &str) -> Result<Vec<Comment>> {
    let unjudged = |reason| Failure::new(format!("{path} is not judged ({reason}), so it has nothing to keep"));
    project.comments_in(path).map_err(unjudged)
}
