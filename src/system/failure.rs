//! The error that people read: a cause, and the way out.

use std::fmt::Display;
use std::path::Path;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}{}", help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default())]
pub struct Failure {
    pub cause: String,
    pub help: Option<String>,
}

pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    pub fn new(cause: impl Display) -> Self {
        Self { cause: cause.to_string(), help: None }
    }

    /// Reads "cannot `verb` `path`: `error`".
    pub fn file(verb: &str, path: &Path, error: impl Display) -> Self {
        Self::new(format!("cannot {verb} {}: {error}", path.display()))
    }

    #[must_use]
    pub fn help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    pub fn one_line(&self) -> String {
        match &self.help {
            Some(help) => format!("{}; {help}", self.cause),
            None => self.cause.clone(),
        }
    }
}
