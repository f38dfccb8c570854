//! Replays the changes that `commits.js` or `deletions.js` drew, and prints each warning as a line of JSON.

use std::path::Path;

use comment_judge::judge::asked::wants_comments_gone;
use comment_judge::project::settings::RuleScopes;
use comment_judge::review::Change;
use comment_judge::review::skipping::NoProject;
use comment_judge::review::upkeep::Survey;
use comment_judge::syntax::{Language, skip};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
struct Commit {
    repo: String,
    revision: String,
    /// The commit's message stands in for what the user asked.
    prompt: String,
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    path: String,
    /// The ids of blobs.
    before: String,
    after: String,
    /// Takes the place of `after`.
    text: Option<String>,
}

fn read_change(repository: &git2::Repository, file: File) -> Option<Change> {
    Language::from_path(&file.path)?;
    let read = |id: &str| match git2::Oid::from_str(id).ok()? {
        id if id.is_zero() => Some(String::new()),
        id => String::from_utf8(repository.find_blob(id).ok()?.content().to_vec()).ok(),
    };
    let (before, after) = (read(&file.before)?, file.text.or_else(|| read(&file.after))?);
    let skip = skip::by_name(&file.path).or(skip::by_folder(&file.path, !before.is_empty(), false));
    Some(Change { skip, ..Change::new(&file.path, before, after) })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let clones = std::env::args().nth(1).ok_or("usage: replay <clones> < commits.jsonl")?;
    for line in std::io::stdin().lines() {
        let Commit { repo, revision, prompt, files } = serde_json::from_str(&line?)?;
        let repository = git2::Repository::open(Path::new(&clones).join(repo.replace('/', "+")).join("repo"))?;
        let changes: Vec<Change> = files.into_iter().filter_map(|file| read_change(&repository, file)).collect();
        let mut upkeep = Survey::new(&changes).upkeep(&NoProject, &RuleScopes::default(), Vec::new());
        if wants_comments_gone(&[prompt]) {
            upkeep.lost.clear();
        }
        for warning in upkeep.lost.iter().map(|lost| json!(lost)).chain(upkeep.stale.iter().map(|stale| json!(stale))) {
            println!("{}", json!({"repo": repo, "revision": revision, "warning": warning}));
        }
    }
    Ok(())
}
