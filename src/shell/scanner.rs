//! Finds simple commands in one pass, with no tree and no recursion: in text that is broken, huge or deeply nested, in
//! `cmd` scripts, and inside PowerShell pipelines and heredocs.

use super::Dialect;
use super::encoding::unescape;
use super::frame::{CommandFrame, Quoting};
use super::reader::{CommandReader, Redirect};
use super::word::{ShellWord, Stream, WordBuilder};
use crate::text::is_word_char;

pub fn scan(reader: &mut CommandReader, text: &str, input: &Stream) -> Stream {
    let frame = CommandFrame { flowing: input.clone(), ..CommandFrame::default() };
    let mut scanner = CommandScanner { dialect: reader.dialect, reader, text, at: 0, frame, outer: Vec::new() };
    scanner.scan_to_end();
    scanner.end_command(false);
    scanner.frame.output
}

pub fn heredoc(reader: &mut CommandReader, body: &str, literal: bool) -> ShellWord {
    if literal {
        return ShellWord::literal(body);
    }
    let frame = CommandFrame { quote: Quoting::Heredoc, ..CommandFrame::default() };
    let expanded = reader.nested(body.len(), |reader| {
        let mut scanner =
            CommandScanner { dialect: reader.dialect, reader, text: body, at: 0, frame, outer: Vec::new() };
        scanner.scan_to_end();
        Stream::Text(ShellWord::joined(&scanner.frame.word.finish(), "\n"))
    });
    match expanded {
        Stream::Text(text) => text,
        _ => ShellWord::unknown_list(),
    }
}

struct CommandScanner<'a> {
    reader: &'a mut CommandReader,
    dialect: Dialect,
    text: &'a str,
    at: usize,
    frame: CommandFrame,
    outer: Vec<CommandFrame>,
}

