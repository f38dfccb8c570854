//! Reads shell commands as text. Nothing here runs one.
