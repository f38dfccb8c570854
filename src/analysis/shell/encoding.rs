//! The encodings in which a command can carry text.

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

/// Drops zero bytes, so that PowerShell's UTF-16 reads as well as UTF-8.
pub fn decode_base64(text: &str) -> String {
    let alphabet = ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['+', '/']);
    let (mut bits, mut held, mut bytes) = (0usize, 0, Vec::new());
    for digit in text.chars().filter_map(|c| alphabet.clone().position(|letter| letter == c)) {
        bits = (bits << 6 | digit) & 0xffff;
        held += 6;
        if held >= 8 {
            held -= 8;
            bytes.push((bits >> held) as u8);
        }
    }
    bytes.retain(|&byte| byte != 0);
    String::from_utf8_lossy(&bytes).into_owned()
}
