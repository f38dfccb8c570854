//! A number in a comment that differs from the constant beside it.

use std::sync::LazyLock;

use super::constant::{Constant, Dimension, Unit};
use super::prose::{self, Pattern, compile, words};
use crate::syntax::{Comment, Place, Shape, Source};
use crate::text::names::lowercase_parts;
use crate::text::stem::stem;
use crate::text::words::is_among;

pub const NUMBER_WORDS: &[&str] = &["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
/// In a comment this short, a quantity can only be the constant's.
const MAX_LABEL_WORDS: usize = 4;
const ROUNDING: f64 = 0.005;
const MAX_SIBLINGS: usize = 8;
const OWN_VERBS: &str = "wait retry poll cache expire expires timeout time give keep sleep refresh check allow limit \
    cap default defaults abort max maximum";
const TRIES: &str = "retry retries retried attempt attempts try tries times";
const SIZE_NAMES: &str = "size limit max buffer capacity len length";
/// A limit on one of these counts things, not bytes.
const COUNTED: &str = "batch pool queue row rows item items entry entries line lines count rate token tokens result \
    results worker workers depth";
const TIME_NAMES: &str = "timeout ttl delay interval duration period age expiry expiration expires wait lifetime \
    sleep backoff window debounce deadline";

static QUANTITY: Pattern = LazyLock::new(|| {
    compile(
        r"(?i)(?:^|[\s(~$])(\d{1,3}(?:,\d{3})+|\d[\d_]*(?:\.\d+)?|two|three|four|five|six|seven|eight|nine|ten)(?:([ -]?)(%|[a-zµ]+\b)|[,;:)]|\.?$|\.?\s)",
    )
});
/// The number is then a bound, a premise or a special value, not the constant's own.
static INDIRECT: Pattern = LazyLock::new(|| {
    compile(concat!(
        r"(?i)\b(below|under|above|than|margin|headroom|plus|minus|half|twice|double|extra|was|were|used to",
        r"|previously|instead|means?|disables?|set (it |this )?to|e\.g|example|between|range|about",
        r"|near|roughly|around|approx\w*|stay|leaves?|total|multiple|power|not)\b|\b(if|unless|when)\b.*\d|, so |[~=<>+*]",
    ))
});
static OWN_VALUE: Pattern = LazyLock::new(|| compile(r"(?i)\b(defaults? (to|is|of)|default:) ?$"));
static LIMIT: Pattern =
    LazyLock::new(|| compile(r"(?i)\b(at most|up to|max(imum)?( of| is)?|limit(ed)?( to| of| is)?|cap(ped)? at):? ?$"));

static BOUND: Pattern = LazyLock::new(|| compile(r"(?i)\b(at most|up to|no more than|within):? ?$"));

pub struct Quantity<'a> {
    pub value: f64,
    pub unit: Option<Unit>,
    pub written: &'a str,
    pub noun: &'a str,
    /// What stands before it in its sentence.
    pub lead: &'a str,
    pub sentence: &'a str,
}

/// The quantity as the comment gives it, and what is wrong with it.
pub fn contradiction(source: &Source, comment: &Comment) -> Option<(String, String)> {
    let mut lines = comment.context.subject.lines();
    let constant = Constant::on(lines.next().filter(|line| line.contains(|c: char| c.is_ascii_digit()))?)?;
    let is_docstring = source.tokens.get(comment.tokens.start)?.shape == Shape::Docstring;
    let is_detached = comment.place == Place::Alone && comment.context.blank_line_below;
    if is_docstring || is_detached || constant.value == 0.0 {
        return None;
    }
    let sentences = prose::sentences(&comment.body);
    let quantities: Vec<Quantity> = sentences.iter().flat_map(|sentence| quantities(sentence)).collect();
    let siblings: Vec<Constant> = lines.take(MAX_SIBLINGS).filter_map(Constant::on).collect();
    let is_borne_out = |quantity: &Quantity| {
        quantity.agrees_with(&constant)
            || siblings.iter().any(|sibling| quantity.describes(sibling) && quantity.agrees_with(sibling))
    };
    let claims: Vec<&Quantity> = quantities.iter().filter(|quantity| quantity.describes(&constant)).collect();
    let [claim] = claims[..] else { return None };
    let is_lower_bound = claim.lead.contains("at least") && !constant.name.to_lowercase().contains("min");
    let is_direct = !is_lower_bound
        && !claim.leaves_room_for(&constant)
        && !INDIRECT.is_match(claim.sentence.split(" because ").next()?);
    if !is_direct || is_borne_out(claim) || quantities.iter().any(|other| other.agrees_with(&constant)) {
        return None;
    }
    Some((
        claim.written.to_owned(),
        format!("it says {}, but `{}` is {}", claim.written, constant.name, constant.written),
    ))
}

