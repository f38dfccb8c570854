//! The commands with which a check ends.

use super::Report;
use crate::text::escape::{printable_line, shell_command};
use crate::text::secrets::mask;

/// The arguments with which to run the check again, where that would help.
pub struct Reruns {
    /// To fix some of the errors.
    pub fixing: Option<Vec<String>>,
    pub takes_unsafe_fixes: bool,
    /// To have a model word the rewrites.
    pub wording: Option<Vec<String>>,
}

pub fn render(report: &Report, reruns: &Reruns, shown_path: &dyn Fn(&str) -> String) -> String {
    // A commit's id looks like a key.
    let shown =
        |word: &String| if word.bytes().all(|byte| byte.is_ascii_hexdigit()) { word.clone() } else { mask(word) };
    let command =
        |arguments: &Vec<String>| shell_command(Vec::from_iter(arguments.iter().map(shown)).iter().map(String::as_str));
    let errors = || report.findings.iter().filter(|finding| finding.is_error());
    let mut steps = Vec::new();
    let fixing = if reruns.takes_unsafe_fixes { "apply the fixes, unsafe ones too" } else { "apply the safe fixes" };
    steps.extend(reruns.fixing.as_ref().map(|arguments| (command(arguments), fixing)));
    if let Some(finding) = errors().find(|finding| finding.rule.yields_to_keep()) {
        let place = format!("{}:{}", shown_path(&finding.at.path), finding.at.line);
        let end_of_flags = if place.starts_with('-') { "-- " } else { "" };
        steps.push((format!("keep {end_of_flags}{}", shell_command([place.as_str()])), "keep a comment as it is"));
    }
    if let Some(rule) = errors().next().map(|finding| finding.rule) {
        steps.push((format!("explain {}", rule.name()), "see an example, or turn the rule off"));
    }
    steps.extend(reruns.wording.as_ref().map(|arguments| (command(arguments), "have your model write the rewrites")));
    let Some(width) = steps.iter().map(|(command, _)| command.chars().count()).max() else { return String::new() };
    let line = |(command, purpose)| printable_line(&format!("  comment-judge {command:<width$}  # {purpose}")) + "\n";
    format!("\nNext:\n{}", steps.into_iter().map(line).collect::<String>())
}
