//! Any endpoint that speaks OpenAI's chat completions: Ollama, llama.cpp, OpenRouter and the like.

use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use strum::VariantArray;
use ureq::http::Uri;
use ureq::tls::{Certificate, TlsConfig};

use super::json::json_in_cut_off;
use super::response::Response;
use super::{Model, Reply, Request, json_in, program, without_nulls};
use crate::models::batches::Capacity;
use crate::project::settings::{ModelKey, Settings};
use crate::system::failure::{Failure, Result};
use crate::text::secrets;

const MAX_RETRIES: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(400);
/// Room for a full batch of verdicts, for a server that wants a limit.
const OUTPUT_LIMIT: u64 = 4096;

/// Ways to ask for JSON, from the one that binds a model most to the one that every server takes.
#[derive(Clone, Copy, PartialEq, VariantArray)]
enum AnswerFormat {
    Schema,
    AnyJson,
    Text,
}

/// Fields that a server has refused, as those of reasoning models do. Many others ignore `max_completion_tokens`.
#[derive(Clone, Copy, Default)]
struct RefusedFields {
    max_tokens: bool,
    temperature: bool,
}

#[derive(Clone, Default)]
pub struct Endpoint {
    /// The full chat-completions URL.
    pub url: String,
    pub model: Option<String>,
    pub api_key: Option<String>,
    pub temperature: Option<f64>,
    pub max_tokens: Option<u64>,
}

pub struct OpenAi {
    endpoint: Endpoint,
    capacity: Capacity,
    format: AtomicUsize,
    /// Without a limit, OpenRouter wants credit for the longest answer that the model could give.
    needs_output_limit: AtomicBool,
    agent: OnceLock<ureq::Agent>,
}

impl OpenAi {
    pub fn new(endpoint: Endpoint) -> Self {
        Self {
            endpoint,
            capacity: Capacity::default(),
            format: AtomicUsize::new(0),
            needs_output_limit: AtomicBool::new(false),
            agent: OnceLock::new(),
        }
    }

    pub fn from_settings(settings: &Settings) -> Result<Self> {
        let example = "set `endpoint` or COMMENT_JUDGE_ENDPOINT to a base URL such as http://localhost:11434/v1";
        let base = settings
            .endpoint
            .as_deref()
            .ok_or_else(|| Failure::new("the openai back end has no endpoint").help(example))?;
        if !base.starts_with("http://") && !base.starts_with("https://") {
            return Err(Failure::new("`endpoint` must start with http:// or https://").help(example));
        }
        let (path, query) = base.split_at(base.find('?').unwrap_or(base.len()));
        let url =
            format!("{}/chat/completions{query}", path.trim_end_matches('/').trim_end_matches("/chat/completions"));
        let usual = if is_ollama(host_of(&url)) { Capacity::SMALL } else { Capacity::default() };
        let capacity = Capacity {
            context_tokens: settings.context_tokens.or(usual.context_tokens),
            calls_at_once: settings.calls_at_once.unwrap_or(usual.calls_at_once),
        };
        let model = settings.models.of(ModelKey::OpenAi).map(str::to_owned);
        let endpoint = Endpoint { url, model, api_key: settings.api_key.clone(), ..Endpoint::default() };
        Ok(Self { capacity, ..Self::new(endpoint) })
    }

    fn body(&self, request: &Request, format: AnswerFormat, refused: RefusedFields) -> Value {
        let limit = if refused.max_tokens { "max_completion_tokens" } else { "max_tokens" };
        // Servers that turn a schema into a grammar never show it to the model, so the instructions describe the answer too.
        let system = if format == AnswerFormat::Schema { request.system.clone() } else { request.system_with_schema() };
        without_nulls(json!({
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": request.prompt}],
            "stream": false,
            "model": self.endpoint.model,
            "temperature": if refused.temperature { None } else { self.endpoint.temperature },
            limit: self.endpoint.max_tokens.or(self.needs_output_limit.load(Ordering::Relaxed).then_some(OUTPUT_LIMIT)),
            "response_format": match format {
                AnswerFormat::Schema => json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": request.strict_schema()}}),
                AnswerFormat::AnyJson => json!({"type": "json_object"}),
                AnswerFormat::Text => Value::Null,
            },
        }))
    }

