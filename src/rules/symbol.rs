use super::Severity::Error;
use super::rot::citation::DeadCitation;
use super::rot::mention::Target;
use super::{Briefing, Check, Definition};

pub const RULE: Definition = Definition {
    summary: "A name that is nowhere in the repository's code",
    severities: [Error, Error, Error],
    check: Check::Citation(check),
    help: "name what took its place, or drop the mention",
    briefing: Briefing::Nothing,
    why: "The reader searches for it and finds nothing, and what the comment says of it may no longer hold.",
    found: "\
+// Must run before `flushQueue()`, which closes the socket.
+send(batch);
+drainQueue();",
    better: "\
// Must run before `drainQueue()`, which closes the socket.
send(batch);
drainQueue();",
};

fn check(dead: &DeadCitation) -> Option<String> {
    let (written, removed) = (&dead.mention.written, dead.how_removed());
    matches!(dead.mention.target, Target::Symbol { .. })
        .then(|| format!("`{written}` is nowhere in the repository's code{removed}"))
}
