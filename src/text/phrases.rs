//! Searching a text for any of many phrases at once, in any letter case.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

pub struct Phrases {
    phrases: &'static [&'static str],
    search: OnceLock<Option<AhoCorasick>>,
}

impl Phrases {
    pub const fn new(phrases: &'static [&'static str]) -> Self {
        Self { phrases, search: OnceLock::new() }
    }

    /// Also those that overlap.
    pub fn within<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> {
        // A DFA would search faster, but takes longer to build than a hook has.
        let build = || {
            AhoCorasick::builder()
                .ascii_case_insensitive(true)
                .kind(Some(AhoCorasickKind::ContiguousNFA))
                .prefilter(false)
                .build(self.phrases)
                .ok()
        };
        self.search
            .get_or_init(build)
            .iter()
            .flat_map(move |search| search.find_overlapping_iter(text))
            .map(|found| found.range())
    }
}
