//! Stops a grammar's C scanner before its memory of open strings, tags, indents and heredocs overflows.
//!
//! The text alone cannot tell how deep a scanner will get: brackets inside strings hide depth, and error recovery
//! leaves things open that the text closes. But tree-sitter has the scanner write its state out after every token.
//! So each grammar runs as a copy whose scanner calls pass through here, where that state is measured.

use std::cell::Cell;
use std::collections::HashMap;
use std::ffi::{c_char, c_uint, c_void};
use std::mem::{MaybeUninit, offset_of};
use std::sync::{LazyLock, Mutex, PoisonError};

use tree_sitter::Language;

/// What tree-sitter gives a scanner to write its state in.
const BUFFER_BYTES: usize = 1024;

type ScanFn = unsafe extern "C" fn(scanner: *mut c_void, lexer: *mut c_void, wanted: *const bool) -> bool;
type SerializeFn = unsafe extern "C" fn(scanner: *mut c_void, buffer: *mut c_char) -> c_uint;

/// `TSLanguage` of `tree_sitter/parser.h`, with the fields that we only copy run together.
#[repr(C)]
struct RawLanguage {
    abi_version: u32,
    counts: [u32; 8],
    max_alias_sequence_length: u16,
    tables_and_lexers: [*const c_void; 15],
    keyword_capture_token: u16,
    scanner_tables_and_lifetime: [*const c_void; 4],
    scan: Option<ScanFn>,
    serialize: Option<SerializeFn>,
    deserialize: *const c_void,
    since_abi_14: *const c_void,
    since_abi_15: SinceAbi15,
}

#[repr(C)]
struct SinceAbi15 {
    name_and_reserved_words: [*const c_void; 2],
    max_reserved_word_set_size: u16,
    supertype_count: u32,
    supertype_tables: [*const c_void; 3],
    version: [u8; 3],
}

const _: () = assert!(
    tree_sitter::MIN_COMPATIBLE_LANGUAGE_VERSION == 13 && tree_sitter::LANGUAGE_VERSION == 15,
    "compare `RawLanguage` with this tree-sitter's `TSLanguage`"
);

#[derive(Clone, Copy)]
struct GuardedScanner {
    scan: ScanFn,
    serialize: SerializeFn,
    max_bytes: usize,
}

thread_local! {
    static RUNNING: Cell<Option<GuardedScanner>> = const { Cell::new(None) };
    static TRIPPED: Cell<bool> = const { Cell::new(false) };
}

/// One copy of each grammar, kept for good, since trees point to it.
static COPIES: LazyLock<Mutex<HashMap<Language, Language>>> = LazyLock::new(Mutex::default);

/// The grammar to give the parser for this thread's next parse.
pub fn arm(grammar: Language, max_bytes: usize) -> Language {
    TRIPPED.set(false);
    let mut raw = copy(&grammar);
    let (Some(scan), Some(serialize)) = (raw.scan, raw.serialize) else { return grammar };
    RUNNING.set(Some(GuardedScanner { scan, serialize, max_bytes: max_bytes.min(BUFFER_BYTES) }));
    raw.scan = Some(guarded_scan);
    raw.serialize = Some(guarded_serialize);
    let mut copies = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: it is a whole `TSLanguage` that is never freed, and its tables are the grammar's own statics.
    let leak = || unsafe { Language::from_raw(Box::into_raw(Box::new(raw)).cast()) };
    copies.entry(grammar).or_insert_with(leak).clone()
}

pub fn has_tripped() -> bool {
    TRIPPED.get()
}

fn copy(grammar: &Language) -> RawLanguage {
    let length = match grammar.abi_version() {
        13 => offset_of!(RawLanguage, since_abi_14),
        14 => offset_of!(RawLanguage, since_abi_15),
        15 => size_of::<RawLanguage>(),
        _ => 0,
    };
    let mut raw = MaybeUninit::<RawLanguage>::zeroed();
    // SAFETY: a grammar of that version is at least `length` bytes long, and zero is a valid value of every field.
    unsafe {
        std::ptr::copy_nonoverlapping(grammar.clone().into_raw().cast::<u8>(), raw.as_mut_ptr().cast::<u8>(), length);
        raw.assume_init()
    }
}

unsafe extern "C" fn guarded_scan(scanner: *mut c_void, lexer: *mut c_void, wanted: *const bool) -> bool {
    let Some(running) = RUNNING.get() else { return false };
    // SAFETY: these are tree-sitter's arguments for the scanner that `arm` took the function from.
    !has_tripped() && unsafe { (running.scan)(scanner, lexer, wanted) }
}

unsafe extern "C" fn guarded_serialize(scanner: *mut c_void, buffer: *mut c_char) -> c_uint {
    let Some(running) = RUNNING.get() else { return 0 };
    // Twice the size, as some scanners write a few bytes past the end. In words, as one writes through a cast.
    let mut state = MaybeUninit::<[u64; 2 * BUFFER_BYTES / 8]>::uninit();
    // SAFETY: as in `guarded_scan`, with more room than the scanner expects.
    let length = unsafe { (running.serialize)(scanner, state.as_mut_ptr().cast()) };
    if length as usize > running.max_bytes {
        TRIPPED.set(true);
        return 0;
    }
    // SAFETY: the scanner wrote `length` bytes, and they fit in tree-sitter's buffer.
    unsafe { std::ptr::copy_nonoverlapping(state.as_ptr().cast(), buffer, length as usize) };
    length
}
