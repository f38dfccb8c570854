use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(comment_judge::cli::main(std::env::args_os().collect()))
}
