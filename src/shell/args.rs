//! Splits arguments into flags and operands, as `getopt_long` does.

use super::word::{ShellWord, listed};

#[derive(Default)]
pub struct Arguments {
    flags: Vec<(String, Option<ShellWord>)>,
    pub operands: Vec<ShellWord>,
    /// How many operands came before `--`.
    pub before_dashes: Option<usize>,
}

impl Arguments {
    /// `valued` lists the flags that take a value.
    pub fn parse(words: &[ShellWord], valued: &str) -> Self {
        Self::split(words, valued, false)
    }

    /// Stops at the first operand: what follows belongs to another command.
    pub fn leading(words: &[ShellWord], valued: &str) -> Self {
        Self::split(words, valued, true)
    }

    fn split(words: &[ShellWord], valued: &str, stop_at_operand: bool) -> Self {
        let mut args = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let text = word.text.as_str();
            if text == "--" {
                args.before_dashes = Some(args.operands.len());
                break;
            } else if !text.starts_with('-') || text == "-" {
                args.operands.push(word.clone());
                if stop_at_operand {
                    break;
                }
            } else if listed(valued, text) {
                args.flags.push((text.into(), words.next().cloned()));
            } else if text.starts_with("--") {
                args.flags.push(match text.split_once('=') {
                    Some((flag, value)) => (flag.into(), Some(word.with_text(value))),
                    None => (text.into(), None),
                });
            } else {
                args.push_cluster(word, valued, &mut words);
            }
        }
        args.operands.extend(words.cloned());
        args
    }

    fn push_cluster(&mut self, cluster: &ShellWord, valued: &str, following: &mut std::slice::Iter<ShellWord>) {
        let mut letters = cluster.text.chars();
        letters.next();
        while let Some(letter) = letters.next().filter(|&letter| letter != '=') {
            let flag = format!("-{letter}");
            if listed(valued, &flag) {
                let attached = letters.as_str();
                let value =
                    if attached.is_empty() { following.next().cloned() } else { Some(cluster.with_text(attached)) };
                return self.flags.push((flag, value));
            }
            self.flags.push((flag, None));
        }
    }

    /// Whether any of `names` is given; a long flag may be abbreviated.
    pub fn has(&self, names: &str) -> bool {
        self.flags.iter().any(|(flag, _)| {
            let abbreviates = |name: &str| flag.len() > 2 && flag.starts_with("--") && name.starts_with(flag);
            names.split_ascii_whitespace().any(|name| name == flag || abbreviates(name))
        })
    }

    pub fn values<'a>(&'a self, names: &str) -> impl Iterator<Item = &'a ShellWord> {
        self.flags.iter().filter(move |(flag, _)| listed(names, flag)).filter_map(|(_, value)| value.as_ref())
    }

    pub fn value(&self, names: &str) -> Option<&ShellWord> {
        self.values(names).last()
    }

    pub fn first(&self) -> &str {
        self.operands.first().map_or("", |word| &word.text)
    }

    pub fn after(&self, count: usize) -> &[ShellWord] {
        self.operands.get(count..).unwrap_or_default()
    }
}
