//! What a project's formatters and linters do with comments, as far as its settings show.

/// Something that a tool does differently once a comment is gone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Habit {
    /// Decides every line break inside a statement.
    JoinsLines,
    /// Decides the line breaks between brackets, in a language whose statements end with their line.
    JoinsInBrackets,
    /// Leaves a list one item a line if it ends in a comma.
    HonoursTrailingComma,
    /// Leaves an object open if a line break follows its brace.
    KeepsObjectsOpen,
    /// Fills each line of a list with as many items as fit.
    PacksLists,
    /// Puts a block that holds one expression on one line, or drops its braces.
    FoldsExpressionBlocks,
    FoldsShortFunctions,
    /// As `FoldsShortFunctions`, for a formatter without settings: only in code indented by its default of two.
    FoldsShortFunctionsByDefault,
    FoldsShortBlocks,
    /// Once only some variants of an enum have docs, it opens them all.
    OpensVariantsAlike,
    AlignsTrailingComments,
    /// Lines up the names, types and values of neighbouring fields and constants.
    AlignsColumns,
    AlignsAssignments,
    /// Is set to line up declarations of any kind.
    AlignsEverything,
    /// A blank line ends a run, and imports never move across one.
    SortsImportRuns,
    /// It also moves imports across blank lines, and decides where those go.
    GroupsImports,
    /// Wants a blank line above a definition that opens a block, unless a comment stands there.
    SpacesDefinitions,
    /// Allows a blank line at the start of a block only above a comment.
    TrimsBlocks,
    /// Allows a blank line between declarations only above a comment.
    ClosesUpDeclarations,
    /// Leaves `// clang-format off` in line with a preprocessor line only while another comment stands above it.
    IndentsItsOffSwitch,
    /// Asks for a shorter form of a condition, a match or a return, unless it holds a comment.
    SimplifiesBranches,
    /// Asks for the one-line form of a condition, or the short form of an array, unless it holds a comment.
    PrefersModifiers,
    GroupsAccessors,
    WantsBlankImportExplained,
    WantsDocToOpenWithName,
    WantsFullStop,
    /// Checks the layout or the sections of a doc comment.
    ChecksDocStyle,
}

/// What a doc comment documents.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Item {
    Module,
    Type,
    Function,
    Other,
}

impl Item {
    pub const ALL: &[Self] = &[Self::Module, Self::Type, Self::Function, Self::Other];
}

/// Which declarations a rule holds for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Everything,
    /// Where any comment above a declaration is its doc.
    EverythingUnmarked,
    NoLeadingUnderscore,
    /// Names that start with a capital, whose doc is any comment above them.
    Capitalised,
    DeclaredPub,
    NotDeclaredPrivate,
}

/// A tool's demand for doc comments.
#[derive(Debug, Clone)]
pub struct DocRule {
    pub tool: &'static str,
    pub items: Vec<Item>,
    pub reach: Reach,
}

/// What holds for one file.
#[derive(Debug, Clone, Default)]
pub struct Checks {
    /// Each with the name of its tool.
    pub habits: Vec<(Habit, &'static str)>,
    pub doc_rules: Vec<DocRule>,
    /// The longest line that the formatter writes.
    pub width: usize,
    /// The longest line of a comment that a linter accepts, and that linter.
    pub comment_width: Option<(usize, &'static str)>,
}

impl Checks {
    pub fn add(&mut self, tool: &'static str, habits: &[Habit]) {
        self.habits.extend(habits.iter().map(|habit| (*habit, tool)));
    }

    pub fn require_docs(&mut self, tool: &'static str, items: &[Item], reach: Reach) {
        self.doc_rules.push(DocRule { tool, items: items.to_vec(), reach });
    }

    pub fn tool_that(&self, habit: Habit) -> Option<&'static str> {
        self.habits.iter().find(|(own, _)| *own == habit).map(|(_, tool)| *tool)
    }

    pub fn has(&self, habit: Habit) -> bool {
        self.tool_that(habit).is_some()
    }
}
