//! A tool call in its session, with what it would do worked out once for all stages.

use std::path::Path;
use std::sync::OnceLock;

use super::{Capability, Confirmation, SessionContext, other_tools};
use crate::agent::{ToolAction, ToolCall};
use crate::edit::{Edit, Touch};
use crate::shell::{self, Access, FileEffect, ShellPatch, ShellReading, StartingPoint};
use crate::system::paths;

pub struct Call<'a> {
    pub tool: &'a ToolCall,
    pub confirmation: Confirmation<'a>,
    session: &'a SessionContext<'a>,
    shell: OnceLock<Option<ShellReading>>,
    effects: OnceLock<Vec<FileEffect>>,
}

impl<'a> Call<'a> {
    pub fn new(session: &'a SessionContext<'a>, tool: &'a ToolCall) -> Self {
        Self {
            tool,
            confirmation: Confirmation::new(session, tool),
            session,
            shell: OnceLock::new(),
            effects: OnceLock::new(),
        }
    }

    /// `None` unless it is a shell command.
    pub fn shell(&self) -> Option<&ShellReading> {
        let read = || {
            let ToolAction::Shell { command, dialect, folder } = &self.tool.action else { return None };
            let (cwd, home) = (self.session.absolute(folder.as_deref().unwrap_or(".")), paths::home());
            Some(shell::read(
                command,
                *dialect,
                &StartingPoint { cwd: &cwd, project: &self.session.root, home: home.as_deref() },
            ))
        };
        self.shell.get_or_init(read).as_ref()
    }

    /// A tool that we do not know may.
    pub fn may_change(&self) -> bool {
        self.shell().map_or(self.tool.capability == Capability::MayChange, |reading| !reading.read_only)
    }

    /// The patch that it is, or those in its shell command.
    pub fn patches(&self) -> Vec<ShellPatch> {
        match (&self.tool.action, self.shell()) {
            (ToolAction::Edit(Edit::Patch { text }), _) => {
                vec![ShellPatch { text: text.clone(), cwd: self.session.cwd.clone() }]
            }
            (_, Some(reading)) => reading.patches.clone(),
            _ => Vec::new(),
        }
    }

    /// Every file that it reads or changes, as far as its text shows.
    pub fn effects(&self) -> &[FileEffect] {
        self.effects.get_or_init(|| match (&self.tool.action, self.shell()) {
            (ToolAction::Edit(edit), _) => self.effects_of(edit, &self.session.cwd),
            (ToolAction::Read { path }, _) => vec![FileEffect::on_file(Access::Read, self.session.absolute(path))],
            (_, Some(reading)) => {
                let patched = reading
                    .patches
                    .iter()
                    .flat_map(|patch| self.effects_of(&Edit::Patch { text: patch.text.clone() }, &patch.cwd));
                reading.files.iter().cloned().chain(patched).collect()
            }
            _ if self.may_change() => other_tools::effects(self.session, self.tool),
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
            FileEffect::on_file(
                access,
                if cwd == self.session.cwd { self.session.absolute(&path) } else { paths::absolute(cwd, path) },
            )
        };
        edit.touches(self.session.host.matching()).into_iter().map(of).collect()
    }
}
