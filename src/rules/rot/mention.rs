//! Finding the names and paths in a sentence, and how firmly it claims that they are the project's own.

use std::sync::LazyLock;

use super::prose::{Pattern, compile, words};
use crate::syntax::Language;
use crate::syntax::language::file_name;
use crate::text::names::lowercase_parts;
use crate::text::words::is_among;

const PLATFORM_NAMES: &str = include_str!("platform-names.txt");
const PLACEHOLDERS: &str = "foo bar baz qux xxx xyz my your some example sample";
const OWN_PLACES: &str = "the an our its both file files folder directory module package script test tests";
const OTHER_EXTENSIONS: &str = "md rst txt adoc json ini cfg conf csv png svg jpg gif pdf";

static TOKEN: Pattern = LazyLock::new(|| compile(r"[\w@~$%<>*:+#\\./{}=?&-]+"));
static SYMBOL: Pattern =
    LazyLock::new(|| compile(r"^[~#.]?(?:([A-Za-z_]\w*)(?:\.|::|#|->)(?:\w+(?:\.|::|#))*)?([A-Za-z_]\w*)$"));
static PATH: Pattern = LazyLock::new(|| compile(r"^((?:[\w.-]+/)*[\w.-]+/?)(?::[\d:-]+|#[\w-]+|::\w+)?$"));
/// A sentence about the past, an absence or an example is right to name what is not there.
static UNREAL: Pattern = LazyLock::new(|| {
    compile(concat!(
        r"(?i)(^|[\s(])(previously|formerly|used to be|(we|it|this|that|which|what) used to|no longer|renamed|originally",
        r"|(was|were|been|got|now|since) (removed|deleted|replaced|moved|called|named|dropped)|removed in|deprecated",
        r"|historically|(lower|older|earlier|previous) (than|versions?)|versions? (lower|older|before|prior)",
        r"|e\.?g\.?|for (example|instance)|(example|pattern|format):|such as|suppose|imagine|hypothetical|(does not|doesn't|may not) exist",
        r"|(adapted|carried( over)?|lifted|migrated|reimplemented|rewritten|copied|taken|ported|borrowed|derived|forked) from|inspired by|version(added|changed)::)([\s,:.)]|$)",
    ))
});
/// The same, for words that say so only of the name right after them.
static UNREAL_LEAD: Pattern = LazyLock::new(|| {
    compile(concat!(
        r"(?i)(\b(was|old|former|previous|removed|deleted|replace[sd]|supersedes|instead of|rather than|no|say",
        r"|moved( here)? from|extracted from|(copy|port|version) of|named)( the)?|\byour( \S+){0,3}) [`\x22']*$",
    ))
});
/// The comment names it only to say that it is not the one.
static DENIED_BEFORE: Pattern = LazyLock::new(|| {
    compile(
        r"(?i)(\b(not|never|unlike|neither|nor|as opposed to)|n't)[*_]*( (in|at|under|from|to|the|a|be)){0,2} [`\x22']*$",
    )
});
static DENIED_AFTER: Pattern = LazyLock::new(|| {
    compile(r"(?i)^[`\x22'()]* (is [*_]*not[*_]*|isn't) (the|it|ours?|where|what|used|read|a real)\b")
});
static NOT_YET: Pattern = LazyLock::new(|| {
    compile(concat!(
        r"(?i)\b(add|create[sd]?|implement|introduce|generate[sd]?|writes?|outputs?|emits?|produces?|avoid|based on",
        r"|(never|not|don't) (use|call)|(extract|rename|move|split|written|saved?)( \S+){0,3} (in)?to)( \S+){0,2} `*$",
    ))
});
static POINTER: Pattern = LazyLock::new(|| {
    compile(concat!(
        r"(?i)(\bsee( also)?:?|\bin sync with|\b(called|used|handled|set|validated|checked) (by|from|in)",
        r"|\b(defined|declared|implemented|lives?|documented) in|@link|@see|cref=)\s*(the )?[`\x22\[]*$",
    ))
});
/// What the code is said to use would stand in the code, whoever owns it.
static USE: Pattern = LazyLock::new(|| compile(r"(?i)(^|\b(we|it|this) )(uses?|calls?|wraps|delegates to) `*$"));
static FOREIGN: Pattern = LazyLock::new(|| {
    compile(concat!(
        r"(?i)\b(library|libc|stdlib|kernel|browsers?|framework|sdk|third.party|built-?in|syscall|driver|upstream|env",
        r"|environment|their|(other|another|sibling|the \S+) (project|repo|repository|crate|gem|codebase)",
        r"|calls (it|this|these|them)|what \S+ calls)\b",
    ))
});
/// A proper name just before, as in "Safari fires" or "lodash's", is likely its owner.
static OWNER_BEFORE: Pattern = LazyLock::new(|| {
    compile(r"(\w`?['’]s( [\w-]+){0,2}|\S [A-Z][A-Za-z]+\d*,?( \S+){0,3}|^[A-Z]\w+ [a-z]+[^s\W]s) (:\w+:)?`*$")
});
/// A word between "in" and a path names the path's project, as in "found in mkdocs docs/index.md".
static SOURCE_OF_PATH: Pattern = LazyLock::new(|| compile(r"\b(?:in|from):? ([a-z][\w-]+) `?[\w.-]+/\w"));
static OWNER_AFTER: Pattern = LazyLock::new(|| compile(r"^\S* (\w+ )?(in|from|of|on) (the )?[A-Z][A-Za-z]+\b"));

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Symbol {
        name: String,
        owner: Option<String>,
    },
    /// `line` is the one that it cites, as `file:line`.
    Path {
        path: String,
        is_link: bool,
        line: Option<usize>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// There is a sign of another owner, so only the citing file's own history counts.
    Foreign,
    /// Only history can show that it was ours.
    Faint,
    /// Written as code, with no sign of another owner.
    Plain,
    Certain,
}

