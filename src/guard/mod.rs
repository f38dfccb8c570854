//! Checks each tool call against the user's rules.
