//! Running a child under a deadline, in a process group of its own.

#![cfg_attr(not(unix), allow(clippy::drop_non_drop))]

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const MOST_OUTPUT_BYTES: u64 = 16 << 20;
const DRAIN_TIME: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub struct Finished {
    /// `None` when the deadline ended it.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

/// Gives `input` to the child on standard input. Nothing that it started outlives this call.
pub fn run(command: &mut Command, input: &str, deadline: Instant) -> io::Result<Finished> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    group::lead_own(command);
    let mut child = command.spawn()?;
    let watchdog = group::Watchdog::over(&child);
    if let Some(mut stdin) = child.stdin.take() {
        let input = input.to_owned();
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    let (stdout, stderr) = (collect(child.stdout.take()), collect(child.stderr.take()));
    let status = wait_until(&mut child, deadline);
    group::end(&mut child);
    let _ = child.wait();
    drop(watchdog);
    Ok(Finished { status: status?, stdout: drain(&stdout), stderr: drain(&stderr) })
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
    let _ = wait_until(&mut child, Instant::now() + DRAIN_TIME);
    group::end(&mut child);
    let _ = child.wait();
    drop(watchdog);
    answer
}

/// Polls, because a SIGCHLD handler would replace the one of the host whose process we run in.
fn wait_until(child: &mut Child, deadline: Instant) -> io::Result<Option<ExitStatus>> {
    loop {
        let status = child.try_wait()?;
        if status.is_some() || Instant::now() >= deadline {
            return Ok(status);
        }
        std::thread::sleep(Duration::from_millis(4));
    }
}

fn collect(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    if let Some(mut pipe) = pipe {
        std::thread::spawn(move || {
            let (mut buffer, mut total) = ([0; 8192], 0);
            while let Ok(length @ 1..) = pipe.read(&mut buffer) {
                total += length as u64;
                if total <= MOST_OUTPUT_BYTES && sender.send(buffer[..length].to_vec()).is_err() {
                    break;
                }
            }
        });
    }
    receiver
}

/// A daemon that left the group can hold the pipe open for ever, so the wait for its end is bounded.
fn drain(chunks: &Receiver<Vec<u8>>) -> String {
    let until = Instant::now() + DRAIN_TIME;
    let bytes: Vec<u8> =
        std::iter::from_fn(|| chunks.recv_timeout(until.saturating_duration_since(Instant::now())).ok())
            .flatten()
            .collect();
    String::from_utf8_lossy(&bytes).into_owned()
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
