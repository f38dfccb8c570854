//! What each rule is for, with an example. `explain` prints it, and SARIF carries it as the rule's help.

use crate::fix::Rule;
use crate::project::settings::{RuleTable, Style};

pub const WITHOUT_A_RULE: &str = "This finding names no rule, so its message says what is wrong and what to do. \
    Where a comment and its code disagree, find out which is right: the code may be what is wrong.";

struct Explanation {
    why: &'static str,
    /// A change to a JavaScript file that breaks the rule, as the lines of a diff.
    found: &'static [&'static str],
    /// The file as it should be after that change.
    better: &'static [&'static str],
}

pub fn markdown(rule: Rule) -> String {
    let Explanation { why, found, better } = explanation(rule);
    let (name, summary, found, better) = (rule.name(), rule.summary(), found.join("\n"), better.join("\n"));
    let in_style = |style: &Style| format!("{} when {}", RuleTable::new(*style).severity(rule).name(), style.name());
    let severities =
        [Style::Relaxed, Style::Standard, Style::Strict].iter().map(in_style).collect::<Vec<_>>().join(", ");
    let keeping = if rule.is_about_wording() {
        "\nTo keep one comment, run `comment-judge keep <path:line>`, or write `judge:keep` in it.\n"
    } else {
        ""
    };
    format!(
        "{name}: {summary}.

{why}

Found:

```diff
{found}
```

Better:

```js
{better}
```

By `style`, it is {severities}. To turn it off, set this in `.comment-judge.toml`:

```toml
[rules]
{name} = \"off\"
```
{keeping}"
    )
}

fn explanation(rule: Rule) -> Explanation {
    match rule {
        Rule::Restatement => Explanation {
            why: "The reader reads the same thing twice, and the copy goes wrong when the code changes. \
                  Say why, or say nothing.",
            found: &["+// Loop over the items", "+for (const item of items) ship(item);"],
            better: &["for (const item of items) ship(item);"],
        },
        Rule::DocRestatement => Explanation {
            why: "It looks like documentation, but a caller learns nothing from it. \
                  Give what the signature cannot: errors, units, side effects.",
            found: &["+/** Gets the user. */", "+function getUser(id) {", "+  return users.get(id);", "+}"],
            better: &[
                "/** Never reads the database, so a user who has not logged in is undefined. */",
                "function getUser(id) {",
                "  return users.get(id);",
                "}",
            ],
        },
        Rule::Banner => Explanation {
            why: "Labels and numbers go wrong as code moves, and nothing checks them. \
                  A blank line, a function or a file makes the same division.",
            found: &["+// ========== Helpers ==========", "+", "+const double = (n) => n * 2;"],
            better: &["const double = (n) => n * 2;"],
        },
        Rule::TestLabel => Explanation {
            why: "Nearly every test has these three parts, and blank lines show them.",
            found: &["+// Arrange", "+const cart = new Cart();", "+// Assert", "+assert.equal(cart.total(), 0);"],
            better: &["const cart = new Cart();", "", "assert.equal(cart.total(), 0);"],
        },
        Rule::DeadCode => Explanation {
            why: "Nothing compiles or tests it, and the next reader cannot tell whether it is still needed.",
            found: &["+// const total = items.reduce((a, b) => a + b, 0);", "+const total = sum(items);"],
            better: &["const total = sum(items);"],
        },
        Rule::History => Explanation {
            why: "A later reader never saw the old code or the request. \
                  Put the story in the commit message, and keep only a reason that still holds.",
            found: &["+// Changed from 5 to 3 as requested", "+const MAX_RETRIES = 3;"],
            better: &["// The bank locks the card after three failures.", "const MAX_RETRIES = 3;"],
        },
        Rule::Chatter => Explanation {
            why: "It belongs to the conversation in which the code was written, and means nothing once that has ended.",
            found: &["+// Hmm, wait, let me try this instead", "+const rows = await fetchAll(query);"],
            better: &["const rows = await fetchAll(query);"],
        },
        Rule::Reference => Explanation {
            why: "The plan or review that it points to will soon be gone. Say what it decided. \
                  A link to a constraint in force is not a fault, nor is a TODO's ticket.",
            found: &["+// Review round 2, finding 4", "+const queue = new Queue({ concurrency: 1 });"],
            better: &[
                "// The printer drops a job that arrives while it is busy.",
                "const queue = new Queue({ concurrency: 1 });",
            ],
        },
        Rule::TooLong => Explanation {
            why: "A long comment is skipped, and its one point with it. `maxWords` and `maxLines` set the limit; \
                  examples, tags, a module's overview and a public contract do not count.",
            found: &[
                "+// The sweeper runs on another thread and reads this map at moments that nobody can",
                "+// predict. Because of that it can see an entry whose timer has not been set yet, since",
                "+// the entry is inserted before its timer is started. It would then treat that entry as",
                "+// if it had expired and drop it from the map, so the lock must always be taken before",
                "+// anything else happens to the map.",
                "+lock.acquire();",
            ],
            better: &["// Without the lock, the sweeper drops an entry whose timer is not set yet.", "lock.acquire();"],
        },
        Rule::Placeholder => Explanation {
            why: "It is the only trace of code that was dropped, so nothing removes or rewords it. \
                  Write the code, or restore it from git.",
            found: &[
                " function pay(order) {",
                "-  charge(order.card);",
                "-  sendReceipt(order);",
                "+  // ... rest of the code unchanged ...",
                " }",
            ],
            better: &["function pay(order) {", "  charge(order.card);", "  sendReceipt(order);", "}"],
        },
        Rule::LostReason => Explanation {
            why: "Without its reason the code looks safe to change. Put the comment back, unless it no longer holds.",
            found: &["-// Never retry a 402: the bank locks the card.", " if (reply.status === 402) decline(reply);"],
            better: &["// Never retry a 402: the bank locks the card.", "if (reply.status === 402) decline(reply);"],
        },
        Rule::Stale => Explanation {
            why: "The next reader cannot tell which of the two is right. \
                  Bring the comment up to date, unless it shows that the change is wrong.",
            found: &[" // The bank allows 3 retries.", "-const MAX_RETRIES = 3;", "+const MAX_RETRIES = 5;"],
            better: &["// The bank allows 5 retries.", "const MAX_RETRIES = 5;"],
        },
    }
}
