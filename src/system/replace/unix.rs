//! Linux and macOS can exchange two files, so the one that we replace can be checked afterwards, and put back.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;
use std::time::Duration;

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use tempfile::NamedTempFile;

use super::{CHANGED, holds};

pub const STAGES_ANYWHERE: bool = true;
/// For a writer that had found the old file by its name, and had not yet opened it.
const TIME_TO_OPEN: Duration = Duration::from_micros(200);

pub fn is_hard_linked(metadata: &Metadata) -> bool {
    metadata.nlink() > 1
}

/// Whether someone has `file` open for writing. If not, a writer that comes later waits until `file` is closed.
#[cfg(target_os = "linux")]
pub fn watch_for_writers(file: &File) -> Option<bool> {
    const F_SETSIG: libc::c_int = 10;
    // SAFETY: the descriptor is open, and neither command takes a pointer.
    // A later writer is announced by a signal. The default one would kill us, and SIGURG is ignored.
    let is_leased = unsafe {
        libc::fcntl(file.as_raw_fd(), F_SETSIG, libc::SIGURG) == 0
            && libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_RDLCK) == 0
    };
    let is_refused = !is_leased && io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock;
    // A network file system refuses the lease on any file that its server has not handed over.
    let is_remote = || rustix::fs::fstatfs(file).is_ok_and(|system| NETWORK_SYSTEMS.contains(&(system.f_type as u32)));
    (is_leased || is_refused && !is_remote()).then_some(is_refused)
}

/// NFS, CIFS and SMB 2, as `statfs` names them.
#[cfg(target_os = "linux")]
const NETWORK_SYSTEMS: [u32; 3] = [0x6969, 0xff53_4d42, 0xfe53_4d42];

#[cfg(target_os = "macos")]
pub fn watch_for_writers(_: &File) -> Option<bool> {
    None
}

/// Linux keeps an access control list among the extended attributes.
#[cfg(target_os = "linux")]
pub fn copy_attributes(from: &File, to: &File) -> io::Result<()> {
    use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fremovexattr, fsetxattr};
    const MAX_BYTES: usize = 64 << 10;

    copy_owner(from, to)?;
    // It may have come from the folder.
    let _ = fremovexattr(to, "system.posix_acl_access");
    let (mut names, mut value) = (vec![0; MAX_BYTES], vec![0; MAX_BYTES]);
    let length = flistxattr(from, &mut names[..]).unwrap_or(0);
    for name in names[..length].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        let length = fgetxattr(from, name, &mut value[..])?;
        let copied = fsetxattr(to, name, &value[..length], XattrFlags::empty());
        // The system sets these itself, and may let nobody else.
        if !name.starts_with(b"security.") {
            copied?;
        }
    }
    Ok(())
}

#[cfg(target_os = "macos")]
pub fn copy_attributes(from: &File, to: &File) -> io::Result<()> {
    copy_owner(from, to)?;
    let parts = libc::COPYFILE_ACL | libc::COPYFILE_XATTR;
    // SAFETY: both descriptors are open, and the state may be null.
    let status = unsafe { libc::fcopyfile(from.as_raw_fd(), to.as_raw_fd(), std::ptr::null_mut(), parts) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// As far as this user may.
fn copy_owner(from: &File, to: &File) -> io::Result<()> {
    let metadata = from.metadata()?;
    let _ = fchown(to, Some(metadata.uid()), Some(metadata.gid())).or_else(|_| fchown(to, None, Some(metadata.gid())));
    Ok(())
}

/// `original` is the file at `target` as we read it.
pub fn put_in_place(staged: NamedTempFile, target: &Path, original: File, expected: &[u8]) -> io::Result<()> {
    let original_inode = original.metadata()?.ino();
    let is_untouched = |path: &Path| {
        inode(path).is_ok_and(|inode| inode == original_inode)
            && holds(path, expected)
            && watch_for_writers(&original) != Some(true)
    };
    // ext4 does this for a rename, so that a power cut leaves no empty file, but not for an exchange.
    #[cfg(target_os = "linux")]
    // SAFETY: the descriptor is open.
    unsafe {
        libc::sync_file_range(staged.as_raw_fd(), 0, 0, libc::SYNC_FILE_RANGE_WRITE);
    }
    let (ours, aside) = staged.into_parts();
    let (our_inode, our_bytes) = (ours.metadata()?.ino(), ours.metadata()?.len());
    drop(ours);
    if !is_untouched(target) {
        return Err(io::Error::other(CHANGED));
    }
    match exchange(&aside, target) {
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => return aside.persist(target).map_err(|error| error.error),
        exchanged => exchanged?,
    }
    if is_untouched(&aside) {
        std::thread::sleep(TIME_TO_OPEN);
        if is_untouched(&aside) {
            return Ok(());
        }
    }
    let is_as_we_left_it = put_back(&aside, target, our_inode).is_ok()
        && fs::metadata(&aside).is_ok_and(|spare| spare.ino() != our_inode || spare.len() == our_bytes);
    if is_as_we_left_it {
        return Err(io::Error::other(CHANGED));
    }
    Err(io::Error::other(format!("two programs wrote to it at once; one's text is in {}", aside.keep()?.display())))
}

/// `target` should hold the file `stale`. If it holds another, that is an even later save, and goes back in turn.
fn put_back(aside: &Path, target: &Path, mut stale: u64) -> io::Result<()> {
    loop {
        let returned = inode(aside)?;
        exchange(aside, target)?;
        if inode(aside)? == stale {
            return Ok(());
        }
        stale = returned;
    }
}

fn exchange(a: &Path, b: &Path) -> Result<(), Errno> {
    renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE)
}

fn inode(path: &Path) -> io::Result<u64> {
    Ok(fs::symlink_metadata(path)?.ino())
}
