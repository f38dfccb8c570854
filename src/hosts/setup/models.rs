//! What `doctor` says about the models that judge.

use super::{Diagnosis, HostSettings};
use crate::project::settings::{ModelKey, Settings};
use crate::system::paths;

/// `own_model` is the agent's. `has_small_default` if the back end takes a small model where none is chosen.
pub fn examine_backend(
    key: ModelKey,
    title: &str,
    own_model: Option<&str>,
    has_small_default: bool,
    settings: &Settings,
) -> Option<Diagnosis> {
    let is_large = |model: &str| {
        Some(model) == own_model && !model.contains("haiku")
            || ["opus", "sonnet"].iter().any(|large| model.contains(large))
    };
    let chosen = settings.models.of(key);
    if let Some(model) = chosen.filter(|model| !settings.models.for_each.contains_key(&key) && is_foreign(model, key)) {
        return Some(Diagnosis::Warning(format!(
            "`model` applies to every back end, so {title} is asked for {model}; in its place, {}",
            how_to_choose(key)
        )));
    }
    chosen
        .map_or(!has_small_default, is_large)
        .then(|| expensive_judge(chosen.or(own_model).unwrap_or("its default"), key))
}

pub fn examine_opencode(settings: &Settings, files: &[HostSettings]) -> Diagnosis {
    let key = ModelKey::Opencode;
    let configured = |name: &str| HostSettings::last_string(files, name);
    let own_model = configured("model");
    let provider = |model: &str| model.split('/').next().map(str::to_owned);
    let is_at_own_provider = |small: &String| own_model.as_deref().is_none_or(|own| provider(own) == provider(small));
    let chosen =
        settings.models.of(key).map(str::to_owned).or_else(|| configured("small_model").filter(is_at_own_provider));
    if chosen.is_none() && own_model.as_deref().is_none_or(has_small_sibling) {
        return Diagnosis::Fact(
            "the judge is the small model that opencode knows of the session's provider, or else the session's own"
                .to_owned(),
        );
    }
    examine_named(key, chosen.as_deref(), own_model.as_deref())
}

/// For a host that names its models as `provider/model`, and asks them for us.
pub fn examine_named(key: ModelKey, chosen: Option<&str>, own_model: Option<&str>) -> Diagnosis {
    match chosen {
        Some(model) if !model.contains('/') => Diagnosis::Fault(format!(
            "the judge's model is \"{model}\"; in {key}, write it as provider/model: {}",
            how_to_choose(key)
        )),
        Some(model) if chosen != own_model => {
            Diagnosis::Fact(format!("the judge is {model}, which only {key} itself can reach"))
        }
        _ => expensive_judge(own_model.unwrap_or("whichever is selected"), key),
    }
}

/// Whether the name is plainly one of the other host's maker.
fn is_foreign(model: &str, key: ModelKey) -> bool {
    let openings: &[&str] = if key == ModelKey::Claude { &["gpt-"] } else { &["claude-", "haiku", "sonnet", "opus"] };
    openings.iter().any(|opening| model.starts_with(opening))
}

fn has_small_sibling(model: &str) -> bool {
    let providers = ["anthropic", "openai", "google", "github-copilot", "opencode", "openrouter", "amazon-bedrock"];
    providers.iter().any(|provider| model.starts_with(provider))
}

fn expensive_judge(model: &str, key: ModelKey) -> Diagnosis {
    Diagnosis::Warning(format!(
        "the judge is the session's own model ({model}), which costs more and is slower than it needs to be; to choose a small one, {}",
        how_to_choose(key)
    ))
}

fn how_to_choose(key: ModelKey) -> String {
    format!("set `{key}` under `[models]` in {}", paths::config_file().unwrap_or_default().display())
}
