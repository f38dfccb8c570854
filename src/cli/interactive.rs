//! `--interactive`: a person decides on each finding with one key.

use std::collections::HashMap;
use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use console::{Key, Term};

use super::output::{path_from_here, print_styled, wants_colour};
use crate::engine::{Caution, FileReview, Finding, Picks, Review};
use crate::features::changes::keep;
use crate::fix::Refusal;
use crate::project::Project;
use crate::report::{self, Report};
use crate::rules::{Remedy, Rule};
use crate::syntax::{Documents, Source};
use crate::system::editor;
use crate::system::failure::{Failure, Result};
use crate::text::escape::printable_line;

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Apply,
    Skip,
    Keep,
    Edit,
    Remove,
    ApplyRule,
    SkipRule,
    Quit,
}

const KEYS: &[(char, Answer, &str)] = &[
    ('y', Answer::Apply, "apply this fix"),
    ('n', Answer::Skip, "skip it"),
    ('k', Answer::Keep, "keep the comment for good, in .comment-judge.keep"),
    ('e', Answer::Edit, "edit the comment's words; leave none to remove it"),
    ('r', Answer::Remove, "remove the comment"),
    ('a', Answer::ApplyRule, "apply this fix, and each later one of this rule that --fix would write"),
    ('d', Answer::SkipRule, "skip this and all later findings of this rule"),
    ('q', Answer::Quit, "quit, and write what is chosen so far"),
];

pub fn require_terminal() -> Result<()> {
    if std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        return Ok(());
    }
    Err(Failure::new("--interactive needs a terminal").help("use --diff to see the fixes, and --fix to write them"))
}

/// Leaves `review` with the person's fixes as its chosen ones. No source file is written yet.
pub fn choose(project: &Project, documents: &Documents, review: &mut Review, only_errors: bool) {
    review.sort_all_into_files();
    let is_asked = |finding: &Finding| !only_errors || finding.is_error();
    let total = review.findings().filter(|finding| is_asked(finding)).count();
    let mut dialogue =
        Dialogue { project, total, passed: 0, by_rule: HashMap::new(), has_quit: false, signalled: catch_signals() };
    for (index, file) in review.files.iter_mut().enumerate().filter(|(_, file)| !file.findings.is_empty()) {
        let document = (!dialogue.has_quit).then(|| documents.get(index));
        let is_unchanged = document.as_ref().is_some_and(|document| file.is_of(&document.after));
        match document.as_ref().filter(|_| is_unchanged).and_then(|document| document.new_source().ok()) {
            Some(source) => *file = dialogue.on_file(source, file, &is_asked),
            None => file.splices.clear(),
        }
    }
    say("");
}

/// A signal then only breaks off the wait for a key, so that what was chosen is still written.
fn catch_signals() -> Arc<AtomicBool> {
    let signalled = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&signalled));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        let _ = signal_hook::flag::register(signal, Arc::clone(&signalled));
    }
    signalled
}

fn say(line: &str) {
    print_styled(&(printable_line(line) + "\n"));
}

struct Dialogue<'a> {
    project: &'a Project,
    total: usize,
    passed: usize,
    by_rule: HashMap<Rule, Answer>,
    has_quit: bool,
    signalled: Arc<AtomicBool>,
}

