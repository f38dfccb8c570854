//! The simple command that the scanner is in the middle of.

use std::mem::take;

use super::Dialect;
use super::location::ShellPath;
use super::programs::{is_windows_command, run_redirected};
use super::reader::{CommandReader, Redirect, SimpleCommand};
use super::word::{ShellWord, Stream, WordBuilder, listed};
use crate::text::is_word_char;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Quoting {
    #[default]
    None,
    Double,
    Heredoc,
}

/// The command being read at one level of brackets.
#[derive(Default)]
pub struct CommandFrame {
    pub closer: Option<char>,
    pub quote: Quoting,
    pub start: usize,
    pub word: WordBuilder,
    pub words: Vec<ShellWord>,
    pub operator: Option<String>,
    pub redirects: Vec<Redirect>,
    /// In PowerShell, it begins with a string, a variable or a bracket, and so is a value.
    pub is_expression: bool,
    /// Where the next line starts once the heredocs of this one are skipped.
    pub after_heredocs: Option<usize>,
    /// The folder to go back to when a subshell ends.
    pub outer_folder: Option<ShellPath>,
    /// Opened by `<(`, so that its output is a file.
    pub is_pipe_file: bool,
    pub flowing: Stream,
    pub output: Stream,
}

impl CommandFrame {
    pub fn end_word(&mut self) {
        for word in take(&mut self.word).finish() {
            match self.operator.take() {
                Some(operator) => self.redirects.extend(Redirect::parse(&operator, word)),
                None => self.words.push(word),
            }
        }
    }

    pub fn end_command(&mut self, reader: &mut CommandReader, source: &str, piped: bool) {
        self.end_word();
        let (mut words, redirects) = (take(&mut self.words), take(&mut self.redirects));
        if words.is_empty() && redirects.is_empty() {
            return;
        }
        let input = take(&mut self.flowing);
        let assigned = Self::take_assignments(reader, &mut words);
        let output = if take(&mut self.is_expression) || (assigned.is_some() && assigns_value(source)) {
            let value =
                if words.len() == 1 { Stream::Text(ShellWord::joined(&words, "")) } else { Stream::Paths(words) };
            reader.quote(source);
            reader.redirect_output(&redirects, value)
        } else if reader.dialect == Dialect::Posix
            && words.first().is_some_and(|name| is_windows_command(&name.text, source))
        {
            reader.script(source, Dialect::PowerShell, &input)
        } else {
            run_redirected(reader, SimpleCommand { source, words, redirects }, &input)
        };
        if let Some(name) = assigned {
            reader.assign(&name, output.clone().substituted(true));
        }
        *(if piped { &mut self.flowing } else { &mut self.output }) = output;
    }

    /// In PowerShell, one of them may take the command's output, and that variable is returned.
    fn take_assignments(reader: &mut CommandReader, words: &mut Vec<ShellWord>) -> Option<String> {
        if reader.dialect == Dialect::PowerShell {
            let name = match words.as_slice() {
                [name, equals, ..] if equals.text == "=" => name.text.trim_start_matches('$').to_lowercase(),
                _ => return None,
            };
            if name.contains(['.', '[', ':']) || !words.first().is_some_and(|name| name.unresolved) {
                reader.may_change();
            }
            words.drain(..2);
            return Some(name);
        }
        let mut taken = 0;
        for word in words.iter() {
            match word.text.split_once('=').filter(|(name, _)| name.chars().all(is_word_char)) {
                Some((name, value)) => {
                    reader.export(name);
                    reader.assign(name, vec![word.with_text(value)]);
                }
                None if listed("export local readonly if then elif else while until do ! {", &word.text) => {}
                None => break,
            }
            taken += 1;
        }
        words.drain(..taken);
        if let [keyword, name, _, values @ ..] = words.as_slice()
            && keyword.text == "for"
        {
            reader.assign(&name.text, values.to_vec());
        }
        None
    }
}

fn assigns_value(source: &str) -> bool {
    source.split_once('=').is_some_and(|(_, value)| value.trim_start().starts_with(['\'', '"', '$', '@', '(']))
}
