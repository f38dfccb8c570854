//! What a driver gives the engine, and what the engine may ask of it.

use super::finding::Finding;
use super::outcome::Decider;
use super::safety::Caution;
use super::safety::others::Sought;
use crate::fix::Refusal;
use crate::rules::rot::citation::{Citation, DeadCitation};
use crate::rules::upkeep::Deleted;
use crate::rules::{Rule, RuleTables, Verdict};
use crate::syntax::origin::Origin;
use crate::syntax::{Comment, Declaration, Documents};
use crate::text::splice::Splice;

pub struct Job<'a> {
    pub documents: &'a Documents<'a>,
    pub tables: &'a dyn RuleTables,
    /// The `forbid` setting.
    pub forbidden: &'a [regex::Regex],
    /// The only rules to report and fix. Empty means all.
    pub selected: &'a [Rule],
    pub driver: &'a dyn Driver,
    pub surroundings: &'a dyn Surroundings,
    /// Other files may depend on a text that is on disk. An edit's text has had no reader yet.
    pub is_on_disk: bool,
    pub fixing: Fixing,
    /// Whether unsafe fixes are written too, but for those that may lose a fact.
    pub takes_unsafe_fixes: bool,
    pub upkeep: Upkeep,
    /// Reasons that earlier changes took away with their code.
    pub departed: &'a [Deleted],
    /// Whether the review lists every comment, where it could drop those that have no finding.
    pub lists_comments: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fixing {
    /// Nothing will be written, so the proof's second parse is spared.
    Plan,
    /// Proves only the fixes that will be written, which is faster.
    Prove,
    /// Proves the others too, for a caller who may pick them.
    ProveAll,
}

impl Fixing {
    pub fn for_report(writes_fixes: bool, shows_edits: bool) -> Self {
        match (shows_edits, writes_fixes) {
            (true, _) => Self::ProveAll,
            (false, true) => Self::Prove,
            (false, false) => Self::Plan,
        }
    }
}

/// Whether the change is checked for lost reasons and stale comments, and on which text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Upkeep {
    Off,
    AsGiven,
    /// For an edit, whose own text never reaches the disk.
    AfterFixes,
}

/// Gives one verdict for each comment, or `None` to leave it unjudged. It is called at most once.
type Ask<'a> = &'a mut dyn FnMut(Questions) -> Vec<Option<Verdict>>;

pub enum Judging<'a> {
    Builtin,
    /// About the open comments of all the files. Their texts must not change meanwhile.
    Ask(Ask<'a>),
    /// About protected comments too, for a caller who numbers them all.
    AskOfAll(Ask<'a>),
}

pub struct Questions<'a> {
    pub comments: Vec<&'a Comment>,
    /// What the rules that need no judge have found.
    pub findings: Vec<&'a Finding>,
}

/// What only the caller can know. Files go by their index among the documents.
pub trait Driver: Sync {
    /// Texts outside the change whose comments are old in every file.
    fn shared_origins(&self) -> Vec<Origin> {
        Vec::new()
    }

    /// Texts that these comments of one file may have been taken from.
    fn origins(&self, _file: usize, _comments: &[Comment]) -> Vec<Origin> {
        Vec::new()
    }

    /// True for a comment that counts as new although another text holds it.
    fn is_known_to_be_new(&self, _comment: &Comment) -> bool {
        false
    }

    /// Why a comment is left out before any judge sees it, if it is.
    fn exemption(&self, _comment: &Comment) -> Option<&'static str> {
        None
    }

    /// The user's words that the agent is acting on.
    fn task(&self) -> Option<&str> {
        None
    }

    /// Whether the user asked for what a rule on the whole change has found.
    fn waives(&self, _rule: Rule) -> bool {
        false
    }

    /// Who let the comment stand against `rule` before, if anyone did.
    fn earlier_decision(&self, _comment: &Comment, _rule: Rule) -> Option<Decider> {
        None
    }

    fn dead_citations(&self, _citations: Vec<(usize, Citation)>) -> Vec<(usize, DeadCitation)> {
        Vec::new()
    }

    /// Whether these splices, a list for each file, can be delivered together.
    fn can_write(&self, _splices: &[&[Splice]]) -> Result<(), Refusal> {
        Ok(())
    }

    fn file_done(&self) {}
}

/// For texts that belong to no project and no session.
pub struct NoDriver;

impl Driver for NoDriver {}

/// What the project around a file shows. Paths are those of the documents.
pub trait Surroundings: Sync {
    /// What the project's instructions say of comments in this file.
    fn written_rules(&self, _path: &str) -> Option<String> {
        None
    }

    fn is_marked_as_not_by_hand(&self, _path: &str) -> bool {
        false
    }

    /// Those of a few old files like this one, in its folder.
    fn old_declarations_beside(&self, _path: &str) -> Vec<Declaration> {
        Vec::new()
    }

    /// The sought comments, by index, that another file depends on. `changed` are the files that hold them.
    fn dependents(&self, _changed: &[&str], _sought: Vec<Sought>) -> Vec<(usize, Caution)> {
        Vec::new()
    }
}

impl Surroundings for NoDriver {}

impl<'a> Job<'a> {
    /// Proves its fixes and lists its comments, and asks nothing of anyone.
    pub fn new(documents: &'a Documents<'a>, tables: &'a dyn RuleTables) -> Self {
        Self {
            documents,
            tables,
            forbidden: &[],
            selected: &[],
            driver: &NoDriver,
            surroundings: &NoDriver,
            is_on_disk: false,
            fixing: Fixing::Prove,
            takes_unsafe_fixes: false,
            upkeep: Upkeep::Off,
            departed: &[],
            lists_comments: true,
        }
    }

    pub(super) fn selects(&self, rule: Rule) -> bool {
        self.selected.is_empty() || self.selected.contains(&rule)
    }
}