    fn post(&self, body: &Value, deadline: Instant) -> Result<Response> {
        let time_left = deadline.checked_duration_since(Instant::now()).ok_or_else(super::timed_out)?;
        let failed = |error| match error {
            ureq::Error::Timeout(_) => super::timed_out(),
            other => self
                .failure("cannot be reached", &other.to_string())
                .help("check `endpoint`, and that the server is running"),
        };
        let mut post = self
            .agent
            .get_or_init(|| agent(&self.endpoint.url))
            .post(&self.endpoint.url)
            .config()
            .timeout_global(Some(time_left))
            .build();
        if let Some(key) = &self.endpoint.api_key {
            post = post.header("Authorization", format!("Bearer {key}"));
        }
        let mut response = post.content_type("application/json").send(body.to_string()).map_err(failed)?;
        let body =
            response.body_mut().with_config().lossy_utf8(true).limit(16 << 20).read_to_string().map_err(failed)?;
        let retry_after = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
        Ok(Response::new(response.status().as_u16(), retry_after, body))
    }

    fn failure(&self, what: &str, detail: &str) -> Failure {
        let key = self.endpoint.api_key.as_deref().filter(|key| !key.is_empty());
        let detail = key.map_or_else(|| detail.to_owned(), |key| detail.replace(key, secrets::MASK));
        Failure::new(format!("{} {what}: {}", self.host(), program::quoted(&detail)))
    }

    fn host(&self) -> &str {
        host_of(&self.endpoint.url)
    }

    fn rejection(&self, response: &Response) -> Failure {
        self.failure(&format!("answered {}", response.status), response.message()).help(match response.status {
            _ if response.is_out_of_credit() => "add credit to that account, or choose another `backend`",
            400 | 413 | 422 if response.says_too_long() => "set `contextTokens` to the size of the model's context",
            401 | 403 => "check `apiKey` or COMMENT_JUDGE_API_KEY",
            404 => "check `model`, and that `endpoint` ends in /v1",
            429 => "the rate limit outlasts `timeoutMs`; try again later",
            500.. => "check the server, or try again later",
            _ => "check `endpoint` and `model`",
        })
    }

    fn reply(&self, response: &Response) -> Result<Reply> {
        let body = &response.json;
        if body.is_null() {
            let failure = self.failure("did not answer in JSON", &response.body);
            return Err(failure.help("check that `endpoint` ends in /v1"));
        }
        let choice = &body["choices"][0];
        if !response.error().is_null() || choice.is_null() {
            return Err(self.rejection(response));
        }
        if let Some(refusal) = choice["message"]["refusal"].as_str().filter(|refusal| !refusal.is_empty()) {
            return Err(self.failure("refused to judge", refusal));
        }
        if choice["finish_reason"] == "content_filter" {
            return Err(self.failure("refused to judge", "content filter"));
        }
        let text = response.text();
        let found = if choice["finish_reason"] == "length" { json_in_cut_off(&text) } else { json_in(&text) };
        let answer = found.map_err(|failure| match choice["finish_reason"].as_str() {
            Some("length") => self
                .failure("cut its answer off", "token limit reached")
                .help("give the model a larger context or output limit, or lower `contextTokens`"),
            _ => Failure { help: failure.help, ..self.failure("gave no verdict", &failure.cause) },
        })?;
        Ok(Reply { answer, cost: body["usage"]["cost"].as_f64(), text: Some(text) })
    }
}

impl Model for OpenAi {
    fn name(&self) -> String {
        format!("{} at {}", self.endpoint.model.as_deref().unwrap_or("the default model"), self.host())
    }

    fn capacity(&self) -> Capacity {
        self.capacity
    }

