//! The copies that hosts run. They stand at one place under every user's home, so shared settings can name them,
//! and they outlive the package folder that an upgrade, `nvm` or npx's cache takes away.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::no_home;
use crate::system::failure::{Failure, Result};
use crate::system::{files, paths, process};

/// Not under `XDG_DATA_HOME`, which differs between the people who share a settings file.
pub const FOLDER: &str = ".local/share/comment-judge";
/// Under the home folder, and without the `.exe` that it has on Windows.
pub const EXECUTABLE: &str = ".local/share/comment-judge/bin/comment-judge";
const ORIGIN_FILE: &str = "origin.json";

/// The executable that the installed one is a copy of.
#[derive(PartialEq, Serialize, Deserialize)]
struct CopiedExecutable {
    path: PathBuf,
    /// The size and time of the executable, and of the addon that a packaged one runs.
    stamps: Vec<(u64, SystemTime)>,
}

impl CopiedExecutable {
    fn read(path: &Path) -> std::io::Result<Self> {
        let stamp = |file: PathBuf| file.metadata().and_then(|metadata| Ok((metadata.len(), metadata.modified()?)));
        let stamps =
            std::iter::once(path.to_owned()).chain(packaged_addon(path)).map(stamp).collect::<Result<_, _>>()?;
        Ok(Self { path: path.to_owned(), stamps })
    }
}

fn packaged_addon(executable: &Path) -> Option<PathBuf> {
    let is_addon = |name: &str| name.starts_with("comment-judge.") && name.ends_with(".node");
    let mut beside = fs::read_dir(executable.parent()?).ok()?.flatten();
    beside.find(|file| is_addon(&file.file_name().to_string_lossy())).map(|file| file.path())
}

pub fn executable() -> Result<PathBuf> {
    under_home(&format!("{EXECUTABLE}{}", std::env::consts::EXE_SUFFIX))
}

pub fn under_home(path: &str) -> Result<PathBuf> {
    Ok(paths::home().ok_or_else(no_home)?.join(path))
}

fn running_executable() -> Result<PathBuf> {
    Ok(paths::real(
        &std::env::current_exe().map_err(|error| Failure::new(format!("cannot find this executable: {error}")))?,
    ))
}

fn recorded_origin(installed: &Path) -> Option<CopiedExecutable> {
    serde_json::from_slice(&fs::read(installed.with_file_name(ORIGIN_FILE)).ok()?).ok()
}

pub fn install_executable() -> Result<()> {
    let (running, installed) = (running_executable()?, executable()?);
    if running == paths::real(&installed) { Ok(()) } else { install_from(&running, &installed) }
}

/// Whether the hooks run a copy of some other build than this one.
pub fn is_another_build() -> bool {
    let sizes = |executable: Result<PathBuf>| {
        let origin = CopiedExecutable::read(&executable.ok()?).ok()?;
        Some(origin.stamps.into_iter().map(|(size, _)| size).collect::<Vec<_>>())
    };
    // An addon beside a full executable is left from an earlier install, and unused.
    sizes(executable()).zip(sizes(running_executable())).is_some_and(|(installed, own)| !installed.starts_with(&own))
}

fn install_from(source: &Path, installed: &Path) -> Result<()> {
    let install = || {
        let origin = CopiedExecutable::read(source)?;
        if installed.exists() && recorded_origin(installed).as_ref() == Some(&origin) {
            return Ok(());
        }
        if let Some(addon) = packaged_addon(source) {
            link_or_copy(&addon, &installed.with_file_name("comment-judge.node"))?;
        }
        link_or_copy(source, installed)?;
        files::write_private(&installed.with_file_name(ORIGIN_FILE), &serde_json::to_vec(&origin)?)
    };
    install().map_err(|error| Failure::file("install", installed, error))
}

/// Follows an upgrade of the package that `init` was run from. Only the installed copy does anything.
pub fn refresh_executable() {
    let refresh = || {
        let installed = executable().ok().filter(|installed| running_executable() == Ok(paths::real(installed)))?;
        let recorded = recorded_origin(&installed)?;
        CopiedExecutable::read(&recorded.path).ok().filter(|current| *current != recorded)?;
        let deadline = Instant::now() + Duration::from_secs(5);
        let version = process::run(Command::new(&recorded.path).arg("--version"), "", deadline);
        version.ok().filter(|version| version.succeeded() && version.stdout.starts_with("comment-judge "))?;
        install_from(&recorded.path, &installed).ok()
    };
    refresh();
}

/// The addon that belongs to this executable.
pub fn addon() -> Result<PathBuf> {
    let running = running_executable()?;
    let built = recorded_origin(&running).map_or(running.clone(), |origin| origin.path).with_file_name(library_name());
    packaged_addon(&running).or(Some(built).filter(|built| built.exists())).ok_or_else(|| {
        Failure::new(format!("the addon is not beside {}", running.display()))
            .help("run `init` from the npm package, or after `npm run build`")
    })
}

fn library_name() -> String {
    format!("{}comment_judge{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX)
}

/// By rename, so that a hook that is running keeps its file and the next one never finds half of one.
pub fn link_or_copy(source: &Path, target: &Path) -> std::io::Result<()> {
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let staging = tempfile::tempdir_in(folder)?;
    let staged = staging.path().join("new");
    fs::hard_link(source, &staged).or_else(|_| fs::copy(source, &staged).map(drop))?;
    // Windows lets a file that is running be renamed, but neither replaced nor deleted.
    if cfg!(windows) && target.exists() {
        let aside = folder.join("replaced");
        let _ = fs::remove_dir_all(&aside);
        fs::create_dir_all(&aside)?;
        fs::rename(target, aside.join(staging.path().file_name().unwrap_or_default()))?;
    }
    fs::rename(staged, target)
}
