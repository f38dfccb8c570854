//! Replays cases through a judge, and counts what it got wrong.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use serde::Serialize;

use super::cases::{EvalCase, groups};
use super::{dollars, percent, rate};
use crate::fix::Action;
use crate::models::{Judge, Progress, Ruling, Waiting};
use crate::project::settings::Settings;
use crate::syntax::Scope;
use crate::text::escape::printable_line;
use crate::text::words::on_one_line;
use crate::text::{clip, counted};

const KEPT_BAR_PERCENT: usize = 99;
const CAUGHT_BAR_PERCENT: usize = 75;
const ACTIONS: [Action; 3] = [Action::Keep, Action::Remove, Action::Rewrite];
const UNJUDGED: &str = "unjudged";

/// What became of a case in one trial, and why.
type Given = (Action, String);

/// Counts are of verdicts, so each case counts once a trial. An unjudged one counts towards neither rate.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Score {
    pub judge: String,
    cases: usize,
    trials: usize,
    /// By the verdicts accepted, then by the verdict given.
    matrix: BTreeMap<String, BTreeMap<&'static str, usize>>,
    reasons: usize,
    reasons_lost: usize,
    reasons_kept_rate: Option<f64>,
    noise: usize,
    noise_caught: usize,
    noise_caught_rate: Option<f64>,
    pub unjudged: usize,
    pub meets_bar: bool,
    /// Cases that did not get the same verdict in every trial.
    unstable: Vec<String>,
    pub misses: Vec<Miss>,
    /// For all the cases, one figure a trial. Empty when no judge was timed.
    pub latency_ms: Vec<f64>,
    model_calls: usize,
    cost: Option<f64>,
    pub failures: Vec<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Miss {
    id: String,
    kind: String,
    comment: String,
    accept: Vec<Action>,
    action: Action,
    reason: String,
    loses_reason: bool,
    trials: usize,
}

impl Score {
    pub fn measure(
        cases: &[EvalCase],
        settings: &Settings,
        judge: &Judge,
        trials: usize,
        progress: &dyn Progress,
    ) -> Self {
        let mut score = Self { judge: judge.name(), cases: cases.len(), trials, ..Self::default() };
        let protected = Some((Action::Keep, "it is protected".to_owned()));
        let before_judging = |case: &EvalCase| vec![protected.clone(); if case.reaches_a_judge() { 0 } else { trials }];
        let mut given: Vec<Vec<Option<Given>>> = cases.iter().map(before_judging).collect();
        let groups = groups(cases, settings);
        for _ in 0..trials {
            let mut latency = Duration::ZERO;
            for group in &groups {
                let Ruling { answers, effort } =
                    judge.verdicts(&group.comments, group.context, Waiting::Person(progress));
                latency += effort.latency;
                score.model_calls += effort.model_calls;
                score.cost = score.cost.into_iter().chain(effort.cost).reduce(|a, b| a + b);
                score.failures.extend(effort.failures.iter().map(|failure| failure.one_line()));
                for ((&place, comment), verdict) in group.places.iter().zip(&group.comments).zip(&answers) {
                    let standard = &group.context.standard;
                    let fault = verdict.as_ref().map(|verdict| standard.fault_of(verdict, comment, Scope::NewComments));
                    given[place].push(fault.map(|fault| match fault {
                        Ok(fault) => (fault.remedy.action(), fault.message),
                        Err(kept) => (Action::Keep, kept.to_string()),
                    }));
                }
            }
            score.latency_ms.push(latency.as_micros() as f64 / 1000.0);
        }
        cases.iter().zip(&given).for_each(|(case, given)| score.count(case, given));
        score.failures.dedup();
        score.misses.sort_by_key(|miss| !miss.loses_reason);
        let kept = score.reasons - score.reasons_lost;
        (score.reasons_kept_rate, score.noise_caught_rate) =
            (rate(kept, score.reasons), rate(score.noise_caught, score.noise));
        score.meets_bar = score.unjudged == 0
            && 100 * kept >= KEPT_BAR_PERCENT * score.reasons
            && 100 * score.noise_caught >= CAUGHT_BAR_PERCENT * score.noise;
        score
    }

