//! The tools that could check a language's files. `system/checks` reads each one's settings.

/// A formatter or linter, with its near kin. A language's row names those that could check its files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Black,
    Buf,
    Checkstyle,
    ClangFormat,
    Clippy,
    DartAnalyzer,
    Detekt,
    DotNet,
    Doxygen,
    Eslint,
    Flake8,
    Gofmt,
    MixFormat,
    /// One of the many that lay out whole files, and count only where the project names them.
    NamedFormatter,
    Phpcs,
    Prettier,
    Pylint,
    Revive,
    Rubocop,
    Ruff,
    Rustfmt,
    Shfmt,
    Solhint,
    Sphinx,
    Stylelint,
    SwiftLint,
    TerraformFmt,
}
