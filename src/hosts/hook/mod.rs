//! The hosts that run a command for each event: JSON in, JSON out.

pub mod codec;
pub mod entries;
mod health;
mod input;
mod install;
pub mod lines;
pub mod obstacles;
pub mod other_hooks;
mod profile;
mod reply;
mod subagents;
pub mod transcript;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

pub use codec::Codec;
pub use input::{EventName, Fields, HookInput, JudgedSession};
pub use install::{HookHost, Hooks};
pub use other_hooks::HookSource;
pub use profile::{HookFile, HostProfile, WindowsShell};
pub use reply::HookReply;

use super::setup::installed;
use crate::agent::{Deadline, Decision, Fails};
use crate::gate;
use crate::models::ACTIVE_VARIABLE;
use crate::system::paths;

/// It says nothing and blocks nothing, in every host.
const SILENCE: &str = "{}";

/// What to print. Whatever the input, it blocks nothing unless the guard is on. If the work hangs, another thread hands
/// its reply to `print_and_exit`, and this function does not return.
pub fn respond(host: &'static dyn Codec, bytes: &[u8], print_and_exit: fn(&str) -> !) -> String {
    if paths::variable(ACTIVE_VARIABLE).as_deref() == Some("1") {
        return SILENCE.to_owned();
    }
    let mut input = match read(host, bytes) {
        Ok(input) => input,
        Err(cause) => return unreadable(host, bytes, &cause),
    };
    let Some(name) = input.name else { return SILENCE.to_owned() };
    let (fails, cwd) = (if name == EventName::Before { Fails::Closed } else { Fails::Open }, input.cwd.clone());
    let stand_in =
        move |late: &Deadline| print_and_exit(&host.encode(name, HookReply::new(name, gate::out_of_time(late, &cwd))));
    let deadline = Arc::new(Deadline::new(fails).with_stand_in(stand_in));
    let handled = catch_unwind(AssertUnwindSafe(|| {
        if name == EventName::Prompt {
            installed::refresh_executable();
        }
        let call = codec::take_call(host, &mut input);
        let answer = codec::answer(host, name, &input, &call, &deadline);
        let amended = if let Decision::Amend(edit) = &answer.decision { Some(edit) } else { None };
        HookReply {
            input: amended.map(|edit| host.profile().tools.input_for(&call, edit)),
            ..HookReply::new(name, answer)
        }
    }));
    let reply = handled.unwrap_or_else(|_| HookReply::new(name, gate::broken_down(&deadline, &input.cwd)));
    if deadline.finish() {
        return host.encode(name, reply);
    }
    loop {
        std::thread::park();
    }
}

fn read(host: &dyn Codec, bytes: &[u8]) -> Result<HookInput, String> {
    let mut fields = HookInput::fields(bytes)?;
    if host.is_another_hosts_event(&fields) {
        tracing::info!("the event is not {}'s, so it is left alone", host.profile().title);
        return Ok(HookInput::default());
    }
    host.decode(&mut fields);
    let input = HookInput::read(fields, host.profile())?;
    let cwd = std::path::absolute(Path::new(".").join(&input.cwd));
    Ok(HookInput { cwd: cwd.map_err(|error| format!("its folder is unknown ({error})"))?, ..input })
}

/// Hosts run a hook in the session's folder.
fn unreadable(host: &dyn Codec, bytes: &[u8], cause: &str) -> String {
    tracing::info!("a hook's input was not handled: {cause}");
    if HookInput::may_announce_a_call(bytes)
        && let Some(denial) = gate::unguarded_call(&std::env::current_dir().unwrap_or_default(), cause)
    {
        return host.encode(EventName::Before, HookReply::new(EventName::Before, denial));
    }
    SILENCE.to_owned()
}