    fn count(&mut self, case: &EvalCase, given: &[Option<Given>]) {
        let accept: Vec<Action> = ACTIONS.into_iter().filter(|action| case.label.accept.contains(action)).collect();
        let (holds_reason, is_noise) = (!accept.contains(&Action::Remove), !accept.contains(&Action::Keep));
        let columns = || ACTIONS.map(Action::name).into_iter().chain([UNJUDGED]).map(|name| (name, 0)).collect();
        let row = self.matrix.entry(either(&accept)).or_insert_with(columns);
        for verdict in given {
            *row.entry(verdict.as_ref().map_or(UNJUDGED, |(action, _)| action.name())).or_default() += 1;
        }
        self.unjudged += given.iter().filter(|verdict| verdict.is_none()).count();
        let mut distinct = 0;
        for action in ACTIONS {
            let alike: Vec<&Given> = given.iter().flatten().filter(|(given, _)| *given == action).collect();
            let (Some((_, reason)), trials) = (alike.first(), alike.len()) else { continue };
            distinct += 1;
            let loses_reason = holds_reason && action != Action::Keep && !accept.contains(&action);
            let misses_noise = is_noise && action == Action::Keep;
            self.reasons += trials * usize::from(holds_reason);
            self.reasons_lost += trials * usize::from(loses_reason);
            self.noise += trials * usize::from(is_noise);
            self.noise_caught += trials * usize::from(is_noise && !misses_noise);
            if loses_reason || misses_noise {
                self.misses.push(Miss {
                    id: case.label.id.clone(),
                    kind: case.label.kind.clone(),
                    comment: case.comment.text.clone(),
                    accept: accept.clone(),
                    action,
                    reason: reason.clone(),
                    loses_reason,
                    trials,
                });
            }
        }
        if distinct > 1 {
            self.unstable.push(case.label.id.clone());
        }
    }

    pub fn text(&self) -> String {
        let mut text: String = self.misses.iter().map(|miss| miss.text(self.trials)).collect();
        let _ = writeln!(
            text,
            "{}, {}, judged by {}\n",
            counted(self.cases, "case"),
            counted(self.trials, "trial"),
            printable_line(&self.judge)
        );
        let _ =
            writeln!(text, "{:<26}{:>8}{:>8}{:>9}{:>10}", "accepted \\ given", "keep", "remove", "rewrite", UNJUDGED);
        for (accepted, row) in &self.matrix {
            let [keep, remove, rewrite, unjudged] =
                ["keep", "remove", "rewrite", UNJUDGED].map(|name| row.get(name).unwrap_or(&0));
            let _ = writeln!(text, "{accepted:<26}{keep:>8}{remove:>8}{rewrite:>9}{unjudged:>10}");
        }
        let (lost, caught) = (self.reasons_lost, self.noise_caught);
        let _ = writeln!(
            text,
            "\nreasons lost  {lost} of {} ({} kept; the bar is {KEPT_BAR_PERCENT}%)",
            self.reasons,
            percent(self.reasons - lost, self.reasons)
        );
        let _ = writeln!(
            text,
            "noise caught  {caught} of {} ({}; the bar is {CAUGHT_BAR_PERCENT}%)",
            self.noise,
            percent(caught, self.noise)
        );
        if self.trials > 1 {
            let _ = writeln!(text, "unstable      {} of {}", self.unstable.len(), counted(self.cases, "case"));
        }
        if !self.latency_ms.is_empty() {
            let mean = self.latency_ms.iter().sum::<f64>() / self.latency_ms.len() as f64;
            let _ = writeln!(text, "latency       {mean:.1} ms a trial, {:.3} ms a case", mean / self.cases as f64);
        }
        let cost = if self.model_calls == 0 { "none".to_owned() } else { dollars(self.cost) };
        let _ = writeln!(text, "cost          {cost} ({})", counted(self.model_calls, "model call"));
        text
    }
}

impl Miss {
    fn text(&self, trials: usize) -> String {
        let fault = if self.loses_reason { "reason lost" } else { "noise missed" };
        let kind = if self.kind.is_empty() { String::new() } else { format!(" ({})", self.kind) };
        let often = if trials > 1 { format!(" in {} of {trials} trials", self.trials) } else { String::new() };
        let heading =
            format!("{fault}: {}{kind}: {}, not {}{often}", self.id, self.action.name(), either(&self.accept));
        let [heading, comment, reason] =
            [&heading, &clip(&on_one_line(&self.comment), 160), &self.reason].map(|line| printable_line(line));
        format!("{heading}\n  {comment}\n  = {reason}\n\n")
    }
}

fn either(actions: &[Action]) -> String {
    actions.iter().map(|action| action.name()).collect::<Vec<_>>().join(" or ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::Silent;

    #[test]
    fn the_built_in_judge_loses_no_reason_and_meets_the_bar_on_the_tuning_cases() {
        let score =
            Score::measure(&super::super::cases::tuning().unwrap(), &Settings::default(), &Judge::Builtin, 1, &Silent);
        assert!(score.meets_bar && score.reasons_lost == 0 && score.noise > 100, "{}", score.text());
    }
}