impl Dialogue<'_> {
    fn on_file(&mut self, source: &Source, file: &FileReview, is_asked: &dyn Fn(&Finding) -> bool) -> FileReview {
        let (mut picks, mut kept) = (Picks::new(source, file), Vec::new());
        for choice in picks.choices() {
            let findings = Vec::from_iter(choice.iter().map(|&index| &file.findings[index]));
            let asked = findings.iter().filter(|finding| is_asked(finding)).count();
            let all_are = |answer| findings.iter().all(|finding| self.by_rule.get(&finding.rule) == Some(&answer));
            let is_settled = self.has_quit
                || asked == 0
                || all_are(Answer::SkipRule)
                || all_are(Answer::ApplyRule)
                    && findings.iter().all(|finding| finding.will_be_fixed())
                    && picks.accept(&choice).is_ok();
            if !is_settled && self.decide(&mut picks, &choice, &findings) == Answer::Keep {
                kept.extend(choice);
            }
            self.passed += asked;
        }
        picks.into_review(&kept)
    }

    /// Asks until an answer can be carried out.
    fn decide(&mut self, picks: &mut Picks, choice: &[usize], findings: &[&Finding]) -> Answer {
        self.show(findings);
        let comments = Vec::from_iter(choice.iter().filter_map(|&index| picks.comment_of(index)));
        let (first, has_comments) = (findings[0], comments.len() == choice.len());
        let has_proposal = has_comments && (first.remedy == Remedy::Remove || first.wording().is_some());
        let is_offered = |answer| match answer {
            Answer::Apply | Answer::ApplyRule => has_proposal,
            Answer::Keep => has_comments && first.rule.yields_to_keep(),
            Answer::Edit => has_comments && choice.len() == 1,
            Answer::Remove => has_comments && first.remedy != Remedy::Remove,
            Answer::Skip | Answer::SkipRule | Answer::Quit => true,
        };
        let question = match choice.len() {
            1 if !has_proposal => "No fix is proposed. What now".to_owned(),
            1 if first.remedy == Remedy::Remove => "Remove this comment".to_owned(),
            1 => "Rewrite this comment".to_owned(),
            count => format!("These belong together. Remove all {count}"),
        };
        let mut draft = first.wording().or(comments.first().map(|comment| &*comment.body)).unwrap_or("").to_owned();
        loop {
            let answer = self.read_answer(&question, &is_offered);
            let not_applied = |refusal: Refusal| Failure::new(format!("Not applied, because {refusal}."));
            let done = match answer {
                Answer::Apply | Answer::ApplyRule => picks.accept(choice).map_err(not_applied),
                Answer::Remove => picks.reword(choice[0], "").map_err(not_applied),
                Answer::Keep => keep::record(self.project, &comments).map(|said| print_styled(&said)),
                Answer::Edit => editor::edit(&draft).and_then(|words| {
                    draft = words;
                    match draft == comments[0].body.trim() {
                        true => Err(Failure::new("The words are unchanged.")),
                        false => picks.reword(choice[0], &draft).map_err(not_applied),
                    }
                }),
                Answer::Skip | Answer::SkipRule | Answer::Quit => Ok(()),
            };
            if let Err(failure) = done {
                say(&failure.one_line());
                continue;
            }
            if matches!(answer, Answer::ApplyRule | Answer::SkipRule) {
                self.by_rule.extend(findings.iter().map(|finding| (finding.rule, answer)));
            }
            self.has_quit = answer == Answer::Quit;
            return answer;
        }
    }

    /// A set would not fit the screen, so only its first comment is shown in its code.
    fn show(&self, findings: &[&Finding]) {
        let report = Report { findings: findings[..1].to_vec(), is_after_fixing: false };
        let shown_path = path_from_here(&self.project.root);
        print_styled(&format!("\n{}", report::text::render(&report, wants_colour(), &shown_path)));
        for Finding { at, caution, .. } in &findings[1..] {
            let worded = at.comment.lines().filter(|line| line.contains(char::is_alphanumeric));
            say(&format!("and line {}: {}", at.line, Vec::from_iter(worded.map(str::trim)).join(" ")));
            if let Some(caution) = caution.as_ref().filter(|caution| !matches!(caution, Caution::Set(_))) {
                say(&format!("  unsafe, because {caution}"));
            }
        }
    }

    fn read_answer(&self, question: &str, is_offered: &dyn Fn(Answer) -> bool) -> Answer {
        let offered = Vec::from_iter(KEYS.iter().filter(|(_, answer, _)| is_offered(*answer)));
        let keys = String::from_iter(offered.iter().map(|(key, ..)| format!("{key},")));
        while !self.signalled.load(Ordering::Relaxed) {
            print_styled(&format!("({}/{}) {question} [{keys}?]? ", self.passed + 1, self.total));
            let pressed = match Term::stdout().read_key_raw() {
                Ok(Key::CtrlC | Key::Char('\u{4}')) | Err(_) => break,
                Ok(Key::Char(key)) => key.to_ascii_lowercase(),
                Ok(_) => '?',
            };
            say(&pressed.to_string());
            match offered.iter().find(|(key, ..)| *key == pressed) {
                Some((_, answer, _)) => return *answer,
                None => offered.iter().for_each(|(key, _, meaning)| say(&format!("{key} - {meaning}"))),
            }
        }
        say("");
        Answer::Quit
    }
}
