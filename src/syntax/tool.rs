//! The tools that could check a language's files. `project/checks` reads each one's settings.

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
    Named(&'static Formatter),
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

#[derive(Debug, PartialEq, Eq)]
pub struct Formatter {
    pub name: &'static str,
    /// Its settings files.
    pub files: &'static [&'static str],
    pub names_in_scripts: &'static [&'static str],
}

pub const JAVA_FORMAT: Tool = Tool::Named(&Formatter {
    name: "the Java formatter",
    files: &[],
    names_in_scripts: &[
        "google-java-format",
        "googleJavaFormat",
        "palantir-java-format",
        "palantirJavaFormat",
        "fmt-maven",
        "javaformat",
    ],
});

pub const KTFMT: Tool = Tool::Named(&Formatter {
    name: "ktlint or ktfmt",
    files: &[],
    names_in_scripts: &["ktlint", "ktfmt", "kotlinter"],
});

pub const CSHARPIER: Tool =
    Tool::Named(&Formatter { name: "CSharpier", files: &[".csharpierrc*"], names_in_scripts: &["csharpier"] });

pub const SCALAFMT: Tool =
    Tool::Named(&Formatter { name: "scalafmt", files: &[".scalafmt.conf"], names_in_scripts: &[] });

pub const STYLUA: Tool =
    Tool::Named(&Formatter { name: "StyLua", files: &["stylua.toml", ".stylua.toml"], names_in_scripts: &["stylua"] });

pub const TAPLO: Tool = Tool::Named(&Formatter {
    name: "the TOML formatter",
    files: &["taplo.toml", ".taplo.toml"],
    names_in_scripts: &["taplo", "tombi", "pyproject-fmt"],
});

pub const NIXFMT: Tool =
    Tool::Named(&Formatter { name: "nixfmt", files: &[], names_in_scripts: &["nixfmt", "alejandra"] });

pub const FORGE_FMT: Tool = Tool::Named(&Formatter {
    name: "the Solidity formatter",
    files: &["foundry.toml"],
    names_in_scripts: &["prettier-plugin-solidity"],
});

pub const PRETTIER_PHP: Tool =
    Tool::Named(&Formatter { name: "Prettier", files: &[], names_in_scripts: &["plugin-php"] });

pub const DART_FORMAT: Tool =
    Tool::Named(&Formatter { name: "dart format", files: &["pubspec.yaml"], names_in_scripts: &[] });

pub const CLANG_FORMAT_PROTO: Tool =
    Tool::Named(&Formatter { name: "clang-format", files: &[".clang-format"], names_in_scripts: &[] });
