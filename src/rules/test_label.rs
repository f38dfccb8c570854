use super::Severity::{Error, Off};
use super::wording::{HELP_WITH_NARRATION, Reading, Sign};
use super::{Briefing, Check, Definition, Verdict};
use crate::judge::builtin::decoration;

pub const RULE: Definition = Definition {
    summary: "Arrange, Act, Assert; given, when, then",
    severities: [Off, Off, Error],
    check: Check::Wording {
        for_model: "a bare Arrange, Act, Assert, Given, When or Then",
        builtin: &[(Sign::Label, check)],
    },
    help: HELP_WITH_NARRATION,
    briefing: Briefing::LeaveOut("Arrange/Act/Assert"),
    why: "Nearly every test has these three parts, and blank lines show them.",
    found: "\
+// Arrange
+const cart = new Cart();
+// Assert
+assert.equal(cart.total(), 0);",
    better: "\
const cart = new Cart();

assert.equal(cart.total(), 0);",
};

fn check(reading: &Reading) -> Option<Verdict> {
    let description = decoration::after_test_label(&reading.comment.body)?;
    if description.is_empty() || reading.is_needless() {
        Some(reading.remove("it only labels a part of the test"))
    } else {
        Some(reading.reword("it labels a part of the test"))
    }
}
