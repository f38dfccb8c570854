//! The work that comments do in some languages. `protect/working.rs` tells whether one does it.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obligation {
    EmptyCatch,
    FallThrough,
    /// `/* sql */` before a string, for editors and formatters.
    StringTag,
    JsdocType,
    PhpdocType,
    /// `/* name= */` before an argument, which clang-tidy and Error Prone check.
    ArgumentName,
    /// `} // namespace a` and `#endif // GUARD`, which linters require.
    ClosingLabel,
    DocstringReadAtRunTime,
    EncodingLine,
    CgoPreamble,
    ExampleOutput,
    DeprecationNotice,
    RustDoc,
    ScriptPrintsItself,
    CommentBasedHelp,
    /// Template engines expand their tags inside comments too.
    Template,
    /// A marker that tools look for in markup, or a comment where markup shows text as it is.
    Placeholder,
    /// A function's body between `$$` is a string.
    DollarQuoted,
    /// `# v4` after a pinned hash, which Dependabot and Renovate keep in step.
    PinnedVersion,
    ParserDirective,
    /// A comment ends a block scalar, whose value can hold the blank lines and the line break after it.
    EndsBlockScalar,
    /// Make hands a comment that follows a tab to the shell.
    Recipe,
    /// In `url()` and in a custom property, a comment is part of the value.
    InsideValue,
    /// The language has no doc comments, so even `@param` is there for a tool.
    AnyTag,
    /// Runners split a migration at its comments, each by words of its own, and checksum the whole.
    Migration,
    /// `stringer -linecomment` takes a constant's name from the comment after it.
    NamesConstant,
    /// document-features makes a crate's docs of the `##` and `#!` comments in its manifest.
    FeatureDocs,
    MakefilePrintsItself,
    /// In a file with one of these texts, comments are a notebook's prose, or code.
    FileThatHolds(&'static [&'static str]),
    /// `# line 20 "name"` sets the place that errors report.
    LineNumber,
    /// A string documents the definition right below it, and not one that a comment parts it from.
    DetachesDocstring,
    /// EDoc reads a comment from its first `@tag` on.
    TaggedDocs,
    /// escript skips its first line, and looks for `%%!` on the next two.
    ScriptHeader,
    /// The compiler attaches a doc comment to the code, by the blank lines and comments around it.
    DocAttribute,
    /// Some readers take indented lines, or the line after a backslash, for more of the value above.
    ContinuedValue,
}
