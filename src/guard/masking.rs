//! Masks secrets, among them passwords that only the program they are given to marks as such.

use crate::text::secrets::{self, MASK};
use crate::text::{find_word, first_chars};

const MOST_COMMAND_CHARS: usize = 1000;
/// Programs, and the flags that take a password.
const PASSWORD_FLAGS: &[(&str, &[&str])] = &[
    ("mysql mysqldump mysqladmin mariadb sshpass mongo mongosh login", &[" -p"]),
    ("curl", &[" -u", " --user ", " --user="]),
    ("redis-cli valkey-cli", &[" -a", " --pass "]),
    ("sqlcmd", &[" -P"]),
];

pub fn mask(text: &str) -> String {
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
    spans.sort_by_key(|span| span.start);
    let (mut masked, mut copied) = (String::new(), 0);
    for span in spans.into_iter().filter(|span| !span.is_empty()) {
        if let Some(between) = text.get(copied..span.start) {
            masked.extend([between, MASK]);
        }
        copied = span.end.max(copied);
    }
    secrets::mask(&(masked + &text[copied..]))
}

#[cfg(test)]
mod tests {
    use super::mask;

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
}
