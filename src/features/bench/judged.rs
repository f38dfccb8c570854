//! Passes a treatment through the judge, once for a whole sweep.

use std::fs;
use std::path::Path;

use super::files::{self, FileTree};
use super::scenario::TASK;
use crate::system::failure::{Failure, Result};

type JudgeText = dyn Fn(&str, &str) -> Result<String>;

pub struct TreatmentJudge {
    pub name: String,
    /// From a file's path and text to the text that judging leaves.
    pub judge_text: Box<JudgeText>,
}

impl TreatmentJudge {
    /// A model's verdicts vary, so a resumed sweep reads back from `saved` what its earlier trials were given.
    pub(super) fn workspace(&self, workspace: &FileTree, saved: &Path) -> Result<FileTree> {
        if saved.is_dir() {
            return files::read(saved);
        }
        let mut judged = workspace.clone();
        for (path, content) in judged.iter_mut().filter(|(path, _)| *path != TASK) {
            if let Ok(text) = str::from_utf8(content) {
                *content = (self.judge_text)(path, text)?.into_bytes();
            }
        }
        let partial = saved.with_extension("partial");
        files::write(&judged, &partial)?;
        fs::rename(&partial, saved).map_err(|error| Failure::file("write", saved, error))?;
        Ok(judged)
    }
}
