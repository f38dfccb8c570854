//! An agent's history keeps the comments it sent, so its next edit can quote lines that we never wrote.

use super::{Edit, Replacement, patch};
use crate::rewrite::Revision;
use crate::text::splice::Splice;

impl Edit {
    /// With such quotes as the file has them. `revisions_of` gives what we changed at a path; `None` if nothing differs.
    pub fn mended<'a>(&self, host: super::HostKind, revisions_of: &dyn Fn(&str) -> Vec<&'a Revision>) -> Option<Self> {
        let mended = match self {
            Self::Replace { path, replacements } => {
                let revisions = revisions_of(path);
                let mend = |replacement: &Replacement| {
                    revisions.iter().fold(replacement.clone(), |mended, revision| mend_quote(mended, revision))
                };
                Self::Replace { path: path.clone(), replacements: replacements.iter().map(mend).collect() }
            }
            Self::Patch { text } => Self::Patch { text: patch::mended(text, host, revisions_of)? },
            Self::Write { .. } | Self::Cell(_) => return None,
        };
        (mended != *self).then_some(mended)
    }
}

fn mend_quote(mut replacement: Replacement, revision: &Revision) -> Replacement {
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
            let mended = text.replace(sent, written);
            *text = if starts_mid_line(text) && revision.sent.starts_with([' ', '\t']) {
                mended.trim_start_matches([' ', '\t']).to_owned()
            } else {
                mended
            };
        }
    }
    replacement
}
