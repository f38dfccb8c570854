//! The list of commands in `--help`, which clap cannot group.

use std::fmt::Write;

const GROUPS: &[(&str, &[&str])] = &[
    ("Every day", &["check", "last", "undo", "keep", "explain"]),
    ("Cleaning up", &["audit", "verify"]),
    ("Setting up", &["init", "doctor", "policy", "completions"]),
    ("Working with agents", &["chat", "guard"]),
    ("Measuring", &["stats", "eval", "bench"]),
    ("Started by other programs", &["hook", "lsp"]),
];

pub fn with_grouped_help(command: clap::Command) -> clap::Command {
    let (heading, literal) = (*command.get_styles().get_header(), *command.get_styles().get_literal());
    let mut list = String::new();
    for (title, names) in GROUPS {
        let _ = writeln!(list, "{heading}{title}:{heading:#}");
        for one in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let about = one.get_about().map(ToString::to_string).unwrap_or_default();
            let _ = writeln!(list, "  {literal}{:<12}{literal:#} {about}", one.get_name());
        }
        list.push('\n');
    }
    let options = format!("{heading}Options:{heading:#}\n{{options}}");
    command.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}{{after-help}}"))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::CommandFactory;

    #[test]
    fn every_command_is_in_a_group() {
        let command = crate::cli::Cli::command();
        let grouped = super::GROUPS.iter().flat_map(|(_, names)| names.iter().copied());
        assert_eq!(BTreeSet::from_iter(grouped), command.get_subcommands().map(clap::Command::get_name).collect());
    }
}
