//! A simple command as one line for a user's pattern, without the text that is only a message.

use super::git::GLOBAL_VALUED;
use crate::shell::Spelling;
use crate::shell::args::Arguments;
use crate::shell::word::{ShellWord, listed};

const LEFT_OUT: &str = "…";
const TAKE_MESSAGES: &str = "git gh glab hg jj svn";
const MESSAGE_FLAGS: &str = "--message --title --body --notes --description";
/// What is quoted for these is a command too.
const DATABASE_CLIENTS: &str = "psql mysql mariadb sqlite3 duckdb sqlcmd clickhouse-client mongo mongosh redis-cli";

/// With the program by its `name`, by the path that it was given, and for git also without the options before its subcommand.
pub fn spellings(name: &str, program: &ShellWord, arguments: &[ShellWord]) -> Vec<Spelling> {
    let spell = |program: &str, arguments: &[ShellWord]| Spelling {
        line: line(program, name, arguments),
        only_prints: listed("echo printf write-host write-output", name),
    };
    let mut spellings = vec![spell(name, arguments)];
    if program.text.contains(['/', '\\']) {
        spellings.push(spell(&program.text, arguments));
    }
    if name == "git" && arguments.first().is_some_and(|first| first.text.starts_with('-')) {
        spellings.push(spell(name, &Arguments::leading(arguments, GLOBAL_VALUED).operands));
    }
    spellings
}

fn line(program: &str, name: &str, arguments: &[ShellWord]) -> String {
    let mut line = program.to_owned();
    let (mut takes_messages, mut is_message) = (listed(TAKE_MESSAGES, name), false);
    for argument in arguments {
        let text = argument.text.as_str();
        let is_prose = text.contains(char::is_whitespace) && !listed(DATABASE_CLIENTS, name);
        let flag = if takes_messages && !is_message { message_flag(text) } else { None };
        line.push(' ');
        match (flag, text.split_once('=')) {
            (Some(flag), _) if flag != text => line.extend([flag, LEFT_OUT]),
            (None, _) if is_message => line.push_str(LEFT_OUT),
            (None, Some((name, _))) if is_prose && is_long_flag(name) => line.extend([name, "=", LEFT_OUT]),
            _ if is_prose => line.push_str(LEFT_OUT),
            _ => line.push_str(text),
        }
        is_message = flag == Some(text);
        // A wrapper such as `sudo` has the program among its arguments.
        takes_messages |= listed(TAKE_MESSAGES, text);
    }
    line
}

/// The start of `argument`, if that announces a message: `-m`, `-am`, `--body` or `--body=`.
fn message_flag(argument: &str) -> Option<&str> {
    let long = argument.split_inclusive('=').next()?;
    if listed(MESSAGE_FLAGS, long.trim_end_matches('=')) {
        return Some(long);
    }
    let short = &argument[..=argument.find('m')?];
    if short.strip_prefix('-')?.bytes().all(|letter| letter.is_ascii_alphabetic()) { Some(short) } else { None }
}

fn is_long_flag(text: &str) -> bool {
    text.starts_with("--") && !text.contains(char::is_whitespace)
}