impl<'a> CommandScanner<'a> {
    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|letter| self.at += letter.len_utf8())
    }

    fn skip(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.at += if found { expected.len() } else { 0 };
        found
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken = self.rest().split(|letter| !wanted(letter)).next().unwrap_or_default();
        self.at += taken.len();
        taken
    }

    fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, _) = self.rest().split_once(end)?;
        self.at += taken.len() + end.len();
        Some(taken)
    }

    fn scan_to_end(&mut self) {
        while let Some(letter) = self.next() {
            let at_start = self.frame.words.is_empty() && self.frame.word.is_empty();
            if at_start && self.dialect == Dialect::PowerShell && "'\"$(@".contains(letter) {
                let before = self.text.get(..self.at - 1).unwrap_or_default().trim_end();
                let invoked = before.ends_with('.') || (before.ends_with('&') && !before.ends_with("&&"));
                self.frame.is_expression = !invoked;
            }
            if !self.expansion(letter) {
                match self.frame.quote {
                    Quoting::None => self.bare(letter),
                    Quoting::Double if letter == '"' => self.frame.quote = Quoting::None,
                    _ => self.frame.word.push_quoted(letter.encode_utf8(&mut [0; 4])),
                }
            }
        }
        while !self.outer.is_empty() {
            self.close();
        }
    }

    /// Handles what means the same inside and outside double quotes.
    fn expansion(&mut self, letter: char) -> bool {
        let quoted = self.frame.quote != Quoting::None;
        let escapes = if self.frame.quote == Quoting::Double { "$`\\\n\"" } else { "$`\\\n" };
        match (self.dialect, letter) {
            (Dialect::Posix, '\\') if quoted && !self.rest().starts_with(|next| escapes.contains(next)) => {
                return false;
            }
            (Dialect::Posix, '\\') | (Dialect::PowerShell, '`') | (Dialect::Cmd, '^') => {
                if !self.skip("\n") && !self.skip("\r\n") {
                    let escaped = self.next().map(String::from).unwrap_or_default();
                    self.frame.word.push_quoted(&escaped);
                }
            }
            (Dialect::Posix, '`') if self.frame.closer == Some('`') => self.close(),
            (Dialect::Posix, '`') => self.open('`'),
            (Dialect::Posix | Dialect::PowerShell, '$') if self.skip("(") => self.open(')'),
            (Dialect::Posix, '$') if !quoted && self.skip("'") => {
                let text = self.take_until("'").unwrap_or_default();
                self.frame.word.push_quoted(&unescape(text));
            }
            (Dialect::Posix | Dialect::PowerShell, '$') | (Dialect::Cmd, '%') => self.variable(quoted),
            _ => return false,
        }
        true
    }

    fn variable(&mut self, quoted: bool) {
        let (start, posix) = (self.at - 1, self.dialect == Dialect::Posix);
        let braced = self.skip("{");
        let name = self.take_while(|c| is_word_char(c) || (c == ':' && !posix));
        let closed = !braced || self.skip("}");
        if self.dialect == Dialect::Cmd {
            self.skip("%");
        }
        let written = self.text.get(start..self.at).unwrap_or_default();
        let assigned = !posix && self.frame.words.is_empty() && self.rest().trim_start().starts_with('=');
        match self.reader.variable(name).filter(|_| closed && !assigned) {
            Some(values) => {
                if !posix {
                    let _ = self.skip(".FullName") || self.skip(".Name") || self.skip(".Path");
                }
                self.frame.word.push_values(&values, quoted || !posix);
            }
            None => self.frame.word.push_values(&[ShellWord::unknown(written)], true),
        }
    }

    fn bare(&mut self, letter: char) {
        let between_words = self.frame.word.is_empty();
        let powershell = self.dialect == Dialect::PowerShell;
        match letter {
            '\'' if self.dialect != Dialect::Cmd => {
                let text = self.take_until("'").unwrap_or("'");
                self.frame.word.push_quoted(text);
            }
            '"' if self.rest().contains('"') => {
                self.frame.quote = Quoting::Double;
                self.frame.word.push_quoted("");
            }
            '@' if powershell && self.skip("'") => self.here_string("\n'@", true),
            '@' if powershell && self.skip("\"") => self.here_string("\n\"@", false),
            '@' if between_words && self.dialect != Dialect::Posix && self.frame.words.is_empty() => {}
            '@' if powershell && self.rest().starts_with('(') => {}
            '#' if between_words && self.dialect != Dialect::Cmd => drop(self.take_while(|c| c != '\n')),
            '<' if powershell && self.skip("#") => {
                self.at += self.rest().find("#>").map_or(self.rest().len(), |end| end + 2)
            }
            '<' | '>' if self.skip("(") => {
                self.open(')');
                self.frame.is_pipe_file = true;
            }
            '<' | '>' => self.redirection(letter),
            '&' if self.rest().starts_with('>') => self.frame.end_word(),
            '|' => {
                let piped = !self.skip("|");
                self.end_command(piped);
            }
            ';' | '&' => {
                self.reader.reading.has_background_job |= letter == '&';
                self.end_command(false);
            }
            '\n' => {
                self.end_command(false);
                self.at = self.frame.after_heredocs.take().unwrap_or(0).max(self.at);
                self.frame.start = self.at;
            }
            '(' => {
                if powershell && !between_words {
                    self.reader.may_change();
                    self.frame.is_expression = false;
                    self.frame.end_word();
                }
                self.open(')');
            }
            '{' if powershell => {
                self.frame.end_word();
                if self.reader.spend(1) {
                    self.reader.spend(self.frame.flowing.bytes());
                    self.reader.assign("_", self.frame.flowing.items());
                }
                self.open('}');
            }
            _ if self.frame.closer == Some(letter) => self.close(),
            ')' => self.end_command(false),
            ',' if powershell => self.frame.end_word(),
            '=' if powershell && self.frame.is_expression => {
                self.frame.end_word();
                self.frame.words.push(ShellWord::literal("="));
                self.frame.is_expression = false;
            }
            _ if letter.is_whitespace() => self.frame.end_word(),
            _ => self.frame.word.push_bare(letter.encode_utf8(&mut [0; 4])),
        }
    }

    fn here_string(&mut self, end: &str, literal: bool) {
        let body = self.take_until(end).unwrap_or_else(|| self.take_while(|_| true));
        let text = heredoc(self.reader, body.trim_start_matches(['\r', '\n']), literal);
        self.frame.word.push_values(&[text], true);
    }

    fn redirection(&mut self, first: char) {
        let before = self.text.get(..self.at - 1).unwrap_or_default();
        let descriptor = before.strip_suffix(|c: char| c.is_ascii_digit() || c == '*');
        if descriptor.is_some_and(|before| before.ends_with(char::is_whitespace)) {
            self.frame.word = WordBuilder::default();
        }
        self.frame.end_word();
        let operator = format!("{first}{}", self.take_while(|c| "<>&|".contains(c)));
        if operator != "<<" {
            self.frame.operator = Some(operator);
            return;
        }
        self.skip("-");
        self.take_while(|c| c == ' ');
        let written = self.take_while(|c| !c.is_whitespace() && !";&|<>()".contains(c));
        let delimiter = written.replace(['\'', '"', '\\'], "");
        // `1 << 3` in arithmetic opens no heredoc.
        if !delimiter.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return;
        }
        let next_line = || self.rest().find('\n').map_or(self.text.len(), |end| self.at + end + 1);
        let start = self.frame.after_heredocs.unwrap_or_else(next_line);
        let mut lines = self.text.get(start..).unwrap_or_default().split_inclusive('\n');
        let length: usize = lines.clone().take_while(|line| line.trim() != delimiter).map(str::len).sum();
        let last_line = lines.find(|line| line.trim() == delimiter).map_or(0, str::len);
        self.frame.after_heredocs = Some(start + length + last_line);
        let body = self.text.get(start..start + length).unwrap_or_default();
        self.frame.redirects.push(Redirect::Text(heredoc(self.reader, body, written != delimiter)));
    }

    fn open(&mut self, closer: char) {
        let outer_folder = (self.dialect == Dialect::Posix).then(|| self.reader.cwd.clone());
        let inner = CommandFrame { closer: Some(closer), start: self.at, outer_folder, ..CommandFrame::default() };
        self.outer.push(std::mem::replace(&mut self.frame, inner));
    }

    fn close(&mut self) {
        self.end_command(false);
        let Some(outer) = self.outer.pop() else { return };
        let inner = std::mem::replace(&mut self.frame, outer);
        if let Some(folder) = inner.outer_folder {
            self.reader.cwd = folder;
        }
        let quoted = self.frame.quote != Quoting::None;
        let values = if inner.is_pipe_file {
            vec![self.reader.pipe_file(inner.output)]
        } else {
            inner.output.substituted(quoted)
        };
        self.frame.word.push_values(&values, quoted || self.dialect != Dialect::Posix);
        if self.dialect == Dialect::Posix && !quoted && self.rest().trim_start().starts_with('{') {
            self.end_command(false);
        }
    }

    fn end_command(&mut self, piped: bool) {
        let source = self.text.get(self.frame.start..self.at).unwrap_or_default();
        self.frame.start = self.at;
        self.frame.end_command(self.reader, source.strip_suffix([';', '&', '|', ')']).unwrap_or(source), piped);
    }
}
