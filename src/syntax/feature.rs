//! What sets one language apart from another. Code asks a language for a feature, never for its name.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    /// Text between tags is shown, and `<script>` and `<style>` hold other languages.
    Markup,
    /// It opens with TypeScript between two `---`, and its scripts are TypeScript too.
    ScriptFrontMatter,
    /// The text under a key such as `run` is a script.
    ScriptBlocks,
    /// With a template's tags in it, a file is not yet code in this language.
    OftenTemplated,
    /// Whitespace inside a text value is part of the value.
    TextKeepsWhitespace,
    /// The compiler resolves `\u000a` before it looks for the end of a comment.
    EarlyUnicodeEscapes,
    /// A block comment may hold another.
    NestedComments,
    /// A comment's closer does not count inside a string in the comment.
    LiteralsInComments,
    /// `;;;` or `%%` is one marker, whose length ranks the comment.
    RepeatedMarkers,
    /// `--[==[ … ]==]`, with any number of `=`.
    LongBracketComments,
    /// A doc comment has its own marker on the first line, and the plain one below.
    DocMarkerOnFirstLineOnly,
    /// A plain comment above a declaration is its doc.
    CommentsAreDocs,
    /// The usual formatter can line up the parts of neighbouring lines.
    AlignsColumns,
    /// The usual formatter decides the blank lines above a definition, and counts a comment there as its start.
    SpacesDefinitions,
    /// What is deployed holds a hash of the source, comments included.
    DeployedSource,
    /// By convention, the comment above a top-level name documents it and opens with that name.
    DocsOpenWithName,

    /// Parameters stand in a `param(…)` block below their help.
    ParamBlock,
    CaseInsensitiveNames,
    /// The parameters of `__init__` may be documented on its class instead.
    ClassDocumentsInit,
    /// A function can read arguments that it does not declare, or have several signatures under one comment.
    UndeclaredArguments,
    /// `*rest`, `...rest` or a pattern takes arguments under names that the signature does not spell.
    RestParameters,
    /// `def name a, b` and `def name=(value)`.
    LooseDefinitions,
    /// `@param [Type] name`.
    BracketedDocTypes,
    /// `@param Type $name`.
    DollarParameters,
    /// `- (void)move:(int)x to:(int)y`.
    Selectors,
    /// `class Name(parameters)`.
    PrimaryConstructors,
    /// `Name(parameters);` declares a constructor.
    BareConstructors,

    /// Every statement ends in a semicolon.
    Semicolons,
    /// `<name …>` is code.
    Tags,
    /// `property: value;` is code.
    StyleProperties,
    /// `name := value` is code.
    ShortDeclarations,
    /// Line after line of `name = value` is ordinary code.
    RunsOfAssignments,
    /// `name: true` and `- run: command` are code.
    Mappings,
    /// A line is a program's name and its arguments.
    Commands,
    /// A line is `RUN`, `COPY` or a like word and its arguments.
    BuildInstructions,
    Queries,
    /// `#include <name>`.
    Includes,
    /// `import pdb; pdb.set_trace()`.
    InlineImports,
    /// `puts value`.
    CallsWithoutParentheses,
}