pub fn quantities(sentence: &str) -> impl Iterator<Item = Quantity<'_>> {
    QUANTITY.captures_iter(sentence).filter_map(move |found| {
        let (number, noun) = (found.get(1)?, found.get(3));
        let spelled = NUMBER_WORDS.iter().position(|word| word.eq_ignore_ascii_case(number.as_str()));
        let value = spelled.map(|at| at as f64 + 2.0).or(number.as_str().replace([',', '_'], "").parse().ok())?;
        let unit = noun.and_then(|noun| Unit::spelled(noun.as_str()));
        let is_glued = found.get(2).is_some_and(|gap| gap.is_empty());
        let is_suffixed = is_glued && (unit.is_none() || spelled.is_some());
        (!is_suffixed && value != 0.0).then(|| Quantity {
            value,
            unit,
            written: &sentence[number.start()..noun.unwrap_or(number).end()],
            noun: noun.map_or("", |noun| noun.as_str()),
            lead: &sentence[..number.start()],
            sentence,
        })
    })
}

impl Quantity<'_> {
    pub fn describes(&self, constant: &Constant) -> bool {
        let parts = lowercase_parts(constant.name);
        let named = |list: &str| parts.iter().any(|part| is_among(part, list));
        let in_name = |word: &str| word.len() > 2 && parts.iter().any(|part| stem(part) == stem(&word.to_lowercase()));
        let is_multiplier = named("factor multiplier mult");
        if self.lead.contains(" because ") || is_multiplier && self.unit.is_some() {
            return false;
        }
        let Some(unit) = self.unit else {
            let is_limit = LIMIT.is_match(self.lead) && named("max maximum limit cap size");
            let is_label = words(self.lead).filter(|word| !is_among(word, "is of to at")).last().is_some_and(in_name)
                && words(self.lead).count() <= MAX_LABEL_WORDS;
            let rest = self.sentence.get(self.lead.len()..).unwrap_or_default();
            let counts_tries = named(TRIES) && words(rest).take(3).any(|word| is_among(word, TRIES));
            let is_batch = named("batch chunk") && (rest.contains(" at a time") || rest.contains(" at once"));
            let counts_something_else = self.noun.len() > 3 && self.noun.ends_with('s') && !is_among(self.noun, TRIES);
            let is_sole_name =
                parts.len() == 1 && words(self.lead).next().is_some_and(in_name) && !counts_something_else;
            let is_minimum = named("min minimum") && self.lead.ends_with("at least ");
            let counts_it = in_name(self.noun) || counts_tries || is_batch || is_sole_name || is_minimum;
            let has_own_unit = constant.unit.is_some() || named(TIME_NAMES) || is_multiplier;
            return OWN_VALUE.is_match(self.lead)
                || !has_own_unit && (counts_it || is_limit || is_label && self.noun.is_empty());
        };
        let fits = constant.unit.map_or_else(
            || match unit.dimension {
                Dimension::Time => named(TIME_NAMES),
                Dimension::Size => parts.last().is_some_and(|last| is_among(last, SIZE_NAMES)) && !named(COUNTED),
                Dimension::Share => named("rate ratio threshold discount tax fee percentage"),
            },
            |own| own.dimension == unit.dimension,
        );
        let opens_with_own_verb = words(self.sentence).next().is_some_and(|word| is_among(word, OWN_VERBS));
        let mut shares_a_word = words(self.sentence).any(|word| Unit::spelled(word).is_none() && in_name(word));
        // A size is as often that of the data as that of the limit on it.
        if unit.dimension == Dimension::Size {
            let rest = &self.sentence[self.lead.len() + self.written.len()..];
            let mut neighbours = words(self.lead).last().into_iter().chain(words(rest).take(2));
            let is_named_beside = neighbours.any(|word| in_name(word) || is_among(word, "limit cap max maximum"));
            shares_a_word &= is_named_beside || LIMIT.is_match(self.lead) || OWN_VALUE.is_match(self.lead);
        }
        fits && (opens_with_own_verb || shares_a_word || words(self.sentence).count() <= MAX_LABEL_WORDS)
    }

    /// An upper bound such as "up to 1000" holds for any constant below it.
    fn leaves_room_for(&self, constant: &Constant) -> bool {
        let size = |unit: Option<Unit>| unit.map(|unit| unit.sizes[0]);
        let scale = size(self.unit).zip(size(constant.unit)).map_or(1.0, |(own, theirs)| own / theirs);
        BOUND.is_match(self.lead) && constant.value < self.value * scale
    }

    pub fn agrees_with(&self, constant: &Constant) -> bool {
        let close = |a: f64, b: f64| (a - b).abs() <= a.abs() * 1e-6;
        let Some(unit) = self.unit else {
            let counts_first_try = is_among(self.noun, TRIES)
                && is_retry(self.sentence) != is_retry(constant.name)
                && close(self.value + if is_retry(self.sentence) { 1.0 } else { -1.0 }, constant.value);
            return counts_first_try
                || close(self.value, constant.value)
                || constant.factors.iter().any(|factor| close(self.value, *factor));
        };
        let own_sizes: Vec<f64> =
            constant.unit.map_or_else(|| Unit::all_of(unit.dimension).collect(), |own| own.sizes.into());
        let equals =
            |amount: f64| own_sizes.iter().any(|size| (amount - constant.value * size).abs() <= amount * ROUNDING);
        unit.sizes.iter().any(|size| equals(self.value * size))
    }
}

