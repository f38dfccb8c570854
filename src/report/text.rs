//! Findings as a compiler would print them.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::Report;
use crate::engine::Finding;
use crate::system::threads;
use crate::text::escape::printable_line;

const LINES_ABOVE: usize = 1;
const LINES_BELOW: usize = 2;
const WORTH_THREADS: usize = 500;

/// `shown_path` gives a finding's path as the reader should see it.
pub fn render(report: &Report, colour: bool, shown_path: &(dyn Fn(&str) -> String + Sync)) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    let render = |finding: &&Finding| {
        one(finding, &report.help(finding), &renderer, &printable_line(&shown_path(&finding.at.path))) + "\n\n"
    };
    threads::map(&report.findings, WORTH_THREADS, render).concat()
}

fn one(finding: &Finding, help: &str, renderer: &Renderer, path: &str) -> String {
    let first = finding.at.line.saturating_sub(LINES_ABOVE).max(finding.at.excerpt_line);
    let (mut source, mut marked) = (String::new(), 0..0);
    for (number, line) in (finding.at.excerpt_line..=finding.at.end_line + LINES_BELOW)
        .zip(finding.at.excerpt.split('\n'))
        .filter(|(number, _)| *number >= first)
    {
        let line = printable_line(line);
        if number == finding.at.line {
            marked.start = source.len() + line.len() - line.trim_start().len();
        }
        source.push_str(&line);
        if (finding.at.line..=finding.at.end_line).contains(&number) {
            marked.end = source.len();
        }
        source.push('\n');
    }
    let snippet = Snippet::source(source.trim_end_matches('\n')).path(path).line_start(first).fold(false);
    let (reason, help) = (printable_line(&finding.message), with_before_and_after(finding, help));
    let marked = marked.start.min(marked.end)..marked.end.min(source.trim_end_matches('\n').len());
    let group = if finding.is_error() { Level::ERROR } else { Level::WARNING }
        .with_name(finding.remedy.to_string())
        .primary_title(&reason)
        .element(snippet.annotation(AnnotationKind::Primary.span(marked.start.min(marked.end)..marked.end)));
    let rule = Level::NOTE.with_name("rule").message(super::rule_and_severity(finding));
    renderer.render(&[group.element(Level::HELP.message(help)).element(rule)])
}

fn with_before_and_after(finding: &Finding, help: &str) -> String {
    let lead = finding.wording().and_then(|wording| help.strip_suffix(wording));
    let Some((lead, after)) = lead.zip(finding.rewritten()) else { return printable_line(help) };
    let marked = |sign: char, comment: &str| {
        String::from_iter(comment.lines().map(|line| format!("\n{sign} {}", printable_line(line.trim_start()))))
    };
    printable_line(lead.trim_end()) + &marked('-', &finding.at.comment) + &marked('+', after)
}
