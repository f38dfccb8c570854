use std::process::ExitCode;

fn main() -> ExitCode {
    comment_judge::cli::main()
}
