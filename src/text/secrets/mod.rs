//! Masking values that look like secrets. Written without regular expressions: it runs on every guarded call.

mod named;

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
        } else if let Some(value) = named::value_after(text, word) {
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
    fn a_value_is_masked_however_it_is_tied_to_its_name() {
        for text in [
            "password = os.getenv(\"DB_PASSWORD\", \"swordfish\")",
            "const key = process.env.API_TOKEN || 'swordfish';",
            "pass = ENV['DB_PASS'] ?? \"swordfish\"",
            "pw = os.environ.get('APP_PW') or 'swordfish'",
            "let password = env::var(\"PASSWORD\").unwrap_or(\"swordfish\".into());",
            "export URL=${DB_PASSWORD:-swordfish}",
            "DB_PASS = \"swordfish\"",
            "dbPwd := `swordfish`",
            "SECRET_KEY_BASE = b'swordfish'",
            "STRIPE_KEY = \"swordfish\"",
            "char password[32] = \"swordfish\";",
            "static PASSWORD: &[u8] = br#\"swordfish\"#;",
            "password = \"\"\"swordfish\"\"\"",
            "password = \"a\\\"b swordfish\"",
            "const password =\n  \"swordfish\";",
            "if (password !== \"swordfish\") {",
            "client.setPassword(\"swordfish\");",
            "'password' => 'swordfish',",
            "password <- \"swordfish\"",
            "#define WIFI_PASSWORD \"swordfish\"",
            "CREATE USER a WITH PASSWORD 'swordfish';",
            "CREATE USER a IDENTIFIED BY 'swordfish';",
            "ENV DB_PASSWORD swordfish",
            "  POSTGRES_PASSWORD: swordfish # local",
            "POSTGRES_PASSWORD: a swordfish",
            "  - password: swordfish\r\n",
            "spring.datasource.password=swordfish",
            "[db]\npassword = swordfish\n",
            "- name: DB_PASSWORD\n  value: swordfish",
            "<password>swordfish</password>",
            "<add key=\"DbPassword\" value=\"swordfish\" />",
            "\"Server=db;User Id=sa;Password=swordfish;\"",
            "https://a.example/x?user=me&password=swordfish",
            "// The password is \"swordfish\"",
        ] {
            let masked = mask(text);
            assert!(!masked.contains("swordfish") && masked.contains(MASK), "{masked}");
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
            "    password: str",
            "self.password = password",
            "token = request.token_header",
            "    token: The one that the server gave us.",
            "bypass = \"always\"",
            "token_type = \"bearer\"",
            "fields = [\"password\", \"username\"]",
            "grep password \"src/main.js\"",
            "git commit -m \"Fix the token\" && sh -c \"make clean\"",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
