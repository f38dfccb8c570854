//! Comments that do work without being directives.

use std::ops::Range;

use tree_sitter::Node;

use super::{Protection, python, rust};
use crate::syntax::obligation::Obligation;
use crate::syntax::parse::Layer;
use crate::syntax::source::Source;
use crate::syntax::token::{Kind, Place, Shape, Token};
use crate::syntax::{Feature, embedded, skip};
use crate::text::lines::is_gap;
use crate::text::{contains, find_word, is_word_char};

const NEAREST_ANCESTORS: usize = 64;

/// What is worked out once for a whole file.
pub struct FileFacts {
    python: Option<python::Readers>,
    docs_required: bool,
    prints_itself: bool,
    is_migration: bool,
    names_constants: bool,
    documents_features: bool,
    may_keep_blank_lines: bool,
    dollar_quotes: Vec<usize>,
    holds_sign: bool,
    header_end: usize,
}

impl FileFacts {
    pub fn gather(source: &Source) -> Self {
        let (text, has) = (source.text.as_str(), |obligation| source.language.obligations.contains(&obligation));
        let reads_own_text = |line: &str| {
            (line.contains("$0") || line.contains("${0}") || line.contains("BASH_SOURCE"))
                && !line.contains("dirname")
                && ["sed", "grep", "head", "awk"].iter().any(|tool| find_word(line, tool).next().is_some())
                && (!line.contains("awk") || line.contains("\"$0\"") || line.contains("BASH_SOURCE"))
        };
        Self {
            python: has(Obligation::DocstringReadAtRunTime).then(|| python::Readers::in_file(source)),
            docs_required: has(Obligation::RustDoc) && rust::requires_docs(text),
            prints_itself: has(Obligation::ScriptPrintsItself) && text.lines().any(reads_own_text)
                || has(Obligation::MakefilePrintsItself) && prints_plain_comments(text),
            is_migration: has(Obligation::Migration) && skip::is_migration(&source.path),
            names_constants: has(Obligation::NamesConstant) && contains(text, "-linecomment"),
            documents_features: has(Obligation::FeatureDocs) && contains(text, "document-features"),
            may_keep_blank_lines: has(Obligation::EndsBlockScalar)
                && text
                    .match_indices('+')
                    .any(|(at, _)| text[..at].trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(['|', '>'])),
            dollar_quotes: if has(Obligation::DollarQuoted) { dollar_quotes(source) } else { Vec::new() },
            holds_sign: source.language.obligations.iter().any(|obligation| {
                matches!(obligation, Obligation::FileThatHolds(signs) if signs.iter().any(|sign| contains(text, sign)))
            }),
            header_end: if has(Obligation::ScriptHeader) { script_header_end(source) } else { 0 },
        }
    }
}

fn script_header_end(source: &Source) -> usize {
    let first_line_end = usize::from(source.path.ends_with(".escript"));
    source.text.find("\n%%!").map_or(first_line_end, |at| at + "\n%%!".len())
}

/// Whether a recipe filters the Makefile's own text by anything but `##`, which is protected in any case.
fn prints_plain_comments(text: &str) -> bool {
    let recipes = || text.lines().filter(|line| line.starts_with('\t'));
    let names_itself = |line: &str| line.contains("MAKEFILE_LIST") || find_word(line, "Makefile").next().is_some();
    let filters = |line: &str| {
        ["sed", "grep", "egrep", "awk", "perl", "cat"].iter().any(|it| find_word(line, it).next().is_some())
    };
    recipes().any(names_itself)
        && recipes().any(filters)
        && !recipes().any(|line| line.replace('\\', "").contains("##"))
}

/// Work that only the nodes around the token can show.
pub fn among(ancestors: &[Node], token: &Token, text: &str) -> Option<Protection> {
    let mut nearest = ancestors.iter().rev().take(NEAREST_ANCESTORS);
    let opens_with = |node: &Node, prefix: &str| text.get(node.byte_range()).is_some_and(|own| own.starts_with(prefix));
    let has = |obligation| token.language.obligations.contains(&obligation);
    let works = if has(Obligation::RustDoc) {
        token.kind == Kind::Doc && nearest.any(|node| node.kind().starts_with("token_"))
    } else if has(Obligation::InsideValue) {
        nearest.any(|node| node.kind() == "declaration" && opens_with(node, "--") || opens_with(node, "url("))
    } else if has(Obligation::Placeholder) {
        nearest.any(|node| shows_text_as_is(*node, text))
    } else {
        false
    };
    works.then_some(Protection::Working)
}

