//! The table of languages. `docs/fixes.md` lists the same rows for users.

use super::feature::Feature;
use super::grammar::{Grammar, as_ascii};
use super::language::{Form, Language, Parsing, Spacing};
use super::obligation::Obligation;
use super::{cython, literals};

const fn line(open: &'static str) -> Form {
    Form { open, close: "", doc: false, in_text: false, at_margin: false }
}

const fn block(open: &'static str, close: &'static str) -> Form {
    Form { open, close, doc: false, in_text: false, at_margin: false }
}

const fn doc(form: Form) -> Form {
    Form { doc: true, ..form }
}

const fn in_text(form: Form) -> Form {
    Form { in_text: true, ..form }
}

macro_rules! grammar {
    ($language:expr) => {
        Parsing::Grammar(Grammar::new(|| $language.into()))
    };
}

/// Its scanner hands code points to `isdigit`, which is undefined past 255.
pub const BASH: Grammar = Grammar { view: as_ascii, ..Grammar::new(|| tree_sitter_bash::LANGUAGE.into()) };
pub const POWERSHELL: Grammar = Grammar { view: as_ascii, ..Grammar::new(|| tree_sitter_powershell::LANGUAGE.into()) };
/// Its scanner keeps the length of a heredoc's name in one byte.
const RUBY: Grammar = Grammar { max_scanner_bytes: 255, ..Grammar::new(|| tree_sitter_ruby::LANGUAGE.into()) };
/// Its scanner calls itself for each comment inside a comment.
const OCAML: Grammar = Grammar { recurses_on: Some("(*"), ..Grammar::new(|| tree_sitter_ocaml::LANGUAGE_OCAML.into()) };

const STAR: Form = block("/*", "*/");
const STAR_DOC: Form = doc(block("/**", "*/"));
const HASH: &[Form] = &[line("#")];
const SLASH: &[Form] = &[line("//"), STAR];
const JAVADOC: &[Form] = &[line("//"), STAR_DOC, STAR];
const SLASH_DOC: &[Form] = &[doc(line("///")), line("//"), STAR_DOC, STAR];
const BANG_DOC: &[Form] = &[doc(line("///")), doc(line("//!")), line("//"), STAR_DOC, doc(block("/*!", "*/")), STAR];
const ANGLE: Form = in_text(block("<!--", "-->"));

const ROW: Language = Language {
    name: "",
    extensions: &[],
    file_names: &[],
    interpreters: &[],
    parsing: Parsing::Markdown,
    forms: HASH,
    literals: &[],
    docstrings: false,
    spacing: Spacing::Free,
    line_continuation: '\\',
    features: &[],
    header_signs: &[],
    containers: &[],
    hazards: &[],
    directives: &[],
    marked_directives: &[],
    obligations: &[],
    blocks: &[],
    folding_owners: &[],
};

pub(super) const SCRIPT: Language = Language {
    literals: literals::JAVASCRIPT,
    blocks: &["program", "statement_block", "class_body", "switch_case", "switch_default"],
    forms: JAVADOC,
    hazards: &["</script"],
    directives: &[
        "jshint",
        "jslint",
        "jscs:",
        "tslint:",
        "istanbul ignore",
        "c8 ignore",
        "v8 ignore",
        "node:coverage",
        "Stryker disable",
        "Stryker restore",
        "$FlowFixMe",
        "$FlowIgnore",
        "$FlowExpectedError",
        "$ExpectType",
        "$ExpectError",
        "flowlint",
        "webpackChunkName",
        "webpackMode",
        "webpackPrefetch",
        "webpackPreload",
        "webpackIgnore",
        "webpackInclude",
        "webpackExclude",
        "webpackExports",
        "webpackFetchPriority",
        "turbopackIgnore",
        "turbopackOptional",
        "#__PURE__",
        "#__NO_SIDE_EFFECTS__",
        "#__INLINE__",
        "#__NOINLINE__",
        "#__KEY__",
        "# sourceMappingURL",
        "# sourceURL",
        "# debugId",
        "#if",
        "#else",
        "#endif",
        "i18n:",
        "i18next-extract",
        "svelte-ignore",
        "<reference",
        "<amd-",
        "^?",
    ],
    marked_directives: &[
        "/* eslint",
        "/*eslint",
        "/* global",
        "/*global",
        "/* globals",
        "/*globals",
        "/* exported",
        "/*exported",
        "/*!",
        "//!",
        "/*:",
        "/// <",
        "//=",
    ],
    obligations: &[Obligation::EmptyCatch, Obligation::FallThrough, Obligation::StringTag],
    ..ROW
};

