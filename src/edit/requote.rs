//! An agent's history keeps the comments it sent, so its next edit can quote lines that we never wrote.

use super::{Edit, Matching, Replacement, patch};
use crate::fix::Revision;
use crate::text::splice::Splice;

impl Edit {
    /// With such quotes as the file has them. `revisions_of` gives what we changed at a path; `None` if nothing differs.
    pub fn requoted<'a>(&self, matching: Matching, revisions_of: &dyn Fn(&str) -> Vec<&'a Revision>) -> Option<Self> {
        let requoted = match self {
            Self::Replace { path, replacements } => {
                let revisions = revisions_of(path);
                let correct = |replacement: &Replacement| {
                    revisions.iter().fold(replacement.clone(), |requoted, revision| requote(requoted, revision))
                };
                Self::Replace { path: path.clone(), replacements: replacements.iter().map(correct).collect() }
            }
            Self::Patch { text } => Self::Patch { text: patch::requoted(text, matching.patches, revisions_of)? },
            Self::Write { .. } | Self::Cell(_) => return None,
        };
        (requoted != *self).then_some(requoted)
    }
}

fn requote(mut replacement: Replacement, revision: &Revision) -> Replacement {
    let (sent, written) = (revision.sent.replace("\r\n", "\n"), revision.written.replace("\r\n", "\n"));
    let differing = Splice::between(&sent, &written);
    let mut readings = vec![(sent.clone(), written.clone())];
    if written.trim().is_empty() {
        readings
            .extend([(format!("{}\n", sent.trim()), String::new()), (format!("\n{}", sent.trim_end()), String::new())]);
    } else {
        readings.push((sent.trim().to_owned(), written.trim().to_owned()));
        let cut = &sent[differing.span];
        readings.extend(
            (differing.text.is_empty() && revision.comments.iter().any(|comment| cut.contains(&comment.text)))
                .then(|| (cut.to_owned(), String::new())),
        );
    }
    if let Some((sent, written)) =
        readings.iter().find(|(sent, _)| !sent.trim().is_empty() && replacement.old.contains(sent))
    {
        let starts_mid_line = |text: &str| {
            !sent.starts_with(char::is_whitespace)
                && written.is_empty()
                && sent.ends_with('\n')
                && text.starts_with(sent)
        };
        for text in [&mut replacement.old, &mut replacement.new] {
            let requoted = text.replace(sent, written);
            *text = if starts_mid_line(text) && revision.sent.starts_with([' ', '\t']) {
                requoted.trim_start_matches([' ', '\t']).to_owned()
            } else {
                requoted
            };
        }
    }
    replacement
}