pub fn shows_text_as_is(element: Node, text: &str) -> bool {
    let Some(tag) = element.child(0).filter(|_| element.kind() == "element") else { return false };
    let name = tag.child(1).and_then(|name| text.get(name.byte_range())).unwrap_or_default().to_ascii_lowercase();
    matches!(name.as_str(), "pre" | "textarea" | "title" | "xmp" | "iframe" | "noembed" | "xsl:text" | "i18n" | "docs")
        || embedded::attribute(tag, "xml:space", text) == Some("preserve")
        || name == "template" && embedded::attribute(tag, "lang", text).is_some_and(|lang| lang != "html")
}

/// In order of their start.
pub fn spans_whose_docs_are_read(layer: &Layer, text: &str) -> Vec<Range<usize>> {
    if layer.language.obligations.contains(&Obligation::RustDoc) {
        rust::items_under_doc_readers(layer, text)
    } else {
        Vec::new()
    }
}

/// Work that a whole paragraph does.
pub fn does_work(tokens: &[Token], lines: &[(usize, &str)], source: &Source, file: &FileFacts) -> bool {
    let (first, text) = (&tokens[0], source.text.as_str());
    let (before, after) = (&text[..first.between_code.start], &text[first.between_code.end..]);
    let any_line = |test: &dyn Fn(&str) -> bool| lines.iter().any(|(_, line)| test(line));
    let single = match lines {
        [(_, line)] => line.trim(),
        _ => "",
    };
    first.language.obligations.iter().any(|obligation| match obligation {
        Obligation::EmptyCatch => is_in_empty_catch(before, after),
        Obligation::StringTag => {
            first.shape == Shape::Block
                && !single.contains(' ')
                && first.place != Place::Alone
                && (after.starts_with('`') || after.starts_with("''"))
        }
        Obligation::JsdocType => first.kind == Kind::Doc && any_line(&has_typed_tag),
        Obligation::PhpdocType => {
            first.kind == Kind::Doc
                && any_line(&|line| {
                    ["@param", "@return", "@throws", "@property", "@method"].iter().any(|tag| line.contains(tag))
                })
        }
        Obligation::ArgumentName => {
            first.shape == Shape::Block
                && single.strip_suffix('=').is_some_and(|name| name.trim().chars().all(is_word_char))
        }
        Obligation::ClosingLabel => {
            let lead = source.lead(first).trim();
            lead.starts_with("#endif")
                || lead.starts_with("#else")
                || lead.starts_with('}') && single.contains("namespace")
        }
        Obligation::DocstringReadAtRunTime => {
            first.shape == Shape::Docstring && file.python.as_ref().is_some_and(|readers| readers.read(first, text))
        }
        Obligation::CgoPreamble => {
            let import = after.strip_prefix("import").unwrap_or(after).trim_start_matches([' ', '(', '\t', '\r', '\n']);
            let gap = &text[tokens[tokens.len() - 1].span.end..first.between_code.end];
            import.starts_with("\"C\"") && !gap.contains("\n\n") && !gap.contains("\n\r\n")
        }
        Obligation::RustDoc => {
            first.kind == Kind::Doc
                && (file.docs_required
                    || any_line(&|line| rust::is_checked_section(line))
                    || rust::has_indented_code(lines))
        }
        Obligation::ScriptPrintsItself => file.prints_itself && first.place == Place::Alone,
        Obligation::MakefilePrintsItself => file.prints_itself,
        Obligation::Migration => file.is_migration || any_line(&opens_migration_step),
        Obligation::NamesConstant => file.names_constants && first.place == Place::Trailing,
        Obligation::FeatureDocs => file.documents_features && text[first.inner.clone()].starts_with(['#', '!']),
        Obligation::CommentBasedHelp => any_line(&|line| {
            line.trim().strip_prefix('.').is_some_and(|keyword| {
                [
                    "synopsis",
                    "description",
                    "parameter",
                    "example",
                    "inputs",
                    "outputs",
                    "notes",
                    "link",
                    "externalhelp",
                ]
                .iter()
                .any(|known| keyword.to_ascii_lowercase().starts_with(known))
            })
        }),
        Obligation::Placeholder => {
            let lead = source.lead(first);
            is_placeholder(single) || lead.rfind("{{") > lead.rfind("}}") || splits_xml_text(first, before, after)
        }
        Obligation::DollarQuoted => file.dollar_quotes.partition_point(|&at| at < first.span.start) % 2 == 1,
        Obligation::EndsBlockScalar => ends_block_scalar(first, source, file),
        Obligation::FileThatHolds(_) => file.holds_sign,
        Obligation::DetachesDocstring => first.place != Place::Trailing && follows_lone_string(first, source),
        Obligation::TaggedDocs => any_line(&opens_with_tag),
        Obligation::ScriptHeader => first.span.start < file.header_end,
        Obligation::DocAttribute => contains(&text[first.between_code.clone()], "(**"),
        Obligation::ContinuedValue => {
            let next_is_indented = !after.is_empty() && text[..first.between_code.end].ends_with(is_gap);
            !source.lead(first).is_empty() || next_is_indented || before.ends_with('\\')
        }
        Obligation::Recipe => source.lead(first).starts_with('\t'),
        _ => false,
    })
}

