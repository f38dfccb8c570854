//! The way in for `src/bin/launcher.rs`.

use std::ffi::OsString;

/// The exit status of a Rust program that panics.
const PANICKED: u8 = 101;

/// # Safety
/// `args` must point to `length` bytes: the encoded bytes of each argument, with a NUL between them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn comment_judge_main(args: *const u8, length: usize) -> u8 {
    // SAFETY: the caller vouches for the bytes, and no encoded argument holds a NUL.
    let args = unsafe {
        let each = std::slice::from_raw_parts(args, length).split(|&byte| byte == 0);
        each.map(|arg| OsString::from_encoded_bytes_unchecked(arg.to_owned())).collect()
    };
    std::panic::catch_unwind(|| crate::cli::main(args)).unwrap_or(PANICKED)
}
