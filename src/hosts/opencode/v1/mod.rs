//! opencode 1.

pub mod model;

use crate::analysis::edit::{Matching, PatchRules, QuoteRule};
use crate::hosts::tools::{ArgumentNames, Toolset};

pub const TOOLS: Toolset = Toolset {
    arguments: ArgumentNames {
        path: "filePath",
        old: "oldString",
        new: "newString",
        all: "replaceAll",
        patch: "patchText",
    },
    matching: Matching { quotes: QuoteRule::Loose, patches: PatchRules::LENIENT },
    look_up: &["read", "glob", "grep", "list", "lsp", "todoread", "todowrite", "question", "skill"],
    change_nothing: &["webfetch", "websearch", "codesearch", "task"],
};
