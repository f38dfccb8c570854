//! How a file's language is told.

use super::language::{Language, file_name};
use super::languages::ALL;

impl Language {
    /// By file name, then extension, then shebang.
    pub fn detect(path: &str, text: &str) -> Option<&'static Self> {
        let language = Self::from_path(path).or_else(|| Self::from_shebang(text))?;
        Some(language.dialect_in(path, text))
    }

    pub fn from_path(path: &str) -> Option<&'static Self> {
        let name = file_name(path).to_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let find = |test: &dyn Fn(&Self) -> bool| ALL.iter().find(|language| test(language));
        find(&|language| language.file_names.contains(&name.as_str()))
            .or_else(|| find(&|language| language.extensions.contains(&extension)))
            .or_else(|| {
                find(&|language| language.file_names.iter().any(|known| known.strip_suffix(".*") == Some(stem)))
            })
    }

    /// By name or extension, as in `<script lang="ts">` or a notebook's kernel.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = name.to_lowercase();
        ALL.iter().find(|language| language.name.to_lowercase() == name || language.extensions.contains(&name.as_str()))
    }

    fn from_shebang(text: &str) -> Option<&'static Self> {
        let line = crate::text::without_bom(text).strip_prefix("#!")?.lines().next()?;
        line.split_whitespace().find_map(|word| {
            let program = file_name(word).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            ALL.iter().find(|language| language.interpreters.contains(&program))
        })
    }

    /// `.h` serves three languages.
    fn dialect_in(&'static self, path: &str, text: &str) -> &'static Self {
        if !path.ends_with(".h") && !path.ends_with(".H") {
            return self;
        }
        let shows =
            |dialect: &&Self| dialect.header_signs.iter().any(|sign| text.lines().any(|line| line.starts_with(sign)));
        // From the end, as Objective-C's headers may hold C++ too.
        ALL.iter().rfind(shows).unwrap_or(self)
    }
}
