//! Measures whether comments steer an agent on a small edit.