const C_FAMILY: Language = Language {
    literals: literals::C,
    blocks: &[
        "translation_unit",
        "compound_statement",
        "case_statement",
        "declaration_list",
        "field_declaration_list",
        "preproc_if",
        "preproc_ifdef",
        "preproc_else",
    ],
    folding_owners: &["function_definition", "lambda_expression"],
    forms: BANG_DOC,
    spacing: Spacing::Spliced,
    hazards: &["??/"],
    containers: &[
        "preproc_if",
        "preproc_ifdef",
        "preproc_else",
        "preproc_elif",
        "namespace_definition",
        "linkage_specification",
        "declaration_list",
    ],
    directives: &[
        "clang-format",
        "IWYU pragma",
        "cppcheck-",
        "coverity[",
        "PRQA",
        "polyspace",
        "parasoft-",
        "LINTED",
        "NOTREACHED",
        "ARGSUSED",
        "VARARGS",
        "*INDENT-",
        "USER CODE",
        "Flawfinder:",
        "expected-error",
        "expected-warning",
        "expected-note",
        "{ dg-",
        "[clinic",
    ],
    marked_directives: &["//lint", "/*lint", "//-V", "/*@", "//@"],
    obligations: &[Obligation::EmptyCatch, Obligation::FallThrough, Obligation::ArgumentName, Obligation::ClosingLabel],
    ..ROW
};

const JVM: Language = Language {
    forms: JAVADOC,
    directives: &[
        "CHECKSTYLE",
        "SUPPRESS CHECKSTYLE",
        "CSOFF",
        "CSON",
        "CPD-OFF",
        "CPD-ON",
        "$NON-NLS",
        "$FALL-THROUGH$",
        "$COVERAGE-",
        "$CASES-OMITTED$",
        "scalafmt:",
        "scalastyle:",
        "scalafix:",
        "GEN-BEGIN",
        "GEN-END",
        "GEN-FIRST",
        "GEN-LAST",
        "<editor-fold",
        "</editor-fold",
    ],
    marked_directives: &["//DEPS", "//JAVA", "//SOURCES", "//FILES", "//REPOS", "///usr/bin/env", "//> using"],
    obligations: &[Obligation::EmptyCatch, Obligation::FallThrough, Obligation::ArgumentName],
    ..ROW
};

const PYTHON: Language = Language {
    literals: literals::PYTHON,
    blocks: &["module", "block"],
    features: &[
        Feature::ClassDocumentsInit,
        Feature::RestParameters,
        Feature::InlineImports,
        Feature::SpacesDefinitions,
    ],
    docstrings: true,
    directives: &[
        "type:",
        "pylint:",
        "mypy:",
        "pyright:",
        "pytype:",
        "pyrefly:",
        "ty:",
        "pyre-",
        "ruff:",
        "flake8:",
        "isort:",
        "yapf:",
        "autopep8:",
        "nopep8",
        "nopycln:",
        "sourcery",
        "cython:",
        "distutils:",
        "doctest:",
        "numpydoc",
        "In[",
        "COMMAND --",
        "MAGIC",
        "DBTITLE",
        "Databricks notebook",
        "sphinx_gallery_",
        "nuitka-project",
    ],
    marked_directives: &["#:", "#|", "# |"],
    obligations: &[Obligation::DocstringReadAtRunTime, Obligation::EncodingLine],
    ..ROW
};

const LUA: Language = Language {
    blocks: &["chunk", "block"],
    features: &[Feature::LongBracketComments, Feature::RestParameters],
    forms: &[block("--[[", "]]"), doc(line("---")), line("--")],
    directives: &["luacheck:", "luacov:", "stylua:", "selene:", "LuaFormatter"],
    marked_directives: &["--!", "---@", "--- @", "---|", "--#", "--[[@"],
    ..ROW
};

const STYLE: Language = Language {
    features: &[Feature::StyleProperties],
    forms: &[STAR],
    spacing: Spacing::Exact,
    hazards: &["</style", "#{"],
    directives: &[
        "autoprefixer",
        "purgecss",
        "csslint",
        "postcss-",
        "cssnano",
        "clean-css",
        "# sourceMappingURL",
        "Theme Name:",
    ],
    marked_directives: &["/*!"],
    obligations: &[Obligation::InsideValue],
    ..ROW
};

const MARKUP: Language = Language {
    forms: &[ANGLE],
    spacing: Spacing::Exact,
    hazards: &["--!>"],
    containers: &["element"],
    directives: &[
        "[if",
        "<![endif]",
        "ko",
        "/ko",
        "wp:",
        "/wp:",
        "esi",
        "htmlhint",
        "html-validate",
        "[html-validate",
        "svelte-ignore",
        "markdownlint",
        "vale",
        "textlint",
        "lint disable",
        "lint enable",
        "lint ignore",
        "alex",
        "suppress",
        "omit in toc",
        "omit from toc",
        "ALL-CONTRIBUTORS",
        "BEGIN",
        "END",
        "START",
        "InstanceBegin",
        "InstanceEnd",
        "TemplateBegin",
        "TemplateEnd",
        ".slide:",
        ".element:",
        "_class:",
        "class:",
        "googleoff",
        "googleon",
        "endbuild",
        "endinject",
        "mdformat-",
        "doctoc",
        "START doctoc",
        "MarkdownTOC",
        "include",
    ],
    marked_directives: &["<!--#", "<!--/*", "<!--<", "<!--!"],
    obligations: &[Obligation::Template, Obligation::Placeholder],
    ..ROW
};

