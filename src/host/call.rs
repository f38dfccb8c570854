//! A tool call in its situation, with what it would do worked out once for all jobs.

use std::path::Path;
use std::sync::OnceLock;

use super::{Confirmation, Situation};
use crate::edit::{Action, Edit, ToolCall, Touch};
use crate::shell::{self, Access, FileEffect, Place, Reading};
use crate::store::places;

pub struct Call<'a> {
    pub tool: &'a ToolCall,
    pub confirmation: Confirmation<'a>,
    situation: &'a Situation<'a>,
    shell: OnceLock<Option<Reading>>,
    effects: OnceLock<Vec<FileEffect>>,
}

impl<'a> Call<'a> {
    pub fn new(situation: &'a Situation<'a>, tool: &'a ToolCall) -> Self {
        Self {
            tool,
            confirmation: Confirmation::new(situation, tool),
            situation,
            shell: OnceLock::new(),
            effects: OnceLock::new(),
        }
    }

    /// `None` unless it is a shell command.
    pub fn shell(&self) -> Option<&Reading> {
        let read = || {
            let Action::Shell { command, dialect, folder } = &self.tool.action else { return None };
            let (cwd, home) = (self.situation.absolute(folder.as_deref().unwrap_or(".")), places::home());
            Some(shell::read(
                command,
                *dialect,
                &Place { cwd: &cwd, project: &self.situation.root, home: home.as_deref() },
            ))
        };
        self.shell.get_or_init(read).as_ref()
    }

    /// The patch that it is, or those in its shell command.
    pub fn patches(&self) -> Vec<&str> {
        match (&self.tool.action, self.shell()) {
            (Action::Edit(Edit::Patch { text }), _) => vec![text],
            (_, Some(reading)) => reading.patches.iter().map(|patch| patch.text.as_str()).collect(),
            _ => Vec::new(),
        }
    }

    /// Every file that it reads or changes, as far as its text shows.
    pub fn effects(&self) -> &[FileEffect] {
        self.effects.get_or_init(|| match (&self.tool.action, self.shell()) {
            (Action::Edit(edit), _) => self.effects_of(edit, &self.situation.cwd),
            (Action::Read { path }, _) => vec![effect(Access::Read, &self.situation.absolute(path))],
            (_, Some(reading)) => {
                let patched = reading
                    .patches
                    .iter()
                    .flat_map(|patch| self.effects_of(&Edit::Patch { text: patch.text.clone() }, &patch.cwd));
                reading.files.iter().cloned().chain(patched).collect()
            }
            _ => Vec::new(),
        })
    }

    fn effects_of(&self, edit: &Edit, cwd: &Path) -> Vec<FileEffect> {
        let of = |(path, touch): (String, Touch)| {
            let access = match touch {
                Touch::Write | Touch::Change => Access::Write,
                Touch::Delete => Access::Delete,
                Touch::MoveFrom => Access::MoveFrom,
                Touch::MoveTo => Access::MoveTo,
            };
            effect(
                access,
                &if cwd == self.situation.cwd { self.situation.absolute(&path) } else { places::absolute(cwd, path) },
            )
        };
        edit.touches(self.situation.host.kind()).into_iter().map(of).collect()
    }
}

fn effect(access: Access, path: &Path) -> FileEffect {
    FileEffect { access, path: path.to_owned(), glob: false, recursive: false, unresolved: false }
}
