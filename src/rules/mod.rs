//! The rules. Each is one file with its check, severities, explanation and example, and one line below.

mod definition;
mod fault;
pub mod manual;
pub mod rot;
mod table;
pub mod upkeep;
mod verdict;
pub mod wording;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub use self::definition::{Briefing, Candidate, Check, Definition, Severity};
pub use self::fault::{Detail, Fault, Location, Remedy};
pub use self::table::{RuleTable, RuleTables, Share, Strictness, Style};
pub use self::verdict::{JudgeKind, SecondLook, Verdict};

macro_rules! rules {
    ($($rule:ident: $file:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumString)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum Rule { $($rule,)* }

        $(pub mod $file;)*

        const DEFINITIONS: &[&Definition] = &[$(&$file::RULE,)*];
    };
}

rules! {
    Restatement: restatement,
    DocRestatement: doc_restatement,
    Banner: banner,
    TestLabel: test_label,
    DeadCode: dead_code,
    History: history,
    Chatter: chatter,
    Reference: reference,
    TooLong: too_long,
    Density: density,
    Forbidden: forbidden,
    NoComments: no_comments,
    Placeholder: placeholder,
    LostReason: lost_reason,
    LostDirective: lost_directive,
    Stale: stale,
    OrphanedDoc: orphaned_doc,
    Number: number,
    Meaning: meaning,
    Parameter: parameter,
    Symbol: symbol,
    Path: path,
    Vague: vague,
}

impl Rule {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::VARIANTS.iter().copied()
    }

    pub fn named(name: &str) -> Option<Self> {
        name.parse().ok()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn definition(self) -> &'static Definition {
        DEFINITIONS[self as usize]
    }

    pub fn checks(self) -> &'static [Check] {
        match &self.definition().check {
            Check::Several(checks) => checks,
            check => std::slice::from_ref(check),
        }
    }

    pub fn summary(self) -> &'static str {
        self.definition().summary
    }

    /// Whether judges find it.
    pub fn is_about_wording(self) -> bool {
        matches!(self.definition().check, Check::Wording { .. })
    }

    /// Whether the project refuses such a comment, however good it is.
    pub fn is_ban(self) -> bool {
        matches!(self.definition().check, Check::Ban(_))
    }

    /// Whether it faults a comment for saying no more than the code.
    pub fn is_about_narration(self) -> bool {
        matches!(self, Self::Restatement | Self::Banner | Self::TestLabel)
    }

    /// Whether it is found in a whole change, not in one comment.
    pub fn is_about_the_change(self) -> bool {
        self.checks().iter().any(|check| matches!(check, Check::Change(_)))
    }

    pub fn is_only_audited(self) -> bool {
        matches!(self.definition().check, Check::AnyComment(_) | Check::Citation(_) | Check::Meaning)
    }

    /// False where code or a comment is missing or was made untrue. Keeping the comment as it is would mend nothing.
    pub fn yields_to_keep(self) -> bool {
        self.is_about_wording() || self.is_ban() || self.is_only_audited()
    }
}
