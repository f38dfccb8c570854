//! Writing to the terminal.

use std::io::{IsTerminal, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};

use crate::models::Progress;
use crate::system::failure::{Failure, Result};
use crate::system::paths;
use crate::text::clean_path;
use crate::text::escape::{printable, printable_line};

/// For a command whose output is not a list of findings.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum TextOrJson {
    #[default]
    Text,
    Json,
}

/// Unlike `print!`, stays quiet when the reader has closed the pipe.
pub fn print(text: &str) {
    let _ = std::io::stdout().lock().write_all(text.as_bytes());
}

pub fn print_error(text: &str) {
    let _ = std::io::stderr().lock().write_all(printable(text).as_bytes());
}

pub fn warn<'a>(warnings: impl IntoIterator<Item = &'a String>) {
    warnings.into_iter().for_each(|warning| print_error(&format!("warning: {}\n", printable_line(warning))));
}

/// For what kept a run from being whole.
pub fn print_problems(problems: &[String]) {
    problems.iter().for_each(|problem| print_error(&format!("error: {}\n", printable_line(problem))));
}

pub fn print_lines(lines: impl IntoIterator<Item = String>) {
    print(&lines.into_iter().map(|line| printable_line(&line) + "\n").collect::<String>());
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).map_err(Failure::new)?;
    // JSON may leave these as they are, but a terminal or a CI log would act on them.
    let is_risky = |c: char| c > '~' && crate::text::escape::is_invisible_control(c);
    let json = if json.contains(is_risky) {
        json.chars().map(|c| if is_risky(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() }).collect()
    } else {
        json
    };
    print(&(json.replace("##[", "#\\u0023[") + "\n"));
    Ok(())
}

pub fn wants_colour() -> bool {
    std::io::stdout().is_terminal()
        && paths::variable("NO_COLOR").is_none()
        && paths::variable("TERM").as_deref() != Some("dumb")
}

/// For text that may hold our own colour codes.
pub fn print_styled(text: &str) {
    let mut stream = anstream::AutoStream::always(std::io::stdout().lock());
    let _ = stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
}

/// Turns a path from `root` into one from the working directory.
pub fn path_from_here(root: &Path) -> impl Fn(&str) -> String + use<> {
    let below_root = super::cwd().map(|cwd| paths::relative(root, &cwd)).unwrap_or_default();
    move |path: &str| match pathdiff::diff_paths(path, &below_root) {
        Some(from_here) if Path::new(&below_root).is_relative() => clean_path(&from_here.to_string_lossy()),
        _ => path.to_owned(),
    }
}

/// Patches must stay byte for byte, so only a terminal gets control characters replaced.
pub fn print_diff(diff: &str) {
    if std::io::stdout().is_terminal() { print(&printable(diff)) } else { print(diff) }
}

/// Drawn on standard error, only on a terminal, and gone when dropped.
pub struct TerminalProgress(ProgressBar);

impl TerminalProgress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}");
        Self(ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())))
    }

    /// Runs `talk` with the bar out of its way.
    pub fn suspend<R>(&self, talk: impl FnOnce() -> R) -> R {
        self.0.suspend(talk)
    }
}

impl Progress for TerminalProgress {
    fn start(&self, stage: &'static str, length: usize) {
        self.0.update(|state| {
            state.set_len(length as u64);
            state.set_pos(0);
        });
        self.0.set_message(stage);
    }

    fn advance(&self, done: usize) {
        self.0.inc(done as u64);
    }
}

/// Puts a question to the person at the terminal. Anything but a yes is a no.
pub fn agrees(question: &str) -> bool {
    print_error(&format!("{question} [y/N] "));
    let mut answer = String::new();
    let _ = std::io::stdin().read_line(&mut answer);
    matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}
