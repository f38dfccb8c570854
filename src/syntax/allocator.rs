//! Tree-sitter's memory comes from mimalloc, since parsing spends an eighth of its time in the system's allocator.
//!
//! Each allocation is taken from the budget. Recovering from a syntax error can take a thousand times the work of an
//! ordinary step, and nothing else shows that.

use std::ffi::c_void;
use std::sync::Once;

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

use super::budget;

const WORK_FOR_AN_ALLOCATION: usize = 200;
/// Ordinary steps rarely grow a block, and recovery does so all the time.
const WORK_FOR_A_GROWN_BYTE: usize = 12;

/// Call this before making a parser.
pub fn install() {
    static ONCE: Once = Once::new();
    let allocator = tree_sitter::Allocator { malloc, calloc, realloc, free: mi_free };
    // SAFETY: the four functions are one allocator's. Tree-sitter allocates nothing until there is a parser.
    ONCE.call_once(|| unsafe { tree_sitter::set_allocator(Some(allocator)) });
}

unsafe extern "C" fn malloc(bytes: usize) -> *mut c_void {
    budget::spend(WORK_FOR_AN_ALLOCATION + bytes);
    // SAFETY: any size is valid.
    unsafe { mi_malloc(bytes) }
}

unsafe extern "C" fn calloc(count: usize, bytes: usize) -> *mut c_void {
    budget::spend(WORK_FOR_AN_ALLOCATION + count * bytes);
    // SAFETY: any size is valid.
    unsafe { mi_calloc(count, bytes) }
}

unsafe extern "C" fn realloc(block: *mut c_void, bytes: usize) -> *mut c_void {
    budget::spend(WORK_FOR_AN_ALLOCATION + WORK_FOR_A_GROWN_BYTE * bytes);
    // SAFETY: tree-sitter got `block` from this allocator.
    unsafe { mi_realloc(block, bytes) }
}
