use super::Severity::{Error, Off};
use super::wording::{HELP_WITH_NARRATION, Narration, Reading, Sign};
use super::{Briefing, Check, Definition, Verdict};
use crate::judge::builtin::decoration;
use crate::judge::constraints;
use crate::syntax::{Kind, Place};

pub const RULE: Definition = Definition {
    summary: "A separator, section label or step number",
    severities: [Off, Error, Error],
    check: Check::Wording {
        for_model: "separator, section label, step number",
        builtin: &[
            (Sign::Needless, separator),
            (Sign::Needless, |reading| reading.remove_narration(wrong)),
            (Sign::ProbablyNeedless, |reading| reading.doubt_narration(wrong)),
            (Sign::Ruled, ruled_prose),
        ],
    },
    help: HELP_WITH_NARRATION,
    briefing: Briefing::LeaveOut("banners, step numbers"),
    why: "Labels and numbers go wrong as code moves, and nothing checks them. \
          A blank line, a function or a file makes the same division.",
    found: "\
+// ========== Helpers ==========
+
+const double = (n) => n * 2;",
    better: "const double = (n) => n * 2;",
};

fn wrong(reading: &Reading) -> Option<String> {
    let wrong = match reading.narration() {
        Narration::Banner => "is a banner",
        Narration::Step => "numbers a step that the code shows",
        Narration::Label => "only labels a part of the file",
        Narration::Doc | Narration::Code => return None,
    };
    Some(wrong.to_owned())
}

fn separator(reading: &Reading) -> Option<Verdict> {
    let comment = reading.comment;
    let is_separator =
        !reading.has_words() && comment.place == Place::Alone && decoration::banner_title(&comment.body).is_some();
    is_separator.then(|| reading.remove("it is only a separator"))
}

fn ruled_prose(reading: &Reading) -> Option<Verdict> {
    let comment = reading.comment;
    if comment.kind == Kind::Doc || !decoration::is_framed(&comment.body) || constraints::is_emphatic(&comment.body) {
        return None;
    }
    Some(reading.doubt("is a banner"))
}