/// Work that one line of a plain comment does.
pub fn line_does_work(line: &str, token: &Token, source: &Source) -> bool {
    let line = line.trim();
    token.language.obligations.iter().any(|obligation| match obligation {
        Obligation::AnyTag => opens_with_tag(line),
        Obligation::LineNumber => {
            let mut words = line.split_whitespace();
            words.next() == Some("line") && words.next().is_some_and(|number| number.parse::<u64>().is_ok())
        }
        Obligation::FallThrough => is_fall_through(line, &source.text[token.between_code.end..]),
        Obligation::EncodingLine => {
            let names_encoding = line.contains("coding:") || line.contains("coding=");
            names_encoding && (token.line < 2 || token.between_code.start == 0 || line.split_whitespace().count() <= 3)
        }
        Obligation::Template => {
            ["{{", "{%", "<%", "<?", "#{", "@{", "@if", "@end"].iter().any(|tag| line.contains(tag))
        }
        Obligation::PinnedVersion => {
            let version = line.strip_prefix("tag=").unwrap_or(line).trim_start_matches('v');
            let lead = source.lead(token);
            version.starts_with(|c: char| c.is_ascii_digit()) && (lead.contains('@') || lead.contains("rev:"))
        }
        Obligation::ParserDirective => line.split_once('=').is_some_and(|(name, _)| {
            matches!(name.trim().to_ascii_lowercase().as_str(), "syntax" | "escape" | "check")
        }),
        Obligation::DollarQuoted => {
            token.place == Place::Trailing
                && !source.lead(token).ends_with([' ', '\t'])
                && !source.text[token.inner.clone()].starts_with(' ')
        }
        _ => false,
    })
}

fn opens_with_tag(line: &str) -> bool {
    let tag = line.trim_start_matches(['#', '-', '/', ' ', '\t']).strip_prefix('@');
    tag.is_some_and(|name| name.starts_with(char::is_alphabetic))
}

/// A line from which the rest of the comment does work.
pub fn opens_working_passage(line: &str, first: &Token, source: &Source) -> bool {
    first.language.obligations.iter().any(|obligation| match obligation {
        Obligation::ExampleOutput => {
            let lower = crate::text::first_chars(line, 20).to_ascii_lowercase();
            (lower.starts_with("output:") || lower.starts_with("unordered output:"))
                && (source.path.ends_with("_test.go") || contains(&source.text, "func Example"))
        }
        Obligation::DeprecationNotice => line.starts_with("Deprecated:"),
        _ => false,
    })
}

/// `Up`, `==== DOWN ====`, `Down Migration`, in a file whose name does not show that it is one.
fn opens_migration_step(line: &str) -> bool {
    let words: Vec<&str> = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(4).collect();
    let is_step = |word: &&str| ["up", "down", "undo", "rollback"].iter().any(|step| word.eq_ignore_ascii_case(step));
    let names_migration = words.first().is_some_and(|word| word.to_ascii_lowercase().starts_with("migrat"));
    words.len() <= 3 && (words.first().is_some_and(is_step) || names_migration && words.iter().any(is_step))
}

