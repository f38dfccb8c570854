//! opencode 2.

use super::v1;
use crate::analysis::edit::{Matching, PatchRules, QuoteRule};
use crate::hosts::tools::{ArgumentNames, Toolset};

pub const TOOLS: Toolset = Toolset {
    arguments: ArgumentNames { path: "path", ..v1::TOOLS.arguments },
    matching: Matching {
        quotes: QuoteRule::Forgiving,
        patches: PatchRules { keeps_quoted_lines: false, ..PatchRules::STRICT },
    },
    look_up: &["read", "glob", "grep", "todo", "question", "skill"],
    change_nothing: &["webfetch", "websearch", "subagent"],
};
