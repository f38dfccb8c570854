//! The command lines of the processes that started this one.

use std::path::{Path, PathBuf};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

const MAX_ANCESTORS: usize = 16;

pub struct CommandLine {
    pub process_id: u32,
    pub executable: Option<PathBuf>,
    pub words: Vec<String>,
}

impl CommandLine {
    /// Nearest first, as far as the system shows them.
    pub fn of_ancestors() -> Vec<Self> {
        let mut system = System::new();
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always);
        let wanted = wanted.with_exe(UpdateKind::Always);
        let mut lines = Vec::new();
        let mut next = Some(Pid::from_u32(std::process::id()));
        while let Some(id) = next.filter(|_| lines.len() <= MAX_ANCESTORS) {
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
            let Some(process) = system.process(id).filter(|process| !process.cmd().is_empty()) else { break };
            let words = process.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect();
            lines.push(Self { process_id: id.as_u32(), executable: process.exe().map(Path::to_owned), words });
            next = process.parent();
        }
        lines.into_iter().skip(1).collect()
    }

    /// Without its folder.
    pub fn program(&self) -> &str {
        self.words.first().and_then(|word| Path::new(word).file_name()?.to_str()).unwrap_or_default()
    }

    pub fn has(&self, word: &str) -> bool {
        self.options().any(|option| option == word)
    }

    /// Each value of a flag that goes by any of `names`, given as `--name value`, `--name=value` or `-nvalue`.
    pub fn values(&self, names: &[&str]) -> Vec<&str> {
        let mut values = Vec::new();
        let mut options = self.options();
        while let Some(option) = options.next() {
            for name in names {
                match option.strip_prefix(name) {
                    Some("") => values.extend(options.next()),
                    Some(joined) if joined.starts_with('=') => values.push(&joined[1..]),
                    Some(joined) if !name.starts_with("--") => values.push(joined),
                    _ => {}
                }
            }
        }
        values
    }

    fn options(&self) -> impl Iterator<Item = &str> {
        self.words.iter().skip(1).map(String::as_str).take_while(|word| *word != "--")
    }
}

#[cfg(test)]
mod tests {
    use super::CommandLine;

    #[test]
    fn a_flag_is_read_in_each_spelling_and_never_from_the_prompt() {
        let words = ["/bin/tool", "-p", "a", "-pb", "--profile=c", "--profiles", "x", "use -p y", "--", "-p", "z"];
        let line = CommandLine { process_id: 1, executable: None, words: words.map(str::to_owned).to_vec() };
        assert_eq!((line.program(), line.values(&["-p", "--profile"])), ("tool", vec!["a", "b", "c"]));
    }
}
