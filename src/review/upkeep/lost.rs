//! Reasons that a change deleted while their code stays, and that nothing says again.

use std::collections::HashSet;

use super::{LostReason, Survey, Upkeep};
use crate::fix::{Rule, Severity};
use crate::judge::builtin::reason::{reasons_in, says_something, walks_through_test};
use crate::judge::constraints;
use crate::project::settings::RuleScopes;
use crate::review::comments::map_files;
use crate::review::skipping::FilePolicy;
use crate::rules::upkeep::{self, Deleted, Destination, Gist, Reason};

/// Each costs a search of all the added lines.
const MOST_FOLLOWED: usize = 500;
const JOURNAL_REASON: &str = "the agent deleted this reason, and its code stays";

fn severity_in(path: &str, rules: &RuleScopes) -> Severity {
    rules.for_path(path).severity(Rule::LostReason)
}

impl Survey<'_> {
    pub(super) fn lost_reasons(&self, policy: &dyn FilePolicy, rules: &RuleScopes, departed: Vec<Deleted>) -> Upkeep {
        let only_adds = self.texts.iter().all(|text| text.before.is_empty());
        let moved = if only_adds { HashSet::new() } else { self.added_comments() };
        let by_text = map_files(&self.texts, |index, text| match severity_in(text.path, rules) {
            Severity::Off => Vec::new(),
            _ => self.deleted_from(index, policy, &moved),
        });
        let mut sought: Vec<(Deleted, Option<usize>)> = Vec::new();
        for (home, deleted) in by_text.into_iter().enumerate() {
            sought.extend(deleted.into_iter().map(|deleted| (deleted, Some(home))));
        }
        sought.truncate(MOST_FOLLOWED);
        sought.extend(departed.into_iter().map(|deleted| (deleted, None)));
        self.follow(policy, rules, sought)
    }

    /// Looks for the code of reasons that other changes deleted, and for nothing else.
    pub fn follow_departed(&self, policy: &dyn FilePolicy, rules: &RuleScopes, departed: Vec<Deleted>) -> Upkeep {
        let sought = departed.into_iter().map(|deleted| (deleted, None)).collect();
        self.follow(policy, rules, sought)
    }

    /// Each of `sought` comes with the index of the text that it was deleted from.
    fn follow(&self, policy: &dyn FilePolicy, rules: &RuleScopes, sought: Vec<(Deleted, Option<usize>)>) -> Upkeep {
        let destinations = map_files(&sought, |_, (deleted, home)| upkeep::follow(deleted, &self.texts, *home));

        let (mut lost, mut departed, mut reported) = (Vec::new(), Vec::new(), HashSet::new());
        for ((deleted, _), destination) in sought.into_iter().zip(destinations) {
            let Some(code) = destination else {
                departed.push(deleted);
                continue;
            };
            // A renamed file is among the changes twice, as deleted and as changed.
            let is_news =
                self.changes[code.text].is_wanted && reported.insert((code.text, code.line, deleted.text.clone()));
            let severity = severity_in(self.texts[code.text].path, rules);
            if is_news && severity != Severity::Off && !self.is_retold(&deleted, code, policy) {
                lost.push(self.describe(deleted, code, severity));
            }
        }
        Upkeep { lost, departed, stale: Vec::new() }
    }

    fn deleted_from(&self, index: usize, policy: &dyn FilePolicy, moved: &HashSet<&str>) -> Vec<Deleted> {
        let text = &self.texts[index];
        let lines = text.lines_losing_comments(moved);
        if lines.is_empty() {
            return Vec::new();
        }
        let Ok(source) = policy.read(Some(text.language), text.path, text.before.to_owned()) else { return Vec::new() };
        let mut deleted = Vec::new();
        for comment in upkeep::comments_on_lines(&source, &lines) {
            let mut reasons = reasons_in(&comment);
            let replacement = upkeep::written_in_place_of(text, comment.line - 1..comment.end_line);
            if says_something(&replacement, &comment) {
                reasons.retain(|reason| constraints::is_emphatic(&reason.sentence));
            }
            if !reasons.is_empty() {
                let mut one = Deleted::new(text, &source, &comment, reasons);
                one.is_fragile = walks_through_test(&comment);
                deleted.push(one);
            }
        }
        deleted
    }

    /// An author who writes another reason in its place, or reworks the code and comments on it anew, has weighed it.
    fn is_retold(&self, deleted: &Deleted, code: Destination, policy: &dyn FilePolicy) -> bool {
        let reasons = deleted.reasons.iter().filter(|reason| reason.is_clear || code.is_intact);
        let mut unsaid: Vec<&String> = reasons.map(|reason| &reason.sentence).collect();
        unsaid.retain(|reason| !upkeep::is_said_again(&Gist::new(reason, deleted), &self.texts, code));
        let text = &self.texts[code.text];
        if deleted.is_fragile
            && (upkeep::is_reworked(deleted, text, code.line)
                || !upkeep::new_comment_lines_beside(text, code.line, false).is_empty())
        {
            return true;
        }
        if upkeep::is_cut_down(&deleted.text, text) {
            unsaid.retain(|reason| constraints::forbids(reason));
        }
        let is_emphatic = unsaid.iter().any(|reason| constraints::is_emphatic(reason));
        let lines = upkeep::new_comment_lines_beside(text, code.line, is_emphatic);
        if unsaid.is_empty() || lines.is_empty() {
            return unsaid.is_empty();
        }
        if deleted.left_with_other_code() {
            return true;
        }
        let Ok(source) = policy.read(Some(text.language), text.path, text.after.to_owned()) else { return true };
        let is_new_reason =
            |new: &Reason| new.is_clear && deleted.reasons.iter().all(|old| old.sentence != new.sentence);
        for replacement in upkeep::comments_on_lines(&source, &lines) {
            unsaid.retain(|reason| !Gist::new(reason, deleted).is_reworded_in(&replacement.body));
            if reasons_in(&replacement).iter().any(is_new_reason) {
                return true;
            }
        }
        unsaid.is_empty()
    }

    fn describe(&self, deleted: Deleted, code: Destination, severity: Severity) -> LostReason {
        let text = &self.texts[code.text];
        LostReason {
            path: text.path.to_owned(),
            line: code.line + 1,
            restoration: upkeep::restoration(&deleted, text, code.line, JOURNAL_REASON),
            code: text.new_lines()[code.line].text.to_owned(),
            text: deleted.text,
            from: deleted.path,
            rule: Rule::LostReason,
            severity,
        }
    }
}
