//! Measures verdicts against labelled cases.