pub static ALL: &[Language] = &[
    Language {
        name: "TypeScript",
        extensions: &["ts", "mts", "cts"],
        interpreters: &["deno", "bun", "ts-node", "tsx"],
        parsing: grammar!(tree_sitter_typescript::LANGUAGE_TYPESCRIPT),
        literals: literals::TYPESCRIPT,
        features: &[Feature::UndeclaredArguments, Feature::RestParameters],
        ..SCRIPT
    },
    Language {
        name: "TSX",
        extensions: &["tsx"],
        parsing: grammar!(tree_sitter_typescript::LANGUAGE_TSX),
        features: &[Feature::UndeclaredArguments, Feature::RestParameters, Feature::Tags],
        ..SCRIPT
    },
    Language {
        name: "JavaScript",
        extensions: &["js", "mjs", "cjs", "jsx"],
        interpreters: &["node", "nodejs", "zx"],
        parsing: grammar!(tree_sitter_javascript::LANGUAGE),
        features: &[Feature::UndeclaredArguments, Feature::RestParameters, Feature::Tags],
        obligations: &[Obligation::EmptyCatch, Obligation::FallThrough, Obligation::StringTag, Obligation::JsdocType],
        ..SCRIPT
    },
    Language {
        name: "Python",
        extensions: &["py", "pyi", "pyw"],
        file_names: &["sconstruct", "sconscript"],
        interpreters: &["python", "pypy", "uv"],
        parsing: grammar!(tree_sitter_python::LANGUAGE),
        ..PYTHON
    },
    Language {
        name: "Cython",
        extensions: &["pyx", "pxd", "pxi"],
        parsing: Parsing::Grammar(Grammar {
            view: cython::as_python,
            ..Grammar::new(|| tree_sitter_python::LANGUAGE.into())
        }),
        ..PYTHON
    },
    Language {
        name: "Go",
        blocks: &["source_file", "statement_list"],
        extensions: &["go"],
        parsing: grammar!(tree_sitter_go::LANGUAGE),
        literals: literals::GO,
        features: &[
            Feature::CommentsAreDocs,
            Feature::DocsOpenWithName,
            Feature::ShortDeclarations,
            Feature::AlignsColumns,
        ],
        forms: SLASH,
        directives: &["+build", "import \"", "want \"", "want `", "gocyclo:", "revive:", "swagger:"],
        marked_directives: &["//export", "//extern", "//line", "/*line", "//sys", "//sysnb"],
        obligations: &[
            Obligation::NamesConstant,
            Obligation::CgoPreamble,
            Obligation::ExampleOutput,
            Obligation::DeprecationNotice,
        ],
        ..ROW
    },
    Language {
        name: "Rust",
        blocks: &["source_file", "block", "declaration_list"],
        folding_owners: &[
            "closure_expression",
            "match_arm",
            "if_expression",
            "else_clause",
            "for_expression",
            "let_declaration",
            "unsafe_block",
            "async_block",
        ],
        extensions: &["rs"],
        interpreters: &["rust-script", "cargo"],
        parsing: grammar!(tree_sitter_rust::LANGUAGE),
        literals: literals::RUST,
        features: &[Feature::NestedComments, Feature::Semicolons],
        forms: BANG_DOC,
        directives: &["compile-flags:", "ignore-tidy", "tidy-alphabetical", "rustfmt-", "cargo-deps:", "cbindgen:"],
        marked_directives: &["//~", "//@"],
        obligations: &[Obligation::RustDoc],
        ..ROW
    },
    Language {
        name: "Shell",
        blocks: &[
            "program",
            "compound_statement",
            "do_group",
            "if_statement",
            "elif_clause",
            "else_clause",
            "case_item",
        ],
        extensions: &["sh", "bash", "zsh", "ksh", "bats"],
        file_names: &[".bashrc", ".bash_profile", ".bash_aliases", ".profile", ".zshrc", ".zprofile", "pkgbuild"],
        interpreters: &["sh", "bash", "zsh", "ksh", "dash", "ash", "bats"],
        parsing: Parsing::Grammar(BASH),
        literals: literals::SHELL,
        features: &[Feature::RunsOfAssignments, Feature::Commands],
        spacing: Spacing::Shell,
        directives: &["shellcheck", "bats", "chkconfig:", "PROVIDE:", "REQUIRE:", "KEYWORD:", "bashsupport"],
        marked_directives: &["#SBATCH", "#PBS", "#BSUB", "#$", "#compdef", "#autoload", "#MISE", "#USAGE"],
        obligations: &[Obligation::AnyTag, Obligation::ScriptPrintsItself],
        ..ROW
    },
    Language {
        name: "C",
        extensions: &["c", "h"],
        parsing: grammar!(tree_sitter_c::LANGUAGE),
        features: &[Feature::Semicolons, Feature::Includes, Feature::AlignsColumns],
        ..C_FAMILY
    },
    Language {
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "ipp", "tpp", "cppm", "ino", "cu", "cuh"],
        parsing: grammar!(tree_sitter_cpp::LANGUAGE),
        features: &[Feature::Semicolons, Feature::Includes, Feature::BareConstructors, Feature::AlignsColumns],
        header_signs: &["namespace ", "class ", "template", "using "],
        ..C_FAMILY
    },
    Language {
        name: "Objective-C",
        extensions: &["m", "mm"],
        parsing: grammar!(tree_sitter_objc::LANGUAGE),
        features: &[Feature::Semicolons, Feature::Selectors, Feature::AlignsColumns],
        header_signs: &["@interface", "@protocol", "#import"],
        ..C_FAMILY
    },
    Language {
        name: "C#",
        blocks: &["compilation_unit", "block", "declaration_list", "switch_section"],
        extensions: &["cs", "csx"],
        parsing: grammar!(tree_sitter_c_sharp::LANGUAGE),
        literals: literals::C_SHARP,
        features: &[Feature::Semicolons, Feature::PrimaryConstructors],
        containers: &["namespace_declaration", "declaration_list"],
        forms: SLASH_DOC,
        directives: &[
            "ReSharper",
            "dotcover",
            "ncrunch:",
            "csharpier-",
            "<inheritdoc",
            "<include",
            "<auto-generated",
            "lang=",
        ],
        obligations: &[Obligation::EmptyCatch, Obligation::FallThrough],
        ..ROW
    },
    Language {
        name: "Java",
        blocks: &[
            "program",
            "block",
            "class_body",
            "constructor_body",
            "interface_body",
            "switch_block_statement_group",
        ],
        extensions: &["java"],
        parsing: grammar!(tree_sitter_java::LANGUAGE),
        literals: literals::JAVA,
        features: &[Feature::EarlyUnicodeEscapes, Feature::Semicolons],
        forms: SLASH_DOC,
        hazards: &["\\u"],
        ..JVM
    },
    Language {
        name: "Kotlin",
        blocks: &["source_file", "statements", "class_body"],
        folding_owners: &["lambda_literal", "function_body"],
        extensions: &["kt", "kts"],
        interpreters: &["kotlin"],
        parsing: grammar!(tree_sitter_kotlin_sg::LANGUAGE),
        literals: literals::KOTLIN,
        features: &[Feature::NestedComments, Feature::PrimaryConstructors],
        ..JVM
    },
    Language {
        name: "Scala",
        blocks: &["compilation_unit", "block", "indented_block", "template_body"],
        folding_owners: &["function_definition"],
        extensions: &["scala", "sc", "sbt"],
        interpreters: &["scala", "scala-cli"],
        parsing: grammar!(tree_sitter_scala::LANGUAGE),
        literals: literals::SCALA,
        features: &[Feature::NestedComments, Feature::EarlyUnicodeEscapes, Feature::PrimaryConstructors],
        hazards: &["\\u"],
        ..JVM
    },
    Language {
        name: "Groovy",
        blocks: &[
            "program",
            "block",
            "class_body",
            "constructor_body",
            "interface_body",
            "switch_block_statement_group",
            "closure",
        ],
        extensions: &["groovy", "gradle", "gvy"],
        file_names: &["jenkinsfile"],
        interpreters: &["groovy"],
        parsing: grammar!(tree_sitter_groovy::LANGUAGE),
        literals: literals::GROOVY,
        features: &[Feature::EarlyUnicodeEscapes],
        hazards: &["\\u"],
        ..JVM
    },
    Language {
        name: "Swift",
        blocks: &["source_file", "statements", "class_body"],
        extensions: &["swift"],
        interpreters: &["swift"],
        parsing: grammar!(tree_sitter_swift::LANGUAGE),
        literals: literals::SWIFT,
        features: &[Feature::NestedComments],
        forms: SLASH_DOC,
        directives: &["swift-tools-version", "swift-format-", "sourcery:", "periphery:"],
        marked_directives: &["//:", "/*:"],
        obligations: &[Obligation::EmptyCatch],
        ..ROW
    },
    Language {
        name: "Dart",
        blocks: &["source_file", "block", "class_body"],
        extensions: &["dart"],
        interpreters: &["dart"],
        parsing: grammar!(tree_sitter_dart::LANGUAGE),
        literals: literals::DART,
        features: &[Feature::NestedComments, Feature::Semicolons],
        forms: SLASH_DOC,
        directives: &["ignore:", "ignore_for_file:", "dart format", "{@", "#docregion", "#enddocregion"],
        obligations: &[Obligation::EmptyCatch],
        ..ROW
    },
    Language {
        name: "Zig",
        blocks: &["source_file", "block"],
        extensions: &["zig", "zon"],
        parsing: grammar!(tree_sitter_zig::LANGUAGE),
        literals: literals::ZIG,
        features: &[Feature::Semicolons],
        forms: &[doc(line("///")), doc(line("//!")), line("//")],
        hazards: &["\t"],
        directives: &["zig fmt:"],
        ..ROW
    },
    Language {
        name: "PHP",
        blocks: &["program", "compound_statement", "declaration_list", "case_statement"],
        extensions: &["php", "phtml"],
        interpreters: &["php"],
        parsing: grammar!(tree_sitter_php::LANGUAGE_PHP),
        literals: literals::PHP,
        features: &[
            Feature::UndeclaredArguments,
            Feature::RestParameters,
            Feature::DollarParameters,
            Feature::AlignsColumns,
            Feature::Semicolons,
        ],
        containers: &["namespace_definition"],
        forms: &[line("//"), line("#"), STAR_DOC, STAR],
        hazards: &["?>"],
        directives: &["Plugin Name:", "Template Name:", "{@inheritdoc", "{@inheritDoc"],
        obligations: &[Obligation::EmptyCatch, Obligation::FallThrough, Obligation::PhpdocType],
        ..ROW
    },
    Language {
        name: "Ruby",
        blocks: &["program", "body_statement", "block_body", "then", "else", "do", "begin", "ensure"],
        folding_owners: &["if", "unless", "while", "until", "block"],
        extensions: &["rb", "rbw", "rake", "gemspec", "ru", "podspec"],
        file_names: &["gemfile", "rakefile", "vagrantfile", "podfile", "brewfile", "fastfile", "guardfile"],
        interpreters: &["ruby"],
        parsing: Parsing::Grammar(RUBY),
        literals: literals::RUBY,
        features: &[
            Feature::RestParameters,
            Feature::CommentsAreDocs,
            Feature::LooseDefinitions,
            Feature::BracketedDocTypes,
            Feature::CallsWithoutParentheses,
        ],
        forms: &[line("#"), Form { at_margin: true, ..block("=begin", "=end") }],
        directives: &[
            "frozen_string_literal:",
            "frozen-string-literal:",
            "typed:",
            "warn_indent:",
            "warn_past_scope:",
            "shareable_constant_value:",
            "rbs_inline:",
            ":nodoc:",
            ":nocov:",
            ":stopdoc:",
            ":startdoc:",
            ":doc:",
            ":reek:",
        ],
        marked_directives: &["#:", "#|", "#\\"],
        obligations: &[Obligation::EmptyCatch, Obligation::EncodingLine],
        ..ROW
    },
    Language {
        name: "Lua",
        extensions: &["lua", "rockspec"],
        interpreters: &["lua", "luajit"],
        parsing: grammar!(tree_sitter_lua::LANGUAGE),
        literals: literals::LUA,
        ..LUA
    },
    Language {
        name: "Luau",
        extensions: &["luau"],
        interpreters: &["luau", "lune"],
        parsing: grammar!(tree_sitter_luau::LANGUAGE),
        literals: literals::LUAU,
        ..LUA
    },
    Language {
        name: "Perl",
        blocks: &["source_file", "block"],
        extensions: &["pl", "pm", "psgi"],
        file_names: &["cpanfile"],
        interpreters: &["perl"],
        parsing: grammar!(ts_parser_perl::LANGUAGE),
        literals: literals::PERL,
        features: &[Feature::UndeclaredArguments, Feature::Semicolons, Feature::AlignsColumns],
        directives: &[
            "no critic",
            "use critic",
            "uncoverable",
            "ABSTRACT:",
            "PODNAME:",
            "VERSION",
            "AUTHORITY",
            "DATE",
            "DIST",
            "TRIAL",
            "hide from",
        ],
        marked_directives: &["#<<", "#>>", "#pod", "##pod"],
        obligations: &[
            Obligation::LineNumber,
            // A source filter runs such comments, and Prolog, where `#=` is an operator, also uses `.pl`.
            Obligation::FileThatHolds(&["Smart::Comments", "Devel::Comments", ") :-\n", ") :-\r", "\n:- "]),
        ],
        ..ROW
    },
    Language {
        name: "Julia",
        blocks: &[
            "source_file",
            "module_definition",
            "function_definition",
            "compound_statement",
            "if_statement",
            "else_clause",
            "for_statement",
            "while_statement",
        ],
        extensions: &["jl"],
        interpreters: &["julia"],
        parsing: grammar!(tree_sitter_julia::LANGUAGE),
        literals: literals::JULIA,
        features: &[Feature::NestedComments, Feature::RestParameters],
        forms: &[block("#=", "=#"), line("#")],
        spacing: Spacing::Exact,
        containers: &["module_definition"],
        directives: &["runic:"],
        marked_directives: &["#md", "#nb", "#jl", "#src", "#hide", "# hide", "#-", "#+", "#'", "#|"],
        obligations: &[
            Obligation::DetachesDocstring,
            Obligation::FileThatHolds(&["### A Pluto.jl notebook ###", " #src", "\n#md ", "\n#nb "]),
        ],
        ..ROW
    },
    Language {
        name: "Clojure",
        blocks: &["source"],
        extensions: &["clj", "cljs", "cljc", "edn"],
        interpreters: &["bb", "clojure", "clj"],
        parsing: grammar!(tree_sitter_clojure_orchard::LANGUAGE),
        literals: literals::CLOJURE,
        features: &[Feature::RepeatedMarkers, Feature::RestParameters],
        forms: &[line(";")],
        directives: &["zprint", "clj-kondo", "cljfmt", "cljstyle", "=>", "=stdout=>", "throws=>"],
        obligations: &[Obligation::FileThatHolds(&["nextjournal.clerk", "scicloj.kindly", "gorilla-repl"])],
        ..ROW
    },
    Language {
        name: "Erlang",
        blocks: &["source_file", "clause_body"],
        folding_owners: &["function_clause", "cr_clause", "fun_clause"],
        extensions: &["erl", "hrl", "escript"],
        interpreters: &["escript"],
        parsing: grammar!(tree_sitter_erlang::LANGUAGE),
        literals: literals::ERLANG,
        features: &[Feature::RepeatedMarkers],
        forms: &[line("%")],
        directives: &["erlfmt", "elp:", "eqwalizer:"],
        marked_directives: &["%%!"],
        obligations: &[Obligation::TaggedDocs, Obligation::EncodingLine, Obligation::ScriptHeader],
        ..ROW
    },
    Language {
        name: "OCaml",
        blocks: &["compilation_unit", "structure"],
        extensions: &["ml", "mli"],
        interpreters: &["ocaml"],
        parsing: Parsing::Grammar(OCAML),
        literals: literals::OCAML,
        features: &[Feature::NestedComments, Feature::LiteralsInComments],
        forms: &[doc(block("(**", "*)")), block("(*", "*)")],
        directives: &["$MDX", "BISECT-", "TEST", "OASIS_", "CR ", "CR-"],
        marked_directives: &["(*$", "(*@", "(*!", "(*_", "(*#", "(*IF-", "(*ENDIF-"],
        obligations: &[Obligation::DocAttribute],
        ..ROW
    },
    Language {
        name: "Elixir",
        blocks: &["source", "do_block", "else_block", "body"],
        folding_owners: &["stab_clause"],
        extensions: &["ex", "exs"],
        interpreters: &["elixir"],
        parsing: grammar!(tree_sitter_elixir::LANGUAGE),
        literals: literals::ELIXIR,
        features: &[Feature::RestParameters],
        directives: &["coveralls-", "sobelow_skip", "styler:"],
        ..ROW
    },
    Language {
        name: "Haskell",
        blocks: &["declarations", "do"],
        extensions: &["hs"],
        interpreters: &["runhaskell", "runghc", "stack", "cabal"],
        parsing: grammar!(tree_sitter_haskell::LANGUAGE),
        literals: literals::HASKELL,
        features: &[Feature::NestedComments, Feature::DocMarkerOnFirstLineOnly],
        containers: &["declarations", "imports"],
        forms: &[doc(line("-- |")), doc(line("-- ^")), line("--"), doc(block("{-|", "-}")), block("{-", "-}")],
        directives: &["HLINT", "hlint", "ORMOLU_", "FOURMOLU_", "brittany", "stack", "cabal:", "project:", "$setup"],
        marked_directives: &["{-#", "{-@"],
        ..ROW
    },
    Language {
        name: "R",
        blocks: &["program", "braced_expression"],
        extensions: &["r"],
        file_names: &[".rprofile"],
        interpreters: &["Rscript"],
        parsing: grammar!(tree_sitter_r::LANGUAGE),
        literals: literals::R,
        features: &[Feature::RestParameters],
        directives: &["nocov", "styler:", "!diagnostics"],
        marked_directives: &["#'", "##'", "#*", "#|", "#+", "#>", "## ----", "## @knitr"],
        ..ROW
    },
    Language {
        name: "Solidity",
        blocks: &["source_file", "contract_body", "function_body", "block_statement"],
        extensions: &["sol"],
        parsing: grammar!(tree_sitter_solidity::LANGUAGE),
        literals: literals::STRINGS,
        features: &[Feature::Semicolons, Feature::DeployedSource],
        forms: SLASH_DOC,
        directives: &["forge-config:", "forgefmt:", "forge-lint:", "slither-", "solium-", "#if_succeeds", "#invariant"],
        obligations: &[Obligation::EmptyCatch],
        ..ROW
    },
    Language {
        name: "SQL",
        extensions: &["sql"],
        parsing: grammar!(tree_sitter_sequel::LANGUAGE),
        literals: literals::SQL,
        features: &[Feature::NestedComments, Feature::Semicolons, Feature::Queries, Feature::OftenTemplated],
        forms: &[line("--"), STAR],
        directives: &[
            "name:",
            ":name",
            ":doc",
            ":result",
            ":command",
            "sqlfluff:",
            "liquibase",
            "changeset",
            "rollback",
            "precondition",
            "preconditions",
            "depends:",
            "depends_on:",
            "no-transaction",
            "!Ups",
            "!Downs",
            "--- !",
            "> statement-breakpoint",
            "squawk-",
            "Deploy ",
            "Revert ",
            "requires:",
            "noinspection",
        ],
        marked_directives: &["/*+", "/*!", "/*M!", "--+", "--!", "--;;", "--changeset", "--comment:"],
        obligations: &[Obligation::AnyTag, Obligation::Migration, Obligation::Template, Obligation::DollarQuoted],
        ..ROW
    },
    Language {
        name: "PowerShell",
        blocks: &["statement_list"],
        extensions: &["ps1", "psm1", "psd1"],
        interpreters: &["pwsh", "powershell"],
        parsing: Parsing::Grammar(POWERSHELL),
        literals: literals::POWERSHELL,
        features: &[Feature::ParamBlock, Feature::CaseInsensitiveNames],
        line_continuation: '`',
        containers: &["statement_list"],
        forms: &[line("#"), block("<#", "#>")],
        directives: &["PSScriptInfo"],
        marked_directives: &["#Requires", "#requires", "#REQUIRES"],
        obligations: &[Obligation::EmptyCatch, Obligation::CommentBasedHelp],
        ..ROW
    },
    Language {
        name: "Nix",
        extensions: &["nix"],
        parsing: grammar!(tree_sitter_nix::LANGUAGE),
        literals: literals::NIX,
        forms: &[line("#"), STAR_DOC, STAR],
        directives: &["deadnix:", "statix:", "nixfmt:", "nixpkgs-update:"],
        obligations: &[Obligation::StringTag],
        ..ROW
    },
    Language {
        name: "Terraform",
        extensions: &["tf", "tfvars", "hcl", "tofu"],
        parsing: grammar!(tree_sitter_hcl::LANGUAGE),
        literals: literals::TERRAFORM,
        features: &[Feature::RunsOfAssignments],
        containers: &["body"],
        forms: &[line("#"), line("//"), STAR],
        directives: &["tflint-", "kics-scan", "terraform-docs-"],
        ..ROW
    },
    Language {
        name: "YAML",
        extensions: &["yml", "yaml"],
        file_names: &[".clang-format", ".clang-tidy"],
        parsing: grammar!(tree_sitter_yaml::LANGUAGE),
        literals: literals::YAML,
        features: &[Feature::Mappings, Feature::ScriptBlocks],
        containers: &["document", "block_node", "block_mapping"],
        spacing: Spacing::Shell,
        directives: &[
            "yaml-language-server:",
            "yamllint",
            "$schema",
            "cloud-config",
            "kics-scan",
            "zizmor:",
            "ratchet:",
            "kpt-set:",
            "{\"$",
            "-- ",
            "frozen:",
        ],
        marked_directives: &["#@", "#%", "#ps1"],
        obligations: &[
            Obligation::AnyTag,
            Obligation::Template,
            Obligation::PinnedVersion,
            Obligation::EndsBlockScalar,
        ],
        ..ROW
    },
    Language {
        name: "TOML",
        extensions: &["toml"],
        file_names: &["pipfile"],
        parsing: grammar!(tree_sitter_toml_ng::LANGUAGE),
        literals: literals::TOML,
        features: &[Feature::RunsOfAssignments],
        directives: &["taplo:", "tombi:"],
        marked_directives: &["#:"],
        obligations: &[Obligation::AnyTag, Obligation::FeatureDocs],
        ..ROW
    },
    Language {
        name: "INI",
        extensions: &["ini"],
        file_names: &["setup.cfg", ".editorconfig", ".flake8", ".pylintrc", "pylintrc", ".coveragerc"],
        parsing: grammar!(tree_sitter_ini::LANGUAGE),
        literals: literals::INI,
        features: &[Feature::RepeatedMarkers, Feature::RunsOfAssignments],
        containers: &["section"],
        forms: &[line(";"), line("#")],
        spacing: Spacing::WholeLine,
        marked_directives: &["#include", "#tryinclude", "#exec", "#define", ";--", ";<?"],
        obligations: &[Obligation::AnyTag, Obligation::Template, Obligation::ContinuedValue],
        ..ROW
    },
    Language {
        name: "JSONC",
        extensions: &["jsonc", "json", "code-workspace"],
        file_names: &[".eslintrc", ".babelrc", ".swcrc"],
        parsing: grammar!(tree_sitter_json::LANGUAGE),
        literals: literals::STRINGS,
        containers: &["object", "array", "pair"],
        forms: SLASH,
        ..ROW
    },
    Language {
        name: "Protobuf",
        extensions: &["proto"],
        parsing: grammar!(tree_sitter_proto::LANGUAGE),
        literals: literals::STRINGS,
        forms: JAVADOC,
        features: &[Feature::CommentsAreDocs],
        directives: &["(--", "api-linter:", "clang-format"],
        ..ROW
    },
    Language {
        name: "Dockerfile",
        extensions: &["dockerfile", "containerfile"],
        file_names: &["dockerfile", "containerfile", "dockerfile.*", "containerfile.*"],
        parsing: grammar!(tree_sitter_containerfile::LANGUAGE),
        literals: literals::DOCKERFILE,
        features: &[Feature::BuildInstructions],
        spacing: Spacing::WholeLine,
        directives: &["hadolint", "dockerfile-utils:", "kics-scan"],
        obligations: &[Obligation::AnyTag, Obligation::ParserDirective],
        ..ROW
    },
    Language {
        name: "GraphQL",
        extensions: &["graphql", "graphqls", "gql"],
        parsing: grammar!(tree_sitter_graphql::LANGUAGE),
        literals: literals::GRAPHQL,
        containers: &["document"],
        directives: &["import", "lint-disable", "lint-enable"],
        obligations: &[Obligation::AnyTag],
        ..ROW
    },
    Language {
        name: "Prisma",
        extensions: &["prisma"],
        parsing: grammar!(tree_sitter_prisma_io::LANGUAGE),
        literals: literals::PRISMA,
        features: &[Feature::AlignsColumns],
        forms: &[doc(line("///")), line("//")],
        // Generators read its docs.
        marked_directives: &["///"],
        obligations: &[Obligation::AnyTag],
        ..ROW
    },
    Language {
        name: "CMake",
        extensions: &["cmake"],
        file_names: &["cmakelists.txt"],
        parsing: grammar!(tree_sitter_cmake::LANGUAGE),
        literals: literals::CMAKE,
        containers: &["body"],
        directives: &["cmake-format:", "cmake-lint:", "cmf:", "gersemi:", "lint_cmake:"],
        marked_directives: &["#.rst:", "#cmakedefine"],
        obligations: &[Obligation::AnyTag, Obligation::Template],
        ..ROW
    },
    Language {
        name: "Makefile",
        extensions: &["mk", "mak", "make"],
        file_names: &["makefile", "gnumakefile", "makefile.*"],
        interpreters: &["make"],
        parsing: grammar!(tree_sitter_make::LANGUAGE),
        literals: literals::MAKEFILE,
        spacing: Spacing::Make,
        directives: &["checkmake"],
        marked_directives: &["##"],
        obligations: &[Obligation::AnyTag, Obligation::MakefilePrintsItself, Obligation::Recipe],
        ..ROW
    },
    Language {
        name: "CSS",
        extensions: &["css", "pcss", "postcss"],
        parsing: grammar!(arborium_css::language()),
        literals: literals::CSS,
        ..STYLE
    },
    Language {
        name: "SCSS",
        extensions: &["scss"],
        parsing: grammar!(arborium_scss::language()),
        literals: literals::SCSS,
        forms: &[doc(line("///")), line("//"), STAR],
        ..STYLE
    },
    Language {
        name: "Less",
        extensions: &["less"],
        parsing: Parsing::Grammar(Grammar::new(tree_sitter_less::language)),
        literals: literals::LESS,
        forms: SLASH,
        ..STYLE
    },
    Language {
        name: "HTML",
        extensions: &["html", "htm"],
        parsing: grammar!(tree_sitter_html::LANGUAGE),
        literals: literals::HTML,
        features: &[Feature::Markup, Feature::Tags],
        ..MARKUP
    },
    Language {
        name: "Vue",
        extensions: &["vue"],
        parsing: grammar!(tree_sitter_html::LANGUAGE),
        literals: literals::HTML,
        features: &[Feature::Markup, Feature::Tags],
        ..MARKUP
    },
    Language {
        name: "Astro",
        extensions: &["astro"],
        parsing: grammar!(tree_sitter_astro_next::LANGUAGE),
        literals: literals::ASTRO,
        features: &[Feature::Markup, Feature::Tags, Feature::ScriptFrontMatter],
        ..MARKUP
    },
    Language {
        name: "Svelte",
        extensions: &["svelte"],
        parsing: grammar!(tree_sitter_svelte_ng::LANGUAGE),
        literals: literals::SVELTE,
        features: &[Feature::Markup, Feature::Tags],
        ..MARKUP
    },
    Language {
        name: "XML",
        extensions: &[
            "xml", "xsd", "xsl", "xslt", "svg", "xhtml", "plist", "csproj", "fsproj", "vbproj", "props", "targets",
            "xaml", "axaml", "wsdl",
        ],
        parsing: grammar!(tree_sitter_xml::LANGUAGE_XML),
        literals: literals::XML,
        features: &[Feature::Markup, Feature::Tags, Feature::TextKeepsWhitespace],
        hazards: &["--"],
        ..MARKUP
    },
    Language {
        name: "Markdown",
        extensions: &["md", "markdown"],
        parsing: Parsing::Markdown,
        literals: literals::MARKDOWN,
        features: &[Feature::Markup],
        ..MARKUP
    },
    Language {
        name: "MDX",
        extensions: &["mdx"],
        parsing: Parsing::Mdx,
        literals: literals::MDX,
        forms: &[in_text(block("{/*", "*/}"))],
        hazards: &["*/"],
        ..MARKUP
    },
];
