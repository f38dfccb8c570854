//! Why a fix is unsafe in a project.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Caution {
    #[error("{0} requires a comment here")]
    Required(&'static str),
    #[error("{0} may not accept the new wording")]
    Wording(&'static str),
    #[error("{0} could lay the code around it out differently")]
    Layout(&'static str),
    #[error("{0} could report this code without it")]
    QuietsLint(&'static str),
    #[error("linters report a block or a file with nothing in it")]
    OnlyContent,
    #[error("it holds the only use of an import")]
    UsesImport,
    #[error("a suppression in this file may be there for it, and would be reported as unused")]
    Excused,
    #[error("{0} quotes it")]
    Quoted(String),
    #[error("{0} is generated, and holds a copy of it")]
    Copied(String),
    #[error("{0} refers to this file by line number")]
    LineNumbers(String),
    #[error("{0} hands the function on, and its docstring may be read there")]
    HandedOn(String),
    #[error("{0} has a generator take names from such comments")]
    NamesConstant(String),
    #[error("this file has too many findings to show that each change is safe")]
    TooMany,
}

impl Caution {
    /// What whoever acts on the advice must do to keep the project's checks passing.
    fn way_out(&self) -> &'static str {
        match self {
            Self::Required(_) | Self::QuietsLint(_) | Self::OnlyContent => "make it say what the code does not",
            Self::Wording(_) | Self::Layout(_) | Self::Excused | Self::TooMany => {
                "if you change it, run the project's checks"
            }
            Self::UsesImport => "if you drop it, drop that import too",
            Self::Quoted(_) | Self::Copied(_) | Self::LineNumbers(_) | Self::HandedOn(_) | Self::NamesConstant(_) => {
                "look there before you change it"
            }
        }
    }

    pub fn advice(&self) -> String {
        format!("left as it is, because {self}; {}", self.way_out())
    }
}