#[derive(Debug, Clone)]
pub struct Mention {
    pub written: String,
    pub target: Target,
    pub claim: Certainty,
}

impl Mention {
    pub fn weaken(&mut self, most: Certainty) {
        self.claim = self.claim.min(most);
    }

    pub fn name(&self) -> Option<&str> {
        match &self.target {
            Target::Symbol { name, .. } => Some(name),
            Target::Path { .. } => None,
        }
    }

    /// The name, or the last part of the path.
    pub fn key(&self) -> &str {
        match &self.target {
            Target::Symbol { name, .. } => name,
            Target::Path { path, .. } => file_name(path),
        }
    }
}

/// As in "Twisted's reactor", whose methods the project may once have overridden.
pub fn names_an_owner(text: &str) -> bool {
    let mut owners = text.split_whitespace().filter_map(|word| word.strip_suffix("'s"));
    owners.any(|owner| owner.starts_with(char::is_uppercase) && !is_among(owner, "it that there here let what who"))
}

pub fn in_sentence(sentence: &str) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = TOKEN.find_iter(sentence).filter_map(|token| read(sentence, token)).collect();
    if !mentions.is_empty() && UNREAL.is_match(sentence) {
        mentions.clear();
    }
    mentions
}

/// Whether the `length` bytes at `at` are given as past, as an example, or as not the one.
pub fn is_absent(sentence: &str, at: usize, length: usize) -> bool {
    UNREAL.is_match(sentence) || is_denied(&sentence[..at], &sentence[at + length..])
}

fn is_denied(before: &str, after: &str) -> bool {
    UNREAL_LEAD.is_match(before) || DENIED_BEFORE.is_match(before) || DENIED_AFTER.is_match(after)
}

