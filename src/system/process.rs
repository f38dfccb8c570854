//! Running a child under a deadline, in a process group of its own.

#![cfg_attr(not(unix), allow(clippy::drop_non_drop))]

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const MAX_OUTPUT_BYTES: u64 = 16 << 20;
const DRAIN_TIME: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub struct Finished<Output = String> {
    /// `None` when the deadline ended it.
    pub status: Option<ExitStatus>,
    pub stdout: Output,
    pub stderr: String,
}

impl<Output> Finished<Output> {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

/// Gives `input` to the child on standard input. Nothing that it started outlives this call.
pub fn run(command: &mut Command, input: &str, deadline: Instant) -> io::Result<Finished> {
    let Finished { status, stdout, stderr } = run_for_bytes(command, input, Some(deadline))?;
    Ok(Finished { status, stdout: String::from_utf8_lossy(&stdout).into_owned(), stderr })
}

/// Without a deadline, the child stays in our group, where it can ask for a password, and may print any amount.
pub fn run_for_bytes(command: &mut Command, input: &str, deadline: Option<Instant>) -> io::Result<Finished<Vec<u8>>> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    if deadline.is_some() {
        group::lead_own(command);
    }
    let mut child = command.spawn()?;
    let watchdog = deadline.map(|_| group::Watchdog::over(&child));
    if let Some(mut stdin) = child.stdin.take().filter(|_| !input.is_empty()) {
        let input = input.to_owned();
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    let (status, stdout, stderr) = if let Some(deadline) = deadline {
        let (stdout, stderr) = (collect(child.stdout.take()), collect(child.stderr.take()));
        let status = end_by(&mut child, deadline);
        drop(watchdog);
        (status?, drain(&stdout), drain(&stderr))
    } else {
        let output = child.wait_with_output()?;
        (Some(output.status), output.stdout, output.stderr)
    };
    Ok(Finished { status, stdout, stderr: String::from_utf8_lossy(&stderr).into_owned() })
}

/// The first line of output that `read` takes, from a server that would stop at the end of its input.
pub fn ask<T>(command: &mut Command, input: &str, deadline: Instant, read: impl Fn(&str) -> Option<T>) -> Option<T> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    group::lead_own(command);
    let mut child = command.spawn().ok()?;
    let watchdog = group::Watchdog::over(&child);
    let chunks = collect(child.stdout.take());
    let mut output = Vec::new();
    let answer = child.stdin.as_mut().and_then(|stdin| stdin.write_all(input.as_bytes()).ok()).and_then(|()| {
        loop {
            output.extend(chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()?);
            if let Some(answer) = String::from_utf8_lossy(&output).lines().find_map(&read) {
                return Some(answer);
            }
        }
    });
    drop(child.stdin.take());
    let _ = end_by(&mut child, Instant::now() + DRAIN_TIME);
    drop(watchdog);
    answer
}

/// Waits for the child until `deadline`, and then ends its group.
fn end_by(child: &mut Child, deadline: Instant) -> io::Result<Option<ExitStatus>> {
    // A SIGCHLD handler would replace the one of the host whose process we run in.
    while matches!(child.try_wait(), Ok(None)) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(4));
    }
    let status = child.try_wait();
    group::end(child);
    let _ = child.wait();
    status
}

fn collect(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    if let Some(mut pipe) = pipe {
        std::thread::spawn(move || {
            let (mut buffer, mut total) = ([0; 8192], 0);
            while let Ok(length @ 1..) = pipe.read(&mut buffer) {
                total += length as u64;
                if total <= MAX_OUTPUT_BYTES && sender.send(buffer[..length].to_vec()).is_err() {
                    break;
                }
            }
        });
    }
    receiver
}

/// A daemon that left the group can hold the pipe open for ever, so the wait for its end is bounded.
fn drain(chunks: &Receiver<Vec<u8>>) -> Vec<u8> {
    let until = Instant::now() + DRAIN_TIME;
    std::iter::from_fn(|| chunks.recv_timeout(until.saturating_duration_since(Instant::now())).ok()).flatten().collect()
}

#[cfg(unix)]
mod group {
    use std::os::unix::process::CommandExt;

    use super::{Child, Command, Stdio};

    pub fn lead_own(command: &mut Command) {
        command.process_group(0);
    }

    pub fn end(child: &mut Child) {
        if let Ok(group) = i32::try_from(child.id()) {
            // SAFETY: killpg takes no pointers, and the group is the one that `lead_own` made for this child.
            unsafe { libc::killpg(group, libc::SIGKILL) };
        }
    }

    /// Ends the child's group if we are killed first, which closes the pipe that the watchdog reads.
    pub struct Watchdog(Option<Child>);

    impl Watchdog {
        pub fn over(child: &Child) -> Self {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", "read _; kill -s KILL -- \"-$0\"", &child.id().to_string()]);
            Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn().ok())
        }
    }

    impl Drop for Watchdog {
        fn drop(&mut self) {
            if let Some(shell) = &mut self.0 {
                let _ = shell.kill();
                let _ = shell.wait();
            }
        }
    }
}

#[cfg(not(unix))]
mod group {
    use super::{Child, Command, Stdio};

    pub fn lead_own(_: &mut Command) {}

    pub fn end(child: &mut Child) {
        if matches!(child.try_wait(), Ok(None)) {
            let mut taskkill = Command::new("taskkill");
            taskkill.args(["/T", "/F", "/PID", &child.id().to_string()]);
            let _ = taskkill.stdout(Stdio::null()).stderr(Stdio::null()).status();
            let _ = child.kill();
        }
    }

    pub struct Watchdog;

    impl Watchdog {
        pub fn over(_: &Child) -> Self {
            Self
        }
    }
}
