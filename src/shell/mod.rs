//! Reads shell commands as text and says what they would do. Nothing here runs one.
//!
//! `bash` and `powershell` walk a syntax tree, `scanner` reads what has none, and each hands its simple commands to
//! `programs`. `loss` decides which files are hard to get back.

mod args;
mod bash;
mod bash_words;
mod effects;
mod encoding;
mod frame;
mod location;
mod loss;
mod powershell;
mod programs;
mod reader;
mod reading;
mod scanner;
#[cfg(test)]
mod tests;
mod tree;
mod word;

use std::path::Path;

pub use programs::only_shows_the_guard;
pub use reading::{Access, Danger, FileEffect, Recorded, ShellPatch, ShellReading, Spelling, WrittenText};

use self::reader::CommandReader;
use self::word::Stream;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Posix,
    PowerShell,
    Cmd,
}

/// Where the command would run. Every path is absolute.
#[derive(Clone, Copy, Debug)]
pub struct StartingPoint<'a> {
    pub cwd: &'a Path,
    pub project: &'a Path,
    pub home: Option<&'a Path>,
}

/// Takes any text. A command that expands or nests beyond what can be checked is reported as a danger.
pub fn read(command: &str, dialect: Dialect, place: &StartingPoint) -> ShellReading {
    CommandReader::new(place, command.len(), walk).read(command, dialect)
}

fn walk(reader: &mut CommandReader, script: &str, input: &Stream) -> Stream {
    let from_tree = match reader.dialect {
        Dialect::Posix => bash::walk(reader, script, input),
        Dialect::PowerShell => powershell::walk(reader, script, input),
        Dialect::Cmd => None,
    };
    from_tree.unwrap_or_else(|| {
        reader.may_change();
        scanner::scan(reader, script, input)
    })
}
