//! Where `tracing` events go. They say why a file or a comment was skipped, and what was judged.

use std::io::{self, Write};
use std::path::Path;

use tracing::{Dispatch, Level, Metadata};
use tracing_subscriber::fmt::MakeWriter;

use super::capped_log::CappedLog;
use super::{files, paths};
use crate::text::escape::printable_line;

/// `1` for standard error, or the path of a file.
const VARIABLE: &str = "COMMENT_JUDGE_TRACE";
const MAX_FILE_BYTES: u64 = 4 << 20;

fn requested() -> Option<String> {
    paths::variable(VARIABLE).filter(|value| !["0", "false", "off"].contains(&value.as_str()))
}

/// Traces this whole process to standard error, if the flag or the variable asks for that.
pub fn start(verbose: bool) {
    if verbose || requested().is_some() {
        let to_stderr = |_, line: &str| drop(writeln!(io::stderr(), "trace: {line}"));
        let _ = tracing::dispatcher::set_global_default(dispatch(verbose, to_stderr));
    }
}

/// Hands each event to `log` as one line, or to the file that the variable names. Details are left out unless asked for.
pub fn dispatch(verbose: bool, log: impl Fn(Level, &str) + Send + Sync + 'static) -> Dispatch {
    let requested = requested();
    let level = if verbose || requested.is_some() { Level::DEBUG } else { Level::INFO };
    let file = requested.filter(|value| value.contains(['/', '\\', '.'])).map(|path| paths::expand_home(&path));
    let sink = Sink(Box::new(move |level, line| match &file {
        Some(file) if !verbose => drop(files::append_lines(file, &stamped(level, line))),
        _ => log(level, line),
    }));
    let format = tracing_subscriber::fmt().without_time().with_level(false).with_target(false);
    format.with_max_level(level).with_writer(sink).into()
}

/// For a log of our own, which drops its oldest lines as it grows.
pub fn append_to(file: &Path, level: Level, line: &str) {
    let _ = CappedLog { path: file.to_owned(), max_bytes: MAX_FILE_BYTES }.append(&stamped(level, line));
}

fn stamped(level: Level, line: &str) -> String {
    format!("{} {level} {line}\n", super::now())
}

type Log = dyn Fn(Level, &str) + Send + Sync;

struct Sink(Box<Log>);

struct EventWriter<'a>(&'a Log, Level);

impl<'a> MakeWriter<'a> for Sink {
    type Writer = EventWriter<'a>;

    fn make_writer(&'a self) -> Self::Writer {
        EventWriter(&*self.0, Level::INFO)
    }

    fn make_writer_for(&'a self, event: &Metadata) -> Self::Writer {
        EventWriter(&*self.0, *event.level())
    }
}

/// The formatter writes each event whole, in one call.
impl Write for EventWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.0)(self.1, &printable_line(String::from_utf8_lossy(bytes).trim()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
