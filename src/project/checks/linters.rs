//! Linters that demand comments or check them, in every language but Python.

use super::files::{SettingsFile, SettingsFiles};
use super::reading::{holds, is_off, numbers, turns_on, value, yaml_block};
use crate::fix::advice::checks::{Checks, Habit, Item, Reach};
use crate::syntax::protect::working::requires_docs;

pub fn eslint(settings: &SettingsFiles, checks: &mut Checks) {
    let mut files = settings.above(&[
        "eslint.config.*",
        ".eslintrc*",
        "package.json",
        "tslint.json",
        ".oxlintrc.json*",
        "xo.config.*",
    ]);
    files.extend(settings.shared(|path| path.contains("eslint-config")));
    // The plugin's presets all turn `require-jsdoc` on.
    let demanding = [
        "require-jsdoc",
        "completed-docs",
        "plugin:jsdoc/",
        "flat/recommended-typescript",
        "jsdoc.configs",
        "jsdoc(",
        "Jsdoc.configs",
        "jsdocPlugin.configs",
        "jsdocs.configs",
        "eslint-config-google",
        "\"google\"",
        "'google'",
        "require-file-overview",
        "@wordpress/eslint-plugin",
    ];
    if turns_on(&files, &demanding) {
        checks.require_docs("ESLint", Item::ALL, Reach::Everything);
    }
    if turns_on(&files, &["jsdoc", "tsdoc"]) {
        checks.add("ESLint", &[Habit::ChecksDocStyle]);
    }
    if turns_on(&files, &["key-spacing", "no-multi-spaces"]) && holds(&files, "align") {
        checks.add("ESLint", &[Habit::AlignsEverything]);
    }
    if turns_on(&settings.above(&["typedoc.*", "tsconfig*.json"]), &["notDocumented"]) {
        checks.require_docs("TypeDoc", Item::ALL, Reach::NotDeclaredPrivate);
    }
    if !settings.above(&["api-extractor*.json"]).is_empty() {
        checks.require_docs("API Extractor", Item::ALL, Reach::NotDeclaredPrivate);
    }
}

pub fn stylelint(settings: &SettingsFiles, checks: &mut Checks) {
    let has_settings = !settings.above(&[".stylelintrc*", "stylelint.config.*"]).is_empty();
    if has_settings || holds(&settings.above(&["package.json"]), "stylelint") {
        checks.add("stylelint", &[Habit::ClosesUpDeclarations]);
    }
}

/// Go's own convention, which revive, staticcheck and golint check without any settings.
pub fn revive(settings: &SettingsFiles, checks: &mut Checks) {
    let tool = "Go's convention, as revive checks it,";
    if !settings.path.ends_with("_test.go") {
        checks.require_docs(tool, Item::ALL, Reach::Capitalised);
        checks.add("revive", &[Habit::WantsDocToOpenWithName, Habit::WantsBlankImportExplained]);
    }
    let files = settings.above(&[".golangci.*"]);
    if turns_on(&files, &["godot", "enable-all", "default: all"]) {
        checks.add("golangci-lint", &[Habit::WantsFullStop]);
    }
}

/// With the compiler's own `missing_docs`, which a manifest, a flag or any module above the file can turn on.
pub fn clippy(settings: &SettingsFiles, checks: &mut Checks) {
    checks.add("Clippy", &[Habit::SimplifiesBranches]);
    let manifests = settings.above(&["Cargo.toml"]);
    let mut modules = settings.above(&["lib.rs", "main.rs", "mod.rs"]);
    let folders = settings.project.folders_above(settings.path);
    modules.extend(folders.iter().skip(1).zip(&folders).map(|(_, inner)| settings.open(inner.with_extension("rs"))));
    if let Some(manifest) = manifests.first() {
        let named_roots = manifest.text.split(['"', '\'']).filter(|path| path.ends_with(".rs"));
        let roots = named_roots.chain(["src/lib.rs", "src/main.rs"]);
        modules.extend(roots.map(|root| settings.open(manifest.folder().join(root))));
    }
    modules.retain(|module| requires_docs(&module.text));
    let mut others = manifests;
    others.extend(settings.tasks());
    others.extend(
        folders.iter().flat_map(|it| [".cargo/config.toml", ".cargo/config"].map(|name| settings.open(it.join(name)))),
    );
    let for_private = ["docs_in_private_items", "docs-in-private-items", "clippy::restriction", "\nrestriction"];
    if turns_on(&others, &for_private) || holds(&modules, for_private[0]) {
        checks.require_docs("Clippy", Item::ALL, Reach::Everything);
    } else if !modules.is_empty() || turns_on(&others, &["missing_docs", "missing-docs"]) {
        checks.require_docs("the `missing_docs` lint", Item::ALL, Reach::DeclaredPub);
    }
    if turns_on(&others, &["pedantic", "doc_markdown"]) {
        checks.add("Clippy", &[Habit::ChecksDocStyle]);
    }
    if turns_on(&others, &["missing_crate_level_docs", "missing-crate-level-docs"]) {
        checks.require_docs("rustdoc", &[Item::Module], Reach::Everything);
    }
}