/// The smallest node that holds the last code before the token.
fn node_before<'a>(token: &Token, source: &'a Source) -> Option<Node<'a>> {
    let last_code = token.between_code.start.saturating_sub(1);
    source.layers().first()?.tree.root_node().descendant_for_byte_range(last_code, last_code + 1)
}

/// A string with nothing before it on its line, or only a macro such as `@doc`.
fn follows_lone_string(token: &Token, source: &Source) -> bool {
    let mut outwards = std::iter::successors(node_before(token, source), Node::parent).take(2);
    outwards.find(|node| node.kind().ends_with("string_literal")).is_some_and(|string| {
        let start = string.start_byte();
        let lead = source.text[source.lines.start(source.lines.line_at(start)).min(start)..start].trim();
        lead.is_empty() || lead.contains("@doc")
    })
}

fn ends_block_scalar(token: &Token, source: &Source, file: &FileFacts) -> bool {
    let ends_file = token.between_code.end == source.text.len() && !source.text.ends_with('\n');
    let scalar = || {
        let node = node_before(token, source)?;
        let scalar = if matches!(node.kind(), "|" | ">") { node.parent()? } else { node };
        source.text.get(scalar.byte_range()).filter(|_| scalar.kind() == "block_scalar")
    };
    let keeps_blank_lines = |scalar: &str| scalar.split_whitespace().next().is_some_and(|header| header.contains('+'));
    token.place == Place::Alone
        && (ends_file || file.may_keep_blank_lines)
        && scalar().is_some_and(|scalar| ends_file || keeps_blank_lines(scalar))
}

fn is_in_empty_catch(before: &str, after: &str) -> bool {
    if after.starts_with("end") {
        return before.rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with("rescue"));
    }
    let Some(header) = before.strip_suffix('{').filter(|_| after.starts_with('}')) else { return false };
    let header = header.rsplit(['{', ';']).next().unwrap_or(header);
    let header = header.rsplit('}').next().unwrap_or(header).trim().to_ascii_lowercase();
    find_word(&header, "catch").next().is_some() || header.starts_with("on ")
}

fn is_fall_through(line: &str, after: &str) -> bool {
    let letters: String =
        line.chars().take(120).filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect();
    let says_so = ["fallthr", "fallsthr", "nobreak"].iter().any(|mark| letters.contains(mark));
    let next = after.trim_start_matches(|c: char| c == '}' || c.is_whitespace());
    let before_label = next.starts_with("case") || next.starts_with("default");
    says_so && (before_label || letters.len() <= "intentionallyfallsthrough".len())
        || matches!(letters.as_str(), "nodefault" | "skipdefault")
}

fn has_typed_tag(line: &str) -> bool {
    line.split('@').skip(1).any(|tag| {
        let after_name = tag.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let is_inline_link = tag.starts_with("link");
        let second_word = after_name.split_whitespace().nth(1).unwrap_or("");
        !is_inline_link
            && (after_name.trim_start().starts_with('{')
                || second_word.starts_with('{') && !second_word.starts_with("{@"))
            || ["class", "constructor"].contains(&tag.trim())
    })
}

/// `toc`, `more`, `app-html`, `SLOT_NAME`: one word that is no capitalised heading.
fn is_placeholder(body: &str) -> bool {
    let is_heading = body.starts_with(char::is_uppercase) && body.chars().skip(1).all(char::is_lowercase);
    !body.is_empty() && body.is_ascii() && !body.contains(' ') && !is_heading && body.contains(char::is_alphanumeric)
}

/// XML keeps the whitespace of a text value, so lines cannot be tidied inside one.
fn splits_xml_text(token: &Token, before: &str, after: &str) -> bool {
    token.language.has(Feature::TextKeepsWhitespace)
        && (!before.is_empty() && !before.ends_with('>') || !after.is_empty() && !after.starts_with('<'))
}

fn dollar_quotes(source: &Source) -> Vec<usize> {
    let text = source.text.as_str();
    let (mut quotes, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find('$').map(|at| from + at) {
        from = start + 1;
        let after_tag = text[from..].trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        if after_tag.starts_with('$') {
            let quote = &text[start..text.len() - after_tag.len() + 1];
            let close = text[start + quote.len()..].find(quote).map_or(text.len(), |at| start + 2 * quote.len() + at);
            quotes.extend([start, close]);
            from = close;
        }
    }
    quotes
}
