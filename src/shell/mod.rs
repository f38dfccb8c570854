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
pub use reading::{Access, Danger, FileEffect, Patch, Reading, Spelling};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Posix,
    PowerShell,
}

/// Where the command would run. Every path is absolute.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub cwd: &'a Path,
    pub project: &'a Path,
    pub home: Option<&'a Path>,
}

/// Takes any text. A command that expands or nests beyond what can be checked is reported as a danger.
pub fn read(command: &str, dialect: Dialect, place: &Place) -> Reading {
    let syntax = match dialect {
        Dialect::Posix => reader::Syntax::Posix,
        Dialect::PowerShell => reader::Syntax::PowerShell,
    };
    reader::CommandReader::new(place, command.len()).read(command, syntax)
}