/// The name that opens a Go doc comment, which by convention is the declaration's own.
pub fn opening(body: &str) -> Option<Mention> {
    let (name, rest) = body.split_once(' ')?;
    let is_verb = words(rest).next().is_some_and(|verb| verb.ends_with('s'));
    let is_name = words(name).eq([name]) && is_compound(name) && !is_among(name, PLATFORM_NAMES);
    (is_name && is_verb).then(|| Mention {
        written: name.to_owned(),
        target: Target::Symbol { name: name.to_owned(), owner: None },
        claim: Certainty::Certain,
    })
}

fn read(sentence: &str, token: regex::Match) -> Option<Mention> {
    let text = token.as_str().trim_end_matches(['.', ':', '?']);
    let (before, after) = (&sentence[..token.start()], &sentence[token.start() + text.len()..]);
    let text = if before.ends_with("{@link ") { text.trim_end_matches('}') } else { text };
    if text.bytes().all(|byte| byte.is_ascii_lowercase()) && !after.starts_with("()") {
        return None;
    }
    let mut mention = path(text, before).or_else(|| symbol(text, before, after))?;
    if lowercase_parts(text).iter().any(|part| is_among(part, PLACEHOLDERS)) || is_denied(before, after) {
        return None;
    }
    let has_owner = || OWNER_BEFORE.is_match(before) && !POINTER.is_match(before) || OWNER_AFTER.is_match(after);
    let has_source = || SOURCE_OF_PATH.captures(sentence).is_some_and(|found| !is_among(&found[1], OWN_PLACES));
    if FOREIGN.is_match(sentence) || has_owner() || has_source() {
        mention.claim = Certainty::Foreign;
    } else if NOT_YET.is_match(before) {
        mention.weaken(Certainty::Faint);
    }
    Some(mention)
}

fn path(text: &str, before: &str) -> Option<Mention> {
    let path =
        PATH.captures(text.strip_prefix('@').filter(|rest| rest.ends_with(".md")).unwrap_or(text))?.get(1)?.as_str();
    let (stem, extension) = file_name(path).rsplit_once('.').unwrap_or_default();
    let is_source = Language::from_path(path).is_some() && !extension.contains(char::is_uppercase);
    let is_file = !stem.is_empty() && (is_source || is_among(extension, OTHER_EXTENSIONS));
    let is_quoted = before.ends_with('`');
    let is_folder = path.trim_end_matches('/').contains('/') && (is_quoted && stem.is_empty() || path.ends_with('/'))
        || is_quoted && path.ends_with('/');
    let is_located = [" in ", " by "].iter().any(|word| before.ends_with(word));
    let is_product = !path.contains('/') && extension == "js" && stem.starts_with(char::is_uppercase) && !is_quoted;
    let claim = match () {
        () if is_product || path.contains("path/to") || path.contains("...") || !(is_file || is_folder) => return None,
        () if path.contains('/') && is_file && POINTER.is_match(before) => Certainty::Certain,
        () if path.contains('/') || POINTER.is_match(before) => Certainty::Plain,
        () if is_source && !is_among(extension, "json yml yaml toml xml html h") && (is_quoted || is_located) => {
            Certainty::Plain
        }
        () => Certainty::Faint,
    };
    let line = text.split_once(':').and_then(|(_, lines)| lines.split([':', '-']).next()?.parse().ok());
    let target = Target::Path { path: path.trim_end_matches('/').to_owned(), is_link: false, line };
    Some(Mention { written: path.to_owned(), target, claim })
}