fn is_retry(text: &str) -> bool {
    text.to_lowercase().contains("retr")
}

#[cfg(test)]
mod tests {
    use crate::rules::rot::reasons;

    #[test]
    fn a_number_is_held_against_its_constant_in_any_unit() {
        for (path, text, right, wrong) in [
            ("a.js", "// retry 3 times\nconst MAX_RETRIES = N;\n", "3", "5"),
            ("a.js", "// Retry three times because the upstream is flaky.\nexport const MAX_RETRIES = N;\n", "3", "4"),
            ("a.ts", "/** Time out after 30 seconds. */\nconst TIMEOUT_MS: number = N;\n", "30_000", "30"),
            ("a.js", "const o = {\n  ttl: N, // 2 hours\n};\n", "2 * 60 * 60 * 1000", "60 * 60 * 1000"),
            ("a.py", "# Sessions last 7 days.\nSESSION_AGE = timedelta(days=N)\n", "7", "14"),
            ("a.py", "# At most 100 rows a page\nPAGE_SIZE = N\n", "50", "200"),
            ("a.go", "package a\n\n// Wait 5s.\nconst timeout = N * time.Second\n", "5", "10"),
            ("a.rs", "/// Poll every 500 ms.\nconst POLL: Duration = Duration::from_millis(N);\n", "500", "250"),
            ("a.c", "/* 10 MB */\n#define MAX_SIZE (N << 20)\n", "10", "5"),
            ("A.java", "class A {\n  // Defaults to 8.\n  private static final long WORKERS = NL;\n}\n", "8", "4"),
            ("a.yml", "# 20% tax\ntax_rate: N\n", "0.2", "0.25"),
            ("a.ts", "// We retry 3 times if it fails.\nconst MAX_RETRIES = N as const;\n", "3", "5"),
            ("a.php", "<?php\n// Allow 3 login attempts\ndefine('MAX_ATTEMPTS', N);\n", "3", "5"),
            ("a.cpp", "// 100 items at a time\nconstexpr int kBatchSize{N};\n", "100", "50"),
            ("a.py", "# Wait 5 seconds\ntime.sleep(N)\n", "5", "3"),
            ("a.sh", "# Give up after 3 attempts\nMAX_ATTEMPTS=N\n", "3", "5"),
        ] {
            let with = |value: &str| {
                let at = text.rfind('N').unwrap();
                reasons(path, &format!("{}{value}{}", &text[..at], &text[at + 1..]))
            };
            assert_eq!(with(right), [""; 0], "{text}");
            assert_eq!(with(wrong).len(), 1, "{text}");
        }
    }

    #[test]
    fn a_number_about_something_else_is_left_alone() {
        for text in [
            "// The gateway drops idle sockets after 60 seconds.\nconst KEEPALIVE_MS = 55_000;\n",
            "// Must stay below the 30 second timeout of the proxy.\nconst TIMEOUT_MS = 25_000;\n",
            "// The API takes up to 1000 items in a batch.\nconst BATCH_ITEMS = 500;\n",
            "// Wait up to 30 seconds.\nconst TIMEOUT_MS = 25_000;\n",
            "// See RFC 7231, section 6.\nconst MAX_REDIRECTS = 20;\n",
            "// Retry on HTTP 503.\nconst MAX_RETRIES = 5;\n",
            "// A timeout of 120 seconds on a large cluster.\nconst TIMEOUT_MULT = 6;\n",
            "// Files average 2 MB.\nconst MAX_FILES = 500;\n",
            "// Keeps the reply within 64 KB.\nconst ROW_LIMIT = 200;\n",
            "// A lock file alone can reach 3 MB.\nconst MAX_FILE_BYTES = 10_000_000;\n",
            "// Rayon runs on 4 workers here.\nconst rayon = 1;\n",
            "// With 256 shards, the cache holds 32 MiB.\nconst MAX_SHARD_BYTES = 64 << 10;\n",
            "// 4 attempts\nconst MAX_RETRIES = 3;\n",
            "// Retry 3 times, 200 ms apart.\nconst DELAY_MS = 200;\nconst MAX_RETRIES = 3;\n",
        ] {
            assert_eq!(reasons("a.js", text), [""; 0], "{text}");
        }
        for text in ["# A pool of 4 workers\nworkers = \"1\"\n", "# Defaults to 4 workers.\nrayon = \"1\"\n"] {
            assert_eq!(reasons("Cargo.toml", text), [""; 0], "{text}");
        }
    }
}
