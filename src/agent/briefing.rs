//! What the agent is told of the policy when its session starts, so that fewer of its comments need changing.

use crate::agent::SessionContext;
use crate::project::settings::{Mode, Settings, When};
use crate::project::written_rules;
use crate::rules::{Briefing, Rule};
use crate::text::counted;
use crate::text::escape::printable_line;

const MAX_BYTES: usize = 600;

/// At most 600 bytes. `None` when the settings turn it off.
pub fn briefing(session: &SessionContext) -> Option<String> {
    let settings = &session.project().ok()?.settings;
    if !settings.brief || settings.mode == Mode::Off {
        return None;
    }
    Some(worded(settings, session.root.join(written_rules::FILE).is_file()))
}

fn worded(settings: &Settings, has_rules_file: bool) -> String {
    let table = settings.rule_table();
    let (mut unwanted, mut duties) = (Vec::new(), Vec::new());
    for rule in Rule::all().filter(|&rule| table.enforces(rule)) {
        match rule.definition().briefing {
            Briefing::LeaveOut(what) => unwanted.push(what),
            Briefing::Sentence(duty) => duties.push(duty.to_owned()),
            Briefing::Nothing => {}
        }
    }
    let consequence = match (settings.mode, settings.when) {
        (Mode::Suggest, _) => "reviews the comments you add",
        (_, When::Edit) => "removes or shortens needless comments as you write them",
        (_, When::Turn) => "removes or shortens needless comments at each turn's end",
    };
    let mut sentences = vec![
        format!("comment-judge {consequence}."),
        "Comment only a reason, rule or warning that the code cannot show, unless the user asks for more.".to_owned(),
    ];
    if table.enforces(Rule::NoComments) {
        sentences.pop();
    } else if !unwanted.is_empty() {
        sentences.push(format!("Leave out {}.", unwanted.join(", ")));
    }
    let limits = [table.max_words.map(|most| counted(most, "word")), table.max_lines.map(|most| counted(most, "line"))];
    let limits: Vec<String> = limits.into_iter().flatten().collect();
    if table.enforces(Rule::TooLong) && !table.enforces(Rule::NoComments) && !limits.is_empty() {
        sentences.push(format!("At most {} each.", limits.join(" and ")));
    }
    sentences.extend(duties);
    if has_rules_file {
        sentences.push(format!("{} outranks this.", written_rules::FILE));
    }
    let general = sentences.join(" ");
    with_exceptions(general, settings)
}

/// Says what the overrides change if there is room, else only that there are some.
fn with_exceptions(general: String, settings: &Settings) -> String {
    let mut exceptions = String::new();
    for (paths, differences) in settings.rules.exceptions().iter().filter(|(_, changes)| !changes.is_empty()) {
        exceptions += &printable_line(&format!(" In {paths}: {}.", differences.join(", ")));
    }
    if general.len() + exceptions.len() > MAX_BYTES {
        exceptions = " Some paths differ: see `comment-judge policy`.".to_owned();
    }
    general + &exceptions
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::project::settings::SettingOverrides;

    fn worded_under(values: Value, has_rules_file: bool) -> String {
        let mut settings = Settings::default();
        settings.take(&SettingOverrides::new("the test", values.as_object().unwrap().clone())).unwrap();
        worded(&settings, has_rules_file)
    }

    #[test]
    fn the_longest_briefing_fits_and_names_only_the_rules_in_force() {
        let overrides = json!([{"paths": ["a/".repeat(100)], "style": "relaxed"}]);
        let most = usize::MAX;
        let strict =
            json!({"style": "strict", "when": "turn", "maxWords": most, "maxLines": most, "override": overrides});
        let longest = worded_under(strict, true);
        assert!(longest.len() <= MAX_BYTES, "{}", longest.len());
        assert!(longest.contains("Arrange") && longest.contains("Some paths differ"));
        let relaxed = worded_under(json!({"style": "relaxed"}), false);
        assert!(relaxed.contains("history") && !relaxed.contains("banners") && !relaxed.contains("At most"));
    }
}
