//! Values that only the name before them marks as secret: `password = "…"`, `TOKEN: …`, `--token …`, `Bearer …`.

use std::ops::Range;

use super::{QUOTES, span_of};
use crate::text::names::name_parts;
use crate::text::words::is_among;
use crate::text::{first_chars, is_word_char};

/// They mark a name wherever they stand in it.
const STRONG_PARTS: &[&str] = &["password", "passwd", "passphrase", "secret"];
/// They mark a name only as its last part, so that `bypass` and `pass_count` are not marked.
const LAST_PARTS: &[&str] = &["pass", "pw", "psk", "auth", "salt"];
/// They mark a name that ends in them, whatever its case and separators.
const ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "privatekey",
    "secretkey",
    "signingkey",
    "encryptionkey",
    "masterkey",
    "credential",
    "credentials",
    "authorization",
    "identified",
];
/// Words that may stand between a name and its value, with the prefixes of string literals.
const JOINING_WORDS: &[&str] =
    &["or", "is", "by", "value", "default", "unwrap_or", "orelse", "getorelse", "b", "br", "f", "r", "u", "l"];
const TYPE_NAMES: &[&str] = &["string", "secretstr", "number", "boolean", "unknown", "object", "undefined"];
/// They stand before the credentials in an `Authorization` header.
const SCHEMES: &str = "bearer basic token apikey";
const MAX_CHARS_READ: usize = 400;

fn is_secret_name(word: &str) -> bool {
    let letters = word.to_ascii_lowercase().replace(['_', '-'], "");
    let is_among =
        |names: &[&str], part: &Range<usize>| names.iter().any(|name| word[part.clone()].eq_ignore_ascii_case(name));
    word.ends_with("_KEY")
        || ENDINGS.iter().any(|ending| letters.ends_with(ending))
        || name_parts(word).last().is_some_and(|part| is_among(LAST_PARTS, &part))
        || !word.contains('/') && name_parts(word).any(|part| is_among(STRONG_PARTS, &part))
}

/// A name with the text around it.
struct Named<'a> {
    /// From the start of its line.
    lead: &'a str,
    name: &'a str,
    /// Without the quote that closes the name.
    rest: &'a str,
}

/// The secret value that follows the word at `name`, if there is one.
pub fn value_after(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let word = &text[name.clone()];
    let is_secret = is_secret_name(word);
    if !is_secret && !is_among(word, SCHEMES) {
        return None;
    }
    let after = first_chars(&text[name.end..], MAX_CHARS_READ);
    let before = &text[text.floor_char_boundary(name.start.saturating_sub(MAX_CHARS_READ))..name.start];
    let named = Named {
        lead: before.rsplit('\n').next().unwrap_or(before),
        name: word,
        rest: after.trim_start_matches('\\').strip_prefix(QUOTES).unwrap_or(after),
    };
    if !is_secret && !named.is_scheme() {
        return None;
    }
    let (joint, value) = named.split_at_value();
    if !named.is_tied_by(joint) || named.is_closed_by(joint, value) {
        return None;
    }
    let secret = if value.starts_with(QUOTES) {
        inside_quotes(value)?
    } else if let Some(quoted) = value.trim_start_matches('\\').strip_prefix(QUOTES) {
        inside_escaped_quotes(quoted)?
    } else {
        named.bare_secret(joint, value)?
    };
    Some(span_of(text, secret))
}

impl<'a> Named<'a> {
    fn is_upper_case(&self) -> bool {
        !self.name.contains(char::is_lowercase)
    }

    fn is_scheme(&self) -> bool {
        let header = self.lead.trim_end_matches(|c| !is_word_char(c));
        matches!(self.name, "Bearer" | "Basic")
            || is_among(self.name, SCHEMES) && header.to_ascii_lowercase().ends_with("authorization")
    }

    fn takes_next_word(&self) -> bool {
        self.is_scheme() || self.name.starts_with("--") || matches!(self.lead.trim(), "ENV" | "setenv")
    }

    /// The operators, type and joining words after the name, and all that follows them.
    fn split_at_value(&self) -> (&'a str, &'a str) {
        let mut value = match self.rest.split_once('=') {
            Some((annotation, value)) if !self.takes_next_word() && is_annotation(annotation, value) => value,
            _ => self.rest,
        };
        loop {
            value = value.trim_start_matches(|c| " \t=:<>-!|?,.()]@".contains(c));
            let word_end = value.find(|c| !is_word_char(c)).unwrap_or(value.len());
            let next_line = value.trim_start();
            if JOINING_WORDS.iter().any(|word| value[..word_end].eq_ignore_ascii_case(word)) {
                value = &value[word_end..];
            } else if let Some(raw) = value.strip_prefix('#').filter(|raw| raw.starts_with(QUOTES)) {
                value = raw;
            } else if next_line.len() < value.len() && self.continues_on(next_line, value) {
                value = next_line;
            } else {
                return (&self.rest[..self.rest.len() - value.len()], value);
            }
        }
    }

