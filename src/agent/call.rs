//! A tool call in its session, with what it would do worked out once for all stages.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::judging::Draft;
use super::{Capability, Confirmation, SessionContext, other_tools};
use crate::agent::{ToolAction, ToolCall};
use crate::edit::{Edit, Files};
use crate::shell::{self, Access, FileEffect, ShellPatch, ShellReading, StartingPoint};
use crate::system::{files, paths};
use crate::text::words::digest;

pub struct Call<'a> {
    pub tool: &'a ToolCall,
    pub confirmation: Confirmation<'a>,
    session: &'a SessionContext<'a>,
    shell: OnceLock<Option<ShellReading>>,
    effects: OnceLock<Vec<FileEffect>>,
    files: OnceLock<Files>,
    draft: OnceLock<Option<Arc<Draft>>>,
}

impl<'a> Call<'a> {
    pub fn new(session: &'a SessionContext<'a>, tool: &'a ToolCall) -> Self {
        Self {
            tool,
            confirmation: Confirmation::new(session, tool),
            session,
            shell: OnceLock::new(),
            effects: OnceLock::new(),
            files: OnceLock::new(),
            draft: OnceLock::new(),
        }
    }

    /// The same before and after the call. Without an id from the host, it is made of what amending does not change.
    pub fn key(&self) -> String {
        match &self.tool.action {
            _ if !self.tool.id.is_empty() => self.tool.id.clone(),
            ToolAction::Edit(edit) if self.session.host.abilities().replays_exactly => {
                digest(&[&format!("{:?}", edit.touches(self.session.host.matching()))])
            }
            ToolAction::Other => digest(&[&self.tool.tool, &self.tool.input.to_string()]),
            action => digest(&[&format!("{action:?}")]),
        }
    }

    /// The files of an edit, before it has run.
    pub fn files(&self) -> &Files {
        self.files.get_or_init(|| match &self.tool.action {
            ToolAction::Edit(edit) if !self.tool.is_remote => {
                files::read_files(edit, self.session.host.matching(), &|path| self.session.absolute(path))
            }
            _ => Files::new(),
        })
    }

    /// An edit with what it would write. `None` for any other call, and for one that does not seem to apply.
    pub fn draft(&self) -> Option<&Arc<Draft>> {
        self.draft.get_or_init(|| self.replay().map(Arc::new)).as_ref()
    }

    /// Corrects a quote of a comment that we have changed, where the edit does not apply otherwise.
    fn replay(&self) -> Option<Draft> {
        let (ToolAction::Edit(sent), false) = (&self.tool.action, self.tool.is_remote) else { return None };
        let matching = self.session.host.matching();
        let would_fail = match Draft::replay(sent.clone(), matching, self.files().clone()) {
            Ok(draft) => return Some(draft),
            Err(would_fail) => would_fail,
        };
        tracing::debug!("the edit does not apply as sent: {would_fail}");
        if !self.session.host.abilities().replays_exactly {
            return None;
        }
        let state = self.session.state.read();
        let revisions_of = |path: &str| {
            let path = self.session.relative(path);
            state.memory.revisions.iter().filter(|revision| revision.path == path).collect()
        };
        Draft::replay(sent.requoted(matching, self.files(), &revisions_of)?, matching, self.files().clone()).ok()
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
        let of = |(path, access): (String, Access)| {
            FileEffect::on_file(
                access,
                if cwd == self.session.cwd { self.session.absolute(&path) } else { paths::absolute(cwd, path) },
            )
        };
        edit.touches(self.session.host.matching()).into_iter().map(of).collect()
    }
}
