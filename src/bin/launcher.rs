//! The executable that platform packages ship. It runs the command inside the addon beside it,
//! because a second copy of the grammars would double the download.

use std::error::Error;
use std::process::ExitCode;

type Main = unsafe extern "C" fn(args: *const u8, length: usize) -> u8;

fn run() -> Result<u8, Box<dyn Error>> {
    let executable = std::env::current_exe()?.canonicalize()?;
    let mut beside = executable.parent().ok_or("it is in no folder")?.read_dir()?.flatten().map(|entry| entry.path());
    let is_addon = |name: &str| name.starts_with("comment-judge.") && name.ends_with(".node");
    let addon = beside.find(|path| path.file_name().and_then(|name| name.to_str()).is_some_and(is_addon));
    let addon = addon.ok_or_else(|| format!("its addon is not beside {}", executable.display()))?;
    // On musl, a library that is loaded late cannot read the process's arguments by itself.
    let args = std::env::args_os().map(|arg| arg.into_encoded_bytes()).collect::<Vec<_>>().join(&0);
    // SAFETY: the addon is ours and defines this function with this type. It is never unloaded, since its threads outlive the call.
    unsafe {
        let library = std::mem::ManuallyDrop::new(libloading::Library::new(addon)?);
        Ok(library.get::<Main>("comment_judge_main")?(args.as_ptr(), args.len()))
    }
}

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        let message = format!("comment-judge cannot start: {error}; install the package again");
        // Exit 2 from a hook would block the agent's call.
        if std::env::args_os().nth(1).is_some_and(|command| command == "hook") {
            println!("{}", serde_json::json!({"systemMessage": message}));
            return 0;
        }
        eprintln!("error: {message}");
        2
    }))
}