fn symbol(text: &str, before: &str, after: &str) -> Option<Mention> {
    let found = SYMBOL.captures(text)?;
    let (owner, name) = (found.get(1).map(|owner| owner.as_str()), found.get(2)?.as_str());
    // A member with a short name says little, so its type is looked for instead.
    let (owner, name) = match owner {
        Some(owner) if !is_compound(name) && is_compound(owner) && owner.starts_with(char::is_uppercase) => {
            (None, owner)
        }
        _ => (owner, name),
    };
    let in_span = before.replace("``", "`").matches('`').count() % 2 == 1;
    let is_called = after.starts_with('(') && !after.starts_with("(s)");
    let is_quoted = before.ends_with('`') && (after.starts_with('`') || is_called);
    let is_pointed = POINTER.is_match(before);
    let is_partial = name.ends_with('_') || after.starts_with(['[', '"', '\'']) && !after.starts_with("'s");
    let is_string = before.ends_with(['"', '\'']) && !is_pointed;
    let is_callable = after.starts_with("()") && name.len() > 2;
    if in_span && !is_quoted || is_partial || is_string || !(is_compound(name) || is_callable) {
        return None;
    }
    let is_standard = is_among(name, PLATFORM_NAMES) || name.ends_with("Error") || name.ends_with("Exception");
    if is_standard && name.starts_with(char::is_lowercase) || name.starts_with("__") {
        return None;
    }
    let is_marked = is_called || is_quoted || before.ends_with("@link ") || before.ends_with("@see ");
    let is_variable = name.contains('_') && !name.contains(char::is_lowercase);
    let is_lower = !name.starts_with(char::is_uppercase);
    let claim = match () {
        () if is_standard || text.starts_with('.') => Certainty::Faint,
        () if is_marked && is_compound(name) && is_pointed && owner.is_none() && !is_variable => Certainty::Certain,
        () if is_marked && is_compound(name) => Certainty::Plain,
        () if (is_pointed || USE.is_match(before)) && (is_marked || is_lower) => Certainty::Plain,
        () if is_pointed && is_variable => Certainty::Plain,
        () => Certainty::Faint,
    };
    let written = if !text.ends_with(name) {
        name.to_owned()
    } else if is_called {
        format!("{text}()")
    } else {
        text.to_owned()
    };
    let owner = owner.filter(|owner| !is_among(owner, "self this crate super")).map(str::to_owned);
    Some(Mention { written, target: Target::Symbol { name: name.to_owned(), owner }, claim })
}

/// Of several words, in camel or snake case.
pub fn is_compound(name: &str) -> bool {
    lowercase_parts(name).iter().filter(|part| part.len() > 1 && part.starts_with(char::is_alphabetic)).count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claimed(sentence: &str) -> Vec<String> {
        let mentions = in_sentence(sentence).into_iter().filter(|mention| mention.claim >= Certainty::Plain);
        mentions.map(|mention| mention.written).collect()
    }

    #[test]
    fn names_and_paths_written_as_code_are_claimed() {
        for (sentence, written) in [
            ("Calls oldHelper() first", "oldHelper()"),
            ("Must match `MAX_ROWS`.", "MAX_ROWS"),
            ("Keep in sync with parse_row", "parse_row"),
            ("Wraps {@link RowParser}", "RowParser"),
            ("See src/gone.ts:12.", "src/gone.ts"),
            ("See cleanup()", "cleanup()"),
            ("Like oldHelper(), but it does not sort", "oldHelper()"),
            ("If the list was empty, oldHelper() fills it for the Stripe export", "oldHelper()"),
        ] {
            assert_eq!(claimed(sentence), [written], "{sentence}");
        }
    }

    #[test]
    fn the_past_examples_and_other_peoples_names_are_not() {
        for sentence in [
            "This replaces oldHelper()",
            "Half of what used to live in src/access.ts",
            "A path such as src/thing.ts",
            "TODO: add retryLater()",
            "Seen in sphinx docs/usage/index.md",
            "Pattern: src/file.ts(12,5): error",
            "The settings are in the home folder, *not* in config/app.json",
            "Reads the built copy, not `src/index.ts`",
            "Note that src/index.ts is not the entry point",
            "The same as ripgrep's own `build_walker()`",
            "This is what webpack calls `splitChunks`",
            "Mirrors `parse_row()` in the csvkit project",
            "See src/lib/walk.rs in the upstream sources",
            "Safari fires `pageHide` twice, unlike Chrome",
            "Cheaper than setTimeout() on Node.js",
            "Reads https://example.org/src/a.ts and/or /etc/app/a.yml",
        ] {
            assert_eq!(claimed(sentence), [""; 0], "{sentence}");
        }
    }
}
