use super::Severity::Error;
use super::{Briefing, Candidate, Check, Definition};
use crate::text::clip;

pub const RULE: Definition = Definition {
    summary: "A new comment that matches one of the `forbid` patterns",
    severities: [Error, Error, Error],
    check: Check::Ban(check),
    help: "reword it so that the pattern does not match",
    briefing: Briefing::Nothing,
    why: "The project has ruled such text out. Here, `forbid = ['[^\\x00-\\x7F]']` allows only ASCII.",
    found: "\
+// Cold cache → the first call times out.
+warmUp(cache);",
    better: "\
// With a cold cache, the first call times out.
warmUp(cache);",
};

/// It names the pattern and not the match, which may be a secret.
fn check(&Candidate { comment, words, forbidden, .. }: &Candidate) -> Option<String> {
    let matches_in = |pattern: &regex::Regex, text: &str| pattern.find_iter(text).count();
    let earlier = comment.earlier.as_deref();
    let pattern = forbidden.iter().find(|it| matches_in(it, words) > earlier.map_or(0, |text| matches_in(it, text)))?;
    Some(format!("it matches the forbidden pattern `{}`", clip(pattern.as_str(), 80)))
}
