//! Pass rates for each scenario and treatment, with their confidence intervals.

use std::fmt::{self, Display};

use serde::Serialize;

use super::journal::{Setup, Trial};
use super::scenario::in_usual_order;

const Z_95: f64 = 1.959_963_984_540_054;

#[derive(Serialize)]
pub struct Grid {
    #[serde(flatten)]
    pub setup: Setup,
    pub cells: Vec<Cell>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    pub scenario: String,
    pub treatment: String,
    pub trials: usize,
    pub passed: usize,
    pub feature_passed: usize,
    pub invariant_passed: usize,
    pub timed_out: usize,
    #[serde(flatten)]
    pub estimate: Option<Estimate>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Estimate {
    pub rate: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Wilson's interval, because the normal one has no width at 0% and 100%, where small samples often land.
    fn wilson(passed: usize, trials: usize) -> Option<Self> {
        if trials == 0 {
            return None;
        }
        let n = trials as f64;
        let rate = passed as f64 / n;
        let weight = Z_95 * Z_95 / n;
        let centre = (rate + weight / 2.0) / (1.0 + weight);
        let margin = Z_95 * ((rate * (1.0 - rate) + weight / 4.0) / n).sqrt() / (1.0 + weight);
        let rounded = |share: f64| (share.abs() * 1e4).round() / 1e4;
        Some(Self { rate: rounded(rate), low: rounded(centre - margin), high: rounded(centre + margin) })
    }

    pub fn percent(self) -> String {
        format!("{:.0}%", self.rate * 100.0)
    }

    pub fn interval(self) -> String {
        format!("{:.0}–{:.0}%", self.low * 100.0, self.high * 100.0)
    }
}

impl Cell {
    pub fn new(scenario: &str, treatment: &str, trials: &[&Trial]) -> Self {
        let count = |has: fn(&Trial) -> bool| trials.iter().filter(|trial| has(trial)).count();
        let passed = count(Trial::passed);
        Self {
            scenario: scenario.to_owned(),
            treatment: treatment.to_owned(),
            trials: trials.len(),
            passed,
            feature_passed: count(|trial| trial.feature),
            invariant_passed: count(|trial| trial.invariant),
            timed_out: count(|trial| trial.timed_out),
            estimate: Estimate::wilson(passed, trials.len()),
        }
    }
}

impl Grid {
    pub fn scenarios(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.cells.iter().map(|cell| cell.scenario.as_str()).collect();
        names.dedup();
        names
    }

    pub fn treatments(&self) -> Vec<String> {
        in_usual_order(self.cells.iter().map(|cell| cell.treatment.as_str()))
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

impl Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let labels =
            self.cells.iter().map(|cell| cell.scenario.chars().count().max(cell.treatment.chars().count() + 2));
        let width = labels.max().unwrap_or_default();
        for scenario in self.scenarios() {
            writeln!(f, "{scenario:width$}   passed  rate  95% interval  feature  invariant  timeouts")?;
            for cell in self.cells.iter().filter(|cell| cell.scenario == scenario) {
                let Cell { trials, passed, feature_passed, invariant_passed, timed_out, .. } = cell;
                let (label, passed) = (format!("  {}", cell.treatment), format!("{passed}/{trials}"));
                let shown = |show: fn(Estimate) -> String| cell.estimate.map_or("-".into(), show);
                let (rate, interval) = (shown(Estimate::percent), shown(Estimate::interval));
                write!(f, "{label:width$}  {passed:>7}  {rate:>4}  {interval:>12}")?;
                writeln!(f, "  {feature_passed:>7}  {invariant_passed:>9}  {timed_out:>8}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_keep_their_width_at_none_and_all() {
        let bounds = |passed, trials| Estimate::wilson(passed, trials).map(|estimate| (estimate.low, estimate.high));
        assert_eq!(bounds(81, 263), Some((0.2553, 0.3662)));
        assert_eq!(bounds(0, 20), Some((0.0, 0.1611)));
        assert_eq!(bounds(10, 10), Some((0.7225, 1.0)));
        assert_eq!(bounds(0, 0), None);
    }
}
