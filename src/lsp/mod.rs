//! A language server, which shows what `check` would find in the text that an editor holds.

mod actions;
mod open_file;
mod protocol;

use std::collections::BTreeMap;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use self::open_file::OpenFile;
use crate::system::failure::{Failure, Result};

/// Few editors watch files for a server, so we look for new settings ourselves.
const LOOK_FOR_CHANGES: Duration = Duration::from_millis(500);

struct Server {
    connection: Connection,
    /// By their addresses.
    files: BTreeMap<String, OpenFile>,
    edits_take_versions: bool,
    last_complaint: Option<String>,
}

pub fn serve() -> Result<()> {
    let (connection, threads) = Connection::stdio();
    let failed = |error: &dyn std::fmt::Display| Failure::new(format!("the editor broke off: {error}"));
    let (id, client) = connection.initialize_start().map_err(|error| failed(&error))?;
    connection.initialize_finish(id, protocol::introduction()).map_err(|error| failed(&error))?;
    let edits_take_versions = client["capabilities"]["workspace"]["workspaceEdit"]["documentChanges"] == true;
    Server { connection, files: BTreeMap::new(), edits_take_versions, last_complaint: None }.run();
    threads.join().map_err(|error| failed(&error))
}

impl Server {
    fn run(mut self) {
        loop {
            match self.connection.receiver.recv_timeout(LOOK_FOR_CHANGES) {
                Ok(message) => {
                    // Of a burst of keystrokes, only the last text is judged.
                    let waiting = Vec::from_iter(self.connection.receiver.try_iter());
                    if ![message].into_iter().chain(waiting).all(|message| self.take(message)) {
                        return;
                    }
                }
                Err(silence) if silence.is_timeout() => {}
                Err(_) => return,
            }
            self.publish_what_changed();
        }
    }

    /// False when it is time to end.
    fn take(&mut self, message: Message) -> bool {
        match message {
            Message::Notification(note) if note.method == "exit" => return false,
            Message::Notification(note) => self.hear(&note),
            Message::Request(request) => {
                let response = self.answer(request);
                self.send(response);
            }
            Message::Response(_) => {}
        }
        true
    }

    fn hear(&mut self, Notification { method, params }: &Notification) {
        let document = &params["textDocument"];
        let Some(uri) = document["uri"].as_str() else { return };
        match (method.as_str(), self.files.get_mut(uri)) {
            ("textDocument/didOpen", _) => {
                if let (Some(path), Some(text)) = (protocol::path_of(uri), document["text"].as_str()) {
                    self.files.insert(uri.to_owned(), OpenFile::new(path, text, &document["version"]));
                }
            }
            ("textDocument/didChange", Some(file)) => {
                let latest = params["contentChanges"].as_array().and_then(|changes| changes.last()?["text"].as_str());
                latest.into_iter().for_each(|text| file.change(text, &document["version"]));
            }
            // Comments may have moved between that file and the others.
            ("textDocument/didSave", _) => self.files.values_mut().for_each(OpenFile::forget_branch),
            ("textDocument/didClose", Some(_)) => {
                self.files.remove(uri);
                self.notify("textDocument/publishDiagnostics", json!({"uri": uri, "diagnostics": []}));
            }
            _ => {}
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        self.publish_what_changed();
        let file_at = |uri: &Value| self.files.get(uri.as_str()?);
        let result = match method.as_str() {
            "shutdown" => Ok(Value::Null),
            "textDocument/codeAction" => {
                let offered = |file| actions::offered(file, &params, self.edits_take_versions);
                Ok(json!(file_at(&params["textDocument"]["uri"]).map(offered).unwrap_or_default()))
            }
            "workspace/executeCommand" if params["command"] == protocol::KEEP_COMMAND => {
                let target = &params["arguments"][0];
                actions::keep(file_at(&target["uri"]), target).map(|()| Value::Null)
            }
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("no method {method}")),
        };
        match result {
            Ok(result) => Response::new_ok(id, result),
            Err(failure) => Response::new_err(id, ErrorCode::RequestFailed as i32, failure.one_line()),
        }
    }

    fn publish_what_changed(&mut self) {
        let judge = |(uri, file): (&String, &mut OpenFile)| {
            let judged = file.judge_if_due()?;
            Some((json!({"uri": uri, "version": file.version, "diagnostics": file.diagnostics()}), judged.err()))
        };
        for (params, failure) in Vec::from_iter(self.files.iter_mut().filter_map(judge)) {
            self.notify("textDocument/publishDiagnostics", params);
            let complaint = failure.map(|failure| format!("comment-judge: {}", failure.one_line()));
            if complaint.is_some() && complaint != self.last_complaint {
                self.notify("window/showMessage", json!({"type": protocol::WARNING, "message": complaint}));
                self.last_complaint = complaint;
            }
        }
    }

    fn notify(&self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    /// If the editor has gone, the next read says so.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }
}
