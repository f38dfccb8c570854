//! The encodings in which a command can carry text.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

/// Resolves the backslash escapes of `$'…'`, `printf` and `echo -e`.
pub fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        plain.push_str(before);
        let (digits, radix, most) = match (after.strip_prefix('x'), after.strip_prefix('u')) {
            (Some(digits), _) => (digits, 16, 2),
            (_, Some(digits)) => (digits, 16, 4),
            _ => (after, 8, 3),
        };
        let (number, tail) = digits.split_at(digits.chars().take(most).take_while(|c| c.is_digit(radix)).count());
        if let Some(coded) = u32::from_str_radix(number, radix).ok().and_then(char::from_u32) {
            plain.push(if coded == '\0' { '\n' } else { coded });
            rest = tail;
            continue;
        }
        let mut chars = after.chars();
        match chars.next() {
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some(same @ ('\\' | '\'' | '"')) => plain.push(same),
            other => plain.extend(std::iter::once('\\').chain(other)),
        }
        rest = chars.as_str();
    }
    plain + rest
}

/// Takes what a lenient decoder would, and drops zero bytes, so that PowerShell's UTF-16 reads as well as UTF-8.
pub fn decode_base64(text: &str) -> String {
    let mut digits: String = text.matches(|c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/').collect();
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    let lenient = GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let mut bytes = lenient.decode(digits).unwrap_or_default();
    bytes.retain(|&byte| byte != 0);
    String::from_utf8_lossy(&bytes).into_owned()
}