    fn continues_on(&self, next_line: &str, from: &str) -> bool {
        let so_far = self.rest[..self.rest.len() - from.len()].trim_end();
        next_line.starts_with("value:") || next_line.starts_with(QUOTES) && so_far.ends_with(['=', '(', '|', '?'])
    }

    /// Whether `joint` makes what follows it the name's value, and not merely its neighbour.
    fn is_tied_by(&self, joint: &str) -> bool {
        match joint.trim() {
            "" => !joint.is_empty() && (self.takes_next_word() || self.is_upper_case()),
            "," => self.lead.trim_end_matches(QUOTES).ends_with('('),
            ">" => self.lead.ends_with('<'),
            // What follows a call without arguments is compared with its result, stands in for it, or is prose.
            joint if joint.starts_with("()") => joint.contains(['=', '|', '?']) || joint.contains("or"),
            joint => {
                joint.contains(['=', ':', '('])
                    || joint.contains(char::is_alphabetic)
                    || joint.ends_with("<-")
                    || joint.ends_with("||")
                    || joint.ends_with("??")
            }
        }
    }

    /// Whether the quote that opens `value` in fact ends the text that the name stands in: `input("Password: ")`.
    fn is_closed_by(&self, joint: &str, value: &str) -> bool {
        let Some(quote) = value.chars().next().filter(|c| QUOTES.contains(c)) else { return false };
        let is_mention = quote == '`' && self.lead.ends_with(quote) && !joint.contains('=');
        let is_open = self.lead.matches(quote).count() % 2 == 1;
        is_mention || is_open && value[1..].starts_with(|c: char| c.is_whitespace() || ",.;:)".contains(c))
    }

    /// Without quotes, a value may be a variable or a type, so more must speak for it.
    fn bare_secret(&self, joint: &str, value: &'a str) -> Option<&'a str> {
        let line = value.lines().next()?;
        let up_to_comment = [" #", " //", " <"].iter().filter_map(|marker| line.find(marker)).min();
        let line = line[..up_to_comment.unwrap_or(line.len())].trim_end();
        let starts_line = matches!(self.lead.trim(), "" | "-" | "export") && matches!(joint.trim(), "=" | ":");
        let is_setting = starts_line || joint.ends_with("value: ");
        if is_setting
            && self.is_upper_case()
            && joint.ends_with(": ")
            && !line.ends_with([',', ';'])
            && !line.contains(['$', '{', '(', '='])
        {
            return Some(line).filter(|line| line.len() >= 4);
        }
        let word = line.split([' ', '\t', '"', '\'', ',', ';', '&', ')', '<', '}']).next()?;
        let is_code = word.contains(['(', '[', '{', '$']) || TYPE_NAMES.contains(&word.to_ascii_lowercase().as_str());
        let is_assigned = joint.contains(['=', ':']) || joint == ">";
        if word.len() < 6 || is_code || !is_assigned && !self.takes_next_word() {
            return None;
        }
        let in_address = joint == "=" && (self.name.starts_with('-') || self.lead.ends_with([';', '&', '?']));
        let is_literal = word.contains(|c: char| c.is_ascii_digit())
            || in_address
            || matches!(joint, ">" | ":-")
            || self.takes_next_word() && !self.is_scheme()
            || joint == "=" && self.is_upper_case()
            || is_setting && word == line && !word.contains('.') && !is_secret_name(word);
        is_literal.then_some(word)
    }
}

/// Whether what stands between a name and `=` is at most a type. The `=` may instead be in the value, or pad it.
fn is_annotation(text: &str, after: &str) -> bool {
    let is_in_type = |c: char| is_word_char(c) || ": &'[]?".contains(c);
    let opens_a_string = text.replace("&'", "").matches('\'').count() % 2 == 1;
    let is_padding = || {
        let rest = after.trim_start_matches('=').lines().next().unwrap_or_default();
        text.contains(':') && text.ends_with(is_word_char) && (rest.trim().is_empty() || rest.starts_with(" #"))
    };
    text.chars().all(is_in_type) && !opens_a_string && !is_padding()
}

/// As in JSON that stands in a string. `text` follows the opening quote.
fn inside_escaped_quotes(text: &str) -> Option<&str> {
    Some(text.split(['"', '\'', '\n']).next()?.trim_end_matches('\\')).filter(|secret| secret.len() >= 4)
}

fn inside_quotes(value: &str) -> Option<&str> {
    let quote = value.chars().next()?;
    let is_tripled = value.chars().take(3).eq([quote; 3]);
    let inside = if is_tripled { &value[3..] } else { value[1..].lines().next()? };
    let end = inside.match_indices(quote).map(|(at, _)| at).find(|at| !inside[..*at].ends_with('\\'));
    Some(&inside[..end.unwrap_or(inside.len())]).filter(|secret| secret.len() >= 4)
}
