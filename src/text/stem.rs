//! Reducing an English word to what its inflections share.

/// What the inflections of a lowercase English word share.
pub fn stem(word: &str) -> &str {
    word.get(..stem_length(word.as_bytes())).unwrap_or(word)
}

pub const fn stem_length(word: &[u8]) -> usize {
    let word = match word {
        [.., b's' | b'u' | b'i', b's'] => word,
        [rest @ .., b's'] if rest.len() > 2 || matches!(rest, b"id") => rest,
        _ => word,
    };
    let word = match word {
        b"string" | b"thing" | b"nothing" | b"missing" | [.., b'e', b'e', b'd'] => word,
        [rest @ .., b'i', b'n', b'g'] | [rest @ .., b'e', b'd'] if rest.len() > 2 => rest,
        _ => word,
    };
    match word {
        b"note" | b"none" | b"here" | b"fore" => word.len(),
        [rest @ .., b'i', b'e'] if rest.len() > 2 => rest.len(),
        [rest @ .., b's', b's', b'e'] => rest.len() + 1,
        [rest @ .., b'e' | b'y' | b'i'] if rest.len() > 2 => rest.len(),
        [_, _, .., a, b] if *a == *b && a.is_ascii_alphabetic() => word.len() - 1,
        _ => word.len(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inflections_share_a_stem() {
        for forms in
            ["copy copies copied copying", "map maps mapped mapping", "parse parses parsed parsing", "class classes"]
        {
            let stems: Vec<&str> = forms.split(' ').map(stem).collect();
            assert!(stems.iter().all(|other| *other == stems[0]), "{stems:?}");
        }
    }
}
