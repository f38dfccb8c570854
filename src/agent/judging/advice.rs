//! The findings that are left to the agent: a few, the surest first, and each remedy once.

use std::path::Path;

use crate::agent::SessionContext;
use crate::agent::state::{Advice, OpenFinding};
use crate::engine::Finding;
use crate::fix::{Action, Refusal};
use crate::rules::{Detail, Rule};
use crate::text::clip;
use crate::text::escape::{fenced, printable_line};
use crate::text::words::on_one_line;

/// A note lists this many. A rejection needs all of them mended.
pub const MAX_IN_NOTE: usize = 5;
pub const MAX_IN_REJECTION: usize = 30;
const MAX_QUOTED_CHARS: usize = 60;

pub fn quoted(comment: &str) -> String {
    format!("`{}`", printable_line(&clip(&on_one_line(comment), MAX_QUOTED_CHARS)))
}

impl Advice {
    /// `root` is that of the finding's project.
    pub fn on(session: &SessionContext, root: &Path, finding: &Finding) -> Self {
        let Finding { at, rule, detail, .. } = finding;
        let place = format!("{}:{}", printable_line(&session.shown(root, &at.path)), at.line);
        let item = match detail {
            Detail::Lost { restoration, .. } => format!("- {place} [{}]\n{}", rule.name(), fenced(&restoration.sent)),
            _ => format!(
                "- {place} {}: {} [{}]",
                quoted(&at.comment),
                printable_line(&what_is_wrong(finding)),
                rule.name()
            ),
        };
        let (present, absent) = match detail {
            Detail::Lost { .. } => (Vec::new(), vec![at.comment.clone()]),
            Detail::Stale { code, .. } => (vec![at.comment.clone(), code.clone()], Vec::new()),
            _ => (vec![at.comment.clone()], Vec::new()),
        };
        let is_watched = rule.is_about_the_change() || finding.stops_an_edit() || rule.is_ban() && finding.is_error();
        let watched =
            is_watched.then(|| OpenFinding { rule: *rule, file: root.join(&at.path), place, present, absent });
        Self { rank: rank(finding), item, remedy: remedy(finding), watched }
    }

    pub fn on_each<'a>(
        session: &SessionContext,
        root: &Path,
        findings: impl IntoIterator<Item = &'a Finding>,
        is_told: impl Fn(&Finding) -> bool,
    ) -> Vec<Self> {
        findings
            .into_iter()
            .filter(|finding| is_told(finding))
            .map(|finding| Self::on(session, root, finding))
            .collect()
    }
}

fn rank(finding: &Finding) -> u8 {
    match finding.detail {
        Detail::Placeholder { .. } => 0,
        _ if finding.rule.is_about_the_change() => 1 + u8::from(finding.rule == Rule::LostReason),
        _ if finding.is_error() => 3,
        _ if finding.is_a_doubt() => 6,
        _ if finding.fix.is_some() => 4,
        _ => 5,
    }
}

fn what_is_wrong(finding: &Finding) -> String {
    let why = finding.caution.as_ref().filter(|_| finding.fix.is_some() || finding.action() == Action::Remove);
    let why =
        why.map_or(finding.message.trim_end_matches('.').to_owned(), |caution| format!("left, because {caution}"));
    finding.wording().map_or(why.clone(), |wording| format!("{why}; proposed: {wording}"))
}

fn remedy(finding: &Finding) -> String {
    let remedy = match finding.refusal {
        Some(Refusal::OldComment) => "restore its earlier wording, or reword it",
        Some(Refusal::OldLines) => "reword or drop what you added to it, and leave its old lines",
        Some(Refusal::OnlyStatement) => "make it say what the name does not, or put `pass` or `...` in its place",
        _ if finding.action() == Action::Remove && finding.caution.is_some() => {
            "it seems needless; remove it if that does no harm"
        }
        _ if finding.action() == Action::Remove => "remove it",
        _ if finding.rule.is_about_the_change() => {
            return format!("{}; {}", finding.rule.summary(), finding.rule.definition().help);
        }
        _ => finding.rule.definition().help,
    };
    remedy[..1].to_uppercase() + &remedy[1..]
}

pub fn listed(advice: &[Advice], most: usize) -> String {
    let mut shown = Vec::from_iter(advice);
    shown.sort_by_key(|one| one.rank);
    shown.truncate(most);
    let mut lines = Vec::new();
    while let Some(remedy) = shown.first().map(|first| &first.remedy) {
        lines.push(format!("{remedy}:"));
        lines.extend(shown.extract_if(.., |one| one.remedy == *remedy).map(|one| one.item.clone()));
    }
    lines.extend((advice.len() > most).then(|| format!("`comment-judge check` lists {} more.", advice.len() - most)));
    lines.join("\n")
}

pub fn rejection(why: &str, advice: &[Advice]) -> String {
    format!(
        "comment-judge: this edit was not written, because {why}.\n{}\nSend it again with that mended. If you send the same again, it goes through as it is.",
        listed(advice, MAX_IN_REJECTION)
    )
}
