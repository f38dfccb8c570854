//! From a draft's comments to the edit that is written.

use std::collections::{HashMap, HashSet};

use super::draft::{Amended, Draft};
use super::note::{self, Note};
use super::once;
use crate::analysis::edit::Edit;
use crate::analysis::rewrite::{Action, Refusal, Verdict};
use crate::analysis::syntax::Comment;
use crate::analysis::text::words::Wording;
use crate::judge::{self, Brief, BuiltinJudge, Effort, Ruling, Waiting};
use crate::review::memory::Memory;
use crate::session::{Answer, SessionContext, ToolCall};
use crate::system::failure::Failure;
use crate::system::files::read_files;
use crate::system::log::{Ending, Entry, Record};
use crate::system::project::Project;
use crate::system::rules::Rules;
use crate::system::settings::Mode;

/// Verdicts by the comment and its code, which outlast the ids when a file changes under us.
type Verdicts = HashMap<(Wording, Wording), Verdict>;

fn key(comment: &Comment) -> (Wording, Wording) {
    (comment.wording(), Wording::new(&comment.path).then(&comment.context.subject))
}

pub fn judge(
    session: &SessionContext,
    project: &Project,
    tool: &ToolCall,
    draft: Draft,
    note: &mut Note,
) -> (Edit, Answer) {
    if draft.open_comments().next().is_none() {
        return (draft.edit, Answer::default());
    }
    let memory = Memory::read(&session.state);
    if draft.open_comments().all(|comment| memory.is_settled(comment.wording())) {
        return (draft.edit, Answer::default());
    }
    let (verdicts, mut record, mut answer) = ask(session, project, &draft, &memory);
    record.session = Some(session.state.id.clone());
    record.tool = Some(tool.tool.clone());
    let as_sent = draft.edit.clone();
    let draft = if record.model_calls > 0 { refreshed(session, project, draft) } else { Some(draft) };
    let Some(draft) = draft else { return (as_sent, answer) };
    let judged: Vec<(&Comment, Option<Verdict>)> = draft
        .open_comments()
        .filter(|comment| !memory.is_settled(comment.wording()))
        .map(|comment| (comment, verdicts.get(&key(comment)).map(|verdict| verdict.for_id(&comment.id))))
        .collect();
    record.comments = judged.iter().map(|(comment, verdict)| Entry::new(comment, verdict.as_ref())).collect();
    let decided = || judged.iter().filter_map(|(comment, verdict)| Some((*comment, verdict.as_ref()?)));

    let mut edit = as_sent;
    if record.error.is_some() {
        record.outcome = Ending::Unjudged;
    } else if project.settings.mode == Mode::Suggest {
        let faulted = decided().filter(|(_, verdict)| verdict.action != Action::Keep);
        note.suggestions = faulted.map(|(comment, verdict)| note::suggestion(comment, verdict, None)).collect();
        record.outcome = if note.suggestions.is_empty() { Ending::Passed } else { Ending::Suggested };
        let settle = |memory: &mut Memory| {
            decided()
                .flat_map(|(comment, verdict)| [Some(comment.wording()), verdict.text().map(Wording::new)])
                .flatten()
                .for_each(|wording| memory.settle(wording))
        };
        let _ = Memory::update(&session.state, settle);
    } else {
        let amended = draft.amend(&decided().map(|(_, verdict)| verdict.clone()).collect::<Vec<_>>());
        let rejection = conclude(session, &draft, &amended, &decided().collect::<Vec<_>>(), &memory, note);
        record.outcome = match (&rejection, &amended.edit) {
            (Some(_), _) => Ending::Rejected,
            (None, Some(_)) => Ending::Amended,
            (None, None) if note.suggestions.is_empty() => Ending::Passed,
            (None, None) => Ending::Suggested,
        };
        let applied: HashSet<&String> =
            amended.outcomes.iter().flat_map(|outcome| &outcome.applied).filter(|_| rejection.is_none()).collect();
        let refused: HashMap<&String, &Refusal> = amended.refused.iter().map(|(id, refusal)| (id, refusal)).collect();
        for (entry, (comment, _)) in record.comments.iter_mut().zip(&judged) {
            (entry.applied, entry.refused) =
                (applied.contains(&comment.id), refused.get(&comment.id).map(ToString::to_string));
        }
        answer = answer.and(rejection.map(Answer::reject).unwrap_or_default());
        edit = amended.edit.unwrap_or(edit);
    }
    tracing::info!(
        "{}: {} judged by {} in {:.0} ms: {:?}",
        tool.tool,
        crate::analysis::text::counted(judged.len(), "comment"),
        record.judge,
        record.latency_ms,
        record.outcome
    );
    let logged = project.settings.log.as_ref().and_then(|log| record.append_to(log).err());
    (edit, answer.and(once(session, logged.map(|failure| failure.one_line()))))
}

