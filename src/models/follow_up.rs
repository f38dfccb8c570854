//! A second question about comments, to which a model answers `keep` or `rewrite`.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::model_judge::ModelQuestion;
use super::{Request, code, prompt};
use crate::fix::Action;
use crate::syntax::Comment;
use crate::text::words::digest;

pub struct FollowUp {
    instructions: &'static str,
    /// What the model is told of each comment, by its file and offset.
    told: HashMap<(String, usize), Value>,
}

impl FollowUp {
    pub fn new(instructions: &'static str) -> Self {
        Self { instructions, told: HashMap::new() }
    }

    pub fn add(&mut self, comment: &Comment, told: Value) {
        self.told.insert((comment.path.clone(), comment.span.start), told);
    }
}

impl ModelQuestion for FollowUp {
    type Action = Action;

    fn request(&self, comments: &[&Comment]) -> Request {
        let told = |comment: &Comment| self.told[&(comment.path.clone(), comment.span.start)].clone();
        Request {
            system: format!("{}\n{}", self.instructions, code::EXPLANATION),
            prompt: json!({"comments": code::with_ids_and_code(comments, told)}).to_string(),
            schema: prompt::schema(&["keep", "rewrite"]),
        }
    }

    fn cache_key(&self, comment: &Comment, model: &str) -> String {
        digest(&[self.instructions, model, &self.request(&[comment]).prompt])
    }
}
