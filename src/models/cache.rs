//! Models' answers on disk, so that the same question is paid for once. Any failure is a miss.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::system::capped_log::CappedLog;
use crate::system::{files, paths};

/// With 256 shards of two files each, the cache stays near 32 MiB.
const MAX_SHARD_BYTES: u64 = 64 << 10;

pub struct Cache {
    folder: PathBuf,
}

fn log_at(path: PathBuf) -> CappedLog {
    CappedLog { path, max_bytes: MAX_SHARD_BYTES }
}

impl Cache {
    pub fn for_user() -> Option<Self> {
        Some(Self { folder: paths::cache_folder()?.join("verdicts") })
    }

    /// Keys are hex digests.
    pub fn get<T: DeserializeOwned>(&self, keys: &[String]) -> Vec<Option<T>> {
        let mut shards: HashMap<PathBuf, Vec<u8>> = HashMap::new();
        let mut look_up = |key: &String| {
            let shard = shards
                .entry(self.shard(key))
                .or_insert_with_key(|path| log_at(path.clone()).read().unwrap_or_default());
            let at = memchr::memmem::rfind(shard, format!("{key} ").as_bytes())?;
            serde_json::from_slice(shard[at + key.len()..].split(|&byte| byte == b'\n').next()?).ok()
        };
        keys.iter().map(&mut look_up).collect()
    }

    pub fn put<'a, T: Serialize + 'a>(&self, entries: impl IntoIterator<Item = (&'a str, &'a T)>) {
        let mut shards: BTreeMap<PathBuf, String> = BTreeMap::new();
        for (key, value) in entries {
            let line = serde_json::to_string(value).map(|json| format!("{key} {json}\n"));
            shards.entry(self.shard(key)).or_default().push_str(&line.unwrap_or_default());
        }
        if !shards.is_empty() && files::create_private_folder(&self.folder).is_ok() {
            for (path, lines) in shards {
                let _ = log_at(path).append(&lines);
            }
        }
    }

    fn shard(&self, key: &str) -> PathBuf {
        self.folder.join(key.get(..2).unwrap_or("00"))
    }
}
