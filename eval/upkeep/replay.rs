//! Replays the changes that `commits.js` or `deletions.js` drew, and prints each warning as a line of JSON.

use std::path::Path;

use comment_judge::engine::asked::wants_comments_gone;
use comment_judge::engine::{self, Job, Judging, Review, Upkeep};
use comment_judge::report::json::BranchJson;
use comment_judge::rules::RuleTable;
use comment_judge::syntax::{Document, Documents, Language, Scope, skip};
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

fn read_change(repository: &git2::Repository, file: File) -> Option<Document> {
    Language::from_path(&file.path)?;
    let read = |id: &str| match git2::Oid::from_str(id).ok()? {
        id if id.is_zero() => Some(String::new()),
        id => String::from_utf8(repository.find_blob(id).ok()?.content().to_vec()).ok(),
    };
    let (before, after) = (read(&file.before)?, file.text.or_else(|| read(&file.after))?);
    let skip = skip::by_name(&file.path).or(skip::by_folder(&file.path, !before.is_empty(), false));
    let mut document = Document::new(&file.path, before, after, Scope::OldComments);
    document.skip = skip;
    Some(document)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let clones = std::env::args().nth(1).ok_or("usage: replay <clones> < commits.jsonl")?;
    for line in std::io::stdin().lines() {
        let Commit { repo, revision, prompt, files } = serde_json::from_str(&line?)?;
        let repository = git2::Repository::open(Path::new(&clones).join(repo.replace('/', "+")).join("repo"))?;
        let documents = Documents::held(files.into_iter().filter_map(|file| read_change(&repository, file)).collect());
        let table = RuleTable::default();
        let review = engine::review(&Job { upkeep: Upkeep::AsGiven, ..Job::new(&documents, &table) }, Judging::Builtin);
        let doubted = Review { on_old_comments: review.doubted.clone(), ..Review::default() };
        let kinds = if wants_comments_gone(&[prompt]) { &["stale"][..] } else { &["lost", "stale"] };
        for (is_doubted, review) in [(false, review), (true, doubted)] {
            let report = json!(BranchJson::new(&review, None, "builtin", Vec::new(), Vec::new()));
            for warning in kinds.iter().filter_map(|kind| report[kind].as_array()).flatten() {
                println!("{}", json!({"repo": repo, "revision": revision, "warning": warning, "doubted": is_doubted}));
            }
        }
    }
    Ok(())
}
