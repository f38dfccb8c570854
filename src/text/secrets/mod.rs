//! Masking values that look like secrets. Written without regular expressions: it runs on every guarded call.

mod named;
mod positional;

use std::collections::BTreeSet;
use std::ops::Range;

use super::splice::{self, Splice};

pub const MASK: &str = "[masked]";

const QUOTES: [char; 3] = ['"', '\'', '`'];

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

/// 128 bits, the least that keys have.
const MIN_HEX_DIGITS: usize = 32;

pub fn mask(text: &str) -> String {
    let mut spans = private_keys(text);
    spans.extend(positional::before_hosts(text));
    spans.extend(positional::in_commands(text));
    spans.extend(positional::in_calls(text));
    for word in words(text) {
        spans.extend(long_hex(text, &word));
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
    text.split(|c| !is_token_char(c)).filter(|word| !word.is_empty()).map(|word| span_of(text, word))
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

/// A run of few different digits is a bit mask, and one in a link to a commit is no key either.
fn long_hex(text: &str, word: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let is_key = |run: &&str| {
        run.len() >= MIN_HEX_DIGITS
            && !["/commit/", "/blob/", "/tree/"].iter().any(|part| text[..span_of(text, run).start].ends_with(part))
            && run.contains(char::is_alphabetic)
            && run.bytes().collect::<BTreeSet<u8>>().len() > 4
    };
    text[word.clone()].split(|c: char| !c.is_ascii_hexdigit()).filter(is_key).map(|run| span_of(text, run))
}

/// Where `part`, a slice of `text`, stands in it.
fn span_of(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.len()
}

fn private_keys(text: &str) -> Vec<Range<usize>> {
    text.match_indices("PRIVATE KEY-----")
        .chain(text.match_indices("PRIVATE KEY BLOCK-----"))
        .filter(|(at, _)| text[..*at].rsplit("-----").next().is_some_and(|label| label.starts_with("BEGIN")))
        .map(|(at, header)| at + header.len()..text[at..].find("-----END").map_or(text.len(), |end| at + end))
        .filter(|span| span.start < span.end)
        .collect()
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
            ("-----BEGIN PGP PRIVATE KEY BLOCK-----\nabc\n", "-----BEGIN PGP PRIVATE KEY BLOCK-----[masked]"),
            ("-H 'authorization: bearer abc123def'", "-H 'authorization: bearer [masked]'"),
            ("{\"Authorization\": \"token abc123def\"}", "{\"Authorization\": \"[masked]\"}"),
            ("-H 'Authorization: token abc123def'", "-H 'Authorization: token [masked]'"),
            ("secret: 'c3dvcmRmaXNoMQ=='", "secret: '[masked]'"),
            ("password: 'sword=fish'", "password: '[masked]'"),
            ("  password: c3dvcmRmaXNoMQ==\n", "  password: [masked]\n"),
            ("let password: &'static str = \"swordfish\";", "let password: &'static str = \"[masked]\";"),
            (r#"post("{\"password\": \"swordfish\"}")"#, r#"post("{\"password\": \"[masked]\"}")"#),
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
    fn a_password_is_masked_where_only_its_position_tells() {
        for text in [
            "dsn = \"app:swordfish@tcp(db:3306)/shop\"",
            "// Log in as deploy:swordfish@build.example.com",
            "proxy = 'me@corp.example:swordfish@10.0.0.1:3128'",
            "redis://:swordfish@cache",
            "amqp://app:a/b#swordfish@queue/host",
            "mysqli_connect(\"localhost\", \"shop\", \"swordfish\", \"orders\");",
            "DriverManager.getConnection(url(1), user,\n    \"swordfish\");",
            "new PDO('mysql:host=db', 'app', 'swordfish')",
            "server.login(\"me@example.com\", \"a swordfish\")",
            "requests.get(url, auth=('me', 'swordfish'))",
            "new NetworkCredential(\"me\", \"swordfish\")",
            "req.SetBasicAuth(user, `swordfish`)",
            "WiFi.begin(\"home\", \"swordfish\");",
            "Client(host, \"admin\", \"swordfish\")",
            "open_shop(\"me\", \"Swordfish9!swordfish\")",
            "htpasswd -b users me swordfish",
            "rabbitmqctl add_user me swordfish",
            "echo 'me:swordfish' | chpasswd",
            "ldapsearch -x -w swordfish",
            "mysqladmin -u root password swordfish",
        ] {
            let masked = mask(text);
            assert!(!masked.contains("swordfish") && masked.contains(MASK), "{masked}");
        }
    }

    #[test]
    fn long_hex_is_masked_however_its_digits_fall() {
        for key in ["00112233445566778899aabbccddeeff", "DEADBEEFCAFEBABEDEADBEEFCAFEBABE"] {
            assert_eq!(mask(&format!("k = 0x{key}")), "k = 0x[masked]");
        }
    }

    #[test]
    fn a_password_flag_is_masked_only_for_its_program() {
        for (command, expected) in [
            ("mysql -u root -pswordfish shop", "mysql -u root -p[masked] shop"),
            ("sshpass -p 'sword fish' mysql -h é", "sshpass -p [masked] mysql -h é"),
            ("curl -u me:swordfish", "curl -u [masked]"),
            ("curl 'https://a.example/?a=1&b=2' -u me:swordfish", "curl 'https://a.example/?a=1&b=2' -u [masked]"),
            ("mysql -e \"select 1;\" -pswordfish", "mysql -e \"select 1;\" -p[masked]"),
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
            r#"body = "{\"password\": \"" + password + "\"}";"#,
            "// Uses basic auth, and a bearer token2 later.",
            "// `optionalAuth()` lets guests through, and `requireAuth()` does not.",
            "// optionalAuth() is \"best effort\", so check the user.",
            "// optionalAuth()'s result isn't cached.",
            "// `getToken(user)`: see `refresh`.",
            "// Use `password=` only with `--insecure`.",
            "name = input(\"Password: \") + other(\"text\")",
            "button.connect(\"clicked\", on_click)",
            "sqlite3.connect(\"shop.db\", isolation_level=\"DEFERRED\")",
            "mailto:me@example.com npm:react@18.2.0 node:alpine@sha256:abc git@example.com:a/b.git",
            "https://example.com/project/commit/00112233445566778899aabbccddeeff00112233",
            "limit = 0xffffffffffffffffffffffff00000000",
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