/// It runs without settings, and then wants every class and module documented.
pub fn rubocop(settings: &SettingsFiles, checks: &mut Checks) {
    let habits =
        [Habit::PrefersModifiers, Habit::GroupsAccessors, Habit::AlignsTrailingComments, Habit::SortsImportRuns];
    checks.add("RuboCop", &habits);
    let files = settings.above(&[".rubocop.yml", ".rubocop_todo.yml"]);
    let limits = files.iter().filter_map(|file| value(yaml_block(&file.text, "LineLength:")?, "Max")?.parse().ok());
    checks.width = limits.fold(120, usize::max);
    let is_enabled = |cop: &str| {
        let setting = files.iter().find_map(|file| value(yaml_block(&file.text, cop)?, "Enabled"));
        setting.map(|setting| setting != "false")
    };
    let is_off_by_default = turns_on(&files, &["DisabledByDefault", "rubocop-rails-omakase", "rubocop-shopify"])
        && !holds(&files, "Style/Documentation:")
        || !settings.above(&[".standard.yml"]).is_empty();
    if is_enabled("Style/Documentation:").unwrap_or(!is_off_by_default) {
        checks.require_docs("RuboCop", &[Item::Type], Reach::EverythingUnmarked);
    }
    if is_enabled("Style/DocumentationMethod:").unwrap_or(turns_on(&files, &["EnabledByDefault"])) {
        checks.require_docs("RuboCop", &[Item::Function], Reach::EverythingUnmarked);
    }
}

/// With PMD and the compiler's doclint.
pub fn checkstyle(settings: &SettingsFiles, checks: &mut Checks) {
    let mut files = settings.anywhere(&["*.xml"]);
    let builds = settings.anywhere(&["pom.xml", "*.gradle", "*.gradle.kts"]);
    let has_own_rules = holds(&files, "name=\"Checker\"");
    files.retain(|file| file.text.contains("<module") || file.text.contains("<ruleset"));
    let demanding =
        ["MissingJavadoc", "JavadocVariable", "JavadocPackage", "DesignForExtension", "JavadocType", "JavadocMethod"];
    // Without rules of its own, a project gets Sun's or Google's, or some from a package that we cannot read.
    if turns_on(&files, &demanding) || !has_own_rules && turns_on(&builds, &["checkstyle"]) {
        checks.require_docs("Checkstyle", Item::ALL, Reach::Everything);
    }
    if turns_on(&files, &["CommentRequired", "documentation.xml"]) {
        checks.require_docs("PMD", Item::ALL, Reach::Everything);
    }
    let lints_docs = holds(&builds, "doclint") && !holds(&builds, "-missing") && !holds(&builds, "doclint:none");
    if lints_docs && !holds(&builds, ">none</doclint") || turns_on(&builds, &["failOnWarnings", "Xwerror"]) {
        checks.require_docs("Javadoc", Item::ALL, Reach::NotDeclaredPrivate);
    }
    if holds(&files, "Javadoc") || !checks.doc_rules.is_empty() {
        checks.add("Checkstyle", &[Habit::ChecksDocStyle]);
    }
    if holds(&files, "ImportOrder") {
        checks.add("Checkstyle", &[Habit::GroupsImports]);
    }
}

pub fn detekt(settings: &SettingsFiles, checks: &mut Checks) {
    let files = settings.anywhere(&["*detekt*.y*ml"]);
    let is_active = |file: &SettingsFile, rule: &&str| {
        yaml_block(&file.text, rule).is_some_and(|block| value(block, "active") != Some("false"))
    };
    let rules = ["UndocumentedPublicClass", "UndocumentedPublicFunction", "UndocumentedPublicProperty"];
    let tasks = settings.tasks();
    if files.iter().any(|file| rules.iter().any(|rule| is_active(file, rule))) || turns_on(&tasks, &["allRules"]) {
        checks.require_docs("detekt", Item::ALL, Reach::NotDeclaredPrivate);
        checks.add("detekt", &[Habit::ChecksDocStyle]);
    }
    if turns_on(&tasks, &["reportUndocumented"]) {
        checks.require_docs("Dokka", Item::ALL, Reach::NotDeclaredPrivate);
    }
}

