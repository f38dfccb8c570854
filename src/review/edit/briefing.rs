//! What the agent is told of the policy when its session starts, so that fewer of its comments need changing.

use crate::analysis::rewrite::{Rule, Severity};
use crate::analysis::text::counted;
use crate::session::SessionContext;
use crate::system::rules;
use crate::system::settings::{Mode, Settings, When};

const UNWANTED: [(Rule, &str); 8] = [
    (Rule::Restatement, "narration of the code"),
    (Rule::DocRestatement, "docs that respell a declaration"),
    (Rule::Banner, "banners, step numbers"),
    (Rule::TestLabel, "Arrange/Act/Assert"),
    (Rule::DeadCode, "commented-out code"),
    (Rule::History, "history"),
    (Rule::Chatter, "talk to the reader"),
    (Rule::Reference, "plan or ticket labels"),
];

/// At most 600 bytes. `None` when the settings turn it off.
pub fn briefing(session: &SessionContext) -> Option<String> {
    let settings = &session.project().ok()?.settings;
    if !settings.brief || settings.mode == Mode::Off {
        return None;
    }
    Some(worded(settings, session.root.join(rules::FILE).is_file()))
}

fn worded(settings: &Settings, has_rules_file: bool) -> String {
    let table = settings.rule_table();
    let is_on = |rule| table.severity(rule) != Severity::Off;
    let consequence = match (settings.mode, settings.when) {
        (Mode::Suggest, _) => "reviews the comments you add",
        (_, When::Edit) => "removes or shortens needless comments as you write them",
        (_, When::Turn) => "removes or shortens needless comments at each turn's end",
    };
    let mut sentences = vec![
        format!("comment-judge {consequence}."),
        "Comment only a reason, rule or warning that the code cannot show, unless the user asks for more.".to_owned(),
    ];
    let unwanted: Vec<&str> = UNWANTED.iter().filter(|(rule, _)| is_on(*rule)).map(|(_, what)| *what).collect();
    if !unwanted.is_empty() {
        sentences.push(format!("Leave out {}.", unwanted.join(", ")));
    }
    let limits = [table.max_words.map(|most| counted(most, "word")), table.max_lines.map(|most| counted(most, "line"))];
    let limits: Vec<String> = limits.into_iter().flatten().collect();
    if is_on(Rule::TooLong) && !limits.is_empty() {
        sentences.push(format!("At most {} each.", limits.join(" and ")));
    }
    sentences.push("Never put a comment in place of code. Keep old reasons, and keep them true.".to_owned());
    if has_rules_file {
        sentences.push(format!("{} outranks this.", rules::FILE));
    }
    sentences.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::settings::Style;

    #[test]
    fn the_longest_briefing_fits_and_names_only_the_rules_in_force() {
        let most = Some(usize::MAX);
        let strict = Settings {
            style: Style::Strict,
            when: When::Turn,
            max_words: most,
            max_lines: most,
            ..Settings::default()
        };
        let longest = worded(&strict, true);
        assert!(longest.len() <= 600 && longest.contains("Arrange"), "{}", longest.len());
        let relaxed = worded(&Settings { style: Style::Relaxed, ..Settings::default() }, false);
        assert!(relaxed.contains("history") && !relaxed.contains("banners") && !relaxed.contains("At most"));
    }
}
