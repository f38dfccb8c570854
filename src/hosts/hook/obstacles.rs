//! What keeps a host from running hooks that are in its settings.

use std::path::{Path, PathBuf};

use super::entries::{self, Hook};
use super::{HookHost, Hooks};
use crate::hosts::setup::{self, Diagnosis, HostSettings, OLD_PACKAGE};
use crate::system::failure::Failure;
use crate::system::paths;
use crate::text::secrets::mask;

/// The old package has a command of this name too.
const SHARED_COMMAND: &str = "comment-judge-claude";

pub fn find(host: &'static dyn HookHost, cwd: &Path) -> Vec<Diagnosis> {
    let read = HostSettings::open_readable(&host.files_read_from(cwd));
    let (loaded, dropped): (Vec<_>, Vec<_>) = read.into_iter().partition(|file| host.refusal(file).is_none());
    let hooks = entries::find_for(host.profile().before_edits(), &loaded);
    let dropped = dropped.iter().filter(|file| entries::are_in(file));
    let diagnosis = if hooks.is_empty() { Diagnosis::Fault } else { Diagnosis::Warning };
    let mut lines: Vec<Diagnosis> =
        dropped.filter_map(|file| Some(diagnosis(dropped_file(host, file, &host.refusal(file)?)))).collect();
    if hooks.is_empty() && lines.is_empty() {
        lines.push(Diagnosis::Fault(why_there_is_no_hook(host, cwd)));
    }
    if !hooks.is_empty() {
        lines.extend(narrow_matcher(host, &loaded, &hooks));
        lines.extend(hooks.iter().filter_map(hindering_field));
        lines.extend(old_package(&hooks));
    }
    lines.extend(host.obstacles(cwd, &loaded));
    setup::without_repeats(lines)
}

pub fn dropped_file(host: &dyn HookHost, file: &HostSettings, refusal: &Failure) -> String {
    format!("{} drops all of {}, our hooks too: {}", host.profile().title, file.path.display(), refusal.one_line())
}

fn why_there_is_no_hook(host: &'static dyn HookHost, cwd: &Path) -> String {
    let (title, name, event) = (host.profile().title, host.profile().name(), host.profile().before_edits());
    let files = HostSettings::open_readable(&setup::every_file(&Hooks(host), cwd));
    match files.iter().find(|file| !entries::find_for(event, [*file]).is_empty()) {
        Some(file) => format!(
            "{title} does not read {} when it is started in {}; run `comment-judge init {name}` there",
            file.path.display(),
            cwd.display()
        ),
        None => format!("there is no {event} hook, so no edit is judged; run `comment-judge init {name}`"),
    }
}

fn narrow_matcher(host: &'static dyn HookHost, loaded: &[HostSettings], hooks: &[Hook]) -> Option<Diagnosis> {
    let unseen = entries::unseen_tools(host.profile().writing_tools, hooks);
    let file = loaded
        .iter()
        .find(|file| !unseen.is_empty() && !entries::find_for(host.profile().before_edits(), [*file]).is_empty())?;
    Some(Diagnosis::Fault(format!(
        "the matcher `{}` in {} hides {} from the judge, the guard and the locks; run {}",
        hooks[0].matcher,
        file.path.display(),
        unseen.join(" and "),
        setup::init_command(&Hooks(host), &file.path)
    )))
}

/// With `async` the host does not wait for our answer, and with `if` it asks about only some calls.
fn hindering_field(hook: &Hook) -> Option<Diagnosis> {
    let field = ["async", "if"].into_iter().find(|name| hook.fields.get(name).is_some_and(|value| value != false))?;
    Some(Diagnosis::Fault(format!("`{field}` on our {} hook lets edits pass unjudged; take it out", hook.event)))
}

fn old_package(hooks: &[Hook]) -> Option<Diagnosis> {
    if let Some(hook) = hooks.iter().find(|hook| hook.command.contains(OLD_PACKAGE)) {
        return Some(Diagnosis::Fault(format!(
            "the hook `{}` runs the old plugin; take it out, and run `comment-judge init claude`",
            mask(&hook.command)
        )));
    }
    let package = old_global_package()?;
    let remedy = format!("run `npm uninstall --global {package}`");
    Some(if hooks.iter().any(|hook| hook.command.contains(SHARED_COMMAND)) {
        Diagnosis::Fault(format!(
            "the hook's `{SHARED_COMMAND}` is the old plugin's; {remedy}, then `comment-judge init claude`"
        ))
    } else {
        Diagnosis::Warning(format!(
            "the old plugin owns `{SHARED_COMMAND}`, so npm cannot install comment-judge globally; {remedy}"
        ))
    })
}

fn old_global_package() -> Option<String> {
    let script: PathBuf = paths::real(&which::which(SHARED_COMMAND).ok()?);
    let package = script.ancestors().find(|folder| folder.ends_with(OLD_PACKAGE))?;
    let scope = package.parent()?.file_name()?.to_string_lossy();
    Some(if scope.starts_with('@') { format!("{scope}/{OLD_PACKAGE}") } else { OLD_PACKAGE.to_owned() })
}
