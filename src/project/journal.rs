//! Every comment that we changed, kept privately outside the repository for `last`, `undo` and `eval add`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::fix::Revision;
use crate::rules::Rule;
use crate::system::capped_log::CappedLog;
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths};
use crate::text::without_bom;
use crate::text::words::digest;

pub const VERSION: u32 = 1;
const LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);
/// An entry may outlive its time by this much, so that the journal is not rewritten for each one.
const GRACE: SignedDuration = SignedDuration::from_hours(1);
const ID_DIGITS: usize = 8;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JournalEntry {
    pub version: u32,
    pub id: String,
    pub time: String,
    /// The project's folder, to which the revision's path is relative.
    pub root: PathBuf,
    /// A host's name, `check` or `audit`.
    pub by: String,
    /// The host's id for the agent's session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    #[serde(flatten)]
    pub revision: Revision,
}

/// Who makes a change.
#[derive(Clone, Copy)]
pub struct Author<'a> {
    pub name: &'a str,
    pub session: Option<&'a str>,
}

impl Author<'static> {
    pub fn command(name: &'static str) -> Self {
        Self { name, session: None }
    }
}

impl JournalEntry {
    pub fn file(&self) -> PathBuf {
        self.root.join(&self.revision.path)
    }

    pub fn is_of_fix_command(&self) -> bool {
        ["check", "audit"].contains(&self.by.as_str())
    }

    /// Whether the agent deleted the comment, and not we.
    pub fn is_a_lost_reason(&self) -> bool {
        self.revision.comments.iter().any(|comment| comment.rule.as_deref() == Some(Rule::LostReason.name()))
    }

    /// Whether one edit, or one run of `--fix`, made both.
    pub fn was_made_with(&self, other: &Self) -> bool {
        (&self.time, &self.root, &self.by, &self.session) == (&other.time, &other.root, &other.by, &other.session)
    }
}

fn open() -> Result<CappedLog> {
    let folder = paths::state_folder().map_err(|error| Failure::new(format!("cannot open the journal: {error}")))?;
    Ok(CappedLog { path: folder.join("journal.jsonl"), max_bytes: u64::MAX })
}

/// Deletes the entries that are over 30 days old. Unless there are any, it reads only the first.
pub fn expire() {
    #[derive(Deserialize)]
    struct Dated {
        time: String,
    }
    let age = |line: &[u8]| {
        let dated: Dated = serde_json::from_str(without_bom(str::from_utf8(line).ok()?)).ok()?;
        Some(Timestamp::now().duration_since(dated.time.parse().ok()?))
    };
    let Ok(journal) = open() else { return };
    // An entry from a clock that ran ahead must not hide the ones after it.
    let oldest = journal.lines().filter_map(|line| age(&line)).find(|age| !age.is_negative());
    if oldest.is_some_and(|age| age > LIFETIME + GRACE)
        && let Err(error) = journal.remove(|line| age(line).is_none_or(|age| age > LIFETIME))
    {
        tracing::warn!("old entries stay in {}: {error}", journal.path.display());
    }
}

/// Gives the id of each revision.
pub fn record(root: &Path, by: Author, revisions: &[&Revision]) -> Result<Vec<String>> {
    if revisions.is_empty() {
        return Ok(Vec::new());
    }
    let time = crate::system::now();
    let (mut lines, mut ids, mut taken) = (String::new(), Vec::new(), HashSet::new());
    for &revision in revisions {
        let mut id = digest(&[&time, &revision.path, &revision.line.to_string(), &revision.sent]);
        // Among thousands of short ids, two can be alike.
        while !taken.insert(id[..ID_DIGITS].to_owned()) {
            id = digest(&[&id]);
        }
        id.truncate(ID_DIGITS);
        let entry = JournalEntry {
            version: VERSION,
            id,
            time: time.clone(),
            root: root.to_owned(),
            by: by.name.to_owned(),
            session: by.session.filter(|id| !id.is_empty()).map(str::to_owned),
            revision: revision.clone(),
        };
        lines += &(serde_json::to_string(&entry).map_err(|error| Failure::file("journal", root, error))? + "\n");
        ids.push(entry.id);
    }
    expire();
    let journal = open()?;
    journal.append(&lines).map_err(|error| Failure::file("write", &journal.path, error))?;
    Ok(ids)
}

/// What to say when [`record`] has failed.
pub fn nothing_fixed(failure: &Failure) -> Failure {
    Failure::new(format!("nothing was fixed, since it could not be undone: {}", failure.cause))
        .help("free some space, or set XDG_STATE_HOME to a folder you can write")
}

/// For changes that were recorded and then could not be made.
pub fn forget(ids: &[String]) -> Result<()> {
    if ids.is_empty() {
        return Ok(());
    }
    let (journal, ids): (_, HashSet<&String>) = (open()?, ids.iter().collect());
    let is_unmade = |line: &[u8]| serde_json::from_slice(line).is_ok_and(|entry: JournalEntry| ids.contains(&entry.id));
    journal.remove(is_unmade).map_err(|error| Failure::file("write", &journal.path, error))
}

/// Oldest first, without lines that are damaged.
pub fn entries() -> Result<Vec<JournalEntry>> {
    let journal = open()?;
    // The last write has expired what was due then.
    if files::is_older_than(&journal.path, GRACE.unsigned_abs()) {
        expire();
    }
    let bytes = journal.read().map_err(|error| Failure::file("read", &journal.path, error))?;
    Ok(bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
}
