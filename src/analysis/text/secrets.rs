//! Masking values that look like secrets. Written without regular expressions: it runs on every guarded call.

use std::ops::Range;

use super::splice::{self, Splice};
use super::{find_word, first_chars};

pub const MASK: &str = "[masked]";

const TOKEN_PREFIXES: &[&str] = &[
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "ya29.",
    "npm_",
    "pypi-",
    "hf_",
    "dop_v1_",
    "shpat_",
    "SG.",
    "eyJ",
];

const SECRET_NAMES: &[&str] = &[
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
    "credential",
    "credentials",
    "authorization",
];

const MOST_COMMAND_CHARS: usize = 1000;
/// Programs, and the flags that take a password.
const PASSWORD_FLAGS: &[(&str, &[&str])] = &[
    ("mysql mysqldump mysqladmin mariadb sshpass mongo mongosh login", &[" -p"]),
    ("curl", &[" -u", " --user ", " --user="]),
    ("redis-cli valkey-cli", &[" -a", " --pass "]),
    ("sqlcmd", &[" -P"]),
];

pub fn mask(text: &str) -> String {
    let mut spans = private_keys(text);
    spans.extend(url_passwords(text));
    spans.extend(flag_passwords(text));
    for word in words(text) {
        if looks_like_token(&text[word.clone()]) {
            spans.push(word);
        } else if let Some(value) = value_of_secret(text, word) {
            spans.push(value);
        }
    }
    spans.sort_by_key(|span| span.start);
    let mut splices: Vec<Splice> = Vec::new();
    for span in spans {
        match splices.last_mut() {
            Some(last) if span.start <= last.span.end => last.span.end = last.span.end.max(span.end),
            _ => splices.push(Splice::new(span, MASK)),
        }
    }
    splice::apply(text, &splices)
}

fn is_token_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-+/.".contains(c)
}

fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.split(|c| !is_token_char(c)).filter(|word| !word.is_empty()).map(move |word| {
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        start..start + word.len()
    })
}

fn looks_like_token(word: &str) -> bool {
    let has_digit = |part: &str| part.contains(|c: char| c.is_ascii_digit());
    let prefixed = TOKEN_PREFIXES
        .iter()
        .filter_map(|prefix| word.strip_prefix(prefix))
        .any(|rest| rest.len() >= 12 && (has_digit(rest) || !rest.contains(['_', '-', '.', '/'])));
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let is_random = |part: &str| {
        let switches = part.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
        part.len() >= 24 && has_digit(part) && switches * 3 >= part.len()
    };
    prefixed || word.split('.').any(is_random)
}

/// The value in `password = "…"`, `TOKEN=…`, `--token …` or `Bearer …`, where `name` is the word before it.
fn value_of_secret(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let word = &text[name.clone()];
    let letters = word.to_ascii_lowercase().replace(['_', '-'], "");
    let is_scheme = matches!(word, "Bearer" | "Basic");
    if !is_scheme && !SECRET_NAMES.iter().any(|secret| letters.ends_with(secret)) {
        return None;
    }
    let line = first_chars(&text[name.end..], 400).lines().next()?;
    let after_name = line.trim_start_matches(['"', '\'', ']']);
    let after_type = match after_name.split_once('=') {
        Some((between, value)) if between.chars().all(|c| super::is_word_char(c) || ": &'".contains(c)) => value,
        _ => after_name,
    };
    let value = after_type.trim_start_matches([' ', '\t', '=', ':', '>']);
    let separator = &line[..line.len() - value.len()];
    let takes_next_word = is_scheme || word.starts_with("--");
    if !takes_next_word && !separator.contains(['=', ':']) {
        return None;
    }
    let start = name.end + separator.len();
    if let Some(quote) = value.chars().next().filter(|c| matches!(c, '"' | '\'' | '`')) {
        let length = value[1..].find(quote).unwrap_or(value.len() - 1);
        return (length >= 4).then_some(start + 1..start + 1 + length);
    }
    let bare = value.split([' ', '\t', '"', '\'', ',', ';', '&', ')']).next()?;
    let is_code = bare.contains(['(', '[', '{', '$', '<']);
    let is_shell_style = separator == "=" && (word.starts_with('-') || !word.contains(char::is_lowercase));
    let is_literal = is_shell_style || word.starts_with("--") || bare.contains(|c: char| c.is_ascii_digit());
    (bare.len() >= 6 && is_literal && !is_code).then_some(start..start + bare.len())
}

