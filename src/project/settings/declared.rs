//! Every setting. The loader, the schema, the flags' help and the manual's table all come from these lists.

use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use super::setting::DefaultValue::{Fixed, Unset, Varies};
use super::setting::InProject::{Allowed, Never, Only};
use super::setting::{Setting, Typed};
use super::tables::{OverridesReader, RulesReader};
use crate::system::paths;

pub fn all() -> impl Iterator<Item = &'static Setting> {
    [RULE_CHOICES, SCOPE, SESSION, JUDGE].into_iter().flatten()
}

pub fn named(name: &str) -> Option<&'static Setting> {
    all().find(|setting| setting.name == name)
}

/// An override may hold these too.
const RULE_CHOICES: &[Setting] = &[
    Setting {
        name: "style",
        description: "Which rules apply, and how firmly.",
        variable: Some("COMMENT_JUDGE_STYLE"),
        default: Varies("standard"),
        in_project: Allowed,
        reader: &Typed(|to, style| to.choices.style = Some(style)),
    },
    Setting {
        name: "maxWords",
        description: "Most words of prose in one comment.",
        variable: Some("COMMENT_JUDGE_MAX_WORDS"),
        default: Varies("60, or 25 when strict"),
        in_project: Allowed,
        reader: &Typed(|to, words| to.choices.max_words = Some(words)),
    },
    Setting {
        name: "maxLines",
        description: "Most lines of prose in one comment.",
        variable: Some("COMMENT_JUDGE_MAX_LINES"),
        default: Varies("no limit"),
        in_project: Allowed,
        reader: &Typed(|to, lines| to.choices.max_lines = Some(lines)),
    },
    Setting {
        name: "maxShare",
        description: "Largest share of a file's added lines that may be comment, such as 0.3.",
        variable: Some("COMMENT_JUDGE_MAX_SHARE"),
        default: Varies("no limit"),
        in_project: Allowed,
        reader: &Typed(|to, share| to.choices.max_share = Some(share)),
    },
    Setting {
        name: "rules",
        description: "`off`, `warn` or `error` for single rules, in place of the style's.",
        variable: None,
        default: Unset,
        in_project: Allowed,
        reader: &RulesReader,
    },
];

/// Which files and comments are judged.
const SCOPE: &[Setting] = &[
    Setting {
        name: "override",
        description: "Other rules for some files. Where several cover a file, the later one wins.",
        variable: None,
        default: Unset,
        in_project: Allowed,
        reader: &OverridesReader(RULE_CHOICES),
    },
    Setting {
        name: "ignore",
        description: "Paths to skip, written as in `.gitignore`.",
        variable: None,
        default: Unset,
        in_project: Allowed,
        reader: &Typed::<Vec<String>>(|to, paths| to.settings.ignore.extend(paths)),
    },
    Setting {
        name: "protect",
        description: "Regular expressions. A comment that matches one is never judged.",
        variable: None,
        default: Unset,
        in_project: Allowed,
        reader: &Typed::<Vec<String>>(|to, patterns| to.settings.protect.extend(patterns)),
    },
    Setting {
        name: "forbid",
        description: "Regular expressions. A new comment that matches one is an error.",
        variable: None,
        default: Unset,
        in_project: Allowed,
        reader: &Typed::<Vec<String>>(|to, patterns| to.settings.forbid.extend(patterns)),
    },
];

/// What happens in an agent's session.
const SESSION: &[Setting] = &[
    Setting {
        name: "mode",
        description: "Apply the verdicts, only suggest them, or judge nothing. The guard, locks and `check` work in every mode.",
        variable: Some("COMMENT_JUDGE_MODE"),
        default: Fixed("apply"),
        in_project: Allowed,
        reader: &Typed(|to, mode| to.settings.mode = mode),
    },
    Setting {
        name: "unsafeFixes",
        description: "Also write the fixes that we cannot show to be harmless, in edits and with `--fix`.",
        variable: Some("COMMENT_JUDGE_UNSAFE_FIXES"),
        default: Fixed("false"),
        in_project: Allowed,
        reader: &Typed(|to, is_on| to.settings.unsafe_fixes = is_on),
    },
    Setting {
        name: "when",
        description: "Judge before each edit is written, or at the end of the agent's turn.",
        variable: Some("COMMENT_JUDGE_WHEN"),
        default: Fixed("edit"),
        in_project: Allowed,
        reader: &Typed(|to, when| to.settings.when = when),
    },
    Setting {
        name: "brief",
        description: "Tell the agent the policy when a session starts.",
        variable: Some("COMMENT_JUDGE_BRIEF"),
        default: Fixed("true"),
        in_project: Allowed,
        reader: &Typed(|to, brief| to.settings.brief = brief),
    },
    Setting {
        name: "triage",
        description: "Ask no model about an edit whose comments are all short, and clear to the built-in judge.",
        variable: Some("COMMENT_JUDGE_TRIAGE"),
        default: Varies("on with the host's own model; off with a `backend` or written rules"),
        in_project: Allowed,
        reader: &Typed(|to, triage| to.settings.triage = Some(triage)),
    },
    Setting {
        name: "maxCalls",
        description: "Model calls for one session's edits, after which the built-in judge answers.",
        variable: Some("COMMENT_JUDGE_MAX_CALLS"),
        default: Fixed("100"),
        in_project: Allowed,
        reader: &Typed(|to, calls| to.settings.max_calls = calls),
    },
];

