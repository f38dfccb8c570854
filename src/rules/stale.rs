use super::Severity::{Error, Warn};
use std::collections::HashSet;

use super::upkeep::stale::{Stale, Suspects};
use super::upkeep::{Survey, Surveyed};
use super::{Briefing, Check, Definition, Detail, Fault, Remedy, Rule, RuleTable};
use crate::syntax::{Comment, Document, Scope};
use crate::text::find_word;

pub const RULE: Definition = Definition {
    summary: "A comment that this change made false",
    severities: [Warn, Warn, Error],
    check: Check::Several(&[Check::Change(check), Check::NewComments(in_new_comments)]),
    help: "bring it up to date, or undo the change",
    briefing: Briefing::Sentence("Keep comments true."),
    why: "The next reader cannot tell which of the two is right. \
          Bring the comment up to date, unless it shows that the change is wrong.",
    found: " // The bank allows 3 retries.
-const MAX_RETRIES = 3;
+const MAX_RETRIES = 5;",
    better: "\
// The bank allows 5 retries.
const MAX_RETRIES = 5;",
};

fn check(survey: &Survey) -> Surveyed {
    let suspected = survey.map_some(survey.documents.with_old_text(), |index, document, text| {
        let is_wanted = matches!(document.scope, Scope::NewComments | Scope::OldComments);
        let suspects = (is_wanted && survey.enforces(Rule::Stale, text.path)).then(|| Suspects::find(text))??;
        Some((index, Vec::from_iter(suspects.replaced_names().map(str::to_owned))))
    });
    let (files, names): (Vec<usize>, Vec<Vec<String>>) = suspected.into_iter().unzip();
    let still_in_code = names_in_code(survey, names.into_iter().flatten().collect());
    let found = survey.map_some(&files, |_, document, text| {
        Some(Suspects::find(text)?.confirm(document.new_source().ok()?, &|name| still_in_code.contains(name)))
    });
    Surveyed { faults: found.into_iter().flatten().map(fault).collect(), ..Surveyed::default() }
}

fn fault(Stale { comment, value, reason, code }: Stale) -> Fault {
    Fault { detail: Detail::Stale { value, code }, ..Fault::new(Rule::Stale, Remedy::Update, &comment, reason) }
}

/// A branch may add a comment in one commit, and outdate it in the next.
fn in_new_comments(document: &Document, comments: &[&Comment], _: &RuleTable) -> Vec<Fault> {
    let Ok(source) = document.new_source() else { return Vec::new() };
    comments.iter().filter_map(|comment| Stale::by_its_own_code(source, comment)).map(fault).collect()
}

fn names_in_code(survey: &Survey, names: HashSet<String>) -> HashSet<String> {
    if names.is_empty() {
        return names;
    }
    let by_file = survey.map(|_, _, text| {
        let is_in_code = |name: &&String| {
            text.after.contains(*name)
                && text.new_lines().iter().any(|line| find_word(line.code, name).next().is_some())
        };
        Some(Vec::from_iter(names.iter().filter(is_in_code).cloned()))
    });
    by_file.into_iter().flatten().collect()
}