/// Passwords that only the program they are given to marks as such.
fn flag_passwords(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for (programs, flags) in PASSWORD_FLAGS {
        for start in programs.split(' ').flat_map(|program| find_word(text, program)) {
            let command = first_chars(&text[start..], MOST_COMMAND_CHARS);
            for flag in *flags {
                let Some(at) = command.find(flag).filter(|at| !command[..*at].contains([';', '|', '&'])) else {
                    continue;
                };
                let value = command[at + flag.len()..].trim_start_matches(' ');
                let length = match value.chars().next() {
                    Some(quote @ ('"' | '\'')) => value[1..].find(quote).map(|end| end + 2),
                    Some('-' | '$') => Some(0),
                    _ => value.find(char::is_whitespace),
                };
                let from = start + command.len() - value.len();
                spans.push(from..from + length.unwrap_or(value.len()));
            }
        }
    }
    spans.retain(|span| !span.is_empty());
    spans
}

fn private_keys(text: &str) -> Vec<Range<usize>> {
    text.match_indices("PRIVATE KEY-----")
        .filter(|(at, _)| text[..*at].rsplit("-----").next().is_some_and(|label| label.starts_with("BEGIN")))
        .map(|(at, header)| at + header.len()..text[at..].find("-----END").map_or(text.len(), |end| at + end))
        .filter(|span| span.start < span.end)
        .collect()
}

fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("://").filter_map(|(at, separator)| {
        let start = at + separator.len();
        let authority = text[start..].split(['/', ' ', '\n', '"', '\'']).next()?;
        let (colon, at_sign) = (authority.find(':')?, authority.rfind('@')?);
        (colon + 1 < at_sign).then_some(start + colon + 1..start + at_sign)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked() {
        for (text, masked) in [
            ("const password: string = \"hunter two\";", "const password: string = \"[masked]\";"),
            ("{\"api_key\": \"abcdef\"}", "{\"api_key\": \"[masked]\"}"),
            ("DB_PASSWORD=swordfish make", "DB_PASSWORD=[masked] make"),
            ("login --token swordfish -v", "login --token [masked] -v"),
            ("-H 'Authorization: Bearer abc123def'", "-H 'Authorization: Bearer [masked]'"),
            ("postgres://app:s3cret@db/x", "postgres://app:[masked]@db/x"),
            ("use(sk-ant-0123456789abcdef)", "use([masked])"),
            ("k = q7Zp2Lm9Xc4Vb8Nn1Kd5Hs3Tg6", "k = [masked]"),
            ("-----BEGIN RSA PRIVATE KEY-----\nabc\n", "-----BEGIN RSA PRIVATE KEY-----[masked]"),
        ] {
            assert_eq!(mask(text), masked);
        }
    }

    #[test]
    fn a_password_flag_is_masked_only_for_its_program() {
        for (command, expected) in [
            ("mysql -u root -pswordfish shop", "mysql -u root -p[masked] shop"),
            ("sshpass -p 'sword fish' mysql -h é", "sshpass -p [masked] mysql -h é"),
            ("curl -u me:swordfish", "curl -u [masked]"),
            ("mysql -p -e x; mkdir -p a", "mysql -p -e x; mkdir -p a"),
            ("curl x | sort -u a", "curl x | sort -u a"),
        ] {
            assert_eq!(mask(command), expected);
        }
    }

    #[test]
    fn ordinary_code_is_left() {
        for text in [
            "const token = await fetchToken(user);",
            "password: string;",
            "connect(password=password)",
            "import x from './components/UserProfileSettingsPanel2';",
            "https://example.com:8080/a@b",
            "The token expires after 3600 seconds.",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
