//! `tracing` events, written to opencode's log.

use std::fmt::Debug;
use std::sync::Arc;

use serde_json::json;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use crate::hosts::opencode::v1::model::Sdk;

pub struct ToOpencodeLog(pub Arc<dyn Sdk>);

impl Subscriber for ToOpencodeLog {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event() && metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn event(&self, event: &Event) {
        let mut message = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| message.push_str(&format!("{value:?}")));
        let level = event.metadata().level().as_str().to_lowercase();
        // Recent versions of opencode print `extra` but drop `service`.
        let body = json!({"service": "comment-judge", "level": level, "message": message, "extra": {"service": "comment-judge"}});
        self.0.send("log", json!({"body": body}));
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
