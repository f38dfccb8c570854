//! A line of code that gives a name to a number, and the units that numbers come in.

use std::sync::LazyLock;

use super::prose::{Pattern, compile_quickly, words};
use crate::text::names::lowercase_parts;
use crate::text::words::is_among;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    Time,
    Size,
    Share,
}

/// Spellings, and how many seconds, bytes or wholes one is.
const UNITS: &[(Dimension, &str, &[f64])] = &[
    (Dimension::Time, "ns nanos nanosecond nanoseconds", &[1e-9]),
    (Dimension::Time, "us µs usec micros microsecond microseconds", &[1e-6]),
    (Dimension::Time, "ms msec msecs millis millisecond milliseconds", &[1e-3]),
    (Dimension::Time, "s sec secs second seconds", &[1.0]),
    (Dimension::Time, "min mins minute minutes", &[60.0]),
    (Dimension::Time, "h hr hrs hour hours", &[3600.0]),
    (Dimension::Time, "day days", &[86400.0]),
    (Dimension::Time, "week weeks", &[604_800.0]),
    (Dimension::Size, "byte bytes", &[1.0]),
    (Dimension::Size, "kb kib kilobyte kilobytes", &[1e3, 1024.0]),
    (Dimension::Size, "mb mib megabyte megabytes", &[1e6, 1_024_000.0, 1_048_576.0]),
    (Dimension::Size, "gb gib gigabyte gigabytes", &[1e9, 1_073_741_824.0]),
    (Dimension::Share, "% percent pct", &[0.01]),
    (Dimension::Share, "fraction", &[1.0]),
    (Dimension::Share, "bps", &[1e-4]),
];
const WRAPPERS: &str = "time datetime timedelta duration timespan timeunit std chrono from of to new as const";

static ASSIGNMENT: Pattern = LazyLock::new(|| {
    compile_quickly(concat!(
        r#"^(?:#define\s+(\w+)\s+|(?:[^=:]*?[^\w=:])??(\w+)(?:\s+(?:u?int\d*|float\d+|time\.Duration))?"#,
        r#"["']?\s*(?::\s*[\w<>\[\].:]+\s*=|:=|\?=|=>|=|<-|:)\s*|@(\w+)\s+)([^=]+|\w[\w.]*\(\w+=[^=]+)$"#,
    ))
});
static BRACKETED: Pattern = LazyLock::new(|| {
    compile_quickly(
        r#"^(?:define\(["'](\w+)["'],\s*|(?:await )?(?:\w+[.:]+)*((?i:sleep|delay))\(|[\w: ]+ (\w+)\{)(.+)[)}];?$"#,
    )
});
static LITERAL: Pattern =
    LazyLock::new(|| compile_quickly(r"^(\d[\d_']*(?:\.\d+)?(?:e-?\d+)?)(?:[uif](?:\d+|size)|[uUlLfFdn]{0,3})$"));
static TERM: Pattern =
    LazyLock::new(|| compile_quickly(r"\d[\w']*(?:\.\d\w*)?|[A-Za-z_]\w*|\*\*|<<|[^\s().:,;=\x22']"));

#[derive(Debug, Clone, Copy)]
pub struct Unit {
    pub dimension: Dimension,
    pub sizes: &'static [f64],
}

pub struct Constant<'a> {
    pub name: &'a str,
    pub written: &'a str,
    pub value: f64,
    pub factors: Vec<f64>,
    pub unit: Option<Unit>,
}

impl Unit {
    pub fn spelled(word: &str) -> Option<Self> {
        let found = UNITS.iter().find(|(_, spellings, _)| is_among(word, spellings));
        found.map(|&(dimension, _, sizes)| Self { dimension, sizes })
    }

    pub fn all_of(dimension: Dimension) -> impl Iterator<Item = f64> {
        UNITS.iter().filter(move |unit| unit.0 == dimension).flat_map(|unit| unit.2.iter().copied())
    }
}

impl<'a> Constant<'a> {
    /// `None` unless the value is a product of literals and units.
    pub fn on(line: &'a str) -> Option<Self> {
        let found = BRACKETED.captures(line.trim()).or_else(|| ASSIGNMENT.captures(line.trim()))?;
        let mut groups = found.iter().skip(1).flatten().map(|group| group.as_str());
        let (name, written) = (groups.next()?, groups.next()?.trim_end_matches([';', ',', ' ']));
        if is_version(name, written) {
            return None;
        }
        let (mut factors, mut units, mut shifts) = (Vec::new(), Vec::new(), false);
        for term in TERM.find_iter(written).map(|term| term.as_str()) {
            if let Some(number) = literal_value(term) {
                factors.push(if std::mem::take(&mut shifts) { number.exp2() } else { number });
            } else if term == "<<" {
                shifts = true;
            } else if term != "*" {
                words(term).next()?;
                for part in lowercase_parts(term).iter().filter(|part| !is_among(part, WRAPPERS)) {
                    units.push(Unit::spelled(part).filter(|_| part != "min")?);
                }
            }
        }
        let parts = lowercase_parts(name);
        let named_unit =
            parts.last().filter(|last| parts.len() > 1 && *last != "min").and_then(|last| Unit::spelled(last));
        let is_list = written.contains(',') || written.matches('.').count() > 1 && units.is_empty();
        (!factors.is_empty() && !is_list).then(|| Self {
            name,
            written,
            value: factors.iter().product(),
            factors,
            unit: units.first().copied().or(named_unit),
        })
    }
}

/// The value of a number as code writes it, such as `30_000u64`.
pub fn literal_value(term: &str) -> Option<f64> {
    LITERAL.captures(term)?[1].replace(['_', '\''], "").parse().ok()
}

/// Manifests quote a dependency's version. Environment variables, in capitals, quote real numbers.
fn is_version(name: &str, written: &str) -> bool {
    let is_quoted = written.starts_with(['"', '\'']);
    is_quoted && name.contains(char::is_lowercase) || name.to_lowercase().contains("version")
}
