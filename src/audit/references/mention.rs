//! Finding the names and paths in a sentence, and how firmly it claims that they are the project's own.

use std::sync::LazyLock;

use crate::audit::prose::{Pattern, compile, is_among, name_parts, words};
use crate::syntax::Language;
use crate::syntax::language::file_name;

const PLATFORM_NAMES: &str = include_str!("platform-names.txt");
const PLACEHOLDERS: &str = "foo bar baz qux xxx xyz my your some example sample";
const OTHER_EXTENSIONS: &str = "md rst txt adoc json ini cfg conf csv png svg jpg gif pdf";

static TOKEN: Pattern = LazyLock::new(|| compile(r"[\w@~$%<>*:+#\\./{}=?&-]+"));
static SYMBOL: Pattern = LazyLock::new(|| compile(r"^[~#.]?(?:([A-Za-z_]\w*)(?:\.|::|#|->))*([A-Za-z_]\w*)$"));
static PATH: Pattern = LazyLock::new(|| compile(r"^((?:[\w.-]+/)*[\w.-]+/?)(?::[\d:-]+|#[\w-]+|::\w+)?$"));
/// A sentence about the past, an absence or an example is right to name what is not there.
static UNREAL: Pattern = LazyLock::new(|| {
    compile(concat!(
        r"(?i)(^|[\s(])(was|were|previous(ly)?|former(ly)?|used to be|(we|it|this|that|which) used to|no longer|renamed",
        r"|removed|deleted|replace[sd]|moved|originally|historically|old|older|deprecated|instead of|rather than",
        r"|e\.?g\.?|examples?|for instance|such as|suppose|imagine|say|would|could|hypothetical|there is no|has no",
        r"|(does not|doesn't|may not) exist|(adapted|copied|taken|ported|borrowed|derived|forked|extracted) from",
        r"|based on|inspired by|copy of|upstream|your|version(added|changed)::)([\s,:.)]|$)",
    ))
});
static NOT_YET: Pattern = LazyLock::new(|| {
    compile(concat!(
        r"(?i)\b(add|create[sd]?|implement|introduce|extract|rename|move|generate[sd]?|writes?|written|outputs?|emits?",
        r"|produces?|save[sd]?|like|unlike|similar|equivalent|named|avoid|never|not|don't|no|without|if)\b",
    ))
});
static POINTER: Pattern = LazyLock::new(|| {
    compile(concat!(
        r"(?i)(\bsee( also)?:?|\bin sync with|\b(called|used|handled|set|validated|checked) (by|from|in)",
        r"|\b(defined|declared|implemented|lives?|documented) in|@link|@see|cref=)\s*(the )?[`\x22\[]*$",
    ))
});
static FOREIGN: Pattern = LazyLock::new(|| {
    compile(concat!(
        r"(?i:\b(library|libc|stdlib|kernel|browsers?|framework|sdk|third.party|built-?in|runtime|syscall|driver|vendor)\b)",
        r"|[a-z,] [A-Z][A-Za-z]+(\s|$|,)|\w's `?\w+[_(A-Z.]",
    ))
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Symbol { name: String, owner: Option<String> },
    Path { path: String, is_link: bool },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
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
    pub claim: Claim,
}

impl Mention {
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

pub fn links_elsewhere(text: &str) -> bool {
    text.contains("://")
}

pub fn in_sentence(sentence: &str) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = TOKEN.find_iter(sentence).filter_map(|token| read(sentence, token)).collect();
    if !mentions.is_empty() && UNREAL.is_match(sentence) {
        mentions.clear();
    }
    mentions
}

/// The name that opens a Go doc comment, which by convention is the declaration's own.
pub fn opening(body: &str) -> Option<Mention> {
    let (name, rest) = body.split_once(' ')?;
    let is_verb = words(rest).next().is_some_and(|verb| verb.ends_with('s'));
    let is_name = words(name).eq([name]) && is_compound(name) && !is_among(name, PLATFORM_NAMES);
    (is_name && is_verb).then(|| Mention {
        written: name.to_owned(),
        target: Target::Symbol { name: name.to_owned(), owner: None },
        claim: Claim::Certain,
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
    if name_parts(text).iter().any(|part| is_among(part, PLACEHOLDERS)) {
        return None;
    }
    if mention.claim != Claim::Faint && (NOT_YET.is_match(before) || FOREIGN.is_match(sentence)) {
        mention.claim = Claim::Faint;
    }
    Some(mention)
}

fn path(text: &str, before: &str) -> Option<Mention> {
    let path =
        PATH.captures(text.strip_prefix('@').filter(|rest| rest.ends_with(".md")).unwrap_or(text))?.get(1)?.as_str();
    let (stem, extension) = file_name(path).rsplit_once('.').unwrap_or_default();
    let is_source = Language::of_path(path).is_some() && !extension.contains(char::is_uppercase);
    let is_file = !stem.is_empty() && (is_source || is_among(extension, OTHER_EXTENSIONS));
    let is_quoted = before.ends_with('`');
    let is_folder = path.trim_end_matches('/').contains('/') && (is_quoted || path.ends_with('/'))
        || is_quoted && path.ends_with('/');
    let is_product = !path.contains('/') && extension == "js" && stem.starts_with(char::is_uppercase) && !is_quoted;
    let claim = match () {
        () if is_product || path.contains("path/to") || path.contains("...") || !(is_file || is_folder) => return None,
        () if path.contains('/') && is_file && POINTER.is_match(before) => Claim::Certain,
        () if path.contains('/') || POINTER.is_match(before) => Claim::Plain,
        () if is_source && !is_among(extension, "json yml yaml toml xml html") && is_quoted => Claim::Plain,
        () => Claim::Faint,
    };
    let target = Target::Path { path: path.trim_end_matches('/').to_owned(), is_link: false };
    Some(Mention { written: path.to_owned(), target, claim })
}

fn symbol(text: &str, before: &str, after: &str) -> Option<Mention> {
    let found = SYMBOL.captures(text)?;
    let (owner, name) = (found.get(1).map(|owner| owner.as_str()), found.get(2)?.as_str());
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
    let claim = match () {
        () if is_standard || text.starts_with('.') => Claim::Faint,
        () if is_marked && is_compound(name) || is_pointed && (is_marked || !name.starts_with(char::is_uppercase)) => {
            Claim::Plain
        }
        () if is_pointed && is_variable => Claim::Plain,
        () => Claim::Faint,
    };
    let written = if is_called { format!("{text}()") } else { text.to_owned() };
    let owner = owner.filter(|owner| !is_among(owner, "self this")).map(str::to_owned);
    Some(Mention { written, target: Target::Symbol { name: name.to_owned(), owner }, claim })
}

/// Of several words, in camel or snake case.
pub fn is_compound(name: &str) -> bool {
    name_parts(name).iter().filter(|part| part.len() > 1).count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claimed(sentence: &str) -> Vec<String> {
        let mentions = in_sentence(sentence).into_iter().filter(|mention| mention.claim != Claim::Faint);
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
        ] {
            assert_eq!(claimed(sentence), [written], "{sentence}");
        }
    }

    #[test]
    fn the_past_examples_and_other_peoples_names_are_not() {
        for sentence in [
            "This replaces oldHelper()",
            "A path such as src/thing.ts",
            "TODO: add retryLater()",
            "Safari fires `pageHide` twice, unlike Chrome",
            "Cheaper than setTimeout() on Node.js",
            "Reads https://example.org/src/a.ts and/or /etc/app/a.yml",
        ] {
            assert_eq!(claimed(sentence), [""; 0], "{sentence}");
        }
    }
}