    fn ask(&self, request: &Request, deadline: Instant) -> Result<Reply> {
        // Ollama would drop the start of it without a word, and the instructions are there.
        if self.capacity.is_overflowed_by(request) {
            return Err(Failure::new(format!("a request does not fit the context of the model at {}", self.host()))
                .help("give the model a larger context, and set `contextTokens` to it"));
        }
        let (mut retries, mut format) = (0, self.format.load(Ordering::Relaxed));
        let mut refused = RefusedFields::default();
        loop {
            let body = self.body(request, AnswerFormat::VARIANTS[format], refused);
            let response = self.post(&body, deadline)?;
            let blames = |field: &str| body.get(field).is_some() && response.body.contains(field);
            let has_plainer_format = format + 1 < AnswerFormat::VARIANTS.len();
            match response.status {
                // Under a schema, LM Studio files the whole answer of a model that reasons as its reasoning.
                200..=299 if has_plainer_format && response.ends_with_nothing_said() => {
                    format = AnswerFormat::VARIANTS.len() - 1
                }
                200..=299 => {
                    self.format.store(format, Ordering::Relaxed);
                    return self.reply(&response);
                }
                402 if body.get("max_tokens").is_none() && !refused.max_tokens => {
                    self.needs_output_limit.store(true, Ordering::Relaxed);
                }
                _ if response.is_out_of_credit() => return Err(self.rejection(&response)),
                400 | 422 if blames("max_tokens") => refused.max_tokens = true,
                400 | 422 if blames("temperature") => refused.temperature = true,
                400 | 404 | 422 | 500 | 501 if has_plainer_format && response.names_format() => format += 1,
                400 | 422 if response.names_another_cause() => return Err(self.rejection(&response)),
                400 | 422 | 501 if has_plainer_format && response.hints_at_format() => format += 1,
                // Some servers refuse a format without saying so. One try in plain text tells.
                400 | 422 | 501 if has_plainer_format => format = AnswerFormat::VARIANTS.len() - 1,
                408 | 429 | 500 | 502..=504 | 529 if retries < MAX_RETRIES || response.is_loading() => {
                    let wait = response.retry_after.unwrap_or(FIRST_BACKOFF * 2_u32.pow(retries.min(2)));
                    if wait >= deadline.saturating_duration_since(Instant::now()) {
                        return Err(self.rejection(&response));
                    }
                    std::thread::sleep(wait);
                    retries += 1;
                }
                _ => return Err(self.rejection(&response)),
            }
        }
    }
}

/// Without credentials, path or query, any of which can hold a key.
fn host_of(url: &str) -> &str {
    let authority = url.split_once("://").map_or(url, |(_, rest)| rest).split(['/', '?']).next().unwrap_or("");
    authority.rsplit('@').next().unwrap_or(authority)
}

/// By its usual port, or its usual name in a network of containers.
fn is_ollama(host: &str) -> bool {
    host.ends_with(":11434") || host.split(':').next() == Some("ollama")
}

/// Whether the URL names this machine. It looks up no name.
fn is_local(url: &str) -> bool {
    let Some(host) = url.parse::<Uri>().ok().and_then(|uri| uri.host().map(str::to_ascii_lowercase)) else {
        return false;
    };
    let host = host.trim_matches(['[', ']']).trim_end_matches('.');
    if let Ok(address) = host.parse::<IpAddr>().map(|address| address.to_canonical()) {
        return address.is_loopback() || address.is_unspecified();
    }
    // The system's resolver also takes a short address, such as `127.1`.
    let is_short_loopback = host.starts_with("127.") && host.split('.').all(|part| part.parse::<u32>().is_ok());
    is_short_loopback || matches!(host, "localhost" | "localhost.localdomain") || host.ends_with(".localhost")
}

#[allow(deprecated, reason = "aws-lc, the only other provider, is a large C build on every platform")]
fn agent(url: &str) -> ureq::Agent {
    let mut tls =
        TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    // Where the system has no store, as in a bare container, the roots that are built in stay.
    let system = if url.starts_with("https://") { rustls_native_certs::load_native_certs().certs } else { Vec::new() };
    if !system.is_empty() {
        tls = tls.root_certs(system.iter().map(|root| Certificate::from_der(root).to_owned()).into());
    }
    let mut config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).tls_config(tls.build());
    // Code meant for a local model must not leave the machine through a proxy named in the environment.
    if is_local(url) {
        config = config.proxy(None);
    }
    config.build().into()
}

#[cfg(test)]
mod tests {
    use super::is_local;

    #[test]
    fn only_this_machine_is_local() {
        let is_local = |authority: &str| is_local(&format!("http://{authority}/v1/chat/completions"));
        let names = ["localhost", "LOCALHOST:11434", "localhost.", "llm.localhost", "me:key@localhost:80"];
        let addresses =
            ["127.0.0.1:8080", "127.9.0.1", "127.1", "0.0.0.0:80", "[::1]:80", "[::]", "[::ffff:127.0.0.1]"];
        for authority in names.into_iter().chain(addresses) {
            assert!(is_local(authority), "{authority}");
        }
        for authority in
            ["localhost.example.com", "127.example.com", "localhost@example.com", "192.0.2.1", "[2001:db8::1]", ""]
        {
            assert!(!is_local(authority), "{authority}");
        }
    }
}
