//! Findings as a compiler would print them.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use rayon::prelude::*;

use crate::review::finding::Finding;
use crate::text::escape::printable_line;

const LINES_ABOVE: usize = 1;
const LINES_BELOW: usize = 2;
const WORTH_THREADS: usize = 500;

/// `shown_path` gives a finding's path as the reader should see it.
pub fn render(findings: &[Finding], colour: bool, shown_path: &dyn Fn(&str) -> String) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    let paths: Vec<String> = findings.iter().map(|finding| printable_line(&shown_path(&finding.path))).collect();
    let render = |(finding, path): (&Finding, &String)| one(finding, &renderer, path) + "\n\n";
    if findings.len() < WORTH_THREADS {
        findings.iter().zip(&paths).map(render).collect()
    } else {
        findings.par_iter().zip(&paths).map(render).collect()
    }
}

fn one(finding: &Finding, renderer: &Renderer, path: &str) -> String {
    let first = finding.line.saturating_sub(LINES_ABOVE).max(finding.excerpt_line);
    let (mut source, mut marked) = (String::new(), 0..0);
    for (number, line) in (finding.excerpt_line..=finding.end_line + LINES_BELOW)
        .zip(finding.excerpt.split('\n'))
        .filter(|(number, _)| *number >= first)
    {
        let line = printable_line(line);
        if number == finding.line {
            marked.start = source.len() + line.len() - line.trim_start().len();
        }
        source.push_str(&line);
        if (finding.line..=finding.end_line).contains(&number) {
            marked.end = source.len();
        }
        source.push('\n');
    }
    let snippet = Snippet::source(source.trim_end_matches('\n')).path(path).line_start(first).fold(false);
    let (reason, help) = (printable_line(&finding.reason), finding.help.as_deref().map(printable_line));
    let marked = marked.start.min(marked.end)..marked.end.min(source.trim_end_matches('\n').len());
    let group = Level::WARNING
        .with_name(finding.action)
        .primary_title(&reason)
        .element(snippet.annotation(AnnotationKind::Primary.span(marked.start.min(marked.end)..marked.end)));
    let help = help.as_deref().map(|help| Level::HELP.message(help));
    let rule = finding.rule_and_severity().map(|rule| Level::NOTE.with_name("rule").message(rule));
    renderer.render(&[group.elements(help).elements(rule)])
}
