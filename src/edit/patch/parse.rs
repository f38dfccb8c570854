//! The patch grammar.

use std::ops::Range;

use crate::edit::{PatchRules, WouldFail, fails};

pub struct ParsedPatch<'a> {
    /// The patch's text, cut at each `\n`.
    pub lines: Vec<&'a str>,
    pub sections: Vec<Section<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Add,
    Delete,
    Update,
}

pub struct Section<'a> {
    pub operation: Operation,
    pub path: String,
    pub move_to: Option<String>,
    /// Its lines in the patch, and those of them that follow its header.
    pub span: Range<usize>,
    pub body_start: usize,
    /// An added file has one, of added lines.
    pub hunks: Vec<Hunk<'a>>,
}

#[derive(Default)]
pub struct Hunk<'a> {
    pub anchor: Option<&'a str>,
    pub lines: Vec<HunkLine<'a>>,
    pub at_end_of_file: bool,
    pub span: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct HunkLine<'a> {
    /// A space, `-` or `+`.
    pub sign: char,
    pub text: &'a str,
    /// Its place in the patch.
    pub index: usize,
}

const HEADERS: [(&str, Operation); 3] = [
    ("*** Add File:", Operation::Add),
    ("*** Delete File:", Operation::Delete),
    ("*** Update File:", Operation::Update),
];

pub fn parse(text: &str, rules: PatchRules) -> Result<ParsedPatch<'_>, WouldFail> {
    let strict = rules.strict_grammar;
    let lines: Vec<&str> = text.split('\n').collect();
    let is_marker = |line: &&str, marker: &str| line.trim() == marker;
    let begin = lines.iter().position(|line| is_marker(line, "*** Begin Patch"));
    let mut ends = (0..lines.len()).filter(|&index| is_marker(&lines[index], "*** End Patch"));
    let (Some(begin), Some(end)) = (begin, if strict { ends.next_back() } else { ends.next() }) else {
        return Err(fails("the patch lacks `*** Begin Patch` or `*** End Patch`"));
    };
    let mut reader = SectionParser { strict, sections: Vec::new(), closed: false };
    for (index, line) in lines.iter().enumerate().take(end).skip(begin + 1) {
        let line = if strict { line.strip_suffix('\r').unwrap_or(line) } else { line };
        if !reader.read(line, index) && strict {
            return Err(WouldFail(format!("line {} of the patch is neither a header nor part of a hunk", index + 1)));
        }
    }
    let is_hollow = |section: &Section| {
        section.operation == Operation::Update
            && (section.hunks.is_empty() || section.hunks.iter().any(|hunk| hunk.lines.is_empty()))
    };
    if reader.sections.is_empty() || strict && reader.sections.iter().any(is_hollow) {
        return Err(fails("the patch, or one of its hunks, is empty"));
    }
    Ok(ParsedPatch { lines, sections: reader.sections })
}

struct SectionParser<'a> {
    strict: bool,
    sections: Vec<Section<'a>>,
    /// In the lenient grammar, any `***` line ends a section: what follows is dropped until the next header.
    closed: bool,
}

impl<'a> SectionParser<'a> {
    /// Whether the line means anything.
    fn read(&mut self, line: &'a str, index: usize) -> bool {
        let in_update = self.sections.last().is_some_and(|section| section.operation == Operation::Update);
        let header = if self.strict && !in_update { line.trim_start() } else { line };
        let opened =
            HEADERS.iter().find_map(|(marker, operation)| Some((header.strip_prefix(marker)?.trim(), *operation)));
        if let Some((path, operation)) = opened.filter(|(path, _)| !path.is_empty()) {
            let hunks = if operation == Operation::Add { vec![Hunk::default()] } else { Vec::new() };
            self.sections.push(Section {
                operation,
                path: path.to_owned(),
                move_to: None,
                span: index..index + 1,
                body_start: index + 1,
                hunks,
            });
            self.closed = false;
            return true;
        }
        let Some(section) = self.sections.last_mut() else { return line.starts_with("*** Environment ID:") };
        section.span.end = index + 1;
        if let Some(to) = line.strip_prefix("*** Move to:").filter(|_| in_update && index == section.span.start + 1) {
            (section.move_to, section.body_start) = (Some(to.trim().to_owned()).filter(|to| !to.is_empty()), index + 1);
            return true;
        }
        self.closed |= !self.strict && line.starts_with("***");
        match section.operation {
            _ if self.closed => false,
            Operation::Delete => false,
            Operation::Add => line
                .strip_prefix('+')
                .map(|text| section.hunks[0].lines.push(HunkLine { sign: '+', text, index }))
                .is_some(),
            Operation::Update => read_update(&mut section.hunks, line, index, self.strict),
        }
    }
}

fn read_update<'a>(hunks: &mut Vec<Hunk<'a>>, line: &'a str, index: usize, strict: bool) -> bool {
    if let Some(rest) = line.strip_prefix("@@") {
        let anchor = if strict { rest.trim_end().strip_prefix(' ').unwrap_or("") } else { rest.trim() };
        hunks.push(Hunk {
            anchor: Some(anchor).filter(|anchor| !anchor.is_empty()),
            span: index..index + 1,
            ..Hunk::default()
        });
        return rest.trim_end().is_empty() || rest.starts_with(' ');
    }
    if strict && hunks.is_empty() {
        hunks.push(Hunk { span: index..index, ..Hunk::default() });
    }
    let Some(hunk) = hunks.last_mut() else { return false };
    hunk.span.end = index + 1;
    match line.chars().next() {
        _ if hunk.at_end_of_file => return line.trim().is_empty(),
        Some('*') if line.trim_end() == "*** End of File" => hunk.at_end_of_file = true,
        Some(sign @ (' ' | '-' | '+')) => hunk.lines.push(HunkLine { sign, text: &line[1..], index }),
        None if strict => hunk.lines.push(HunkLine { sign: ' ', text: "", index }),
        _ => return false,
    }
    true
}
