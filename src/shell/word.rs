//! Words after expansion, and what flows through a pipe.

/// Marks where an unquoted expansion breaks a word in two.
const FIELD_BREAK: char = '\u{1f}';
const MAX_ALTERNATIVES: usize = 256;
const MAX_EXPANDED_BYTES: usize = 1 << 18;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShellWord {
    pub text: String,
    /// It may stand for many files.
    pub glob: bool,
    /// Part of it is unknown, and stays in `text` as a `$name`.
    pub unresolved: bool,
}

impl ShellWord {
    pub fn literal(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn pattern(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { glob: text.contains(['*', '?', '[']), text, unresolved: false }
    }

    pub fn unknown(text: impl Into<String>) -> Self {
        Self { text: text.into(), glob: false, unresolved: true }
    }

    pub fn unknown_list() -> Self {
        Self { glob: true, ..Self::unknown("${list}") }
    }

    pub fn with_text(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), glob: self.glob, unresolved: self.unresolved }
    }

    pub fn child(&self, name: &ShellWord) -> Self {
        Self::joined(&[self.clone(), name.clone()], "/")
    }

    pub fn joined(words: &[ShellWord], separator: &str) -> Self {
        Self {
            text: words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(separator),
            glob: words.iter().any(|word| word.glob),
            unresolved: words.iter().any(|word| word.unresolved),
        }
    }

    pub fn base_name(&self) -> &str {
        self.text.trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

/// Whether `name` is in a table of names that white space separates.
pub fn listed(table: &str, name: &str) -> bool {
    !name.is_empty() && table.contains(name) && table.split_ascii_whitespace().any(|entry| entry == name)
}

#[derive(Clone, Debug, Default)]
pub enum Stream {
    #[default]
    Unknown,
    Text(ShellWord),
    Paths(Vec<ShellWord>),
    /// Unknown text, of which we know where it comes from.
    MadeFrom(Vec<Provenance>),
}

/// Paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Provenance {
    File(String),
    /// From version control, so without any uncommitted change.
    StoredVersion(String),
    /// Text that the command holds, which went through a filter or a loop.
    Text(String),
    UncommittedDiff {
        reversed: bool,
    },
}

impl Stream {
    pub fn empty() -> Self {
        Self::Text(ShellWord::default())
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(word) => Some(&word.text),
            _ => None,
        }
    }

    pub fn provenance(&self) -> &[Provenance] {
        match self {
            Self::MadeFrom(provenance) => provenance,
            _ => &[],
        }
    }

    /// What a filter that reads this stream makes its output from.
    pub fn passed_on(&self) -> Vec<Provenance> {
        self.text().map_or_else(|| self.provenance().to_vec(), |text| vec![Provenance::Text(text.to_owned())])
    }

    pub fn stored_versions(&self) -> Vec<Provenance> {
        self.provenance().iter().filter(|from| matches!(from, Provenance::StoredVersion(_))).cloned().collect()
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::MadeFrom(provenance) => {
                provenance.iter().map(|from| if let Provenance::Text(text) = from { text.len() } else { 64 }).sum()
            }
            Self::Unknown => 0,
            Self::Text(word) => word.text.len(),
            Self::Paths(paths) => paths.iter().map(|path| path.text.len() + 1).sum(),
        }
    }

    /// The items that `xargs` or `read` would take from it.
    pub fn items(&self) -> Vec<ShellWord> {
        match self {
            Self::Unknown | Self::MadeFrom(_) => vec![ShellWord::unknown_list()],
            Self::Text(word) => word.text.split_whitespace().map(|item| word.with_text(item)).collect(),
            Self::Paths(paths) => paths.clone(),
        }
    }

    pub fn substituted(self, quoted: bool) -> Vec<ShellWord> {
        match self {
            Self::Unknown | Self::MadeFrom(_) if quoted => vec![ShellWord::unknown("${output}")],
            Self::Text(word) => vec![word.with_text(word.text.trim_end_matches('\n'))],
            other => other.items(),
        }
    }
}

/// Builds a word from its parts. A part with several values gives a word for each.
#[derive(Default)]
pub struct WordBuilder {
    alternatives: Vec<ShellWord>,
    has_bare_brace: bool,
}

impl WordBuilder {
    pub fn is_empty(&self) -> bool {
        self.alternatives.is_empty()
    }

    pub fn push_quoted(&mut self, text: &str) {
        if self.alternatives.is_empty() {
            self.alternatives.push(ShellWord::default());
        }
        if self.alternatives.len() > 1 && self.bytes() + self.alternatives.len() * text.len() > MAX_EXPANDED_BYTES {
            self.alternatives = vec![ShellWord::unknown_list()];
        }
        self.alternatives.iter_mut().for_each(|word| word.text.push_str(text));
    }

    pub fn push_bare(&mut self, text: &str) {
        self.push_quoted(text);
        self.has_bare_brace |= text.contains('{');
        if text.contains(['*', '?', '[']) {
            self.alternatives.iter_mut().for_each(|word| word.glob = true);
        }
    }

    pub fn push_values(&mut self, values: &[ShellWord], quoted: bool) {
        if values.is_empty() {
            return;
        }
        self.push_quoted("");
        let added: usize = values.iter().map(|value| value.text.len()).sum();
        let too_many = self.alternatives.len() * values.len() > MAX_ALTERNATIVES
            || self.bytes() * values.len() + added * self.alternatives.len() > MAX_EXPANDED_BYTES;
        if too_many {
            self.alternatives = vec![ShellWord::unknown_list()];
            return;
        }
        let append = |mut word: ShellWord, value: &ShellWord| {
            word.text.extend(value.text.chars().map(|c| if !quoted && c.is_whitespace() { FIELD_BREAK } else { c }));
            word.glob |= value.glob || (!quoted && value.text.contains('*'));
            word.unresolved |= value.unresolved;
            word
        };
        let starts = std::mem::take(&mut self.alternatives).into_iter();
        self.alternatives = match values {
            [value] => starts.map(|start| append(start, value)).collect(),
            _ => starts.flat_map(|start| values.iter().map(move |value| append(start.clone(), value))).collect(),
        };
    }

    pub fn finish(self) -> Vec<ShellWord> {
        let mut words = Vec::new();
        for word in self.alternatives {
            if word.text.contains(FIELD_BREAK) {
                words.extend(
                    word.text.split(FIELD_BREAK).filter(|part| !part.is_empty()).map(|part| word.with_text(part)),
                );
            } else if self.has_bare_brace && word.text.len() < 1024 {
                words.extend(expand_braces(word));
            } else {
                words.push(word);
            }
        }
        words
    }

    fn bytes(&self) -> usize {
        self.alternatives.iter().map(|word| word.text.len()).sum()
    }
}

fn expand_braces(word: ShellWord) -> Vec<ShellWord> {
    let (mut pending, mut done) = (vec![word], Vec::new());
    while let Some(word) = pending.pop() {
        if pending.len() + done.len() > MAX_ALTERNATIVES {
            return vec![ShellWord::unknown_list()];
        }
        let group = word.text.match_indices('{').rev().find_map(|(open, _)| {
            let (before, rest) = word.text.split_at(open);
            let (choices, after) = rest.get(1..)?.split_once('}')?;
            (choices.contains(',') && !before.ends_with('$')).then_some((before, choices, after))
        });
        match group {
            Some((before, choices, after)) => {
                pending.extend(choices.rsplit(',').map(|choice| word.with_text([before, choice, after].concat())));
            }
            None => done.push(word),
        }
    }
    done
}
