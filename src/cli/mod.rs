//! The command line: one file a command.

mod bench;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::failure::Result;

/// Keeps, removes or rewrites the comments that a change adds.
#[derive(Parser)]
#[command(name = "comment-judge", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Bench(bench::Args),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Clean = 0,
    Findings = 1,
    Failed = 2,
}

pub fn main() -> ExitCode {
    let exit = run(Cli::parse().command).unwrap_or_else(|failure| {
        print_error(&format!("error: {failure}\n"));
        Exit::Failed
    });
    ExitCode::from(exit as u8)
}

fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Bench(args) => bench::run(args),
    }
}

/// Unlike `print!`, stays quiet when the reader has closed the pipe.
fn print(text: &str) {
    let _ = std::io::stdout().lock().write_all(text.as_bytes());
}

fn print_error(text: &str) {
    let _ = std::io::stderr().lock().write_all(text.as_bytes());
}
