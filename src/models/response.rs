//! What an endpoint's answer says of why a request failed, and so of what to try next.

use std::time::Duration;

use serde_json::Value;

const FORMAT_NAMES: &[&str] = &["response_format", "json_schema", "json_object", "grammar"];
/// Looser ways in which servers speak of the answer's format.
const FORMAT_WORDS: &[&str] = &["json", "schema", " format", "structured", "guided"];
const TOO_LONG: &[&str] = &["context", "too long", "too large", "too many tokens"];
/// Causes that no other format would cure.
const OTHER_CAUSES: &[&str] = &[
    "api key",
    "api_key",
    "credit",
    "quota",
    "billing",
    "policy",
    "not found",
    "not_found",
    "does not exist",
    "invalid model",
    "unknown model",
    "valid model",
    "model is required",
];

pub struct Response {
    /// That of the error in the body, where a gateway such as OpenRouter passes one on under 200.
    pub status: u16,
    pub retry_after: Option<Duration>,
    pub body: String,
    /// Null if the body is not JSON.
    pub json: Value,
}

impl Response {
    pub fn new(status: u16, retry_after: Option<&str>, body: String) -> Self {
        let json = serde_json::from_str(&body).unwrap_or_default();
        let mut response = Self { status, retry_after: retry_after.and_then(wait_named_by), body, json };
        if status < 300 {
            response.status = response.carried_status().unwrap_or(status);
        }
        response
    }

    /// Google puts the whole body in a list, and other servers their errors.
    pub fn error(&self) -> &Value {
        let places = ["/error/0", "/error", "/errors/0", "/0/error", "/choices/0/error"];
        let mut found = places.iter().filter_map(|place| self.json.pointer(place));
        found.find(|error| !error.is_null()).unwrap_or(&Value::Null)
    }

    /// What the model wrote, without its reasoning.
    pub fn text(&self) -> String {
        match &self.json["choices"][0]["message"]["content"] {
            Value::Array(parts) => {
                let said = parts.iter().filter(|part| part["type"] != "reasoning" && part["type"] != "thinking");
                said.filter_map(|part| part["text"].as_str()).collect()
            }
            content => content.as_str().unwrap_or_default().to_owned(),
        }
    }

    /// Whether the model stopped by itself, with neither an answer nor a refusal.
    pub fn ends_with_nothing_said(&self) -> bool {
        let choice = &self.json["choices"][0];
        let has_refused = choice["message"]["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty());
        let has_stopped =
            choice["message"].is_object() && choice["finish_reason"].as_str().is_none_or(|why| why == "stop");
        has_stopped && !has_refused && self.text().trim().is_empty()
    }

    /// OpenAI says so under 429, which otherwise means to wait.
    pub fn is_out_of_credit(&self) -> bool {
        self.status == 402 || ["code", "type"].iter().any(|field| self.error()[field] == "insufficient_quota")
    }

    fn carried_status(&self) -> Option<u16> {
        let number = |field: &str| self.error()[field].to_string().trim_matches('"').parse().ok();
        let status = ["code", "status"].into_iter().filter_map(number).find(|status| (400..600).contains(status));
        let is_rate_limit = ["code", "type"].iter().any(|field| self.error()[field].to_string().contains("rate_limit"));
        status.or(is_rate_limit.then_some(429))
    }

    pub fn message(&self) -> &str {
        self.error()["message"].as_str().or(self.error().as_str()).unwrap_or(&self.body)
    }

    pub fn names_format(&self) -> bool {
        FORMAT_NAMES.iter().any(|name| self.body.contains(name))
    }

    pub fn hints_at_format(&self) -> bool {
        self.names_format() || self.says(FORMAT_WORDS)
    }

    pub fn says_too_long(&self) -> bool {
        self.says(TOO_LONG)
    }

    pub fn names_another_cause(&self) -> bool {
        self.says_too_long() || self.says(OTHER_CAUSES)
    }

    /// llama.cpp answers 503 for as long as it is loading its model.
    pub fn is_loading(&self) -> bool {
        self.body.contains("Loading model")
    }

    fn says(&self, phrases: &[&str]) -> bool {
        let body = self.body.to_lowercase();
        phrases.iter().any(|phrase| body.contains(phrase))
    }
}

/// `Retry-After` holds seconds or an HTTP date.
fn wait_named_by(header: &str) -> Option<Duration> {
    match header.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => {
            let until = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(header).ok()?;
            Some(until.duration_since(jiff::Timestamp::now()).try_into().unwrap_or_default())
        }
    }
}
