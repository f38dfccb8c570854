//! Why a fix is unsafe. Each message follows "because".

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Caution {
    #[error("it is not plain prose, so a tool may read it")]
    NotProse,
    #[error("it stands beside a comment that a tool reads")]
    BesideDirective,
    #[error("it may be all that the suppression at the top of the file is for")]
    Suppressed,

    #[error("it shares its line with code")]
    BesideCode,
    #[error("it does not stand between statements")]
    NotBetweenStatements,
    #[error("it is on a field or variant, where generators read comments")]
    OnMember,
    #[error("it stands under a shebang, where scripts keep their help")]
    UnderShebang,
    #[error("it is in markup, styles or data, where tools read comments")]
    NotInProgram,

    #[error("it parts imports or dependencies, which a formatter may then sort")]
    BetweenImports,
    #[error("a formatter or linter may want the code laid out otherwise without it")]
    Layout,

    #[error("old declarations of its kind do not show that it can go without a doc")]
    NoPrecedent,
    #[error("it belongs with the comment on line {0}, which stays")]
    Set(usize),

    #[error("the file looks like a test's expected output")]
    ExpectedOutput,
    #[error(".gitattributes marks the file as generated or vendored")]
    NotByHand,
    #[error("the file's bytes may be recorded where it was applied or deployed")]
    Recorded,

    #[error("{0} quotes it")]
    Quoted(String),
    #[error("{0} names this file with a line number or a hash")]
    Pinned(String),

    #[error("the built-in judge shortens without understanding")]
    Trim,
    #[error("the doc would lose its one-line summary")]
    Summary,
    #[error("the doc would no longer open with its declaration's name")]
    OpeningName,
    #[error("it would lose `{0}`, which a tool may read")]
    DropsTag(String),
    #[error("the doc would gain a `<`, `&` or `[`, which a tool may read as markup")]
    AddsMarkup,

    #[error("it may hold {0}")]
    Doubted(&'static str),
    #[error("{0}")]
    Unsound(String),
}

impl Caution {
    /// A fix that may lose a fact is written only when a person picks it.
    pub fn may_lose_a_fact(&self) -> bool {
        matches!(self, Self::Doubted(_) | Self::Unsound(_))
    }

    /// False where only the new wording is in doubt, and the comment is at fault all the same.
    pub fn may_excuse_the_comment(&self) -> bool {
        !matches!(
            self,
            Self::Trim | Self::Summary | Self::OpeningName | Self::DropsTag(_) | Self::AddsMarkup | Self::Unsound(_)
        )
    }
}