const JUDGE: &[Setting] = &[
    Setting {
        name: "backend",
        description: "Who judges.",
        variable: Some("COMMENT_JUDGE_BACKEND"),
        default: Varies("the host's model; builtin at the terminal"),
        in_project: Only("builtin"),
        reader: &Typed(|to, backend| to.settings.backend = Some(backend)),
    },
    Setting {
        name: "model",
        description: "The model of every back end, in that back end's own spelling.",
        variable: Some("COMMENT_JUDGE_MODEL"),
        default: Varies("the back end's own"),
        in_project: Never,
        reader: &Typed(|to, model| to.settings.models.set_for_all(model, to.origin)),
    },
    Setting {
        name: "models",
        description: "A model for each back end.",
        variable: None,
        default: Unset,
        in_project: Never,
        reader: &Typed(|to, models| to.settings.models.set_for_each(models, to.origin)),
    },
    Setting {
        name: "endpoint",
        description: "Base URL of an OpenAI-compatible server, ending in `/v1`. Its key is `COMMENT_JUDGE_API_KEY`.",
        variable: Some("COMMENT_JUDGE_ENDPOINT"),
        default: Unset,
        in_project: Never,
        reader: &Typed(|to, url| to.settings.endpoint = Some(url)),
    },
    Setting {
        name: "apiKey",
        description: "Key for `endpoint`. It has no flag, since other users can read a command line.",
        variable: Some("COMMENT_JUDGE_API_KEY"),
        default: Unset,
        in_project: Never,
        reader: &Typed(|to, key| to.settings.api_key = Some(key)),
    },
    Setting {
        name: "contextTokens",
        description: "The context of the model at `endpoint`. Batches are sized to fit.",
        variable: Some("COMMENT_JUDGE_CONTEXT_TOKENS"),
        default: Varies("4096 for Ollama, else no limit"),
        in_project: Allowed,
        reader: &Typed::<NonZeroUsize>(|to, tokens| to.settings.context_tokens = Some(tokens.get())),
    },
    Setting {
        name: "callsAtOnce",
        description: "How many calls go to `endpoint` at a time.",
        variable: Some("COMMENT_JUDGE_CALLS_AT_ONCE"),
        default: Varies("1 for Ollama, else 3"),
        in_project: Allowed,
        reader: &Typed::<NonZeroUsize>(|to, calls| to.settings.calls_at_once = Some(calls.get())),
    },
    Setting {
        name: "timeoutMs",
        description: "How long a model may take for an edit, or for each batch of a branch.",
        variable: Some("COMMENT_JUDGE_TIMEOUT_MS"),
        default: Fixed("30000"),
        in_project: Allowed,
        reader: &Typed::<NonZeroU32>(|to, ms| to.settings.timeout = Duration::from_millis(ms.get().into())),
    },
    Setting {
        name: "cache",
        description: "Reuse a model's earlier verdicts. The flag is `--no-cache`.",
        variable: Some("COMMENT_JUDGE_CACHE"),
        default: Fixed("true"),
        in_project: Allowed,
        reader: &Typed(|to, cache| to.settings.cache = cache),
    },
    Setting {
        name: "log",
        description: "A JSON Lines file of every verdict, relative to the project's root. It holds comments from your code.",
        variable: Some("COMMENT_JUDGE_LOG"),
        default: Unset,
        in_project: Never,
        reader: &Typed::<String>(|to, file| to.settings.log = Some(paths::expand_home(&file))),
    },
];