/// The record has an `error` when the edit must go through unjudged.
fn ask(session: &SessionContext, project: &Project, draft: &Draft, memory: &Memory) -> (Verdicts, Record, Answer) {
    let (mut verdicts, mut fresh, mut asked) = (Verdicts::new(), Vec::new(), HashSet::new());
    let repeats_one_text = matches!(&draft.edit, Edit::Replace { replacements, .. } if replacements.iter().any(|replacement| replacement.all));
    for comment in draft.open_comments().filter(|comment| !memory.is_settled(comment.wording())) {
        match memory.waiting_verdict(comment.wording()) {
            Some(verdict) => drop(verdicts.insert(key(comment), verdict.clone())),
            None if asked.insert(if repeats_one_text {
                (comment.wording(), Wording::default())
            } else {
                key(comment)
            }) =>
            {
                fresh.push(comment)
            }
            None => {}
        }
    }
    let (rules, task) = (Rules::read(&project.root), session.prompts().pop());
    let brief = Brief { task: task.as_ref().map(|prompt| prompt.text.as_str()), rules: rules.text.as_deref() };
    let chosen = session.judge();
    let judge = chosen.as_deref().unwrap_or(&BuiltinJudge);
    let failed =
        |failure| Ruling { verdicts: Vec::new(), effort: Effort { failures: vec![failure], ..Effort::default() } };
    let is_paused = memory.is_paused() && judge.as_model().is_some() && !fresh.is_empty();
    let ruling = match &chosen {
        _ if is_paused => failed(Failure::new("paused after three failures in a row")),
        Err(failure) => failed(failure.clone()),
        Ok(_) => judge::rule_on(judge, &fresh, brief, Waiting::Agent),
    };
    let by_wording: HashMap<Wording, &Verdict> = fresh
        .iter()
        .zip(&ruling.verdicts)
        .filter_map(|(comment, verdict)| Some((comment.wording(), verdict.as_ref()?)))
        .collect();
    verdicts.extend(
        fresh.iter().zip(&ruling.verdicts).filter_map(|(comment, verdict)| Some((key(comment), verdict.clone()?))),
    );
    if repeats_one_text {
        verdicts.extend(
            draft
                .open_comments()
                .filter_map(|comment| Some((key(comment), (*by_wording.get(&comment.wording())?).clone()))),
        );
    }

    let mut answer = once(
        session,
        project
            .settings
            .warnings
            .iter()
            .cloned()
            .chain(rules.warning.clone())
            .chain(judge::unfollowed_rules(judge, &rules.files()).filter(|_| ruling.effort.failures.is_empty())),
    );
    let failure = ruling.effort.failures.first().filter(|_| !is_paused);
    if failure.is_some() || ruling.effort.model_calls > 0 {
        let pauses = Memory::update(&session.state, |memory| memory.count_call(failure.is_some())).unwrap_or(false);
        let pause = if pauses { " After three failures in a row, the judge is not asked for a minute." } else { "" };
        answer
            .warnings
            .extend(failure.map(|failure| format!("the edit was written unjudged: {}.{pause}", failure.one_line())));
    }
    (verdicts, ruling.effort.record(session.host.name(), &judge.name(), brief), answer)
}

/// The draft against the files as they are now, which may have changed while a model was thinking.
fn refreshed(session: &SessionContext, project: &Project, draft: Draft) -> Option<Draft> {
    let matching = session.host.matching();
    let files = read_files(&draft.edit, matching, &|path| session.absolute(path));
    if files == draft.files {
        return Some(draft);
    }
    let mut draft = Draft::replay(draft.edit, matching, files).ok()?;
    super::find_comments(session, project, &mut draft);
    Some(draft)
}

/// Fills in the note and the session's memory. Gives the message, if the call is to be rejected.
fn conclude(
    session: &SessionContext,
    draft: &Draft,
    amended: &Amended,
    decided: &[(&Comment, &Verdict)],
    memory: &Memory,
    note: &mut Note,
) -> Option<String> {
    let refused: HashMap<&str, Refusal> = amended.refused.iter().map(|(id, refusal)| (id.as_str(), *refusal)).collect();
    let refusal_of = |comment: &Comment| refused.get(comment.id.as_str()).copied();
    let for_author: Vec<_> =
        decided.iter().filter(|(comment, _)| refusal_of(comment).is_some_and(Refusal::needs_author)).collect();
    let is_first_time = for_author.iter().any(|(comment, _)| memory.waiting_verdict(comment.wording()).is_none());
    let remembered = Memory::update(&session.state, |memory| {
        for (comment, verdict) in decided {
            if verdict.action == Action::Keep || refusal_of(comment).is_some_and(|refusal| !refusal.needs_author()) {
                memory.settle(comment.wording());
            } else if is_first_time {
                memory.hold(comment.wording(), verdict);
            }
            verdict.text().into_iter().for_each(|text| memory.settle(Wording::new(text)));
        }
    });
    let suggestions: Vec<String> =
        for_author.iter().map(|(comment, verdict)| note::suggestion(comment, verdict, refusal_of(comment))).collect();
    // Without memory the repeat would be rejected too, and the agent could never get through.
    if is_first_time && remembered.is_ok() {
        return Some(note::rejection(&suggestions, refused.values().any(|refusal| *refusal == Refusal::NothingLeft)));
    }
    note.suggestions = suggestions;
    let verdicts: Vec<Verdict> = decided.iter().map(|(_, verdict)| (*verdict).clone()).collect();
    for (file, outcome) in
        draft.parsed.iter().zip(&amended.outcomes).filter_map(|(file, outcome)| Some((file.as_ref()?, outcome)))
    {
        let revisions = outcome.revisions(&file.source, &file.comments, &verdicts);
        note.copies_left.extend(revisions.iter().map(|revision| note::copies_of(revision, &outcome.text)));
        note.revisions.extend(revisions);
    }
    None
}
