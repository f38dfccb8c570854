//! A private file of lines that cannot grow for ever. When it is full it is set aside, in place of the one before.

use std::io::BufRead;
use std::path::PathBuf;
use std::{fs, io};

use super::files;

pub struct CappedLog {
    pub path: PathBuf,
    /// What one call appends stays together, however far past this it goes.
    pub max_bytes: u64,
}

impl CappedLog {
    /// The older one first: `a.1.jsonl`, then `a.jsonl`.
    fn files(&self) -> [PathBuf; 2] {
        let extension = self.path.extension().map_or("1".to_owned(), |own| format!("1.{}", own.display()));
        [self.path.with_extension(extension), self.path.clone()]
    }

    fn lock(&self) -> io::Result<fs::File> {
        files::open_locked(&self.path.with_extension("lock"))
    }

    pub fn append(&self, lines: &str) -> io::Result<()> {
        let _turn = self.lock()?;
        let [older, current] = self.files();
        if let Ok(metadata) = fs::metadata(&current) {
            make_private(&current, &metadata)?;
            if metadata.len() > self.max_bytes {
                fs::rename(&current, &older)?;
            }
        }
        files::append_lines(&current, lines)
    }

    /// All its lines, oldest first.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut all = Vec::new();
        for path in self.files().iter().filter(|path| path.exists()) {
            let bytes = fs::read(path)?;
            all.extend_from_slice(bytes.strip_prefix(crate::text::BOM.as_bytes()).unwrap_or(&bytes));
            all.push(b'\n');
        }
        Ok(all)
    }

    /// Its lines, oldest first, read only as far as they are asked for.
    pub fn lines(&self) -> impl Iterator<Item = Vec<u8>> {
        let files = self.files().into_iter().filter_map(|path| fs::File::open(path).ok());
        files.flat_map(|file| io::BufReader::new(file).split(b'\n').map_while(Result::ok))
    }

    pub fn remove(&self, is_unwanted: impl Fn(&[u8]) -> bool) -> io::Result<()> {
        let _turn = self.lock()?;
        for path in self.files().iter().filter(|path| path.exists()) {
            let bytes = fs::read(path)?;
            let lines = bytes.split_inclusive(|&byte| byte == b'\n');
            files::write_private(path, &lines.filter(|line| !is_unwanted(line)).collect::<Vec<_>>().concat())?;
        }
        Ok(())
    }
}

#[cfg(unix)]
fn make_private(path: &std::path::Path, metadata: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let is_shared = metadata.is_file() && metadata.permissions().mode() & 0o077 != 0;
    if is_shared { fs::set_permissions(path, fs::Permissions::from_mode(0o600)) } else { Ok(()) }
}

#[cfg(not(unix))]
fn make_private(_: &std::path::Path, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_lines_stay_whole_and_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let log = CappedLog { path: folder.path().join("a.jsonl"), max_bytes: 100 };
        for number in 0..100 {
            log.append(&format!("line-{number:02}\n")).unwrap();
        }
        let expected: Vec<String> = (78..100).map(|number| format!("line-{number}")).collect();
        assert_eq!(String::from_utf8(log.read().unwrap()).unwrap().split_whitespace().collect::<Vec<_>>(), expected);
    }
}