/// The compiler's warning CS1591, and StyleCop.
pub fn dot_net(settings: &SettingsFiles, checks: &mut Checks) {
    let files =
        settings.above(&["*.csproj", "*.props", "*.targets", ".editorconfig", "*.globalconfig", "stylecop.json"]);
    let silences = |code: &str| {
        let mut lines = files.iter().flat_map(|file| file.text.lines()).filter(|line| line.contains(code));
        let is_silenced = |line: &str| line.contains("<NoWarn>") && !line.contains("Condition");
        lines.any(is_silenced)
    };
    if turns_on(&files, &["<GenerateDocumentationFile", "<DocumentationFile"]) {
        checks.add("the C# compiler", &[Habit::ChecksDocStyle]);
        if !silences("1591") {
            checks.require_docs("the C# compiler", Item::ALL, Reach::NotDeclaredPrivate);
        }
    }
    if turns_on(&files, &["StyleCop.Analyzers", "documentationRules"]) && !silences("SA1600") {
        checks.require_docs("StyleCop", Item::ALL, Reach::Everything);
        checks.add("StyleCop", &[Habit::ChecksDocStyle]);
    }
}

pub fn doxygen(settings: &SettingsFiles, checks: &mut Checks) {
    for file in settings.anywhere(&["Doxyfile*", "doxyfile*", "*.doxyfile*", "*.doxy", "doxygen.c*"]) {
        let is_set = |key, to: &str| value(&file.text, key).is_some_and(|value| value.eq_ignore_ascii_case(to));
        let fails_on_warnings = value(&file.text, "WARN_AS_ERROR").is_some_and(|value| !is_off(&format!("={value}")));
        if fails_on_warnings || !is_set("EXTRACT_ALL", "YES") && !is_set("WARN_IF_UNDOCUMENTED", "NO") {
            checks.require_docs("Doxygen", Item::ALL, Reach::Everything);
            checks.add("Doxygen", &[Habit::ChecksDocStyle]);
        }
    }
}

/// With protolint.
pub fn buf(settings: &SettingsFiles, checks: &mut Checks) {
    let files = settings.above(&["buf.y*ml", "*protolint.y*ml"]);
    if turns_on(&files, &["COMMENTS", "COMMENT_", "HAVE_COMMENT", "all_default"]) {
        checks.require_docs("the Protobuf linter", Item::ALL, Reach::EverythingUnmarked);
    }
}

/// With swift-format.
pub fn swift_lint(settings: &SettingsFiles, checks: &mut Checks) {
    let files = settings.above(&[".swiftlint.y*ml", ".swift-format"]);
    if turns_on(&files, &["missing_docs", "AllPublicDeclarationsHaveDocumentation", "- all"]) {
        checks.require_docs("the Swift linter", Item::ALL, Reach::NotDeclaredPrivate);
    }
}

pub fn dart_analyzer(settings: &SettingsFiles, checks: &mut Checks) {
    let files = settings.above(&["analysis_options.yaml"]);
    let is_turned_off =
        files.first().and_then(|file| value(&file.text, "public_member_api_docs")).is_some_and(|it| it != "true");
    if !is_turned_off && turns_on(&files, &["public_member_api_docs", "very_good_analysis", "all_lint_rules"]) {
        checks.require_docs("the Dart analyzer", Item::ALL, Reach::Everything);
    }
}

pub fn phpcs(settings: &SettingsFiles, checks: &mut Checks) {
    let files = settings.above(&["phpcs.xml*", ".phpcs.xml*", "ruleset.xml"]);
    if turns_on(&files, &["Commenting", "\"PEAR\"", "\"Squiz\"", "\"Drupal", "\"WordPress", "\"moodle", "\"Magento"]) {
        checks.require_docs("PHP_CodeSniffer", Item::ALL, Reach::Everything);
        checks.add("PHP_CodeSniffer", &[Habit::ChecksDocStyle, Habit::WantsFullStop, Habit::AlignsAssignments]);
    }
    if let Some(limit) = numbers(&files, &["\"lineLimit\" value"]).into_iter().min() {
        checks.comment_width = Some((limit, "PHP_CodeSniffer"));
    }
}

pub fn solhint(settings: &SettingsFiles, checks: &mut Checks) {
    if turns_on(&settings.above(&[".solhint*"]), &["use-natspec", "solhint:recommended", "solhint:all"]) {
        checks.require_docs("Solhint", Item::ALL, Reach::Everything);
        checks.add("Solhint", &[Habit::ChecksDocStyle]);
    }
}
