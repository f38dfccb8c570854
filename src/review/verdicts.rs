//! From comments to verdicts, and their record in the log.

use super::{Review, ReviewedComment};
use crate::fix::Verdict;
use crate::judge::{self, Brief, Effort, Judge, Waiting};
use crate::project::log::LoggedComment;
use crate::syntax::Comment;

impl Review {
    /// Judges the comments that have no verdict yet.
    pub fn judge(&mut self, judge: &dyn Judge, brief: Brief, waiting: Waiting) -> Effort {
        self.judge_some(judge, brief, waiting, usize::MAX, |_| true)
    }

    /// Asks about the first `most` that have none, and leaves a comment unjudged unless its verdict `is_taken`.
    pub fn judge_some(
        &mut self,
        judge: &dyn Judge,
        brief: Brief,
        waiting: Waiting,
        most: usize,
        is_taken: fn(&Verdict) -> bool,
    ) -> Effort {
        let mut asked = self.unjudged();
        asked.truncate(most);
        let ruling = judge::rule_on(judge, &asked, brief, waiting);
        let open = self.comments_mut().filter(|reviewed| reviewed.verdict.is_none());
        for (reviewed, verdict) in open.zip(ruling.verdicts) {
            reviewed.verdict = verdict.filter(is_taken);
        }
        ruling.effort
    }

    pub fn unjudged(&self) -> Vec<&Comment> {
        self.comments().filter(|reviewed| reviewed.verdict.is_none()).map(|reviewed| &reviewed.comment).collect()
    }

    /// Gives each comment the verdict that `verdict_on` has for it.
    pub fn set_verdicts(&mut self, mut verdict_on: impl FnMut(&Comment) -> Option<Verdict>) {
        for reviewed in self.comments_mut() {
            reviewed.verdict = verdict_on(&reviewed.comment).map(|verdict| verdict.for_id(&reviewed.comment.id));
        }
    }

    pub fn for_log(&self) -> Vec<LoggedComment> {
        let logged = |reviewed: &ReviewedComment| LoggedComment {
            applied: reviewed.is_fixed,
            refused: reviewed.refusal.map(|refusal| refusal.to_string()),
            ..LoggedComment::new(&reviewed.comment, reviewed.verdict.as_ref())
        };
        self.comments().map(logged).collect()
    }
}
