//! The text that an editing script would put into a file, as against what it only looks for.

/// What a script writes, and the patterns by which it finds the place.
#[derive(Default)]
pub struct ScriptTexts {
    pub written: Vec<String>,
    pub sought: Vec<String>,
}

impl ScriptTexts {
    /// A line that the script both seeks and writes was in the file already.
    pub fn new_text(&self) -> String {
        let plain = |text: &String| text.replace("\\n", "\n").replace('\\', "");
        let (written, sought) =
            (self.written.iter().map(plain), Vec::from_iter(self.sought.iter().map(plain)).join("\n"));
        let written = Vec::from_iter(written).join("\n");
        Vec::from_iter(written.lines().filter(|line| !sought.contains(line.trim()))).join("\n")
    }

    /// Takes the insertions and replacements of a `sed` script.
    pub fn add_sed(&mut self, script: &str) {
        let mut rest = script;
        while let Some(command) = take_char(&mut rest) {
            match command {
                '/' => self.sought.push(take_field(&mut rest, '/')),
                '\\' | 's' | 'y' => {
                    let Some(delimiter) = take_char(&mut rest) else { return };
                    self.sought.push(take_field(&mut rest, delimiter));
                    if command != '\\' {
                        self.written.push(take_field(&mut rest, delimiter));
                        rest = rest.trim_start_matches(char::is_alphanumeric);
                    }
                }
                'a' | 'i' | 'c' => self.written.push(take_field(&mut rest, '\n')),
                '#' | 'r' | 'R' | 'w' | 'W' | 'e' => drop(take_field(&mut rest, '\n')),
                ':' | 'b' | 't' | 'T' => rest = rest.trim_start_matches(|c| c != ';' && c != '\n'),
                _ => {}
            }
        }
    }

    /// Takes each `s/old/new/` of a Perl script, and gives the code around them.
    pub fn add_substitutions(&mut self, script: &str) -> String {
        let (mut rest, mut other_code) = (script, String::new());
        while let Some(letter) = take_char(&mut rest) {
            let starts_word = !other_code.ends_with(|c: char| c.is_alphanumeric() || "_$\\'\"".contains(c));
            match rest.chars().next().filter(|next| letter == 's' && starts_word && "/|#!~@%{".contains(*next)) {
                Some(opener) => {
                    let closer = if opener == '{' { '}' } else { opener };
                    take_char(&mut rest);
                    self.sought.push(take_field(&mut rest, closer));
                    self.written.push(take_field(&mut rest, closer));
                }
                None => other_code.push(letter),
            }
        }
        other_code
    }
}

/// The lines that a diff or a patch adds.
pub fn added_lines(diff: &str) -> String {
    let signed = |sign| diff.lines().filter_map(move |line| line.strip_prefix(sign)).map(str::trim);
    let removed: std::collections::HashSet<&str> = signed('-').collect();
    Vec::from_iter(signed('+').filter(|line| !removed.contains(line))).join("\n")
}

fn take_char(rest: &mut &str) -> Option<char> {
    let mut chars = rest.chars();
    let first = chars.next()?;
    *rest = chars.as_str();
    Some(first)
}

/// Takes the text up to the next `delimiter` that has no backslash before it.
fn take_field(rest: &mut &str, delimiter: char) -> String {
    let mut field = String::new();
    while let Some(letter) = take_char(rest).filter(|letter| *letter != delimiter) {
        field.push(letter);
        if letter == '\\' {
            field.extend(take_char(rest));
        }
    }
    field
}
