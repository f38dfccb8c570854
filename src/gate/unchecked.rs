//! What we answer for an event that could not be taken through the stages.

use std::path::Path;

use crate::agent::{Answer, Deadline, Fails, Progress};
use crate::features::guard;
use crate::system::paths;

/// For a call in `cwd` that the guard has not seen. It is blocked if the guard is on.
pub fn unguarded_call(cwd: &Path, cause: &str) -> Option<Answer> {
    if !guard::is_on(&paths::project_root(cwd)) {
        return None;
    }
    let message = format!(
        "comment-judge: the guard blocked this call, because it could not be checked: {cause}.\nSend it again in a simpler form. If that is blocked too, tell the user."
    );
    Some(Answer::reject(message).and(Answer::warning(format!("blocked a call that could not be checked: {cause}"))))
}

pub fn left_unchecked(cause: &str) -> Answer {
    Answer::warning(format!("a call was left unchecked: {cause}"))
}

pub fn out_of_time(deadline: &Deadline, cwd: &Path) -> Answer {
    let progress = deadline.progress();
    let cause = format!("{} did not finish in time, as when a file is a pipe or its disk hangs", progress.stage);
    give_up(progress, cwd, &cause)
}

/// After a panic outside the stages.
pub fn broken_down(deadline: &Deadline, cwd: &Path) -> Answer {
    give_up(deadline.progress(), cwd, "an internal error left this call unchecked; please report it")
}

fn give_up(progress: Progress, cwd: &Path, cause: &str) -> Answer {
    if progress.answer.is_rejection() {
        return progress.answer;
    }
    if progress.fails == Fails::Closed
        && let Some(denial) = unguarded_call(cwd, cause)
    {
        return denial;
    }
    progress.answer.and(Answer::warning(cause))
}
