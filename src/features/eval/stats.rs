//! Sums up a verdict log.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::path::Path;

use serde::Serialize;

use super::{dollars, filled_lines, percent, rate};
use crate::project::log::{self, Ending, Record};
use crate::system::failure::{Failure, Result};
use crate::text::decode::decode;
use crate::text::escape::printable_line;
use crate::text::{clip, counted};

const ACTIONS: [&str; 4] = ["keep", "remove", "rewrite", "unjudged"];
const REASONS_SHOWN: usize = 10;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    records: usize,
    damaged_lines: usize,
    /// Written in a later format, and left out.
    newer_records: usize,
    edits: usize,
    rejected_edits: usize,
    unjudged_edits: usize,
    comments: usize,
    counts: BTreeMap<&'static str, usize>,
    rates: BTreeMap<&'static str, Option<f64>>,
    latency_ms: Option<Latency>,
    model_calls: usize,
    cost: Option<f64>,
    reasons: Vec<ReasonCount>,
}

#[derive(Debug, Serialize)]
struct Latency {
    p50: f64,
    p90: f64,
    p95: f64,
    p99: f64,
    max: f64,
}

#[derive(Debug, Serialize)]
struct ReasonCount {
    action: String,
    reason: String,
    count: usize,
}

impl Stats {
    pub fn read(path: &Path) -> Result<Self> {
        let help = "name the file that the `log` setting or --log wrote";
        let bytes = std::fs::read(path).map_err(|error| Failure::file("read", path, error).help(help))?;
        // A crash can leave any bytes in one line of a log whose other lines are sound.
        let is_utf16 = bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]);
        let text =
            is_utf16.then(|| decode(&bytes).ok()).flatten().map_or_else(|| String::from_utf8_lossy(&bytes), Into::into);
        let mut stats = Self::default();
        let mut records = Vec::new();
        for (_, line) in filled_lines(&text) {
            let value: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
            if value["version"].as_u64().is_some_and(|version| version > log::VERSION.into()) {
                stats.newer_records += 1;
            } else if let Ok(record) = serde_json::from_value(value) {
                records.push(record);
            } else {
                stats.damaged_lines += 1;
            }
        }
        stats.sum(&records);
        Ok(stats)
    }

    /// Every line was skipped, so the file is probably no log of ours.
    pub fn read_nothing(&self) -> bool {
        self.records == 0 && self.damaged_lines + self.newer_records > 0
    }

    fn sum(&mut self, records: &[Record]) {
        let ending = |ending: Ending| records.iter().filter(|record| record.outcome == ending).count();
        let entries = || records.iter().flat_map(|record| &record.comments);
        self.records = records.len();
        self.edits = records.len() - ending(Ending::Reviewed);
        (self.rejected_edits, self.unjudged_edits) = (ending(Ending::Rejected), ending(Ending::Unjudged));
        self.comments = entries().count();
        for action in ACTIONS {
            let count = entries().filter(|entry| entry.action == action).count();
            self.counts.insert(action, count);
            self.rates.insert(action, rate(count, self.comments));
        }
        self.latency_ms = Latency::from_times(records.iter().map(|record| record.latency_ms).collect());
        self.model_calls = records.iter().fold(0, |sum, record| sum.saturating_add(record.model_calls));
        self.cost = records.iter().filter_map(|record| record.cost).reduce(|a, b| a + b);
        let mut reasons: HashMap<(&str, &str), usize> = HashMap::new();
        for key in entries().filter_map(|entry| Some((entry.action.as_str(), entry.reason.as_deref()?))) {
            *reasons.entry(key).or_default() += 1;
        }
        let mut reasons: Vec<_> = reasons.into_iter().collect();
        reasons.sort_by_key(|&(key, count)| (std::cmp::Reverse(count), key));
        let reason = |((action, reason), count): ((&str, &str), usize)| ReasonCount {
            action: action.to_owned(),
            reason: reason.to_owned(),
            count,
        };
        self.reasons = reasons.into_iter().take(REASONS_SHOWN).map(reason).collect();
    }

    pub fn text(&self) -> String {
        let mut text = format!(
            "{} in {} and {}\n",
            counted(self.comments, "comment"),
            counted(self.edits, "edit"),
            counted(self.records - self.edits, "branch review")
        );
        for (action, &count) in &self.counts {
            let _ = writeln!(text, "  {action:<10}{count:>7}{:>8}", percent(count, self.comments));
        }
        for (what, count) in [("rejected", self.rejected_edits), ("unjudged", self.unjudged_edits)] {
            let _ = writeln!(text, "{what} edits  {count} ({})", percent(count, self.edits));
        }
        if let Some(Latency { p50, p90, p95, p99, max }) = &self.latency_ms {
            let _ =
                writeln!(text, "latency (ms)    p50 {p50:.1}, p90 {p90:.1}, p95 {p95:.1}, p99 {p99:.1}, max {max:.1}");
        }
        let _ = writeln!(text, "cost            {} ({})", dollars(self.cost), counted(self.model_calls, "model call"));
        if !self.reasons.is_empty() {
            text.push_str("\nCommonest reasons:\n");
        }
        for ReasonCount { action, reason, count } in &self.reasons {
            let _ = writeln!(text, "{count:>7}  {}", printable_line(&format!("{action:<8} {}", clip(reason, 120))));
        }
        if self.damaged_lines > 0 {
            let _ = writeln!(text, "\nSkipped {}.", counted(self.damaged_lines, "damaged line"));
        }
        if self.newer_records > 0 {
            let _ = writeln!(
                text,
                "\nSkipped {} in a newer format; update comment-judge to read them.",
                counted(self.newer_records, "record")
            );
        }
        text
    }
}

impl Latency {
    /// Percentiles by nearest rank.
    fn from_times(mut times: Vec<f64>) -> Option<Self> {
        times.sort_by(f64::total_cmp);
        let at = |percent: usize| times.get((percent * times.len()).div_ceil(100).checked_sub(1)?).copied();
        Some(Self { p50: at(50)?, p90: at(90)?, p95: at(95)?, p99: at(99)?, max: at(100)? })
    }
}
