//! Passwords that only their position marks as such: before a host, in a command, or among a call's arguments.

use std::ops::Range;

use super::{QUOTES, span_of};
use crate::text::names::lowercase_parts;
use crate::text::{find_word, first_chars, is_word_char};

const MAX_CHARS_READ: usize = 1000;
/// What stands before the colon in an address or a package's name, and is no user.
const SCHEMES: &[&str] = &["mailto", "sip", "sips", "xmpp", "acct", "npm", "jsr", "pkg", "github", "workspace"];
/// Programs, what comes before their password, and how many words lie between the two.
const PASSWORD_FLAGS: &[(&str, &[&str], usize)] = &[
    ("mysql mysqldump mysqladmin mariadb sshpass mongo mongosh login", &[" -p"], 0),
    ("curl", &[" -u", " --user ", " --user="], 0),
    ("redis-cli valkey-cli", &[" -a", " --pass "], 0),
    ("sqlcmd zip unzip mosquitto_pub mosquitto_sub", &[" -P"], 0),
    ("ldapsearch ldapadd ldapmodify", &[" -w "], 0),
    ("mysqladmin", &[" password "], 0),
    ("rabbitmqctl", &[" add_user ", " change_password "], 1),
    ("htpasswd", &[" -b ", " -bc ", " -cb ", " -bB ", " -Bb "], 2),
];
/// In a function's name, these say that it takes a user and then a password.
const LOGINS: &[&str] =
    &["login", "logon", "signin", "auth", "authenticate", "authentication", "credential", "credentials", "password"];
/// These take a host first.
const CONNECTIONS: &[&str] = &["connect", "connection", "pdo", "mysqli", "ftp", "bind"];
const USUAL_USERS: &[&str] = &["admin", "administrator", "root", "sa", "postgres"];

/// `user:password@host`, in a URL or not.
pub fn before_hosts(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('@').filter_map(|(at, _)| {
        let line = &text[text.floor_char_boundary(at.saturating_sub(MAX_CHARS_READ))..at];
        let word = line.rsplit(|c: char| c.is_whitespace() || QUOTES.contains(&c)).next()?;
        let url = word.rsplit_once("://").map(|(_, rest)| rest);
        let (user, password) = url.unwrap_or(word).split_once(':')?;
        let user = if url.is_some() { user } else { user.rsplit(|c| !is_word_char(c)).next()? };
        let host = text[at + 1..].split(|c: char| !is_word_char(c) && c != '.').next()?;
        let is_login = if url.is_some() {
            let is_port = password.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
            !user.contains('/') && !is_port
        } else {
            let is_version =
                host.trim_start_matches('v').starts_with(char::is_numeric) && host.matches('.').count() < 3;
            let is_host =
                !is_version && host != "sha256" && (!host.is_empty() || text[at + 1..].starts_with(['/', '(']));
            is_host
                && password.len() >= 4
                && !password.contains(['[', '\\'])
                && !user.is_empty()
                && !SCHEMES.contains(&user)
        };
        (is_login && !password.is_empty()).then(|| span_of(text, password))
    })
}

pub fn in_commands(text: &str) -> Vec<Range<usize>> {
    let mut passwords = Vec::new();
    for (programs, flags, skipped) in PASSWORD_FLAGS {
        for start in programs.split(' ').flat_map(|program| find_word(text, program)) {
            let command = first_chars(&text[start..], MAX_CHARS_READ);
            for flag in *flags {
                let Some((before, after)) = command.split_once(flag) else { continue };
                let value = after.trim_start_matches(' ').splitn(skipped + 1, ' ').nth(*skipped);
                passwords.extend(value.filter(|_| !ends_a_command(before)).map(first_shell_word));
            }
        }
    }
    for at in find_word(text, "chpasswd") {
        let piped = text[..at].rsplit('\n').next().and_then(|line| line.rsplit_once('|')?.0.rsplit_once(':'));
        passwords.extend(piped.map(|(_, password)| password.trim_end().trim_end_matches(QUOTES)));
    }
    passwords.into_iter().filter(|password| !password.is_empty()).map(|password| span_of(text, password)).collect()
}

/// Whether a separator stands in `text` outside quotes.
fn ends_a_command(mut text: &str) -> bool {
    while let Some(at) = text.find([';', '|', '&', '"', '\'']) {
        let (sign, rest) = text[at..].split_at(1);
        if !sign.starts_with(QUOTES) {
            return true;
        }
        text = rest.split_once(sign).filter(|(inside, _)| !inside.contains('\n')).map_or(rest, |(_, after)| after);
    }
    false
}

/// Empty for a flag or a variable.
fn first_shell_word(text: &str) -> &str {
    let length = match text.chars().next() {
        Some(quote @ ('"' | '\'')) => text[1..].find(quote).map(|end| end + 2),
        Some('-' | '$') => Some(0),
        _ => text.find(char::is_whitespace),
    };
    &text[..length.unwrap_or(text.len())]
}

/// `login("me", "…")`, `connect(host, user, "…")`, `auth=("me", "…")`, and `anything("admin", "…")`.
pub fn in_calls(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for (at, _) in text.match_indices('(') {
        let arguments = arguments(&text[at + 1..text.floor_char_boundary(at + 1 + MAX_CHARS_READ)]);
        for (index, pair) in arguments.windows(2).enumerate() {
            let Some(value) = string_literal(pair[1]).filter(|value| value.len() >= 4) else { continue };
            let before = text[..at].trim_end_matches([' ', '=', ':']);
            let parts = lowercase_parts(before.rsplit(|c| !is_word_char(c)).next().unwrap_or_default());
            let is_named = |names: &[&str]| parts.iter().any(|part| names.contains(&part.as_str()));
            let previous = string_literal(pair[0]);
            let is_one_word = !value.contains(char::is_whitespace);
            let follows_user = |user| is_one_word && USUAL_USERS.contains(&user) || looks_like_password(value);
            if is_named(LOGINS)
                || is_named(CONNECTIONS) && is_one_word && (index > 0 || previous.is_some())
                || before.ends_with("WiFi.begin")
                || !parts.is_empty() && previous.is_some_and(follows_user)
            {
                spans.push(span_of(text, value));
            }
        }
    }
    spans
}

/// The arguments up to the bracket that closes the call, or as many as `text` holds.
fn arguments(text: &str) -> Vec<&str> {
    let (mut arguments, mut start, mut depth, mut quote, mut is_escaped) = (Vec::new(), 0, 0, None, false);
    for (at, letter) in text.char_indices() {
        match letter {
            _ if is_escaped => {}
            _ if quote.is_some() => quote = quote.filter(|quote| *quote != letter),
            '"' | '\'' | '`' => quote = Some(letter),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ',' | ')' if depth == 0 => {
                arguments.push(text[start..at].trim());
                start = at + 1;
                if letter == ')' {
                    break;
                }
            }
            _ => {}
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    arguments
}

fn string_literal(argument: &str) -> Option<&str> {
    let quoted = argument.trim_start_matches(['b', 'r', 'u', 'L', '@']);
    QUOTES.iter().find_map(|&quote| quoted.strip_prefix(quote)?.rsplit_once(quote)).map(|(inside, _)| inside)
}

/// As sites demand one: both cases and a digit, with none of the signs that names, paths and formats have.
fn looks_like_password(value: &str) -> bool {
    value.len() >= 8
        && [char::is_uppercase, char::is_lowercase, char::is_numeric].iter().all(|class| value.contains(*class))
        && value.chars().all(|c| c.is_ascii_alphanumeric() || "!@#$&*?".contains(c))
}
