//! Counts verdicts against labels, in the `standard` style.

use std::fmt;

use comment_judge::fix::Action;
use comment_judge::judge::builtin::weights::Weights;
use comment_judge::rules::RuleTable;
use comment_judge::rules::wording::judge_with;

use crate::corpus::Example;

#[derive(Default)]
struct Share {
    part: usize,
    whole: usize,
}

impl Share {
    fn add(&mut self, counts: bool) {
        self.part += usize::from(counts);
        self.whole += 1;
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.1}% ({} of {})", 100.0 * self.part as f64 / self.whole as f64, self.part, self.whole)
    }
}

#[derive(Default)]
pub struct Tally {
    reasons_removable: Share,
    reasons_removed: Share,
    noise_flagged: Share,
    noise_removable: Share,
    fine_flagged: Share,
    sure: Share,
    sure_and_right: Share,
}

impl Tally {
    pub fn add(&mut self, weights: Weights, example: &Example) {
        let Some(label) = &example.label else { return };
        let standard = RuleTable::default();
        let verdict = judge_with(weights, &example.comment, &standard);
        let is_enforced = verdict.rule.is_none_or(|rule| standard.enforces(rule));
        let action = if is_enforced { verdict.action } else { Action::Keep };
        if !label.accept.contains(&Action::Remove) {
            self.reasons_removable.add(action == Action::Remove);
            self.reasons_removed.add(action == Action::Remove && label.may_go_unseen);
        }
        if !label.accept.contains(&Action::Keep) {
            self.noise_flagged.add(action != Action::Keep);
            self.noise_removable.add(action == Action::Remove);
        }
        if label.accept == [Action::Keep] {
            self.fine_flagged.add(action != Action::Keep);
        }
        self.sure.add(verdict.is_sure());
        if verdict.is_sure() {
            self.sure_and_right.add(label.accept.contains(&action));
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "  reasons removable       {}", self.reasons_removable)?;
        writeln!(f, "  reasons removed         {}", self.reasons_removed)?;
        writeln!(f, "  noise flagged           {}", self.noise_flagged)?;
        writeln!(f, "  noise removable         {}", self.noise_removable)?;
        writeln!(f, "  fine comments flagged   {}", self.fine_flagged)?;
        writeln!(f, "  sure verdicts           {}", self.sure)?;
        writeln!(f, "  of those, accepted      {}", self.sure_and_right)
    }
}
