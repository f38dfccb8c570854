//! Measures a model that we cannot reach: its requests go out in one file, and its replies come back in another.

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};

use super::cases::Group;
use super::filled_lines;
use crate::models::batches::BATCH_SIZE;
use crate::models::prompt;
use crate::models::{Model, Reply, Request};
use crate::system::failure::{Failure, Result};
use crate::system::files;
use crate::text::words::digest;

const SHAPE: &str = r#"each line answers one request, as in {"id":"<the request's id>","reply":{"verdicts":[…]}}"#;

fn requests(groups: &[Group]) -> Vec<Request> {
    let mut requests = Vec::new();
    for group in groups {
        requests.extend(group.comments.chunks(BATCH_SIZE).map(|batch| prompt::request(batch, group.context)));
    }
    requests
}

/// Made from the content, so that a reply to other cases or instructions is never scored against these.
fn id(request: &Request) -> String {
    digest(&[&request.system, &request.prompt]).chars().take(12).collect()
}

pub fn write_requests(groups: &[Group], path: &Path) -> Result<usize> {
    let line = |request: &Request| {
        json!({"id": id(request), "system": request.system, "prompt": request.prompt, "schema": request.strict_schema()})
            .to_string()
            + "\n"
    };
    let requests = requests(groups);
    files::replace(path, requests.iter().map(line).collect::<String>().as_bytes())?;
    Ok(requests.len())
}

/// A model that answers from a file, by the id of each request.
pub struct Replies(HashMap<String, Value>);

/// A line without an id answers the request in the same position.
pub fn read_replies(groups: &[Group], path: &Path) -> Result<Replies> {
    let text =
        files::read_text(path)?.ok_or_else(|| Failure::file("read", path, "there is no such file").help(SHAPE))?;
    let ids: Vec<String> = requests(groups).iter().map(id).collect();
    let mut replies: HashMap<String, Value> = HashMap::new();
    for (position, (number, line)) in filled_lines(&text).enumerate() {
        let place = format!("{}:{number}", path.display());
        let value: Value =
            serde_json::from_str(line).map_err(|_| Failure::new(format!("{place} is not JSON")).help(SHAPE))?;
        let id = match value.get("id") {
            Some(named) => ids.iter().find(|id| named == *id),
            None => ids.get(position),
        };
        let id = id.ok_or_else(|| {
            Failure::new(format!("{place} answers no request for these cases"))
                .help("name the same cases and settings as for --requests, with the same version of comment-judge")
        })?;
        if replies.insert(id.clone(), value.clone()).is_some_and(|earlier| earlier != value) {
            return Err(
                Failure::new(format!("{place} is a second, different reply to request {id}")).help("keep one of them")
            );
        }
    }
    Ok(Replies(replies))
}

impl Model for Replies {
    fn name(&self) -> String {
        "replies".to_owned()
    }

    fn ask(&self, request: &Request, _: Instant) -> Result<Reply> {
        let id = id(request);
        let line = self.0.get(&id).ok_or_else(|| Failure::new(format!("request {id} has no reply")).help(SHAPE))?;
        match line.get("reply").unwrap_or(line) {
            Value::String(text) => Reply::in_text(text, line["cost"].as_f64()),
            answer => Ok(Reply::structured(answer.clone(), line["cost"].as_f64())),
        }
    }
}
